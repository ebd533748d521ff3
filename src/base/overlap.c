/* A channel's samples form a lattice with an axis each for x, y and the batch. Two lattices meet if
 * whole steps along their axes can cover the distance between them, which a short search settles:
 * with the longest stride first, real layouts leave only a choice or two on each axis. */
#include "base/overlap.h"

#include "base/access.h"
#include <stdlib.h>

enum {
    AXES = 3,
    RANGES_AT_HAND = 256,
    SEARCH_BUDGET = 1 << 16
};

typedef struct axis {
    int64_t stride, steps;
} axis;

typedef struct lattice {
    int64_t origin, sample_size;
    axis axis[AXES];
} lattice;

typedef struct address_range {
    int64_t begin, end;
} address_range;

static const address_range NO_RANGE = {INT64_MAX, INT64_MIN};

typedef struct search {
    axis axis[2 * AXES];
    int count, budget;
} search;

static axis axis_of(ptrdiff_t stride, int32_t size)
{
    return (axis){size > 1 ? stride : 0, size - 1};
}

static inline lattice channel_lattice(const pxw_image *view, int c)
{
    const pxw_channel *channel = &view->channel[c];
    return (lattice){(int64_t)(uintptr_t)channel->data,
                     type_size(view->type),
                     {axis_of(channel->pixel_stride, view_channel_width(view, c)),
                      axis_of(channel->row_stride, view_channel_height(view, c)),
                      axis_of(view->image_stride, view_count(view))}};
}

/* The view's channels, then its padding if it has any. Returns how many. */
static int written_lattices(const pxw_image *view, lattice lattices[4])
{
    for (int c = 0; c < view->channels; c++)
        lattices[c] = channel_lattice(view, c);
    if (view->padding == PXW_PADDING_NONE)
        return view->channels;
    lattices[3] = channel_lattice(view, 0);
    lattices[3].origin = (int64_t)(uintptr_t)access_for_reading(view).first_slot +
                         (view->padding == PXW_PADDING_AFTER ? 3 * lattices[3].sample_size : 0);
    return 4;
}

/* Adds a lattice's axes, kept longest first with equal strides merged. Returns its lowest address.
 */
static int64_t add_axes(search *search, const lattice *lattice)
{
    int64_t lowest = lattice->origin;
    for (int i = 0; i < AXES; i++) {
        axis added = {llabs(lattice->axis[i].stride), lattice->axis[i].steps};
        if (added.stride == 0)
            continue;
        if (lattice->axis[i].stride < 0)
            lowest -= added.stride * added.steps;
        int at = 0;
        while (at < search->count && search->axis[at].stride > added.stride)
            at++;
        if (at < search->count && search->axis[at].stride == added.stride) {
            search->axis[at].steps += added.steps;
            continue;
        }
        memmove(&search->axis[at + 1], &search->axis[at],
                (size_t)(search->count++ - at) * sizeof added);
        search->axis[at] = added;
    }
    return lowest;
}

static int64_t reach_of(const axis *axes, int count)
{
    int64_t reach = 0;
    for (int i = 0; i < count; i++)
        reach += llabs(axes[i].stride) * axes[i].steps;
    return reach;
}

/* Whether steps along the axes from `first` on can add up to something in [low, high]. */
// NOLINTNEXTLINE(misc-no-recursion): one level an axis.
static bool can_cover(search *search, int first, int64_t low, int64_t high)
{
    if (high < 0 || low > reach_of(&search->axis[first], search->count - first))
        return false;
    if (first == search->count || --search->budget < 0)
        return true;
    axis here = search->axis[first];
    int64_t left_to_us = low - reach_of(&search->axis[first + 1], search->count - first - 1);
    int64_t step = left_to_us > 0 ? (left_to_us + here.stride - 1) / here.stride : 0;
    for (; step <= here.steps && step * here.stride <= high; step++)
        if (can_cover(search, first + 1, low - step * here.stride, high - step * here.stride))
            return true;
    return false;
}

static inline address_range range_of(const lattice *lattice)
{
    address_range range = {lattice->origin, lattice->origin + lattice->sample_size};
    for (int i = 0; i < AXES; i++) {
        int64_t reach = lattice->axis[i].stride * lattice->axis[i].steps;
        range.begin += reach < 0 ? reach : 0;
        range.end += reach < 0 ? 0 : reach;
    }
    return range;
}

static bool ranges_meet(address_range a, address_range b)
{
    return a.begin < b.end && b.begin < a.end;
}

static address_range range_over(address_range a, address_range b)
{
    return (address_range){a.begin < b.begin ? a.begin : b.begin, a.end > b.end ? a.end : b.end};
}

/* Whether they are two samples of the same pixels, and each axis steps over those before it. */
static bool lie_side_by_side(const lattice *a, const lattice *b)
{
    int64_t distance = llabs(a->origin - b->origin), covered = distance + a->sample_size;
    if (distance < a->sample_size || a->sample_size != b->sample_size)
        return false;
    for (int i = 0; i < AXES; i++) {
        axis own = a->axis[i];
        if (own.stride != b->axis[i].stride || own.steps != b->axis[i].steps ||
            (own.steps > 0 && llabs(own.stride) < covered))
            return false;
        covered += llabs(own.stride) * own.steps;
    }
    return true;
}

static bool lattices_meet(const lattice *a, const lattice *b)
{
    if (lie_side_by_side(a, b) || !ranges_meet(range_of(a), range_of(b)))
        return false;
    /* Walk up from the lowest sample of one and down from the highest of the other. */
    search search = {.budget = SEARCH_BUDGET};
    int64_t a_lowest = add_axes(&search, a);
    int64_t b_highest = add_axes(&search, b) + reach_of(b->axis, AXES);
    int64_t distance = b_highest - a_lowest;
    return can_cover(&search, 0, distance - a->sample_size + 1, distance + b->sample_size - 1);
}

/* A channel's samples, and whatever padding may lie beside them. */
static address_range range_of_channel(const pxw_image *view, int c)
{
    lattice samples = channel_lattice(view, c);
    address_range own = range_of(&samples);
    int64_t margin = view->padding == PXW_PADDING_NONE ? 0 : samples.sample_size;
    return (address_range){own.begin - margin, own.end + margin};
}

static address_range range_of_view(const pxw_image *view)
{
    address_range all = NO_RANGE;
    for (int c = 0; c < view->channels; c++)
        all = range_over(all, range_of_channel(view, c));
    return all;
}

/* The range of one image of a batch, or more. Images that lie alike have ranges that follow from
 * each other, so the last that was worked out is kept. */
typedef struct batch_ranges {
    const pxw_image *batch, *known;
    address_range range;
} batch_ranges;

static batch_ranges ranges_of_batch(const pxw_image *batch)
{
    pxw_image first = batch->images ? batch->images[0] : view_image(batch, 0);
    return (batch_ranges){batch, batch->images, range_of_view(&first)};
}

static address_range range_of_image(batch_ranges *ranges, int32_t index)
{
    ptrdiff_t offset = index * ranges->batch->image_stride;
    if (ranges->batch->images) {
        const pxw_image *image = &ranges->batch->images[index];
        if (!views_lie_alike(ranges->known, image))
            ranges->range = range_of_view(ranges->known = image);
        offset = bytes_between(ranges->known->channel[0].data, image->channel[0].data);
    }
    return (address_range){ranges->range.begin + offset, ranges->range.end + offset};
}

static overlap strided_overlap(const pxw_image *read, const pxw_image *written)
{
    if (!ranges_meet(range_of_view(read), range_of_view(written)))
        return OVERLAP_NONE;
    lattice targets[4];
    int target_count = written_lattices(written, targets);
    overlap result = OVERLAP_NONE;
    for (int c = 0; c < read->channels; c++) {
        lattice samples = channel_lattice(read, c);
        for (int t = 0; t < target_count; t++) {
            if (memcmp(&samples, &targets[t], sizeof samples) == 0)
                result = OVERLAP_SAME_PIXELS;
            else if (lattices_meet(&samples, &targets[t]))
                return OVERLAP_OTHER;
        }
    }
    return result;
}

/* Image by image, with the ranges of some written ones at hand, since most pairs are far apart. */
static overlap listed_overlap(const pxw_image *read, const pxw_image *written)
{
    overlap result = OVERLAP_NONE;
    batch_ranges of_read = ranges_of_batch(read), of_written = ranges_of_batch(written);
    address_range ranges[RANGES_AT_HAND];
    for (int32_t first = 0; first < view_count(written); first += RANGES_AT_HAND) {
        int32_t count = view_count(written) - first;
        count = count < RANGES_AT_HAND ? count : RANGES_AT_HAND;
        address_range all = NO_RANGE;
        for (int32_t w = 0; w < count; w++)
            all = range_over(all, ranges[w] = range_of_image(&of_written, first + w));
        for (int32_t r = 0; r < view_count(read); r++) {
            address_range own = range_of_image(&of_read, r);
            for (int32_t w = ranges_meet(own, all) ? 0 : count; w < count; w++) {
                if (!ranges_meet(own, ranges[w]) || (read == written && r == first + w))
                    continue;
                pxw_image image = view_image(read, r), target = view_image(written, first + w);
                overlap found = strided_overlap(&image, &target);
                bool in_step = r == first + w && view_count(read) == view_count(written);
                if (found != OVERLAP_NONE && (found == OVERLAP_OTHER || !in_step))
                    return OVERLAP_OTHER;
                result = found != OVERLAP_NONE ? found : result;
            }
        }
    }
    return result;
}

overlap views_overlap(const pxw_image *read, const pxw_image *written)
{
    if ((read->memory == PXW_CUDA) != (written->memory == PXW_CUDA))
        return OVERLAP_NONE;
    if (read->images && views_identical(read, written))
        return OVERLAP_SAME_PIXELS;
    return read->images || written->images ? listed_overlap(read, written)
                                           : strided_overlap(read, written);
}

bool view_images_overlap(const pxw_image *list)
{
    return listed_overlap(list, list) == OVERLAP_OTHER;
}

bool view_channels_overlap(const pxw_image *view)
{
    lattice lattices[4] = {0};
    int count = written_lattices(view, lattices);
    for (int a = 0; a < count; a++)
        for (int b = a + 1; b < count; b++)
            if (lattices_meet(&lattices[a], &lattices[b]))
                return true;
    return false;
}
