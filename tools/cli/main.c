#include "tools/cli/options/options.h"
#include "tools/cli/report/messages.h"
#include "tools/cli/run/clashes.h"
#include "tools/cli/run/hangup.h"
#include "tools/cli/run/pool.h"
#include "tools/cli/run/slips.h"
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* Shards are counted before anything is skipped, so they stay the same when a batch resumes. */
static void choose_inputs(command *command)
{
    size_t count = 0;
    for (size_t i = command->shard; i < command->input_count; i += command->shards) {
        output output;
        if (!command->skip_existing || !output_for(command, command->inputs[i], &output) ||
            access(output.path, F_OK) != 0)
            command->inputs[count++] = command->inputs[i];
    }
    command->input_count = count;
}

static bool run_with(pool *pool, command *command)
{
    pxw_load_params params = command->load;
    params.channels = 0;
    params.layout = PXW_INTERLEAVED;
    for (guide *guide = command->guides; guide < command->guides + command->guide_count; guide++) {
        if (!worker_read(pool->worker, guide->path, &params, &guide->image))
            return false;
        if (strcmp(guide->option, "--mask") == 0)
            warn_of_empty_mask(pool->worker->own.context, guide);
    }
    if (!command->steps->kind->add)
        return run_info(pool->worker);
    return is_standard_stream(command->inputs[0]) ? run_frames(pool) : run_files(pool);
}

static enum exit_status run(command *command)
{
    if (command->quiet)
        report_quietly();
    enum exit_status status = command_check(command);
    if (status == DONE && (!command->steps->kind->add || is_standard_stream(command->output)))
        hangup_watch(stdout, "standard output");
    if (status == DONE)
        status = command_read_file_list(command);
    if (status == DONE && command->steps->kind->add)
        status = check_outputs(command);
    if (status == DONE && command->steps->kind->add)
        status = check_clashes(command);
    choose_inputs(command);
    if (status != DONE || command->input_count == 0)
        return status;

    static pool pool;
    bool done = workers_start(&pool, command) && run_with(&pool, command);
    hangup_ignore();
    for (size_t i = 0; i < command->guide_count; i++)
        pxw_image_free(pool.worker->own.context, &command->guides[i].image);
    workers_stop(&pool);
    return done ? DONE : FAILED;
}

/* If a standard stream was closed, the first file opened would take its number, and messages
 * could land in an image. What fills the gap fails on use, as the closed stream would. */
static void fill_closed_streams(void)
{
    for (int number = STDIN_FILENO; number <= STDERR_FILENO; number++)
        if (fcntl(number, F_GETFD) < 0)
            (void)open("/dev/null", number == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

int main(int count, char **arguments)
{
    /* A closed pipe and a file-size limit become errors, which are reported and cleaned up. */
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
    fill_closed_streams();
    report_begin();
    command command = {0};
    if (count < 2) {
        print_help(report_stream, &command);
        return MISUSED;
    }
    enum exit_status status = command_parse(&command, count - 1, arguments + 1);
    if (status == DONE && command.help)
        print_help(stdout, &command);
    else if (status == DONE)
        status = command.version ? print_version() : run(&command);
    command_free(&command);
    if (status == DONE && !flush_standard_output())
        status = FAILED;
    return (int)status;
}
