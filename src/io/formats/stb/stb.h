/* The rows of TGA, through stb_image_write. */
#ifndef PIXWEFT_IO_FORMATS_STB_STB_H
#define PIXWEFT_IO_FORMATS_STB_STB_H

#include "io/writer.h"

/* Writes them bottom up. `header_size` is that of the header which stb would write. */
pxw_status stb_write_tga_rows(writer *writer, size_t header_size);

#endif
