#include "io/cuda/lanes.h"

#include "io/rows.h"
#include <stdlib.h>

#define SLEEPING_EVENT (CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING)
/* A buffer that grows waits for the whole card, so it grows by more than it must. */
#define PADDING ((size_t)4 << 20)

static pxw_status start_nvjpeg(fault *fault, pxw_cuda_codec *codec)
{
    /* libjpeg interpolates chroma too. */
    unsigned flags = NVJPEG_FLAGS_UPSAMPLING_WITH_INTERPOLATION;
    nvjpegHandle_t handle;
    codec->has_engines = NVJPEG(fault, nvjpegCreateEx, NVJPEG_BACKEND_HARDWARE, NULL, NULL, flags,
                                &handle) == PXW_OK;
    if (!codec->has_engines)
        TRY(NVJPEG(fault, nvjpegCreateEx, NVJPEG_BACKEND_DEFAULT, NULL, NULL, flags, &handle));
    codec->nvjpeg = handle;
    TRY(NVJPEG(fault, nvjpegSetDeviceMemoryPadding, PADDING, handle));
    return NVJPEG(fault, nvjpegSetPinnedMemoryPadding, PADDING, handle);
}

static pxw_status start_lane_context(fault *fault, const pxw_cuda_codec *codec, lane *lane)
{
    pxw_context *context = pxw_context_create();
    if (!context)
        return OUT_OF_MEMORY(fault);
    pxw_status status =
        with_error_of(fault, context, pxw_set_device(context, PXW_DEVICE_CUDA, codec->gpu));
    if (status == PXW_OK)
        lane->context = context;
    else
        pxw_context_destroy(context);
    return status;
}

static lane *lane_at(pxw_cuda_codec *codec, int index)
{
    return index < LANES ? &codec->lane[index] : &codec->engine_lane[index - LANES];
}

/* One after the other, so that each gets a channel of its own. */
static pxw_status start_streams(fault *fault, pxw_cuda_codec *codec)
{
    for (int i = 0; i < LANES + ENGINE_LANES; i++)
        TRY(DRIVER(fault, cuStreamCreate, &lane_at(codec, i)->stream, CU_STREAM_NON_BLOCKING));
    return PXW_OK;
}

/* libpixweft goes first, since it says best why there is no GPU. */
static pxw_status start(fault *fault, pxw_cuda_codec *codec, bool with_nvjpeg)
{
    TRY(start_lane_context(fault, codec, codec->lane));
    TRY(cuda_libraries_load(fault, with_nvjpeg));
    TRY(DRIVER(fault, cuDeviceGet, &codec->device, codec->gpu));
    TRY(DRIVER(fault, cuDevicePrimaryCtxRetain, &codec->context, codec->device));
    TRY(DRIVER(fault, cuCtxPushCurrent_v2, codec->context));
    pxw_status status = with_nvjpeg ? start_nvjpeg(fault, codec) : PXW_OK;
    if (status == PXW_OK)
        status = start_streams(fault, codec);
    codec_leave();
    return status;
}

pxw_status cuda_codec_open(fault *fault, int gpu, bool with_nvjpeg, pxw_cuda_codec **opened)
{
    pxw_cuda_codec *codec = malloc(sizeof *codec);
    if (!codec)
        return OUT_OF_MEMORY(fault);
    *codec = (pxw_cuda_codec){.gpu = gpu,
                              .lock = PTHREAD_MUTEX_INITIALIZER,
                              .lane_freed = PTHREAD_COND_INITIALIZER,
                              .batch_done = PTHREAD_COND_INITIALIZER,
                              .waiting_end = &codec->waiting};
    pxw_status status = start(fault, codec, with_nvjpeg);
    if (status == PXW_OK)
        *opened = codec;
    else
        cuda_codec_close(codec);
    return status;
}

#define DESTROY(function, object) ((object) ? (void)(function)(object) : (void)0)

static void stop_lane(const lane *lane)
{
    DESTROY(libnvjpeg.nvjpegEncoderParamsDestroy, lane->encoder_params);
    DESTROY(libnvjpeg.nvjpegEncoderStateDestroy, lane->encoding);
    DESTROY(libnvjpeg.nvjpegJpegStateDestroy, lane->decoding);
    for (int i = 0; i < SUBSAMPLINGS; i++)
        DESTROY(libnvjpeg.nvjpegJpegStateDestroy, lane->engine_decoding[i]);
    DESTROY(libnvjpeg.nvjpegBufferDeviceDestroy, lane->device_buffer);
    DESTROY(libnvjpeg.nvjpegBufferPinnedDestroy, lane->pinned_buffer);
    DESTROY(libnvjpeg.nvjpegDecodeParamsDestroy, lane->decoder_params);
    DESTROY(libnvjpeg.nvjpegDecoderDestroy, lane->decoder);
    DESTROY(libcuda.cuEventDestroy_v2, lane->done);
    DESTROY(libcuda.cuStreamDestroy_v2, lane->stream);
}

void cuda_codec_close(pxw_cuda_codec *codec)
{
    /* In a forked child it cannot be made current, and nothing in it may be touched. */
    bool current = codec->context && libcuda.cuCtxPushCurrent_v2(codec->context) == CUDA_SUCCESS;
    for (int i = 0; i < LANES + ENGINE_LANES; i++) {
        lane *lane = lane_at(codec, i);
        if (current)
            stop_lane(lane);
        pxw_image_free(lane->context, &lane->scratch);
        pxw_image_free(lane->context, &lane->pinned);
        pxw_context_destroy(lane->context);
    }
    if (current) {
        DESTROY(libnvjpeg.nvjpegDestroy, codec->nvjpeg);
        codec_leave();
        (void)libcuda.cuDevicePrimaryCtxRelease_v2(codec->device);
    }
    free(codec);
}

int cuda_codec_gpu(const pxw_cuda_codec *codec)
{
    return codec->gpu;
}

bool cuda_codec_has_nvjpeg(const pxw_cuda_codec *codec)
{
    return codec->nvjpeg;
}

pxw_status cuda_mark_stream(const cuda_client *client, void **mark)
{
    if (client->stream == PXW_NO_STREAM)
        return PXW_OK;
    TRY(DRIVER(client->fault, cuCtxPushCurrent_v2, client->codec->context));
    CUevent event = NULL;
    pxw_status status = DRIVER(client->fault, cuEventCreate, &event, SLEEPING_EVENT);
    if (status == PXW_OK)
        status = DRIVER(client->fault, cuEventRecord, event, client->stream);
    codec_leave();
    *mark = event;
    return status;
}

pxw_status cuda_mark_wait(fault *fault, void *mark)
{
    return mark ? DRIVER(fault, cuEventSynchronize, mark) : PXW_OK;
}

void cuda_mark_free(void *mark)
{
    DESTROY(libcuda.cuEventDestroy_v2, mark);
}

pxw_status codec_enter(const cuda_client *client)
{
    TRY(DRIVER(client->fault, cuCtxPushCurrent_v2, client->codec->context));
    pxw_status status = client->stream == PXW_NO_STREAM
                            ? PXW_OK
                            : DRIVER(client->fault, cuStreamSynchronize, client->stream);
    if (status != PXW_OK)
        codec_leave();
    return status;
}

void codec_leave(void)
{
    CUcontext ours;
    (void)libcuda.cuCtxPopCurrent_v2(&ours);
}

pxw_status lane_start(const pxw_cuda_codec *codec, lane *lane, fault *fault)
{
    lane->fault = fault;
    if (!lane->context)
        TRY(start_lane_context(fault, codec, lane));
    if (!lane->done)
        TRY(DRIVER(fault, cuEventCreate, &lane->done, SLEEPING_EVENT));
    pxw_set_stream(lane->context, lane->stream);
    return PXW_OK;
}

/* The first that is free, so that no more start than are needed. */
pxw_status lane_take(const cuda_client *client, lane **taken)
{
    pxw_cuda_codec *codec = client->codec;
    pthread_mutex_lock(&codec->lock);
    int index = 0;
    while (codec->lane[index].busy) {
        index = (index + 1) % LANES;
        if (index == 0)
            pthread_cond_wait(&codec->lane_freed, &codec->lock);
    }
    *taken = &codec->lane[index];
    (*taken)->busy = true;
    pthread_mutex_unlock(&codec->lock);
    return lane_start(codec, *taken, client->fault);
}

void lane_give_back(pxw_cuda_codec *codec, lane *lane)
{
    pthread_mutex_lock(&codec->lock);
    lane->busy = false;
    pthread_cond_signal(&codec->lane_freed);
    pthread_mutex_unlock(&codec->lock);
}

pxw_status lane_finish(lane *lane, pxw_status status)
{
    fault *fault = status == PXW_OK ? lane->fault : &(struct fault){{0}};
    pxw_status waited = DRIVER(fault, cuEventRecord, lane->done, lane->stream);
    if (waited == PXW_OK)
        waited = DRIVER(fault, cuEventSynchronize, lane->done);
    return status == PXW_OK ? waited : status;
}

pxw_status lane_room(lane *lane, pxw_memory kind, size_t bytes, char **memory)
{
    pxw_image *room = kind == PXW_CUDA ? &lane->scratch : &lane->pinned;
    if (bytes > (size_t)room->width) {
        pxw_image_free(lane->context, room);
        pxw_image row = {.width = (int32_t)(bytes + bytes / 4 + PADDING),
                         .height = 1,
                         .channels = 1,
                         .type = PXW_U8,
                         .memory = kind};
        TRY(with_error_of(lane->fault, lane->context,
                          pxw_image_allocate(lane->context, &row, PXW_LAYOUT_AUTO)));
        *room = row;
    }
    *memory = room->channel[0].data;
    return PXW_OK;
}

pxw_status lane_convert(lane *lane, const pxw_image *from, const pxw_image *to)
{
    return with_error_of(lane->fault, lane->context, pxw_convert(lane->context, from, to));
}

/* Asking for no percentiles touches no pixel. */
pxw_status lane_check_memory(lane *lane, const pxw_image *view)
{
    return with_error_of(lane->fault, lane->context,
                         pxw_quantiles(lane->context, view, NULL, 0, NULL));
}

pxw_status cuda_transfer(const cuda_client *client, const pxw_image *from, const pxw_image *to)
{
    TRY(codec_enter(client));
    lane *lane;
    pxw_status status = lane_take(client, &lane);
    if (status == PXW_OK)
        status = lane_convert(lane, from, to);
    lane_give_back(client->codec, lane);
    codec_leave();
    return status;
}

bool as_jpeg_pixels(const pxw_image *view, jpeg_pixels *pixels)
{
    if (view->type != PXW_U8 || has_alpha(view->channels))
        return false;
    pxw_image reversed = *view;
    reversed.channel[0] = view->channel[view->channels - 1];
    reversed.channel[view->channels - 1] = view->channel[0];
    bool planes = view->channel[0].pixel_stride == 1,
         bgr = !planes && rows_are_interleaved(&reversed);
    if (!planes && !bgr && !rows_are_interleaved(view))
        return false;
    *pixels = (jpeg_pixels){.format = view->channels == 1 ? NVJPEG_OUTPUT_Y
                                      : planes            ? NVJPEG_OUTPUT_RGB
                                      : bgr               ? NVJPEG_OUTPUT_BGRI
                                                          : NVJPEG_OUTPUT_RGBI};
    ptrdiff_t step = view->channel[0].pixel_stride, pitch = view->channel[0].row_stride;
    /* Its kernels count bytes in an int. */
    bool fits = pitch >= step * view->width && pitch <= INT32_MAX / view->height;
    for (int c = 0; c < (planes ? view->channels : 1); c++) {
        const pxw_channel *channel = &(bgr ? &reversed : view)->channel[c];
        fits &= channel->pixel_stride == step && channel->row_stride == pitch;
        pixels->image.channel[c] = channel->data;
        pixels->image.pitch[c] = (size_t)pitch;
    }
    return fits;
}

pxw_image dense_bytes(void *memory, const pxw_image *like, int32_t channels)
{
    pxw_image view = pxw_view_interleaved(memory, like->width, like->height, 0,
                                          channels == 1 ? PXW_GRAY : PXW_RGB, PXW_U8, PXW_CUDA);
    view.gpu = like->gpu;
    return view;
}
