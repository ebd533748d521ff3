#include "tools/cli/options/options.h"
#include "tools/cli/report/messages.h"
#include "tools/cli/run/clashes.h"
#include "tools/cli/run/guides.h"
#include "tools/cli/run/hangup.h"
#include "tools/cli/run/pool.h"
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static enum exit_status gather_inputs(command *command)
{
    enum exit_status status = command_read_file_list(command);
    if (status == DONE)
        status = command_open_folders(command);
    command->place_count = command->input_count;
    if (status != DONE || !command->frames || command->input_count < 2)
        return status;
    report_error(NULL,
                 "--frames cannot be used with several inputs, which are the frames themselves");
    return MISUSED;
}

/* Shards are counted before anything is skipped, so they stay the same when a batch resumes. */
static enum exit_status choose_inputs(command *command)
{
    command->places = calloc(command->input_count + 1, sizeof *command->places);
    if (!command->places)
        return report_out_of_memory();
    size_t count = 0;
    for (size_t i = command->shard; i < command->input_count; i += command->shards) {
        output output;
        if (command->skip_existing && output_for(command, command->inputs[i], &output) &&
            output_is_there(&output))
            continue;
        command->places[count] = i;
        command->inputs[count++] = command->inputs[i];
    }
    command->input_count = count;
    return DONE;
}

static bool run_with(pool *pool, command *command)
{
    if (command->describes)
        return run_info(pool->worker);
    if (!guides_load(worker_as_guide_user(pool->worker), command))
        return false;
    bool one_clip = joins_inputs(command) ||
                    (command->input_count == 1 && is_standard_stream(command->inputs[0]));
    return one_clip ? run_frames(pool) : run_files(pool);
}

static enum exit_status run(command *command)
{
    if (command->quiet)
        report_quietly();
    enum exit_status status = command_check(command);
    if (status == DONE && (command->describes || is_standard_stream(command->output)))
        hangup_watch(stdout, "standard output");
    if (status == DONE)
        status = gather_inputs(command);
    command->varies = first_moving(command);
    guides_inspect(command);
    if (status == DONE && !command->describes)
        status = check_outputs(command);
    if (status == DONE && !command->describes)
        status = check_clashes(command);
    if (status == DONE)
        status = choose_inputs(command);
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
    /* If it were ignored, how ffmpeg ended could not be learnt. */
    (void)signal(SIGCHLD, SIG_DFL);
    fill_closed_streams();
    report_begin();
    command command = {0};
    if (count < 2) {
        print_help(stderr, &command);
        return MISUSED;
    }
    enum exit_status status = command_parse(&command, count - 1, arguments + 1);
    if (status == DONE && command.help)
        print_help(stdout, &command);
    else if (status == DONE && command.lists_looks)
        print_looks();
    else if (status == DONE)
        status = command.version ? print_version() : run(&command);
    command_free(&command);
    if (status == DONE && !flush_standard_output())
        status = FAILED;
    return (int)status;
}
