/* The segments of a JPEG that hold metadata. libjpeg may longjmp() out of these functions. */
#ifndef PIXWEFT_IO_FORMATS_JPEG_METADATA_H
#define PIXWEFT_IO_FORMATS_JPEG_METADATA_H

#include "io/formats/jpeg/errors.h"
#include "io/reader.h"

#define JPEG_APP1 (JPEG_APP0 + 1) /* EXIF and XMP */
#define JPEG_APP2 (JPEG_APP0 + 2) /* ICC profiles */
#define MAX_SEGMENT_SIZE 65533

/* After the header has been read with those two kinds of segment saved. */
pxw_status jpeg_metadata_read(reader *reader, j_decompress_ptr jpeg);

/* Leaves out, with a warning, what no segment can hold. */
void jpeg_metadata_fit(pxw_metadata *metadata, warnings *warnings);

/* jpeg_start_compress(), with the metadata. */
void jpeg_start_with_metadata(j_compress_ptr jpeg, const pxw_metadata *metadata);

#endif
