/* A card's primary context, used so that the calling thread is left exactly as it was found.
 *
 * cudaSetDevice() cannot do that: it replaces a context that the caller made with the driver, and
 * going back to device 0 would create one there. So ours is pushed on the driver's stack. */
#pragma once

#include <cuda.h>
#include <cuda_runtime.h>

/* What a pointer lies in; all zeros if CUDA does not know it. */
struct allocation {
    CUdeviceptr start;
    size_t size;
    unsigned type, is_managed;
    int device;
};

class primary_context
{
  public:
    cudaError_t retain(int index);
    void release();

    /* In a forked child, where CUDA must not be called at all. */
    bool is_inherited() const;

    cudaError_t push() const;
    void pop() const;

    /* As cudaFuncSetAttribute(), which would wipe out an error that the caller has pending. */
    cudaError_t set_attribute(const void *kernel, CUfunction_attribute attribute, int value) const;

    /* The context need not be current. */
    cudaError_t find_allocation(const void *pointer, allocation &found) const;

  private:
    decltype(&cuCtxPushCurrent) push_current;
    decltype(&cuCtxPopCurrent) pop_current;
    decltype(&cuDevicePrimaryCtxRelease) release_primary;
    decltype(&cuFuncSetAttribute) set_function_attribute;
    decltype(&cuPointerGetAttributes) get_pointer_attributes;
    CUdevice device;
    CUcontext context;
    int retained_in;
};
