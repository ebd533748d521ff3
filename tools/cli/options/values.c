/* Reads the values of options. The command never calls setlocale(), so numbers are C's. */
#include "tools/cli/options/options.h"
#include "tools/cli/report/messages.h"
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

/* Returns what follows the number and any spaces, or NULL. */
static const char *take_number(const char *text, double *number)
{
    char *end;
    *number = strtod(text, &end);
    return end == text || isnan(*number) ? NULL : end + strspn(end, " \t");
}

static bool is_number(const char *text, double *number)
{
    const char *end = take_number(text, number);
    return end && !*end;
}

static bool is_list(const char *text, numbers *list)
{
    for (list->count = 0; list->count < 4; text++) {
        text = take_number(text, &list->value[list->count++]);
        if (!text || *text != ',')
            return text && !*text;
    }
    return false;
}

static int find_name(const setting *setting)
{
    for (int i = 0; *setting->text && setting->option->names[i]; i++)
        if (strcasecmp(setting->text, setting->option->names[i]) == 0)
            return i;
    return -1;
}

static bool refuse_name(const setting *setting, const char *other)
{
    name_list valid = {0};
    for (const char *const *name = setting->option->names; *name; name++)
        name_list_add(&valid, *name);
    name_list_add(&valid, other);
    return report_error(NULL, "%s: '%s' is not one of %s", setting->option->name, setting->text,
                        valid.text);
}

bool read_flag(const setting *setting)
{
    *(bool *)setting->field = true;
    return true;
}

/* Elsewhere the last value wins, but here that would drop a file unseen. */
static bool is_first_path(const setting *setting)
{
    if (!*(const void **)setting->field)
        return *setting->text || refuse(setting, "a path");
    return report_error(NULL, "%s is given twice", setting->option->name);
}

bool read_path(const setting *setting)
{
    return is_first_path(setting) && (*(const char **)setting->field = setting->text);
}

/* The field points to the image, which is loaded later. */
bool read_guide(const setting *setting)
{
    guide *guide = &setting->command->guides[setting->command->guide_count++];
    *guide = (struct guide){.option = setting->option->name, .path = setting->text};
    return is_first_path(setting) && (*(const pxw_image **)setting->field = &guide->image);
}

bool read_name(const setting *setting)
{
    int value = find_name(setting);
    memcpy(setting->field, &value, sizeof value);
    return value >= 0 || refuse_name(setting, "");
}

static bool read_in_range(const setting *setting, bool whole, double *number)
{
    if (is_number(setting->text, number) && *number >= setting->option->low &&
        *number <= setting->option->high && (!whole || *number == floor(*number)))
        return true;
    return report_error(
        NULL, "%s: '%s' is not a %snumber from %.10g to %.10g%s", setting->option->name,
        setting->text, whole ? "whole " : "", setting->option->low, setting->option->high,
        strchr(setting->text, ',') ? (whole ? "; leave out the commas" : "; write a decimal point")
                                   : "");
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
    *(uint32_t *)setting->field = (uint32_t)number;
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

bool read_list(const setting *setting)
{
    numbers *list = setting->field;
    bool valid = is_list(setting->text, list);
    for (int i = 0; valid && i < list->count; i++)
        valid = isfinite(list->value[i]);
    return valid || refuse(setting, "a list of one to four finite numbers, such as 1.2,1,0.8");
}

bool read_finite(const setting *setting)
{
    double *number = setting->field;
    return (is_number(setting->text, number) && isfinite((float)*number)) ||
           refuse(setting, "a finite number that fits a float");
}

static bool is_percents(const char *text, bool needs_sign, percents *list)
{
    for (list->count = 0; list->count < MAX_PERCENTS; text++) {
        double *percent = &list->value[list->count++];
        text = take_number(text, percent);
        if (!text || *percent < 0 || *percent > 100 || (needs_sign && *text != '%'))
            return false;
        text += *text == '%';
        text += strspn(text, " \t");
        if (*text != ',')
            return !*text;
    }
    return false;
}

/* Without the signs, 0.01,0.99 could be meant as shares. */
bool read_levels(const setting *setting)
{
    percents *list = setting->field;
    return (is_percents(setting->text, true, list) && list->count == 2 &&
            list->value[0] < list->value[1]) ||
           refuse(setting, "two percentiles from 0% to 100%, the lower first, such as 1%,99%");
}

bool read_quantiles(const setting *setting)
{
    return is_percents(setting->text, false, setting->field) ||
           refuse(setting, "a list of up to 128 percentiles from 0 to 100, such as 1,50,99");
}

/* A matrix is named by its number. */
bool read_matrix(const setting *setting)
{
    *(pxw_matrix *)setting->field = (pxw_matrix)strtol(setting->text, NULL, 10);
    return find_name(setting) >= 0 || refuse_name(setting, "");
}

bool read_threshold(const setting *setting)
{
    numbers bounds;
    if (!is_list(setting->text, &bounds) || bounds.count != 2 || bounds.value[0] > bounds.value[1])
        return refuse(setting, "two numbers, the lower first, such as 0.25,0.8");
    pxw_sort_params *sort = setting->field;
    sort->threshold = true;
    sort->low = bounds.value[0];
    sort->high = bounds.value[1];
    return true;
}

bool read_along(const setting *setting)
{
    pxw_sort_params *sort = setting->field;
    int named = find_name(setting);
    sort->along = named >= 0 ? (pxw_along)named : PXW_ALONG_ANGLE;
    sort->degrees = 0;
    return named >= 0 || (is_number(setting->text, &sort->degrees) && isfinite(sort->degrees)) ||
           refuse_name(setting, "or an angle in degrees");
}

bool read_format(const setting *setting)
{
    command *command = setting->command;
    (void)snprintf(command->format_name, sizeof command->format_name, "%s",
                   setting->text + (*setting->text == '.'));
    for (char *letter = command->format_name; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    command->save.format = pxw_format_from_name(command->format_name);
    if (pxw_format_writable(command->save.format))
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
    int device = end && !*end ? PXW_DEVICE_CUDA : find_name(setting);
    command->device = (pxw_device)device;
    command->gpu = (int)gpu;
    return device >= 0 || refuse_name(setting, "cuda:N");
}

bool read_shard(const setting *setting)
{
    command *command = setting->command;
    const char *end = take_count(setting->text, &command->shard);
    end = end && *end == '/' ? take_count(end + 1, &command->shards) : NULL;
    return (end && !*end && command->shard < command->shards) ||
           refuse(setting, "K/N with K from 0 to N - 1, such as 0/8");
}
