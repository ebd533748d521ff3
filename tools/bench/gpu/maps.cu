/* Scale and convert beside a copy of the same bytes: on dense images, and on real buffers. */
#include "tools/bench/gpu/peers.cuh"

namespace
{

constexpr double DENSE = 0.9, AWKWARD = 0.8, BATCH = 0.85;

image_maker dense(const pxw_image &shape, pxw_layout layout)
{
    return [=] { return make_image(shape, layout); };
}

size_t bytes_in(const pxw_image &image)
{
    return sample_bytes(image) + (image.padding ? sample_bytes(image) / 3 : 0);
}

void add_row(trial trial, double target, const std::function<peer()> &npp = {}, size_t bytes = 0)
{
    if (bytes == 0)
        bytes = bytes_in(trial.sources[0]) + bytes_in(trial.destinations[0]);
    report_row row = {trial.name.c_str(),
                      trial.time_pixweft(),
                      {{"copy", copy_seconds(bytes)}},
                      REPORT_SHARE,
                      target};
    if (npp)
        add_peer(row, trial, npp, true, trial.destinations[0].type == PXW_U8 ? 1 : 1e-5);
    report_add(&bench.out, &row);
}

void each_pair_of_layouts(int channels, pxw_type type, bool scaling)
{
    std::vector<pxw_layout> layouts = {PXW_INTERLEAVED, PXW_PLANAR};
    if (channels == 3)
        layouts.push_back(PXW_PADDED);
    pxw_scale_params unchanged;
    pxw_scale_params_init(&unchanged, sizeof unchanged);
    held_image input = {};
    for (pxw_layout from : layouts) {
        for (pxw_layout to : layouts) {
            std::string name = std::string(scaling ? "scale " : "convert ") +
                               (channels == 3 ? "RGB " : "RGBA ") + name_of(type) + ", " +
                               name_of(from) + " to " + name_of(to);
            if (!is_wanted(name))
                continue;
            if (!input.bytes)
                input = picture(WIDTH_8K, HEIGHT_8K, channels, type);
            add_row({name, chain().then(scaling ? gains() : unchanged), input, dense(input, from),
                     dense(input, to)},
                    DENSE, [&] { return (scaling ? npp_scale : npp_convert)(input, from, to); });
        }
    }
}

/* Interleaved u8 in a buffer of the application's own. */
struct buffer {
    const char *name;
    pxw_order order;
    int channels, width;
    ptrdiff_t row_stride; /* 0 for no gap. */
    int left_margin;

    held_image operator()() const
    {
        ptrdiff_t pitch = row_stride ? std::abs(row_stride) : ptrdiff_t(width) * channels;
        allocation bytes = allocate(pitch * HEIGHT_8K);
        char *top =
            bytes.get() + left_margin * channels + (row_stride < 0 ? pitch * (HEIGHT_8K - 1) : 0);
        return {pxw_view_interleaved(top, width, HEIGHT_8K, row_stride, order, PXW_U8, PXW_CUDA),
                bytes};
    }
};

const buffer BUFFERS[] = {
    {"pitched rows", PXW_RGB, 3, WIDTH_8K, 3 * WIDTH_8K + 512},
    {"odd width", PXW_RGB, 3, WIDTH_8K - 1},
    {"odd width in pitched rows", PXW_RGB, 3, WIDTH_8K - 1, 3 * WIDTH_8K},
    {"crop at an odd pixel", PXW_RGB, 3, WIDTH_8K, 3 * (WIDTH_8K + 33), 17},
    {"bottom-up rows", PXW_RGB, 3, WIDTH_8K, -3 * WIDTH_8K},
    {"BGR", PXW_BGR, 3, WIDTH_8K},
    {"BGRA", PXW_BGRA, 4, WIDTH_8K},
    {"gray", PXW_GRAY, 1, WIDTH_8K},
};

void bench_buffer(const buffer &buffer)
{
    for (bool scaling : {true, false}) {
        std::string name = buffer.name + std::string(scaling ? ": scale" : ": convert to planar");
        if (!is_wanted(name))
            continue;
        held_image whole = picture(WIDTH_8K, HEIGHT_8K, buffer.channels);
        pxw_image input = pxw_view_crop(&whole, 0, 0, buffer.width, HEIGHT_8K);
        add_row({name, scaling ? chain().then(gains()) : chain(), input, buffer,
                 scaling ? image_maker(buffer) : dense(input, PXW_PLANAR)},
                AWKWARD);
    }
}

void bench_batch()
{
    constexpr int SIDE = 224, IMAGES = 256;
    const char *name = "256 images of 224x224: u8 NHWC to normalised f16 NCHW";
    if (!is_wanted(name))
        return;
    held_image whole = picture(WIDTH_8K, HEIGHT_8K);
    pxw_image input =
        pxw_view_interleaved(whole.bytes.get(), SIDE, SIDE, 0, PXW_RGB, PXW_U8, PXW_HOST);
    input.count = IMAGES;
    input.image_stride = 3 * SIDE * SIDE;
    add_row({name, chain().then(normalisation(PXW_F16)), input, dense(input, PXW_INTERLEAVED),
             dense(with_type(input, PXW_F16), PXW_PLANAR)},
            BATCH);
}

} // namespace

void bench_maps()
{
    report_table(&bench.out, "Scale and convert at 7680x4320");
    for (pxw_type type : {PXW_U8, PXW_F32})
        for (int channels : {3, 4})
            for (bool scaling : {true, false})
                each_pair_of_layouts(channels, type, scaling);
    held_image input = picture(WIDTH_8K, HEIGHT_8K);
    for (pxw_type type : {PXW_F32, PXW_F16})
        if (auto name = std::string("normalise RGB u8 interleaved to ") + name_of(type) + " planar";
            is_wanted(name))
            add_row({name, chain().then(normalisation(type)), input, dense(input, PXW_INTERLEAVED),
                     dense(with_type(input, type), PXW_PLANAR)},
                    DENSE, [&] { return type == PXW_F32 ? npp_normalise(input) : peer{}; });
}

void bench_buffers()
{
    report_table(&bench.out, "Real buffers of about 33 megapixels");
    for (const buffer &buffer : BUFFERS)
        bench_buffer(buffer);
    for (pxw_type type : {PXW_U16, PXW_F16}) {
        for (bool scaling : {true, false}) {
            auto name =
                std::string("RGB ") + name_of(type) + (scaling ? ": scale" : ": convert to planar");
            if (!is_wanted(name))
                continue;
            held_image input = picture(WIDTH_8K, HEIGHT_8K, 3, type);
            add_row({name, scaling ? chain().then(gains()) : chain(), input,
                     dense(input, PXW_INTERLEAVED),
                     dense(input, scaling ? PXW_INTERLEAVED : PXW_PLANAR)},
                    DENSE);
        }
    }
    held_image input = picture(WIDTH_8K, HEIGHT_8K);
    if (const char *name = "red alone, in place, planar (the copy is of one plane)";
        is_wanted(name))
        add_row({name, chain().then(red_gain()), input, dense(input, PXW_PLANAR), {}}, DENSE, {},
                2 * pixel_count(input));
    pxw_scale_params lifted = gains();
    std::fill_n(lifted.offset, 3, 0.1);
    if (const char *name = "gains and offsets, interleaved"; is_wanted(name))
        add_row({name, chain().then(lifted), input, dense(input, PXW_INTERLEAVED),
                 dense(input, PXW_INTERLEAVED)},
                DENSE);
    if (const char *name = "two scales, interleaved to planar"; is_wanted(name))
        add_row({name, chain().then(gains()).then(gains()), input, dense(input, PXW_INTERLEAVED),
                 dense(input, PXW_PLANAR)},
                0);
    bench_batch();
}
