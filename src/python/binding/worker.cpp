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

/* All that a plan depends on. */
static void append_outline(std::string &bytes, const pxw_image &view)
{
    const pxw_channel &first = view.channel[0];
    append_bytes(bytes, std::array<int64_t, 10>{view.width, view.height, view.channels, view.type,
                                                view.memory, view.count, view.images != nullptr,
                                                first.pixel_stride, first.row_stride, view.gpu});
    append_bytes(bytes, view.yuv);
}

/* Makes the latest plan one for this chain. Returns whether an older one could serve. */
bool Call::prepare(const Chain &chain, const pxw_image &source, const pxw_image &destination)
{
    std::string outline;
    outline.reserve(256);
    append_outline(outline, source);
    append_outline(outline, destination);
    append_bytes(outline, std::array<int, 3>{worker().device, worker().gpu, queue.gpu});
    outline += chain.outline;

    std::list<Workers::Prepared> &plans = worker().plans;
    auto found = std::find_if(plans.begin(), plans.end(),
                              [&](const Workers::Prepared &old) { return old.outline == outline; });
    bool reused = found != plans.end();
    if (reused) {
        plans.splice(plans.begin(), plans, found);
        if (found->values == chain.values)
            return true;
    }

    pxw_plan_params params = workers.params;
    params.steps = chain.steps.data();
    params.step_count = chain.steps.size();
    params.callers_scratch = managed;
    pxw_plan *plan = reused ? found->plan.get() : nullptr;
    check(worker().unlocked([&] {
        pxw_status status =
            reused ? pxw_plan_update(plan, params.steps, params.step_count)
                   : pxw_plan_create(worker().context.get(), &source, &destination, &params, &plan);
        if (status != PXW_OK)
            return status;
        if (!reused)
            plans.push_front({std::move(outline),
                              {},
                              decltype(found->plan)(plan),
                              0,
                              managed && workers.of_plan});
        plans.front().values = chain.values;
        plans.front().scratch = nullptr;
        plans.front().bytes_held = chain.table_size + (managed ? 0 : pxw_plan_scratch_size(plan));
        return status;
    }));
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
    return worker().unlocked([&] { return pxw_plan_run(plan, &source, &destination); });
}

void Call::run(const Chain &chain, const pxw_image &source, const pxw_image &destination)
{
    bool reused = prepare(chain, source, destination);
    pxw_status status = run_latest(source, destination);
    /* These images may overlap in a way that the older plan was not made for. */
    if (status == PXW_ERROR_ARGUMENT && reused) {
        worker().plans.front().outline.clear();
        prepare(chain, source, destination);
        status = run_latest(source, destination);
    }
    check(status);
    finish();
}

nb::str Call::explain(const Chain &chain, const pxw_image &source, const pxw_image &destination)
{
    prepare(chain, source, destination);
    return nb::str(pxw_plan_explain(worker().plans.front().plan.get()));
}
