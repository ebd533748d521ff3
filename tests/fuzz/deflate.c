/* Our own PNG filters and deflate, against libpng and zlib. The input is repeated to make an image
 * that is too large to be left to zlib. */
#include "tests/fuzz/fuzz.h"
#include <stdlib.h>

#define IMAGE_BYTES 20000

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < 4)
        return 0;
    pxw_image image = {.width = 1 + data[0] * (1 + data[1] % 32),
                       .channels = 1 + data[2] % 4,
                       .type = data[2] & 4 ? PXW_U16 : PXW_U8},
              back;
    image.height = 1 + IMAGE_BYTES / (image.width * image.channels);
    fuzz_allocate(&image, PXW_INTERLEAVED);
    for (size_t i = 0; i < (size_t)image.image_stride; i++)
        ((uint8_t *)image.channel[0].data)[i] =
            (uint8_t)(data[i % size] * (1 + i / size * data[3]));

    pxw_save_params params;
    pxw_save_params_init(&params, sizeof params);
    params.format = PXW_FORMAT_PNG;
    pxw_io *io = pxw_io_create();
    void *file;
    if (pxw_save_memory(io, &file, &size, &image, &params) != PXW_OK ||
        pxw_open_memory(io, file, size, NULL, &back) != PXW_OK)
        abort();
    fuzz_allocate(&back, PXW_INTERLEAVED);
    if (pxw_read_pixels(io, &back) != PXW_OK || pxw_io_warning(io, 0))
        abort();
    fuzz_compare(&image, &back);
    free(file);
    pxw_io_destroy(io);
    return 0;
}
