/* What an input's values mean. */
#ifndef PIXWEFT_IO_COLOUR_LOADING_H
#define PIXWEFT_IO_COLOUR_LOADING_H

#include "io/reader.h"

/* After the header: settles the metadata's colour space, from all that the file has said. */
pxw_status colour_describe(reader *reader);

/* Has the decoder fill the sink, by way of sRGB if that was asked for. */
pxw_status colour_read_pixels(reader *reader, row_sink *sink);

#endif
