/* Loading and saving. */
#ifndef PIXWEFT_PYTHON_FILES_H
#define PIXWEFT_PYTHON_FILES_H

#include "package.h"

void define_files(nb::module_ &module);

#endif
