/* ffmpeg as the writer of a video. Each call says what is wrong itself. */
#ifndef PIXWEFT_CLI_ENCODER_H
#define PIXWEFT_CLI_ENCODER_H

#include "tools/cli/video/child.h"
#include "tools/cli/video/footage.h"

typedef struct encoding {
    const char *name;
    const container *container;
    const footage *footage;
    int file;
    bool seekable;
    int32_t width, height; /* Of the results. */
    double start;          /* The time of the first frame. */
    int quality, threads;
    bool keep_metadata;
    warner *warn;
} encoding;

typedef struct encoder {
    encoding how;
    child child;
    FILE *frames;
    ratio tick;
    int64_t ticks; /* The time of the last frame. */
} encoder;

/* A frame as ffmpeg takes it. Its memory serves frame after frame. */
typedef struct parcel {
    FILE *stream;
    char *bytes;
    size_t size;
} parcel;

void parcel_free(parcel *parcel);

/* Either way, encoder_end() cleans up. */
bool encoder_start(encoder *encoder, encoding how);

/* Any thread may pack at any time, with a handle of its own. */
bool encoder_pack(const encoder *encoder, pxw_io *io, const pxw_image *image,
                  pxw_save_params params, parcel *parcel);
bool encoder_put(encoder *encoder, const parcel *parcel, double time);

/* Returns whether the file is whole, which it is not unless `keep` is set. */
bool encoder_end(encoder *encoder, bool keep);

/* What a frame is packed as: Y4M, which ends in I420; or PAM, where ffmpeg makes a
 * palette. */
static inline pxw_format encoder_frame_format(const container *container)
{
    return container->codec ? PXW_FORMAT_Y4M : PXW_FORMAT_PAM;
}

#endif
