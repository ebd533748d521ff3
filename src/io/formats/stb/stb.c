#include "io/formats/stb/stb.h"

#include "base/sizes.h"

/* Compiled in from the system's header rather than linked: the shared library keeps its settings
 * in globals, which an application may change. */
#define STB_IMAGE_WRITE_STATIC
#define STBIW_ASSERT(condition) ((void)0)
#define STB_IMAGE_WRITE_IMPLEMENTATION
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb_image_write.h>

typedef struct stb_output {
    writer *writer;
    size_t to_skip;
} stb_output;

static void write_bytes(void *user, void *bytes, int size)
{
    stb_output *output = user;
    size_t skipped = smaller(output->to_skip, (size_t)size);
    output->to_skip -= skipped;
    writer_put(output->writer, (uint8_t *)bytes + skipped, (size_t)size - skipped);
}

/* stb wants all pixels at once, so each row is a picture to it, whose header is left out. */
pxw_status stb_write_tga_rows(writer *writer, size_t header_size)
{
    const pxw_image *shape = &writer->source.stored;
    for (int32_t y = shape->height; y-- > 0 && !writer->error;) {
        const uint8_t *row;
        TRY(row_source_get(&writer->source, y, &row));
        stbi_write_tga_to_func(write_bytes, &(stb_output){writer, header_size}, shape->width, 1,
                               shape->channels, row);
    }
    return PXW_OK;
}
