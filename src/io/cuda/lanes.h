/* A codec has a few lanes, which its callers take in turn. Each is a stream with nvJPEG's states
 * and some scratch, all made at first use. So memory depends on the largest picture alone, and not
 * on the number of threads or files. */
#ifndef PIXWEFT_IO_CUDA_LANES_H
#define PIXWEFT_IO_CUDA_LANES_H

#include "io/cuda/codec.h"
#include "io/cuda/libraries.h"
#include <pixweft/pixweft.h>
#include <pthread.h>

/* With those below, as many as CUDA has channels to the card. Streams that shared one would wait
 * for each other's engines. */
#define LANES 5
/* While the engines have one's batch, another prepares its own, and the third may wait for a core.
 */
#define ENGINE_LANES 3
#define SUBSAMPLINGS (NVJPEG_CSS_GRAY + 1)

typedef struct lane {
    bool busy;
    fault *fault; /* Of whoever has it. */
    CUstream stream;
    CUevent done;
    pxw_context *context;
    /* Rows of bytes. Large files cross through the second. */
    pxw_image scratch, pinned;

    /* A state that meets another subsampling takes milliseconds to make its buffers anew. */
    nvjpegJpegState_t engine_decoding[SUBSAMPLINGS];
    nvjpegJpegDecoder_t decoder; /* This and the next four, where kernels decode. */
    nvjpegJpegState_t decoding;
    nvjpegDecodeParams_t decoder_params;
    nvjpegBufferPinned_t pinned_buffer;
    nvjpegBufferDevice_t device_buffer;
    nvjpegEncoderState_t encoding;
    nvjpegEncoderParams_t encoder_params;
} lane;

struct pxw_cuda_codec {
    int gpu;
    CUdevice device;
    CUcontext context;
    nvjpegHandle_t nvjpeg; /* NULL if it only copies. */
    bool has_engines;      /* Hardware decoders. */

    pthread_mutex_t lock; /* Guards what follows, but for lanes that are busy. */
    pthread_cond_t lane_freed, batch_done;
    lane lane[LANES], engine_lane[ENGINE_LANES];
    cuda_picture *waiting, **waiting_end; /* For the engines. */
    unsigned waiting_count;
};

/* Makes the codec's context current, and waits for the client's stream: the engines would not.
 * Unless that fails, end with codec_leave(). */
pxw_status codec_enter(const cuda_client *client);
void codec_leave(void);

/* Waits for one, and gives it even if it fails to start. */
pxw_status lane_take(const cuda_client *client, lane **taken);
void lane_give_back(pxw_cuda_codec *codec, lane *lane);

/* For one that its caller has marked as busy. */
pxw_status lane_start(const pxw_cuda_codec *codec, lane *lane, fault *fault);

/* Sleeps until its stream is idle, whatever `status` is, and gives the first failure. */
pxw_status lane_finish(lane *lane, pxw_status status);

/* PXW_CUDA or PXW_PINNED memory, which stays until more of that kind is asked for. */
pxw_status lane_room(lane *lane, pxw_memory kind, size_t bytes, char **memory);

pxw_status lane_convert(lane *lane, const pxw_image *from, const pxw_image *to);

/* nvJPEG's idea of a view. */
typedef struct jpeg_pixels {
    nvjpegOutputFormat_t format;
    nvjpegImage_t image;
} jpeg_pixels;

/* False if it has none. */
bool as_jpeg_pixels(const pxw_image *view, jpeg_pixels *pixels);

/* Interleaved bytes with the size and GPU of `like`, which it has. */
pxw_image dense_bytes(void *memory, const pxw_image *like, int32_t channels);

/* Refuses a view whose memory is not on its GPU. */
pxw_status lane_check_memory(lane *lane, const pxw_image *view);

#endif
