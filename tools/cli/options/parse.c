/* Splits a command line into steps, options and inputs. */
#include "tools/cli/options/options.h"
#include "tools/cli/report/messages.h"
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool begin_step(command *command, const char *name)
{
    name_list valid = {0};
    for (const step_kind *kind = step_kinds; kind->name; kind++) {
        name_list_add(&valid, kind->name);
        if (name && strcasecmp(name, kind->name) == 0) {
            step *step = &command->steps[command->step_count++];
            step->kind = kind;
            step->settings = step == command->steps ? command->settings
                                                    : step[-1].settings + step[-1].setting_count;
            pxw_sort_params_init(&step->sort, sizeof step->sort);
            return true;
        }
    }
    if (!name)
        return report_error(NULL, "'then' needs a step after it: one of %s", valid.text);
    return report_error(NULL, "'%s' is not a step; %s one of %s", name,
                        command->step_count ? "'then' takes" : "start with", valid.text);
}

static bool refuse_option(const step_kind *kind, const option *known, const char *argument)
{
    name_list own = {0}, general = {0};
    for (const option *option = options; option->name; option++)
        if (option->group & kind->groups)
            name_list_add(option->group & GENERAL ? &general : &own, option->name);
    const step_kind *owner = step_kinds;
    while (known && !(owner->groups & known->group))
        owner++;
    if (known)
        report_error(NULL, "%s is an option of %s, not of %s%s", known->name, owner->name,
                     kind->name, owner->add && kind->add ? "; 'then' starts another step" : "");
    else
        report_error(NULL, "there is no option %.*s", (int)strcspn(argument, "="), argument);
    if (own.length)
        report_error(NULL, "%s takes %s", kind->name, own.text);
    if (!known)
        report_error(NULL, "general options are %s", general.text);
    return false;
}

/* Knows "--name", "--name=value", "-o" and "-ovalue". */
static const option *split_option(const char *argument, const char **value)
{
    for (const option *option = options; option->name; option++) {
        *value = argument[2] ? argument + 2 : NULL;
        if (argument[1] == option->letter && (option->value || !*value))
            return option;
    }
    size_t length = strcspn(argument, "=");
    *value = argument[length] ? argument + length + 1 : NULL;
    return option_find(argument, length);
}

static bool take_option(command *command, char ***arguments)
{
    step *step = &command->steps[command->step_count - 1];
    const char *value;
    const option *option = split_option(**arguments, &value);
    if (!option || !(option->group & step->kind->groups))
        return refuse_option(step->kind, option, **arguments);
    if (option->value && !value)
        value = *++*arguments;
    if (!option->value != !value)
        return report_error(
            NULL, "%s %s%s", option->name,
            value ? "takes no value" : "needs a value: ", value ? "" : option->help);
    bool general = option->group & GENERAL;
    (general ? command->given : step->given)[option - options] = value ? value : "";
    char *field = (general ? (char *)command : (char *)step) + option->offset;
    bool may_move = !general && step->kind->add;
    setting setting = {option, value, field, command, {may_move ? ALL_A : NOTHING_MOVES, 0}};
    if (may_move && option->read != read_guide_path)
        step->settings[step->setting_count++] = setting;
    return option->read(&setting);
}

static bool take_arguments(command *command, char **arguments)
{
    bool inputs_only = false, understood = true;
    for (; understood && *arguments && !command->help && !command->version; arguments++) {
        const char *argument = *arguments;
        if (!inputs_only && strcmp(argument, "--") == 0)
            inputs_only = true;
        else if (!inputs_only && strcmp(argument, "then") == 0)
            understood = begin_step(command, *++arguments);
        else if (!inputs_only && argument[0] == '-' && argument[1])
            understood = take_option(command, &arguments);
        else
            command->inputs[command->input_count++] = argument;
    }
    return understood;
}

enum exit_status command_parse(command *command, int count, char **arguments)
{
    size_t steps = 1, settings = 1;
    for (int i = 0; i < count; i++) {
        steps += strcmp(arguments[i], "then") == 0;
        settings += arguments[i][0] == '-';
    }
    *command = (struct command){.steps = calloc(steps, sizeof *command->steps),
                                .settings = calloc(settings, sizeof *command->settings),
                                .guides = calloc(settings, sizeof *command->guides),
                                .inputs = calloc((size_t)count + 1, sizeof *command->inputs),
                                .shards = 1};
    if (!command->steps || !command->settings || !command->guides || !command->inputs)
        return report_out_of_memory();
    pxw_load_params_init(&command->load, sizeof command->load);
    command->load.formats = PXW_FORMATS_ALL;
    pxw_save_params_init(&command->save, sizeof command->save);
    command->version = strcmp(arguments[0], "--version") == 0;
    command->help = strcmp(arguments[0], "--help") == 0 || strcmp(arguments[0], "-h") == 0 ||
                    strcmp(arguments[0], "help") == 0;
    for (const topic *topic = topics; command->help && arguments[1] && topic->name; topic++)
        if (strcmp(arguments[1], topic->name) == 0)
            command->topic = topic;
    if (command->help && arguments[1] && !command->topic)
        return begin_step(command, arguments[1]) ? DONE : MISUSED;
    if (command->help || command->version)
        return DONE;
    return begin_step(command, arguments[0]) && take_arguments(command, arguments + 1) ? DONE
                                                                                       : MISUSED;
}

void command_free(command *command)
{
    for (size_t i = 0; i < command->found_count; i++)
        free((char *)command->found[i]);
    free(command->found);
    free(command->places);
    free(command->settings);
    free(command->guides);
    free(command->steps);
    free(command->inputs);
    free(command->list_text);
}
