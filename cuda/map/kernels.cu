/* Scale and convert. Each warp takes a tile of one row through shared memory:
 *
 *     load its runs -> unpack into planes -> decode YUV -> change channels ->
 *     scale, stage by stage -> encode YUV -> pack -> store its runs
 *
 * Every step is a tight loop chosen at run time, and is left out where it has nothing to do. So one
 * kernel serves all types, layouts, channel orders and alignments; the commonest maps have another
 * with fewer steps, which needs fewer registers. */
#include "cuda/map/map_launch.cuh"

namespace
{

/* Calls `work(c, from, to, factor, addend)` for each of some channels that a stage changes. */
template <class Work>
DEVICE_FUNCTION void each_channel(const tile &tile, const plain_map &job, const scale_stage &stage,
                                  int first, int end, Work work)
{
    int size = type_size(stage.type);
#pragma unroll 1
    for (int c = first; c < end; c++) {
        float factor = stage.factor[c], addend = stage.addend[c];
        bool copied = job.chain.copied[c];
        if (job.measured.first) {
            factor = job.measured.own()->factor[c];
            addend = job.measured.own()->addend[c];
            copied = copied && factor == 1 && addend == 0;
        }
        char *from = tile.plane(c);
        if (!copied)
            work(c, from, size == tile.size ? from : tile.spare + c * tile.pitch(size), factor,
                 addend);
    }
}

/* Returns how many channels the stage shapes, which are the first ones. */
DEVICE_FUNCTION int shape(const tile &tile, const any_map &job, const scale_stage &stage,
                          pxw_type type, float *table)
{
    int shaped = 0;
    while (shaped < job.channels && stage_shapes(&stage, shaped))
        shaped++;
    float tabled_factor = NAN, tabled_addend = NAN;
    each_channel(tile, job, stage, 0, shaped,
                 [&](int c, char *from, char *to, float factor, float addend) {
                     shaping rule = stage_shaping(&stage, c, type);
                     rule.factor = factor, rule.addend = addend;
                     if (type != PXW_U8)
                         return shape_plane(tile, from, type, to, stage.type, rule);
                     if (factor != tabled_factor || addend != tabled_addend)
                         tabulate(table, rule);
                     tabled_factor = factor, tabled_addend = addend;
                     look_up_plane(tile, from, to, stage.type, table);
                 });
    return shaped;
}

template <class Map>
DEVICE_FUNCTION void scale(tile &tile, const Map &job, [[maybe_unused]] float *table = nullptr)
{
#pragma unroll 1
    for (int s = 0; s < job.chain.stage_count; s++) {
        const scale_stage &stage = job.chain.stage[s];
        pxw_type type = s == 0 ? job.type : job.chain.stage[s - 1].type;
        int shaped = 0;
        if constexpr (std::is_same_v<Map, any_map>)
            shaped = stage_shapes(&stage, 0) ? shape(tile, job, stage, type, table) : 0;
        with_type(type, [&](auto in) {
            with_type(stage.type, [&](auto out) {
                each_channel(tile, job, stage, shaped, job.channels,
                             [&](int, char *from, char *to, float factor, float addend) {
                                 scale_plane<decltype(in)::value, decltype(out)::value>(
                                     from, to, tile.pixels, factor, addend);
                             });
            });
        });
        if (type_size(stage.type) != tile.size)
            tile.continue_in_spare(type_size(stage.type), IN_ORDER);
        __syncwarp();
    }
}

DEVICE_FUNCTION void load(tile &tile, const map_side &side)
{
    uint32_t skews = request(tile, side);
    await_runs();
    make_planes(tile, side, skews);
}

/* The shuffle shows the compiler that all lanes take the same branches. */
DEVICE_FUNCTION int own_warp()
{
    return __shfl_sync(ALL_LANES, warp_index(), 0);
}

DEVICE_FUNCTION tile tile_numbered(const plain_map &job, uint32_t number, int warp)
{
    tile tile;
    tile.y = job.tiles == job.tiles_a_row ? 0 : number / job.tiles_a_row;
    tile.x = (number - tile.y * job.tiles_a_row) * job.tile_pixels;
    tile.image = job.first_image + blockIdx.z;
    tile.offsets = nullptr;
    tile.capacity = job.tile_pixels;
    tile.pixels = min(job.tile_pixels, int(job.width - tile.x));
    tile.reach = min(job.tile_pixels + CHUNK, int(job.width - tile.x));
    tile.buffer = dynamic_shared<char>() + warp * job.warp_size;
    tile.spare = tile.buffer + job.buffer_size;
    tile.size = job.source.size;
    tile.order = IN_ORDER;
    return tile;
}

__global__ void __launch_bounds__(MAP_WARPS *WARP)
    map_plainly(const __grid_constant__ plain_map job)
{
    int warp = own_warp();
    uint32_t number = blockIdx.x * MAP_WARPS + warp;
    if (number >= job.tiles)
        return;
    tile tile = tile_numbered(job, number, warp);
    load(tile, job.source);
    scale(tile, job);
    store(tile, job.destination);
}

/* Where two rows share the chroma that is written, a block has one tile of each. */
__global__ void __launch_bounds__(MAP_WARPS *WARP, 12)
    map_anything(const __grid_constant__ any_map job)
{
    static_assert(MAP_WARPS == 2);
    const chroma_side &written = job.destination_chroma;
    int warp = own_warp();
    uint32_t number = written.half_height ? blockIdx.x : blockIdx.x * MAP_WARPS + warp;
    tile tile = tile_numbered(job, number, warp);
    tile.y = written.half_height ? 2 * tile.y + warp : tile.y;
    if (number >= job.tiles || tile.y >= job.height)
        return;
    tile.offsets = job.offsets + blockIdx.z * job.offsets_each;
    float *table = reinterpret_cast<float *>(tile.buffer + job.warp_size) - BYTE_VALUES;
    if (job.source_chroma.is_yuv)
        load_yuv(tile, job.source, job.source_chroma, job.decoding);
    else
        load(tile, job.source);
    if (job.source_channels != job.channels)
        change_channels(tile, {job.type, job.source_channels}, {job.type, job.channels}, job.order);
    scale(tile, job, table);
    if (!written.is_yuv)
        return store(tile, job.destination);
    chroma_rows rows = {
        !written.half_height || warp == 0,
        !written.half_height || warp == 1 || tile.y + 1 == job.height,
        reinterpret_cast<float *>(dynamic_shared<char>() + MAP_WARPS * job.warp_size)};
    store_yuv(tile, job.destination, written, job.encoding, rows);
}

} // namespace

pxw_status launch_map(const cuda_device &gpu, const launch_shape &shape, const plain_map &job)
{
    return launch(gpu, map_plainly, shape, job);
}

pxw_status launch_map(const cuda_device &gpu, const launch_shape &shape, const any_map &job)
{
    return launch(gpu, map_anything, shape, job);
}
