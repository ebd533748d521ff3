/* The main() of test programs that need a GPU. */
#include <criterion/criterion.h>
#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    AUTOMAKE_SKIP = 77
};

/* Criterion exits with 0 when every test skips, which Automake would report as a pass. Its
 * workers look main() up by name, so it must be exported. */
__attribute__((visibility("default"))) int main(int argc, char *argv[])
{
    int gpus;
    cudaError_t error = cudaGetDeviceCount(&gpus);
    if (error != cudaSuccess) {
        (void)fprintf(stderr, "no GPU: %s\n", cudaGetErrorString(error));
        return getenv("PIXWEFT_REQUIRE_GPU") ? EXIT_FAILURE : AUTOMAKE_SKIP;
    }
    struct criterion_test_set *tests = criterion_initialize();
    bool passed = !criterion_handle_args(argc, argv, true) || criterion_run_all_tests(tests);
    criterion_finalize(tests);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
