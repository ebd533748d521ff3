/* ffmpeg as a source of upright frames that libpixweft-io reads, and of their times. */
#ifndef PIXWEFT_CLI_DECODER_H
#define PIXWEFT_CLI_DECODER_H

#include "tools/cli/video/child.h"
#include "tools/cli/video/footage.h"

typedef struct decoding {
    const char *path;
    bool upright;
    bool opaque; /* Leave out an alpha channel, which ffmpeg gives every GIF. */
    int threads;
} decoding;

typedef struct decoder {
    child child;
    FILE *frames, *times;
    footage *footage;
} decoder;

/* Says what is wrong itself. Either way, decoder_end() cleans up. */
bool decoder_start(decoder *decoder, footage *footage, decoding how);

/* Of the frame that was just read, in seconds. The first call also sets the footage's aspect. */
bool decoder_time(decoder *decoder, double *time);

/* If ffmpeg has stopped giving frames, returns whether all went well and says why not. Else it is
 * cut off. */
bool decoder_end(decoder *decoder, warner *warn);

#endif
