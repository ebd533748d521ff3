#include "tools/bench/cpu/peers.h"

#include <array>
#include <opencv2/core.hpp>

namespace
{

using planes = std::array<cv::Mat, 3>;

cv::Mat interleaved(const pxw_image *image)
{
    cv::setNumThreads(0);
    return {image->height, image->width, CV_8UC3, image->channel[0].data};
}

planes planar(const pxw_image *image)
{
    planes result;
    for (size_t c = 0; c < 3; c++)
        result[c] = {image->height, image->width, image->type == PXW_F32 ? CV_32FC1 : CV_8UC1,
                     image->channel[c].data};
    return result;
}

void split(const pxw_image *from, const pxw_image *to, const pxw_scale_params *)
{
    cv::split(interleaved(from), planar(to).data());
}

void merge(const pxw_image *from, const pxw_image *to, const pxw_scale_params *)
{
    cv::merge(planar(from).data(), 3, interleaved(to));
}

void multiply(const pxw_image *from, const pxw_image *to, const pxw_scale_params *scale)
{
    cv::multiply(interleaved(from), cv::Scalar(scale->gain[0], scale->gain[1], scale->gain[2]),
                 interleaved(to));
}

void look_up(const pxw_image *from, const pxw_image *to, const pxw_scale_params *scale)
{
    cv::Mat3b table(1, 256);
    for (int value = 0; value < 256; value++)
        for (int c = 0; c < 3; c++)
            table(value)[c] = cv::saturate_cast<uchar>(value * scale->gain[c]);
    cv::LUT(interleaved(from), table, interleaved(to));
}

void transform(const pxw_image *from, const pxw_image *to, const pxw_scale_params *scale)
{
    cv::Matx33f gains = cv::Matx33d::diag({scale->gain[0], scale->gain[1], scale->gain[2]});
    cv::transform(interleaved(from), interleaved(to), gains);
}

void normalise(const pxw_image *from, const pxw_image *to, const pxw_scale_params *scale)
{
    static planes bytes; // Kept, so that only the first run allocates.
    cv::split(interleaved(from), bytes.data());
    planes floats = planar(to);
    for (size_t c = 0; c < 3; c++)
        bytes[c].convertTo(floats[c], CV_32F, scale->gain[c] / 255, scale->offset[c]);
}

} // namespace

const peer opencv_peers[] = {
    {"OpenCV", WORK_TO_PLANES, split, 0},
    {"OpenCV", WORK_FROM_PLANES, merge, 0},
    {"OpenCV multiply", WORK_SCALE, multiply, 1},
    {"OpenCV LUT", WORK_SCALE, look_up, 1},
    {"OpenCV transform", WORK_SCALE, transform, 1},
    {"OpenCV split + convertTo", WORK_NORMALISE, normalise, 1e-5},
    {},
};
