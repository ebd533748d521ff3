/* nvJPEG and CUDA's driver, loaded when a codec is first made. */
#ifndef PIXWEFT_IO_CUDA_LIBRARIES_H
#define PIXWEFT_IO_CUDA_LIBRARIES_H

#include "io/late_library.h"
#include <cuda.h>
#include <nvjpeg.h>

// clang-format off
#define DRIVER_FUNCTIONS(X) \
    X(cuCtxPopCurrent_v2) X(cuCtxPushCurrent_v2) X(cuDeviceGet) X(cuDevicePrimaryCtxRelease_v2) \
    X(cuDevicePrimaryCtxRetain) X(cuEventCreate) X(cuEventDestroy_v2) X(cuEventRecord) \
    X(cuEventSynchronize) X(cuGetErrorString) X(cuStreamCreate) X(cuStreamDestroy_v2) \
    X(cuStreamSynchronize)

#define NVJPEG_FUNCTIONS(X) \
    X(nvjpegBufferDeviceCreate) X(nvjpegBufferDeviceDestroy) X(nvjpegBufferPinnedCreate) \
    X(nvjpegBufferPinnedDestroy) X(nvjpegCreateEx) X(nvjpegDecodeBatched) \
    X(nvjpegDecodeBatchedInitialize) X(nvjpegDecodeBatchedSupported) X(nvjpegDecodeJpegDevice) \
    X(nvjpegDecodeJpegHost) X(nvjpegDecodeJpegTransferToDevice) X(nvjpegDecodeParamsCreate) \
    X(nvjpegDecodeParamsDestroy) X(nvjpegDecodeParamsSetOutputFormat) X(nvjpegDecoderCreate) \
    X(nvjpegDecoderDestroy) X(nvjpegDecoderStateCreate) X(nvjpegDestroy) X(nvjpegEncodeImage) \
    X(nvjpegEncodeRetrieveBitstream) X(nvjpegEncodeYUV) X(nvjpegEncoderParamsCreate) \
    X(nvjpegEncoderParamsDestroy) X(nvjpegEncoderParamsSetQuality) \
    X(nvjpegEncoderParamsSetSamplingFactors) X(nvjpegEncoderStateCreate) \
    X(nvjpegEncoderStateDestroy) X(nvjpegJpegStateCreate) X(nvjpegJpegStateDestroy) \
    X(nvjpegJpegStreamCreate) X(nvjpegJpegStreamDestroy) \
    X(nvjpegJpegStreamGetChromaSubsampling) X(nvjpegJpegStreamParse) \
    X(nvjpegJpegStreamParseHeader) X(nvjpegSetDeviceMemoryPadding) X(nvjpegSetPinnedMemoryPadding) \
    X(nvjpegStateAttachDeviceBuffer) X(nvjpegStateAttachPinnedBuffer)
// clang-format on

extern struct libcuda {
    DRIVER_FUNCTIONS(LATE_POINTER)
} libcuda;

extern struct libnvjpeg {
    NVJPEG_FUNCTIONS(LATE_POINTER)
} libnvjpeg;

pxw_status cuda_libraries_load(fault *fault, bool with_nvjpeg);

pxw_status driver_check(fault *fault, const char *function, CUresult result);
pxw_status nvjpeg_check(fault *fault, const char *function, nvjpegStatus_t result);

/* These call a function, and give its outcome as a status of ours. */
#define DRIVER(fault, function, ...) driver_check(fault, #function, libcuda.function(__VA_ARGS__))
#define NVJPEG(fault, function, ...) nvjpeg_check(fault, #function, libnvjpeg.function(__VA_ARGS__))

#endif
