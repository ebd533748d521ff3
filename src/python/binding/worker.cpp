#include "worker.h"

#include <algorithm>

/* What a worker keeps between calls. */
constexpr size_t MOST_PLANS = 8, MOST_BYTES = 256 << 20, MOST_GPU_SCRATCH = 16 << 20;

Workers &common_workers()
{
    /* Never destroyed: at exit, CUDA may be gone, and daemon threads still at work. */
    static Workers &workers = *new Workers;
    return workers;
}

void Call::check(pxw_status status)
{
    if (status != PXW_OK)
        fail(status, pxw_error(worker().context.get()));
}

void Call::take_worker(int32_t threads)
{
    auto found =
        std::find_if(workers.idle.begin(), workers.idle.end(), [&](const Workers::Worker &idle) {
            return idle.threads == threads && idle.managed == managed;
        });
    if (found != workers.idle.end())
        return taken.splice(taken.end(), workers.idle, found);
    Workers::Worker &worker = taken.emplace_back();
    worker.threads = threads;
    worker.managed = managed;
    worker.context.reset(pxw_context_create());
    if (!worker.context)
        throw std::bad_alloc();
    pxw_set_progress(worker.context.get(), Unlocked::on_progress, &worker.unlocked);
    check(pxw_set_threads(worker.context.get(), threads));
    if (managed)
        check(pxw_set_allocator(worker.context.get(), Lender::allocate, Lender::release,
                                &worker.lender));
}

Call::Call(Workers &workers, const Settings &settings, const Queue &queue)
    : workers(workers), queue(queue), managed(queue.is_managed())
{
    if (queue.gpu >= 0 && settings.gpu >= 0 && settings.gpu != queue.gpu)
        wrong_value("device is cuda:%d, but the arrays are on cuda:%d", settings.gpu, queue.gpu);
    take_worker(settings.threads);
    pxw_context *context = worker().context.get();
    pxw_device device = settings.device;
    int gpu = std::max({settings.gpu, queue.gpu, 0});
    if (device != worker().device || gpu != worker().gpu)
        check(worker().unlocked([=] { return pxw_set_device(context, device, gpu); }));
    worker().device = device;
    worker().gpu = gpu;
    where = {device, gpu, queue.gpu};
    pxw_set_stream(context, queue.stream);
    worker().lender.serve(queue);
}

Call::~Call()
{
    forget_old_plans();
    workers.idle.splice(workers.idle.begin(), taken);
}

void Call::forget_old_plans()
{
    size_t count = 0, bytes = 0;
    worker().plans.remove_if([&](const Workers::Prepared &prepared) {
        if (prepared.lasts)
            return false;
        bool stays = count == 0 && workers.of_plan;
        stays |= count < MOST_PLANS && bytes + prepared.bytes_held <= MOST_BYTES;
        count += stays;
        bytes += stays ? prepared.bytes_held : 0;
        return !stays;
    });
}

/* Another library might use its arrays on any stream, or free them. */
void Call::finish()
{
    if (queue.kind && !managed)
        check(worker().unlocked([&] { return pxw_synchronize(worker().context.get()); }));
}

/* The library cannot be left by an exception, which a warning may become. */
template <class Work>
void Call::heed_warnings(Work work)
{
    std::vector<std::string> warnings;
    auto keep = [](void *user, const char *message) {
        static_cast<decltype(warnings) *>(user)->push_back(message);
    };
    check(worker().unlocked([&] { return work(pxw_front_end{false, keep, &warnings}, warnings); }));
    for (const std::string &warning : warnings)
        warn("%s", warning.c_str());
}

/* Pixels are looked at only on the host, where that waits for no stream. */
const pxw_chain &Call::fit(Chain &chain)
{
    pxw_context *context = worker().context.get();
    if (!chain.fitted)
        heed_warnings([&](const pxw_front_end &front_end, const auto &warnings) {
            pxw_status status = chain.fit(context, front_end);
            if (status != PXW_OK)
                return status;
            bool may_clip = chain.fitted->may_clip && chain.source.memory != PXW_CUDA;
            if (may_clip)
                pxw_warn_of_clipping(context, &front_end, chain.fitted.get(), &chain.source);
            chain.warn_of_images(front_end);
            chain.needs_fitting = !warnings.empty() || (may_clip && !workers.of_plan) ||
                                  has_several_sizes(chain.source) || chain.fitted->sizes;
            return status;
        });
    return *chain.fitted;
}

/* Makes the latest plan one that has served this very request, if there is one. */
bool Call::recall(const Chain &chain)
{
    std::list<Workers::Prepared> &plans = worker().plans;
    auto found = std::find_if(plans.begin(), plans.end(), [&](const Workers::Prepared &old) {
        return old.request == chain.request && old.where == where;
    });
    if (found == plans.end())
        return false;
    plans.splice(plans.begin(), plans, found);
    return true;
}

pxw_image Call::result_shape(Chain &chain)
{
    if (chain.fitted || !recall(chain)) {
        const pxw_chain &fitted = fit(chain);
        chain.effects = {fitted.recolours, fitted.moves};
        return fitted.result;
    }
    chain.effects = worker().plans.front().effects;
    if (chain.has_arrays() && !workers.of_plan)
        heed_warnings([&](const pxw_front_end &front_end, const auto &) {
            chain.warn_of_images(front_end);
            return PXW_OK;
        });
    return worker().plans.front().result;
}

/* Fails where the steps give other sizes than the plan was made for, as new boxes may. */
bool Call::update_latest(const Chain &chain)
{
    pxw_plan *plan = worker().plans.front().plan.get();
    return PXW_OK == worker().unlocked([&] {
        return pxw_plan_update(plan, chain.fitted->steps, chain.fitted->step_count);
    });
}

void Call::plan_anew(const Chain &chain, const pxw_image &destination, std::string outline)
{
    pxw_plan_params params = workers.params;
    params.steps = chain.fitted->steps;
    params.step_count = chain.fitted->step_count;
    params.callers_scratch = managed;
    /* Results of ever new sizes would pile up plans. */
    bool lasts = managed && workers.of_plan && !chain.is_part && !has_several_sizes(destination);
    check(worker().unlocked([&] {
        pxw_plan *plan;
        pxw_status status =
            pxw_plan_create(worker().context.get(), &chain.source, &destination, &params, &plan);
        if (status == PXW_OK)
            worker().plans.push_front(
                {std::move(outline), {}, decltype(Workers::Prepared::plan)(plan), 0, lasts});
        return status;
    }));
}

/* Makes the latest plan one for this chain. Returns whether an older one could serve. */
bool Call::prepare(Chain &chain, const pxw_image &destination)
{
    if (!chain.fitted && recall(chain))
        return true;
    std::string outline;
    append_outline(outline, chain.source);
    append_outline(outline, destination);
    append_bytes(outline, where);
    append_bytes(outline, fit(chain).outline);

    std::list<Workers::Prepared> &plans = worker().plans;
    auto found = std::find_if(plans.begin(), plans.end(),
                              [&](const Workers::Prepared &old) { return old.outline == outline; });
    bool reused = found != plans.end();
    if (reused)
        plans.splice(plans.begin(), plans, found);
    if (!reused || found->values != chain.values()) {
        reused = reused && update_latest(chain);
        if (!reused)
            plan_anew(chain, destination, std::move(outline));
        Workers::Prepared &latest = plans.front();
        latest.values = chain.values();
        latest.scratch = nullptr;
        latest.bytes_held =
            chain.fitted->table_size + (managed ? 0 : pxw_plan_scratch_size(latest.plan.get()));
    }
    plans.front().request = chain.needs_fitting ? "" : chain.request;
    plans.front().where = where;
    plans.front().result = chain.fitted->result;
    plans.front().effects = {chain.fitted->recolours, chain.fitted->moves};
    return reused;
}

/* Runs may share scratch only if they follow each other. A graph's may run on any stream. */
Workers::Scratch Call::find_scratch(size_t size)
{
    bool may_share = !queue.stream || !nb::cast<bool>(queue.kind->is_capturing(queue.gpu));
    Workers::Scratch &kept = worker().scratch;
    if (may_share && kept.size >= size && queue.follows(kept.queue))
        return kept;
    auto [array, memory] = allocate_bytes(queue, size);
    Workers::Scratch made = {array, memory, size, queue};
    if (may_share && size <= MOST_GPU_SCRATCH)
        kept = made;
    return made;
}

pxw_status Call::run_latest(const pxw_image &source, const pxw_image &destination)
{
    Workers::Prepared &latest = worker().plans.front();
    pxw_plan *plan = latest.plan.get();
    size_t size = managed ? pxw_plan_scratch_size(plan) : 0;
    Workers::Scratch scratch = size ? find_scratch(size) : Workers::Scratch{};
    if (scratch.memory != latest.scratch)
        check(pxw_plan_set_scratch(plan, scratch.memory, size));
    latest.scratch = scratch.memory;
    pxw_status status =
        worker().unlocked([&] { return pxw_plan_run(plan, &source, &destination); });
    /* Larger images than any before have shown the plan that it needs more. */
    bool wants_more = status != PXW_OK && managed && pxw_plan_scratch_size(plan) > size;
    return wants_more ? run_latest(source, destination) : status;
}

void Call::run(Chain &chain, const pxw_image &destination)
{
    bool reused = prepare(chain, destination);
    pxw_status status = run_latest(chain.source, destination);
    /* These images may overlap, or need scratch, in a way that the older plan was not made for. */
    if (status == PXW_ERROR_ARGUMENT && reused) {
        worker().plans.front().outline.clear();
        worker().plans.front().request.clear();
        prepare(chain, destination);
        status = run_latest(chain.source, destination);
    }
    check(status);
    finish();
}

nb::str Call::explain(Chain &chain, const pxw_image &destination)
{
    prepare(chain, destination);
    return nb::str(pxw_plan_explain(worker().plans.front().plan.get()));
}
