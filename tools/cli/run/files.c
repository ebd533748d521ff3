/* A batch. A loader's threads give each file to a worker, so decoding, work and encoding overlap.
 * A picture too large for all workers to hold one like it waits for a round with fewer. */
#include "tools/cli/options/options.h"
#include "tools/cli/report/progress.h"
#include "tools/cli/run/paths.h"
#include "tools/cli/run/pool.h"
#include "tools/cli/run/source.h"
#include <pixweft/loader.h>
#include <stdlib.h>
#include <unistd.h>

/* From so many on, starting the GPU's codec costs little beside the batch. */
#define HINTED_JPEG_PIXELS 1000000000

typedef struct batch {
    pool *pool;
    int *most_workers;   /* That each input allows, as far as is known; 0 once it is done. */
    size_t *inputs;      /* The numbers of those in this round. */
    pxw_source *sources; /* The same inputs, for the loader. */
    output *outputs;     /* Of each worker's picture. */
    atomic_size_t failed;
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

static bool begin_picture(worker *worker, output *output)
{
    /* Y4M's first frame has A, however many follow. */
    if (!has_own_frames(worker) &&
        !motion_has_frames(worker->command, worker->name, worker->place.count))
        return false;
    if (!output_for(worker->command, worker->input, output))
        return report_error(worker->input, "the path of its output is too long");
    if (worker->command->input_count == 1)
        worker_show_progress(worker);
    return worker_narrow(worker) && worker_make_room(worker);
}

static void end_file(batch *batch, const worker *worker, bool done)
{
    if (done)
        hint_at_codec(batch, worker);
    else
        batch->failed++;
    progress_step();
}

static bool on_opened(void *shared, size_t file, size_t handle, pxw_status status, pxw_image *image)
{
    batch *batch = shared;
    pool *pool = batch->pool;
    worker *worker = &pool->worker[handle];
    size_t index = batch->inputs[file];
    worker_turn_to(worker, index);
    /* CUDA starts once for all, while each executor has its own cores to compare it with. */
    worker->expected_runs = (int64_t)(pool->command->input_count - index - 1) / pool->executors + 1;
    worker->shape = *image;
    bool opened = worker_take_header(worker, status), clip = opened && is_clip(worker);
    if (clip && has_own_frames(worker))
        worker->place.index = 0;
    /* A video's size is not known yet. */
    bool sized = opened && !worker->container;
    opened = sized ? worker_fit(worker) : opened;
    int most =
        sized && opened ? workers_that_fit(pool->memory, pool->workers, worker) : pool->workers;
    bool waits = most < pool->workers && is_regular_file(worker->input);
    batch->most_workers[index] = waits ? most : 0;
    if (waits)
        return false;
    if (opened && !clip && begin_picture(worker, &batch->outputs[handle])) {
        *image = worker->source;
        return true;
    }
    /* In a batch, the other workers have files of their own. */
    bool alone = pool->command->input_count == 1;
    end_file(batch, worker, opened && clip && run_clip(alone ? pool : NULL, worker));
    return false;
}

static void on_decoded(void *shared, size_t file, size_t handle, pxw_status status)
{
    (void)file;
    batch *batch = shared;
    worker *worker = &batch->pool->worker[handle];
    const output *output = &batch->outputs[handle];
    bool decoded = report_io(worker->name, worker->io, status, worker->warn);
    if (decoded)
        warn_of_remainder(worker->io, worker->input);
    end_file(batch, worker,
             decoded && worker_run(worker) && output_make_folders(output) &&
                 worker_save(worker, output));
}

/* Of the inputs that allow as many workers as there are. */
static bool run_round(batch *batch, pxw_loader *loader)
{
    pool *pool = batch->pool;
    size_t count = 0;
    for (size_t i = 0; i < pool->command->input_count; i++) {
        if (batch->most_workers[i] >= pool->workers) {
            batch->inputs[count] = i;
            batch->sources[count++] = (pxw_source){.path = pool->command->inputs[i]};
        }
    }
    pxw_io *handles[MAX_WORKERS];
    for (int i = 0; i < pool->workers; i++)
        handles[i] = pool->worker[i].io;
    pxw_file_hooks hooks = {sizeof hooks, handles,    (size_t)pool->workers,
                            on_opened,    on_decoded, batch};
    return pxw_loader_each(loader, batch->sources, count, &hooks) == PXW_OK ||
           report_error(NULL, "%s", pxw_loader_error(loader));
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

static bool run_rounds(batch *batch)
{
    pool *pool = batch->pool;
    pxw_loader_params params = {.size = sizeof params,
                                .load = &pool->command->load,
                                .codec = pool->codec,
                                .threads = workers_at_most(pool)};
    pxw_loader *loader;
    if (pxw_loader_create(pool->worker->io, &params, &loader) != PXW_OK)
        return report_error(NULL, "%s", pxw_io_error(pool->worker->io));
    for (size_t i = 0; i < pool->command->input_count; i++)
        batch->most_workers[i] = MAX_WORKERS;
    bool ran = true;
    for (size_t workers; ran && (workers = workers_for_next_round(batch));)
        ran = workers_muster(pool, workers) && run_round(batch, loader);
    pxw_loader_destroy(loader);
    return ran;
}

bool run_files(pool *pool)
{
    size_t count = pool->command->input_count;
    batch batch = {.pool = pool,
                   .most_workers = calloc(count, sizeof *batch.most_workers),
                   .inputs = calloc(count, sizeof *batch.inputs),
                   .sources = calloc(count, sizeof *batch.sources),
                   .outputs = calloc(MAX_WORKERS, sizeof *batch.outputs)};
    if (count > 1 && !pool->command->quiet)
        progress_begin(count, "files");
    bool ran = batch.most_workers && batch.inputs && batch.sources && batch.outputs
                   ? run_rounds(&batch)
                   : report_error(NULL, "out of memory");
    progress_end();
    free(batch.most_workers), free(batch.inputs), free(batch.sources), free(batch.outputs);
    if (count > 1 && batch.failed > 0)
        report_error(NULL, "%zu of %zu files failed", batch.failed, count);
    return ran && batch.failed == 0;
}
