/* BMP's run-length coding. */
#ifndef PIXWEFT_IO_FORMATS_BMP_RUNS_H
#define PIXWEFT_IO_FORMATS_BMP_RUNS_H

#include "io/reader.h"

/* An index has 4 or 8 `bits`. The palette has 256 entries of blue, green, red and a spare byte. */
pxw_status bmp_read_runs(reader *reader, row_sink *sink, const uint8_t *palette, int bits);

#endif
