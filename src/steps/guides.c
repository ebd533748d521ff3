#include "steps/guides.h"

pxw_status relay_fitting(relay *relay, int slot, const pxw_image *source, pxw_image *guide)
{
    if (guide->channels == 0 || (guide->width == source->width && guide->height == source->height))
        return PXW_OK;
    map_list list;
    map_begin(&list, guide);
    list.read = (map_read){1,
                           {{MOVE_RESIZE, .resize.to = {source->width, source->height}}},
                           .resizes = true,
                           .filter = PXW_FILTER_BILINEAR,
                           .weighs_by_alpha = view_alpha(guide) == PXW_ALPHA_STRAIGHT};
    pxw_image shape = view_shape(guide);
    shape.width = source->width;
    shape.height = source->height;
    map_job job = {*guide, relay_take(relay, &shape, PXW_INTERLEAVED), .list = &list};
    *guide = job.destination;
    return relay_job(relay, slot, (backend_job){JOB_RESAMPLE, .map = &job});
}

pxw_status relay_cell_means(relay *relay, int32_t cell, bool spread, pxw_image *image)
{
    if (cell == 1)
        return PXW_OK;
    pxw_image shape = view_shape(image);
    shape.width = spread ? shape.width : (shape.width - 1) / cell + 1;
    shape.height = spread ? shape.height : (shape.height - 1) / cell + 1;
    cells_job job = {*image, relay_take(relay, &shape, PXW_PADDED), cell, spread};
    *image = job.destination;
    return relay_move(relay, (backend_job){JOB_CELLS, .cells = &job});
}
