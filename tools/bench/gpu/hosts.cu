/* Images in host memory: how fast they cross to the card, and how well `auto` chooses for them. */
#include "tools/bench/gpu/bench.cuh"
#include "tools/timing/timing.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <thread>

namespace
{

/* A shared host's speed drifts, so rivals take turns. Each gets the median of its turns. */
std::vector<double> seconds_in_turns(const std::vector<numbered_work> &rivals)
{
    constexpr int TURNS = 5, RUNS_A_TURN = 7;
    constexpr std::chrono::milliseconds UNTIL_THREADS_SLEEP(1);
    std::vector<std::array<double, TURNS>> turns(rivals.size());
    for (int turn = 0; turn < TURNS; turn++) {
        for (size_t i = 0; i < rivals.size(); i++) {
            std::this_thread::sleep_for(UNTIL_THREADS_SLEEP);
            turns[i][turn] = wall_seconds(rivals[i], RUNS_A_TURN);
        }
    }
    std::vector<double> seconds;
    for (auto &own : turns)
        seconds.push_back(median_of(own.data(), TURNS));
    return seconds;
}

/* A whole call, from an image in one layout and memory to another. */
struct host_call {
    pxw_context *context;
    held_image source, destination;
    std::shared_ptr<pxw_plan> plan;
    std::string choice;

    host_call(pxw_context *on, const chain &work, const pxw_image &input, const pxw_image &result,
              pxw_layout layout, pxw_memory where = PXW_HOST)
        : context(on), source(make_image(input, layout, where)),
          destination(make_image(result, layout, where)), plan(work.plan(on, source, destination)),
          choice(pxw_plan_device(plan.get()) == PXW_DEVICE_CPU ? "cpu " : "cuda ")
    {
        choice += name_of(layout);
        need(pxw_convert(bench.cpu, &input, &source), bench.cpu);
    }

    void operator()(int) const
    {
        need(pxw_plan_run(plan.get(), &source, &destination), context);
    }
};

numbered_work plain_copy(const allocation &to, const allocation &from, size_t bytes)
{
    return [=](int) { need(cudaMemcpy(to.get(), from.get(), bytes, cudaMemcpyDefault)); };
}

/* What the link gives with nothing else to do. */
numbered_work copy_both_ways(size_t bytes)
{
    allocation on_card = allocate(2 * bytes), on_host = allocate(2 * bytes, PXW_PINNED);
    cudaStream_t stream;
    need(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    std::shared_ptr<CUstream_st> down(stream, cudaStreamDestroy);
    return [=](int) {
        need(cudaMemcpyAsync(on_card.get(), on_host.get(), bytes, cudaMemcpyDefault));
        need(cudaMemcpyAsync(on_host.get() + bytes, on_card.get() + bytes, bytes, cudaMemcpyDefault,
                             down.get()));
        need(cudaDeviceSynchronize());
    };
}

struct named_chain {
    const char *name;
    chain work;
    pxw_type type;
};

std::vector<named_chain> regret_chains()
{
    pxw_sort_params rows = sort_along(PXW_ALONG_ROWS), image = sort_along(PXW_ALONG_IMAGE);
    pxw_sort_params columns = sort_along(PXW_ALONG_COLUMNS), by_hue = rows, by_channel = rows;
    by_hue.key = PXW_KEY_HUE;
    by_channel.each_channel = true;
    return {
        {"scale", chain().then(gains()), PXW_U8},
        {"scale red", chain().then(red_gain()), PXW_U8},
        {"normalise", chain().then(normalisation(PXW_F32)), PXW_F32},
        {"sort image", chain().then(image), PXW_U8},
        {"sort rows", chain().then(rows), PXW_U8},
        {"sort columns", chain().then(columns), PXW_U8},
        {"sort at 30 degrees", chain().then(sort_along(PXW_ALONG_ANGLE, 30)), PXW_U8},
        {"sort threshold rows", chain().then(with_threshold(rows)), PXW_U8},
        {"sort rows by hue", chain().then(by_hue), PXW_U8},
        {"sort each channel", chain().then(by_channel), PXW_U8},
        {"scale, sort rows, sort columns", chain().then(gains()).then(rows).then(columns), PXW_U8},
        {"normalise, sort image", chain().then(normalisation(PXW_F32)).then(image), PXW_F32}};
}

/* Returns the time of `auto` over that of the best forced choice. */
double add_regret(pxw_context *automatic, const std::string &name, const named_chain &job,
                  const pxw_image &input)
{
    held_image expected = result_on_cpu(job.work, input, job.type);
    std::vector<host_call> calls;
    for (pxw_context *context : {bench.cpu, bench.gpu})
        for (pxw_layout layout : {PXW_INTERLEAVED, PXW_PADDED, PXW_PLANAR})
            calls.emplace_back(context, job.work, input, expected, layout);
    pxw_plan_params params = job.work.params();
    pxw_layout preferred;
    need(pxw_preferred_layout(automatic, &input, &params, &preferred), automatic);
    calls.emplace_back(automatic, job.work, input, expected, preferred);

    std::vector<double> seconds = seconds_in_turns({calls.begin(), calls.end()});
    for (const host_call &call : calls)
        check("pixweft on host images", call.destination, expected);
    size_t best = std::min_element(seconds.begin(), seconds.end() - 1) - seconds.begin();
    std::string work = name + ": " + calls.back().choice;
    report_row row = {work.c_str(),
                      seconds.back(),
                      {{calls[best].choice.c_str(), seconds[best]}},
                      REPORT_TIME,
                      1.5};
    report_add(&bench.out, &row);
    return seconds.back() / seconds[best];
}

} // namespace

void bench_transfers()
{
    report_table(&bench.out,
                 "Scale of a host image on the GPU, RGB u8 at 7680x4320, there and back");
    chain work = chain().then(gains());
    held_image input = picture(WIDTH_8K, HEIGHT_8K), expected = result_on_cpu(work, input, PXW_U8);
    size_t bytes = sample_bytes(input);
    allocation on_card = allocate(bytes);
    for (pxw_memory where : {PXW_PINNED, PXW_HOST}) {
        allocation on_host = allocate(bytes, where);
        host_call call(bench.gpu, work, input, expected, PXW_INTERLEAVED, where);
        std::vector<numbered_work> rivals = {call, plain_copy(on_card, on_host, bytes),
                                             plain_copy(on_host, on_card, bytes)};
        if (where == PXW_PINNED)
            rivals.push_back(copy_both_ways(bytes));
        std::vector<double> seconds = seconds_in_turns(rivals);
        check("pixweft on host images", call.destination, expected);
        double ours = seconds[0], up = seconds[1], down = seconds[2];
        report_row pinned = {"pinned memory",
                             ours,
                             {{"cudaMemcpy up", up, up < down},
                              {"cudaMemcpy down", down, down <= up},
                              {"both at once", seconds.back(), true}},
                             REPORT_SHARE,
                             0.8};
        report_row pageable = {
            "pageable memory", ours, {{"cudaMemcpy up and down", up + down}}, REPORT_SPEED_UP, 2};
        report_add(&bench.out, where == PXW_PINNED ? &pinned : &pageable);
    }
}

void bench_regret()
{
    report_table(
        &bench.out,
        "What `auto` chose for host RGB u8 with CUDA started, beside the best forced choice");
    pxw_context *automatic = pxw_context_create();
    const char *started;
    need(pxw_set_threads(automatic, 0), automatic);
    need(pxw_gpu_name(automatic, &started), automatic);
    double log_sum = 0;
    int cells = 0;
    for (auto [width, height] :
         {std::pair(640, 360), std::pair(1920, 1080), std::pair(3840, 2160)}) {
        held_image input = picture(width, height);
        for (const named_chain &job : regret_chains()) {
            std::string name =
                job.name + (", " + std::to_string(width)) + "x" + std::to_string(height);
            if (is_wanted(name)) {
                log_sum += log(add_regret(automatic, name, job, input));
                cells++;
            }
        }
    }
    report_row mean = {"geometric mean, for each second of the best",
                       exp(log_sum / std::max(cells, 1)),
                       {{"best", 1}},
                       REPORT_TIME,
                       1.1};
    report_add(&bench.out, &mean);
    pxw_context_destroy(automatic);
}
