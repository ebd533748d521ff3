#include "base/access.h"

static bool has_planes(const pxw_image *view)
{
    for (int c = 0, size = type_size(view->type); c < view->channels; c++)
        if (view->channel[c].pixel_stride != size)
            return false;
    return true;
}

static bool rows_run_on(const pxw_image *view)
{
    for (int c = 0; c < view->channels && view->height > 1; c++)
        if (view->channel[c].row_stride != view->channel[c].pixel_stride * view->width)
            return false;
    return true;
}

/* Packed if all channels lie in one pixel. The result is put together at the end, in one go, since
 * small calls ask often. */
view_access access_for_reading(const pxw_image *view)
{
    bool flat = rows_run_on(view);
    if (has_planes(view))
        return (view_access){.path = ACCESS_PLANES, .flat = flat};
    const pxw_channel *lowest = &view->channel[0];
    for (int c = 1; c < view->channels; c++)
        if ((uintptr_t)view->channel[c].data < (uintptr_t)lowest->data)
            lowest = &view->channel[c];
    uintptr_t sample = (uintptr_t)type_size(view->type), stride = (uintptr_t)lowest->pixel_stride;
    int shift = __builtin_ctzl(sample);
    char *first =
        offset_address(lowest->data, view->padding == PXW_PADDING_BEFORE ? -(ptrdiff_t)sample : 0);
    bool packed = (stride & (sample - 1)) == 0 && stride <= 4 * sample;
    unsigned used = 0, slot_of = 0; /* A bit for each slot, and two for each channel. */
    for (int c = 0; c < view->channels && packed; c++) {
        const pxw_channel *channel = &view->channel[c];
        uintptr_t offset = (uintptr_t)channel->data - (uintptr_t)first;
        unsigned slot = offset >> shift & 3;
        packed = channel->pixel_stride == lowest->pixel_stride &&
                 channel->row_stride == lowest->row_stride && offset < stride &&
                 (offset & (sample - 1)) == 0 && !(used >> slot & 1);
        slot_of |= slot << 2 * c;
        used |= 1U << slot;
    }
    if (!packed)
        return (view_access){.path = ACCESS_STRIDED, .flat = flat};
    int slots = (int)(stride >> shift);
    return (view_access){ACCESS_PACKED,
                         flat,
                         first,
                         slots,
                         {slot_of & 3, slot_of >> 2 & 3, slot_of >> 4 & 3, slot_of >> 6 & 3},
                         view->padding != PXW_PADDING_NONE ? slots : 32 - __builtin_clz(used)};
}

view_access access_for_writing(const pxw_image *view)
{
    view_access access = access_for_reading(view);
    int own_slots = view->channels + (view->padding != PXW_PADDING_NONE);
    if (access.path == ACCESS_PACKED && access.slots != own_slots)
        access.path = ACCESS_STRIDED;
    return access;
}

static view_access access_of_part(const pxw_image *batch, int32_t index, int part,
                                  access_finder *find)
{
    pxw_image image = view_image(batch, index), parts[2];
    if (!view_is_yuv(batch))
        return find(&image);
    view_parts(&image, parts);
    return find(&parts[part]);
}

view_access access_of_batch(const pxw_image *batch, int part, access_finder *find)
{
    if (!batch->images && !view_is_yuv(batch))
        return find(batch);
    view_access all = access_of_part(batch, 0, part, find);
    for (int32_t i = 1; batch->images && i < batch->count; i++) {
        if (views_lie_alike(&batch->images[i - 1], &batch->images[i]))
            continue;
        view_access own = access_of_part(batch, i, part, find);
        all.flat &= own.flat;
        if (own.path != all.path || own.slots != all.slots ||
            own.readable_slots != all.readable_slots ||
            memcmp(own.slot_of, all.slot_of, sizeof own.slot_of) != 0)
            all.path = ACCESS_STRIDED;
    }
    return all;
}

pxw_layout access_layout(const pxw_image *view)
{
    view_access access = access_for_reading(view);
    if (access.path == ACCESS_PACKED)
        return access.slots == view->channels ? PXW_INTERLEAVED : PXW_PADDED;
    return access.path == ACCESS_PLANES ? PXW_PLANAR : PXW_LAYOUT_AUTO;
}
