#ifndef PIXWEFT_PYTHON_SAVING_H
#define PIXWEFT_PYTHON_SAVING_H

#include "package.h"

void define_saving(nb::module_ &module);

#endif
