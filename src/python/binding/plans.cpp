#include "plans.h"

#include "picture.h"
#include <optional>

/* A batch as single images, each with a chain of its own. */
struct Parts {
    std::list<Image> sources;
    std::list<pxw_image> outs;
    std::list<Chain> chains;

    void split(const std::vector<Step> &steps, const Settings &settings, const Image &source,
               const pxw_image *out, Queue &queue)
    {
        if (out && out->count != source.view.count)
            wrong_value("out has %d images, but image has %d", out->count, source.view.count);
        check_rows(steps, source.view.count);
        for (int32_t i = 0; i < source.view.count; i++) {
            const Image &one = sources.emplace_back(settings.source(source.object[i]));
            chains.emplace_back(steps, one, settings.result_form(one),
                                out ? &outs.emplace_back(image_of(*out, i)) : nullptr, queue, i);
        }
    }
};

static Image make_result(const Chain &chain, const pxw_image &shape, const Kind &kind,
                         const Form &form)
{
    const pxw_size *sizes = chain.fitted ? chain.fitted->sizes : nullptr;
    if (!sizes)
        return Image::make(kind, shape, form);
    std::vector<pxw_image> shapes(size_t(shape.count), shape);
    for (pxw_image &one : shapes) {
        one.width = sizes->width;
        one.height = sizes++->height;
        one.count = 1;
    }
    return Image::make(kind, shapes, form);
}

/* Finds or allocates the result, and hands it to `use` with the call and the chain; or each of its
 * images with theirs, if the library cannot take them together. */
template <class Use>
static Image with_chain(Workers &workers, const std::vector<Step> &steps, const Settings &settings,
                        const Image &source, nb::handle out, Use use)
{
    Form form = settings.result_form(source);
    for (const Step &step : steps)
        form.batch |= step.makes_batch;
    Queue queue;
    source.join(queue);
    std::optional<Image> result;
    if (!out.is_none())
        result.emplace("out", out, Access::write, form).join(queue);
    const pxw_image *given = result ? &result->view : nullptr;
    std::optional<Chain> whole;
    Parts parts;
    if (source.form.batch && lend_lists(steps, source.view.count))
        parts.split(steps, settings, source, given, queue);
    else
        whole.emplace(steps, source, form, given, queue);

    Call call(workers, settings, queue);
    if (whole) {
        pxw_image shape = call.result_shape(*whole);
        if (!whole->fitted || !whole->fitted->image_by_image) {
            if (!result)
                result.emplace(make_result(*whole, shape, source.kind(), form));
            use(call, *whole, result->view);
            return std::move(*result);
        }
        parts.split(steps, settings, source, given, queue);
    }
    std::vector<pxw_image> shapes;
    for (Chain &chain : parts.chains) {
        size_t index = shapes.size();
        const pxw_image &shape = shapes.emplace_back(call.result_shape(chain));
        /* The library would find this only after the earlier images have been written. */
        pxw_image room = given ? image_of(*given, int32_t(index)) : shape;
        if (room.width != shape.width || room.height != shape.height)
            wrong_value("out: image %zu has the size %dx%d, but its result has %dx%d", index,
                        room.width, room.height, shape.width, shape.height);
    }
    if (!result)
        result.emplace(Image::make(source.kind(), shapes, form));
    int32_t index = 0;
    for (Chain &chain : parts.chains)
        use(call, chain, image_of(result->view, index++));
    return std::move(*result);
}

Image run_steps(Workers &workers, const std::vector<Step> &steps, const Settings &settings,
                const Image &source, nb::handle out)
{
    Effects effects;
    Image result = with_chain(workers, steps, settings, source, out,
                              [&](Call &call, Chain &chain, const pxw_image &destination) {
                                  effects = chain.effects;
                                  call.run(chain, destination);
                              });
    result.object =
        inherit(result.object, source.object, result.view.alpha, effects, !out.is_none());
    return result;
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

/* (H, W), or (N, H, W) for a batch. */
static Layout indices_of(const pxw_image &view, bool batch)
{
    /* Signed, since PyTorch indexes with no other. Every index fits. */
    static const Element index = {Array::Code::Int, sizeof(int32_t), "int32"};
    Layout layout = {&index, gpu_of(view)};
    if (batch)
        layout.add_axis(size_t(view.count));
    layout.add_axis(size_t(view.height));
    layout.add_axis(size_t(view.width));
    return layout;
}

static nb::object room_for_indices(const Image &source, nb::handle out)
{
    if (is_list(out))
        return nb::borrow(out);
    if (out.is_none() && has_several_sizes(source.view)) {
        nb::list all;
        for (int32_t i = 0; i < source.view.count; i++)
            all.append(Array(source.kind(), indices_of(source.view.images[i], false)).object);
        return all;
    }
    Layout layout = indices_of(source.view, source.form.batch);
    if (out.is_none())
        return Array(source.kind(), layout).object;
    Array("out", out, Access::write).as_indices(layout.shape(), layout.gpu);
    return nb::borrow(out);
}

static nb::object permutation(nb::handle image, nb::handle out, nb::dict options)
{
    if (options.contains("permutation") && !options["permutation"].is_none())
        wrong_type("permutation() takes its array as out");
    Keywords keywords("permutation", options);
    std::vector<Step> steps;
    Step &sort = steps.emplace_back("sort", keywords);
    Settings settings = read_settings(keywords);
    keywords.finish();
    Image source = settings.source(image);
    nb::object indices = room_for_indices(source, out);
    sort.lent.push_back({pxw_option_named(sort.info, "--permutation"), {"out", indices}});
    run_steps(common_workers(), steps, settings, source, nb::none());
    return indices;
}

Plan::Plan(nb::dict options) : workers(true)
{
    Keywords keywords("Plan", options);
    recipe.settings = read_settings(keywords);
    keywords.read("expected_runs", workers.params.expected_runs);
    keywords.read("layout", workers.params.layout,
                  {{"auto", PXW_LAYOUT_AUTO},
                   {"interleaved", PXW_INTERLEAVED},
                   {"padded", PXW_PADDED},
                   {"planar", PXW_PLANAR}});
    keywords.finish();
    recipe.params = workers.params;
}

void Plan::update(nb::tuple given)
{
    auto read = std::make_shared<std::vector<Step>>();
    for (nb::handle step : given) {
        nb::str name(step.attr("name"));
        nb::dict options(step.attr("options"));
        Keywords keywords(name.c_str(), options);
        if (read->emplace_back(name.c_str(), keywords).info->last)
            wrong_value("%s cannot be a step of a plan", name.c_str());
        keywords.finish();
    }
    recipe.steps = std::move(read);
}

nb::object Plan::run(nb::handle image, nb::handle out)
{
    const Settings &settings = recipe.settings;
    return run_steps(workers, *Recipe::Steps(recipe.steps), settings, settings.source(image), out)
        .object;
}

nb::str Plan::explain(nb::handle image, nb::handle out)
{
    Image source = recipe.settings.source(image);
    nb::str text;
    with_chain(workers, *Recipe::Steps(recipe.steps), recipe.settings, source, out,
               [&](Call &call, Chain &chain, const pxw_image &result) {
                   text = call.explain(chain, result);
               });
    return text;
}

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
