/* Looks at the units of an HEVC stream before libde265 does. On some damaged headers that would
 * print, end the process, or take far more memory than the image needs. */
#ifndef PIXWEFT_IO_FORMATS_HEIF_HEVC_HEADERS_H
#define PIXWEFT_IO_FORMATS_HEIF_HEVC_HEADERS_H

#include "io/formats/heif/picture.h"

typedef enum hevc_unit {
    HEVC_DAMAGED,
    HEVC_NEEDLESS,
    HEVC_PARAMETERS,
    HEVC_FIRST_SLICE, /* Of a picture. */
    HEVC_LATER_SLICE
} hevc_unit;

/* The units in a picture's configuration, and then those in its data. */
typedef struct hevc_stream {
    span header, data;
    size_t length_size;
    unsigned lists_left, units_left; /* In the header. */
} hevc_stream;

hevc_stream hevc_stream_of(const coded_picture *picture);
bool hevc_next_unit(hevc_stream *stream, span *unit);

/* The size that the stream itself states, or zeros. */
extent hevc_size(const coded_picture *picture);

/* `size` is the one that the index states for the picture. */
hevc_unit hevc_check(span unit, extent size);

#endif
