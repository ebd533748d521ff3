/* The sweep's cells beside CUB, and the other calls that have a limit on their time. A wrong result
 * marks its row, and the rest go on. */
#include "tools/bench/common/sweep.h"
#include "tools/bench/gpu/recipes.cuh"
#include "tools/bench/gpu/sweep_recipe.cuh"

#include <algorithm>
#include <cmath>
#include <map>

namespace
{

/* The most that a row may take and its aim: microseconds on an H100, at the default size. */
const std::map<std::string, std::pair<double, double>> LIMITS = {
    {"gray u8, rows, plain", {20, 12}},
    {"gray u8, image, plain", {25, 16}},
    {"RGB u8, rows, each channel", {70, 40}},
    {"RGB u8, columns, each channel", {150, 70}},
    {"165 of 224x224, image, plain", {330, 150}},
    {"165 of 224x224, rows, plain", {100, 60}},
    {"RGB u8, columns, threshold", {190, 140}},
    {"RGB u8, 30 degrees, threshold", {220, 160}},
    {"RGB u8, image, threshold", {330, 250}},
    {"RGB u8, rows, red", {70, 40}},
    {"RGB u8, rows, hue", {180, 120}},
    {"RGB u8, rows, length", {160, 100}},
    {"RGB u8, rows, edges", {170, 125}},
    {"RGB u8, rows, mask", {190, 140}},
    {"RGB u8 planar, columns, plain", {96, 78}},
    {"RGBA u8, rows, plain", {95, 75}},
    {"RGBA u8, columns, plain", {125, 100}},
    {"RGBA u8, 30 degrees, plain", {140, 115}},
    {"gray f32, image, plain", {235, 170}},
    {"RGBA f32, columns, plain", {400, 280}},
    {"RGB u8, circles", {450, 200}},
    {"RGB u8, rays", {450, 200}},
    {"RGB u8, wave", {450, 200}},
    {"RGB u8, making a plan for circles", {3000, 1000}},
    {"RGB u8, moving the centre of a plan", {3000, 1000}},
    {"RGB u8, measure", {35, 20}},
    {"gray f32, measure", {35, 22}},
    {"RGB u8, unique", {500, 250}},
};

constexpr int PEER_RUNS = 7;

bool has_default_size()
{
    return bench.sweep_width == SWEEP_WIDTH && bench.sweep_height == SWEEP_HEIGHT;
}

void add_row(const std::string &work, report_row row)
{
    row.work = work.c_str();
    auto limit = LIMITS.find(work);
    if (limit != LIMITS.end() && has_default_size())
        row.limit = limit->second.first * 1e-6, row.limit_aim = limit->second.second * 1e-6;
    report_add(&bench.out, &row);
}

/* Of the cells that have CUB beside them. */
class sweep_summary
{
  public:
    static constexpr double CLEAR_LEAD = 1.5;

    void add(double ours, double theirs)
    {
        cells++;
        behind += theirs < ours;
        close += theirs < CLEAR_LEAD * ours;
        our_logarithms += std::log(ours), their_logarithms += std::log(theirs);
    }

    void report() const
    {
        if (cells == 0)
            return;
        report_row row = {nullptr,
                          std::exp(our_logarithms / cells),
                          {{"CUB", std::exp(their_logarithms / cells)}}};
        if (bench.only.empty() && has_default_size())
            row.target = 2.6, row.aim = 3;
        add_row("the geometric mean of " + std::to_string(cells) + " cells, with " +
                    std::to_string(behind) + " behind CUB and " + std::to_string(close) +
                    " under 1.5 times",
                row);
    }

  private:
    int cells = 0, behind = 0, close = 0;
    double our_logarithms = 0, their_logarithms = 0;
} summary;

struct find_difference {
    const char *first, *second;
    size_t bytes;
    int *found;

    static constexpr int STEP = 4;

    __device__ void operator()(int index) const
    {
        for (size_t i = size_t(index) * STEP; i < size_t(index + 1) * STEP && i < bytes; i++)
            if (first[i] != second[i])
                *found = 1;
    }
};

bool same_on_device(const char *first, const char *second, size_t bytes)
{
    device_array<int> found(std::vector<int>{0});
    each_index(bytes / find_difference::STEP + 1,
               find_difference{first, second, bytes, found.get()});
    int differs;
    need(cudaMemcpy(&differs, found.get(), sizeof differs, cudaMemcpyDefault));
    return !differs;
}

held_image held_on_host(pxw_image image)
{
    return {image, allocation(static_cast<char *>(image.channel[0].data),
                              [image](char *) mutable { pxw_image_free(bench.cpu, &image); })};
}

void copy_dense(const held_image &from, const held_image &to)
{
    need(cudaMemcpy(to.bytes.get(), from.bytes.get(), sample_bytes(from), cudaMemcpyDefault));
}

held_image uploaded(const held_image &image, pxw_layout layout)
{
    held_image result = make_image(image, layout);
    copy_dense(image, result);
    return result;
}

/* The images of one format, with enough on the device that none is still in the L2 cache. */
class format_images
{
  public:
    format_images(const sweep_format &format, const pxw_image &picture)
        : input(held_on_host(sweep_source(bench.cpu, &picture, &format))),
          on_cpu(make_image(input, format.layout, PXW_PINNED)),
          expected(make_image(input, format.layout))
    {
        on_cpu.memory = PXW_HOST;
        for (size_t turn = turns_for(2 * sample_bytes(input)); turn > 0; turn--) {
            sources.push_back(uploaded(sources.empty() ? input : sources[0], format.layout));
            destinations.push_back(make_image(input, format.layout));
        }
    }

    double time(const contender &run, int runs) const
    {
        return gpu_seconds(
            [&](int number) {
                run(sources[number % sources.size()], destinations[number % sources.size()]);
            },
            {}, runs);
    }

    /* Also finds whether the first `bytes` of the result are those of `expected`. */
    double time_and_check(const std::string &who, const contender &run, int runs, size_t bytes,
                          report_row &row) const
    {
        need(cudaMemset(destinations[1].bytes.get(), 0xA5, bytes));
        double seconds = time(run, runs);
        if (!same_on_device(destinations[1].bytes.get(), expected.bytes.get(), bytes)) {
            warnx("%s gave a wrong result", who.c_str());
            row.wrong = true;
        }
        return seconds;
    }

    held_image input, on_cpu, expected;
    std::vector<held_image> sources, destinations;
};

/* The scratch is kept, since fresh pages would cost more than the sort. */
void sort_on_cpu(format_images &images, const pxw_sort_params &params)
{
    static allocation scratch;
    static size_t room;
    chain work = chain().then(params);
    pxw_plan_params wanted = work.params();
    wanted.callers_scratch = true;
    pxw_plan *plan;
    need(pxw_plan_create(bench.cpu, &images.input, &images.on_cpu, &wanted, &plan), bench.cpu);
    if (size_t size = pxw_plan_scratch_size(plan); size > 0) {
        if (size > room) {
            room = (size / 256 + 1) * 256;
            scratch = allocation(static_cast<char *>(aligned_alloc(256, room)), free);
        }
        need(pxw_plan_set_scratch(plan, scratch.get(), size), bench.cpu);
    }
    need(pxw_plan_run(plan, &images.input, &images.on_cpu), bench.cpu);
    pxw_plan_destroy(plan);
    copy_dense(images.on_cpu, images.expected);
}

std::vector<peer> recipes_for(const pxw_image &source, const sweep_cell &cell)
{
    std::vector<peer> recipes = sweep_recipes(source, cell.params);
    if (cell.plain && cell.params.along == PXW_ALONG_ROWS && source.type == PXW_U8 &&
        source.channels == 3 && source.count <= 1)
        recipes.push_back(block_recipe(source));
    return recipes;
}

/* Every recipe runs once and is checked; only those near the best are timed well. */
void add_best_recipe(report_row &row, const format_images &images, const sweep_cell &cell)
{
    struct attempt {
        const char *name;
        contender run;
        double seconds;
    };
    std::vector<attempt> attempts;
    double best = INFINITY;
    for (const peer &recipe : recipes_for(images.sources[0], cell)) {
        for (const contender &way : recipe.ways) {
            std::string who = recipe.name + std::string(" on '") + cell.name + "'";
            double seconds = images.time_and_check(who, way, 1, sample_bytes(images.input), row);
            attempts.push_back({recipe.name, way, seconds});
            best = std::min(best, seconds);
        }
    }
    for (const attempt &tried : attempts) {
        if (tried.seconds > 1.3 * best)
            continue;
        double seconds = images.time(tried.run, std::min(bench.runs, PEER_RUNS));
        if (!row.peer[0].name || seconds < row.peer[0].amount)
            row.peer[0] = {tried.name, seconds};
    }
    row.target = 1, row.aim = summary.CLEAR_LEAD;
    summary.add(row.amount, row.peer[0].amount);
}

struct mask_images {
    held_image on_host, on_device;
};

contender running(const pxw_sort_params &params, const format_images &images)
{
    auto plan = chain().then(params).plan(bench.gpu, images.sources[0], images.destinations[0]);
    return [plan](const pxw_image &source, const pxw_image &destination) {
        need(pxw_plan_run(plan.get(), &source, &destination));
    };
}

void add_yardstick(report_row &row, const format_images &images, const sweep_cell &cell)
{
    row.peer[0] = {cell.yardstick_name, images.time(running(cell.yardstick, images), bench.runs)};
    row.measure = REPORT_TIME;
    if (images.input.channels == 3 && images.input.type == PXW_U8 &&
        (cell.params.percentiles || cell.params.select_count > 0))
        row.target = 1.5, row.aim = 1.2;
}

void add_cell(format_images &images, const mask_images &mask, sweep_cell cell)
{
    sweep_match_percentiles(bench.cpu, &images.input, &cell);
    cell.params.mask = cell.masked ? &mask.on_host : nullptr;
    cell.params.bend = cell.bent ? &mask.on_host : nullptr;
    sort_on_cpu(images, cell.params);
    cell.params.mask = cell.masked ? &mask.on_device : nullptr;
    cell.params.bend = cell.bent ? &mask.on_device : nullptr;
    report_row row = {};
    row.amount = images.time_and_check(std::string("pixweft on '") + cell.name + "'",
                                       running(cell.params, images), bench.runs,
                                       sample_bytes(images.input), row);
    if (cell.yardstick_name)
        add_yardstick(row, images, cell);
    else if (!bench.alone)
        add_best_recipe(row, images, cell);
    add_row(cell.name, row);
}

void add_measure(const std::string &work, format_images &images)
{
    pxw_statistics expected, got;
    need(pxw_measure(bench.cpu, &images.input, &expected), bench.cpu);
    report_row row = {};
    row.amount =
        images.time([&](const pxw_image &source,
                        const pxw_image &) { need(pxw_measure(bench.gpu, &source, &got)); },
                    bench.runs);
    row.peer[0] = {"a copy of half", copy_seconds(sample_bytes(images.input)), true};
    for (int c = 0; c < images.input.channels; c++) {
        const pxw_channel_statistics &a = got.channel[c], &b = expected.channel[c];
        row.wrong |= a.min != b.min || a.max != b.max || a.nans != b.nans ||
                     a.infinities != b.infinities || !(std::abs(a.mean - b.mean) <= 1e-9 * b.mean);
    }
    add_row(work, row);
}

pxw_image as_row(const pxw_image &image)
{
    pxw_image row = image;
    row.width *= row.height, row.height = 1;
    for (int c = 0; c < row.channels; c++)
        row.channel[c].row_stride = row.width * row.channel[c].pixel_stride;
    return row;
}

void add_unique(const std::string &work, format_images &images)
{
    int32_t expected, kept;
    pxw_image on_cpu = as_row(images.on_cpu);
    need(pxw_unique(bench.cpu, &images.input, &on_cpu, nullptr, &expected, nullptr), bench.cpu);
    copy_dense(images.on_cpu, images.expected);
    report_row row = {};
    row.amount = images.time_and_check(
        "pixweft on '" + work + "'",
        [&](const pxw_image &source, const pxw_image &destination) {
            pxw_image distinct = as_row(destination);
            need(pxw_unique(bench.gpu, &source, &distinct, nullptr, &kept, nullptr));
        },
        bench.runs, size_t(3) * expected, row);
    row.wrong |= kept != expected;
    if (!bench.alone) {
        auto recipe = unique_recipe(images.input);
        contender run = [&](const pxw_image &source, const pxw_image &destination) {
            kept = recipe(source, as_row(destination));
        };
        double seconds = images.time_and_check("CUB on '" + work + "'", run, bench.runs,
                                               size_t(3) * expected, row);
        row.peer[0] = {"CUB radix and select", seconds};
        row.wrong |= kept != expected;
        row.target = 1;
    }
    add_row(work, row);
}

/* By the clock, with its allocations. The last plan's result is checked. */
template <bool Updates>
void add_planning(const std::string &work, format_images &images)
{
    pxw_sort_params params = sort_along(PXW_ALONG_CIRCLES);
    pxw_step step = {PXW_STEP_SORT, &params};
    std::shared_ptr<pxw_plan> plan;
    auto make = [&](int number) {
        params.center_x = 0.3 + 0.01 * number;
        if (Updates && plan)
            need(pxw_plan_update(plan.get(), &step, 1));
        else
            plan = chain().then(params).plan(bench.gpu, images.sources[0], images.destinations[0]);
    };
    report_row row = {nullptr, wall_seconds(make, bench.runs)};
    sort_on_cpu(images, params);
    images.time_and_check(
        "pixweft on '" + work + "'",
        [&](const pxw_image &source, const pxw_image &destination) {
            need(pxw_plan_run(plan.get(), &source, &destination));
        },
        1, sample_bytes(images.input), row);
    add_row(work, row);
}

const struct {
    std::string format, name;
    void (*add)(const std::string &work, format_images &images);
} OTHER_CALLS[] = {{"RGB u8", "measure", add_measure},
                   {"gray f32", "measure", add_measure},
                   {"RGB u8", "unique", add_unique},
                   {"RGB u8", "making a plan for circles", add_planning<false>},
                   {"RGB u8", "moving the centre of a plan", add_planning<true>}};

void sweep_one_format(const sweep_format &format, const pxw_image &picture, const mask_images &mask)
{
    std::unique_ptr<format_images> made;
    auto images = [&]() -> format_images & {
        if (!made)
            made = std::make_unique<format_images>(format, picture);
        return *made;
    };
    sweep_cell cells[SWEEP_MOST_CELLS];
    for (int i = 0, count = sweep_cells(&format, cells); i < count; i++)
        if (is_wanted(cells[i].name))
            add_cell(images(), mask, cells[i]);
    for (const auto &call : OTHER_CALLS)
        if (std::string work = call.format + ", " + call.name;
            call.format == format.name && is_wanted(work))
            call.add(work, images());
}

/* The host's share is most of a small call, so these go by the clock, many calls to a run. */
void add_small_call(const pxw_image &picture, bool waits)
{
    constexpr int SIDE = 224, CALLS = 200;
    std::string work =
        waits ? "pxw_scale of 224x224, and a wait" : "pxw_scale of 224x224, in a row";
    if (!is_wanted(work))
        return;
    pxw_scale_params params = gains();
    pxw_image corner = pxw_view_crop(&picture, 0, 0, SIDE, SIDE);
    held_image source = uploaded(result_on_cpu({}, corner, PXW_U8), PXW_INTERLEAVED);
    held_image expected =
        uploaded(result_on_cpu(chain().then(params), corner, PXW_U8), PXW_INTERLEAVED);
    held_image result = make_image(source, PXW_INTERLEAVED);
    auto seconds = [&](const std::function<void()> &call) {
        auto calls = [&](int) {
            for (int i = 1; i <= CALLS; i++) {
                call();
                if (waits || i == CALLS)
                    need(cudaStreamSynchronize(nullptr));
            }
        };
        return wall_seconds(calls, bench.runs) / CALLS;
    };
    report_row row = {nullptr, 0, {}, REPORT_TIME, 1.18};
    row.peer[0] = {"copy", seconds([&] {
                       need(cudaMemcpyAsync(result.bytes.get(), source.bytes.get(),
                                            sample_bytes(source), cudaMemcpyDeviceToDevice));
                   })};
    row.amount = seconds([&] { need(pxw_scale(bench.gpu, &source, &result, &params)); });
    row.wrong = !same_on_device(result.bytes.get(), expected.bytes.get(), sample_bytes(result));
    add_row(work, row);
}

} // namespace

void bench_sweep()
{
    std::string title = "The sweep at " + std::to_string(bench.sweep_width) + "x" +
                        std::to_string(bench.sweep_height) + "; limits in time are an H100's";
    report_table(&bench.out, title.c_str());
    held_image colours = picture(bench.sweep_width, bench.sweep_height);
    mask_images mask = {held_on_host(sweep_mask(bench.cpu, &colours))};
    mask.on_device = uploaded(mask.on_host, PXW_INTERLEAVED);
    for (const sweep_format &format : sweep_formats)
        sweep_one_format(format, colours, mask);
    summary.report();
    add_small_call(colours, true);
    add_small_call(colours, false);
}
