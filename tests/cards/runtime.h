/* What the parts of the simulated runtime share. */
#ifndef PIXWEFT_TESTS_CARDS_RUNTIME_H
#define PIXWEFT_TESTS_CARDS_RUNTIME_H

#include "tests/cards/simulator.h"
#include <cuda.h>
#include <cuda_runtime_api.h>

#define CHECK(call)                                                                                \
    do {                                                                                           \
        cudaError_t check_error = (call);                                                          \
        if (check_error != cudaSuccess)                                                            \
            return check_error;                                                                    \
    } while (0)

/* Makes an error the thread's last, and returns it. */
cudaError_t set_error(cudaError_t error);

/* The same for a call that the library should not have made. */
__attribute__((format(printf, 2, 3))) cudaError_t refuse(cudaError_t error, const char *format,
                                                         ...);

/* Logs a call, and fails it if its turn has come or the process is a forked child. */
cudaError_t begin_call(const char *name, call_kind kind);

/* The same for a call of the driver, which leaves the thread's last error alone. */
CUresult begin_driver_call(const char *name, call_kind kind);

/* The same for a call that needs a context. A thread without one is given that of GPU 0. */
cudaError_t begin_in_context(const char *name, call_kind kind);

int current_gpu(void);

CUresult set_function_attribute(CUfunction function, CUfunction_attribute attr, int value);
CUresult get_pointer_attributes(unsigned count, const CUpointer_attribute *asked, void **answers,
                                CUdeviceptr pointer);

/* Refuses a stream that is gone, or is another card's. */
cudaError_t check_stream(cudaStream_t stream);

void forget_resources(void);
void forget_kernel_attributes(void);

#endif
