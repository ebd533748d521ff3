/* Errors, devices and contexts, with the driver's functions for them. */
#include "tests/cards/runtime.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

simulator simulated = {.card = &h100, .failing_call = -1};

static struct CUctx_st {
    int gpu;
} primary[GPUS] = {{0}, {1}}, callers_own;

static CUcontext context_stack[16];
static cudaError_t last_error;
static pid_t started_in;

void simulate(const card *card)
{
    forget_resources();
    forget_kernel_attributes();
    simulated = (simulator){.card = card, .failing_call = -1};
    last_error = cudaSuccess;
}

cudaError_t set_error(cudaError_t error)
{
    return error ? last_error = error : cudaSuccess;
}

cudaError_t refuse(cudaError_t error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!simulated.refusal[0])
        (void)vsnprintf(simulated.refusal, sizeof simulated.refusal, format, arguments);
    va_end(arguments);
    return set_error(error);
}

/* The driver numbers its errors as the runtime does, but keeps no last one. */
CUresult begin_driver_call(const char *name, call_kind kind)
{
    started_in = started_in ? started_in : getpid();
    if (started_in != getpid())
        return CUDA_ERROR_NOT_INITIALIZED;
    int number = simulated.calls++, failing = simulated.failing_call;
    if (number < MOST_LOGGED_CALLS)
        simulated.log[number] = (logged_call){name, kind};
    bool fails = number == failing || (simulated.stays_broken && number > failing);
    return fails && kind != CALL_INFALLIBLE ? CUDA_ERROR_UNKNOWN : CUDA_SUCCESS;
}

cudaError_t begin_call(const char *name, call_kind kind)
{
    return set_error((cudaError_t)begin_driver_call(name, kind));
}

cudaError_t cudaPeekAtLastError(void)
{
    return last_error;
}

cudaError_t cudaGetLastError(void)
{
    cudaError_t error = last_error;
    last_error = cudaSuccess;
    return error;
}

const char *cudaGetErrorString(cudaError_t error)
{
    static char text[32];
    (void)snprintf(text, sizeof text, "error %d", error);
    return text;
}

static CUcontext current_context(void)
{
    return simulated.context_depth > 0 ? context_stack[simulated.context_depth - 1] : NULL;
}

int current_gpu(void)
{
    return current_context() ? current_context()->gpu : 0;
}

static CUcontext start_primary(int gpu)
{
    simulated.has_context[gpu] = true;
    return &primary[gpu];
}

static void push(CUcontext context)
{
    context_stack[simulated.context_depth++] = context;
}

cudaError_t begin_in_context(const char *name, call_kind kind)
{
    if (!current_context())
        push(start_primary(0));
    return begin_call(name, kind);
}

static cudaError_t begin_on_gpu(const char *name, int gpu)
{
    CHECK(begin_call(name, CALL_NEEDED));
    return set_error(gpu >= 0 && gpu < GPUS ? cudaSuccess : cudaErrorInvalidDevice);
}

cudaError_t cudaDriverGetVersion(int *driverVersion)
{
    *driverVersion = CUDART_VERSION;
    return begin_call(__func__, CALL_NEEDED);
}

cudaError_t cudaGetDeviceCount(int *count)
{
    CHECK(begin_call(__func__, CALL_NEEDED));
    *count = GPUS;
    return cudaSuccess;
}

cudaError_t cudaInitDevice(int device, unsigned deviceFlags, unsigned flags)
{
    CHECK(begin_on_gpu(__func__, device));
    start_primary(device);
    return cudaSuccess;
}

/* Since CUDA 12 it creates the primary context, which takes the place of the current one. */
cudaError_t cudaSetDevice(int device)
{
    CHECK(begin_on_gpu(__func__, device));
    simulated.context_depth -= current_context() != NULL;
    push(start_primary(device));
    return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *prop, int device)
{
    CHECK(begin_on_gpu(__func__, device));
    const card *card = simulated.card;
    *prop = (struct cudaDeviceProp){.major = card->architecture / 10,
                                    .minor = card->architecture % 10,
                                    .multiProcessorCount = card->multiprocessors,
                                    .sharedMemPerBlockOptin = (size_t)card->shared_kilobytes << 10,
                                    .clusterLaunch = card->largest_cluster > 0,
                                    .memoryPoolsSupported = !card->lacks_pools,
                                    .memoryBusWidth = 512};
    (void)snprintf(prop->name, sizeof prop->name, "%s", card->name);
    return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attr, int device)
{
    CHECK(begin_on_gpu(__func__, device));
    if (attr != cudaDevAttrClockRate && attr != cudaDevAttrMemoryClockRate)
        return refuse(cudaErrorInvalidValue, "device attribute %d is not simulated", attr);
    *value = 1500000;
    return cudaSuccess;
}

static CUresult device_get(CUdevice *device, int gpu)
{
    *device = gpu;
    return begin_driver_call("cuDeviceGet", CALL_NEEDED);
}

static CUresult primary_retain(CUcontext *context, CUdevice gpu)
{
    CUresult error = begin_driver_call("cuDevicePrimaryCtxRetain", CALL_NEEDED);
    if (!error)
        *context = start_primary(gpu);
    simulated.held += !error;
    return error;
}

static CUresult primary_release(CUdevice gpu)
{
    simulated.held--;
    return begin_driver_call("cuDevicePrimaryCtxRelease", CALL_OPTIONAL);
}

static CUresult context_push(CUcontext context)
{
    CUresult error = begin_driver_call("cuCtxPushCurrent", CALL_NEEDED);
    if (!error)
        push(context);
    return error;
}

static CUresult context_get(CUcontext *context)
{
    *context = current_context();
    return begin_driver_call("cuCtxGetCurrent", CALL_NEEDED);
}

static CUresult context_pop(CUcontext *context)
{
    *context = current_context();
    if (!*context)
        return (CUresult)refuse(cudaErrorDeviceUninitialized, "there is no context to pop");
    simulated.context_depth--;
    return begin_driver_call("cuCtxPopCurrent", CALL_INFALLIBLE);
}

static CUresult context_create(CUcontext *context, CUexecAffinityParam *affinities, int count,
                               unsigned flags, CUdevice gpu)
{
    callers_own.gpu = gpu;
    push(*context = &callers_own);
    return begin_driver_call("cuCtxCreate", CALL_INFALLIBLE);
}

#if CUDART_VERSION >= 12050
cudaError_t cudaGetDriverEntryPointByVersion(const char *symbol, void **funcPtr,
                                             unsigned cudaVersion, unsigned long long flags,
                                             enum cudaDriverEntryPointQueryResult *driverStatus)
#else
cudaError_t cudaGetDriverEntryPoint(const char *symbol, void **funcPtr, unsigned long long flags,
                                    enum cudaDriverEntryPointQueryResult *driverStatus)
#endif
{
    typedef void any_function(void);
    static const struct {
        const char *name;
        any_function *function;
    } driver[] = {{"cuDeviceGet", (any_function *)device_get},
                  {"cuDevicePrimaryCtxRetain", (any_function *)primary_retain},
                  {"cuDevicePrimaryCtxRelease", (any_function *)primary_release},
                  {"cuCtxPushCurrent", (any_function *)context_push},
                  {"cuCtxPopCurrent", (any_function *)context_pop},
                  {"cuCtxGetCurrent", (any_function *)context_get},
                  {"cuFuncSetAttribute", (any_function *)set_function_attribute},
                  {"cuPointerGetAttributes", (any_function *)get_pointer_attributes},
                  {"cuCtxCreate", (any_function *)context_create}};
    CHECK(begin_call(__func__, CALL_NEEDED));
    for (size_t i = 0; i < sizeof driver / sizeof *driver; i++) {
        if (strcmp(symbol, driver[i].name) == 0) {
            memcpy(funcPtr, &driver[i].function, sizeof *funcPtr);
            return cudaSuccess;
        }
    }
    return refuse(cudaErrorSymbolNotFound, "%s is not simulated", symbol);
}
