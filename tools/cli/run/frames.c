/* Video. Workers take turns to read a frame and, in the same order, to write it. */
#include "tools/cli/report/messages.h"
#include "tools/cli/report/progress.h"
#include "tools/cli/run/pool.h"
#include <ctype.h>
#include <fcntl.h>
#include <unistd.h>

/* Reading and writing go one frame at a time, so more would only hold more frames. */
#define MOST_WORKERS 6
/* A stream does not tell its length. This is a clip of ten seconds. */
#define EXPECTED_FRAMES 300
#define PIPE_SIZE (1 << 20)

typedef struct video {
    const pool *pool;
    output output;
    FILE *stream;
    pthread_mutex_t reading; /* Guards standard input and the next two. */
    size_t taken;
    bool ended;
    pthread_mutex_t writing; /* Guards the stream and `written`. */
    pthread_cond_t moved_on;
    size_t written;
    atomic_bool failed;
} video;

static bool is_netpbm(pxw_format format)
{
    return format >= PXW_FORMAT_PBM && format <= PXW_FORMAT_PFM;
}

/* Waits for the next byte that is not white space, and gives it back. */
static int peek(void)
{
    int byte;
    do
        byte = getchar();
    while (isspace(byte));
    return ungetc(byte, stdin);
}

/* Other bytes after a frame are no mere trailer here: frames may be lost behind them. */
static bool frame_follows(video *video)
{
    video->ended = video->ended || video->failed || (peek() == EOF && !ferror(stdin));
    return !video->ended;
}

static void write_in_turn(worker *worker, video *video, size_t index, bool ready)
{
    pthread_mutex_lock(&video->writing);
    while (video->written != index)
        pthread_cond_wait(&video->moved_on, &video->writing);
    if (!video->failed && !(ready && worker_save(worker, &video->output, video->stream)))
        video->failed = true;
    video->written++;
    pthread_cond_broadcast(&video->moved_on);
    pthread_mutex_unlock(&video->writing);
}

static void do_frames(worker *worker, void *shared)
{
    video *video = shared;
    char name[64];
    worker->name = name;
    worker->warned = true;
    worker->expected_runs = EXPECTED_FRAMES / video->pool->executors;
    pthread_mutex_lock(&video->reading);
    while (frame_follows(video)) {
        size_t index = video->taken++;
        (void)snprintf(name, sizeof name, "standard input, frame %zu", index + 1);
        bool loaded = worker_load(worker, "-");
        video->ended = !loaded;
        pthread_mutex_unlock(&video->reading);
        write_in_turn(worker, video, index, loaded && worker_run(worker));
        progress_step();
        pthread_mutex_lock(&video->reading);
    }
    pthread_mutex_unlock(&video->reading);
    worker->name = NULL;
}

static bool do_the_rest(pool *pool, video *video)
{
    worker *first = pool->worker;
    pxw_format format = pxw_input_format(first->io);
    if (!is_netpbm(format)) {
        if ((format == PXW_FORMAT_PNG || format == PXW_FORMAT_JPEG) && peek() != EOF)
            report_warning(first->name,
                           "only its first picture was read; send a video as PPM frames");
        return true;
    }
    if (peek() != 'P') {
        if (peek() != EOF)
            report_warning(first->name, "data after the end of the image was passed over");
        return true;
    }
    if (video->stream != stdout && video->output.format && !is_netpbm(video->output.format))
        return report_error(video->output.path,
                            "%s holds one frame, but there are more; write .ppm, or use -o -",
                            pxw_format_name(video->output.format));
    if (!pool->command->quiet)
        progress_begin(0, "frames");
    progress_step();
    bool ran = pool_run(pool, MOST_WORKERS, do_frames, video);
    progress_end();
    return ran && !video->failed;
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
    first->name = "standard input";
    const char *path = pool->command->output;
    if (!output_for(pool->command, "-", &video.output))
        return report_error(path, "the path is too long");
    /* Larger pipes mean fewer switches between the programs. Anything else refuses, harmlessly. */
    (void)fcntl(STDIN_FILENO, F_SETPIPE_SZ, PIPE_SIZE);
    (void)fcntl(STDOUT_FILENO, F_SETPIPE_SZ, PIPE_SIZE);

    /* The first frame gets all threads: it may be the only one. */
    if (!worker_load(first, "-") || !worker_run(first))
        return false;
    pxw_status status =
        is_standard_stream(path) ? PXW_OK : pxw_begin_file(first->io, path, &video.stream);
    if (status != PXW_OK)
        return report_io(path, first->io, status);
    bool done = worker_save(first, &video.output, video.stream) && do_the_rest(pool, &video);
    status = video.stream == stdout ? PXW_OK : pxw_end_file(first->io, done);
    return status == PXW_OK ? done : report_io(path, first->io, status);
}
