/* The benchmark's memory, pictures and steps. */
#include "tools/bench/common/picture.h"
#include "tools/bench/gpu/bench.cuh"

#include <map>

allocation allocate(size_t bytes, pxw_memory where)
{
    if (where == PXW_HOST)
        return allocation(new char[bytes], std::default_delete<char[]>());
    char *start;
    need(where == PXW_CUDA ? cudaMalloc(&start, bytes) : cudaMallocHost(&start, bytes));
    return allocation(start, where == PXW_CUDA ? cudaFree : cudaFreeHost);
}

held_image make_image(pxw_image shape, pxw_layout layout, pxw_memory where)
{
    shape.memory = where;
    need(pxw_image_allocate(bench.gpu, &shape, layout));
    return {shape, allocation(static_cast<char *>(shape.channel[0].data),
                              [shape](char *) mutable { pxw_image_free(bench.gpu, &shape); })};
}

pxw_image with_type(pxw_image shape, pxw_type type)
{
    shape.type = type;
    return shape;
}

size_t pixel_count(const pxw_image &image)
{
    return size_t(image.width) * image.height * std::max(image.count, 1);
}

size_t sample_bytes(const pxw_image &image)
{
    return pixel_count(image) * image.channels * pxw_type_size(image.type);
}

const char *name_of(pxw_layout layout)
{
    return layout == PXW_PLANAR ? "planar" : layout == PXW_PADDED ? "padded" : "interleaved";
}

const char *name_of(pxw_type type)
{
    return type == PXW_U8 ? "u8" : type == PXW_U16 ? "u16" : type == PXW_F16 ? "f16" : "f32";
}

held_image picture(int width, int height, int channels, pxw_type type)
{
    static std::map<std::pair<int, int>, pxw_image> loaded;
    pxw_image &colours = loaded[{width, height}];
    if (colours.channels == 0)
        colours = bench_picture(bench.cpu, bench.photograph, width, height);
    pxw_image wanted = colours;
    wanted.channels = channels;
    wanted.channel[3] = colours.channel[1];
    held_image result = make_image(with_type(wanted, type), PXW_INTERLEAVED, PXW_HOST);
    need(pxw_convert(bench.cpu, &wanted, &result), bench.cpu);
    return result;
}

template <class Params>
static chain extended(chain work, pxw_step_kind kind, const Params &params)
{
    work.kept.push_back(std::make_shared<Params>(params));
    work.steps.push_back({kind, work.kept.back().get()});
    return work;
}

chain chain::then(const pxw_scale_params &params) const
{
    return extended(*this, PXW_STEP_SCALE, params);
}

chain chain::then(const pxw_sort_params &params) const
{
    return extended(*this, PXW_STEP_SORT, params);
}

chain chain::then(const pxw_resize_params &params) const
{
    return extended(*this, PXW_STEP_RESIZE, params);
}

chain chain::then(const pxw_crop_params &params) const
{
    return extended(*this, PXW_STEP_CROP, params);
}

chain chain::then(const pxw_flip_params &params) const
{
    return extended(*this, PXW_STEP_FLIP, params);
}

chain chain::then(const pxw_rotate_params &params) const
{
    return extended(*this, PXW_STEP_ROTATE, params);
}

pxw_plan_params chain::params() const
{
    pxw_plan_params params;
    pxw_plan_params_init(&params, sizeof params);
    params.steps = steps.data();
    params.step_count = steps.size();
    return params;
}

std::shared_ptr<pxw_plan> chain::plan(pxw_context *context, const pxw_image &source,
                                      const pxw_image &destination) const
{
    pxw_plan_params wanted = params();
    pxw_plan *made;
    need(pxw_plan_create(context, &source, &destination, &wanted, &made), context);
    return {made, pxw_plan_destroy};
}

static pxw_scale_params unit_gains()
{
    pxw_scale_params params;
    pxw_scale_params_init(&params, sizeof params);
    return params;
}

pxw_scale_params gains()
{
    pxw_scale_params params = unit_gains();
    for (int c = 0; c < 4; c++)
        params.gain[c] = GAIN_EIGHTHS[c] / 8.0;
    return params;
}

pxw_scale_params red_gain()
{
    pxw_scale_params params = unit_gains();
    params.gain[0] = gains().gain[0];
    return params;
}

pxw_scale_params normalisation(pxw_type type)
{
    pxw_scale_params params = unit_gains();
    params.type = type;
    for (int c = 0; c < 3; c++) {
        params.gain[c] = 1 / DEVIATION[c];
        params.offset[c] = -MEAN[c] / DEVIATION[c];
    }
    return params;
}

pxw_sort_params sort_along(pxw_along along, double degrees)
{
    pxw_sort_params params;
    pxw_sort_params_init(&params, sizeof params);
    params.along = along;
    params.degrees = degrees;
    return params;
}

pxw_sort_params with_threshold(pxw_sort_params params)
{
    params.threshold = true;
    params.low = 0.25;
    params.high = 0.8;
    return params;
}
