/* Scale and convert. Each warp takes a tile of one row through shared memory:
 *
 *     load its runs -> unpack into planes -> scale, stage by stage -> pack -> store its runs
 *
 * Every step is a tight loop chosen at run time, and is left out where it has nothing to do. So one
 * kernel serves all types, layouts, channel orders and alignments. */
#include "cuda/jobs.cuh"
#include "cuda/map/tile_planes.cuh"

#include <array>
#include <utility>

namespace
{

constexpr int MAP_WARPS = 2;
constexpr int TILE_BYTES = 6144; /* For both buffers, roughly. */
constexpr uint32_t IN_ORDER = 0x3210;

/* A view as runs of bytes: one of packed pixels, or one for each channel. */
struct map_side {
    pxw_channel run[4];
    ptrdiff_t image_stride;
    int runs, slots, size;
    int unreadable; /* Bytes at the end of a row's last pixel. */
    bool strided;
    uint32_t slot_of, channel_in; /* A hexadecimal digit for each channel, and for each slot. */
};

struct map_launch {
    map_side source, destination;
    scale_chain chain;
    pxw_type type;
    int channels, first_image;
    uint32_t width, tiles_a_row, tiles;
    int tile_pixels, buffer_size, spare_size;
};

struct tile {
    uint32_t x, y, image;
    int pixels, capacity;
    int reach; /* Its pixels, and up to a chunk's worth more from the same row. */
    char *buffer, *spare;
    int size;       /* Of a sample in `buffer`. */
    uint32_t order; /* A hexadecimal digit for each channel: its plane in `buffer`. */

    DEVICE_FUNCTION int pitch(int sample_size) const
    {
        return capacity * sample_size + CHUNK;
    }

    DEVICE_FUNCTION char *plane(int channel) const
    {
        return buffer + (order >> 4 * channel & 3) * pitch(size);
    }

    DEVICE_FUNCTION char *start_of(const map_side &side, int run) const
    {
        const pxw_channel &samples = side.run[run];
        return static_cast<char *>(samples.data) + x * samples.pixel_stride +
               y * samples.row_stride + image * side.image_stride;
    }

    DEVICE_FUNCTION void continue_in_spare(int new_size, uint32_t new_order)
    {
        char *filled = spare;
        spare = buffer;
        buffer = filled;
        size = new_size;
        order = new_order;
    }
};

template <class Work>
DEVICE_FUNCTION void with_packing(const map_side &side, Work work)
{
    auto with_slots = [&](auto size) {
        side.slots == 3   ? work(size, constant<3>())
        : side.slots == 4 ? work(size, constant<4>())
                          : work(size, constant<2>());
    };
    side.size == 1   ? with_slots(constant<1>())
    : side.size == 2 ? with_slots(constant<2>())
                     : with_slots(constant<4>());
}

/* The general path: a sample at a time, or a byte at a time where samples are misaligned. */
__device__ __noinline__ void copy_samples(char *to, ptrdiff_t to_step, const char *from,
                                          ptrdiff_t from_step, int size, int count)
{
    uintptr_t all = reinterpret_cast<uintptr_t>(to) | reinterpret_cast<uintptr_t>(from) | to_step |
                    from_step | size;
    auto copy_as = [=](auto unit) {
        using Unit = decltype(unit);
#pragma unroll 1
        for (int byte = 0; byte < size; byte += sizeof unit)
#pragma unroll 1
            for (int i = lane_index(); i < count; i += WARP)
                *reinterpret_cast<Unit *>(to + i * to_step + byte) =
                    *reinterpret_cast<const Unit *>(from + i * from_step + byte);
    };
    all % 4 == 0 ? copy_as(uint32_t()) : all % 2 == 0 ? copy_as(uint16_t()) : copy_as(uint8_t());
}

DEVICE_FUNCTION void load(tile &tile, const map_side &side)
{
    int bytes = tile.pixels * side.slots * side.size - side.unreadable;
    int readable = tile.reach * side.slots * side.size - side.unreadable;
    uint32_t skews = 0;
#pragma unroll 1
    for (int run = 0; run < side.runs; run++) {
        const char *start = tile.start_of(side, run);
        if (side.strided) {
            copy_samples(tile.plane(run), side.size, start, side.run[run].pixel_stride, side.size,
                         tile.pixels);
        } else {
            request_run(tile.plane(run), start, bytes, readable);
            skews |= chunk_skew(start) << 4 * run;
        }
    }
    await_runs();
#pragma unroll 1
    for (int run = 0; skews != 0; run++, skews >>= 4)
        if (skews % CHUNK != 0)
            remove_skew(tile.plane(run), skews % CHUNK, bytes);
    __syncwarp();
    if (side.slots > 1) {
        with_packing(side, [&](auto size, auto slots) {
            unpack_pixels<size.value, slots.value>(tile.buffer, tile.spare, tile.pitch(size.value),
                                                   tile.pixels);
        });
        tile.continue_in_spare(side.size, side.slot_of);
        __syncwarp();
    }
}

DEVICE_FUNCTION void scale(tile &tile, pxw_type type, const scale_stage &stage,
                           const map_launch &job)
{
    int size = type_size(stage.type);
    with_type(type, [&](auto in) {
        with_type(stage.type, [&](auto out) {
#pragma unroll 1
            for (int c = 0; c < job.channels; c++) {
                char *from = tile.plane(c);
                char *to = size == tile.size ? from : tile.spare + c * tile.pitch(size);
                if (!job.chain.copied[c])
                    scale_plane<decltype(in)::value, decltype(out)::value>(
                        from, to, tile.pixels, stage.factor[c], stage.addend[c]);
            }
        });
    });
    if (size != tile.size)
        tile.continue_in_spare(size, IN_ORDER);
    __syncwarp();
}

DEVICE_FUNCTION void store(tile &tile, const map_side &side)
{
    if (side.slots > 1) {
        auto plane_of = [&](int slot) { return tile.plane(side.channel_in >> 4 * slot & 3); };
        with_packing(side, [&](auto size, auto slots) {
            pack_pixels<size.value, slots.value>(plane_of, tile.spare, tile.pixels);
        });
        tile.continue_in_spare(side.size, IN_ORDER);
        __syncwarp();
    }
#pragma unroll 1
    for (int run = 0; run < side.runs; run++) {
        char *start = tile.start_of(side, run);
        if (side.strided)
            copy_samples(start, side.run[run].pixel_stride, tile.plane(run), side.size, side.size,
                         tile.pixels);
        else
            store_run(start, tile.plane(run), tile.pixels * side.slots * side.size);
    }
}

__global__ void __launch_bounds__(MAP_WARPS *WARP) map_tiles(const __grid_constant__ map_launch job)
{
    /* The shuffle shows the compiler that all lanes take the same branches. */
    int warp = __shfl_sync(ALL_LANES, warp_index(), 0);
    uint32_t number = blockIdx.x * MAP_WARPS + warp;
    if (number >= job.tiles)
        return;
    tile tile;
    tile.y = job.tiles == job.tiles_a_row ? 0 : number / job.tiles_a_row;
    tile.x = (number - tile.y * job.tiles_a_row) * job.tile_pixels;
    tile.image = job.first_image + blockIdx.y;
    tile.capacity = job.tile_pixels;
    tile.pixels = min(job.tile_pixels, int(job.width - tile.x));
    tile.reach = min(job.tile_pixels + CHUNK, int(job.width - tile.x));
    tile.buffer = dynamic_shared<char>() + warp * (job.buffer_size + job.spare_size);
    tile.spare = tile.buffer + job.buffer_size;
    tile.size = job.source.size;
    tile.order = IN_ORDER;

    load(tile, job.source);
#pragma unroll 1
    for (int s = 0; s < job.chain.stage_count; s++)
        scale(tile, s == 0 ? job.type : job.chain.stage[s - 1].type, job.chain.stage[s], job);
    store(tile, job.destination);
}

map_side side_of(const pxw_image &view, const view_access &access, bool general_path)
{
    map_side side = {};
    std::copy_n(view.channel, view.channels, side.run);
    side.image_stride = view.image_stride;
    side.runs = view.channels;
    side.slots = 1;
    side.size = type_size(view.type);
    side.strided = general_path || access.path == ACCESS_STRIDED;
    if (side.strided || access.path == ACCESS_PLANES)
        return side;
    side.run[0].data = access.first_slot;
    side.runs = 1;
    side.slots = access.slots;
    side.unreadable = (access.slots - access.readable_slots) * side.size;
    for (int c = 0; c < view.channels; c++) {
        side.slot_of |= access.slot_of[c] << 4 * c;
        side.channel_in |= c << 4 * access.slot_of[c];
    }
    return side;
}

/* The most bytes that a pixel takes in a tile's first buffer, and in its second. */
std::array<int, 2> widest_pixels(const map_launch &job)
{
    std::array<int, 2> widest = {};
    int current = 0, size = job.source.size;
    auto hold = [&](bool moves, int samples) {
        current ^= moves;
        widest[current] = std::max(widest[current], samples * size);
    };
    hold(false, job.source.runs * job.source.slots);
    hold(job.source.slots > 1, job.source.slots);
    for (int s = 0; s < job.chain.stage_count; s++) {
        int before = std::exchange(size, type_size(job.chain.stage[s].type));
        hold(size != before, job.channels);
    }
    hold(job.destination.slots > 1, job.destination.slots);
    return widest;
}

void size_tiles(map_launch &job)
{
    auto [in_buffer, in_spare] = widest_pixels(job);
    int loaded = job.source.runs * job.source.slots * job.source.size;
    /* Bytes take longest to scale, so their planes must give every lane a chunk in each turn. */
    int turn = WARP * (std::max(in_buffer, in_spare) <= 4 ? CHUNK : 4);
    job.tile_pixels = round_up(TILE_BYTES / (in_buffer + std::max(in_spare, loaded)), turn);
    job.buffer_size = job.tile_pixels * in_buffer + 4 * CHUNK;
    job.spare_size = job.tile_pixels * in_spare + 4 * CHUNK;
}

} // namespace

pxw_status map_pixels(const cuda_device &gpu, const backend_job &map)
{
    const pxw_image &source = map.source;
    view_access reading = access_for_reading(&source);
    view_access writing = access_for_writing(&map.destination);
    map_launch job = {};
    job.source = side_of(source, reading, map.general_path);
    job.destination = side_of(map.destination, writing, map.general_path);
    job.chain = map.chain;
    job.type = source.type;
    job.channels = source.channels;

    size_tiles(job);
    uint32_t rows = reading.flat && writing.flat ? 1 : source.height;
    job.width = uint32_t(view_pixels(&source) / rows);
    job.tiles_a_row = divide_up<uint32_t>(job.width, job.tile_pixels);
    job.tiles = job.tiles_a_row * rows;
    /* Nothing comes back over the link until the first tiles have crossed it, so few should start
     * at once. With all the shared memory, a block has a multiprocessor to itself. */
    size_t shared = source.memory == PXW_PINNED
                        ? gpu.shared_limit
                        : size_t(MAP_WARPS) * (job.buffer_size + job.spare_size);

    for (int left = view_count(&source); left > 0; left -= MOST_IMAGES_A_LAUNCH) {
        job.first_image = view_count(&source) - left;
        dim3 blocks(divide_up<uint32_t>(job.tiles, MAP_WARPS),
                    std::min(left, MOST_IMAGES_A_LAUNCH));
        TRY(launch(gpu, map_tiles, {blocks, MAP_WARPS * WARP, shared}, job));
    }
    return PXW_OK;
}
