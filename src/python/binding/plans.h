/* Runs steps on an image: a Plan's, or the one step of a call. */
#ifndef PIXWEFT_PYTHON_PLANS_H
#define PIXWEFT_PYTHON_PLANS_H

#include "worker.h"

/* `out` may be None. */
Image run_steps(Workers &workers, const std::vector<Step> &steps, const Settings &settings,
                const Image &source, nb::handle out);

void define_plans(nb::module_ &module);

#endif
