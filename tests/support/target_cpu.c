#include "tests/support/cases.h"
#include "tests/support/target.h"
#include <stdlib.h>
#include <string.h>

const pxw_device target_device = PXW_DEVICE_CPU;
const pxw_memory target_memory = PXW_HOST;

void target_prepare(pxw_context *context)
{
    static const int thread_counts[] = {1, 1, 2, 3, 5};
    int threads = DRAW_FROM(thread_counts);
    pxw_instruction_set set = (pxw_instruction_set)draw_between(PXW_ISA_BEST, PXW_ISA_AVX512);
    while (set > PXW_ISA_BEST && pxw_set_instruction_set(context, set) == PXW_ERROR_UNSUPPORTED)
        set--;
    describe("  cpu: %d threads, instruction set %d\n", threads, set);
    case_succeeds(pxw_set_instruction_set(context, set));
    case_succeeds(pxw_set_device(context, PXW_DEVICE_CPU, 0));
    case_succeeds(pxw_set_threads(context, threads));
}

void *target_thread_stream(void)
{
    return NULL;
}

void *target_allocate(pxw_memory memory, size_t size)
{
    void *bytes = NULL;
    return memory == PXW_HOST && posix_memalign(&bytes, 64, size) == 0 ? bytes : NULL;
}

void target_release(pxw_memory memory, void *bytes)
{
    (void)memory;
    free(bytes);
}

void target_copy(pxw_memory memory, void *to, const void *from, size_t size)
{
    (void)memory;
    memcpy(to, from, size);
}

size_t target_gpu_in_use(void)
{
    return 0;
}
