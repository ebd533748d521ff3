/* The quantisation tables and the subsampling of a JPEG, from an input to what replaces it. */
#ifndef PIXWEFT_IO_FORMATS_JPEG_CODING_H
#define PIXWEFT_IO_FORMATS_JPEG_CODING_H

#include "io/formats/jpeg/errors.h"
#include "io/origin.h"

/* After the header. It has no components if one baseline scan cannot repeat it. */
jpeg_coding jpeg_coding_of(j_decompress_ptr jpeg);

/* After jpeg_set_defaults(). libjpeg may longjmp() out of it. */
void jpeg_coding_repeat(const jpeg_coding *coding, j_compress_ptr jpeg);

#endif
