/* A clip. Workers take turns to read a frame and, in the same order, to write it. */
#include "tools/cli/report/progress.h"
#include "tools/cli/run/pool.h"
#include "tools/cli/run/sink.h"
#include <string.h>
#include <unistd.h>

/* Reading and writing go one frame at a time, so more would only hold more frames. */
#define MOST_WORKERS 6
/* A stream does not tell its length. This is a clip of ten seconds. */
#define EXPECTED_FRAMES 300

typedef struct clip {
    pool *pool; /* NULL if one worker does it all, in a batch. */
    source source;
    sink sink;
    pthread_mutex_t writing; /* Guards the sink's stream and the last two. */
    pthread_cond_t moved_on;
    size_t written;
    bool failed;
} clip;

/* A failure ends the clip once the frames before it are out. */
static bool finish_frame(clip *clip, worker *worker, frame *frame, bool loaded)
{
    bool ready = loaded && (sink_has(&clip->sink, frame->index) ||
                            (worker_run(worker) && sink_prepare(&clip->sink, worker, frame)));
    pthread_mutex_lock(&clip->writing);
    while (clip->written != frame->index)
        pthread_cond_wait(&clip->moved_on, &clip->writing);
    bool done = ready && sink_append(&clip->sink, worker, frame);
    if (!done && clip->pool)
        workers_abort(clip->pool);
    clip->failed |= !done;
    clip->written++;
    pthread_cond_broadcast(&clip->moved_on);
    pthread_mutex_unlock(&clip->writing);
    return done;
}

static void do_frames(worker *worker, void *shared)
{
    clip *clip = shared;
    frame frame = {0};
    size_t count = clip->source.count ? clip->source.count : EXPECTED_FRAMES;
    worker->warn = clip->source.kind == MANY_STILLS ? report_warning : report_warning_once;
    worker->expected_runs = (int64_t)(count - 1) / (clip->pool ? clip->pool->executors : 1) + 1;
    for (bool loaded = false; source_next(&clip->source, worker, &frame, &loaded) &&
                              finish_frame(clip, worker, &frame, loaded);)
        if (clip->pool)
            progress_step();
    parcel_free(&frame.parcel, worker->own.context);
    worker->name = NULL;
}

static bool share_the_rest(pool *pool, clip *clip)
{
    /* The plan was made for one frame, which would not repay the start of a GPU. */
    if (!clip->source.count && pool->command->device == PXW_DEVICE_AUTO && pxw_built_with_cuda())
        executor_drop_plan(pool->worker->shared);
    if (!pool->command->quiet)
        progress_begin(clip->source.count, "frames");
    progress_step();
    return workers_run(pool, (size_t)workers_that_fit(pool->memory, MOST_WORKERS, pool->worker),
                       do_frames, clip);
}

/* Frames of Netpbm may also follow each other in a file of that kind. */
static bool takes_all(const clip *clip)
{
    const source *source = &clip->source;
    const output *output = &clip->sink.output;
    bool netpbm =
        source->kind == STREAM && !source->footage.container && source->format != PXW_FORMAT_Y4M;
    return holds_frames(output) ||
           (netpbm && has_frames(output->format ? output->format : source->format));
}

static bool refuse_frames(const clip *clip, const char *why)
{
    const output *output = &clip->sink.output;
    return report_error(
        output->path,
        "%s holds one frame, but %s; write .mp4 or .y4m, number the files with %%04d, or use -o -",
        pxw_format_name(output->format ? output->format : clip->source.format), why);
}

static bool do_the_rest(worker *first, clip *clip)
{
    source *source = &clip->source;
    if (first->shows_progress)
        progress_end();
    first->shows_progress = false;
    if (source->kind != STREAM && is_standard_stream(source->input))
        warn_of_remainder(first->io, source->input);
    if (!source_has_more(source)) {
        if (source->kind == STREAM && first->command->frames > 1)
            report_warning(first->name,
                           "it is a stream of one frame, which --frames does not repeat");
        return true;
    }
    if (!takes_all(clip) && !source->footage.container && source->format != PXW_FORMAT_Y4M)
        return refuse_frames(clip, "there are more");
    if (!takes_all(clip)) {
        report_warning(first->name, "only the first frame was read; %%04d in -o numbers them all");
        return true;
    }
    if (clip->pool)
        return share_the_rest(clip->pool, clip);
    do_frames(first, clip);
    return !clip->failed;
}

/* The first frame keeps its worker's threads: it may be the only one. */
static bool do_the_first(worker *first, clip *clip, frame *frame)
{
    if (first->command->frames && !takes_all(clip))
        return refuse_frames(clip, "--frames asks for more");
    if (takes_all(clip) && clip->source.count > 1)
        first->expected_runs = (int64_t)clip->source.count;
    clip->sink.joins = output_joins_frames(&clip->sink.output) && source_has_more(&clip->source);
    return worker_run(first) && sink_begin(&clip->sink, first, frame) &&
           (sink_has(&clip->sink, 0) ||
            (sink_prepare(&clip->sink, first, frame) && sink_append(&clip->sink, first, frame)));
}

bool run_clip(pool *pool, worker *first)
{
    clip clip = {.pool = pool,
                 .writing = PTHREAD_MUTEX_INITIALIZER,
                 .moved_on = PTHREAD_COND_INITIALIZER,
                 .written = 1};
    frame frame = {0};
    /* Alone, ffmpeg knows best how many threads to take. */
    int threads = pool ? pool->command->threads : first->own.threads;
    first->warn = report_warning_once;
    if (pool)
        worker_show_progress(first);
    bool done = source_begin(&clip.source, first, &frame, threads) &&
                sink_choose(&clip.sink, &clip.source, threads) &&
                do_the_first(first, &clip, &frame);
    parcel_free(&frame.parcel, first->own.context);
    done = done && do_the_rest(first, &clip);
    done = sink_end(&clip.sink, source_end(&clip.source) && done);
    if (pool)
        progress_end();
    source_free(&clip.source);
    first->warn = report_warning;
    return done;
}

bool run_frames(pool *pool)
{
    if (is_standard_stream(pool->command->inputs[0]))
        widen_pipe(STDIN_FILENO);
    worker_turn_to(pool->worker, 0);
    return worker_open(pool->worker) && run_clip(pool, pool->worker);
}

bool is_clip(worker *worker)
{
    output output;
    if (!output_for_frame(worker->command, worker->input, 1, &output))
        return false;
    pxw_format format = pxw_input_format(worker->io);
    bool keeps_format = !output.format && !is_stream(output.path);
    bool takes_frames = keeps_format || output.frame || output.container ||
                        output.format == PXW_FORMAT_Y4M || output_joins_frames(&output);
    if (format == PXW_FORMAT_GIF && takes_frames)
        look_for_animation(worker);
    const char *unread = pxw_input_unread(worker->io);
    worker->has_pages = (format == PXW_FORMAT_TIFF || format == PXW_FORMAT_WEBP) && takes_frames &&
                        unread && strstr(unread, "later");
    return worker->container || worker->has_pages || worker->command->frames || output.container ||
           (format == PXW_FORMAT_Y4M && (keeps_format || holds_frames(&output)));
}
