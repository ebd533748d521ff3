#include "batches.h"

#include "loader.h"
#include "plans.h"

/* What the batches of one iterator share. Their plans may all be new, but need no new workers. */
struct Feed {
    explicit Feed(nb::dict options) : workers(std::make_shared<Workers>())
    {
        Keywords keywords("batches", options);
        keywords.read("threads", threads);
        loader = std::make_shared<Loader>(Loading(keywords), threads, true);
    }

    std::shared_ptr<Loader> loader;
    std::shared_ptr<Workers> workers;
    int32_t threads = 0;
};

/* For questions that touch no pixel. */
static Owned<pxw_context, pxw_context_destroy> new_context()
{
    Owned<pxw_context, pxw_context_destroy> context(pxw_context_create());
    if (!context)
        throw std::bad_alloc();
    return context;
}

static nb::list as_list(const std::vector<pxw_size> &sizes)
{
    nb::list list;
    for (const pxw_size &size : sizes)
        list.append(nb::make_tuple(size.width, size.height));
    return list;
}

class Batch
{
  public:
    Batch(const Feed &feed, nb::list files) : feed(feed), lot(feed.loader, files, false) {}

    nb::list sizes()
    {
        std::vector<pxw_size> sizes;
        for (const pxw_image &shape : lot.wait_for_shapes())
            sizes.push_back({shape.width, shape.height});
        return as_list(sizes);
    }

    /* Makes the files drafts for a plan of one resize, and gives the sizes that it makes of the
     * whole pictures. */
    nb::list draft(const Plan &plan)
    {
        const Step &resize = plan.recipe.steps->front();
        pxw_written_step step = {resize.info, resize.values.data(), resize.values.size()};
        pxw_chain_params params;
        pxw_chain_params_init(&params, sizeof params);
        params.steps = &step;
        params.step_count = 1;
        auto context = new_context();
        std::vector<pxw_size> sizes;
        for (const pxw_image &shape : lot.wait_for_shapes()) {
            const pxw_chain *chain;
            if (pxw_status status =
                    pxw_chain_create(context.get(), nullptr, &shape, &params, &chain))
                fail(status, pxw_error(context.get()));
            sizes.push_back({chain->result.width, chain->result.height});
            pxw_chain_destroy(chain);
        }
        lot.draft(sizes);
        is_draft = true;
        return as_list(sizes);
    }

    /* Begins to decode what the plan needs, and keeps that as it is now. */
    void start(const Plan &plan)
    {
        const Loading &loading = feed.loader->loading;
        recipe = plan.recipe;
        Settings &settings = recipe.settings;
        if (!settings.input.axes)
            settings.input.axes =
                loading.settings.output.axes ? loading.settings.output.axes : PXW_AXES_HWC;
        settings.threads = settings.threads ? settings.threads : feed.threads;
        nb::list arrays = lot.allocate();
        /* The engines take as long for a part as for the whole. */
        std::vector<pxw_box> needed;
        if (!is_draft && !loading.uses_nvjpeg)
            needed = boxes_needed_of(settings.source(arrays));
        lot.decode(needed.empty() ? nullptr : needed.data());
    }

    nb::list images()
    {
        return lot.wait_for_arrays();
    }

    nb::object run(nb::list images)
    {
        feed.workers->params = recipe.params;
        nb::object result = run_steps(*feed.workers, *recipe.steps, recipe.settings,
                                      recipe.settings.source(images), nb::none())
                                .object;
        /* Their allocator watches only the stream on which they were made. */
        if (lot.queue.kind && !feed.loader->loading.current_queue().follows(lot.queue))
            lot.queue.kind->described.attr("synchronize")(lot.queue.gpu);
        return result;
    }

  private:
    const Feed feed;
    Lot lot;
    Recipe recipe;
    bool is_draft = false;

    /* Empty if the steps do not take the images as one list, or if the search for values that clip
     * will look at every pixel. Running the steps tells what is wrong with them. */
    std::vector<pxw_box> boxes_needed_of(const Image &source) const
    {
        if (lend_lists(*recipe.steps, source.view.count))
            return {};
        Queue queue;
        Chain chain(*recipe.steps, source, recipe.settings.result_form(source), nullptr, queue);
        auto context = new_context();
        if (chain.fit(context.get(), {}) != PXW_OK || chain.fitted->image_by_image ||
            chain.fitted->may_clip)
            return {};
        pxw_plan_params params = recipe.params;
        params.steps = chain.fitted->steps;
        params.step_count = chain.fitted->step_count;
        std::vector<pxw_box> boxes(size_t(source.view.count));
        if (pxw_source_boxes(context.get(), &source.view, &params, boxes.data()) != PXW_OK)
            return {};
        return boxes;
    }
};

void define_batches(nb::module_ &module)
{
    nb::class_<Feed>(module, "Feed").def(nb::init<nb::dict>());
    nb::class_<Batch>(module, "Batch")
        .def(nb::init<const Feed &, nb::list>())
        .def("sizes", &Batch::sizes)
        .def("draft", &Batch::draft)
        .def("start", &Batch::start)
        .def("images", &Batch::images)
        .def("run", &Batch::run);
}
