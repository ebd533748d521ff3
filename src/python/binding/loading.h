#ifndef PIXWEFT_PYTHON_LOADING_H
#define PIXWEFT_PYTHON_LOADING_H

#include "package.h"

void define_loading(nb::module_ &module);

#endif
