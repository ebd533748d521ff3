/* Describes a map to its kernels, and cuts it into tiles. */
#include "base/float_mode.h"
#include "cuda/map/map_launch.cuh"

#include <array>
#include <utility>

namespace
{

/* For a warp's buffers, roughly. The longer kernel has more to do for a tile whatever its size. */
constexpr int PLAIN_TILE_BYTES = 6144, TILE_BYTES = 12000;

map_side side_of(const pxw_image &view, const view_access &access, bool general_path)
{
    map_side side = {};
    std::copy_n(view.channel, view.channels, side.run);
    side.image_stride = view.image_stride;
    side.runs = view.channels;
    side.slots = 1;
    side.listed = -1;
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

using access_finder = view_access(const pxw_image *view);

/* Returns whether the rows run on. */
bool describe(map_side &side, chroma_side &chroma, const pxw_image &view, access_finder *find,
              bool general_path)
{
    if (!view_is_yuv(&view)) {
        view_access access = find(&view);
        side = side_of(view, access, general_path);
        return access.flat;
    }
    /* Beside each other, Y and chroma have room only to come as video's planes do. */
    pxw_image part[2];
    for (int p = 0, parts = view_parts(&view, part); p < parts; p++) {
        view_access access = find(&part[p]);
        bool has_gaps = access.path == ACCESS_PACKED && access.slots != part[p].channels;
        (p == 0 ? side : chroma) = side_of(part[p], access, general_path || has_gaps);
    }
    chroma.is_yuv = true;
    chroma.half_width = view.yuv.half_width;
    chroma.half_height = view.yuv.half_height;
    return false;
}

/* The planes that the destination's channels will have, once the source's are loaded. */
uint32_t order_after_change(const colour_map &job)
{
    pixel_format from = {job.type, job.source_channels}, to = {job.type, job.channels};
    uint32_t loaded = job.source.slots > 1 ? job.source.slot_of : IN_ORDER, taken = 0, order = 0;
    auto plane_of = [&](int channel) { return loaded >> 4 * channel & 3; };
    for (int c = 0; c < from.channels; c++)
        taken |= 1 << plane_of(c);
    for (int c = 0; c < to.channels; c++) {
        bool is_alpha = c == format_colours(to);
        bool is_new = is_alpha ? !format_has_alpha(from) : c >= format_colours(from);
        uint32_t plane =
            is_new ? __builtin_ctz(~taken) : plane_of(is_alpha ? from.channels - 1 : c);
        taken |= 1 << plane;
        order |= plane << 4 * c;
    }
    return order;
}

/* The most bytes that a pixel takes in a tile's first buffer, and in its second. */
std::array<int, 2> widest_pixels(const colour_map &job)
{
    std::array<int, 2> widest = {};
    int current = 0, size = job.source.size;
    auto hold = [&](bool moves, int samples) {
        current ^= moves;
        widest[current] = std::max(widest[current], samples * size);
    };
    auto hold_chroma = [&](const chroma_side &side) {
        hold(true, side.is_yuv * 4 >> side.half_width);
        hold(true, side.is_yuv * 3);
    };
    hold(false, job.source.runs * job.source.slots);
    hold(job.source.slots > 1, job.source.slots);
    hold_chroma(job.source_chroma);
    for (int c = 0; c < job.channels; c++)
        hold(false, (job.order >> 4 * c & 3) + 1);
    for (int s = 0; s < job.chain.stage_count; s++) {
        int before = std::exchange(size, type_size(job.chain.stage[s].type));
        hold(size != before, job.channels);
    }
    hold_chroma(job.destination_chroma);
    hold(job.destination.slots > 1, job.destination.slots);
    return widest;
}

bool shapes(const scale_chain &chain)
{
    return std::any_of(chain.stage, chain.stage + chain.stage_count,
                       [](const scale_stage &stage) { return stage_shapes(&stage, 0); });
}

/* Returns the shared memory of a block. */
size_t size_tiles(colour_map &job, bool plain)
{
    auto [in_buffer, in_spare] = widest_pixels(job);
    const chroma_side &written = job.destination_chroma;
    int loaded = job.source.runs * job.source.slots * job.source.size;
    int in_sums = written.half_height * 2 * sizeof(float) >> written.half_width;
    /* Bytes take longest to scale, so their planes must give every lane a chunk in each turn. */
    int turn = WARP * (std::max(in_buffer, in_spare) <= 4 ? CHUNK : plain ? 4 : LANE_PIXELS);
    if (plain) {
        job.tile_pixels =
            round_up(PLAIN_TILE_BYTES / (in_buffer + std::max(in_spare, loaded)), turn);
    } else {
        uint32_t most =
            std::max(1, TILE_BYTES / (in_buffer + in_spare + in_sums / MAP_WARPS) / turn) * turn;
        job.tile_pixels =
            round_up<uint32_t>(divide_up(job.width, divide_up(job.width, most)), turn);
    }
    job.buffer_size = job.tile_pixels * in_buffer + 4 * CHUNK;
    job.spare_size = job.tile_pixels * in_spare + 4 * CHUNK;
    job.warp_size = job.buffer_size + job.spare_size;
    job.warp_size += shapes(job.chain) ? BYTE_VALUES * sizeof(float) : 0;
    return MAP_WARPS * job.warp_size + job.tile_pixels * in_sums;
}

/* Calls `work(side, view, its first channel)` for each side that is of a list. */
template <class Work>
void each_listed(colour_map &job, const backend_job &map, Work work)
{
    auto of_view = [&](const pxw_image &view, map_side &side, map_side &chroma) {
        if (view.images)
            work(side, view, 0), work(chroma, view, 1);
    };
    of_view(map.source, job.source, job.source_chroma);
    of_view(map.destination, job.destination, job.destination_chroma);
}

pxw_status launch_any(const cuda_device &gpu, const backend_job &map, const colour_map &described,
                      launch_shape shape)
{
    any_map job = {described};
    each_listed(job, map, [&](map_side &side, const pxw_image &, int) {
        side.listed = std::exchange(job.offsets_each, job.offsets_each + side.runs);
    });
    int count = view_count(&map.source);
    int most = job.offsets_each > 0 ? job.MOST_OFFSETS / job.offsets_each : MOST_IMAGES_A_LAUNCH;
    for (int left = count; left > 0; left -= most) {
        job.first_image = count - left;
        shape.blocks.z = std::min(left, most);
        each_listed(job, map, [&](map_side &side, const pxw_image &view, int channel) {
            for (uint32_t i = 0; i < shape.blocks.z; i++)
                for (int run = 0; run < side.runs; run++)
                    job.offsets[i * job.offsets_each + side.listed + run] =
                        view_image_offset(&view, job.first_image + i, channel + run);
        });
        TRY(launch_map(gpu, shape, job));
    }
    return PXW_OK;
}

} // namespace

pxw_status map_pixels(const cuda_device &gpu, const backend_job &map,
                      per_image<scale_stage> measured)
{
    const pxw_image &source = map.source, &destination = map.destination;
    colour_map job = {};
    job.source_chroma.listed = job.destination_chroma.listed = -1;
    bool flat =
        describe(job.source, job.source_chroma, source, access_for_reading, map.general_path);
    flat &= describe(job.destination, job.destination_chroma, destination, access_for_writing,
                     map.general_path);
    job.chain = map.chain;
    job.chain.stage_count *= measured.first || !chain_copies_all(&map.chain);
    job.measured = measured;
    job.type = source.type;
    job.source_channels = source.channels;
    job.channels = destination.channels;
    job.order = order_after_change(job);
    if (view_is_yuv(&source))
        IN_DEFAULT_FLOAT_MODE(job.decoding = yuv_decoding_of(&source));
    if (view_is_yuv(&destination))
        IN_DEFAULT_FLOAT_MODE(job.encoding = yuv_encoding_of(&destination));

    bool plain =
        map_keeps_channels(&map) && !source.images && !destination.images && !shapes(map.chain);
    job.height = flat ? 1 : source.height;
    job.width = uint32_t(view_pixels(&source) / job.height);
    size_t shared = size_tiles(job, plain);
    job.tiles_a_row = divide_up<uint32_t>(job.width, job.tile_pixels);
    job.tiles = job.tiles_a_row * divide_up<uint32_t>(job.height, 1 + destination.yuv.half_height);
    /* Nothing comes back over the link until the first tiles have crossed it, so few should start
     * at once. With all the shared memory, a block has a multiprocessor to itself. */
    launch_shape shape = {
        destination.yuv.half_height ? job.tiles : divide_up<uint32_t>(job.tiles, MAP_WARPS),
        MAP_WARPS * WARP, source.memory == PXW_PINNED ? gpu.shared_limit : shared};
    if (!plain)
        return launch_any(gpu, map, job, shape);
    for (int left = view_count(&source); left > 0; left -= MOST_IMAGES_A_LAUNCH) {
        job.first_image = view_count(&source) - left;
        shape.blocks.z = std::min(left, MOST_IMAGES_A_LAUNCH);
        TRY(launch_map(gpu, shape, static_cast<const plain_map &>(job)));
    }
    return PXW_OK;
}
