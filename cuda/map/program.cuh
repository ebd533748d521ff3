/* A map as its kernels see it: the runs that a tile loads into shared memory, the operations that
 * follow there, and the runs that it stores. The host decides all that is the same for each tile.
 */
#pragma once

#include "cuda/jobs.cuh"
#include "cuda/runtime/block.cuh"
#include "cuda/runtime/image_table.cuh"

constexpr int MAP_WARPS = 2;

/* Where something lies in a tile, in halves of a byte for each pixel that the tile can hold. */
using tile_place = uint8_t;

/* The rows of packed pixels, or of one channel. */
struct map_run : pxw_channel {
    ptrdiff_t image_stride;
    bool listed; /* Then each image has its pointer and strides in this column of the table. */
    uint8_t column;
    tile_place place;
    uint8_t pixel_size; /* 0 for no run. */
    uint8_t unreadable; /* Bytes at the end of a row's last pixel. */
    bool strided, half_width, half_height;
};

constexpr int MOST_RUNS = 4, MOST_TILE_ROWS = WARP / MOST_RUNS;

struct map_side {
    int runs;
    map_run run[MOST_RUNS];
};

enum operation_kind : uint8_t {
    SCALE_PLANE,
    UNPACK,
    PACK,
    MAKE_GRAY,
    MAKE_OPAQUE,
    LAST_PLAIN_OPERATION = MAKE_OPAQUE,
    SHAPE_PLANE,
    TABULATE_AND_LOOK_UP,
    LOOK_UP,
    DIVIDE_BY_ALPHA,
    MULTIPLY_BY_ALPHA,
    DECODE_YUV,
    ENCODE_YUV
};

struct alignas(uint64_t) operation {
    operation_kind kind;
    uint8_t from_type, to_type;
    uint8_t slots;                /* Of packed pixels. */
    int8_t measured;              /* The channel whose levels give the gain, or -1. */
    bool copies;                  /* Unless levels find a gain. */
    bool half_width, half_height; /* Of chroma. */
    tile_place from[4], to[4];
    shaping rule;
};

/* Each of a list's operations may take one for each plane, between unpacking and packing. */
constexpr int MOST_OPERATIONS = 4 * MAX_MAP_OPERATIONS + 2;

/* A destination's image, which counts as one row where the rows of both views run on. */
struct tiled_image {
    uint32_t width, height, tiles_a_row, tiles;
};

struct map_program {
    tiled_image image; /* Of a list, the one that tiles were chosen for. */
    bool flat;
    int tile_width, tile_rows;
    int row_capacity; /* Pixels from one row of a tile to the next. */
    int place_size, warp_size;
    int first_image;
    per_image<scale_stage> measured; /* Unless null, has the factors and addends. */
    map_side source, destination;
    int operations;
    operation listing[MOST_OPERATIONS];
    yuv_decoding decoding;
    yuv_encoding encoding;

    __host__ __device__ tiled_image tiled(tiled_image it) const
    {
        it.tiles_a_row = divide_up<uint32_t>(it.width, tile_width);
        it.tiles = it.tiles_a_row * divide_up<uint32_t>(it.height, tile_rows);
        return it;
    }

    bool is_plain() const
    {
        return std::all_of(listing, listing + operations,
                           [](const operation &it) { return it.kind <= LAST_PLAIN_OPERATION; });
    }
};

/* Sets all but the tiles and images, given `measured`. Returns how many places a tile needs. */
int write_program(map_program &program, table_columns &columns, const map_job &map);

pxw_status launch_map(const cuda_device &gpu, const launch_shape &shape, const map_program &job);
pxw_status launch_map(const cuda_device &gpu, const launch_shape &shape,
                      const with_table<map_program> &job);
