/* The tags of an output that hold metadata. */
#ifndef PIXWEFT_IO_FORMATS_TIFF_METADATA_H
#define PIXWEFT_IO_FORMATS_TIFF_METADATA_H

#include "io/formats/tiff/page.h"

/* After the tags that describe the strips. */
void tiff_add_metadata(tiff_page *page, writer *writer);

#endif
