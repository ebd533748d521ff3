/* EXIF and XMP in a PNG's tEXt, zTXt and iTXt chunks. */
#ifndef PIXWEFT_IO_FORMATS_PNG_TEXT_H
#define PIXWEFT_IO_FORMATS_PNG_TEXT_H

#include "io/formats/png/metadata.h"

#define XMP_KEYWORD "XML:com.adobe.xmp"

/* `kind` is the first letter of the chunk's name. Other keywords are passed over. */
pxw_status png_text_read(reader *reader, png_metadata_scan *scan, char kind, blob chunk);

#endif
