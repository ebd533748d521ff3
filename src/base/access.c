#include "base/access.h"

static bool has_planes(const pxw_image *view)
{
    for (int c = 0; c < view->channels; c++)
        if (view->channel[c].pixel_stride != type_size(view->type))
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

/* Finds each channel's slot, if all lie in one pixel. Returns a bit for each slot in use. */
static unsigned find_slots(const pxw_image *view, view_access *access)
{
    const pxw_channel *lowest = &view->channel[0];
    for (int c = 1; c < view->channels; c++)
        if ((uintptr_t)view->channel[c].data < (uintptr_t)lowest->data)
            lowest = &view->channel[c];
    uintptr_t sample = (uintptr_t)type_size(view->type), stride = (uintptr_t)lowest->pixel_stride;
    if (stride % sample != 0 || stride > 4 * sample)
        return 0;
    uintptr_t first = (uintptr_t)lowest->data - (view->padding == PXW_PADDING_BEFORE ? sample : 0);
    unsigned used = 0;
    for (int c = 0; c < view->channels; c++) {
        const pxw_channel *channel = &view->channel[c];
        uintptr_t offset = (uintptr_t)channel->data - first;
        if (channel->pixel_stride != lowest->pixel_stride ||
            channel->row_stride != lowest->row_stride || offset >= stride || offset % sample != 0 ||
            used >> offset / sample & 1)
            return 0;
        access->slot_of[c] = (int)(offset / sample);
        used |= 1U << offset / sample;
    }
    access->first_slot = offset_address(lowest->data, (ptrdiff_t)(first - (uintptr_t)lowest->data));
    access->slots = (int)(stride / sample);
    return used;
}

view_access access_for_reading(const pxw_image *view)
{
    view_access access = {.path = ACCESS_PLANES, .flat = rows_run_on(view)};
    if (has_planes(view))
        return access;
    unsigned used = find_slots(view, &access);
    access.path = used ? ACCESS_PACKED : ACCESS_STRIDED;
    if (used)
        access.readable_slots =
            view->padding != PXW_PADDING_NONE ? access.slots : 32 - __builtin_clz(used);
    return access;
}

view_access access_for_writing(const pxw_image *view)
{
    view_access access = access_for_reading(view);
    int own_slots = view->channels + (view->padding != PXW_PADDING_NONE);
    if (access.path == ACCESS_PACKED && access.slots != own_slots)
        access.path = ACCESS_STRIDED;
    return access;
}

pxw_layout access_layout(const pxw_image *view)
{
    view_access access = access_for_reading(view);
    if (access.path == ACCESS_PACKED)
        return access.slots == view->channels ? PXW_INTERLEAVED : PXW_PADDED;
    return access.path == ACCESS_PLANES ? PXW_PLANAR : PXW_LAYOUT_AUTO;
}
