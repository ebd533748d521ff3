/* What makes a command line wrong in itself, though each of its arguments is right. */
#include "tools/cli/options/options.h"
#include "tools/cli/report/messages.h"
#include <math.h>

static bool options_agree(const given_options given)
{
    for (const option *option = options; option->name; option++) {
        const struct option *excluded = first_given(given, option->excludes);
        bool idle = option->needs && !first_given(given, option->needs);
        if (given[option - options] && (excluded || idle))
            return report_error(NULL, "%s %s %s", option->name,
                                excluded ? "cannot be used with" : "has no effect without",
                                excluded ? excluded->name : option->needs);
    }
    return true;
}

static bool step_is_valid(const command *command, const step *step)
{
    const char *subject = step->kind->name, *fault = NULL;
    if (!step->kind->add && command->step_count > 1)
        fault = "cannot be part of a chain";
    if (step->kind->last && step != &command->steps[command->step_count - 1])
        fault = "must be the last step of a chain";
    for (int i = 0; i < step->std.count; i++)
        if (!isfinite(1 / step->std.value[i]))
            subject = "--std", fault = "cannot be zero";
    return !fault || report_error(NULL, "%s %s", subject, fault);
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
    if (command->steps->kind->add && !command->output && !command->in_place)
        return "there is no output; give -o PATH, or --in-place";
    return stream_fault(command);
}

enum exit_status command_check(const command *command)
{
    for (const step *step = command->steps; step < command->steps + command->step_count; step++)
        if (!options_agree(step->given) || !step_is_valid(command, step))
            return MISUSED;
    if (!options_agree(command->given))
        return MISUSED;
    const char *fault = command_fault(command);
    if (fault)
        report_error(NULL, "%s", fault);
    return fault ? MISUSED : DONE;
}
