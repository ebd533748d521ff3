/* Stands in for the CUDA back end in a build without it. */
#include "cuda/gpu.h"

pxw_status gpu_open(fault *fault, int index, void *const *stream, gpu_backend **gpu)
{
    (void)index;
    (void)stream;
    *gpu = NULL;
    return FAIL(fault, PXW_ERROR_NO_GPU, "no usable GPU: this pixweft was built without CUDA");
}
