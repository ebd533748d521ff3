/* What follows a picture in a stream, where nobody could come back for it. */
#ifndef PIXWEFT_CLI_REMAINDER_H
#define PIXWEFT_CLI_REMAINDER_H

#include "tools/cli/options/command.h"

typedef enum sequel {
    THE_END,
    A_FRAME,
    NO_FRAME
} sequel;

/* After a frame in that format: waits for more or for the end, and warns of anything else. */
sequel what_follows(FILE *stream, pxw_format format, const char *name);

/* Of a Y4M file that stands after its first frame, which has that size. 0 for a pipe. */
size_t count_y4m_frames(FILE *stream, off_t frame_size);

/* Call it after reading the one picture that is wanted of an input. */
void warn_of_remainder(const pxw_io *io, const char *input);

static inline bool has_frames(pxw_format format)
{
    return format_family(format) == PXW_FORMAT_PNM || format == PXW_FORMAT_PFM ||
           format == PXW_FORMAT_Y4M;
}

#endif
