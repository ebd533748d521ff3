/* Resizing and cropping. Each row stands beside a copy of its source and result, and is held to the
 * CPU's bits. The limits are half the times of CV-CUDA 0.19 on an H100, or less; with `opencv` they
 * are the times of its fused kernel. */
#include "tools/bench/gpu/forms.cuh"
#include "tools/bench/gpu/peers.cuh"

#include <cstring>
#include <random>

namespace
{

constexpr double MICROSECOND = 1e-6;
const form F16_PLANES = planes_of(PXW_F16);
const char *const FILTER_NAMES[] = {"bicubic", "box", "bilinear", "Lanczos", "opencv", "nearest"};

struct batch {
    int count;
    pxw_size size;
    form lying = RGB;
};

pxw_resize_params resize_to(pxw_size size, pxw_filter filter)
{
    pxw_resize_params params;
    pxw_resize_params_init(&params, sizeof params);
    params.to = size;
    params.filter = filter;
    return params;
}

pxw_crop_params crop_to(pxw_size size)
{
    pxw_crop_params params;
    pxw_crop_params_init(&params, sizeof params);
    params.to = size;
    return params;
}

pxw_flip_params mirror()
{
    pxw_flip_params params;
    pxw_flip_params_init(&params, sizeof params);
    return params;
}

/* Each image is another part of the picture. */
held_image fill(batch wanted)
{
    static const held_image whole = picture(WIDTH_8K, HEIGHT_8K);
    auto [width, height] = wanted.size;
    std::vector<pxw_image> parts;
    for (int i = 0; i < wanted.count; i++)
        parts.push_back(pxw_view_crop(&whole, i * 997 % (WIDTH_8K - width + 1),
                                      i * 389 % (HEIGHT_8K - height + 1), width, height));
    pxw_image list = pxw_view_batch(parts.data(), wanted.count);
    held_image made = wanted.lying.make(width, height, wanted.count, PXW_HOST);
    need(pxw_convert(bench.cpu, &list, &made), bench.cpu);
    return made;
}

/* What of a batch a row reads. */
using selection = std::function<pxw_image(const pxw_image &)>;

report_row time_chain(
    const std::string &name, batch from, const chain &work, form to,
    const selection &select = [](const pxw_image &all) { return all; })
{
    held_image input = fill(from);
    pxw_plan_params params = work.params();
    pxw_image read = select(input), shape;
    need(pxw_result_shape(bench.cpu, &read, &params, &shape), bench.cpu);
    auto result_in = [&](pxw_memory memory) {
        return to.make(shape.width, shape.height, std::max(shape.count, 1), memory);
    };
    held_image expected = result_in(PXW_HOST), got = result_in(PXW_HOST);
    need(pxw_plan_run(work.plan(bench.cpu, read, expected).get(), &read, &expected), bench.cpu);

    size_t bytes = size_of(input) + size_of(expected);
    std::vector<held_image> sources, results;
    while (sources.size() < turns_for(bytes)) {
        sources.push_back(from.lying.make(input.width, input.height, input.count, PXW_CUDA));
        need(cudaMemcpy(sources.back().bytes.get(), input.bytes.get(), size_of(input),
                        cudaMemcpyDefault));
        results.push_back(result_in(PXW_CUDA));
    }
    auto plan = work.plan(bench.gpu, select(sources[0]), results[0]);
    double seconds = gpu_seconds([&](int number) {
        pxw_image source = select(sources[number % sources.size()]);
        need(pxw_plan_run(plan.get(), &source, &results[number % sources.size()]));
    });
    need(cudaMemcpy(got.bytes.get(), results[0].bytes.get(), size_of(got), cudaMemcpyDefault));
    report_row row = {name.c_str(), seconds, {{"copy", copy_seconds(bytes)}}, REPORT_SHARE};
    row.wrong = memcmp(got.bytes.get(), expected.bytes.get(), size_of(got)) != 0;
    return row;
}

double time_npp(batch from, pxw_size size, pxw_filter filter)
{
    std::vector<std::function<void()>> calls;
    std::vector<held_image> held;
    do {
        held.push_back(RGB.make(from.size.width, from.size.height, from.count, PXW_CUDA));
        held.push_back(RGB.make(size.width, size.height, from.count, PXW_CUDA));
        calls.push_back(npp_resize(held.end()[-2], held.back(), filter));
    } while (calls.size() < turns_for(size_of(held[0]) + size_of(held[1])));
    return calls[0] ? gpu_seconds([&](int number) { calls[number % calls.size()](); }) : 0;
}

struct resizing {
    batch from;
    pxw_size size;
    pxw_filter filter;
    form to = RGB; /* Planes of floats are normalised. */
    int crop = 0;
    double limit = 0, aim = 0, limit_of_opencv = 0; /* In microseconds. */
};

std::string name_of(form form)
{
    const char *order = form.order == PXW_GRAY   ? "gray "
                        : form.order == PXW_BGRA ? "BGRA "
                                                 : "RGB ";
    return form.yuv == PXW_NV12   ? "NV12"
           : form.yuv == PXW_P010 ? "P010"
           : form.yuv             ? "I420"
                      : order + std::string(::name_of(form.type)) + (form.planar ? " planes" : "");
}

std::string name_of(pxw_size size)
{
    return std::to_string(size.width) + "x" + std::to_string(size.height);
}

/* Returns its time, or 0 if it is not wanted. */
double add_resize(const resizing &it, bool with_peers = false)
{
    std::string name = std::to_string(it.from.count) + " of " + name_of(it.from.size) + " " +
                       name_of(it.from.lying) + " to " + name_of(it.size) + ", " +
                       FILTER_NAMES[it.filter] +
                       (it.crop ? ", crop " + std::to_string(it.crop) : "") + ", " + name_of(it.to);
    if (!is_wanted(name))
        return 0;
    chain work = chain().then(resize_to(it.size, it.filter));
    work = it.crop ? work.then(crop_to({it.crop, it.crop})) : work;
    bool normalised = it.to.planar && it.to.type != it.from.lying.type;
    report_row row =
        time_chain(name, it.from, normalised ? work.then(normalisation(it.to.type)) : work, it.to);
    row.limit = it.limit * MICROSECOND;
    row.limit_aim = it.aim * MICROSECOND;
    if (double seconds = with_peers && !bench.alone ? time_npp(it.from, it.size, it.filter) : 0)
        row.peer[1] = {"NPP, resize alone", seconds, true};
    report_add(&bench.out, &row);
    return row.amount;
}

/* A training loader's batch, whose boxes take from 8% to all of images of several sizes. */
void add_training_batch()
{
    const std::string name =
        "256 of mixed sizes, a box and a flip for each, to 224x224, bilinear, RGB f16 planes";
    if (!is_wanted(name))
        return;
    constexpr int IMAGES = 256;
    std::mt19937 random;
    auto between = [&](int low, int high) { return low + int(random() % (high - low + 1)); };
    std::vector<pxw_size> sizes;
    std::vector<pxw_box> boxes;
    std::vector<int32_t> flips;
    for (int i = 0; i < IMAGES; i++) {
        int side = between(300, 420);
        pxw_size size = i % 4 ? pxw_size{500, side} : pxw_size{side, 500};
        int width = between(size.width * 2 / 7, size.width),
            height = between(size.height * 2 / 7, size.height);
        sizes.push_back(size);
        boxes.push_back(
            {between(0, size.width - width), between(0, size.height - height), width, height});
        flips.push_back(between(0, 1));
    }
    pxw_crop_params crop = crop_to({});
    crop.boxes = boxes.data();
    pxw_flip_params flip = mirror();
    flip.where = flips.data();
    crop.box_count = flip.where_count = IMAGES;
    std::vector<pxw_image> views(IMAGES);
    auto dense_images = [&](const pxw_image &room) {
        for (int i = 0; i < IMAGES; i++)
            views[i] = pxw_view_interleaved(
                static_cast<char *>(room.channel[0].data) + i * room.image_stride, sizes[i].width,
                sizes[i].height, 0, PXW_RGB, PXW_U8, room.memory);
        return pxw_view_batch(views.data(), IMAGES);
    };
    chain work = chain()
                     .then(crop)
                     .then(resize_to({224, 224}, PXW_FILTER_BILINEAR))
                     .then(flip)
                     .then(normalisation(PXW_F16));
    report_row row = time_chain(name, {IMAGES, {500, 420}}, work, F16_PLANES, dense_images);
    row.limit = 250 * MICROSECOND;
    row.limit_aim = 130 * MICROSECOND;
    report_add(&bench.out, &row);
}

void add_move(const std::string &name, const chain &work)
{
    if (!is_wanted(name))
        return;
    report_row row = time_chain(name, {4, {3840, 2160}}, work, RGB);
    report_add(&bench.out, &row);
}

} // namespace

void bench_geometry()
{
    report_table(&bench.out, "Resizing for models and for video");
    const resizing rows[] = {
        {{256, {500, 375}}, {341, 256}, PXW_FILTER_BILINEAR, F16_PLANES, 224, 150, 90, 86},
        {{256, {640, 480}}, {224, 224}, PXW_FILTER_BICUBIC, F16_PLANES, 0, 230, 150, 115},
        {{32, {1920, 1080}}, {640, 360}, PXW_FILTER_BILINEAR, F16_PLANES, 0, 135, 105, 71},
        {{8, {3840, 2160}}, {384, 384}, PXW_FILTER_BICUBIC, F16_PLANES, 0, 140, 95, 29},
        {{1, {7680, 4320}}, {3840, 2160}, PXW_FILTER_LANCZOS, RGB, 0, 124, 80, 58},
        {{4, {1920, 1080}}, {3840, 2160}, PXW_FILTER_BICUBIC, RGB, 0, 108, 70, 171}};
    std::vector<double> seconds;
    for (const resizing &row : rows)
        seconds.push_back(add_resize(row, true));
    for (resizing row : rows) {
        row.filter = PXW_FILTER_OPENCV;
        row.limit = row.limit_of_opencv, row.aim = 0;
        add_resize(row, true);
    }
    resizing frames = rows[2];
    frames.from.lying = NV12;
    frames.limit = seconds[2] / MICROSECOND, frames.aim = 0;
    add_resize(frames);
    add_training_batch();
}

void bench_resizes()
{
    report_table(&bench.out, "Other factors, filters, types and layouts");
    for (int width : {30, 200, 700, 1500, 2900, 3839, 5000})
        for (pxw_filter filter : {PXW_FILTER_BILINEAR, PXW_FILTER_LANCZOS})
            add_resize({{2, {3840, 2160}}, {width, width * 9 / 16}, filter});
    add_resize({{1, {640, 480}}, {224, 224}, PXW_FILTER_BICUBIC, F16_PLANES});
    add_resize({{4096, {32, 32}}, {64, 64}, PXW_FILTER_BILINEAR, F16_PLANES});
    for (pxw_filter filter : {PXW_FILTER_BICUBIC, PXW_FILTER_OPENCV, PXW_FILTER_NEAREST}) {
        for (form lying : {RGB, GRAY, BGRA, planes_of(PXW_U8), form{PXW_RGB, PXW_U16}, F16_PLANES,
                           form{PXW_RGB, PXW_F32}})
            add_resize({{16, {1920, 1080}, lying}, {800, 450}, filter, lying});
        for (form lying : {NV12, I420, P010})
            add_resize({{16, {1920, 1080}, lying}, {800, 450}, filter, planes_of(PXW_F32)});
    }
    pxw_rotate_params turn;
    pxw_rotate_params_init(&turn, sizeof turn);
    turn.degrees = 90;
    add_move("4 of 3840x2160 RGB u8, flipped", chain().then(mirror()));
    add_move("4 of 3840x2160 RGB u8, turned by a quarter", chain().then(turn));
    add_move("4 of 3840x2160 RGB u8, padded to 3900x2200", chain().then(crop_to({3900, 2200})));
}
