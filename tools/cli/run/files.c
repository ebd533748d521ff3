/* A batch. Each worker takes a file from start to end, so decoding, work and encoding overlap.
 * A picture too large for all workers to hold one like it waits for a round with fewer. */
#include "tools/cli/options/options.h"
#include "tools/cli/report/progress.h"
#include "tools/cli/run/paths.h"
#include "tools/cli/run/pool.h"
#include "tools/cli/run/source.h"
#include <stdlib.h>
#include <unistd.h>

/* From so many on, starting the GPU's codec costs little beside the batch. */
#define HINTED_JPEG_PIXELS 1000000000

typedef struct batch {
    pool *pool;
    int *most_workers; /* That each input allows, as far as is known; 0 once it is done. */
    atomic_size_t taken, failed;
    _Atomic int64_t jpeg_pixels;
} batch;

static void hint_at_codec(batch *batch, const worker *worker)
{
    const command *command = worker->command;
    if (pxw_input_format(worker->io) != PXW_FORMAT_JPEG)
        return;
    int64_t pixels = (int64_t)worker->shape.width * worker->shape.height;
    int64_t before = atomic_fetch_add(&batch->jpeg_pixels, pixels);
    bool due = before < HINTED_JPEG_PIXELS && before + pixels >= HINTED_JPEG_PIXELS;
    pxw_cuda_codec *codec;
    if (!due || command->quiet || command->device == PXW_DEVICE_CPU ||
        first_given(command->given, "--codec") || !isatty(STDERR_FILENO) ||
        pxw_cuda_codec_create(worker->io, command->gpu, &codec) != PXW_OK)
        return;
    pxw_cuda_codec_destroy(codec);
    report_hint("--codec cuda would code these JPEGs on the GPU, several times as fast, with "
                "slightly different pixels");
}

static bool finish_picture(worker *worker)
{
    /* Y4M's first frame has A, however many follow. */
    if (!has_own_frames(worker) &&
        !motion_has_frames(worker->command, worker->name, worker->place.count))
        return false;
    output output;
    if (!output_for(worker->command, worker->input, &output))
        return report_error(worker->input, "the path of its output is too long");
    if (worker->command->input_count == 1)
        worker_show_progress(worker);
    if (!worker_narrow(worker) || !worker_decode(worker))
        return false;
    warn_of_remainder(worker->io, worker->input);
    return worker_run(worker) && output_make_folders(&output) && worker_save(worker, &output);
}

/* Returns 0, or how many workers it must wait for. */
static int do_file(batch *batch, worker *worker, size_t index)
{
    pool *pool = batch->pool;
    worker_turn_to(worker, index);
    bool opened = worker_open(worker), clip = opened && is_clip(worker);
    if (clip && has_own_frames(worker))
        worker->place.index = 0;
    /* A video's size is not known yet. */
    bool sized = opened && !worker->container;
    opened = sized ? worker_fit(worker) : opened;
    int most =
        sized && opened ? workers_that_fit(pool->memory, pool->workers, worker) : pool->workers;
    if (most < pool->workers && is_regular_file(worker->input))
        return most;
    /* In a batch, the other workers have files of their own. */
    bool alone = pool->command->input_count == 1;
    if (!opened || !(clip ? run_clip(alone ? pool : NULL, worker) : finish_picture(worker)))
        batch->failed++;
    else
        hint_at_codec(batch, worker);
    progress_step();
    return 0;
}

static void do_files(worker *worker, void *shared)
{
    batch *batch = shared;
    const command *command = worker->command;
    for (size_t index; (index = batch->taken++) < command->input_count;) {
        /* CUDA starts once for all, while each executor has its own cores to compare it with. */
        worker->expected_runs =
            (int64_t)(command->input_count - index - 1) / batch->pool->executors + 1;
        if (batch->most_workers[index] >= batch->pool->workers)
            batch->most_workers[index] = do_file(batch, worker, index);
    }
}

/* As many as the smallest picture allows, or down to half of that to take larger ones along.
 * Returns 0 if no input is left. */
static size_t workers_for_next_round(const batch *batch)
{
    const int *allowed = batch->most_workers;
    size_t count = batch->pool->command->input_count, pictures = 0;
    int most = 0;
    for (size_t i = 0; i < count; i++)
        most = allowed[i] > most ? allowed[i] : most;
    int workers = most;
    for (size_t i = 0; i < count; i++) {
        if (2 * allowed[i] > most) {
            workers = allowed[i] < workers ? allowed[i] : workers;
            pictures++;
        }
    }
    return pictures < (size_t)workers ? pictures : (size_t)workers;
}

bool run_files(pool *pool)
{
    size_t count = pool->command->input_count;
    batch batch = {.pool = pool, .most_workers = calloc(count, sizeof *batch.most_workers)};
    if (!batch.most_workers)
        return report_error(NULL, "out of memory");
    for (size_t i = 0; i < count; i++)
        batch.most_workers[i] = MAX_WORKERS;
    if (count > 1 && !pool->command->quiet)
        progress_begin(count, "files");
    bool ran = true;
    for (size_t workers; ran && (workers = workers_for_next_round(&batch)); batch.taken = 0)
        ran = workers_run(pool, workers, do_files, &batch);
    progress_end();
    free(batch.most_workers);
    if (count > 1 && batch.failed > 0)
        report_error(NULL, "%zu of %zu files failed", batch.failed, count);
    return ran && batch.failed == 0;
}
