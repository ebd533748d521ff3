#include "tests/fuzz/fuzz.h"

#include <pixweft/pixweft.h>
#include <stdlib.h>
#include <string.h>

#define MAX_PIXELS (1 << 16)

static pxw_context *context(void)
{
    static pxw_context *made;
    return made = made ? made : pxw_context_create();
}

void fuzz_allocate(pxw_image *image, pxw_layout layout)
{
    if (pxw_image_allocate(context(), image, layout) != PXW_OK)
        abort();
}

void fuzz_compare(pxw_image *interleaved, pxw_image *other)
{
    pxw_image copy = *other;
    fuzz_allocate(&copy, PXW_INTERLEAVED);
    if (pxw_convert(context(), other, &copy) != PXW_OK ||
        copy.image_stride != interleaved->image_stride ||
        memcmp(copy.channel[0].data, interleaved->channel[0].data, (size_t)copy.image_stride) != 0)
        abort();
    pxw_image_free(context(), &copy);
    pxw_image_free(context(), interleaved);
    pxw_image_free(context(), other);
}

static bool finish(pxw_io *io, pxw_status status, pxw_image *image, pxw_layout layout)
{
    if (status == PXW_OK) {
        fuzz_allocate(image, layout);
        status = pxw_read_pixels(io, image);
    }
    if (status == PXW_ERROR_ARGUMENT || (status != PXW_OK && !*pxw_io_error(io)))
        abort();
    return status == PXW_OK;
}

void fuzz_load_only(uint64_t formats, const uint8_t *data, size_t size)
{
    pxw_load_params params;
    pxw_load_params_init(&params, sizeof params);
    params.formats = formats;
    params.max_pixels = MAX_PIXELS;
    params.channels = (int32_t)(size % 5);
    params.input_axes = (pxw_axes)(size % 3);
    pxw_io *io = pxw_io_create();
    pxw_image first, second = {0};
    bool loaded =
        finish(io, pxw_open_memory(io, data, size, &params, &first), &first, PXW_INTERLEAVED);
    FILE *pipe = fmemopen((void *)data, size, "r");
    if (pipe &&
        finish(io, pxw_open_stream(io, pipe, &params, &second), &second,
               size % 2 ? PXW_PLANAR : PXW_PADDED) &&
        loaded)
        fuzz_compare(&first, &second);
    if (pipe)
        (void)fclose(pipe);
    pxw_image_free(context(), &first);
    pxw_image_free(context(), &second);
    pxw_io_destroy(io);
}

void fuzz_frames(pxw_format format, const uint8_t *data, size_t size,
                 void (*check)(pxw_io *io, const pxw_image *frame))
{
    pxw_load_params params;
    pxw_load_params_init(&params, sizeof params);
    params.formats = PXW_FORMAT_BIT(format);
    params.max_pixels = MAX_PIXELS;
    pxw_io *io = pxw_io_create();
    pxw_frame_reader *frames = NULL;
    pxw_image image;
    pxw_status status = pxw_open_memory(io, data, size, &params, &image);
    if (status == PXW_OK)
        status = pxw_frame_reader_create(io, &frames);
    while (finish(io, status, &image, PXW_INTERLEAVED)) {
        if (check)
            check(io, &image);
        if (pxw_frame_reader_sequel(frames) != PXW_SEQUEL_FRAME)
            break;
        pxw_image_free(context(), &image);
        status = pxw_open_frame(io, frames, &image);
    }
    pxw_image_free(context(), &image);
    pxw_frame_reader_destroy(frames);
    pxw_io_destroy(io);
}

void fuzz_load(const uint8_t *data, size_t size)
{
    fuzz_load_only(PXW_FORMATS_DEFAULT, data, size);
}
