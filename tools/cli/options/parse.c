/* Splits a command line into steps, options and inputs. */
#include "tools/cli/options/options.h"
#include "tools/cli/report/messages.h"
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool begin_step(command *command, const char *name)
{
    name_list valid = {0};
    const pxw_step_info *info;
    for (size_t i = 0; (info = step_info_at(i)); i++) {
        name_list_add(&valid, info->name);
        if (name && strcasecmp(name, info->name) == 0) {
            command->steps[command->step_count++] = (step){info, command->setting_count, 0};
            command->describes |= info == &info_step;
            return true;
        }
    }
    if (!name)
        return report_error(NULL, "'then' needs a step after it: one of %s", valid.text);
    return report_error(NULL, "'%s' is not a step; %s one of %s", name,
                        command->step_count ? "'then' takes" : "start with", valid.text);
}

/* The one that an argument begins with, or NULL. */
static const pxw_option *find_step_option(const pxw_step_info *step, const char *argument)
{
    size_t length = strcspn(argument, "=");
    const pxw_option *option;
    for (size_t i = 0; (option = step_option_at(step, i)); i++)
        if (strncmp(option->name, argument, length) == 0 && !option->name[length])
            break;
    return option;
}

/* `known` is the general option that the argument names, or NULL. */
static bool refuse_option(const pxw_step_info *step, const option *known, const char *argument)
{
    name_list own = {0}, general = {0};
    for (size_t i = 0; step_option_at(step, i); i++)
        name_list_add(&own, step_option_at(step, i)->name);
    for (const option *option = options; option->name; option++)
        if (option->group & groups_of(step))
            name_list_add(option->group & GENERAL ? &general : &own, option->name);
    const pxw_step_info *owner;
    for (size_t i = 0; (owner = step_info_at(i)); i++)
        if (known ? groups_of(owner) & known->group : !!find_step_option(owner, argument))
            break;
    int length = (int)(known ? strlen(known->name) : strcspn(argument, "="));
    if (owner)
        report_error(NULL, "%.*s is an option of %s, not of %s%s", length,
                     known ? known->name : argument, owner->name, step->name,
                     owner != &info_step && step != &info_step ? "; 'then' starts another step"
                                                               : "");
    else
        report_error(NULL, "there is no option %.*s", length, argument);
    if (own.length)
        report_error(NULL, "%s takes %s", step->name, own.text);
    if (!owner)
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

/* The image is loaded later. */
static bool add_guide(command *command, const step *step, step_setting setting)
{
    bool given = false;
    for (size_t i = 0; i + 1 < step->setting_count; i++)
        given |= command->settings[step->first_setting + i].option == setting.option;
    command->guides[command->guide_count++] = (guide){setting.option, .path = setting.text};
    return is_first_path(setting.option->name, setting.text, given);
}

static bool add_setting(command *command, step *step, step_setting setting)
{
    command->settings[command->setting_count++] = setting;
    step->setting_count++;
    if (setting.option->kind == PXW_VALUE_IMAGE)
        return add_guide(command, step, setting);
    return read_step_value(&setting, (moment){ALL_A, 0}, &(pxw_value){0});
}

static bool take_option(command *command, char ***arguments)
{
    step *step = &command->steps[command->step_count - 1];
    const char *value;
    const option *option = split_option(**arguments, &value);
    const pxw_option *own = find_step_option(step->info, **arguments);
    if (!own && !(option && option->group & groups_of(step->info)))
        return refuse_option(step->info, option, **arguments);
    const char *name = own ? own->name : option->name;
    bool takes_value = own ? own->form : option->value;
    if (takes_value && !value)
        value = *++*arguments;
    if (value && !takes_value)
        return report_error(NULL, "%s takes no value", name);
    if (takes_value && !value)
        return report_error(NULL, "%s needs a value: %s", name, own ? own->help : option->help);
    value = value ? value : "";
    if (own)
        return add_setting(command, step, (step_setting){own, value});
    command->given[option - options] = value;
    return option->read(&(setting){option, value, (char *)command + option->offset, command});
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
    command->lists_looks = strcmp(arguments[0], "looks") == 0;
    if (command->lists_looks && arguments[1]) {
        report_error(NULL, "looks takes no arguments; to use one, write sort --look NAME");
        return MISUSED;
    }
    if (command->help || command->version || command->lists_looks)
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
