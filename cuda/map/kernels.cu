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

template <bool Shapes>
DEVICE_FUNCTION void scale(tile &tile, const plain_map &job)
{
#pragma unroll 1
    for (int s = 0; s < job.chain.stage_count; s++) {
        const scale_stage &stage = job.chain.stage[s];
        pxw_type type = s == 0 ? job.type : job.chain.stage[s - 1].type;
        int size = type_size(stage.type);
        auto each_channel = [&](bool shaped, auto work) {
#pragma unroll 1
            for (int c = 0; c < job.channels; c++) {
                shaping rule = Shapes && shaped ? stage_shaping(&stage, c, type)
                                                : shaping{1, stage.factor[c], stage.addend[c]};
                bool copied = job.chain.copied[c];
                if (job.measured.first) {
                    rule.factor = job.measured.own()->factor[c];
                    rule.addend = job.measured.own()->addend[c];
                    copied = copied && rule.factor == 1 && rule.addend == 0;
                }
                char *from = tile.plane(c);
                if (!copied && (!Shapes || stage_shapes(&stage, c) == shaped))
                    work(from, size == tile.size ? from : tile.spare + c * tile.pitch(size), rule);
            }
        };
        if (Shapes && stage_shapes(&stage, 0))
            each_channel(true, [&](char *from, char *to, const shaping &rule) {
                shape_plane(tile, from, type, to, stage.type, rule);
            });
        with_type(type, [&](auto in) {
            with_type(stage.type, [&](auto out) {
                each_channel(false, [&](char *from, char *to, const shaping &rule) {
                    scale_plane<decltype(in)::value, decltype(out)::value>(
                        from, to, tile.pixels, rule.factor, rule.addend);
                });
            });
        });
        if (size != tile.size)
            tile.continue_in_spare(size, IN_ORDER);
        __syncwarp();
    }
}

DEVICE_FUNCTION void load(tile &tile, const map_side &side)
{
    uint32_t skews = request(tile, side);
    await_runs();
    make_planes(tile, side, skews);
}

/* It has no pixels if the launch has more warps than tiles. */
DEVICE_FUNCTION tile own_tile(const plain_map &job)
{
    /* The shuffle shows the compiler that all lanes take the same branches. */
    int warp = __shfl_sync(ALL_LANES, warp_index(), 0);
    uint32_t number = blockIdx.x * MAP_WARPS + warp;
    tile tile;
    tile.y = job.tiles == job.tiles_a_row ? 0 : number / job.tiles_a_row;
    tile.x = (number - tile.y * job.tiles_a_row) * job.tile_pixels;
    tile.image = job.first_image + blockIdx.z;
    tile.offsets = nullptr;
    tile.capacity = job.tile_pixels;
    tile.pixels = number < job.tiles ? min(job.tile_pixels, int(job.width - tile.x)) : 0;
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
    tile tile = own_tile(job);
    if (tile.pixels == 0)
        return;
    load(tile, job.source);
    scale<false>(tile, job);
    store(tile, job.destination);
}

/* A warp that writes chroma for two rows takes one after the other. */
__global__ void __launch_bounds__(MAP_WARPS *WARP, 12)
    map_anything(const __grid_constant__ any_map job)
{
    const chroma_side &written = job.destination_chroma;
#pragma unroll 1
    for (chroma_rows rows = {true}; !rows.lower; rows.upper = false) {
        tile tile = own_tile(job);
        if (tile.pixels == 0)
            return;
        tile.y = (tile.y << written.half_height) + !rows.upper;
        tile.offsets = job.offsets + blockIdx.z * job.offsets_each;
        rows.lower = !written.half_height || !rows.upper || tile.y + 1 == job.height;
        rows.sums = reinterpret_cast<float *>(tile.spare + job.spare_size);
        if (job.source_chroma.is_yuv)
            load_yuv(tile, job.source, job.source_chroma, job.decoding);
        else
            load(tile, job.source);
        if (job.source_channels != job.channels)
            change_channels(tile, {job.type, job.source_channels}, {job.type, job.channels},
                            job.order);
        scale<true>(tile, job);
        if (written.is_yuv)
            store_yuv(tile, job.destination, written, job.encoding, rows);
        else
            store(tile, job.destination);
        __syncwarp();
    }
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
