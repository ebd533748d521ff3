#include "cuda/runtime/context.cuh"

#include <iterator>
#include <pthread.h>

/* How many forks lie behind this process. Asking for its id would add a system call to each entry.
 */
static int generation()
{
    static int forks;
    [[maybe_unused]] static int counting = pthread_atfork(nullptr, nullptr, [] { forks++; });
    return forks;
}

/* Through the runtime, so that the library starts without a driver. */
template <class Function>
static cudaError_t find(const char *name, Function *function)
{
    void **address = reinterpret_cast<void **>(function);
#if CUDART_VERSION >= 12050
    return cudaGetDriverEntryPointByVersion(name, address, 12000, cudaEnableDefault, nullptr);
#else
    return cudaGetDriverEntryPoint(name, address, cudaEnableDefault, nullptr);
#endif
}

/* The driver and the runtime give the same numbers to their errors. */
cudaError_t primary_context::retain(int index)
{
    decltype(&cuDeviceGet) get_device;
    decltype(&cuDevicePrimaryCtxRetain) retain_primary;
    retained_in = generation();
    cudaError_t error = cudaInitDevice(index, 0, 0);
    error = error ? error : find("cuDeviceGet", &get_device);
    error = error ? error : find("cuDevicePrimaryCtxRetain", &retain_primary);
    error = error ? error : find("cuDevicePrimaryCtxRelease", &release_primary);
    error = error ? error : find("cuCtxPushCurrent", &push_current);
    error = error ? error : find("cuCtxPopCurrent", &pop_current);
    error = error ? error : find("cuFuncSetAttribute", &set_function_attribute);
    error = error ? error : find("cuPointerGetAttributes", &get_pointer_attributes);
    error = error ? error : cudaError_t(get_device(&device, index));
    return error ? error : cudaError_t(retain_primary(&context, device));
}

void primary_context::release()
{
    if (context && !is_inherited())
        (void)release_primary(device);
}

bool primary_context::is_inherited() const
{
    return retained_in != generation();
}

cudaError_t primary_context::push() const
{
    return cudaError_t(push_current(context));
}

void primary_context::pop() const
{
    CUcontext ours;
    (void)pop_current(&ours);
}

cudaError_t primary_context::set_attribute(const void *kernel, CUfunction_attribute attribute,
                                           int value) const
{
    cudaFunction_t function;
    cudaError_t error = cudaGetFuncBySymbol(&function, kernel);
    return error ? error : cudaError_t(set_function_attribute(function, attribute, value));
}

cudaError_t primary_context::find_allocation(const void *pointer, allocation &found) const
{
    CUpointer_attribute asked[] = {
        CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, CU_POINTER_ATTRIBUTE_RANGE_SIZE,
        CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
        CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
    void *answers[] = {&found.start, &found.size, &found.type, &found.is_managed, &found.device};
    found = {};
    return cudaError_t(get_pointer_attributes(std::size(asked), asked, answers,
                                              reinterpret_cast<CUdeviceptr>(pointer)));
}
