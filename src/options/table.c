/* The list of steps, and the way to their rows. */
#include "options/values.h"
#include <string.h>

static const step_rows *const steps[] = {&scale_rows,  &convert_rows, &sort_rows, &mask_rows,
                                         &resize_rows, &crop_rows,    &pad_rows,  &flip_rows,
                                         &rotate_rows, &unique_rows};

const pxw_step_info *pxw_step_info_at(size_t index)
{
    return index < sizeof steps / sizeof(step_rows *) ? &steps[index]->shown : NULL;
}

const pxw_step_info *pxw_step_info_named(const char *name)
{
    for (size_t i = 0; name && pxw_step_info_at(i); i++)
        if (strcmp(steps[i]->shown.name, name) == 0)
            return &steps[i]->shown;
    return NULL;
}

const pxw_option *pxw_option_at(const pxw_step_info *step, size_t index)
{
    if (!step)
        return NULL;
    FOR_EACH_ROW (row, rows_of(step))
        if (index-- == 0)
            return &row->shown;
    return NULL;
}

const pxw_option *pxw_option_named(const pxw_step_info *step, const char *name)
{
    if (!step || !name)
        return NULL;
    FOR_EACH_ROW (row, rows_of(step))
        if (strcmp(row->shown.name, name) == 0)
            return &row->shown;
    return NULL;
}

bool step_has_option(const pxw_step_info *step, const pxw_option *option)
{
    if (!step)
        return false;
    FOR_EACH_ROW (row, rows_of(step))
        if (&row->shown == option)
            return true;
    return false;
}

pxw_value pxw_option_default(const pxw_step_info *step, const pxw_option *option)
{
    return step_has_option(step, option) ? value_load(rows_of(step)->defaults, row_of(option), 0)
                                         : (pxw_value){0};
}
