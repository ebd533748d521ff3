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
    static const char *const reasons[VIEW_REASONS] = {
        [VIEW_CROPPED_OUTSIDE] = "a crop that does not lie inside its image's width and height",
        [VIEW_OF_MISSING_CHANNEL] = "a view of a channel that its image does not have",
        [VIEW_CROPPED_IN_CHROMA] = "a crop that begins inside a chroma sample, at an odd x or y",
        [VIEW_OF_UNKNOWN_LAYOUT] = "a YUV view with no planes or matrix, or a wrong layout or bits",
        [VIEW_OF_WRONG_LIST] = "a batch whose images are NULL, or not from 1 to 4096 in count",
        [VIEW_OF_LIST_CHANNEL] = "a channel of a list; make a list of the channels instead"};
    if (view->width == 0 && view->reserved[0] > 0 && view->reserved[0] < VIEW_REASONS)
        return REFUSE(fault, "%s is %s", name, reasons[view->reserved[0]]);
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
    dimension dimensions[] = {
        {"pixel_stride", view->channel[c].pixel_stride, view_channel_width(view, c)},
        {"row_stride", view->channel[c].row_stride, view_channel_height(view, c)},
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
        if (d->size > 1 && llabs(d->stride) < covered && view->unused != VIEW_IS_READ_ONLY)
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

static pxw_status check_yuv(fault *fault, const char *name, const pxw_image *view)
{
    const pxw_yuv *yuv = &view->yuv, none = {0};
    if (memcmp(yuv, &none, sizeof none) == 0)
        return PXW_OK;
    if (yuv->matrix != PXW_BT601 && yuv->matrix != PXW_BT709 && yuv->matrix != PXW_BT2020)
        return REFUSE(fault,
                      "%s: yuv.matrix is %d, not 601, 709 or 2020; without one, the reserved words "
                      "must be zero",
                      name, yuv->matrix);
    if (type_is_float(view->type) || format_has_alpha(view_format(view)) || view->padding)
        return REFUSE(fault, "%s: YUV must have the type u8 or u16, 1 or 3 channels and no padding",
                      name);
    if (yuv->bits < 8 || yuv->bits + yuv->low_zeros > 8 * type_size(view->type))
        return REFUSE(fault,
                      "%s: yuv.bits is %d, but must be 8 or more and fit above yuv.low_zeros", name,
                      yuv->bits);
    if (memcmp(yuv->unused, none.unused, sizeof none.unused) != 0)
        return REFUSE(fault, "%s: yuv.unused must be zero", name);
    return PXW_OK;
}

static pxw_status check_strided(fault *fault, const char *name, const pxw_image *view)
{
    TRY(check_shape(fault, name, view));
    TRY(check_yuv(fault, name, view));
    for (int c = 0; c < view->channels; c++) {
        if (!view->channel[c].data)
            return REFUSE(fault, "%s: the data of channel %d is NULL", name, c);
        if (c == 0 || view_is_yuv(view) ||
            view->channel[c].pixel_stride != view->channel[0].pixel_stride ||
            view->channel[c].row_stride != view->channel[0].row_stride)
            TRY(check_strides(fault, name, view, c));
    }
    if (!padding_fits(view))
        return REFUSE(fault, "%s: padding needs three neighbouring samples in pixels of four",
                      name);
    if ((view->unused && view->unused != VIEW_IS_READ_ONLY) || view->images)
        return REFUSE(fault, "%s: its reserved words must be zero", name);
    if (view_is_yuv(view) && view_channels_overlap(view))
        return REFUSE(fault, "%s: its planes overlap; is one too small for its rows?", name);
    return PXW_OK;
}

/* The samples of packed pixels must also lie alike. */
static bool differs_only_in_place(const pxw_image *image, const pxw_image *first)
{
    bool alike = image->width == first->width && image->height == first->height &&
                 image->type == first->type && image->memory == first->memory &&
                 image->gpu == first->gpu && image->padding == first->padding &&
                 view_count(image) == 1 && !image->images && views_coded_alike(image, first);
    bool moved_whole = true;
    for (int c = 0; c < first->channels && alike; c++) {
        const pxw_channel *own = &image->channel[c], *model = &first->channel[c];
        alike = own->data && own->pixel_stride == model->pixel_stride &&
                own->row_stride == model->row_stride;
        moved_whole &= (uintptr_t)own->data - (uintptr_t)image->channel[0].data ==
                       (uintptr_t)model->data - (uintptr_t)first->channel[0].data;
    }
    if (!alike || moved_whole)
        return alike;
    pxw_image ours[2], theirs[2];
    for (int p = 0, parts = view_parts(image, ours); p < parts && alike; p++) {
        view_parts(first, theirs);
        view_access a = access_for_reading(&ours[p]), b = access_for_reading(&theirs[p]);
        alike = a.path == b.path && memcmp(a.slot_of, b.slot_of, sizeof a.slot_of) == 0;
    }
    return alike;
}

pxw_status check_view(fault *fault, const char *name, const pxw_image *view)
{
    if (!view || view->unused != VIEW_IS_LIST || !view->images)
        return check_strided(fault, name, view);
    TRY(check_shape(fault, name, view));
    TRY(check_strided(fault, name, view->images));
    if (view->count > MAX_LISTED_IMAGES)
        return REFUSE(fault, "%s: the count of a list is at most %d", name, MAX_LISTED_IMAGES);
    for (int32_t i = 0; i < view->count; i++)
        if (!differs_only_in_place(&view->images[i], view->images))
            return REFUSE(fault,
                          "%s: image %d is a batch, or unlike the first in more than its "
                          "pointers",
                          name, i);
    pxw_image first = view_image(view, 0);
    first.unused = view->images->unused;
    return check_strided(fault, name, &first);
}

pxw_status check_overlap(fault *fault, const char *name, const pxw_image *view,
                         const pxw_image *destination)
{
    overlap found = views_overlap(view, destination);
    /* Y is copied apart from chroma, so the two cannot change places. */
    if (found == OVERLAP_SAME_PIXELS && view_is_yuv(view) && view_is_yuv(destination)) {
        pxw_image from = view_image(view, 0), to = view_image(destination, 0);
        found = views_share_channel(&from, &to, 0) ? found : OVERLAP_OTHER;
    }
    if (found == OVERLAP_OTHER)
        return REFUSE(fault, "%s and destination overlap without being the same pixels", name);
    return PXW_OK;
}
