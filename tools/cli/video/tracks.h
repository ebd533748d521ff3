/* What a video takes from its input beside the pictures: sound, subtitles and tags. */
#ifndef PIXWEFT_CLI_TRACKS_H
#define PIXWEFT_CLI_TRACKS_H

#include "tools/cli/video/encoder.h"

/* Adds the input as ffmpeg's second, if anything is taken from it. Warns of what is left out. */
void add_tracks(arguments *arguments, const encoding *how);

#endif
