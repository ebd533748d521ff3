#include "tools/bench/gpu/sweep_spans.cuh"

#include "pixel/lines.h"
#include "pixel/spans.h"
#include "tools/bench/gpu/sweep_cub.cuh"

namespace
{

struct on_line {
    int line, position;
};

/* The images of a batch count as one tall image, with lines of their own. */
__device__ on_line locate(const line_set &lines, int index)
{
    int area = lines.width * lines.height, x = index % lines.width, y = index / lines.width;
    if (lines.whole)
        return {index / area, index % area};
    if (lines.steep)
        return {x + lines_drift(&lines, y), y};
    return {y + lines_drift(&lines, x), x};
}

line_set lines_of(const pxw_image &image, const pxw_sort_params &params)
{
    line_set lines = {};
    lines.width = image.width, lines.height = image.height;
    lines.whole = params.along == PXW_ALONG_IMAGE;
    lines.steep = params.along == PXW_ALONG_COLUMNS;
    if (params.along == PXW_ALONG_ANGLE) /* Between 0 and 45 degrees. */
        lines.slope = int32_t(rint(65536 * tan(params.degrees * M_PI / 180)));
    return lines;
}

struct fill_slots {
    line_set lines;
    const int *slot_of_position_0;
    uint32_t *pixel_of_slot, *slot_of_pixel;

    __device__ void operator()(int index) const
    {
        on_line at = locate(lines, index);
        int slot = slot_of_position_0[at.line] + at.position;
        pixel_of_slot[slot] = index;
        slot_of_pixel[index] = slot;
    }
};

void find_slots(const line_set &lines, size_t pixels, span_tables &tables)
{
    std::vector<int> starts;
    for (int line = 0, slot = 0; line < lines_count(&lines); line++) {
        line_extent extent = line_extent_of(&lines, line);
        starts.push_back(slot - extent.first);
        slot += extent.length;
    }
    device_array<int> on_device(starts);
    each_index(pixels,
               fill_slots{lines, on_device.get(), tables.pixel_of_slot.emplace(pixels).get(),
                          tables.slot_of_pixel.emplace(pixels).get()});
    need(cudaDeviceSynchronize());
}

level level_of(double share, pxw_type type)
{
    level result;
    if (type_is_float(type))
        result.real = float(share);
    else
        result.whole = int32_t(rint(share * WEIGHT_SUM * type_full_scale(type)));
    return result;
}

span_rule rule_of(const pxw_sort_params &params, pxw_type type)
{
    span_rule rule = {};
    rule.threshold = params.threshold;
    rule.masked = params.mask != nullptr;
    rule.edges = std::isfinite(params.edges);
    rule.low = level_of(params.low, type);
    rule.high = level_of(params.high, type);
    rule.edge = level_of(rule.edges ? params.edges : 0, type);
    rule.length = params.length;
    return rule;
}

__device__ pixel pixel_at(const pxw_image &image, int index)
{
    uint32_t sample[4] = {};
    for (int c = 0; c < image.channels; c++) {
        const pxw_channel &channel = image.channel[c];
        memcpy(&sample[c], static_cast<char *>(channel.data) + index * channel.pixel_stride,
               type_size(image.type));
    }
    return pixel_from_samples(sample, image.channels);
}

/* Whether each slot is in one span with the slot before it. */
struct find_joins {
    pxw_image image, mask;
    line_set lines;
    span_rule rule;
    const uint32_t *pixel_of_slot;
    int pixels;
    bool *joins;

    __device__ level level_at(int index) const
    {
        return pixel_level(pixel_at(image, index), {image.type, image.channels});
    }

    __device__ bool selects(int index) const
    {
        bool admitted =
            !rule.masked || mask_admits(pixel_at(mask, index), {mask.type, mask.channels});
        return span_selects(&rule, image.type, level_at(index), admitted, false);
    }

    __device__ bool joined(int slot) const
    {
        int before = pixel_of_slot ? pixel_of_slot[slot - 1] : slot - 1;
        int here = pixel_of_slot ? pixel_of_slot[slot] : slot;
        on_line at = locate(lines, here);
        return locate(lines, before).line == at.line && selects(before) && selects(here) &&
               !span_cut_by_length(&rule, at.line, at.position) &&
               !span_cut_by_edge(&rule, image.type, level_at(before), level_at(here));
    }

    __device__ void operator()(int slot) const
    {
        joins[slot] = slot % pixels != 0 && joined(slot % pixels);
    }
};

struct joined_slots {
    const bool *joins;
    bool has_gaps;

    __device__ bool inside(int slot) const
    {
        return !has_gaps || joins[slot] || joins[slot + 1];
    }
};

struct mark_beginnings {
    joined_slots slots;
    uint32_t *marks;

    __device__ void operator()(int slot) const
    {
        marks[slot] = slots.inside(slot) && !slots.joins[slot];
    }
};

struct list_spans {
    joined_slots slots;
    uint32_t *numbers; /* On entry, how many spans have begun. */
    int *begin, *end;

    __device__ void operator()(int slot) const
    {
        uint32_t begun = numbers[slot];
        bool inside = slots.inside(slot);
        if (inside && !slots.joins[slot])
            begin[begun - 1] = slot;
        if (inside && !slots.joins[slot + 1])
            end[begun - 1] = slot + 1;
        numbers[slot] = 2 * begun - inside;
    }
};

} // namespace

span_tables find_spans(const pxw_image &source, const pxw_sort_params &params)
{
    span_tables tables = {};
    line_set lines = lines_of(source, params);
    span_rule rule = rule_of(params, source.type);
    int pixels = int(pixel_count(source)), slots = params.each_channel ? 3 * pixels : pixels;
    if (lines.steep || lines.slope != 0)
        find_slots(lines, pixels, tables);
    tables.has_gaps = rule.threshold || rule.masked || rule.edges;

    device_array<bool> joins(slots + 1);
    each_index(slots + 1, find_joins{source, params.mask ? *params.mask : source, lines, rule,
                                     tables.pixel_of_slot ? tables.pixel_of_slot->get() : nullptr,
                                     pixels, joins.get()});
    joined_slots joined = {joins.get(), tables.has_gaps};
    uint32_t *numbers = tables.numbers.emplace(slots).get();
    each_index(slots, mark_beginnings{joined, numbers});
    auto sum = with_scratch(
        [=](void *scratch, size_t &size) { return cub_prefix_sum(scratch, size, numbers, slots); });
    sum();
    need(cudaMemcpy(&tables.count, numbers + slots - 1, sizeof tables.count, cudaMemcpyDefault));
    each_index(slots, list_spans{joined, numbers, tables.begin.emplace(tables.count + 1).get(),
                                 tables.end.emplace(tables.count + 1).get()});
    need(cudaDeviceSynchronize());
    return tables;
}
