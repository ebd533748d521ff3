#include "tools/bench/cpu/peers.h"

#include <libyuv/planar_functions.h>

static void split(const pxw_image *from, const pxw_image *to, const pxw_scale_params *scale)
{
    (void)scale;
    int width = from->width;
    SplitRGBPlane(from->channel[0].data, 3 * width, to->channel[0].data, width, to->channel[1].data,
                  width, to->channel[2].data, width, width, from->height);
}

static void merge(const pxw_image *from, const pxw_image *to, const pxw_scale_params *scale)
{
    (void)scale;
    int width = from->width;
    MergeRGBPlane(from->channel[0].data, width, from->channel[1].data, width, from->channel[2].data,
                  width, to->channel[0].data, 3 * width, width, from->height);
}

const peer libyuv_peers[] = {
    {"libyuv", WORK_TO_PLANES, split, 0},
    {"libyuv", WORK_FROM_PLANES, merge, 0},
    {0},
};
