#include "options/rules.h"

#include "base/float_mode.h"
#include "base/params.h"
#include "base/view.h"
#include "options/params.h"
#include "options/values.h"
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Of one step. */
#define MAX_ROWS 64
#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyz-"

typedef struct reading {
    fault *fault;
    const step_rows *step;
    const pxw_image *input;
    bool command_line;
    draft *draft;
    const option_row *given[MAX_ROWS];
    int count;
    int32_t side; /* As a fitted_step's. */
} reading;

void reword(const pxw_front_end *front_end, char *message)
{
    if (front_end && front_end->command_line)
        return;
    for (char *name = message; (name = strstr(name, "--"));) {
        memmove(name, name + 2, strlen(name + 1));
        for (const char *end = name + strspn(name, NAME_LETTERS); name < end; name++)
            if (*name == '-')
                *name = '_';
    }
}

void warn_of_slip(const pxw_front_end *front_end, const char *format, ...)
{
    if (!front_end || !front_end->warn)
        return;
    char message[256];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    reword(front_end, message);
    front_end->warn(front_end->user, message);
}

void warn_of_stored_units(const pxw_front_end *front_end, const char *name, pxw_type type)
{
    if (!type_is_float(type))
        warn_of_slip(front_end,
                     "%s takes shares of full scale, from 0 to 1; divide stored values by %u", name,
                     type_full_scale(type));
}

static bool is_named_in(const char *text, const char *name)
{
    for (; text && (text = strstr(text, name)); text++)
        if (strspn(text, NAME_LETTERS) == strlen(name))
            return true;
    return false;
}

/* The first of the options in that text that is given, after any that is `passed`; or NULL. */
static const char *given_among(const reading *reading, const char *text, const char *passed)
{
    for (int i = 0; i < reading->count; i++) {
        const char *name = reading->given[i]->shown.name;
        if (name != passed && is_named_in(text, name))
            return name;
    }
    return NULL;
}

/* Returns whether that is news. */
static bool note_given(reading *reading, const option_row *row)
{
    for (int i = 0; i < reading->count; i++)
        if (reading->given[i] == row)
            return false;
    if (reading->count < MAX_ROWS)
        reading->given[reading->count++] = row;
    return true;
}

static const need *unmet_need(const reading *reading, const option_row *row)
{
    for (const need *need = row->needs; need < row->needs + 2 && need->text; need++)
        if ((reading->command_line || !need->only_on_command_lines) &&
            !(need->met && need->met(reading->draft)) && !given_among(reading, need->met_by, NULL))
            return need;
    return NULL;
}

static pxw_status check_together(const reading *reading)
{
    for (int i = 0; i < reading->count; i++) {
        const option_row *row = reading->given[i];
        const char *excluded = given_among(reading, row->excludes, NULL);
        const need *need = unmet_need(reading, row);
        if (excluded)
            return REFUSE(reading->fault, "%s cannot be used with %s", row->shown.name, excluded);
        if (need)
            return REFUSE(reading->fault, "%s has no effect without %s", row->shown.name,
                          need->text);
    }
    const step_rows *step = reading->step;
    return step->check ? step->check(reading->fault, reading->draft, reading->input) : PXW_OK;
}

static pxw_status check_one_of(const reading *reading)
{
    const step_rows *step = reading->step;
    const char *one = given_among(reading, step->one_of, NULL);
    const char *another = given_among(reading, step->one_of, one);
    if (step->one_of && !one)
        return REFUSE(reading->fault, "%s needs %s", step->shown.name, step->one_of);
    return another ? REFUSE(reading->fault, "%s cannot be used with %s", one, another) : PXW_OK;
}

static pxw_status take_held(reading *reading, const option_row *row, int32_t index)
{
    pxw_value value = value_load(reading->draft, row, index);
    bool of_channels = row->shown.kind == PXW_VALUE_CHANNELS;
    for (int c = reading->input->channels; of_channels && c < 4; c++)
        value.number[c] = value.number[0]; /* No channel reads it. */
    if (value_is_default(&value, reading->step->defaults))
        return PXW_OK;
    note_given(reading, row);
    /* Whether a channel's number fits depends on the types, so the step itself checks that. */
    if (of_channels || (!value.count && !row->shown.names))
        return PXW_OK;
    TRY(value_check_shape(reading->fault, row->shown.name, &value));
    return value_check_range(reading->fault, row->shown.name, &value, true);
}

static pxw_status take_all_held(reading *reading)
{
    FOR_EACH_ROW (row, reading->step) {
        int32_t count = values_held(reading->draft, reading->step->defaults, row);
        if (count < 0 || count > PXW_MAX_KEY_RANGES)
            return REFUSE(reading->fault, "%s_count is %d, but must be from 0 to %d",
                          row->shown.name, count, PXW_MAX_KEY_RANGES);
        for (int32_t i = 0; i < count; i++)
            TRY(take_held(reading, row, i));
    }
    TRY(check_one_of(reading));
    return check_together(reading);
}

pxw_status read_params(fault *fault, const step_rows *step, const char *name, const void *given,
                       const pxw_image *input, void *params)
{
    draft draft = *step->defaults;
    TRY(params_read(fault, name, &draft, given));
    memcpy(params, &draft, step->defaults->params_size);
    pxw_status status = take_all_held(&(reading){fault, step, input, .draft = &draft});
    if (status != PXW_OK)
        reword(NULL, fault->message);
    return status;
}

static bool is_replaced(const pxw_written_step *step, const pxw_value *value)
{
    for (const pxw_value *later = value + 1; later < step->values + step->value_count; later++)
        if (later->option == value->option)
            return value->option->kind != PXW_VALUE_KEY_RANGE;
    return false;
}

static bool looks_like_stored_units(const pxw_value *value)
{
    bool large = false;
    if (!row_of(value->option)->in_shares || (value->option->kind == PXW_VALUE_KEY_RANGE &&
                                              traits_of_key((pxw_key)value->choice).degrees))
        return false;
    for (int32_t i = 0; i < value->count; i++)
        large |= value->number[i] > 1 && isfinite(value->number[i]);
    return large && !value->percents;
}

/* A NaN stays, for the check of the range to refuse. */
static void turn_into_pixels(pxw_value *value, int32_t side)
{
    for (int32_t i = 0; i < value->count; i++) {
        const pxw_range *range = &value->option->range[i];
        double pixels = rint(value->number[i] * side / 100);
        value->number[i] = pixels < range->low    ? range->low
                           : pixels > range->high ? range->high
                                                  : pixels;
    }
}

static pxw_status take_written(reading *reading, pxw_value value, bool replaced)
{
    fault *fault = reading->fault;
    const step_rows *step = reading->step;
    if (!step_has_option(&step->shown, value.option))
        return REFUSE(fault, "a value is for no option of %s", step->shown.name);
    const char *name = value.option->name;
    TRY(value_check_shape(fault, name, &value));
    if (value.percents && row_of(value.option)->in_percents)
        value.option = pxw_option_named(&step->shown, row_of(value.option)->in_percents);
    const option_row *row = row_of(value.option);
    bool is_share = value.percents && row->shown.percents == PXW_PERCENTS_OF_SIDE;
    int32_t side =
        reading->input ? (int32_t)fmax(reading->input->width, reading->input->height) : 1;
    if (is_share)
        IN_DEFAULT_FLOAT_MODE(turn_into_pixels(&value, side));
    bool counts = (reading->command_line && !value.off) || is_share ||
                  !value_is_default(&value, step->defaults);
    if (counts)
        TRY(value_check_range(fault, name, &value, false));
    if (replaced)
        return PXW_OK;
    if (reading->input)
        TRY(value_check_input(fault, name, &value, reading->input));
    if (row->shown.kind == PXW_VALUE_KEY_RANGE &&
        values_held(reading->draft, step->defaults, row) == PXW_MAX_KEY_RANGES)
        return REFUSE(fault, "%s can be given %d times at most", name, PXW_MAX_KEY_RANGES);
    value_store(reading->draft, &value, reading->input);
    reading->side = is_share ? side : reading->side;
    if (counts && !note_given(reading, row) && row->shown.kind != PXW_VALUE_KEY_RANGE)
        return REFUSE(fault, "%s is also given by another option's percentages", row->shown.name);
    return PXW_OK;
}

/* Even a value that is the default overrules a look's. */
static bool is_overruled(const reading *reading, const pxw_written_step *step,
                         const option_row *row)
{
    for (const pxw_value *value = step->values; value < step->values + step->value_count; value++)
        if (value->option == &row->shown || is_named_in(row->in_percents, value->option->name))
            return true;
    for (int i = 0; i < reading->count; i++)
        if (is_named_in(reading->given[i]->excludes, row->shown.name))
            return true;
    return given_among(reading, row->excludes, NULL) || unmet_need(reading, row);
}

/* In a look, each value comes after those that it needs. */
static pxw_status take_look(reading *reading, const pxw_written_step *step)
{
    const pxw_look *look = pxw_look_at((size_t)reading->draft->look - 1);
    pxw_value value;
    for (size_t i = 0; (value = pxw_look_value(look, i)).option; i++)
        if (!is_overruled(reading, step, row_of(value.option)))
            TRY(take_written(reading, value, false));
    return PXW_OK;
}

static pxw_status take_all_written(reading *reading, const pxw_written_step *step)
{
    if (!step || !step->info || (step->value_count > 0 && !step->values))
        return REFUSE(reading->fault, "a written step, its info or its values are NULL");
    reading->step = rows_of(step->info);
    *reading->draft = *reading->step->defaults;
    for (size_t i = 0; i < step->value_count; i++)
        TRY(take_written(reading, step->values[i], is_replaced(step, &step->values[i])));
    return reading->step == &sort_rows ? take_look(reading, step) : PXW_OK;
}

pxw_status read_written_step(fault *fault, const pxw_front_end *front_end,
                             const pxw_written_step *step, const pxw_image *input,
                             fitted_step *read)
{
    reading reading = {fault, NULL, input, front_end && front_end->command_line,
                       .draft = &read->draft};
    TRY(take_all_written(&reading, step));
    read->side = reading.side;
    TRY(check_one_of(&reading));
    TRY(check_together(&reading));
    for (size_t i = 0; input && i < step->value_count; i++)
        if (looks_like_stored_units(&step->values[i]) && !is_replaced(step, &step->values[i]))
            warn_of_stored_units(front_end, step->values[i].option->name, input->type);
    return PXW_OK;
}

bool pxw_option_has_effect(const pxw_written_step *step, const pxw_option *option)
{
    fault unheard;
    draft draft;
    reading reading = {&unheard, .draft = &draft};
    if (take_all_written(&reading, step) != PXW_OK || !step_has_option(step->info, option))
        return false;
    reading.command_line = true;
    return !unmet_need(&reading, row_of(option));
}
