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

/* The taps of groups begin a multiple of these apart, along x and along y. */
constexpr int QUAD = 4, SLOT_ROWS = STEP_TAPS / 2;

/* The samples that a group of results takes, as the source counts them. */
struct alignas(uint2) group_window {
    int32_t first, length;
};

/* The least window that holds those of all lanes which have any length. */
DEVICE_FUNCTION group_window span_of_warp(int32_t first, int32_t length)
{
    uint32_t start = uint32_t(first) ^ SIGN_BIT; /* It is in order as an unsigned number. */
    uint32_t least = ~warp_reduce(length > 0 ? ~start : 0, larger());
    uint32_t end = warp_reduce(length > 0 ? start + length : 0, larger());
    return end > least ? group_window{int32_t(least ^ SIGN_BIT), int32_t(end - least)}
                       : group_window{};
}

/* A group's weights for a step, as signed bytes from the highest, in the order of an mma's lanes.
 */
using step_weights = uint4[3][WARP];

/* For SAMPLE_BYTES: a result's samples, as the source counts them, and their weights. */
struct alignas(uint4) sampled_taps {
    int32_t sample[2], weight[2];
};

/* For WIDE_SAMPLES, in terms of what is resized. Weight `t` of result `i` is at i * depth + t. */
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
        each = divide_up<uint32_t>(uint32_t(filter_window(&filter, GROUP)) + SLOT_ROWS, STEP_TAPS);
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
    bool fills;            /* Some of its results are fill. */
    bool is_aligned;       /* The source's samples are. */
    bool rows_are_aligned; /* Those of the destination begin at chunks. */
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
    bool is_quick, picks, scales;
    bool is_plain;  /* It is quick, and writes planes or else RGB bytes as they are. */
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
    bool decodes, half_width, half_height;
    yuv_decoding decoding;
    uint32_t fill[4]; /* Of the read, by slot. */
    byte_finish finish;
    int operations;
    map_operation operation[MAX_MAP_OPERATIONS]; /* Those after the read. */
    /* For FILTER_BYTES. */
    bool copies_rows; /* The source lies as the kernel stages it. */
    int slots;        /* Of a ring; a power of two. */
    int groups_down;  /* That a warp takes at a time. */
    int *
        shared_sums; /* Unless NULL, several blocks share each tile, and add up their parts here. */

    /* Waits for the first launch, and gives the block its image. All its threads must ask. */
    DEVICE_FUNCTION const image_work &own_image() const
    {
        __shared__ image_work own;
        await_last_kernel();
        if (uint32_t at = threadIdx.x * sizeof(ptrdiff_t); at < sizeof own) {
            auto *given =
                reinterpret_cast<const ptrdiff_t *>(images + (one_for_all ? 0 : blockIdx.z));
            /* The words that are pointers move on to this image of a stacked batch. */
            uint32_t past = at - uint32_t(offsetof(image_work, source));
            ptrdiff_t stride =
                past < sizeof own.source ? source.image_stride : destination.image_stride;
            bool points = past < 2 * sizeof own.source && past % uint32_t(sizeof(pxw_channel)) == 0;
            reinterpret_cast<ptrdiff_t *>(&own)[threadIdx.x] =
                given[threadIdx.x] + (points ? blockIdx.z * stride : 0);
        }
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
    bool transposes, weighs_by_alpha;
    int sample_size;
    ptrdiff_t image_stride[2];
    int8_t runs;    /* In a row of the destination. */
    int lanes;      /* That share the taps of each result. */
    uint4 *cleared; /* Memory that the second launch wants zeros in. */
    uint32_t cleared_count;
    pxw_channel channel[2][4]; /* Of the source and the destination, by slot. */
    int8_t column[2][4];       /* Of the table; -1 for a view that is no list. */
};

constexpr int SMALL_TABLE_BYTES = sizeof(resample_entry);
template <int Bytes>
using weights_launch = with_table<weights_work, image_table<resample_entry, Bytes>>;

/* `results` is the most that any image has along an axis. */
template <int Bytes>
pxw_status write_weights(const cuda_device &gpu, const weights_launch<Bytes> &job, int32_t results);

/* The images of one launch. */
struct launch_extent {
    int32_t count;
    pxw_size mean, largest; /* Of their results. */
    int32_t window;         /* The most rows of a source that a group takes. */
    bool varies;            /* They have weights of their own. */
    bool reads_fill;        /* Some filter sees pixels that lie outside its source. */
};

/* FILTER_BYTES gives a block tiles of this many results across, and GROUP down. */
constexpr int TILE_COLUMNS = 4 * GROUP;

inline size_t tiles_in(const launch_extent &extent)
{
    return divide_up<size_t>(extent.largest.width, TILE_COLUMNS) *
           divide_up<size_t>(extent.largest.height, GROUP) * extent.count;
}

/* So few tiles, of more source rows than this, would leave a card idle unless blocks shared them.
 */
constexpr size_t MOST_SPLIT_TILES = 192;
constexpr int FEWEST_SPLIT_ROWS = 2 * STEP_TAPS;

/* A word for each sample, and a count of the blocks that have added theirs. */
inline __host__ __device__ size_t shared_sums_of_tile(int channels)
{
    return sizeof(int) * TILE_COLUMNS * GROUP * channels + sizeof(uint4);
}

using resampling_function = pxw_status(const cuda_device &gpu, resample_work &job,
                                       const launch_extent &extent);
resampling_function filter_bytes, sample_bytes, filter_wide, sample_wide;
