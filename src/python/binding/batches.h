/* The stages of one batch of pixweft.batches(), whose iterator puts them in order. */
#ifndef PIXWEFT_PYTHON_BATCHES_H
#define PIXWEFT_PYTHON_BATCHES_H

#include "package.h"

void define_batches(nb::module_ &module);

#endif
