#include "api/check.h"

#include "base/access.h"
#include "base/overlap.h"
#include <stdlib.h>

/* More than any address space holds, and little enough for sums of strides not to overflow. */
#define MAX_EXTENT ((int64_t)1 << 57)

pxw_status check_enum(pxw_context *context, const char *name, unsigned value, unsigned first,
                      unsigned last)
{
    if (value < first || value > last)
        return REFUSE(&context->devices.fault, "%s is %d, but must be from %u to %u", name,
                      (int)value, first, last);
    return PXW_OK;
}

pxw_status check_gpu_number(pxw_context *context, const char *name, int gpu)
{
    if (gpu < 0)
        return REFUSE(&context->devices.fault, "%s: the gpu number %d is negative", name, gpu);
    if (gpu >= MAX_GPUS)
        return FAIL(&context->devices.fault, PXW_ERROR_NO_GPU,
                    "%s: there is no GPU %d; gpu numbers end at %d", name, gpu, MAX_GPUS - 1);
    return PXW_OK;
}

pxw_status check_shape(pxw_context *context, const char *name, const pxw_image *view)
{
    if (!view)
        return REFUSE(&context->devices.fault, "%s is NULL", name);
    if (view->width == 0 && view->reserved[0] == VIEW_CROPPED_OUTSIDE)
        return REFUSE(&context->devices.fault,
                      "%s is a crop that does not lie inside its image's width and height", name);
    if (view->width == 0 && view->reserved[0] == VIEW_OF_MISSING_CHANNEL)
        return REFUSE(&context->devices.fault,
                      "%s is a view of a channel that its image does not have", name);
    if (view->width < 1 || view->height < 1)
        return REFUSE(&context->devices.fault, "%s: width and height must be at least 1, not %dx%d",
                      name, view->width, view->height);
    if (view_pixels(view) > INT32_MAX)
        return REFUSE(&context->devices.fault,
                      "%s: width and height %dx%d make more than 2^31 - 1 pixels", name,
                      view->width, view->height);
    if (view->channels < 1 || view->channels > 4)
        return REFUSE(&context->devices.fault,
                      "%s: channels is %d, but must be from 1 to 4; check its order", name,
                      view->channels);
    if (pxw_type_size(view->type) == 0)
        return REFUSE(&context->devices.fault, "%s: type %d is none of u8, u16, f16 and f32", name,
                      view->type);
    if ((unsigned)view->memory > PXW_CUDA)
        return REFUSE(&context->devices.fault, "%s: memory %d is none of host, pinned and CUDA",
                      name, view->memory);
    if (view->count < 0 || view_count(view) > MAX_EXTENT / 16 / (int64_t)view_pixels(view))
        return REFUSE(&context->devices.fault, "%s: count %d is negative or too large", name,
                      view->count);
    return PXW_OK;
}

typedef struct dimension {
    const char *name;
    int64_t stride;
    int32_t size;
} dimension;

static int compare_strides(const void *a, const void *b)
{
    int64_t first = llabs(((const dimension *)a)->stride);
    int64_t second = llabs(((const dimension *)b)->stride);
    return (first > second) - (first < second);
}

/* Each stride has to step over everything that the shorter ones cover. */
static pxw_status check_strides(pxw_context *context, const char *name, const pxw_image *view,
                                int c)
{
    dimension dimensions[] = {{"pixel_stride", view->channel[c].pixel_stride, view->width},
                              {"row_stride", view->channel[c].row_stride, view->height},
                              {"image_stride", view->image_stride, view_count(view)}};
    for (const dimension *d = dimensions; d < dimensions + 3; d++)
        if (d->stride > MAX_EXTENT / d->size || d->stride < -MAX_EXTENT / d->size)
            return REFUSE(&context->devices.fault,
                          "%s: %s %lld of channel %d reaches past any memory", name, d->name,
                          (long long)d->stride, c);
    qsort(dimensions, 3, sizeof *dimensions, compare_strides);
    int64_t covered = type_size(view->type);
    for (const dimension *d = dimensions; d < dimensions + 3; d++) {
        if (d->size > 1 && llabs(d->stride) < covered)
            return REFUSE(&context->devices.fault,
                          "%s: %s %lld of channel %d is too short to step over %lld bytes", name,
                          d->name, (long long)d->stride, c, (long long)covered);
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

static pxw_status check_on_gpu(pxw_context *context, const char *name, const pxw_image *view,
                               int *resident_gpu)
{
    TRY(check_gpu_number(context, name, view->gpu));
    if (*resident_gpu >= 0 && *resident_gpu != view->gpu)
        return REFUSE(&context->devices.fault, "%s is on gpu %d, but another image is on gpu %d",
                      name, view->gpu, *resident_gpu);
    *resident_gpu = view->gpu;
    card *card;
    TRY(devices_card(&context->devices, view->gpu, &card));
    int buffers = access_for_reading(view).path == ACCESS_PACKED ? 1 : view->channels;
    for (int c = 0; c < buffers; c++)
        TRY(card->gpu->check_pointer(card->gpu, view->channel[c].data, name));
    return PXW_OK;
}

pxw_status check_view(pxw_context *context, const char *name, const pxw_image *view,
                      int *resident_gpu)
{
    TRY(check_shape(context, name, view));
    for (int c = 0; c < view->channels; c++) {
        if (!view->channel[c].data)
            return REFUSE(&context->devices.fault, "%s: the data of channel %d is NULL", name, c);
        TRY(check_strides(context, name, view, c));
    }
    if (!padding_fits(view))
        return REFUSE(&context->devices.fault,
                      "%s: padding needs three neighbouring samples in pixels of four", name);
    if (view->reserved[0] || view->reserved[1] || view->reserved[2] || view->reserved[3])
        return REFUSE(&context->devices.fault, "%s: its reserved words must be zero", name);
    return view->memory == PXW_CUDA ? check_on_gpu(context, name, view, resident_gpu) : PXW_OK;
}

pxw_status check_destination(pxw_context *context, const pxw_image *view, int *resident_gpu)
{
    TRY(check_view(context, "destination", view, resident_gpu));
    if (view_channels_overlap(view))
        return REFUSE(&context->devices.fault,
                      "destination: its channels overlap; is a stride too short?");
    return PXW_OK;
}

pxw_status check_overlap(pxw_context *context, const char *name, const pxw_image *view,
                         const pxw_image *destination)
{
    if (views_overlap(view, destination) == OVERLAP_OTHER)
        return REFUSE(&context->devices.fault,
                      "%s and destination overlap without being the same pixels", name);
    return PXW_OK;
}

pxw_status check_ends(pxw_context *context, const pxw_image *source, const pxw_image *destination,
                      int *resident_gpu)
{
    TRY(check_view(context, "source", source, resident_gpu));
    TRY(check_destination(context, destination, resident_gpu));
    if (source->width != destination->width || source->height != destination->height)
        return REFUSE(&context->devices.fault,
                      "destination has the size %dx%d, but source has %dx%d", destination->width,
                      destination->height, source->width, source->height);
    if (source->channels != destination->channels)
        return REFUSE(&context->devices.fault, "destination has %d channels, but source has %d",
                      destination->channels, source->channels);
    if (view_count(source) != view_count(destination))
        return REFUSE(&context->devices.fault, "destination has a count of %d, but source has %d",
                      view_count(destination), view_count(source));
    return check_overlap(context, "source", source, destination);
}

pxw_status check_device(pxw_context *context, int resident_gpu)
{
    if (resident_gpu >= 0 && context->devices.wanted == PXW_DEVICE_CPU)
        return REFUSE(&context->devices.fault,
                      "an image is in CUDA memory, but the device is PXW_DEVICE_CPU");
    return PXW_OK;
}
