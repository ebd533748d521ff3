/* One option's value: its way into a draft and back, and whether it is valid by itself. */
#ifndef PIXWEFT_OPTIONS_VALUES_H
#define PIXWEFT_OPTIONS_VALUES_H

#include "options/rows.h"

bool step_has_option(const pxw_step_info *step, const pxw_option *option);

/* How many values a draft holds for a row, which is 0 if all is as in the defaults. */
int32_t values_held(const draft *held, const draft *defaults, const option_row *row);

/* `index` counts key ranges. Other kinds have one value. */
pxw_value value_load(const draft *draft, const option_row *row, int32_t index);

/* Takes a value whose shape and range have been checked. `input` may be NULL. */
void value_store(draft *draft, const pxw_value *value, const pxw_image *input);

/* Whether it would leave the defaults as they are. */
bool value_is_default(const pxw_value *value, const draft *defaults);

/* These call the option `name`. The first refuses a value that does not have what its kind takes,
 * the second numbers out of range, and the third what does not suit a step's input. */
pxw_status value_check_shape(fault *fault, const char *name, const pxw_value *value);
pxw_status value_check_range(fault *fault, const char *name, const pxw_value *value, bool from_c);
pxw_status value_check_input(fault *fault, const char *name, const pxw_value *value,
                             const pxw_image *input);

/* Refuses the key `alpha` for an input without. That may be NULL. */
pxw_status check_key_fits(fault *fault, const char *name, pxw_key key, const pxw_image *input);

#endif
