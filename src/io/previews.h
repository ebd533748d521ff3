/* Finds pictures in a block whose structure is not known, such as a maker's note. */
#ifndef PIXWEFT_IO_PREVIEWS_H
#define PIXWEFT_IO_PREVIEWS_H

#include "io/metadata.h"

/* Overwrites every JPEG in it with zeros, so that the offsets of all else stay true. */
void previews_erase(blob block);

#endif
