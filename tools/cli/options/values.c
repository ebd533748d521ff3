/* Reads the values of options. */
#include "tools/cli/options/options.h"
#include "tools/cli/report/messages.h"
#include "tools/cli/video/containers.h"
#include <ctype.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool refuse(const setting *setting, const char *wanted)
{
    return report_error(NULL, "%s: '%s' is not %s", setting->option->name, setting->text, wanted);
}

static bool is_list(const setting *setting, bool whole, numbers *list)
{
    return numbers_read(list, setting->text, setting->moment, whole) && list->percents == 0;
}

static bool is_number(const setting *setting, bool whole, double *number)
{
    numbers list;
    bool valid = is_list(setting, whole, &list) && list.count == 1;
    *number = valid ? list.value[0] : 0;
    return valid;
}

static bool is_within(double number, bool whole, double low, double high)
{
    return number >= low && number <= high && (!whole || number == floor(number));
}

static bool are_within(const numbers *list, double low, double high)
{
    bool all = true;
    for (int i = 0; i < list->count; i++)
        all &= is_within(list->value[i], false, low, high);
    return all;
}

/* Bounds that are in order at both ends can still cross between them, by a rounding. */
static bool are_bounds(const setting *setting, numbers *list, bool may_be_equal)
{
    if (list->count != 2)
        return false;
    double most = may_be_equal ? list->value[1] : nextafter(list->value[1], -INFINITY);
    if (setting->moment.kind == BETWEEN)
        list->value[0] = fmin(list->value[0], most);
    return list->value[0] <= most;
}

static int find_name_in(const option *option, const char *text, size_t length)
{
    for (int i = 0; length > 0 && option->names[i]; i++)
        if (strncasecmp(text, option->names[i], length) == 0 && !option->names[i][length])
            return i;
    return -1;
}

static int find_name(const setting *setting)
{
    return find_name_in(setting->option, setting->text, strlen(setting->text));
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
bool read_guide_path(const setting *setting)
{
    guide *guide = &setting->command->guides[setting->command->guide_count++];
    *guide =
        (struct guide){.option = setting->option->name,
                       .path = setting->text,
                       .field = (size_t)((char *)setting->field - (char *)setting->command->steps)};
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
    if (is_number(setting, whole, number) &&
        is_within(*number, whole, setting->option->low, setting->option->high))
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

bool read_list(const setting *setting)
{
    numbers *list = setting->field;
    bool valid =
        is_list(setting, false, list) && list->count <= 4 && are_within(list, -DBL_MAX, DBL_MAX);
    return valid || refuse(setting, "a list of one to four finite numbers, such as 1.2,1,0.8");
}

bool read_finite(const setting *setting)
{
    double *number = setting->field;
    return (is_number(setting, false, number) && isfinite((float)*number)) ||
           refuse(setting, "a finite number that fits a float");
}

/* Without the signs, 0.01,0.99 could be meant as shares. */
bool read_levels(const setting *setting)
{
    numbers *list = setting->field;
    return (numbers_read(list, setting->text, setting->moment, false) && list->percents == 2 &&
            are_within(list, 0, 100) && are_bounds(setting, list, false)) ||
           refuse(setting, "two percentiles from 0% to 100%, the lower first, such as 1%,99%");
}

bool read_quantiles(const setting *setting)
{
    numbers *list = setting->field;
    return (numbers_read(list, setting->text, setting->moment, false) &&
            are_within(list, 0, 100)) ||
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
    if (!numbers_read(&bounds, setting->text, setting->moment, false) ||
        !are_bounds(setting, &bounds, true) ||
        (bounds.percents && (bounds.percents != 2 || !are_within(&bounds, 0, 100))))
        return refuse(
            setting,
            "two numbers or two percentiles, the lower first, such as 0.25,0.8 or 20%,80%");
    pxw_sort_params *sort = setting->field;
    sort->percentiles = bounds.percents > 0;
    sort->threshold = !sort->percentiles;
    sort->low = sort->threshold ? bounds.value[0] : 0;
    sort->high = sort->threshold ? bounds.value[1] : 1;
    sort->low_percent = sort->percentiles ? bounds.value[0] : 0;
    sort->high_percent = sort->percentiles ? bounds.value[1] : 100;
    return true;
}

bool read_select(const setting *setting)
{
    pxw_sort_params *sort = setting->field;
    size_t length = strcspn(setting->text, ":");
    int key = find_name_in(setting->option, setting->text, length);
    if (key < 0)
        return refuse_name(setting, "or lacks the colon, as in hue:330,40");
    numbers bounds;
    if (!setting->text[length] ||
        !numbers_read(&bounds, setting->text + length + 1, setting->moment, false) ||
        bounds.percents ||
        !(key == PXW_KEY_HUE ? bounds.count == 2 : are_bounds(setting, &bounds, true)))
        return refuse(
            setting,
            "a key and two numbers, the lower first but for hue, such as saturation:0.5,1");
    if (sort->select_count == PXW_MAX_KEY_RANGES)
        return report_error(NULL, "%s can be given %d times at most", setting->option->name,
                            PXW_MAX_KEY_RANGES);
    sort->select[sort->select_count++] =
        (pxw_key_range){.low = bounds.value[0], .high = bounds.value[1], .key = (pxw_key)key};
    return true;
}

bool read_along(const setting *setting)
{
    pxw_sort_params *sort = setting->field;
    int named = find_name(setting);
    sort->along = named >= 0 ? (pxw_along)named : PXW_ALONG_ANGLE;
    sort->degrees = 0;
    return named >= 0 || (is_number(setting, false, &sort->degrees) && isfinite(sort->degrees)) ||
           refuse_name(setting, "or an angle in degrees");
}

bool read_center(const setting *setting)
{
    numbers list;
    if (!is_list(setting, false, &list) || list.count != 2 ||
        !are_within(&list, setting->option->low, setting->option->high))
        return refuse(setting,
                      "two shares of the width and the height, each from -1 to 2, such as 0.5,0.3");
    pxw_sort_params *sort = setting->field;
    sort->center_x = list.value[0];
    sort->center_y = list.value[1];
    return true;
}

bool read_wave(const setting *setting)
{
    numbers list;
    if (!is_list(setting, true, &list) || list.count != 2 ||
        !is_within(list.value[0], true, 0, 4096) || !is_within(list.value[1], true, 2, 65536))
        return refuse(setting,
                      "a whole size up to 4096 and a whole period from 2 to 65536, such as 20,300");
    pxw_sort_params *sort = setting->field;
    sort->wave_size = (int32_t)list.value[0];
    sort->wave_period = (int32_t)list.value[1];
    return true;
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
