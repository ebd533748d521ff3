/* Reads the values of options. The command never calls setlocale(), so numbers are C's. */
#include "tools/cli/options/options.h"
#include "tools/cli/report/messages.h"
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool refuse(const option *option, const char *text, const char *wanted)
{
    report_error(NULL, "%s: '%s' is not %s", option->name, text, wanted);
    return false;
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

static bool is_list(const char *text, list *list)
{
    for (list->count = 0; list->count < 4; text++) {
        text = take_number(text, &list->value[list->count++]);
        if (!text || *text != ',')
            return text && !*text;
    }
    return false;
}

static int find_name(const option *option, const char *text)
{
    for (int i = 0; *text && option->names[i]; i++)
        if (strcasecmp(text, option->names[i]) == 0)
            return i;
    return -1;
}

static bool refuse_name(const option *option, const char *text, const char *other)
{
    name_list valid = {0};
    for (const char *const *name = option->names; *name; name++)
        name_list_add(&valid, *name);
    name_list_add(&valid, other);
    report_error(NULL, "%s: '%s' is not one of %s", option->name, text, valid.text);
    return false;
}

bool read_flag(const option *option, const char *text, void *field)
{
    (void)option, (void)text;
    *(bool *)field = true;
    return true;
}

bool read_path(const option *option, const char *text, void *field)
{
    /* Elsewhere the last value wins, but here that would drop a file unseen. */
    if (*(const char **)field) {
        report_error(NULL, "%s is given twice", option->name);
        return false;
    }
    *(const char **)field = text;
    return *text || refuse(option, text, "a path");
}

bool read_name(const option *option, const char *text, void *field)
{
    int value = find_name(option, text);
    memcpy(field, &value, sizeof value);
    return value >= 0 || refuse_name(option, text, "");
}

static bool read_in_range(const option *option, const char *text, bool whole, double *number)
{
    if (is_number(text, number) && *number >= option->low && *number <= option->high &&
        (!whole || *number == floor(*number)))
        return true;
    report_error(NULL, "%s: '%s' is not a %snumber from %.10g to %.10g%s", option->name, text,
                 whole ? "whole " : "", option->low, option->high,
                 strchr(text, ',') ? (whole ? "; leave out the commas" : "; write a decimal point")
                                   : "");
    return false;
}

bool read_real(const option *option, const char *text, void *field)
{
    return read_in_range(option, text, false, field);
}

bool read_int32(const option *option, const char *text, void *field)
{
    double number;
    if (!read_in_range(option, text, true, &number))
        return false;
    *(uint32_t *)field = (uint32_t)number;
    return true;
}

bool read_int64(const option *option, const char *text, void *field)
{
    double number;
    if (!read_in_range(option, text, true, &number))
        return false;
    *(int64_t *)field = (int64_t)number;
    return true;
}

bool read_list(const option *option, const char *text, void *field)
{
    list *list = field;
    bool valid = is_list(text, list);
    for (int i = 0; valid && i < list->count; i++)
        valid = isfinite(list->value[i]);
    return valid || refuse(option, text, "a list of one to four finite numbers, such as 1.2,1,0.8");
}

bool read_threshold(const option *option, const char *text, void *field)
{
    list bounds;
    if (!is_list(text, &bounds) || bounds.count != 2 || bounds.value[0] > bounds.value[1])
        return refuse(option, text, "two numbers, the lower first, such as 0.25,0.8");
    pxw_sort_params *sort = field;
    sort->threshold = true;
    sort->low = bounds.value[0];
    sort->high = bounds.value[1];
    return true;
}

bool read_along(const option *option, const char *text, void *field)
{
    pxw_sort_params *sort = field;
    int named = find_name(option, text);
    sort->along = named >= 0 ? (pxw_along)named : PXW_ALONG_ANGLE;
    sort->degrees = 0;
    return named >= 0 || (is_number(text, &sort->degrees) && isfinite(sort->degrees)) ||
           refuse_name(option, text, "or an angle in degrees");
}

bool read_format(const option *option, const char *text, void *field)
{
    command *command = field;
    (void)snprintf(command->format_name, sizeof command->format_name, "%s", text + (*text == '.'));
    for (char *letter = command->format_name; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    command->save.format = pxw_format_from_name(command->format_name);
    if (pxw_format_writable(command->save.format))
        return true;
    report_error(NULL, "%s: '%s' is not one of %s", option->name, text, writable_formats().text);
    return false;
}

/* Returns what follows the digits, or NULL. */
static const char *take_count(const char *text, size_t *count)
{
    char *end;
    *count = strtoul(text, &end, 10);
    return isdigit((unsigned char)*text) && *count <= INT_MAX ? end : NULL;
}

bool read_device(const option *option, const char *text, void *field)
{
    command *command = field;
    size_t gpu = 0;
    const char *end = strncasecmp(text, "cuda:", 5) == 0 ? take_count(text + 5, &gpu) : NULL;
    int device = end && !*end ? PXW_DEVICE_CUDA : find_name(option, text);
    command->device = (pxw_device)device;
    command->gpu = (int)gpu;
    return device >= 0 || refuse_name(option, text, "cuda:N");
}

bool read_shard(const option *option, const char *text, void *field)
{
    command *command = field;
    const char *end = take_count(text, &command->shard);
    end = end && *end == '/' ? take_count(end + 1, &command->shards) : NULL;
    return (end && !*end && command->shard < command->shards) ||
           refuse(option, text, "K/N with K from 0 to N - 1, such as 0/8");
}
