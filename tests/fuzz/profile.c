/* Any bytes as an ICC profile, and any file's account of its colours. Neither may keep a picture
 * from being saved. */
#include "tests/fuzz/fuzz.h"
#include <stdlib.h>
#include <string.h>

#define MOST_PIXELS 4096

static void save_with(const pxw_colour *colour, size_t choice)
{
    static const pxw_format formats[] = {PXW_FORMAT_PAM, PXW_FORMAT_JPEG, PXW_FORMAT_HDR};
    static const pxw_type types[] = {PXW_U8, PXW_U16, PXW_F32};
    static const pxw_order orders[] = {PXW_RGBA, PXW_GRAY};
    float pixels[] = {0, 0.3F, 1, 0.5F, -1, 2, 1e30F, 1};
    pxw_image image =
        pxw_view_interleaved(pixels, 2, 1, 0, orders[choice % 2], types[choice / 2 % 3], PXW_HOST);
    image.alpha = (pxw_alpha)(choice / 6 % 3);
    pxw_save_params params;
    pxw_save_params_init(&params, sizeof params);
    params.format = formats[choice / 18 % 3];
    params.colour = colour;
    pxw_io *io = pxw_io_create();
    void *output;
    size_t size;
    char name[PXW_COLOUR_NAME_SIZE];
    pxw_status status = pxw_save_memory(io, &output, &size, &image, &params);
    if ((status != PXW_OK && status != PXW_ERROR_MEMORY) ||
        strnlen(pxw_colour_name(colour, name), sizeof name) == sizeof name) {
        (void)fprintf(stderr, "%s\n", pxw_io_error(io));
        abort();
    }
    free(output);
    pxw_io_destroy(io);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    size_t choice = size + (size ? data[size - 1] : 0);
    save_with(&(pxw_colour){PXW_TRANSFER_PROFILE, .profile = data, .profile_size = size}, choice);

    pxw_load_params loading;
    pxw_load_params_init(&loading, sizeof loading);
    loading.formats = PXW_FORMAT_BIT(PXW_FORMAT_PNG) | PXW_FORMAT_BIT(PXW_FORMAT_JPEG) |
                      PXW_FORMAT_BIT(PXW_FORMAT_TIFF);
    loading.max_pixels = MOST_PIXELS;
    loading.srgb = choice % 5 < 2;
    pxw_io *io = pxw_io_create();
    pxw_image image;
    if (pxw_open_memory(io, data, size, &loading, &image) == PXW_OK) {
        save_with(pxw_input_colour(io), choice);
        static float room[4 * MOST_PIXELS];
        static const pxw_order orders[] = {PXW_GRAY, PXW_GRAY_ALPHA, PXW_RGB, PXW_RGBA};
        image = pxw_view_interleaved(room, image.width, image.height, 0, orders[image.channels - 1],
                                     image.type, PXW_HOST);
        (void)pxw_read_pixels(io, &image);
    }
    pxw_io_destroy(io);
    return 0;
}
