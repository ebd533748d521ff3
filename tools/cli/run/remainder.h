/* What follows a picture in a stream, where nobody could come back for it. */
#ifndef PIXWEFT_CLI_REMAINDER_H
#define PIXWEFT_CLI_REMAINDER_H

#include "tools/cli/options/command.h"

/* Call it after reading the one picture that is wanted of an input. */
void warn_of_remainder(const pxw_io *io, const char *input);

static inline bool has_frames(pxw_format format)
{
    return format_family(format) == PXW_FORMAT_PNM || format == PXW_FORMAT_PFM ||
           format == PXW_FORMAT_Y4M;
}

#endif
