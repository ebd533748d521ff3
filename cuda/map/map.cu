/* Cuts a map into tiles, and launches it on as many images at a time as it can. */
#include "cuda/map/program.cuh"
#include "cuda/map/tile_colours.cuh"

namespace
{

/* Of a warp's shared memory, roughly. A tile that makes several tables needs more pixels to pay. */
constexpr int TILE_BYTES = 6144, BYTES_A_FURTHER_TABLE = 2048;

template <class Test>
bool any_run(const map_side &side, Test test)
{
    return std::any_of(side.run, side.run + side.runs, test);
}

tiled_image untiled(const map_program &job, const pxw_image &size)
{
    return job.flat ? tiled_image{uint32_t(std::min<size_t>(view_pixels(&size), INT32_MAX)), 1}
                    : tiled_image{uint32_t(size.width), uint32_t(size.height)};
}

/* Whether some row that is loaded may start inside a chunk. */
bool has_skew(const map_program &job)
{
    return any_run(job.source, [&](const map_run &run) {
        uintptr_t starts = reinterpret_cast<uintptr_t>(run.data) | run.image_stride |
                           (job.image.height > 1 ? run.row_stride : 0);
        return run.listed || starts % CHUNK != 0;
    });
}

/* How many parts of about this size make the whole. */
uint32_t nearest_count(uint32_t whole, uint32_t part)
{
    return std::max(1U, (whole + part / 2) / part);
}

/* Short rows share a tile. Rows that share the chroma which is written always do. */
void cut_into_tiles(map_program &job, int places, bool in_pairs)
{
    int tables = std::count_if(job.listing, job.listing + job.operations,
                               [](const operation &it) { return it.kind == TABULATE_AND_LOOK_UP; });
    uint32_t bytes = TILE_BYTES + std::clamp(tables - 1, 0, 2) * BYTES_A_FURTHER_TABLE;
    /* Every lane should have work in each turn of a loop, and takes more of smaller pixels. */
    uint32_t turn = WARP * (in_pairs || places > 16 ? LANE_PIXELS : CHUNK);
    uint32_t least_rows = 1 + in_pairs;
    /* With little to do, a tile is best when what it loads is at most half of those bytes. */
    int loaded = 0;
    for (const map_run &run : job.source.run)
        loaded += job.is_plain() ? run.pixel_size : 0;
    uint32_t usual_width = round_up(2 * bytes / (std::max(places, 4 * loaded) * least_rows), turn);
    job.tile_width = nearest_count(job.image.width, usual_width) > 1
                         ? usual_width
                         : round_up<uint32_t>(job.image.width, ROW_UNIT);
    job.tile_rows = least_rows * std::min({nearest_count(usual_width, job.tile_width),
                                           MOST_TILE_ROWS / least_rows,
                                           divide_up(job.image.height, least_rows)});
    job.image = job.tiled(job.image);
    job.row_capacity = job.tile_width + has_skew(job) * ROW_UNIT;
    job.place_size = job.tile_rows * job.row_capacity / 2;
    job.warp_size = places * job.place_size + (tables > 0 ? sizeof(byte_table) : 0);
}

pxw_status launch_on_lists(const cuda_device &gpu, launch_shape shape, const map_program &program,
                           const table_columns &columns, const pxw_image &destination)
{
    with_table<map_program> job(program);
    for (; job.first_image < view_count(&destination); job.first_image += job.table.count) {
        columns.fill(job.table, destination, job.first_image, [&](const pxw_image &size) {
            tiled_image own = job.tiled(untiled(job, size));
            return table_entry{0, divide_up<uint32_t>(own.tiles, MAP_WARPS), own.width, own.height};
        });
        shape.blocks = job.table.blocks;
        TRY(launch_map(gpu, shape, job));
    }
    return PXW_OK;
}

} // namespace

pxw_status map_pixels(const cuda_device &gpu, const map_job &map, per_image<scale_stage> measured)
{
    map_program job = {};
    table_columns columns;
    job.measured = measured;
    int places = write_program(job, columns, map);
    job.image = untiled(job, map.destination);
    cut_into_tiles(job, places, map.destination.yuv.half_height);
    /* Nothing comes back over the link until the first tiles have crossed it, so few should start
     * at once. With all the shared memory, a block has a multiprocessor to itself. */
    launch_shape shape = {divide_up<uint32_t>(job.image.tiles, MAP_WARPS), MAP_WARPS * WARP,
                          map.source.memory == PXW_PINNED ? gpu.shared_limit
                                                          : size_t(MAP_WARPS) * job.warp_size};
    shape.early = measured.first && gpu.starts_early;
    if (map.source.images || map.destination.images)
        return launch_on_lists(gpu, shape, job, columns, map.destination);
    return in_parts(map.destination, MOST_IMAGES_A_LAUNCH, [&](int32_t first, int32_t count) {
        job.first_image = first;
        shape.blocks.z = count;
        return launch_map(gpu, shape, job);
    });
}
