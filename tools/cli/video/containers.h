/* The kinds of video file, each described once. */
#ifndef PIXWEFT_CLI_CONTAINERS_H
#define PIXWEFT_CLI_CONTAINERS_H

#include <pixweft/io.h>

typedef struct container {
    const char *name;   /* Its extension. */
    const char *called; /* By libpixweft-io, in its refusal. */

    const char *demuxer;
    bool (*is_cut)(int file); /* ffmpeg overlooks some cuts. */
    const char *damage;       /* And tells of others only in a message that matches this. */

    const char *muxer;  /* NULL if it is not written. */
    const char *codecs; /* That it holds. NULL for a palette. */
    const char *usual_codec, *hdr_codec;
    const char *master_codec;   /* For an input that has it, and for alpha; or NULL. */
    const char *sounds;         /* The codecs that are copied. NULL if it has no sound. */
    const char *sound_codec;    /* For the others. */
    const char *subtitles;      /* The codecs that are copied. */
    const char *subtitle_codec; /* For other text. */
    bool has_index;           /* To be moved to the front; in a pipe, it is written in fragments. */
    int32_t max_side;         /* That the encoder takes. */
    int32_t ticks_per_second; /* 0 if any will do. */
} container;

/* Ends with a NULL name. */
extern const container containers[];

/* By its extension, in any letter case; else NULL. */
const container *container_named(const char *name);

/* A file's first bytes do not tell MOV from MP4, nor WebM from MKV, but its name may. */
const container *container_of_name(const container *found, const char *path);

/* Whether frames of that size can be written. Says what is wrong itself. */
bool container_holds(const container *container, const char *path, int32_t width, int32_t height);

/* Of the file that this handle has just refused to open; else NULL. */
const container *container_refused(const pxw_io *io);

#endif
