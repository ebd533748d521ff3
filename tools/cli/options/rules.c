/* What makes a command line wrong in itself, though each of its arguments is right. */
#include "tools/cli/options/options.h"
#include "tools/cli/report/messages.h"
#include <math.h>

typedef struct rule {
    const char *option;
    const char *needs[2]; /* One of these, unless there is none. */
    const char *excludes[3];
} rule;

static const rule step_rules[] = {
    {"--mean", .excludes = {"--gain", "--offset"}},
    {"--std", .excludes = {"--gain", "--offset"}},
    {"--key", .excludes = {"--key-image", "--each-channel"}},
    {"--invert", .needs = {"--threshold", "--mask"}},
    {"--jitter", .needs = {"--length"}},
    {"--seed", .needs = {"--jitter", "--skip"}},
    {0},
};

static const rule general_rules[] = {
    {"--in-place", .excludes = {"--output", "--format", "--skip-existing"}},
    {0},
};

static bool follows_rule(const rule *rule, const option *table, uint64_t given)
{
    if (!option_is_given(table, given, rule->option))
        return true;
    for (int i = 0; i < 3 && rule->excludes[i]; i++) {
        if (option_is_given(table, given, rule->excludes[i])) {
            report_error(NULL, "%s cannot be used with %s", rule->option, rule->excludes[i]);
            return false;
        }
    }
    const char *const *needs = rule->needs;
    if (!needs[0] || option_is_given(table, given, needs[0]) ||
        (needs[1] && option_is_given(table, given, needs[1])))
        return true;
    report_error(NULL, "%s has no effect without %s%s%s", rule->option, needs[0],
                 needs[1] ? " or " : "", needs[1] ? needs[1] : "");
    return false;
}

static bool follows(const rule *rules, const option *table, uint64_t given)
{
    while (rules->option && follows_rule(rules, table, given))
        rules++;
    return !rules->option;
}

static const char *step_fault(const command *command, const step *step)
{
    for (int i = 0; i < step->std.count; i++)
        if (!isfinite(1 / step->std.value[i]))
            return "--std cannot be zero";
    if (step->kind == INFO && command->step_count > 1)
        return "info cannot be part of a chain";
    if (step->kind == UNIQUE && step != &command->steps[command->step_count - 1])
        return "unique must be the last step of a chain";
    return NULL;
}

static const char *stream_fault(const command *command)
{
    size_t pictures = 0, others = is_standard_stream(command->files_from);
    for (size_t i = 0; i < command->input_count; i++)
        pictures += is_standard_stream(command->inputs[i]);
    for (const step *step = command->steps; step < command->steps + command->step_count; step++)
        others += (size_t)is_standard_stream(step->mask_path) + is_standard_stream(step->key_path);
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
    if (command->steps->kind != INFO && !command->output && !command->in_place)
        return "there is no output; give -o PATH, or --in-place";
    return stream_fault(command);
}

enum exit_status command_check(const command *command)
{
    const char *fault = NULL;
    for (size_t i = 0; i < command->step_count && !fault; i++) {
        if (!follows(step_rules, step_options, command->steps[i].given))
            return MISUSED;
        fault = step_fault(command, &command->steps[i]);
    }
    if (!follows(general_rules, general_options, command->given))
        return MISUSED;
    fault = fault ? fault : command_fault(command);
    if (fault)
        report_error(NULL, "%s", fault);
    return fault ? MISUSED : DONE;
}
