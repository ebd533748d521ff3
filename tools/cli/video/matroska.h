/* Just enough Matroska to hand ffmpeg frames with their times. Errors stay in the stream. */
#ifndef PIXWEFT_CLI_MATROSKA_H
#define PIXWEFT_CLI_MATROSKA_H

#include <stdint.h>
#include <stdio.h>

/* Of one track of I420. Times are in nanoseconds. */
void matroska_put_header(FILE *out, int32_t width, int32_t height, int64_t frame_duration);
void matroska_put_frame(FILE *out, int64_t time, const void *bytes, size_t size);

#endif
