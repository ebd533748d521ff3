/* ffmpeg as the writer of a video. Each call says what is wrong itself. */
#ifndef PIXWEFT_CLI_ENCODER_H
#define PIXWEFT_CLI_ENCODER_H

#include "tools/cli/video/child.h"
#include "tools/cli/video/codecs.h"
#include "tools/cli/video/footage.h"
#include "tools/cli/video/parcel.h"

#define SUBTITLES_ARE_LOST "subtitles (%s) are left out, since %s has no place for them"
#define INTERLACING_IS_LOST "the input is interlaced, which only h264 and prores can say"

typedef struct encoding {
    const char *name;
    const container *container;
    const video_codec *codec; /* NULL for a GIF. */
    footage footage;          /* As the results are to be described. */
    bool has_alpha, is_deep;  /* Of the first result. */
    int32_t plays;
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
    int64_t ticks; /* The time of the last frame that was kept, */
    double kept;   /* and the same in seconds. */
    double end;    /* Of the frames so far, in seconds. */
    size_t count;
    int spool, palette; /* A GIF's files, or 0. */
} encoder;

/* Either way, encoder_end() cleans up. */
bool encoder_start(encoder *encoder, const encoding *how);

/* For parcel_pack(), which any thread may call at any time. */
packing encoder_packing(const encoder *encoder, pxw_io *io, pxw_context *context,
                        pxw_save_params params);

bool encoder_put(encoder *encoder, const parcel *parcel, double time);

/* Returns whether the file is whole, which it is not unless `keep` is set. */
bool encoder_end(encoder *encoder, bool keep);

/* Between those two, by the quality. */
long encoding_level(const encoding *how, int worst, int best);

/* Parts of ffmpeg's arguments: the filter that tells the pixels' shape, and the last ones. */
void encoder_add_aspect(arguments *arguments, const encoding *how);
void encoder_add_output(arguments *arguments, const encoder *encoder);

#endif
