/* What makes a command line wrong in itself, though each of its arguments is right. */
#include "tools/cli/options/motion.h"
#include "tools/cli/options/options.h"
#include "tools/cli/report/messages.h"
#include <stdlib.h>

static bool options_agree(const given_options given)
{
    for (const option *option = options; option->name; option++) {
        const struct option *excluded = first_given(given, option->excludes);
        if (given[option - options] && excluded)
            return report_error(NULL, "%s cannot be used with %s", option->name, excluded->name);
    }
    return true;
}

static bool is_valid_at(const command *command, const step *step, moment moment,
                        pxw_context *context, pxw_value *values)
{
    const guide *guides = command->guides; /* None is loaded yet, so any will do. */
    pxw_written_step written = {step->info, values, step->setting_count};
    return step_at(command, step, moment, &guides, values) &&
           (pxw_check_step(context, &(pxw_front_end){.command_line = true}, &written) == PXW_OK ||
            report_error(NULL, "%s", pxw_error(context)));
}

/* What is valid at both ends is so between them, unless it passes a zero that it must avoid. */
static bool ends_are_valid(const command *command, const step *step, pxw_context *context,
                           pxw_value *a)
{
    pxw_value *b = a + step->setting_count;
    if (!is_valid_at(command, step, (moment){ALL_A, 0}, context, a) ||
        !is_valid_at(command, step, (moment){ALL_B, 1}, context, b))
        return false;
    const step_setting *settings = &command->settings[step->first_setting];
    for (size_t i = 0; i < step->setting_count; i++)
        for (int n = 0; a[i].option->nonzero && n < a[i].count; n++)
            if ((a[i].number[n] < 0) != (b[i].number[n] < 0) &&
                setting_counts(&settings[i], settings + step->setting_count))
                return report_error(NULL, "%s cannot move through zero", a[i].option->name);
    return true;
}

static enum exit_status check_steps(const command *command)
{
    if (command->describes)
        return command->step_count == 1 || report_error(NULL, "info cannot be part of a chain")
                   ? DONE
                   : MISUSED;
    pxw_context *context = pxw_context_create();
    pxw_value *values = calloc(2 * command->setting_count + 1, sizeof *values);
    enum exit_status status = context && values ? DONE : report_out_of_memory();
    for (size_t i = 0; context && values && status == DONE && i < command->step_count; i++) {
        const step *step = &command->steps[i];
        bool valid =
            step->info->last && i + 1 < command->step_count
                ? report_error(NULL, "%s must be the last step of a chain", step->info->name)
                : ends_are_valid(command, step, context, values);
        status = valid ? DONE : MISUSED;
    }
    free(values);
    pxw_context_destroy(context);
    return status;
}

static const char *stream_fault(const command *command)
{
    size_t pictures = 0, others = is_standard_stream(command->files_from);
    for (size_t i = 0; i < command->input_count; i++)
        pictures += is_standard_stream(command->inputs[i]);
    for (size_t i = 0; i < command->guide_count; i++)
        others += is_standard_stream(command->guides[i].path);
    if (pictures + others > 1)
        return "standard input (-) can be read only once";
    if (pictures && command->in_place)
        return "--in-place cannot replace standard input; use -o";
    if (command->skip_existing && is_standard_stream(command->output))
        return "--skip-existing has no effect with -o -";
    return NULL;
}

static const char *command_fault(const command *command)
{
    if (command->input_count == 0 && !command->files_from)
        return "there is no input; name a file, or - for standard input";
    if (!command->describes && !command->output && !command->in_place)
        return "there is no output; give -o PATH, or --in-place";
    if (command->codec == CODEC_CUDA && command->device == PXW_DEVICE_CPU)
        return "--codec cuda cannot be used with --device cpu";
    if ((command->ease || command->bounce) && !first_moving(command))
        return command->ease
                   ? "--ease has no effect without a value that moves, as in --along 0..90"
                   : "--bounce has no effect without a value that moves, as in --along 0..90";
    return stream_fault(command);
}

enum exit_status command_check(const command *command)
{
    enum exit_status status = check_steps(command);
    if (status != DONE)
        return status;
    if (!options_agree(command->given))
        return MISUSED;
    const char *fault = command_fault(command);
    if (fault)
        report_error(NULL, "%s", fault);
    return fault ? MISUSED : DONE;
}
