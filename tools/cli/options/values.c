/* Reads the values of options. */
#include "tools/cli/options/options.h"
#include "tools/cli/report/messages.h"
#include "tools/cli/video/containers.h"
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool refuse(const setting *setting, const char *wanted)
{
    return report_error(NULL, "%s: '%s' is not %s", setting->option->name, setting->text, wanted);
}

/* Its place among the names, or -1. */
static int find_name(const char *const *names, const char *text, size_t length)
{
    for (int i = 0; length > 0 && names[i]; i++)
        if (strncasecmp(text, names[i], length) == 0 && !names[i][length])
            return i;
    return -1;
}

/* Completion takes the names from this message. */
static bool refuse_name(const char *option, const char *text, const char *const *names,
                        const char *other)
{
    name_list valid = {0};
    while (*names)
        name_list_add(&valid, *names++);
    name_list_add(&valid, other);
    return report_error(NULL, "%s: '%s' is not one of %s", option, text, valid.text);
}

static const char *hint_at_commas(const char *text, bool whole)
{
    return !strchr(text, ',') ? "" : whole ? "; leave out the commas" : "; write a decimal point";
}

static bool take_numbers(const pxw_option *option, const char *text, moment moment,
                         pxw_value *value)
{
    bool size = option->kind == PXW_VALUE_SIZE, channels = option->kind == PXW_VALUE_CHANNELS;
    int least = option->count ? option->count : 1, most = channels ? 4 : size ? 2 : least;
    numbers list;
    if (!numbers_read(&list, text, moment, (number_form){option->whole, option->rising, size}) ||
        list.count < least || list.count > most || (list.percents && list.percents != list.count))
        return false;
    value->count = list.count;
    value->percents = list.percents > 0;
    memcpy(value->number, list.value, (size_t)list.count * sizeof *list.value);
    /* Without the signs, percentiles of 0.01,0.99 could be meant as shares. */
    return option->percents != (value->percents ? PXW_PERCENTS_NEVER : PXW_PERCENTS_ALWAYS);
}

bool read_step_value(const step_setting *setting, moment moment, pxw_value *value)
{
    const pxw_option *option = setting->option;
    const char *text = setting->text;
    *value = (pxw_value){.option = option};
    if (option->kind == PXW_VALUE_FLAG || option->kind == PXW_VALUE_IMAGE)
        return true;
    if (option->names) {
        bool ranged = option->kind == PXW_VALUE_KEY_RANGE;
        bool or_number = option->kind == PXW_VALUE_NAME_OR_NUMBER;
        size_t length = strcspn(text, ranged ? ":" : "");
        value->choice = find_name(option->names, text, length);
        if (value->choice < 0 && !(or_number && take_numbers(option, text, moment, value))) {
            char other[80] = "";
            if (ranged || or_number)
                (void)snprintf(other, sizeof other, "or %s%s",
                               ranged ? "lacks the colon, as in " : "", option->example);
            return refuse_name(option->name, text, option->names, other);
        }
        if (!ranged)
            return true;
        text += length + (text[length] == ':');
    }
    if (take_numbers(option, text, moment, value))
        return true;
    if (option->example)
        return report_error(NULL, "%s: '%s' is not of the form %s, such as %s", option->name,
                            setting->text, option->form, option->example);
    return report_error(NULL, "%s: '%s' is not a number%s", option->name, text,
                        hint_at_commas(text, option->whole));
}

static int choice_of(const setting *setting)
{
    return find_name(setting->option->names, setting->text, strlen(setting->text));
}

static bool refuse_choice(const setting *setting, const char *other)
{
    return refuse_name(setting->option->name, setting->text, setting->option->names, other);
}

bool read_flag(const setting *setting)
{
    *(bool *)setting->field = true;
    return true;
}

/* Elsewhere the last value wins, but here that would drop a file unseen. */
bool is_first_path(const char *option, const char *text, bool given)
{
    if (given)
        return report_error(NULL, "%s is given twice", option);
    return *text || report_error(NULL, "%s: '' is not a path", option);
}

bool read_path(const setting *setting)
{
    const char **path = setting->field;
    return is_first_path(setting->option->name, setting->text, *path) && (*path = setting->text);
}

bool read_name(const setting *setting)
{
    int value = choice_of(setting);
    memcpy(setting->field, &value, sizeof value);
    return value >= 0 || refuse_choice(setting, "");
}

static bool read_in_range(const setting *setting, bool whole, double *number)
{
    const option *option = setting->option;
    numbers list;
    bool is_one = numbers_read(&list, setting->text, (moment){0}, (number_form){0}) &&
                  list.count == 1 && !list.percents;
    *number = is_one ? list.value[0] : NAN;
    if (*number >= option->low && *number <= option->high && (!whole || *number == floor(*number)))
        return true;
    return report_error(NULL, "%s: '%s' is not a %snumber from %.10g to %.10g%s", option->name,
                        setting->text, whole ? "whole " : "", option->low, option->high,
                        hint_at_commas(setting->text, whole));
}

bool read_real(const setting *setting)
{
    return read_in_range(setting, false, setting->field);
}

bool read_int32(const setting *setting)
{
    double number;
    if (!read_in_range(setting, true, &number))
        return false;
    *(uint32_t *)setting->field = (uint32_t)(int64_t)number;
    return true;
}

bool read_int64(const setting *setting)
{
    double number;
    if (!read_in_range(setting, true, &number))
        return false;
    *(int64_t *)setting->field = (int64_t)number;
    return true;
}

bool read_quantiles(const setting *setting)
{
    numbers *list = setting->field;
    bool valid = numbers_read(list, setting->text, (moment){0}, (number_form){0});
    for (int i = 0; valid && i < list->count; i++)
        valid = list->value[i] >= 0 && list->value[i] <= 100;
    return valid ||
           refuse(setting, "a list of up to 128 percentiles from 0 to 100, such as 1,50,99");
}

/* A matrix is named by its number. */
bool read_matrix(const setting *setting)
{
    *(pxw_matrix *)setting->field = (pxw_matrix)strtol(setting->text, NULL, 10);
    return choice_of(setting) >= 0 || refuse_choice(setting, "");
}

bool read_format(const setting *setting)
{
    command *command = setting->command;
    (void)snprintf(command->format_name, sizeof command->format_name, "%s",
                   setting->text + (*setting->text == '.'));
    for (char *letter = command->format_name; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    const container *video = container_named(command->format_name);
    if (video ? video->muxer != NULL
              : pxw_format_writable(pxw_format_from_name(command->format_name)))
        return true;
    return report_error(NULL, "%s: '%s' is not one of %s", setting->option->name, setting->text,
                        writable_formats().text);
}

/* Returns what follows the digits, or NULL. */
static const char *take_count(const char *text, size_t *count)
{
    char *end;
    *count = strtoul(text, &end, 10);
    return isdigit((unsigned char)*text) && *count <= INT_MAX ? end : NULL;
}

bool read_device(const setting *setting)
{
    command *command = setting->command;
    size_t gpu = 0;
    const char *end =
        strncasecmp(setting->text, "cuda:", 5) == 0 ? take_count(setting->text + 5, &gpu) : NULL;
    int device = end && !*end ? PXW_DEVICE_CUDA : choice_of(setting);
    command->device = (pxw_device)device;
    command->gpu = (int)gpu;
    return device >= 0 || refuse_choice(setting, "cuda:N");
}

bool read_shard(const setting *setting)
{
    command *command = setting->command;
    const char *end = take_count(setting->text, &command->shard);
    end = end && *end == '/' ? take_count(end + 1, &command->shards) : NULL;
    return (end && !*end && command->shard < command->shards) ||
           refuse(setting, "K/N with K from 0 to N - 1, such as 0/8");
}
