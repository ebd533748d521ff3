/* A batch. Each worker takes a file from start to end, so decoding, work and encoding overlap. */
#include "tools/cli/report/messages.h"
#include "tools/cli/report/progress.h"
#include "tools/cli/run/pool.h"

typedef struct batch {
    const pool *pool;
    atomic_size_t taken, failed;
} batch;

static bool do_file(worker *worker, const char *input)
{
    output output;
    worker->name = input;
    if (!output_for(worker->command, input, &output))
        return report_error(input, "the path of its output is too long");
    return worker_load(worker, input) && worker_run(worker) && output_make_folders(&output) &&
           worker_save(worker, &output, is_standard_stream(output.path) ? stdout : NULL);
}

static void do_files(worker *worker, void *shared)
{
    batch *batch = shared;
    const command *command = worker->command;
    for (size_t index; (index = batch->taken++) < command->input_count;) {
        /* CUDA starts once for all, while each executor has its own cores to compare it with. */
        worker->expected_runs =
            (int64_t)(command->input_count - index - 1) / batch->pool->executors + 1;
        if (!do_file(worker, command->inputs[index]))
            batch->failed++;
        progress_step();
    }
}

bool run_files(pool *pool)
{
    size_t count = pool->command->input_count;
    batch batch = {.pool = pool};
    if (count > 1 && !pool->command->quiet)
        progress_begin(count, "files");
    bool ran = pool_run(pool, count, do_files, &batch);
    progress_end();
    if (count > 1 && batch.failed > 0)
        report_error(NULL, "%zu of %zu files failed", batch.failed, count);
    return ran && batch.failed == 0;
}
