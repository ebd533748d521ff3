/* Maps that change what a pixel is: YUV, channels, bf16, curves and levels, and lists of buffers.
 * Each stands beside a copy of the bytes that it has to move, and is held to the CPU's bits. */
#include "tools/bench/gpu/forms.cuh"
#include "tools/bench/gpu/peers.cuh"

#include <cstring>

namespace
{

struct conversion {
    const char *name;
    form from, to;
    double target;
    pxw_scale_params params;
    contender npp;
    int reads = 1;
};

/* Whether `run` leaves in `result` what the CPU makes of `source`, to within a step or so. */
bool gives_the_cpus_result(const conversion &work, const held_image &source,
                           const held_image &result, const std::function<void()> &run,
                           int tolerance)
{
    auto on_host = [&](form form) {
        return form.make(source.width, source.height, source.count, PXW_HOST);
    };
    held_image input = on_host(work.from), expected = on_host(work.to), got = on_host(work.to);
    need(cudaMemset(result.bytes.get(), 0, size_of(result)));
    run();
    need(cudaMemcpy(input.bytes.get(), source.bytes.get(), size_of(input), cudaMemcpyDefault));
    need(cudaMemcpy(got.bytes.get(), result.bytes.get(), size_of(got), cudaMemcpyDefault));
    need(pxw_scale(bench.cpu, &input, &expected, &work.params), bench.cpu);
    return std::equal(got.bytes.get(), got.bytes.get() + size_of(got), expected.bytes.get(),
                      [=](uint8_t a, uint8_t b) { return abs(a - b) <= tolerance; });
}

void add_conversion(const conversion &work)
{
    if (!is_wanted(work.name))
        return;
    constexpr int TURNS = 3;
    held_image input = picture(WIDTH_8K, HEIGHT_8K), from[TURNS], to[TURNS];
    for (int turn = 0; turn < TURNS; turn++) {
        from[turn] = work.from.make(WIDTH_8K, HEIGHT_8K, 1, PXW_CUDA);
        to[turn] = work.to.make(WIDTH_8K, HEIGHT_8K, 1, PXW_CUDA);
        need(pxw_convert(bench.gpu, turn ? &from[0] : &input, &from[turn]));
    }
    auto plan = chain().then(work.params).plan(bench.gpu, from[0], to[0]);
    report_row row = {work.name,
                      0,
                      {{"copy", copy_seconds(work.reads * size_of(from[0]) + size_of(to[0]))}},
                      REPORT_SHARE,
                      work.target};
    auto time = [&](const contender &run, int tolerance) {
        row.wrong |= !gives_the_cpus_result(
            work, from[0], to[0], [&] { run(from[0], to[0]); }, tolerance);
        return gpu_seconds([&](int number) { run(from[number % TURNS], to[number % TURNS]); });
    };
    row.amount = time(
        [&](const pxw_image &source, const pxw_image &destination) {
            need(pxw_plan_run(plan.get(), &source, &destination));
        },
        0);
    if (work.npp && !bench.alone)
        row.peer[1] = {"NPP", time(work.npp, 3), true};
    report_add(&bench.out, &row);
}

void add_separate_buffers()
{
    constexpr int SIDE = 224, IMAGES = 256, TURNS = 4;
    const conversion work = {"256 separate 224x224 buffers to f16 NCHW", RGB, planes_of(PXW_F16),
                             0.85, normalisation(PXW_F16)};
    if (!is_wanted(work.name))
        return;
    held_image whole = picture(WIDTH_8K, HEIGHT_8K),
               together = RGB.make(SIDE, SIDE, IMAGES, PXW_CUDA);
    need(cudaMemcpy(together.bytes.get(), whole.bytes.get(), size_of(together), cudaMemcpyDefault));
    std::vector<held_image> held, to;
    for (int i = 0; i < TURNS * IMAGES; i++) {
        held.push_back(RGB.make(SIDE, SIDE, 1, PXW_CUDA));
        need(cudaMemcpy(held[i].bytes.get(), together.bytes.get() + i % IMAGES * size_of(held[i]),
                        size_of(held[i]), cudaMemcpyDefault));
    }
    while (to.size() < TURNS)
        to.push_back(work.to.make(SIDE, SIDE, IMAGES, PXW_CUDA));
    std::vector<pxw_image> views(held.begin(), held.end());
    auto plan =
        chain().then(work.params).plan(bench.gpu, pxw_view_batch(views.data(), IMAGES), to[0]);
    auto run = [&](int number) {
        pxw_image list = pxw_view_batch(&views[number % TURNS * IMAGES], IMAGES);
        need(pxw_plan_run(plan.get(), &list, &to[number % TURNS]));
    };
    report_row row = {work.name,
                      gpu_seconds(run),
                      {{"copy", copy_seconds(size_of(together) + size_of(to[0]))}},
                      REPORT_SHARE,
                      work.target};
    row.wrong = !gives_the_cpus_result(
        work, together, to[0], [&] { run(0); }, 0);
    report_add(&bench.out, &row);
}

} // namespace

void bench_conversions()
{
    report_table(&bench.out, "Video's layouts, channels, curves and levels at 7680x4320");
    pxw_scale_params plain;
    pxw_scale_params_init(&plain, sizeof plain);
    pxw_scale_params normalised = normalisation(PXW_TYPE_AUTO), filled = plain, decoded = plain,
                     encoded = plain, linear = gains(), levels = plain;
    filled.fill_nan = decoded.from_srgb = encoded.to_srgb = true;
    linear.from_srgb = linear.to_srgb = levels.levels = true;
    levels.low_percent = 1, levels.high_percent = 99;
    const form f32 = planes_of(PXW_F32), f16 = planes_of(PXW_F16), bf16 = planes_of(PXW_BF16);
    const conversion all[] = {
        {"NV12 to RGB", NV12, RGB, 0.85, plain, npp_from_nv12()},
        {"NV12 to normalised f16 planes", NV12, f16, 0.85, normalised},
        {"NV12 to normalised bf16 planes", NV12, bf16, 0.85, normalised},
        {"NV12 to normalised f32 planes", NV12, f32, 0.85, normalised},
        {"I420 to RGB", I420, RGB, 0.85, plain},
        {"P010 to RGB u16", P010, {PXW_RGB, PXW_U16}, 0.85, plain},
        {"P010 to RGB u8", P010, RGB, 0.85, plain},
        {"P010 to normalised f16 planes", P010, f16, 0.85, normalised},
        {"RGB to NV12", RGB, NV12, 0.85, plain},
        {"f16 planes to NV12", f16, NV12, 0.85, plain},
        {"f32 planes to P010", f32, P010, 0.85, plain},
        {"BGRA to RGB planes", BGRA, planes_of(PXW_U8), 0.92, plain},
        {"RGB to BGRA", RGB, BGRA, 0.92, plain, npp_to_bgra()},
        {"gray to RGB", GRAY, RGB, 0.92, plain},
        {"RGB to gray", RGB, GRAY, 0.92, plain},
        {"RGB to normalised bf16 planes", RGB, bf16, 0.92, normalised},
        {"fill NaN in f32", f32, f32, 0.92, filled},
        {"fill NaN in f16", f16, f16, 0.92, filled},
        {"sRGB u8 to linear f32 planes", RGB, f32, 0.9, decoded},
        {"sRGB u8 to linear f16 planes", RGB, f16, 0.9, decoded},
        {"linear f32 planes to sRGB u8", f32, RGB, 0.75, encoded},
        {"linear f16 planes to sRGB u8", f16, RGB, 0.75, encoded},
        {"gains on the light of sRGB u8", RGB, RGB, 0, linear},
        {"levels of RGB u8 (the copy is of two reads and a write)", RGB, RGB, 0.85, levels, {}, 2},
    };
    for (const conversion &work : all)
        add_conversion(work);
    add_separate_buffers();
}
