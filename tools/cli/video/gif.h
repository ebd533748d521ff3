/* A GIF has one palette, so that what stands still does not flicker. One ffmpeg finds it and puts
 * the frames aside in a file, and a second one then writes them. */
#ifndef PIXWEFT_CLI_GIF_H
#define PIXWEFT_CLI_GIF_H

#include "tools/cli/video/encoder.h"

/* Browsers show shorter frames for a tenth of a second. */
#define SHORTEST_GIF_TICKS 2

/* Adds the first one's outputs, and gives it their files. Says what is wrong itself. */
bool gif_begin(encoder *encoder, arguments *arguments, child_files *files);

/* Starts the second as the encoder's child, once the first has ended. */
bool gif_start_writing(encoder *encoder);

#endif
