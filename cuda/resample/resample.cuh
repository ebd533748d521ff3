/* A map whose read has moves takes two launches. The first writes each image a description and the
 * weights of both its axes, in scratch. The second makes the pixels, in one of three ways. */
#pragma once

#include "cuda/jobs.cuh"
#include "cuda/runtime/block.cuh"
#include "cuda/runtime/image_table.cuh"
#include "pixel/filter.h"

enum resampler : uint8_t {
    FILTER_BYTES, /* An antialiased filter on u8, as products of matrices. */
    SAMPLE_BYTES, /* One or two taps each way on u8. */
    WIDE_SAMPLES  /* Anything on the other types. */
};

/* FILTER_BYTES makes squares of this many pixels a side, and takes this many taps at a step. */
constexpr int GROUP = 16, STEP_TAPS = 32;

/* The samples that a group of results takes, as the source counts them. */
struct group_window {
    int32_t first, length;
};

/* Its weights for a step, as signed bytes from the highest, in the order of an mma's lanes. */
using step_weights = uint4[3][WARP];

/* For SAMPLE_BYTES: a result's samples, as the source counts them, and their weights. */
struct alignas(uint4) sampled_taps {
    int32_t sample[2], weight[2];
};

/* For WIDE_SAMPLES, in terms of what is resized. Weight `t` of result `i` is at t * results + i. */
struct wide_taps {
    int32_t first, count;
};

/* The bytes of an axis: a head for each result or group, and then the weights. */
inline __host__ __device__ size_t lay_out_axis(resampler way, const axis_filter &filter,
                                               int32_t results, size_t *weights_at = nullptr,
                                               int32_t *depth = nullptr)
{
    size_t heads = sizeof(sampled_taps) * size_t(results), weights = 0;
    int32_t each = 0;
    if (way == FILTER_BYTES) {
        /* A window of YUV may begin a pixel early, at its chroma sample. */
        each = divide_up<uint32_t>(filter_window(&filter, GROUP) + 1U, STEP_TAPS);
        heads = sizeof(group_window) * divide_up<size_t>(results, GROUP);
        weights = sizeof(step_weights) * divide_up<size_t>(results, GROUP) * each;
    } else if (way == WIDE_SAMPLES) {
        each = filter.most_taps;
        heads = sizeof(wide_taps) * size_t(results);
        weights = sizeof(float) * size_t(results) * each;
    }
    heads = round_up<size_t>(heads, SCRATCH_ALIGNMENT);
    if (weights_at)
        *weights_at = heads, *depth = each;
    return heads + round_up<size_t>(weights, SCRATCH_ALIGNMENT);
}

struct axis_work {
    axis_map map;
    int32_t depth; /* Steps for each group, or taps for each result. */
    char *heads, *weights;
    /* The source's samples that are not fill. */
    int32_t inside_first;
    uint32_t inside_count;

    DEVICE_FUNCTION bool has(int32_t sample) const
    {
        return uint32_t(sample) - inside_first < inside_count;
    }
};

/* All that the second launch needs to know of one image. */
struct alignas(uint4) image_work {
    axis_work x, y;
    pxw_channel source[4], destination[4];
    bool resizes, weighs_by_alpha;
};

/* How a view's pixels are reached. Its channels are in the order of their slots if it is packed. */
struct view_form {
    ptrdiff_t image_stride; /* 0 for a list, and for a single image. */
    access_path path;
    int8_t channels, slots;
    int8_t channel_in[4]; /* The view's own number for each. */
};

/* What becomes of bytes that go through no more than picks, a fill and one plain scale. */
struct byte_finish {
    bool is_quick, scales;
    int8_t from[4]; /* The source's slot for each of the destination's; -1 for full scale. */
    float factor[4], addend[4];
    uint32_t fill[4];
};

struct resample_work {
    image_work *images;
    bool one_for_all; /* The first serves every image. */
    resampler way;
    pxw_filter filter;
    pxw_type from_type, to_type;
    view_form source, destination;
    int8_t slot_of[4]; /* For each of the source's channels. */
    bool decodes, half_width, half_height, fills;
    yuv_decoding decoding;
    uint32_t fill[4]; /* Of the read, by slot. */
    byte_finish finish;
    int operations;
    map_operation operation[MAX_MAP_OPERATIONS]; /* Those after the read. */
    /* For FILTER_BYTES: about the steps of a square along y, and the warps that share them. */
    int steps_down, sharing;

    /* Waits for the first launch, and gives the block its image. All its threads must ask. */
    DEVICE_FUNCTION const image_work &own_image() const
    {
        __shared__ image_work own;
        await_last_kernel();
        const image_work &given = images[one_for_all ? 0 : blockIdx.z];
        if (threadIdx.x < sizeof own / sizeof(uint4))
            reinterpret_cast<uint4 *>(&own)[threadIdx.x] =
                reinterpret_cast<const uint4 *>(&given)[threadIdx.x];
        __syncthreads();
        return own;
    }
};

/* What the first launch is given. */
struct resample_entry {
    geometry shape;
    uint32_t weights;   /* Where they begin, in units of SCRATCH_ALIGNMENT. */
    bool makes_weights; /* If not, it shares those of an earlier image. */
};

struct weights_work {
    image_work *images;
    char *weights;
    resampler way;
    pxw_filter filter;
    bool transposes, weighs_by_alpha, starts_even;
    pxw_channel channel[2][4]; /* Of the source and the destination, by slot. */
    int8_t column[2][4];       /* Of the table; -1 for a view that is no list. */
};

constexpr int SMALL_TABLE_BYTES = sizeof(resample_entry);
template <int Bytes>
using weights_launch = with_table<weights_work, image_table<resample_entry, Bytes>>;

/* `results` is the most that any image has along an axis. */
template <int Bytes>
pxw_status write_weights(const cuda_device &gpu, const weights_launch<Bytes> &job, int32_t results);

/* For so many images, whose results are of about this size. Each kernel takes any size. */
using resampling_function = pxw_status(const cuda_device &gpu, resample_work &job, pxw_size size,
                                       int32_t count);
resampling_function filter_bytes, sample_bytes, resample_wide_samples;
