/* Splits a command line into steps, options and inputs. */
#include "tools/cli/options.h"
#include "tools/cli/say.h"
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
    choices valid = {0};
    for (unsigned kind = SCALE; kind <= INFO; kind *= 2) {
        choices_add(&valid, step_name(kind));
        if (word && strcasecmp(word, step_name(kind)) == 0) {
            step *step = &command->steps[command->step_count++];
            step->kind = kind;
            pxw_sort_params_init(&step->sort, sizeof step->sort);
            return true;
        }
    }
    if (word)
        say(NULL, "'%s' is not a step; %s one of %s", word,
            command->step_count ? "'then' takes" : "start with", valid.text);
    else
        say(NULL, "'then' needs a step after it: one of %s", valid.text);
    return false;
}

static bool refuse_option(const step *step, const option *known, const char *word, size_t length)
{
    choices own = {0}, general = {0};
    for (const option *option = step_options; option->name; option++)
        choices_add(&own, option->steps & step->kind ? option->name : "");
    for (const option *option = general_options; option->name; option++)
        choices_add(&general, option->steps & step->kind ? option->name : "");
    if (known)
        say(NULL, "%s is an option of %s, not of %s%s", known->name, step_name(known->steps),
            step_name(step->kind),
            (known->steps | step->kind) & INFO ? "" : "; 'then' starts another step");
    else
        say(NULL, "there is no option %.*s", (int)length, word);
    if (own.length)
        say(NULL, "%s takes %s", step_name(step->kind), own.text);
    if (!known)
        say(NULL, "general options are %s", general.text);
    return false;
}

/* Takes "--name value", "--name=value", "-o value" and "-ovalue". */
static bool take_option(command *command, char ***words)
{
    const char *word = **words, *name = word;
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
        value = *++*words;
    if (!option->value != !value) {
        say(NULL, "%s %s%s", option->name,
            value ? "takes no value" : "needs a value: ", value ? "" : option->help);
        return false;
    }
    if (own)
        step->given |= UINT64_C(1) << (option - step_options);
    else
        command->given |= UINT64_C(1) << (option - general_options);
    return option->read(option, value, (own ? (char *)step : (char *)command) + option->offset);
}

static bool take_words(command *command, char **words)
{
    bool inputs_only = false;
    for (; *words && !command->help && !command->version; words++) {
        const char *word = *words;
        bool understood = true;
        if (!inputs_only && strcmp(word, "--") == 0)
            inputs_only = true;
        else if (!inputs_only && strcmp(word, "then") == 0)
            understood = begin_step(command, *++words);
        else if (!inputs_only && word[0] == '-' && word[1])
            understood = take_option(command, &words);
        else
            command->inputs[command->input_count++] = word;
        if (!understood)
            return false;
    }
    return true;
}

enum exit_status command_parse(command *command, int count, char **words)
{
    *command = (struct command){.steps = calloc((size_t)count + 1, sizeof *command->steps),
                                .inputs = calloc((size_t)count + 1, sizeof *command->inputs),
                                .shards = 1};
    if (!command->steps || !command->inputs)
        return say_out_of_memory();
    pxw_load_params_init(&command->load, sizeof command->load);
    pxw_save_params_init(&command->save, sizeof command->save);
    command->version = strcmp(words[0], "--version") == 0;
    command->help = strcmp(words[0], "--help") == 0 || strcmp(words[0], "-h") == 0 ||
                    strcmp(words[0], "help") == 0;
    if (command->help && words[1] && strcmp(words[1], "options") == 0)
        command->help_on_options = true;
    else if (command->help && words[1])
        return begin_step(command, words[1]) ? DONE : MISUSED;
    if (command->help || command->version)
        return DONE;
    return begin_step(command, words[0]) && take_words(command, words + 1) ? DONE : MISUSED;
}

void command_free(command *command)
{
    free(command->steps);
    free(command->inputs);
    free(command->list_text);
}
