#include "io/cuda/libraries.h"

#define TEXT_OF(number) #number
#define NVJPEG_SONAME(major) "libnvjpeg.so." TEXT_OF(major)

struct libcuda libcuda;
struct libnvjpeg libnvjpeg;

pxw_status cuda_libraries_load(fault *fault, bool with_nvjpeg)
{
    static const char *const driver_symbols[] = {DRIVER_FUNCTIONS(LATE_SYMBOL) NULL};
    static const char *const nvjpeg_symbols[] = {NVJPEG_FUNCTIONS(LATE_SYMBOL) NULL};
    static late_library driver = {"libcuda.so.1", driver_symbols, .pointers = &libcuda};
    static late_library nvjpeg = {NVJPEG_SONAME(NVJPEG_VER_MAJOR), nvjpeg_symbols,
                                  .pointers = &libnvjpeg};
    TRY(late_library_load(&driver, fault));
    return with_nvjpeg ? late_library_load(&nvjpeg, fault) : PXW_OK;
}

pxw_status driver_check(fault *fault, const char *function, CUresult result)
{
    if (result == CUDA_SUCCESS)
        return PXW_OK;
    const char *text = NULL;
    (void)libcuda.cuGetErrorString(result, &text);
    return FAIL(fault, result == CUDA_ERROR_OUT_OF_MEMORY ? PXW_ERROR_MEMORY : PXW_ERROR_CUDA,
                "CUDA failed in %s: %s", function, text ? text : "an unknown error");
}

pxw_status nvjpeg_check(fault *fault, const char *function, nvjpegStatus_t result)
{
    if (result == NVJPEG_STATUS_ALLOCATOR_FAILURE)
        return FAIL(fault, PXW_ERROR_MEMORY, "nvJPEG ran out of memory in %s", function);
    return result == NVJPEG_STATUS_SUCCESS
               ? PXW_OK
               : FAIL(fault, PXW_ERROR_CUDA, "nvJPEG failed in %s, with status %d", function,
                      result);
}
