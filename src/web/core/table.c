/* Reads the table of options out to the script. */
#include "web/core/bridge.h"

static const char *kind_of(const pxw_option *option)
{
    switch (option->kind) {
    case PXW_VALUE_FLAG:
        return "flag";
    case PXW_VALUE_NUMBERS:
        return "numbers";
    case PXW_VALUE_NAME:
        return "name";
    case PXW_VALUE_NAME_OR_NUMBER:
        return "name or number";
    case PXW_VALUE_KEY_RANGE:
        return "key range";
    case PXW_VALUE_IMAGE:
        return "image";
    case PXW_VALUE_SIZE:
    case PXW_VALUE_CHANNELS:
    case PXW_VALUE_TYPE:
    case PXW_VALUE_INDICES:
    case PXW_VALUE_PER_IMAGE:
        break;
    }
    return "other";
}

static void tell_value(pxw_value value)
{
    on_value(value.option->name, value.choice, value.count, value.number[0], value.number[1],
             value.percents);
}

static void tell_option(const pxw_step_info *step, const pxw_option *option)
{
    const char *percents = option->percents == PXW_PERCENTS_NEVER     ? "never"
                           : option->percents == PXW_PERCENTS_OF_SIDE ? "of side"
                                                                      : "of all";
    on_option(option->name, option->form, option->help, option->example,
              option->keyword_only ? "other" : kind_of(option), percents, option->whole,
              option->rising);
    int numbers = option->kind == PXW_VALUE_NAME_OR_NUMBER ? 1 : option->count;
    for (int i = 0; i < numbers; i++) {
        const pxw_range *range = &option->range[i == 1 && option->range[1].name];
        on_range(range->low, range->high, range->name);
    }
    for (const char *const *name = option->names; name && *name; name++)
        on_choice(*name);
    tell_value(pxw_option_default(step, option));
}

void tell_table(void)
{
    const pxw_step_info *sort = pxw_step_info_named("sort");
    const pxw_option *option;
    for (size_t i = 0; (option = pxw_option_at(sort, i)); i++)
        tell_option(sort, option);
    const pxw_look *look;
    for (size_t i = 0; (look = pxw_look_at(i)); i++) {
        on_look(look->name, look->summary);
        pxw_value value;
        for (size_t place = 0; (value = pxw_look_value(look, place)).option; place++)
            tell_value(value);
    }
}
