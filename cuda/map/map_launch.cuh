/* A map as its kernels see it. */
#pragma once

#include "cuda/jobs.cuh"
#include "cuda/map/tile_colours.cuh"

constexpr int MAP_WARPS = 2;

/* For a map that only scales each channel of two strided views. */
struct plain_map {
    map_side source, destination;
    scale_chain chain;
    per_image<scale_stage> measured; /* Unless null, has the first stage's factors and addends. */
    pxw_type type;
    int channels, first_image;
    uint32_t width, tiles_a_row, tiles;
    int tile_pixels, buffer_size, spare_size, warp_size;
};

struct colour_map : plain_map {
    chroma_side source_chroma, destination_chroma;
    yuv_decoding decoding;
    yuv_encoding encoding;
    int source_channels;
    uint32_t order; /* For change_channels(). */
    uint32_t height;
    int offsets_each; /* For an image. */
};

/* Lists travel with the launch, which so needs no scratch and can be captured. */
struct any_map : colour_map {
    static constexpr int LARGEST_LAUNCH = 4096;
    static constexpr int MOST_OFFSETS = (LARGEST_LAUNCH - sizeof(colour_map)) / sizeof(ptrdiff_t);
    ptrdiff_t offsets[MOST_OFFSETS];
};

pxw_status launch_map(const cuda_device &gpu, const launch_shape &shape, const plain_map &job);
pxw_status launch_map(const cuda_device &gpu, const launch_shape &shape, const any_map &job);
