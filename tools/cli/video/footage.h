/* All that a clip has beside its pixels, to be carried from the input to a video. */
#ifndef PIXWEFT_CLI_FOOTAGE_H
#define PIXWEFT_CLI_FOOTAGE_H

#include "base/video.h"
#include "tools/cli/video/containers.h"
#include "tools/cli/video/mastering.h"
#include "tools/cli/video/padding.h"

#define MAX_STREAMS 64

/* One of ffmpeg's names. */
typedef char video_word[32];

/* What white is in RGB of 16 bits when ffmpeg converts that to or from YUV of limited range. */
#define FFMPEG_WHITE 65280

typedef struct track {
    enum {
        NO_TRACK,
        SOUND,
        SUBTITLES
    } kind;
    video_word codec, language; /* "" if they are not known. */
} track;

typedef struct footage {
    ratio rate;   /* Frames a second; the usual number, if that varies. */
    ratio aspect; /* Of a pixel; 0 if it is not known. */
    pxw_matrix matrix;
    video_word matrix_name, primaries, transfer; /* "" if they are not known. */

    size_t frames; /* These two are 0 if they are not known. */
    double last_duration;
    bool is_animation; /* Its frames have no usual duration. */
    int32_t plays;     /* Of an animation; 0 for ever. */

    /* The rest is of a video file. */
    const container *container;
    int file;
    int stream;
    int64_t width, height; /* As stored. */
    extent first, last;    /* Of its frames in the file. */
    video_word codec, pixels;
    bool tagged;       /* With a matrix, */
    bool other_matrix; /* which may be none of ours. */
    bool full_range;
    ratio tick;                /* In seconds. */
    const char *first_field;   /* ffmpeg's "tff" or "bff" if it is interlaced; else NULL. */
    const char *alpha_decoder; /* For alpha that ffmpeg's own would overlook; else NULL. */
    mastering mastering;
    track tracks[MAX_STREAMS]; /* By their streams. */
    bool has_vendor_tags;      /* Such as com.apple.quicktime.model. */
} footage;

footage footage_of_stills(double fps);

/* For frames that have been converted. */
void footage_set_srgb(footage *footage);

void footage_set_matrix(footage *footage, pxw_matrix matrix);
double footage_last_duration(const footage *footage);
bool footage_is_hdr(const footage *footage);

/* Of Y4M, which names no matrix and may name no rate. */
footage footage_of_clip(const pxw_clip *clip, int32_t rows, double fps, pxw_matrix matrix);

/* Of a WebP, whose first frame lasts so long. */
footage footage_of_animation(const pxw_clip *clip, double first_duration);

/* Fills in a footage_of_stills(), and says what is wrong itself. Either way, footage_close() cleans
 * up. */
bool footage_open(footage *footage, const char *path, const container *container,
                  pxw_matrix matrix);
void footage_close(footage *footage);

/* Adds what only a frame tells of HDR and of interlacing. Says what is wrong itself. */
bool footage_probe_first_frame(footage *footage, const char *path);

/* Says what is wrong itself. */
bool footage_fits(const footage *footage, const char *path, int64_t max_pixels);

/* Reads what ffprobe prints for footage_open(). False if it shows no video. */
bool footage_parse(footage *footage, FILE *listing, pxw_matrix matrix);

/* Whether it is among those, which are parted by spaces. */
bool has_word(const char *words, const char *word);

#endif
