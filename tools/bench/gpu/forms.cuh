/* Dense images of any kind, each in one allocation. */
#pragma once

#include "tools/bench/gpu/bench.cuh"

/* How a dense image lies. */
struct form {
    pxw_order order;
    pxw_type type;
    bool planar;
    pxw_yuv_layout yuv;

    held_image make(int width, int height, int count, pxw_memory memory) const
    {
        auto view_at = [&](void *first) {
            void *planes[3] = {first};
            return yuv ? pxw_view_yuv(planes, nullptr, width, height, yuv, 0, PXW_BT709, memory)
                   : planar ? pxw_view_planar(first, width, height, 0, order, type, memory)
                            : pxw_view_interleaved(first, width, height, 0, order, type, memory);
        };
        allocation bytes = allocate(size_t(view_at(&count).image_stride) * count, memory);
        held_image image = {view_at(bytes.get()), bytes};
        image.count = count;
        return image;
    }
};

constexpr form RGB{PXW_RGB, PXW_U8}, BGRA{PXW_BGRA, PXW_U8}, GRAY{PXW_GRAY, PXW_U8};
constexpr form NV12{{}, {}, {}, PXW_NV12}, P010{{}, {}, {}, PXW_P010}, I420{{}, {}, {}, PXW_I420};

constexpr form planes_of(pxw_type type)
{
    return {PXW_RGB, type, true};
}

inline size_t size_of(const pxw_image &image)
{
    return size_t(image.image_stride) * image.count;
}
