/* Takes one picture at a time from its file to its result. Each call says what is wrong itself. */
#ifndef PIXWEFT_CLI_WORKER_H
#define PIXWEFT_CLI_WORKER_H

#include "tools/cli/options/chain.h"
#include "tools/cli/report/messages.h"
#include "tools/cli/run/executor.h"
#include "tools/cli/run/guides.h"
#include <pixweft/frames.h>

#define WORKERS_PER_EXECUTOR 4
/* Smaller pictures cannot keep the threads of a shared executor busy. */
#define LARGE_PIXELS (1 << 20)

typedef struct worker {
    const command *command;
    executor own, *shared;
    pxw_io *io;
    warner *warn;          /* In a video, one that does not repeat itself for every frame. */
    bool shows_progress;   /* Within the picture. */
    int64_t expected_runs; /* Of the shared executor. */

    /* These are kept while pictures have one shape. */
    const pxw_chain *chain;
    bool fitted;           /* The chain has this picture's values and guides. */
    pxw_type delayed_type; /* Its last step's, if that is left to the saving. */
    guide *guides;
    pxw_image source;
    pxw_image retyped; /* Zero where the steps work in place. */
    pxw_image distinct, stretched;

    const char *name;  /* Of the picture, for messages. */
    const char *input; /* Its path. */
    place place;
    bool later;                 /* It is not the first frame of its clip. */
    pxw_image shape;            /* As its header says. */
    pxw_size resized;           /* If that is a draft, what the whole would be resized to. */
    const container *container; /* In place of that, if it is a video file. */
    bool has_pages;             /* It is a TIFF or a WebP whose frames are all read. */
    const container *video;     /* The video file that it is a frame of, or NULL. */
    const pxw_image *still;     /* What the steps read: `source`, or a picture that all share. */
    const pxw_io *origin;       /* The handle that read that. */
    pxw_image result;
} worker;

void worker_free_images(worker *worker);

/* What guides need to know of it and its picture. */
guide_user worker_as_guide_user(const worker *worker);

/* To that input of the command. */
void worker_turn_to(worker *worker, size_t index);

/* Reads its header, or finds that it is a video file. */
bool worker_open(worker *worker);

/* The same, where a loader has opened it with that status, and `shape` has been set. */
bool worker_take_header(worker *worker, pxw_status status);

/* Reports it if opening a frame with the worker's handle has failed. */
bool worker_opened(const worker *worker, pxw_status status);

/* Fits the steps to that header, and makes the picture a draft if it may be one. */
bool worker_fit(worker *worker);

/* For a picture that the steps run on once: has only the part decoded that they need. */
bool worker_narrow(worker *worker);

/* For a run's only picture, which is open: shows how far each stage has come if it is very large.
 */
void worker_show_progress(worker *worker);

/* The callback for those stages, or NULL. */
pxw_progress *worker_progress(const worker *worker);

/* Allocates `source` in the layout that suits the steps, and their result. */
bool worker_make_room(worker *worker);

/* Does that, and then decodes into `source`. */
bool worker_decode(worker *worker);

/* A decoded picture that the workers of a clip all read. */
typedef struct shared_still {
    pxw_image image;
    pxw_size resized;
    const pxw_io *origin;
} shared_still;

/* Makes the decoded picture the caller's. */
shared_still worker_give_up_source(worker *worker);

/* In place of opening, fitting and decoding. */
bool worker_share_still(worker *worker, const shared_still *still);

bool worker_run(worker *worker);

bool worker_stretch_result(worker *worker, int32_t width, int32_t height);

bool worker_save(worker *worker, const output *output);

/* As the next of `frames`, which lead to that output. */
bool worker_save_frame(worker *worker, const output *output, pxw_frame_writer *frames,
                       pxw_frame_time time);

#endif
