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
#define NAME_SIZE 64
#define PIPE_SIZE (1 << 20)

typedef struct video {
    pool *pool;
    output output;
    FILE *stream;
    pthread_mutex_t reading; /* Guards standard input and the next two. */
    size_t taken;
    bool ended;
    pthread_mutex_t writing; /* Guards the stream and `written`. */
    pthread_cond_t moved_on;
    size_t written;
} video;

static const char *name_frame(char name[static NAME_SIZE], size_t number)
{
    (void)snprintf(name, NAME_SIZE, "standard input, frame %zu", number);
    return name;
}

/* A failure ends the run once the frames before it are out. */
static void write_in_turn(worker *worker, video *video, size_t index, bool ready)
{
    pthread_mutex_lock(&video->writing);
    while (video->written != index)
        pthread_cond_wait(&video->moved_on, &video->writing);
    if (!ready || !worker_save(worker, &video->output, video->stream))
        pool_abort(video->pool);
    video->written++;
    pthread_cond_broadcast(&video->moved_on);
    pthread_mutex_unlock(&video->writing);
}

static void do_frames(worker *worker, void *shared)
{
    video *video = shared;
    char name[NAME_SIZE];
    worker->input = NULL;
    worker->warn = report_warning_once;
    worker->expected_runs = EXPECTED_FRAMES / video->pool->executors;
    pthread_mutex_lock(&video->reading);
    while (!video->ended && frame_follows(name_frame(name, video->taken))) {
        size_t index = video->taken++;
        worker->name = name_frame(name, index + 1);
        bool loaded = worker_open(worker, "-") && worker_decode(worker);
        video->ended = !loaded;
        pthread_mutex_unlock(&video->reading);
        write_in_turn(worker, video, index, loaded && worker_run(worker));
        progress_step();
        pthread_mutex_lock(&video->reading);
    }
    video->ended = true;
    pthread_mutex_unlock(&video->reading);
    worker->name = NULL;
}

static bool do_the_rest(pool *pool, video *video)
{
    worker *first = pool->worker;
    if (!has_frames(pxw_input_format(first->io))) {
        warn_of_remainder(first->io, "-");
        return true;
    }
    if (!frame_follows(name_frame((char[NAME_SIZE]){0}, 1)))
        return true;
    if (video->stream != stdout && video->output.format && !has_frames(video->output.format))
        return report_error(video->output.path,
                            "%s holds one frame, but there are more; write .ppm, or use -o -",
                            pxw_format_name(video->output.format));
    if (!pool->command->quiet)
        progress_begin(0, "frames");
    progress_step();
    bool ran = pool_run(pool, (size_t)workers_that_fit(pool->memory, MOST_WORKERS, first),
                        do_frames, video);
    progress_end();
    return ran;
}

bool run_frames(pool *pool)
{
    video video = {.pool = pool,
                   .stream = stdout,
                   .reading = PTHREAD_MUTEX_INITIALIZER,
                   .taken = 1,
                   .writing = PTHREAD_MUTEX_INITIALIZER,
                   .moved_on = PTHREAD_COND_INITIALIZER,
                   .written = 1};
    worker *first = pool->worker;
    first->input = "-";
    first->name = name_of_input(first->input);
    first->warn = report_warning_once;
    const char *path = pool->command->output;
    if (!output_for(pool->command, "-", &video.output))
        return report_error(path, "the path is too long");
    /* Larger pipes mean fewer switches between the programs. Anything else refuses, harmlessly. */
    (void)fcntl(STDIN_FILENO, F_SETPIPE_SZ, PIPE_SIZE);
    (void)fcntl(STDOUT_FILENO, F_SETPIPE_SZ, PIPE_SIZE);

    /* The first frame gets all threads: it may be the only one. */
    if (!worker_open(first, "-") || !worker_decode(first) || !worker_run(first))
        return false;
    if (is_standard_stream(path))
        return worker_save(first, &video.output, stdout) && do_the_rest(pool, &video);
    pxw_status status = pxw_begin_file(first->io, path, &video.stream);
    if (status != PXW_OK)
        return report_io(path, first->io, status, first->warn);
    hangup_watch(video.stream, path);
    bool done = worker_save(first, &video.output, video.stream);
    const char *unread = first->unread;
    done = done && do_the_rest(pool, &video);
    status = pxw_end_file(first->io, done);
    if (status != PXW_OK)
        return report_io(path, first->io, status, first->warn);
    report_backup(first->io, path, unread);
    return done;
}
