/* Values into a draft, and back. */
#include "options/values.h"

#include "base/view.h"
#include <string.h>

#define AT(type, draft, offset) ((type *)(void *)((char *)(draft) + (offset)))

static int32_t numbers_held(const pxw_option *option)
{
    return option->kind == PXW_VALUE_CHANNELS ? 4
           : option->kind == PXW_VALUE_SIZE   ? 2
                                              : option->count;
}

static size_t field_size(const pxw_option *option)
{
    switch (option->kind) {
    case PXW_VALUE_FLAG:
        return sizeof(bool);
    case PXW_VALUE_NUMBERS:
    case PXW_VALUE_SIZE:
    case PXW_VALUE_CHANNELS:
        return (size_t)numbers_held(option) * (option->whole ? sizeof(int32_t) : sizeof(double));
    case PXW_VALUE_NAME:
    case PXW_VALUE_TYPE:
    case PXW_VALUE_NAME_OR_NUMBER:
        return sizeof(int32_t);
    case PXW_VALUE_KEY_RANGE:
        return sizeof(pxw_key_range);
    case PXW_VALUE_IMAGE:
    case PXW_VALUE_INDICES:
    case PXW_VALUE_PER_IMAGE:
        break;
    }
    return sizeof(void *);
}

static bool has_switch(const option_row *row)
{
    pxw_value_kind kind = row->shown.kind;
    return row->beside &&
           (kind == PXW_VALUE_NUMBERS || kind == PXW_VALUE_SIZE || kind == PXW_VALUE_CHANNELS);
}

int32_t values_held(const draft *held, const draft *defaults, const option_row *row)
{
    if (row->shown.kind == PXW_VALUE_KEY_RANGE)
        return *AT(int32_t, held, row->beside);
    if (has_switch(row))
        return *AT(bool, held, row->beside);
    return memcmp(AT(char, held, row->field), AT(char, defaults, row->field),
                  field_size(&row->shown)) != 0;
}

/* A number stands for the one choice that has no name. */
static int32_t choice_of_number(const pxw_option *option)
{
    int32_t choice = 0;
    while (option->names[choice][0])
        choice++;
    return choice;
}

static double load_number(const draft *draft, const option_row *row, int32_t i)
{
    if (!row->shown.whole)
        return AT(double, draft, row->field)[i];
    return row->shown.range[0].high > INT32_MAX ? (double)AT(uint32_t, draft, row->field)[i]
                                                : (double)AT(int32_t, draft, row->field)[i];
}

pxw_value value_load(const draft *draft, const option_row *row, int32_t index)
{
    pxw_value value = {.option = &row->shown};
    switch (row->shown.kind) {
    case PXW_VALUE_NUMBERS:
    case PXW_VALUE_SIZE:
    case PXW_VALUE_CHANNELS:
        for (; value.count < numbers_held(&row->shown); value.count++)
            value.number[value.count] = load_number(draft, row, value.count);
        break;
    case PXW_VALUE_NAME:
    case PXW_VALUE_TYPE:
        value.choice = *AT(int32_t, draft, row->field);
        break;
    case PXW_VALUE_NAME_OR_NUMBER:
        value.choice = *AT(int32_t, draft, row->field);
        value.count = value.choice == choice_of_number(&row->shown);
        value.number[0] = *AT(double, draft, row->beside);
        break;
    case PXW_VALUE_KEY_RANGE: {
        const pxw_key_range *range = &AT(pxw_key_range, draft, row->field)[index];
        value = (pxw_value){&row->shown, {range->low, range->high}, 2, .choice = (int)range->key};
        break;
    }
    case PXW_VALUE_FLAG:
    case PXW_VALUE_IMAGE:
    case PXW_VALUE_INDICES:
    case PXW_VALUE_PER_IMAGE:
        break;
    }
    return value;
}

/* One number reaches both sides of a size, and every channel but alpha. */
static void store_numbers(draft *draft, const pxw_value *value, const pxw_image *input)
{
    const option_row *row = row_of(value->option);
    int32_t count = value->count > 1 ? value->count : numbers_held(value->option);
    if (row->shown.kind == PXW_VALUE_CHANNELS && value->count == 1 && input)
        count = view_channels_but_alpha(input);
    for (int32_t i = 0; i < count; i++) {
        double number = value->number[value->count > 1 ? i : 0];
        if (row->shown.whole)
            AT(uint32_t, draft, row->field)[i] = (uint32_t)(int64_t)number;
        else
            AT(double, draft, row->field)[i] = number;
    }
    if (row->beside)
        *AT(bool, draft, row->beside) = true;
}

void value_store(draft *draft, const pxw_value *value, const pxw_image *input)
{
    const option_row *row = row_of(value->option);
    switch (row->shown.kind) {
    case PXW_VALUE_FLAG:
        *AT(bool, draft, row->field) = !value->off;
        break;
    case PXW_VALUE_NUMBERS:
    case PXW_VALUE_SIZE:
    case PXW_VALUE_CHANNELS:
        store_numbers(draft, value, input);
        break;
    case PXW_VALUE_NAME:
    case PXW_VALUE_TYPE:
        *AT(int32_t, draft, row->field) = value->choice;
        break;
    case PXW_VALUE_NAME_OR_NUMBER:
        *AT(int32_t, draft, row->field) =
            value->count ? choice_of_number(value->option) : value->choice;
        *AT(double, draft, row->beside) = value->count ? value->number[0] : 0;
        break;
    case PXW_VALUE_KEY_RANGE: {
        pxw_key_range *ranges = AT(pxw_key_range, draft, row->field);
        ranges[(*AT(int32_t, draft, row->beside))++] =
            (pxw_key_range){value->number[0], value->number[1], (pxw_key)value->choice};
        break;
    }
    case PXW_VALUE_IMAGE:
        *AT(const pxw_image *, draft, row->field) = value->image;
        if (row->beside)
            *AT(bool, draft, row->beside) = value->unchanged;
        break;
    case PXW_VALUE_INDICES:
        *AT(uint32_t *, draft, row->field) = value->image->channel[0].data;
        break;
    case PXW_VALUE_PER_IMAGE:
        *AT(const int32_t *, draft, row->field) = value->rows;
        *AT(int32_t, draft, row->beside) = value->count;
        break;
    }
}

bool value_is_default(const pxw_value *value, const draft *defaults)
{
    const option_row *row = row_of(value->option);
    if (row->shown.kind == PXW_VALUE_FLAG)
        return value->off;
    pxw_value usual = value_load(defaults, row, 0);
    bool same = !has_switch(row) && row->shown.kind != PXW_VALUE_KEY_RANGE;
    if (row->shown.names)
        return same && value->count == 0 && value->choice == usual.choice;
    for (int32_t i = 0; i < usual.count; i++) {
        double number = value->number[i < value->count ? i : 0];
        same &= number == usual.number[i] || (isnan(number) && isnan(usual.number[i]));
    }
    return same && usual.count > 0;
}
