/* Splits a command line into steps, options and inputs. */
#include "tools/cli/options/options.h"
#include "tools/cli/report/messages.h"
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char *const step_names[] = {"scale", "convert", "sort", "unique", "info"};

static const struct {
    char letter;
    const char *name;
} short_options[] = {{'o', "--output"}, {'q', "--quiet"}, {'h', "--help"}};

static const char *step_name(step_kind kind)
{
    return step_names[__builtin_ctz(kind)];
}

static bool begin_step(command *command, const char *word)
{
    name_list valid = {0};
    for (unsigned kind = SCALE; kind <= INFO; kind *= 2) {
        name_list_add(&valid, step_name(kind));
        if (word && strcasecmp(word, step_name(kind)) == 0) {
            step *step = &command->steps[command->step_count++];
            step->kind = kind;
            pxw_sort_params_init(&step->sort, sizeof step->sort);
            return true;
        }
    }
    if (word)
        report_error(NULL, "'%s' is not a step; %s one of %s", word,
                     command->step_count ? "'then' takes" : "start with", valid.text);
    else
        report_error(NULL, "'then' needs a step after it: one of %s", valid.text);
    return false;
}

static bool refuse_option(const step *step, const option *known, const char *word, size_t length)
{
    name_list own = {0}, general = {0};
    for (const option *option = step_options; option->name; option++)
        name_list_add(&own, option->steps & step->kind ? option->name : "");
    for (const option *option = general_options; option->name; option++)
        name_list_add(&general, option->steps & step->kind ? option->name : "");
    if (known)
        report_error(NULL, "%s is an option of %s, not of %s%s", known->name,
                     step_name(known->steps), step_name(step->kind),
                     (known->steps | step->kind) & INFO ? "" : "; 'then' starts another step");
    else
        report_error(NULL, "there is no option %.*s", (int)length, word);
    if (own.length)
        report_error(NULL, "%s takes %s", step_name(step->kind), own.text);
    if (!known)
        report_error(NULL, "general options are %s", general.text);
    return false;
}

/* Takes "--name value", "--name=value", "-o value" and "-ovalue". */
static bool take_option(command *command, char ***arguments)
{
    const char *word = **arguments, *name = word;
    size_t length = strcspn(word, "=");
    const char *value = word[length] ? word + length + 1 : NULL;
    for (size_t i = 0; i < sizeof short_options / sizeof *short_options; i++) {
        if (word[1] == short_options[i].letter && (!word[2] || word[1] == 'o')) {
            name = short_options[i].name;
            length = strlen(name);
            value = word[2] ? word + 2 : NULL;
        }
    }
    step *step = &command->steps[command->step_count - 1];
    const option *own = option_find(step_options, name, length);
    const option *option = own ? own : option_find(general_options, name, length);
    if (!option || !(option->steps & step->kind))
        return refuse_option(step, option, name, length);
    if (option->value && !value)
        value = *++*arguments;
    if (!option->value != !value) {
        report_error(NULL, "%s %s%s", option->name,
                     value ? "takes no value" : "needs a value: ", value ? "" : option->help);
        return false;
    }
    if (own)
        step->given |= UINT64_C(1) << (option - step_options);
    else
        command->given |= UINT64_C(1) << (option - general_options);
    return option->read(option, value, (own ? (char *)step : (char *)command) + option->offset);
}

static bool take_arguments(command *command, char **arguments)
{
    bool inputs_only = false;
    for (; *arguments && !command->help && !command->version; arguments++) {
        const char *word = *arguments;
        bool understood = true;
        if (!inputs_only && strcmp(word, "--") == 0)
            inputs_only = true;
        else if (!inputs_only && strcmp(word, "then") == 0)
            understood = begin_step(command, *++arguments);
        else if (!inputs_only && word[0] == '-' && word[1])
            understood = take_option(command, &arguments);
        else
            command->inputs[command->input_count++] = word;
        if (!understood)
            return false;
    }
    return true;
}

enum exit_status command_parse(command *command, int count, char **arguments)
{
    *command = (struct command){.steps = calloc((size_t)count + 1, sizeof *command->steps),
                                .inputs = calloc((size_t)count + 1, sizeof *command->inputs),
                                .shards = 1};
    if (!command->steps || !command->inputs)
        return report_out_of_memory();
    pxw_load_params_init(&command->load, sizeof command->load);
    pxw_save_params_init(&command->save, sizeof command->save);
    command->version = strcmp(arguments[0], "--version") == 0;
    command->help = strcmp(arguments[0], "--help") == 0 || strcmp(arguments[0], "-h") == 0 ||
                    strcmp(arguments[0], "help") == 0;
    if (command->help && arguments[1] && strcmp(arguments[1], "options") == 0)
        command->help_on_options = true;
    else if (command->help && arguments[1])
        return begin_step(command, arguments[1]) ? DONE : MISUSED;
    if (command->help || command->version)
        return DONE;
    return begin_step(command, arguments[0]) && take_arguments(command, arguments + 1) ? DONE
                                                                                       : MISUSED;
}

void command_free(command *command)
{
    free(command->steps);
    free(command->inputs);
    free(command->list_text);
}
