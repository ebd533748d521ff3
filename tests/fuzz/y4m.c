/* Our own Y4M parser alone, with later frames too. */
#include "tests/fuzz/fuzz.h"
#include <stdlib.h>
#include <string.h>

/* Whatever header is read must be written again as one that can be read. */
static void write_back(pxw_io *io, const pxw_image *image)
{
    pxw_save_params params;
    pxw_save_params_init(&params, sizeof params);
    params.format = PXW_FORMAT_Y4M;
    params.metadata = pxw_input_metadata(io);
    void *file;
    size_t size;
    pxw_image shape;
    pxw_load_params reading;
    pxw_load_params_init(&reading, sizeof reading);
    reading.formats = PXW_FORMAT_BIT(PXW_FORMAT_Y4M);
    if (pxw_save_memory(io, &file, &size, image, &params) != PXW_OK ||
        pxw_open_memory(io, file, size, &reading, &shape) != PXW_OK ||
        shape.width != image->width || shape.height != image->height || shape.type != image->type)
        abort();
    free(file);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < 9 || memcmp(data, "YUV4MPEG2", 9) != 0)
        return 0;
    fuzz_load(data, size);
    fuzz_frames(PXW_FORMAT_Y4M, data, size, write_back);
    return 0;
}
