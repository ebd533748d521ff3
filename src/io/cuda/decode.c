/* Decodes on the card's engines where they can, and else with nvJPEG's kernels.
 *
 * An engine takes one picture of a batch, so a picture alone leaves all others idle. Callers
 * therefore queue their pictures, and whoever finds a lane free decodes those that have gathered.
 * Which decoder takes a picture depends on the file and the card alone, and so do its pixels. */
#include "base/arena.h"
#include "base/sizes.h"
#include "io/cuda/lanes.h"
#include "io/formats/jpeg/plain.h"
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* Of an H100. Asking nvJPEG for the number would add a quarter of a second to every start. */
#define ENGINES 7
/* So many are decoded though nobody waits for them yet. In larger batches nvJPEG only spins more.
 */
#define BATCH_PICTURES (4 * ENGINES)
/* Were all as large as its largest. */
#define BATCH_PIXELS (2 * CUDA_CODEC_MOST_PIXELS)
/* CUDA holds a lock while it copies memory that is not pinned, but not long for a smaller file. */
#define LEAST_PINNED_FILE (1 << 18)
/* For fewer, the kernels' set-up takes a core longer than libjpeg does. */
#define LEAST_KERNEL_PIXELS (1 << 20)

typedef struct cuda_picture {
    blob jpeg;
    const pxw_image *to;
    bool direct;       /* nvJPEG can write there. */
    pxw_image decoded; /* Else it writes this, in a lane's scratch. */
    jpeg_pixels pixels;
    nvjpegChromaSubsampling_t subsampling;

    struct cuda_picture *next;
    atomic_bool done;
    pxw_status status;
    fault fault;
} picture;

static size_t pixels_of(const picture *picture)
{
    return (size_t)picture->to->width * (size_t)picture->to->height;
}

static void lay_out(picture *first, arena *arena)
{
    for (picture *picture = first; picture; picture = picture->next) {
        int32_t channels = picture->decoded.channels;
        char *memory =
            picture->direct ? NULL : arena_take(arena, pixels_of(picture) * (size_t)channels);
        if (memory) {
            picture->decoded = dense_bytes(memory, picture->to, channels);
            as_jpeg_pixels(&picture->decoded, &picture->pixels);
        }
    }
}

static pxw_status find_room(lane *lane, picture *first)
{
    for (picture *picture = first; picture; picture = picture->next)
        TRY(lane_check_memory(lane, picture->to));
    arena measured = {0}, room = {0};
    lay_out(first, &measured);
    TRY(lane_room(lane, PXW_CUDA, measured.used, &room.memory));
    lay_out(first, &room);
    return PXW_OK;
}

static pxw_status deliver(lane *lane, const picture *first)
{
    for (const picture *picture = first; picture; picture = picture->next)
        if (!picture->direct)
            TRY(lane_convert(lane, &picture->decoded, picture->to));
    return PXW_OK;
}

static pxw_status queue_on_engines(nvjpegHandle_t nvjpeg, lane *lane, picture *first)
{
    fault *fault = lane->fault;
    nvjpegOutputFormat_t format = first->pixels.format;
    nvjpegJpegState_t *state = &lane->engine_decoding[first->subsampling];
    if (!*state)
        TRY(NVJPEG(fault, nvjpegJpegStateCreate, nvjpeg, state));
    TRY(find_room(lane, first));
    arena measured = {0}, pinned = {0};
    for (const picture *picture = first; picture; picture = picture->next)
        if (picture->jpeg.size >= LEAST_PINNED_FILE)
            arena_take(&measured, picture->jpeg.size);
    TRY(lane_room(lane, PXW_PINNED, measured.used, &pinned.memory));
    const unsigned char *files[BATCH_PICTURES];
    size_t sizes[BATCH_PICTURES];
    nvjpegImage_t images[BATCH_PICTURES];
    int count = 0;
    for (const picture *picture = first; picture; picture = picture->next, count++) {
        blob file = picture->jpeg;
        files[count] = file.size < LEAST_PINNED_FILE
                           ? file.bytes
                           : memcpy(arena_take(&pinned, file.size), file.bytes, file.size);
        sizes[count] = picture->jpeg.size;
        images[count] = picture->pixels.image;
    }
    TRY(NVJPEG(fault, nvjpegDecodeBatchedInitialize, nvjpeg, *state, count, 1, format));
    TRY(NVJPEG(fault, nvjpegDecodeBatched, nvjpeg, *state, files, sizes, images, lane->stream));
    return deliver(lane, first);
}

static lane *idle_engine_lane(pxw_cuda_codec *codec)
{
    for (int i = 0; i < ENGINE_LANES; i++)
        if (!codec->engine_lane[i].busy)
            return &codec->engine_lane[i];
    return NULL;
}

/* A batch waits for another to end, unless it has a picture for each engine. */
static bool batch_is_due(const pxw_cuda_codec *codec)
{
    bool running = false;
    for (int i = 0; i < ENGINE_LANES; i++)
        running |= codec->engine_lane[i].busy;
    return codec->waiting_count >= (running ? ENGINES : 1);
}

static bool share_a_batch(const picture *one, const picture *other)
{
    return one->pixels.format == other->pixels.format && one->subsampling == other->subsampling;
}

/* Of the first picture and those that follow and are like it. */
static size_t size_of_batch(const picture *first)
{
    size_t count = 1, largest = pixels_of(first);
    for (const picture *next = first->next; next && count < BATCH_PICTURES; next = next->next) {
        if (!share_a_batch(first, next))
            continue;
        largest = larger(largest, pixels_of(next));
        if ((count + 1) * largest > BATCH_PIXELS)
            break;
        count++;
    }
    return count > ENGINES ? count - count % ENGINES : count;
}

/* The engines take a batch in rounds, each as slow as its longest file, so like goes beside like.
 */
static void insert_by_size(picture **batch, picture *added)
{
    while (*batch && (*batch)->jpeg.size > added->jpeg.size)
        batch = &(*batch)->next;
    added->next = *batch;
    *batch = added;
}

static picture *take_batch(pxw_cuda_codec *codec)
{
    picture *batch = codec->waiting, **link = &codec->waiting;
    size_t count = size_of_batch(batch);
    codec->waiting_count -= (unsigned)count;
    *link = batch->next;
    batch->next = NULL;
    while (--count > 0) {
        while (!share_a_batch(batch, *link))
            link = &(*link)->next;
        picture *taken = *link;
        *link = taken->next;
        insert_by_size(&batch, taken);
    }
    if (!*link)
        codec->waiting_end = link;
    return batch;
}

/* Called with the lock, which it leaves while the card works. */
static void lead_batch(pxw_cuda_codec *codec, lane *lane)
{
    picture *first = take_batch(codec);
    lane->busy = true;
    pthread_mutex_unlock(&codec->lock);
    fault fault;
    pxw_status status = DRIVER(&fault, cuCtxPushCurrent_v2, codec->context);
    if (status == PXW_OK) {
        status = lane_start(codec, lane, &fault);
        if (status == PXW_OK)
            status = lane_finish(lane, queue_on_engines(codec->nvjpeg, lane, first));
        codec_leave();
    }
    pthread_mutex_lock(&codec->lock);
    lane->busy = false;
    for (picture *picture = first; picture; picture = picture->next) {
        if (status != PXW_OK)
            picture->fault = fault;
        picture->status = status;
        picture->done = true;
    }
    pthread_cond_broadcast(&codec->batch_done);
}

static pxw_status join_queue(const cuda_client *client, const picture *wanted, picture **waiting)
{
    pxw_cuda_codec *codec = client->codec;
    *waiting = malloc(sizeof **waiting);
    if (!*waiting)
        return OUT_OF_MEMORY(client->fault);
    **waiting = *wanted;
    pthread_mutex_lock(&codec->lock);
    *codec->waiting_end = *waiting;
    codec->waiting_end = &(*waiting)->next;
    lane *lane = idle_engine_lane(codec);
    if (++codec->waiting_count >= BATCH_PICTURES && lane)
        lead_batch(codec, lane);
    pthread_mutex_unlock(&codec->lock);
    return PXW_OK;
}

static bool lead_if_due(pxw_cuda_codec *codec)
{
    lane *lane = batch_is_due(codec) ? idle_engine_lane(codec) : NULL;
    if (lane)
        lead_batch(codec, lane);
    return lane;
}

bool cuda_decode_is_done(const cuda_picture *picture)
{
    return picture->done;
}

bool cuda_decode_waiting(pxw_cuda_codec *codec)
{
    pthread_mutex_lock(&codec->lock);
    bool led = lead_if_due(codec);
    pthread_mutex_unlock(&codec->lock);
    return led;
}

pxw_status cuda_decode_end(const cuda_client *client, cuda_picture *picture)
{
    pxw_cuda_codec *codec = client->codec;
    pthread_mutex_lock(&codec->lock);
    while (!picture->done)
        if (!lead_if_due(codec))
            pthread_cond_wait(&codec->batch_done, &codec->lock);
    pthread_mutex_unlock(&codec->lock);
    pxw_status status = picture->status;
    if (status != PXW_OK)
        *client->fault = picture->fault;
    free(picture);
    return status;
}

static pxw_status start_kernels(nvjpegHandle_t nvjpeg, lane *lane)
{
    fault *fault = lane->fault;
    if (!lane->decoder)
        TRY(NVJPEG(fault, nvjpegDecoderCreate, nvjpeg, NVJPEG_BACKEND_GPU_HYBRID, &lane->decoder));
    if (!lane->decoding)
        TRY(NVJPEG(fault, nvjpegDecoderStateCreate, nvjpeg, lane->decoder, &lane->decoding));
    if (!lane->decoder_params)
        TRY(NVJPEG(fault, nvjpegDecodeParamsCreate, nvjpeg, &lane->decoder_params));
    if (!lane->pinned_buffer)
        TRY(NVJPEG(fault, nvjpegBufferPinnedCreate, nvjpeg, NULL, &lane->pinned_buffer));
    if (!lane->device_buffer)
        TRY(NVJPEG(fault, nvjpegBufferDeviceCreate, nvjpeg, NULL, &lane->device_buffer));
    TRY(NVJPEG(fault, nvjpegStateAttachPinnedBuffer, lane->decoding, lane->pinned_buffer));
    return NVJPEG(fault, nvjpegStateAttachDeviceBuffer, lane->decoding, lane->device_buffer);
}

static pxw_status queue_on_kernels(nvjpegHandle_t nvjpeg, lane *lane, picture *picture,
                                   nvjpegJpegStream_t parsed)
{
    fault *fault = lane->fault;
    TRY(start_kernels(nvjpeg, lane));
    TRY(find_room(lane, picture));
    TRY(NVJPEG(fault, nvjpegJpegStreamParse, nvjpeg, picture->jpeg.bytes, picture->jpeg.size, 0, 0,
               parsed));
    TRY(NVJPEG(fault, nvjpegDecodeParamsSetOutputFormat, lane->decoder_params,
               picture->pixels.format));
    TRY(NVJPEG(fault, nvjpegDecodeJpegHost, nvjpeg, lane->decoder, lane->decoding,
               lane->decoder_params, parsed));
    TRY(NVJPEG(fault, nvjpegDecodeJpegTransferToDevice, nvjpeg, lane->decoder, lane->decoding,
               parsed, lane->stream));
    TRY(NVJPEG(fault, nvjpegDecodeJpegDevice, nvjpeg, lane->decoder, lane->decoding,
               &picture->pixels.image, lane->stream));
    return deliver(lane, picture);
}

static pxw_status begin(const cuda_client *client, picture *picture, nvjpegJpegStream_t parsed,
                        cuda_picture **waiting)
{
    pxw_cuda_codec *codec = client->codec;
    int refused = 1;
    if (codec->has_engines) {
        /* Given more, it would search all of it for markers. */
        TRY(NVJPEG(client->fault, nvjpegJpegStreamParseHeader, codec->nvjpeg, picture->jpeg.bytes,
                   smaller(picture->jpeg.size, PLAIN_HEADER_ROOM), parsed));
        TRY(NVJPEG(client->fault, nvjpegDecodeBatchedSupported, codec->nvjpeg, parsed, &refused));
        TRY(NVJPEG(client->fault, nvjpegJpegStreamGetChromaSubsampling, parsed,
                   &picture->subsampling));
    }
    if (!refused && (unsigned)picture->subsampling < SUBSAMPLINGS)
        return join_queue(client, picture, waiting);
    if (pixels_of(picture) < LEAST_KERNEL_PIXELS)
        return PXW_ERROR_UNSUPPORTED;
    lane *lane;
    pxw_status status = lane_take(client, &lane);
    if (status == PXW_OK)
        status = lane_finish(lane, queue_on_kernels(codec->nvjpeg, lane, picture, parsed));
    lane_give_back(codec, lane);
    return status;
}

pxw_status cuda_decode_begin(const cuda_client *client, blob jpeg, int32_t channels,
                             const pxw_image *to, cuda_picture **waiting)
{
    picture picture = {jpeg, to, .decoded.channels = channels};
    /* nvJPEG repeats gray as we do, but has another luminance. */
    picture.direct = to->channels >= channels && as_jpeg_pixels(to, &picture.pixels);
    if (!picture.direct)
        picture.pixels.format = channels == 1 ? NVJPEG_OUTPUT_Y : NVJPEG_OUTPUT_RGBI;
    TRY(codec_enter(client));
    nvjpegJpegStream_t parsed;
    pxw_status status =
        NVJPEG(client->fault, nvjpegJpegStreamCreate, client->codec->nvjpeg, &parsed);
    if (status == PXW_OK) {
        status = begin(client, &picture, parsed, waiting);
        (void)libnvjpeg.nvjpegJpegStreamDestroy(parsed);
    }
    codec_leave();
    return status;
}
