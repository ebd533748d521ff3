/* BMP, TGA and HDR through stb_image and stb_image_write, with the checks that those lack. */
#ifndef PIXWEFT_IO_FORMATS_STB_STB_H
#define PIXWEFT_IO_FORMATS_STB_STB_H

#include "io/reader.h"
#include "io/writer.h"

#define STB_MAX_SIDE (1 << 24)

/* The reader's state. stb sees `header`, which holds only what it gets right, and then the input
 * from where that stands. */
typedef struct stb_state {
    uint8_t header[1200];
    size_t header_size;
    bool alpha_is_undeclared; /* Zero in every pixel means that there is none. */
} stb_state;

/* Refuses an image that stb's ints cannot count. */
pxw_status stb_check_size(fault *fault, const pxw_image *shape);

/* The same, and an input of under `least_size` more bytes. */
pxw_status stb_check(reader *reader, int64_t least_size);

pxw_status stb_read_pixels(reader *reader, row_sink *sink);

/* Writes the rows of a BMP or TGA, bottom up. `header_size` is that of the header which stb would
 * write. */
pxw_status stb_write_rows(writer *writer, size_t header_size);

/* `scratch` has four bytes a pixel. */
void stb_write_hdr_row(writer *writer, float *row, uint8_t *scratch);

#endif
