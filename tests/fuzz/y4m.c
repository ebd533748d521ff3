/* Our own Y4M parser alone, with later frames too. */
#include "tests/fuzz/fuzz.h"
#include <stdlib.h>
#include <string.h>

/* Whatever header is read must be written again as one that can be read. */
static void write_back(pxw_io *io, const pxw_image *image, pxw_load_params reading)
{
    pxw_save_params params;
    pxw_save_params_init(&params, sizeof params);
    params.format = PXW_FORMAT_Y4M;
    params.metadata = pxw_input_metadata(io);
    void *file;
    size_t size;
    pxw_image shape;
    reading.previous_frame = NULL;
    if (pxw_save_memory(io, &file, &size, image, &params) != PXW_OK ||
        pxw_open_memory(io, file, size, &reading, &shape) != PXW_OK ||
        shape.width != image->width || shape.height != image->height || shape.type != image->type)
        abort();
    free(file);
}

static void read_frames(FILE *stream)
{
    pxw_context *context = pxw_context_create();
    pxw_io *io = pxw_io_create();
    pxw_load_params params;
    pxw_load_params_init(&params, sizeof params);
    params.formats = PXW_FORMAT_BIT(PXW_FORMAT_Y4M);
    params.max_pixels = 1 << 16;
    pxw_image image;
    for (bool read = true; read && pxw_open_stream(io, stream, &params, &image) == PXW_OK;) {
        fuzz_allocate(&image, PXW_INTERLEAVED);
        read = pxw_read_pixels(io, &image) == PXW_OK;
        if (read)
            write_back(io, &image, params);
        pxw_image_free(context, &image);
        params.previous_frame = pxw_input_metadata(io);
    }
    pxw_io_destroy(io);
    pxw_context_destroy(context);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < 9 || memcmp(data, "YUV4MPEG2", 9) != 0)
        return 0;
    fuzz_load(data, size);
    FILE *stream = fmemopen((void *)data, size, "r");
    if (stream) {
        read_frames(stream);
        (void)fclose(stream);
    }
    return 0;
}
