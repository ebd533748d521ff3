/* Runs steps on an image: a Plan's, or the one step of a call. */
#ifndef PIXWEFT_PYTHON_PLANS_H
#define PIXWEFT_PYTHON_PLANS_H

#include "worker.h"

/* `out` may be None. */
Image run_steps(Workers &workers, const std::vector<Step> &steps, const Settings &settings,
                const Image &source, nb::handle out);

/* All that a Plan was given. */
struct Recipe {
    /* A run holds a copy, since another thread may update the plan meanwhile. */
    using Steps = std::shared_ptr<const std::vector<Step>>;

    Steps steps = std::make_shared<std::vector<Step>>();
    Settings settings;
    pxw_plan_params params;
};

class Plan
{
  public:
    explicit Plan(nb::dict options);
    Plan(const Plan &) = delete;

    void update(nb::tuple steps);
    nb::object run(nb::handle image, nb::handle out);
    nb::str explain(nb::handle image, nb::handle out);

    Recipe recipe;

  private:
    Workers workers;
};

void define_plans(nb::module_ &module);

#endif
