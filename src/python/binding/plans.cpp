#include "plans.h"

#include <optional>

/* Finds or allocates the result, and hands it to `use` with the call and the chain. */
template <class Use>
static Image with_chain(Workers &workers, const std::vector<Step> &steps, const Settings &settings,
                        const Image &source, nb::handle out, Use use)
{
    Form form = settings.result_form(source);
    Queue queue;
    source.join(queue);
    std::optional<Image> result;
    if (!out.is_none())
        result.emplace("out", out, Access::write, form).join(queue);
    Chain chain(steps, source, channels_of(form.order), result ? &result->view : nullptr, queue);
    if (!result)
        result.emplace(Image::make(source.kind(), chain.result, form));
    Call call(workers, settings, queue);
    use(call, chain, result->view);
    return std::move(*result);
}

Image run_steps(Workers &workers, const std::vector<Step> &steps, const Settings &settings,
                const Image &source, nb::handle out)
{
    return with_chain(workers, steps, settings, source, out,
                      [&](Call &call, const Chain &chain, const pxw_image &result) {
                          call.run(chain, source.view, result);
                      });
}

static Settings read_settings(Keywords &keywords)
{
    Settings settings;
    settings.read_input(keywords);
    settings.read_output(keywords);
    settings.read_device(keywords);
    return settings;
}

static nb::object run_step(const char *name, nb::handle image, nb::handle out, nb::dict options)
{
    Keywords keywords(name, options);
    std::vector<Step> steps;
    steps.emplace_back(name, keywords);
    Settings settings = read_settings(keywords);
    keywords.finish();
    return run_steps(common_workers(), steps, settings, settings.source(image), out).object;
}

static nb::object permutation(nb::handle image, nb::handle out, nb::dict options)
{
    Keywords keywords("permutation", options);
    std::vector<Step> steps;
    Value &indices = steps.emplace_back("sort", keywords).permutation;
    Settings settings = read_settings(keywords);
    keywords.finish();
    if (indices)
        wrong_type("permutation() takes its array as out");
    Image source = settings.source(image);
    indices = {"out", nb::borrow(out)};
    if (out.is_none())
        indices.object = Array(source.kind(), permutation_layout(source)).object;
    run_steps(common_workers(), steps, settings, source, nb::none());
    return indices.object;
}

class Plan
{
  public:
    explicit Plan(nb::dict options) : workers(true)
    {
        Keywords keywords("Plan", options);
        settings = read_settings(keywords);
        keywords.read("expected_runs", workers.params.expected_runs);
        keywords.read("layout", workers.params.layout,
                      {{"auto", PXW_LAYOUT_AUTO},
                       {"interleaved", PXW_INTERLEAVED},
                       {"padded", PXW_PADDED},
                       {"planar", PXW_PLANAR}});
        keywords.finish();
    }

    Plan(const Plan &) = delete;

    void update(nb::tuple given)
    {
        auto read = std::make_shared<std::vector<Step>>();
        for (nb::handle step : given) {
            nb::str name(step.attr("name"));
            nb::dict options(step.attr("options"));
            Keywords keywords(name.c_str(), options);
            read->emplace_back(name.c_str(), keywords);
            keywords.finish();
        }
        steps = std::move(read);
    }

    nb::object run(nb::handle image, nb::handle out)
    {
        return run_steps(workers, *Steps(steps), settings, settings.source(image), out).object;
    }

    nb::str explain(nb::handle image, nb::handle out)
    {
        Image source = settings.source(image);
        nb::str text;
        with_chain(workers, *Steps(steps), settings, source, out,
                   [&](Call &call, const Chain &chain, const pxw_image &result) {
                       text = call.explain(chain, source.view, result);
                   });
        return text;
    }

  private:
    /* A run holds a copy, since another thread may update the plan meanwhile. */
    using Steps = std::shared_ptr<const std::vector<Step>>;

    Steps steps = std::make_shared<std::vector<Step>>();
    Settings settings;
    Workers workers;
};

void define_plans(nb::module_ &module)
{
    auto any = nb::arg().none();
    module.def("run_step", run_step, nb::arg(), any, any, nb::arg());
    module.def("permutation", permutation, any, any, nb::arg());
    nb::class_<Plan>(module, "Plan")
        .def(nb::init<nb::dict>())
        .def("update", &Plan::update)
        .def("run", &Plan::run, any, any)
        .def("explain", &Plan::explain, any, any);
}
