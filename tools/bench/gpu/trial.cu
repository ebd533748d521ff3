/* Timing a piece of work, and checking what it made. */
#include "tools/bench/gpu/bench.cuh"
#include "tools/timing/timing.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace
{

struct work_pair {
    const numbered_work &run, &prepare;
};

timed_work timed(work_pair &pair, int runs)
{
    auto run = [](void *data, int number) { static_cast<work_pair *>(data)->run(number); };
    auto prepare = [](void *data, int number) { static_cast<work_pair *>(data)->prepare(number); };
    return {run, pair.prepare ? +prepare : nullptr, &pair, runs};
}

template <class Sample>
bool are_close(const pxw_image &result, const pxw_image &expected, double tolerance)
{
    auto *got = static_cast<const Sample *>(result.channel[0].data);
    return std::equal(got, got + pixel_count(result) * result.channels,
                      static_cast<const Sample *>(expected.channel[0].data),
                      [=](double a, double b) { return std::abs(a - b) <= tolerance; });
}

} // namespace

size_t turns_for(size_t bytes)
{
    int cache;
    need(cudaDeviceGetAttribute(&cache, cudaDevAttrL2CacheSize, 0));
    return std::clamp<size_t>(8 * size_t(cache) / bytes + 1, 2, TIMING_MOST_RUNS);
}

double gpu_seconds(const numbered_work &run, const numbered_work &prepare, int runs)
{
    work_pair pair = {run, prepare};
    timed_work work = timed(pair, runs);
    return seconds_on_gpu(&work);
}

double wall_seconds(const numbered_work &run, int runs)
{
    numbered_work nothing;
    work_pair pair = {run, nothing};
    timed_work work = timed(pair, runs);
    return seconds_by_clock(&work);
}

double copy_seconds(size_t bytes)
{
    std::vector<allocation> from(turns_for(bytes)), to(from.size());
    for (size_t i = 0; i < from.size(); i++) {
        from[i] = allocate(bytes / 2);
        to[i] = allocate(bytes / 2);
        need(cudaMemset(from[i].get(), 0x5A, bytes / 2));
    }
    return gpu_seconds([&](int number) {
        size_t turn = number % from.size();
        copy_on_gpu(to[turn].get(), from[turn].get(), bytes / 2);
    });
}

held_image result_on_cpu(const chain &work, const pxw_image &input, pxw_type type)
{
    held_image result = make_image(with_type(input, type), PXW_INTERLEAVED, PXW_HOST);
    need(pxw_plan_run(work.plan(bench.cpu, input, result).get(), &input, &result), bench.cpu);
    return result;
}

void check(const std::string &who, const pxw_image &result, const pxw_image &expected,
           double tolerance)
{
    static held_image fetched;
    if (fetched.width != result.width || fetched.type != result.type ||
        fetched.channels != result.channels || pixel_count(fetched) != pixel_count(result))
        fetched = make_image(result, PXW_INTERLEAVED, PXW_HOST);
    pxw_context *context = result.memory == PXW_CUDA ? bench.gpu : bench.cpu;
    need(pxw_convert(context, &result, &fetched), context);
    bool right =
        memcmp(fetched.channel[0].data, expected.channel[0].data, sample_bytes(result)) == 0 ||
        (tolerance > 0 && (result.type == PXW_U8 ? are_close<uint8_t>(fetched, expected, tolerance)
                                                 : are_close<float>(fetched, expected, tolerance)));
    if (!right)
        errx(EXIT_FAILURE, "%s gave a wrong result", who.c_str());
}

trial::trial(std::string name, chain work, const pxw_image &input, const image_maker &source,
             const image_maker &destination)
    : name(std::move(name)), work(std::move(work)), input(input)
{
    /* Sized by one plane, which is all that some work touches. */
    for (size_t turn = turns_for(2 * sample_bytes(input) / input.channels); turn > 0; turn--) {
        sources.push_back(source());
        need(pxw_convert(bench.gpu, sources.size() == 1 ? &input : &sources[0], &sources.back()));
        destinations.push_back(destination ? destination() : sources.back());
    }
    expected = result_on_cpu(this->work, input, destinations[0].type);
}

double trial::time(const std::string &who, const contender &run, double tolerance)
{
    double seconds = gpu_seconds([&](int number) {
        run(sources[number % sources.size()], destinations[number % sources.size()]);
    });
    /* Once more from a known state, since the runs above may have been in place or another's. */
    pxw_scale_params blank = gains();
    std::fill_n(blank.gain, 4, 0);
    need(pxw_scale(bench.gpu, &destinations[0], &destinations[0], &blank));
    if (destinations[0].bytes == sources[0].bytes)
        need(pxw_convert(bench.gpu, &input, &sources[0]));
    run(sources[0], destinations[0]);
    check(who + " on '" + name + "'", destinations[0], expected, tolerance);
    return seconds;
}

double trial::time_pixweft()
{
    auto plan = work.plan(bench.gpu, sources[0], destinations[0]);
    return time("pixweft", [&](const pxw_image &source, const pxw_image &destination) {
        need(pxw_plan_run(plan.get(), &source, &destination));
    });
}
