/* What makes a command line wrong in itself, though each of its arguments is right. */
#include "tools/cli/options/motion.h"
#include "tools/cli/options/options.h"
#include "tools/cli/report/messages.h"
#include <math.h>
#include <string.h>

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

static bool options_suit_lines(const step *step)
{
    const pxw_sort_params *sort = &step->sort;
    const char *line = sort->along == PXW_ALONG_ANGLE
                           ? "angle"
                           : option_find("--along", strlen("--along"))->names[sort->along];
    for (const option *option = options; option->name; option++)
        if (step->given[option - options] && option->lines && !strstr(option->lines, line))
            return report_error(NULL, "%s has no effect without --along %s", option->name,
                                option->lines);
    bool seeded = first_given(step->given, "--jitter --skip") ||
                  (sort->along == PXW_ALONG_CIRCLES && isnan(sort->seam));
    return seeded || !first_given(step->given, "--seed") ||
           report_error(
               NULL,
               "--seed has no effect without --jitter, --skip, or --along circles with no --seam");
}

static double value_for(const numbers *list, int channel, double otherwise)
{
    return list->count == 1        ? list->value[0]
           : channel < list->count ? list->value[channel]
                                   : otherwise;
}

/* Samples are scaled in float, where an infinite gain or offset would make NaNs. */
static const char *gain_fault(const step *step)
{
    for (int c = 0; c < 4; c++) {
        double std = value_for(&step->std, c, 1);
        if (std == 0)
            return "--std cannot be zero";
        if (isinf((float)value_for(&step->gain, c, 1)))
            return "--gain is too large for a float, which ends near 3.4e38";
        if (isinf((float)value_for(&step->offset, c, 0)))
            return "--offset is too large for a float, which ends near 3.4e38";
        if (isinf((float)(1 / std)))
            return "--std is so small that its gain is too large for a float";
        if (isinf((float)(value_for(&step->mean, c, 0) / std)))
            return "--mean divided by --std is too large for a float";
    }
    return NULL;
}

/* The step holds all A. */
static bool ends_are_valid(const step *step)
{
    struct step last;
    if (!step_at((moment){ALL_B, 1}, step, &last))
        return false;
    const char *fault = gain_fault(step);
    fault = fault ? fault : gain_fault(&last);
    for (int c = 0; !fault && c < step->std.count; c++)
        if ((step->std.value[c] < 0) != (last.std.value[c] < 0))
            fault = "--std cannot move through zero";
    return !fault || report_error(NULL, "%s", fault);
}

static bool step_is_valid(const command *command, const step *step)
{
    if (!step->kind->add && command->step_count > 1)
        return report_error(NULL, "%s cannot be part of a chain", step->kind->name);
    if (step->kind->last && step != &command->steps[command->step_count - 1])
        return report_error(NULL, "%s must be the last step of a chain", step->kind->name);
    return options_suit_lines(step) && ends_are_valid(step);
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
