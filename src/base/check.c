#include "base/check.h"

#include "base/access.h"
#include "base/overlap.h"
#include "pixel/yuv.h"
#include <stdio.h>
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
    if (view->channels == 0 && view->width == 0 && view->error)
        return REFUSE(fault, "%s is %s", name, view->error);
    if (view->width < 1 || view->height < 1)
        return REFUSE(fault, "%s: width and height must be at least 1, not %dx%d", name,
                      view->width, view->height);
    if (view_pixels(view) > INT32_MAX && !view->images)
        return REFUSE(fault, "%s: width and height %dx%d make more than 2^31 - 1 pixels", name,
                      view->width, view->height);
    if (view->channels < 1 || view->channels > 4)
        return REFUSE(fault, "%s: channels is %d, but must be from 1 to 4; check its order", name,
                      view->channels);
    if (!traits_of_type(view->type).exists)
        return REFUSE(fault, "%s: type %d is not a sample type", name, view->type);
    if ((unsigned)view->memory > PXW_CUDA)
        return REFUSE(fault, "%s: memory %d is none of host, pinned and CUDA", name, view->memory);
    if ((unsigned)view->alpha > PXW_ALPHA_NONE)
        return REFUSE(fault, "%s: alpha %d is no pxw_alpha", name, view->alpha);
    int64_t most = view->images ? MAX_LISTED_IMAGES : MAX_EXTENT / 16 / (int64_t)view_pixels(view);
    if (view->count < 0 || view_count(view) > most)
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
        if (d->size > 1 && llabs(d->stride) < covered && !view->read_only)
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
    const pxw_yuv *yuv = &view->yuv;
    double red, blue;
    if (!yuv->matrix && !yuv->full_range && !yuv->bits && !yuv->low_zeros && !yuv->half_width &&
        !yuv->half_height)
        return PXW_OK;
    if (!matrix_shares(yuv->matrix, &red, &blue))
        return REFUSE(fault,
                      "%s: yuv.matrix is %d, not 601, 709 or 2020; without one, all of yuv must be "
                      "zero",
                      name, yuv->matrix);
    if (type_is_float(view->type) || format_has_alpha(view_format(view)) || view->padding)
        return REFUSE(fault, "%s: YUV must have the type u8 or u16, 1 or 3 channels and no padding",
                      name);
    if (yuv->bits < 8 || yuv->bits + yuv->low_zeros > 8 * type_size(view->type))
        return REFUSE(fault,
                      "%s: yuv.bits is %d, but must be 8 or more and fit above yuv.low_zeros", name,
                      yuv->bits);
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
    if (view_is_yuv(view) && view_channels_overlap(view))
        return REFUSE(fault, "%s: its planes overlap; is one too small for its rows?", name);
    return PXW_OK;
}

static bool is_of_one_kind(const pxw_image *image, const pxw_image *first)
{
    return view_count(image) == 1 && !image->images && image->type == first->type &&
           image->memory == first->memory && image->gpu == first->gpu &&
           image->alpha == first->alpha && views_coded_alike(image, first);
}

static bool has_all_data(const pxw_image *image)
{
    for (int c = 0; c < image->channels; c++)
        if (!image->channel[c].data)
            return false;
    return true;
}

static pxw_status check_listed(fault *fault, const char *name, const pxw_image *list, int32_t i)
{
    const pxw_image *image = &list->images[i];
    if (!image->error && !is_of_one_kind(image, list->images))
        return REFUSE(fault,
                      "%s: image %d is a batch, or differs from the first in its type, channels, "
                      "memory, alpha or YUV",
                      name, i);
    if (i > 0 && !image->error && image->read_only == image[-1].read_only && has_all_data(image) &&
        views_lie_alike(image - 1, image))
        return PXW_OK;
    if (check_strided(fault, "", image) != PXW_OK) {
        char listed_name[96]; /* It is made only now, since that takes longer than the check. */
        (void)snprintf(listed_name, sizeof listed_name, "%s: image %d", name, i);
        return check_strided(fault, listed_name, image);
    }
    if (list->cropped && ((int64_t)list->crop_x + list->width > image->width ||
                          (int64_t)list->crop_y + list->height > image->height))
        return REFUSE(fault, "%s is a crop that does not lie inside image %d", name, i);
    return PXW_OK;
}

pxw_status check_view(fault *fault, const char *name, const pxw_image *view)
{
    if (!view || !view->images)
        return check_strided(fault, name, view);
    TRY(check_shape(fault, name, view));
    for (int32_t i = 0; i < view_count(view); i++)
        TRY(check_listed(fault, name, view, i));
    pxw_image first = view_image(view, 0), all = view_images(view, 0, view->count);
    if (all.width != view->width || all.height != view->height ||
        view->channels > view->images->channels || view->type != view->images->type)
        return REFUSE(fault, "%s no longer fits its images; call pxw_view_batch() again", name);
    return check_strided(fault, name, &first);
}

pxw_status check_sizes(fault *fault, const pxw_image *result, const pxw_image *destination)
{
    if (view_count(result) != view_count(destination))
        return REFUSE(fault, "destination has a count of %d, but the result has %d",
                      view_count(destination), view_count(result));
    int32_t index = views_first_other_size(result, destination);
    if (index < 0)
        return PXW_OK;
    const pxw_image *given = view_size_of(destination, index), *made = view_size_of(result, index);
    if (index > 0)
        return REFUSE(fault, "destination: image %d has the size %dx%d, but its result has %dx%d",
                      index, given->width, given->height, made->width, made->height);
    return REFUSE(fault, "destination has the size %dx%d, but the result has %dx%d", given->width,
                  given->height, made->width, made->height);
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
