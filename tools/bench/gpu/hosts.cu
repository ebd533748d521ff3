/* Images in host memory: how fast they cross to the card, and how well `auto` chooses for them. */
#include "tools/bench/gpu/bench.cuh"

#include <cmath>

namespace
{

constexpr int HOST_RUNS = 21;

/* Whole calls by the clock, from an image in this layout and memory to another. */
double host_seconds(pxw_context *context, const chain &work, const pxw_image &input,
                    const pxw_image &expected, pxw_layout layout, pxw_memory where = PXW_HOST)
{
    held_image source = make_image(input, layout, where);
    held_image destination = make_image(expected, layout, where);
    need(pxw_convert(bench.cpu, &input, &source), bench.cpu);
    auto plan = work.plan(context, source, destination);
    double seconds = wall_seconds(
        [&](int) { need(pxw_plan_run(plan.get(), &source, &destination), context); }, HOST_RUNS);
    check("pixweft on host images", destination, expected);
    return seconds;
}

double memcpy_seconds(const allocation &to, const allocation &from, size_t bytes)
{
    return wall_seconds(
        [&](int) { need(cudaMemcpy(to.get(), from.get(), bytes, cudaMemcpyDefault)); }, HOST_RUNS);
}

/* What the link gives with nothing else to do. */
double duplex_seconds(size_t bytes)
{
    allocation on_card = allocate(2 * bytes), on_host = allocate(2 * bytes, PXW_PINNED);
    cudaStream_t up, down;
    need(cudaStreamCreate(&up));
    need(cudaStreamCreate(&down));
    double seconds = wall_seconds(
        [&](int) {
            need(cudaMemcpyAsync(on_card.get(), on_host.get(), bytes, cudaMemcpyDefault, up));
            need(cudaMemcpyAsync(on_host.get() + bytes, on_card.get() + bytes, bytes,
                                 cudaMemcpyDefault, down));
            need(cudaDeviceSynchronize());
        },
        HOST_RUNS);
    need(cudaStreamDestroy(up));
    need(cudaStreamDestroy(down));
    return seconds;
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
    double best = INFINITY;
    std::string winner;
    for (pxw_context *context : {bench.cpu, bench.gpu}) {
        for (pxw_layout layout : {PXW_INTERLEAVED, PXW_PADDED, PXW_PLANAR}) {
            if (double seconds = host_seconds(context, job.work, input, expected, layout);
                seconds < best) {
                best = seconds;
                winner = (context == bench.cpu ? "cpu " : "cuda ") + std::string(name_of(layout));
            }
        }
    }
    pxw_plan_params params = job.work.params();
    pxw_layout layout;
    need(pxw_preferred_layout(automatic, &input, &params, &layout), automatic);
    bool on_cpu =
        pxw_plan_device(job.work.plan(automatic, input, expected).get()) == PXW_DEVICE_CPU;
    std::string work = name + (on_cpu ? ": cpu " : ": cuda ") + name_of(layout);
    report_row row = {work.c_str(),
                      host_seconds(automatic, job.work, input, expected, layout),
                      {{winner.c_str(), best}},
                      REPORT_TIME,
                      1.5};
    report_add(&bench.out, &row);
    return row.amount / best;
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
        double down = memcpy_seconds(on_host, on_card, bytes),
               up = memcpy_seconds(on_card, on_host, bytes);
        double ours = host_seconds(bench.gpu, work, input, expected, PXW_INTERLEAVED, where);
        report_row pinned = {
            "pinned memory",
            ours,
            {{"cudaMemcpy up", up, up < down},
             {"cudaMemcpy down", down, down <= up},
             {"both at once", where == PXW_PINNED ? duplex_seconds(bytes) : 0, true}},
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
