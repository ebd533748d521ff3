#include "chain.h"

#include <algorithm>

/* Gives each channel its value from the list; those without one keep what `values` holds. */
static void spread(const ChannelList &list, int channels, double values[4])
{
    if (list.count > 1 && list.count != channels && (list.count < 3 || channels < 3))
        wrong_value("%s has %d values, but the image has %d channel%s", list.name, list.count,
                    channels, channels > 1 ? "s" : "");
    int count = list.count != 1 ? list.count : channels < 3 ? 1 : 3;
    for (int c = 0; c < count; c++)
        values[c] = list.value[list.count == 1 ? 0 : c];
}

static void warn_of_stored_units(const char *name, pxw_type type,
                                 std::initializer_list<double> levels)
{
    auto is_above_one = [](double level) { return level > 1 && std::isfinite(level); };
    if ((type == PXW_U8 || type == PXW_U16) &&
        std::any_of(levels.begin(), levels.end(), is_above_one))
        warn("%s takes shares of full scale, from 0 to 1; divide stored values by %d", name,
             type == PXW_U8 ? UINT8_MAX : UINT16_MAX);
}

static void normalise(const Step &step, const pxw_image &image, pxw_scale_params &scale)
{
    double mean[4] = {}, std[4] = {1, 1, 1, 1};
    spread(step.mean, image.channels, mean);
    spread(step.std, image.channels, std);
    for (int c = 0; c < 4; c++) {
        scale.gain[c] = 1 / std[c];
        scale.offset[c] = -mean[c] / std[c];
        if (!std::isfinite(std[c]) || !std::isfinite(scale.gain[c] + scale.offset[c]))
            wrong_value("mean and std must be finite, and std not zero");
    }
    warn_of_stored_units("mean", image.type, {mean[0], mean[1], mean[2], mean[3]});
    warn_of_stored_units("std", image.type, {std[0], std[1], std[2], std[3]});
}

void Chain::add(const pxw_scale_params &scale)
{
    steps.push_back({PXW_STEP_SCALE, &scales.emplace_back(scale)});
    outline += char(PXW_STEP_SCALE);
    append_bytes(values, scale);
    result.type = scale.type;
    result.channels = scale.channels;
}

void Chain::add_conversion(int channels, pxw_type type)
{
    pxw_scale_params scale;
    pxw_scale_params_init(&scale, sizeof scale);
    scale.channels = channels;
    scale.type = type;
    add(scale);
}

void Chain::add_scale(const Step &step, pxw_type out_type)
{
    pxw_scale_params scale = step.scale;
    bool normalises = step.mean.count || step.std.count;
    if (normalises)
        normalise(step, result, scale);
    spread(step.gain, result.channels, scale.gain);
    spread(step.offset, result.channels, scale.offset);
    bool needs_floats = normalises || (scale.from_srgb && !scale.to_srgb);
    if (!scale.type)
        scale.type = out_type ? out_type : needs_floats ? PXW_F32 : result.type;
    scale.channels = result.channels;
    add(scale);
}

const pxw_image *Chain::add_guide(const Value &given)
{
    values += char(bool(given));
    if (!given)
        return nullptr;
    const Image &guide = guides.emplace_back(Image::guide(given.name, given.object, source));
    guide.join(queue);
    append_bytes(values, guide.view);
    return &guide.view;
}

Layout permutation_layout(const Image &source)
{
    /* Signed, since PyTorch indexes with no other. Every index fits. */
    static const Element index = {Array::Code::Int, sizeof(int32_t), "int32"};
    Layout layout = {&index, gpu_of(source.view)};
    if (source.form.batch)
        layout.add_axis(size_t(source.view.count));
    layout.add_axis(size_t(source.view.height));
    layout.add_axis(size_t(source.view.width));
    return layout;
}

uint32_t *Chain::add_permutation(const Value &given)
{
    const Array &indices = permutations.emplace_back(given.name, given.object, Access::write);
    queue.add(indices);
    return indices.as_indices(permutation_layout(source).shape(), gpu_of(source.view));
}

void Chain::add_sort(const Step &step)
{
    pxw_sort_params &sort = sorts.emplace_back(step.sort);
    steps.push_back({step.kind, &sort});
    warn_of_stored_units("threshold", result.type, {sort.low, sort.high});
    warn_of_stored_units("edges", result.type, {sort.edges});
    sort.permutation = step.permutation ? add_permutation(step.permutation) : nullptr;
    append_bytes(values, sort);
    sort.key_image = add_guide(step.key_image);
    sort.mask = add_guide(step.mask);
    sort.bend = add_guide(step.bend);
    /* A plan reads a bend map only when it is made or updated, and its pixels may have changed. */
    if (sort.bend)
        append_bytes(values, step.serial);

    bool curved = sort.along >= PXW_ALONG_RAYS || sort.wave_period || sort.bend;
    outline += {char(step.kind), char(sort.along), char(curved)};
    table_size += curved ? sizeof(uint32_t) * size_t(result.width) * size_t(result.height) : 0;
    if (step.kind == PXW_STEP_MASK) {
        result.type = PXW_U8;
        result.channels = 1;
    }
}

static bool takes_yuv(const Step &step)
{
    return step.kind == PXW_STEP_SCALE && !step.scale.levels;
}

Chain::Chain(const std::vector<Step> &given, const Image &source, int channels,
             const pxw_image *out, Queue &queue)
    : result(source.view), source(source), queue(queue)
{
    values.reserve(512);
    bool reads_yuv = !given.empty() && takes_yuv(given.front());
    bool writes_yuv = !given.empty() && takes_yuv(given.back());
    if (channels != result.channels || (source.view.yuv.matrix && !reads_yuv))
        add_conversion(channels, result.type);
    for (const Step &step : given)
        if (step.kind == PXW_STEP_SCALE)
            add_scale(step, out && &step == &given.back() ? out->type : PXW_TYPE_AUTO);
        else
            add_sort(step);
    if (out && out->yuv.matrix && (!writes_yuv || out->channels != result.channels))
        add_conversion(out->channels, out->type);
}
