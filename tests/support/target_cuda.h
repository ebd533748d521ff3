/* For tests that call the CUDA runtime themselves. */
#ifndef PIXWEFT_TESTS_TARGET_CUDA_H
#define PIXWEFT_TESTS_TARGET_CUDA_H

#include "tests/support/target.h"
#include <cuda_runtime_api.h>

/* Ends the test, and prints its case, unless the call succeeded. */
void need_cuda(cudaError_t error);

#endif
