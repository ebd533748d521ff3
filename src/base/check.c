#include "base/check.h"

#include "base/access.h"
#include "base/overlap.h"
#include <stdlib.h>

/* More than any address space holds, and little enough for sums of strides not to overflow. */
#define MAX_EXTENT ((int64_t)1 << 57)

pxw_status check_enum(fault *fault, const char *name, unsigned value, unsigned first, unsigned last)
{
    if (value < first || value > last)
        return REFUSE(fault, "%s is %d, but must be from %u to %u", name, (int)value, first, last);
    return PXW_OK;
}

pxw_status check_shape(fault *fault, const char *name, const pxw_image *view)
{
    if (!view)
        return REFUSE(fault, "%s is NULL", name);
    if (view->width == 0 && view->reserved[0] == VIEW_CROPPED_OUTSIDE)
        return REFUSE(fault, "%s is a crop that does not lie inside its image's width and height",
                      name);
    if (view->width == 0 && view->reserved[0] == VIEW_OF_MISSING_CHANNEL)
        return REFUSE(fault, "%s is a view of a channel that its image does not have", name);
    if (view->width < 1 || view->height < 1)
        return REFUSE(fault, "%s: width and height must be at least 1, not %dx%d", name,
                      view->width, view->height);
    if (view_pixels(view) > INT32_MAX)
        return REFUSE(fault, "%s: width and height %dx%d make more than 2^31 - 1 pixels", name,
                      view->width, view->height);
    if (view->channels < 1 || view->channels > 4)
        return REFUSE(fault, "%s: channels is %d, but must be from 1 to 4; check its order", name,
                      view->channels);
    if (!traits_of_type(view->type).exists)
        return REFUSE(fault, "%s: type %d is not a sample type", name, view->type);
    if ((unsigned)view->memory > PXW_CUDA)
        return REFUSE(fault, "%s: memory %d is none of host, pinned and CUDA", name, view->memory);
    if (view->count < 0 || view_count(view) > MAX_EXTENT / 16 / (int64_t)view_pixels(view))
        return REFUSE(fault, "%s: count %d is negative or too large", name, view->count);
    return PXW_OK;
}

typedef struct dimension {
    const char *name;
    int64_t stride;
    int32_t size;
} dimension;

static void put_in_order(dimension *shorter, dimension *longer)
{
    dimension first = *shorter;
    if (llabs(first.stride) > llabs(longer->stride)) {
        *shorter = *longer;
        *longer = first;
    }
}

/* Each stride has to step over everything that the shorter ones cover. */
static pxw_status check_strides(fault *fault, const char *name, const pxw_image *view, int c)
{
    dimension dimensions[] = {{"pixel_stride", view->channel[c].pixel_stride, view->width},
                              {"row_stride", view->channel[c].row_stride, view->height},
                              {"image_stride", view->image_stride, view_count(view)}};
    int64_t extent;
    for (const dimension *d = dimensions; d < dimensions + 3; d++)
        if (__builtin_mul_overflow(d->stride, d->size, &extent) || extent > MAX_EXTENT ||
            extent < -MAX_EXTENT)
            return REFUSE(fault, "%s: %s %lld of channel %d reaches past any memory", name, d->name,
                          (long long)d->stride, c);
    put_in_order(&dimensions[0], &dimensions[1]);
    put_in_order(&dimensions[1], &dimensions[2]);
    put_in_order(&dimensions[0], &dimensions[1]);
    int64_t covered = type_size(view->type);
    for (const dimension *d = dimensions; d < dimensions + 3; d++) {
        if (d->size > 1 && llabs(d->stride) < covered)
            return REFUSE(fault, "%s: %s %lld of channel %d is too short to step over %lld bytes",
                          name, d->name, (long long)d->stride, c, (long long)covered);
        covered += llabs(d->stride) * (d->size - 1);
    }
    return PXW_OK;
}

/* Padding is the fourth slot beside three neighbouring samples. */
static bool padding_fits(const pxw_image *view)
{
    if (view->padding == PXW_PADDING_NONE)
        return true;
    if ((unsigned)view->padding > PXW_PADDING_BEFORE || view->channels != 3)
        return false;
    view_access access = access_for_reading(view);
    int slot_sum = access.slot_of[0] + access.slot_of[1] + access.slot_of[2];
    return access.path == ACCESS_PACKED && access.slots == 4 &&
           slot_sum == (view->padding == PXW_PADDING_AFTER ? 0 + 1 + 2 : 1 + 2 + 3);
}

pxw_status check_view(fault *fault, const char *name, const pxw_image *view)
{
    TRY(check_shape(fault, name, view));
    for (int c = 0; c < view->channels; c++) {
        if (!view->channel[c].data)
            return REFUSE(fault, "%s: the data of channel %d is NULL", name, c);
        if (c == 0 || view->channel[c].pixel_stride != view->channel[0].pixel_stride ||
            view->channel[c].row_stride != view->channel[0].row_stride)
            TRY(check_strides(fault, name, view, c));
    }
    if (!padding_fits(view))
        return REFUSE(fault, "%s: padding needs three neighbouring samples in pixels of four",
                      name);
    if (view->reserved[0] || view->reserved[1] || view->reserved[2] || view->reserved[3])
        return REFUSE(fault, "%s: its reserved words must be zero", name);
    return PXW_OK;
}

pxw_status check_overlap(fault *fault, const char *name, const pxw_image *view,
                         const pxw_image *destination)
{
    if (views_overlap(view, destination) == OVERLAP_OTHER)
        return REFUSE(fault, "%s and destination overlap without being the same pixels", name);
    return PXW_OK;
}
