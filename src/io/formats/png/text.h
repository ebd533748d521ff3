/* A PNG's tEXt, zTXt and iTXt chunks, some of which hold EXIF, XMP or IPTC. */
#ifndef PIXWEFT_IO_FORMATS_PNG_TEXT_H
#define PIXWEFT_IO_FORMATS_PNG_TEXT_H

#include "io/formats/png/metadata.h"

pxw_status png_text_read(reader *reader, png_metadata_scan *scan, const uint8_t name[4],
                         blob chunk);

/* Writes the XMP, the IPTC and another format's comment. */
void png_text_write(png_structp png, const pxw_metadata *metadata);

#endif
