/* What would be let through to nvJPEG must be what libjpeg decodes without a flaw. */
#include "io/formats/jpeg/plain.h"
#include "io/handle.h"
#include "tests/fuzz/fuzz.h"
#include <stdlib.h>

static void read_flawless(pxw_io *io, pxw_image *image)
{
    size_t warnings = io->warnings.count;
    fuzz_allocate(image, PXW_INTERLEAVED);
    if (pxw_read_pixels(io, image) != PXW_OK || io->warnings.count != warnings)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pxw_load_params params;
    pxw_load_params_init(&params, sizeof params);
    params.formats = PXW_FORMAT_BIT(PXW_FORMAT_JPEG);
    params.max_pixels = 1 << 20;
    params.no_orient = true;
    pxw_io *io = pxw_io_create();
    pxw_image image, again;
    plain_jpeg plain = {0};
    if (pxw_open_memory(io, data, size, &params, &image) == PXW_OK &&
        jpeg_read_plain(&io->reader, &plain) == PXW_OK && plain.file.size > 0) {
        read_flawless(io, &image);
        if (pxw_open_memory(io, plain.file.bytes, plain.file.size, &params, &again) != PXW_OK)
            abort();
        read_flawless(io, &again);
        fuzz_compare(&image, &again);
    }
    free(plain.file.bytes);
    pxw_io_destroy(io);
    return 0;
}
