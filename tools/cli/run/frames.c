/* Video. Workers take turns to read a frame and, in the same order, to write it. */
#include "tools/cli/report/progress.h"
#include "tools/cli/run/hangup.h"
#include "tools/cli/run/pool.h"
#include "tools/cli/run/remainder.h"
#include <fcntl.h>
#include <unistd.h>

/* Reading and writing go one frame at a time, so more would only hold more frames. */
#define MOST_WORKERS 6
/* A stream does not tell its length. This is a clip of ten seconds. */
#define EXPECTED_FRAMES 300
#define NAME_SIZE (PATH_MAX + 32)
#define PIPE_SIZE (1 << 20)

typedef struct video {
    pool *pool; /* NULL if one worker does it all, in a batch. */
    const char *input;
    pxw_format input_format;
    output output;           /* Of the first frame. */
    int32_t width, height;   /* Of the first result. */
    FILE *source, *stream;   /* There is no stream where each frame has a numbered file. */
    pthread_mutex_t reading; /* Guards the source and the next three. */
    size_t taken;
    const pxw_metadata *previous;
    sequel sequel;
    pthread_mutex_t writing; /* Guards the stream and the last two. */
    pthread_cond_t moved_on;
    size_t written;
    bool failed;
} video;

static const char *name_frame(const video *video, char name[static NAME_SIZE], size_t number)
{
    (void)snprintf(name, NAME_SIZE, "%s, frame %zu", name_of_input(video->input), number);
    return name;
}

static bool frame_follows(video *video)
{
    char name[NAME_SIZE];
    if (video->sequel == A_FRAME)
        video->sequel =
            what_follows(video->source, video->input_format, name_frame(video, name, video->taken));
    return video->sequel == A_FRAME;
}

static bool save_numbered(worker *worker, const video *video, size_t number)
{
    output output;
    if (!output_for_frame(worker->command, video->input, number, &output))
        return report_error(worker->name, "the path of its output is too long");
    if (output_replaces(&output, video->input))
        return report_error(output.path, "frame %zu would replace the input", number);
    return output_make_folders(&output) && worker_save(worker, &output, NULL);
}

static bool append(worker *worker, const video *video)
{
    const pxw_image *result = &worker->result;
    if (video->output.format == PXW_FORMAT_Y4M &&
        (result->width != video->width || result->height != video->height))
        return report_error(worker->name, "it gives %dx%d, but all frames of this Y4M are %dx%d",
                            result->width, result->height, video->width, video->height);
    return worker_save(worker, &video->output, video->stream);
}

/* A failure ends the video once the frames before it are out. */
static bool write_in_turn(worker *worker, video *video, size_t index, bool ready)
{
    if (!video->stream)
        ready = ready && save_numbered(worker, video, index + 1);
    pthread_mutex_lock(&video->writing);
    while (video->written != index)
        pthread_cond_wait(&video->moved_on, &video->writing);
    bool done = ready && (!video->stream || append(worker, video));
    if (!done && video->pool)
        workers_abort(video->pool);
    video->failed |= !done;
    video->written++;
    pthread_cond_broadcast(&video->moved_on);
    pthread_mutex_unlock(&video->writing);
    return done;
}

static void do_frames(worker *worker, void *shared)
{
    video *video = shared;
    char name[NAME_SIZE];
    worker->input = NULL;
    worker->warn = report_warning_once;
    worker->expected_runs = EXPECTED_FRAMES / (video->pool ? video->pool->executors : 1);
    pthread_mutex_lock(&video->reading);
    for (bool done = true; done && frame_follows(video);) {
        size_t index = video->taken++;
        worker->name = name_frame(video, name, index + 1);
        bool loaded =
            worker_open_frame(worker, video->source, video->previous) && worker_decode(worker);
        video->previous = pxw_input_metadata(worker->io);
        video->sequel = loaded ? A_FRAME : THE_END;
        pthread_mutex_unlock(&video->reading);
        done = write_in_turn(worker, video, index, loaded && worker_run(worker));
        if (video->pool)
            progress_step();
        pthread_mutex_lock(&video->reading);
    }
    pthread_mutex_unlock(&video->reading);
    worker->name = NULL;
}

static bool holds_frames(const output *output, pxw_format input_format)
{
    pxw_format format = output->format ? output->format : input_format;
    return output->frame || is_standard_stream(output->path) || format == PXW_FORMAT_Y4M ||
           (input_format != PXW_FORMAT_Y4M && has_frames(format));
}

static bool share_the_rest(pool *pool, video *video)
{
    if (!pool->command->quiet)
        progress_begin(0, "frames");
    progress_step();
    bool ran = workers_run(pool, (size_t)workers_that_fit(pool->memory, MOST_WORKERS, pool->worker),
                           do_frames, video);
    progress_end();
    return ran;
}

static bool do_the_rest(worker *first, video *video)
{
    if (first->shows_progress)
        progress_end();
    first->shows_progress = false;
    bool holds = holds_frames(&video->output, video->input_format);
    if (!has_frames(video->input_format) || (!holds && video->input_format == PXW_FORMAT_Y4M)) {
        warn_of_remainder(first->io, video->input);
        return true;
    }
    if (!frame_follows(video))
        return true;
    if (!holds)
        return report_error(video->output.path,
                            "%s holds one frame, but there are more; write .ppm or .y4m, number "
                            "the files with %%04d, or use -o -",
                            pxw_format_name(video->output.format));
    if (video->pool)
        return share_the_rest(video->pool, video);
    do_frames(first, video);
    return !video->failed;
}

static bool write_one_file(worker *first, video *video)
{
    const char *path = video->output.path;
    if (!output_make_folders(&video->output))
        return false;
    pxw_status status = pxw_begin_file(first->io, path, &video->stream);
    if (status != PXW_OK)
        return report_io(path, first->io, status, first->warn);
    if (video->pool)
        hangup_watch(video->stream, path);
    bool done = worker_save(first, &video->output, video->stream);
    const char *unread = first->unread;
    done = done && do_the_rest(first, video);
    /* It is too late for a backup. */
    if (done && !unread && video->sequel == NO_FRAME &&
        output_replaces(&video->output, video->input))
        done =
            report_error(path, "it is not replaced, since what follows its frames would be lost");
    status = pxw_end_file(first->io, done);
    if (status != PXW_OK)
        return report_io(path, first->io, status, first->warn);
    report_backup(first->io, path, unread);
    return done;
}

/* The first frame is open, and keeps its worker's threads: it may be the only one. */
static bool run_video(pool *pool, worker *first, FILE *source)
{
    video video = {.pool = pool,
                   .input = first->input,
                   .input_format = pxw_input_format(first->io),
                   .source = source,
                   .reading = PTHREAD_MUTEX_INITIALIZER,
                   .taken = 1,
                   .previous = pxw_input_metadata(first->io),
                   .sequel = A_FRAME,
                   .writing = PTHREAD_MUTEX_INITIALIZER,
                   .moved_on = PTHREAD_COND_INITIALIZER,
                   .written = 1};
    first->warn = report_warning_once;
    if (!output_for_frame(first->command, video.input, 1, &video.output))
        return report_error(first->name, "the path of its output is too long");
    /* Netpbm frames may differ in kind, and each keeps its own. */
    if (!video.output.format && video.input_format == PXW_FORMAT_Y4M)
        video.output.format = PXW_FORMAT_Y4M;
    if (pool)
        worker_show_progress(first);
    if (!worker_decode(first) || !worker_run(first))
        return false;
    video.width = first->result.width;
    video.height = first->result.height;
    if (video.output.frame)
        return save_numbered(first, &video, 1) && do_the_rest(first, &video);
    if (!is_standard_stream(video.output.path))
        return write_one_file(first, &video);
    video.stream = stdout;
    return worker_save(first, &video.output, stdout) && do_the_rest(first, &video);
}

bool run_frames(pool *pool)
{
    worker *first = pool->worker;
    first->input = "-";
    first->name = name_of_input(first->input);
    /* Larger pipes mean fewer switches between the programs. Anything else refuses, harmlessly. */
    (void)fcntl(STDIN_FILENO, F_SETPIPE_SZ, PIPE_SIZE);
    (void)fcntl(STDOUT_FILENO, F_SETPIPE_SZ, PIPE_SIZE);
    bool done = worker_open(first, "-") && run_video(pool, first, stdin);
    progress_end();
    return done;
}

bool is_clip(const worker *worker)
{
    output output;
    return pxw_input_format(worker->io) == PXW_FORMAT_Y4M &&
           output_for_frame(worker->command, worker->input, 1, &output) &&
           holds_frames(&output, PXW_FORMAT_Y4M);
}

bool run_clip(pool *pool, worker *worker)
{
    FILE *source = pxw_take_input(worker->io);
    bool done = run_video(pool, worker, source ? source : stdin);
    if (source)
        (void)fclose(source);
    worker->warn = report_warning;
    return done;
}
