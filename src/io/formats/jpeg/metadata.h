/* The segments of a JPEG that hold metadata. libjpeg may longjmp() out of these functions. */
#ifndef PIXWEFT_IO_FORMATS_JPEG_METADATA_H
#define PIXWEFT_IO_FORMATS_JPEG_METADATA_H

#include "io/formats/jpeg/errors.h"
#include "io/reader.h"
#include "io/writer.h"

#define UNKNOWN_SEGMENT "a segment of an unknown kind"

/* Has libjpeg keep the segments that may hold metadata, or stop that. */
void jpeg_metadata_save(j_decompress_ptr jpeg, bool save);

/* After the header has been read with those saved. */
pxw_status jpeg_metadata_read(reader *reader, j_decompress_ptr jpeg);

/* Leaves out what no segment can hold, and joins the IPTC with Photoshop's other resources in
 * `resources`, which the caller frees. */
pxw_status jpeg_metadata_fit(writer *writer, blob *resources);

/* jpeg_start_compress(), with the metadata. */
void jpeg_start_with_metadata(j_compress_ptr jpeg, const pxw_metadata *metadata);

#endif
