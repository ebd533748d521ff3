/* The codecs that video is written in, each described once. */
#ifndef PIXWEFT_CLI_CODECS_H
#define PIXWEFT_CLI_CODECS_H

#include <stdbool.h>

typedef struct video_codec {
    const char *name;              /* As --video-codec and ffprobe have it. */
    const char *encoder, *options; /* ffmpeg's. */
    int worst, best;               /* Its -crf at --quality 0 and 100; both 0 if it has none. */
    /* ffmpeg's pixel formats: the usual one, and those for HDR and for alpha, or NULL for none. */
    const char *pixels, *hdr_pixels, *alpha_pixels, *hdr_alpha_pixels;
    const char *box_tag; /* That players want in MP4 and MOV, or NULL. */
    bool is_rgb;         /* It takes the formats for HDR for all deep samples. */
    bool needs_even_sides, tells_interlacing;
} video_codec;

/* NULL if there is none. */
const video_codec *video_codec_named(const char *name);

#endif
