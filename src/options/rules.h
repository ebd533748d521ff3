/* A step's values together. They come from a front end, or from a C program's parameters, and
 * follow the same rows either way. */
#ifndef PIXWEFT_OPTIONS_RULES_H
#define PIXWEFT_OPTIONS_RULES_H

#include "options/rows.h"

/* Checks a written step, and fills in its draft. `input` is NULL while no image is known. */
pxw_status read_written_step(fault *fault, const pxw_front_end *front_end,
                             const pxw_written_step *step, const pxw_image *input,
                             fitted_step *read);

/* Rewrites the names of options in a message as the front end has them. That may be NULL. */
void reword(const pxw_front_end *front_end, char *message);

void warn_of_slip(const pxw_front_end *front_end, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* For an option that was given numbers as large as the stored values of that type. */
void warn_of_stored_units(const pxw_front_end *front_end, const char *name, pxw_type type);

#endif
