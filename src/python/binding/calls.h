/* The calls that are no steps of a plan. */
#ifndef PIXWEFT_PYTHON_CALLS_H
#define PIXWEFT_PYTHON_CALLS_H

#include "package.h"

void define_calls(nb::module_ &module);

#endif
