/* Where the frames of a clip come from. Each call says what is wrong itself. */
#ifndef PIXWEFT_CLI_SOURCE_H
#define PIXWEFT_CLI_SOURCE_H

#include "tools/cli/run/remainder.h"
#include "tools/cli/run/worker.h"
#include "tools/cli/video/decoder.h"
#include "tools/cli/video/encoder.h"

#define FRAME_NAME_SIZE (PATH_MAX + 32)

/* The one that a worker has in hand. */
typedef struct frame {
    size_t index;
    double time; /* In seconds. */
    char name[FRAME_NAME_SIZE];
    parcel parcel;
} frame;

typedef struct source {
    enum {
        ONE_STILL,
        MANY_STILLS, /* All the inputs. */
        STREAM       /* Frames that libpixweft-io reads, or a video by way of those. */
    } kind;
    worker *first;
    const char *input;
    pxw_format format; /* Of the first frame. */
    size_t count;      /* 0 if it is not known. */
    footage footage;
    decoder decoder;
    pxw_io *gif; /* It holds the profile of a GIF that the decoder reads. Else NULL. */
    shared_still still;
    pxw_frame_reader *frames;

    pthread_mutex_t lock; /* Guards the frames and the rest. */
    size_t taken;
    bool ended;
} source;

/* Whether a worker's open input has frames of its own, and else is a still. */
bool has_own_frames(const worker *worker);

/* Makes the GIF that a worker has open a video, if it has more than one frame. */
void look_for_animation(worker *worker);

/* Takes over the input that a worker has open, and has that worker read the first frame. Either
 * way, source_end() and then source_free() clean up. */
bool source_begin(source *source, worker *first, frame *frame, int threads);

/* Waits until that is known. */
bool source_has_more(source *source);

/* False at the end. Else `loaded` tells whether the worker has the frame. */
bool source_next(source *source, worker *worker, frame *frame, bool *loaded);

/* Returns whether the input was sound, as far as it was read. */
bool source_end(source *source);

void source_free(source *source);

#endif
