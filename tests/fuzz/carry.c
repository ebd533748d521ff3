/* Any file whose metadata can be carried: all that is kept of it must leave an output that opens.
 * The same bytes also go to the check for a cut file. */
#include "tests/fuzz/fuzz.h"
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* Their decoders have targets of their own, and their metadata is EXIF and XMP at most. */
#define LEFT_OUT                                                                                   \
    (PXW_FORMAT_BIT(PXW_FORMAT_HEIC) | PXW_FORMAT_BIT(PXW_FORMAT_AVIF) |                           \
     PXW_FORMAT_BIT(PXW_FORMAT_GIF))

static void carry_to(pxw_format format, const pxw_io *origin, const pxw_load_params *loading)
{
    uint8_t pixels[3] = {0};
    pxw_image shape, image = pxw_view_interleaved(pixels, 1, 1, 0, PXW_RGB, PXW_U8, PXW_HOST);
    pxw_save_params params;
    pxw_save_params_init(&params, sizeof params);
    params.format = format;
    params.metadata = pxw_input_metadata(origin);
    params.keep_exif_and_xmp = true;
    pxw_io *io = pxw_io_create();
    void *output = NULL;
    size_t size;
    if (pxw_format_writable(format) &&
        (pxw_save_memory(io, &output, &size, &image, &params) != PXW_OK ||
         pxw_open_memory(io, output, size, loading, &shape) != PXW_OK)) {
        (void)fprintf(stderr, "%s: %s\n", pxw_format_name(format), pxw_io_error(io));
        abort();
    }
    pxw_io_destroy(io);
    free(output);
}

static void look_for_cut(pxw_io *io, const uint8_t *data, size_t size)
{
    char path[32];
    int file = memfd_create("cut", 0);
    if (write(file, data, size) != (ssize_t)size)
        abort();
    (void)snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    if (!pxw_file_is_cut(io, path) && size == 0)
        abort();
    (void)close(file);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const pxw_format others[] = {PXW_FORMAT_PNG, PXW_FORMAT_JPEG, PXW_FORMAT_TIFF,
                                        PXW_FORMAT_PPM, PXW_FORMAT_HDR};
    pxw_load_params loading;
    pxw_load_params_init(&loading, sizeof loading);
    loading.formats = ~LEFT_OUT;
    loading.max_pixels = 1 << 12;
    loading.input_axes = PXW_AXES_HWC;
    pxw_io *io = pxw_io_create();
    pxw_image shape;
    bool opened = pxw_open_memory(io, data, size, &loading, &shape) == PXW_OK;
    if (opened) {
        carry_to(pxw_input_format(io), io, &loading);
        carry_to(others[size % 5], io, &loading);
    }
    /* It may decode a picture of any size. */
    if (opened || size < 8)
        look_for_cut(io, data, size);
    pxw_io_destroy(io);
    return 0;
}
