#include "tools/bench/gpu/peers.cuh"

#ifdef HAVE_NPP

#include <array>
#include <nppi.h>

namespace
{

void need(NppStatus status)
{
    if (status != NPP_SUCCESS)
        errx(EXIT_FAILURE, "NPP failed with status %d", status);
}

NppStreamContext describe_stream()
{
    cudaDeviceProp card;
    ::need(cudaGetDeviceProperties(&card, 0));
    return {nullptr,
            0,
            card.multiProcessorCount,
            card.maxThreadsPerMultiProcessor,
            card.maxThreadsPerBlock,
            card.sharedMemPerBlock,
            card.major,
            card.minor};
}

/* An image in the terms that NPP asks for. */
template <class Sample>
struct npp_image {
    Sample *plane[4], *pixels;
    int step;
    NppiSize size;

    npp_image(const pxw_image &image)
        : step(int(image.channel[0].row_stride)), size{image.width, image.height}
    {
        for (int c = 0; c < 4; c++)
            plane[c] = static_cast<Sample *>(image.channel[c].data);
        pixels = plane[0];
    }
};

using bytes = npp_image<Npp8u>;
using floats = npp_image<Npp32f>;

peer scale_bytes(int channels, bool planar)
{
    NppStreamContext stream = describe_stream();
    std::array<Npp8u, 4> gain;
    std::copy_n(GAIN_EIGHTHS, 4, gain.begin());
    constexpr int SHIFT = 3;
    return {
        "NPP", {[=](bytes in, bytes out) {
            for (int c = 0; planar && c < channels; c++)
                need(nppiMulC_8u_C1RSfs_Ctx(in.plane[c], in.step, gain[c], out.plane[c], out.step,
                                            in.size, SHIFT, stream));
            if (!planar)
                need((channels == 3 ? nppiMulC_8u_C3RSfs_Ctx : nppiMulC_8u_C4RSfs_Ctx)(
                    in.pixels, in.step, gain.data(), out.pixels, out.step, in.size, SHIFT, stream));
        }}};
}

peer scale_floats(int channels, bool planar)
{
    NppStreamContext stream = describe_stream();
    std::array<Npp32f, 4> gain;
    std::copy_n(gains().gain, 4, gain.begin());
    return {"NPP", {[=](floats in, floats out) {
                for (int c = 0; planar && c < channels; c++)
                    need(nppiMulC_32f_C1R_Ctx(in.plane[c], in.step, gain[c], out.plane[c], out.step,
                                              in.size, stream));
                if (!planar)
                    need((channels == 3 ? nppiMulC_32f_C3R_Ctx : nppiMulC_32f_C4R_Ctx)(
                        in.pixels, in.step, gain.data(), out.pixels, out.step, in.size, stream));
            }}};
}

template <class Image, class Split, class Merge>
peer regroup(bool to_planes, Split split, Merge merge)
{
    NppStreamContext stream = describe_stream();
    return {"NPP", {[=](Image in, Image out) {
                need(to_planes ? split(in.pixels, in.step, out.plane, out.step, in.size, stream)
                               : merge(in.plane, in.step, out.pixels, out.step, in.size, stream));
            }}};
}

} // namespace

peer npp_scale(const pxw_image &shape, pxw_layout from, pxw_layout to)
{
    if (from != to || from == PXW_PADDED)
        return {};
    return (shape.type == PXW_U8 ? scale_bytes : scale_floats)(shape.channels, from == PXW_PLANAR);
}

peer npp_convert(const pxw_image &shape, pxw_layout from, pxw_layout to)
{
    if (from == to || from == PXW_PADDED || to == PXW_PADDED)
        return {};
    bool split = to == PXW_PLANAR;
    if (shape.type == PXW_U8)
        return shape.channels == 3
                   ? regroup<bytes>(split, nppiCopy_8u_C3P3R_Ctx, nppiCopy_8u_P3C3R_Ctx)
                   : regroup<bytes>(split, nppiCopy_8u_C4P4R_Ctx, nppiCopy_8u_P4C4R_Ctx);
    return shape.channels == 3
               ? regroup<floats>(split, nppiCopy_32f_C3P3R_Ctx, nppiCopy_32f_P3C3R_Ctx)
               : regroup<floats>(split, nppiCopy_32f_C4P4R_Ctx, nppiCopy_32f_P4C4R_Ctx);
}

peer npp_normalise(const pxw_image &shape)
{
    NppStreamContext stream = describe_stream();
    held_image between = make_image(with_type(shape, PXW_F32), PXW_INTERLEAVED);
    return {"NPP", {[=](bytes in, floats out) {
                Npp32f twist[3][4] = {};
                for (int c = 0; c < 3; c++) {
                    twist[c][c] = Npp32f(1 / (255 * DEVIATION[c]));
                    twist[c][3] = Npp32f(-MEAN[c] / DEVIATION[c]);
                }
                floats wide = between;
                need(nppiConvert_8u32f_C3R_Ctx(in.pixels, in.step, wide.pixels, wide.step, in.size,
                                               stream));
                need(nppiColorTwist_32f_C3IR_Ctx(wide.pixels, wide.step, in.size, twist, stream));
                need(nppiCopy_32f_C3P3R_Ctx(wide.pixels, wide.step, out.plane, out.step, in.size,
                                            stream));
            }}};
}

contender npp_from_nv12()
{
    return [stream = describe_stream()](bytes in, bytes out) {
        need(nppiNV12ToRGB_709CSC_8u_P2C3R_Ctx(in.plane, in.step, out.pixels, out.step, in.size,
                                               stream));
    };
}

contender npp_to_bgra()
{
    return [stream = describe_stream()](bytes in, bytes out) {
        const int order[] = {2, 1, 0, 3};
        need(nppiSwapChannels_8u_C3C4R_Ctx(in.pixels, in.step, out.plane[2], out.step, in.size,
                                           order, UINT8_MAX, stream));
    };
}

std::function<void()> npp_resize(const pxw_image &source, const pxw_image &destination,
                                 pxw_filter filter)
{
    bytes in = source, out = destination;
    std::vector<NppiResizeBatchCXR> list;
    for (int i = 0; i < source.count; i++)
        list.push_back({in.pixels + i * source.image_stride, in.step,
                        out.pixels + i * destination.image_stride, out.step});
    allocation there = allocate(list.size() * sizeof list[0]);
    need(cudaMemcpy(there.get(), list.data(), list.size() * sizeof list[0], cudaMemcpyDefault));
    /* Of its ways, only "super" is antialiased, and that cannot enlarge. */
    int way = filter == PXW_FILTER_OPENCV      ? NPPI_INTER_LINEAR
              : out.size.width < in.size.width ? NPPI_INTER_SUPER
                                               : NPPI_INTER_CUBIC;
    NppStreamContext stream = describe_stream();
    return [=, count = source.count] {
        /* It refuses a batch of one. */
        if (count == 1)
            return need(nppiResize_8u_C3R_Ctx(
                in.pixels, in.step, in.size, {0, 0, in.size.width, in.size.height}, out.pixels,
                out.step, out.size, {0, 0, out.size.width, out.size.height}, way, stream));
        need(nppiResizeBatch_8u_C3R_Ctx(in.size, {0, 0, in.size.width, in.size.height}, out.size,
                                        {0, 0, out.size.width, out.size.height}, way,
                                        reinterpret_cast<NppiResizeBatchCXR *>(there.get()), count,
                                        stream));
    };
}

#else

std::function<void()> npp_resize(const pxw_image &, const pxw_image &, pxw_filter)
{
    return {};
}

contender npp_from_nv12()
{
    return {};
}

contender npp_to_bgra()
{
    return {};
}

peer npp_scale(const pxw_image &, pxw_layout, pxw_layout)
{
    return {};
}

peer npp_convert(const pxw_image &, pxw_layout, pxw_layout)
{
    return {};
}

peer npp_normalise(const pxw_image &)
{
    return {};
}

#endif
