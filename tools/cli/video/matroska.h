/* Just enough Matroska to hand ffmpeg frames with their times. Errors stay in the stream. */
#ifndef PIXWEFT_CLI_MATROSKA_H
#define PIXWEFT_CLI_MATROSKA_H

#include "tools/cli/video/mastering.h"
#include <stdint.h>
#include <stdio.h>

/* Of one track of those `pixels`, unless ffmpeg is told a codec. Times are in nanoseconds. */
void matroska_put_header(FILE *out, int32_t width, int32_t height, const char *pixels,
                         int64_t frame_duration, const mastering *mastering);

void matroska_put_frame(FILE *out, int64_t time, int64_t duration, const void *bytes, size_t size);

#endif
