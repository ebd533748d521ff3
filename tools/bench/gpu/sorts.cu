/* Sorts beside CUB and Thrust, and beside themselves on other pictures and sizes. */
#include "pixel/code.h"
#include "pixel/spans.h"
#include "tools/bench/gpu/peers.cuh"

#include <algorithm>

namespace
{

struct setting {
    held_image input;
    pxw_layout layout;
    std::string suffix;

    /* Runs `add_peers(row, trial)`, reports the row and returns our time, or 0 if not wanted. */
    double add(const std::string &work, const chain &steps, report_row row,
               const std::function<void(report_row &, trial &)> &add_peers = {}) const
    {
        if (!is_wanted(work + suffix))
            return 0;
        image_maker image = [&] { return make_image(input, layout); };
        trial trial(work + suffix, steps, input, image, image);
        row.work = trial.name.c_str();
        row.amount = trial.time_pixweft();
        if (add_peers)
            add_peers(row, trial);
        report_add(&bench.out, &row);
        return row.amount;
    }
};

report_row faster_by(double target, double aim)
{
    return {nullptr, 0, {}, REPORT_SPEED_UP, target, aim};
}

report_row within(double target, double aim, const char *name, double seconds)
{
    return {nullptr, 0, {{seconds > 0 ? name : nullptr, seconds}}, REPORT_TIME, target, aim};
}

/* Microseconds on an H100, which hold for 3840x2160. */
report_row limited(report_row row, const pxw_image &image, double limit, double aim)
{
    if (image.width == WIDTH_8K / 2)
        row.limit = limit * 1e-6, row.limit_aim = aim * 1e-6;
    return row;
}

segments rows_of(const pxw_image &image)
{
    segments rows;
    for (int y = 0; y < image.height; y++) {
        rows.begin.push_back(y * image.width);
        rows.end.push_back((y + 1) * image.width);
    }
    return rows;
}

/* Spans of one pixel are left out, which can only help the peer. */
segments spans_of(const pxw_image &image, const pxw_sort_params &params)
{
    auto *samples = static_cast<const uint8_t *>(image.channel[0].data);
    auto selected = [&](size_t i) {
        double level = integer_luminance(samples[3 * i], samples[3 * i + 1], samples[3 * i + 2]);
        return level >= rint(params.low * CODE_LARGEST_KEY) &&
               level <= rint(params.high * CODE_LARGEST_KEY);
    };
    segments spans;
    for (int row_end : rows_of(image).end) {
        for (int begin = row_end - image.width, end; begin < row_end; begin = end + 1) {
            for (end = begin; end < row_end && selected(end);)
                end++;
            if (end - begin > 1) {
                spans.begin.push_back(begin);
                spans.end.push_back(end);
            }
        }
    }
    return spans;
}

/* The CPU and the GPU each need an array of their own, and so a chain of their own. */
void sort_with_permutation(const setting &on, pxw_sort_params params, double without)
{
    std::string name = "RGB u8, rows with their permutation" + on.suffix;
    if (!is_wanted(name))
        return;
    image_maker image = [&] { return make_image(on.input, on.layout); };
    trial trial(name, chain().then(params), on.input, image, image);
    pxw_image shape = with_type(on.input, PXW_F32);
    shape.channels = 1;
    held_image indices = make_image(shape, PXW_INTERLEAVED),
               expected = make_image(shape, PXW_INTERLEAVED, PXW_HOST);
    params.permutation = static_cast<uint32_t *>(expected.channel[0].data);
    result_on_cpu(chain().then(params), on.input, PXW_U8);
    params.permutation = static_cast<uint32_t *>(indices.channel[0].data);
    auto plan = chain().then(params).plan(bench.gpu, trial.sources[0], trial.destinations[0]);
    report_row row = limited(within(0, 0, "our rows", without), on.input, 130, 90);
    row.work = name.c_str();
    row.amount = trial.time("pixweft", [&](const pxw_image &source, const pxw_image &destination) {
        need(pxw_plan_run(plan.get(), &source, &destination));
    });
    check(name, indices, expected);
    report_add(&bench.out, &row);
}

void sort_bytes(const setting &on)
{
    const pxw_image &shape = on.input;
    pxw_sort_params rows = sort_along(PXW_ALONG_ROWS);
    on.add("RGB u8, image", chain().then(sort_along(PXW_ALONG_IMAGE)), faster_by(1.15, 1.6),
           [&](report_row &row, trial &trial) {
               add_peer(row, trial, [&] { return coded_recipe(shape); });
               add_peer(
                   row, trial, [&] { return usual_recipe(shape); }, true);
               add_peer(
                   row, trial, [&] { return thrust_recipe(trial.sources[0]); }, true);
           });
    double our_rows = on.add(
        "RGB u8, rows", chain().then(rows), faster_by(1.15, 2), [&](report_row &row, trial &trial) {
            add_peer(row, trial, [&] { return block_recipe(shape); });
            add_peer(
                row, trial, [&] { return usual_recipe(shape, rows_of(shape)); }, true);
        });
    on.add("RGB u8, scale and then rows", chain().then(gains()).then(rows),
           within(0, 0, "our rows", our_rows));
    sort_with_permutation(on, rows, our_rows);
    on.add("RGB u8, threshold rows", chain().then(with_threshold(rows)), faster_by(3, 5),
           [&](report_row &row, trial &trial) {
               add_peer(row, trial,
                        [&] { return usual_recipe(shape, spans_of(shape, with_threshold(rows))); });
           });
    on.add("RGB u8, columns", chain().then(sort_along(PXW_ALONG_COLUMNS)),
           within(1.5, 1.2, "our rows", our_rows));
    on.add("RGB u8, 30 degrees", chain().then(sort_along(PXW_ALONG_ANGLE, 30)),
           within(2, 1.5, "our rows", our_rows));
}

void sort_floats(const setting &on)
{
    report_row image = faster_by(1.1, 1.5);
    if (on.input.width == WIDTH_8K && on.layout == PXW_INTERLEAVED)
        image.limit = 1900e-6, image.limit_aim = 1400e-6; /* On an H100. */
    on.add("RGBA f32, image", chain().then(sort_along(PXW_ALONG_IMAGE)), image,
           [&](report_row &row, trial &trial) {
               add_peer(row, trial, [&] { return gather_recipe(on.input); });
           });
    on.add("RGBA f32, rows", chain().then(sort_along(PXW_ALONG_ROWS)), faster_by(2, 4),
           [&](report_row &row, trial &trial) {
               add_peer(row, trial, [&] { return gather_recipe(on.input, rows_of(on.input)); });
           });
}

void sort_float_columns(const setting &on)
{
    bool planar = on.layout == PXW_PLANAR;
    on.add("RGB f32, columns", chain().then(sort_along(PXW_ALONG_COLUMNS)),
           limited({}, on.input, planar ? 330 : 380, planar ? 250 : 280));
}

/* One pixel in a hundred gets a NaN, of either sign. */
held_image floats_with_nans(int width, int height)
{
    held_image image = picture(width, height, 4, PXW_F32);
    auto *samples = static_cast<float *>(image.channel[0].data);
    for (uint32_t i = 0; i < pixel_count(image); i++)
        if (uint32_t hash = hash_mix(i); hash % 100 == 0)
            samples[size_t(4) * i + hash % 3] = hash & SIGN_BIT ? -NAN : NAN;
    return image;
}

held_image filled_like(const pxw_image &shape, uint32_t (*word_at)(uint32_t))
{
    held_image image = make_image(shape, PXW_INTERLEAVED, PXW_HOST);
    auto *words = static_cast<uint32_t *>(image.channel[0].data);
    for (uint32_t i = 0; i < sample_bytes(image) / sizeof *words; i++)
        words[i] = word_at(i);
    return image;
}

std::vector<std::pair<const char *, pxw_sort_params>> named_sorts()
{
    return {{"image", sort_along(PXW_ALONG_IMAGE)},
            {"rows", sort_along(PXW_ALONG_ROWS)},
            {"threshold rows", with_threshold(sort_along(PXW_ALONG_ROWS))},
            {"columns", sort_along(PXW_ALONG_COLUMNS)},
            {"30 degrees", sort_along(PXW_ALONG_ANGLE, 30)}};
}

} // namespace

void bench_sorts()
{
    report_table(&bench.out, "Sorts, pixels in to pixels out");
    for (int shrink : {2, 1}) {
        int width = WIDTH_8K / shrink, height = HEIGHT_8K / shrink;
        held_image bytes = picture(width, height), floats = floats_with_nans(width, height);
        held_image colours = picture(width, height, 3, PXW_F32);
        for (pxw_layout layout : {PXW_INTERLEAVED, PXW_PLANAR}) {
            std::string suffix =
                ", " + std::to_string(width) + "x" + std::to_string(height) + " " + name_of(layout);
            sort_bytes({bytes, layout, suffix});
            sort_floats({floats, layout, suffix});
            sort_float_columns({colours, layout, suffix});
        }
    }
}

/* Scratch may hold two copies of each pixel, padded, and of its key, and two bytes more. */
void bench_scratch()
{
    report_table(&bench.out, "Scratch of sorts in place at 7680x4320");
    for (auto [channels, type] : {std::pair(3, PXW_U8), std::pair(4, PXW_F32)}) {
        pxw_image shape = {};
        shape.width = WIDTH_8K, shape.height = HEIGHT_8K, shape.channels = channels;
        held_image image = make_image(with_type(shape, type), PXW_PLANAR);
        size_t padded = sample_bytes(image) / channels * 4;
        size_t limit = 2 * padded + (2 * sizeof(uint32_t) + 2) * pixel_count(image);
        for (const auto &[name, params] : named_sorts()) {
            std::string work = (channels == 3 ? "RGB u8, " : "RGBA f32, ") + std::string(name);
            auto plan = chain().then(params).plan(bench.gpu, image, image);
            report_row row = {work.c_str(),
                              double(pxw_plan_scratch_size(plan.get())),
                              {{"limit", params.along == PXW_ALONG_ROWS ? 0 : double(limit)}},
                              REPORT_SIZE,
                              1};
            if (params.along == PXW_ALONG_COLUMNS)
                row.limit = 300e6, row.limit_aim = 64e6;
            if (is_wanted(work))
                report_add(&bench.out, &row);
        }
    }
}

void bench_cliffs()
{
    report_table(&bench.out, "Sorts of other RGB u8 pictures, beside the photograph at 7680x4320");
    held_image photograph = picture(WIDTH_8K, HEIGHT_8K);
    held_image noise = filled_like(photograph, [](uint32_t i) { return hash_mix(i); });
    held_image flat = filled_like(photograph, [](uint32_t) { return 0x80808080; });
    for (const auto &[name, params] : named_sorts()) {
        chain steps = chain().then(params);
        double seconds = setting{photograph, PXW_INTERLEAVED, ": photograph"}.add(name, steps, {});
        report_row alike = within(1.5, 0, "photograph", seconds);
        setting{noise, PXW_INTERLEAVED, ": noise"}.add(name, steps, alike);
        setting{flat, PXW_INTERLEAVED, ": flat"}.add(name, steps, alike);
        setting{result_on_cpu(steps, photograph, PXW_U8), PXW_INTERLEAVED, ": sorted"}.add(
            name, steps, alike);
        if (const char *large = ": 23040x14400"; is_wanted(name + std::string(large)))
            setting{picture(23040, 14400), PXW_INTERLEAVED, large}.add(
                name, steps, within(12, 0, "photograph", seconds));
    }
}
