/* The kernels of a map. Each warp takes a tile through shared memory:
 *
 *     load its runs -> unpack into planes -> the map's operations -> pack -> store its runs
 *
 * Each operation is a tight loop, and a map's program lists those that it needs. So one kernel
 * serves all types, layouts, channel orders and alignments; the commonest maps have another with
 * fewer operations, which needs fewer registers, and lists have a third. */
#include "cuda/map/tile_colours.cuh"

namespace
{

template <class Work>
DEVICE_FUNCTION void with_packing(const operation &op, Work work)
{
    auto with_slots = [&](auto size) {
        op.slots == 3   ? work(size, constant<3>())
        : op.slots == 4 ? work(size, constant<4>())
                        : work(size, constant<2>());
    };
    with_size(pxw_type(op.from_type), with_slots);
}

DEVICE_FUNCTION void regroup(const tile &tile, const operation &op)
{
    int pixels = tile.samples(op.half_width, op.half_height);
    with_packing(op, [&](auto size, auto slots) {
        if (op.kind == UNPACK)
            unpack_pixels<size.value, slots.value>(
                tile.at(op.from[0]), [&](int slot) { return tile.at(op.to[slot]); }, pixels);
        else
            pack_pixels<size.value, slots.value>([&](int slot) { return tile.at(op.from[slot]); },
                                                 tile.at(op.to[0]), pixels);
    });
}

DEVICE_FUNCTION shaping rule_of(const tile &tile, const operation &op)
{
    shaping rule = op.rule;
    if (op.measured >= 0) {
        rule.factor = tile.job.measured.of(tile.image)->factor[op.measured];
        rule.addend = tile.job.measured.of(tile.image)->addend[op.measured];
    }
    return rule;
}

DEVICE_FUNCTION void scale(const tile &tile, const operation &op)
{
    shaping rule = rule_of(tile, op);
    if (op.copies && rule.factor == 1 && rule.addend == 0)
        return;
    char *from = tile.at(op.from[0]), *to = tile.at(op.to[0]);
    int samples = tile.samples();
    with_type(pxw_type(op.from_type), [&](auto in) {
        with_type(pxw_type(op.to_type), [&](auto out) {
            scale_plane<decltype(in)::value, decltype(out)::value>(from, to, samples, rule.factor,
                                                                   rule.addend);
        });
    });
}

DEVICE_FUNCTION void do_plain(const tile &tile, const operation &op)
{
    op.kind == SCALE_PLANE ? scale(tile, op)
    : op.kind <= PACK      ? regroup(tile, op)
    : op.kind == MAKE_GRAY ? make_gray(tile, op)
                           : make_opaque(tile, op);
}

DEVICE_FUNCTION void do_any(const tile &tile, const operation &op)
{
    op.kind <= LAST_PLAIN_OPERATION ? do_plain(tile, op)
    : op.kind == SHAPE_PLANE        ? shape_plane(tile, op, rule_of(tile, op))
    : op.kind <= LOOK_UP            ? look_up_plane(tile, op)
    : op.kind <= MULTIPLY_BY_ALPHA  ? weigh_plane(tile, op)
                                    : recode_yuv(tile, op);
}

/* `block` counts within the image. */
template <class Work>
DEVICE_FUNCTION void map_tile(const map_program &job, const table_entry *entry, uint32_t image,
                              tiled_image size, uint32_t block, Work work)
{
    /* A shuffle shows the compiler that a value is the whole warp's, and worth keeping. */
    int warp = __shfl_sync(ALL_LANES, warp_index(), 0);
    uint32_t number = block * MAP_WARPS + warp;
    if (number >= size.tiles)
        return;
    uint32_t down = size.tiles == size.tiles_a_row ? 0 : number / size.tiles_a_row;
    uint32_t x = (number - down * size.tiles_a_row) * job.tile_width;
    uint32_t memory = shared_address(dynamic_shared<char>()) + warp_index() * job.warp_size;
    tile tile = {job,
                 entry,
                 image,
                 size.width,
                 size.height,
                 x,
                 down * job.tile_rows,
                 min(job.tile_width, int(size.width - x)),
                 __shfl_sync(ALL_LANES, memory, 0)};
    load(tile);
    if (job.measured.first)
        await_last_kernel();
#pragma unroll 1
    for (int i = 0; i < job.operations; i++) {
        work(tile, fetch(job.listing[i]));
        __syncwarp();
    }
    store(tile);
}

__global__ void __launch_bounds__(MAP_WARPS *WARP)
    map_plainly(const __grid_constant__ map_program job)
{
    map_tile(job, nullptr, job.first_image + blockIdx.z, job.image, blockIdx.x,
             [](const tile &tile, const operation &op) INLINED { do_plain(tile, op); });
}

__global__ void __launch_bounds__(MAP_WARPS *WARP, 32 / MAP_WARPS)
    map_anything(const __grid_constant__ map_program job)
{
    map_tile(job, nullptr, job.first_image + blockIdx.z, job.image, blockIdx.x,
             [](const tile &tile, const operation &op) INLINED { do_any(tile, op); });
}

__global__ void __launch_bounds__(MAP_WARPS *WARP, 32 / MAP_WARPS)
    map_lists(const __grid_constant__ with_table<map_program> job)
{
    int index = job.table.image_of(blockIdx.x);
    const table_entry &entry = job.table[index];
    map_tile(job, &entry, job.first_image + index, job.tiled({entry.width, entry.height}),
             blockIdx.x - entry.first_block,
             [](const tile &tile, const operation &op) INLINED { do_any(tile, op); });
}

} // namespace

pxw_status launch_map(const cuda_device &gpu, const launch_shape &shape, const map_program &job)
{
    return launch(gpu, job.is_plain() ? map_plainly : map_anything, shape, job);
}

pxw_status launch_map(const cuda_device &gpu, const launch_shape &shape,
                      const with_table<map_program> &job)
{
    return launch(gpu, map_lists, shape, job);
}
