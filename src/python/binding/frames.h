/* The frames of a file, one after another. */
#ifndef PIXWEFT_PYTHON_FRAMES_H
#define PIXWEFT_PYTHON_FRAMES_H

#include "package.h"

void define_frames(nb::module_ &module);

#endif
