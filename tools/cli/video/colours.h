/* ffmpeg's names for colour spaces. */
#ifndef PIXWEFT_CLI_COLOURS_H
#define PIXWEFT_CLI_COLOURS_H

#include "tools/cli/video/footage.h"
#include <pixweft/colour.h>

/* What its frames mean once they are RGB. False if a part is not known, and counts as sRGB's. */
bool colour_of_footage(const footage *footage, pxw_colour *colour);

/* Tags it as that HDR. False if it is none, or has primaries that video cannot name. */
bool footage_set_hdr(footage *footage, const pxw_colour *colour);

#endif
