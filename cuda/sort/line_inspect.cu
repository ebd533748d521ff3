/* The first of the three launches in line_order.cuh. A warp reads a tile of a bundle in 32 steps,
 * with its lanes along the image's rows as in bundle.cuh, and turns the keys in shared memory. */
#include "cuda/sort/bundle.cuh"
#include "cuda/sort/line_order.cuh"
#include "cuda/sort/pixel_facts.cuh"

namespace
{

constexpr int INSPECT_WARPS = 4, TILE = WARP * (WARP + 1);

struct inspect_job {
    sort_views views;
    line_tables tables;
    uint32_t bundles, tiles_each;
};

class inspected_tile
{
  public:
    DEVICE_FUNCTION inspected_tile(const sort_views &job, int32_t first_line, int32_t start)
        : job(job), lines(job.lines), first_line(first_line), start(start),
          pitch(WARP + lines.steep), keys(dynamic_shared<uint32_t>() + warp_index() * TILE)
    {
        major = lines_mirror(&lines, start + (lines.steep ? 0 : lane_index()));
        drift = lines_drift(&lines, major);
        fraction = lines_drift_fraction(&lines, major);
    }

    DEVICE_FUNCTION void read()
    {
        const span_rule &spans = job.spans;
        int last = spans.threshold || spans.edges ? job.SOURCE : job.keyed;
#pragma unroll 1
        for (int role = spans.masked ? job.MASK : job.keyed; role <= last;
             role = max(role + 1, job.keyed))
            with_format_to_read(job, role, [&](auto format) INLINED { read_image(role, format); });
        __syncwarp();
    }

    /* Of a line, at this lane's position. */
    DEVICE_FUNCTION uint32_t key(int line) const
    {
        return keys[line * pitch + lane_index()];
    }

    /* Of the line that has this lane's number, which has a position before the tile or not. */
    DEVICE_FUNCTION position_bits bits(bool has_earlier) const
    {
        uint32_t selected = span_select_bits(&job.spans, within, admitted, nan_key);
        if (!lines.steep) {
            uint32_t by_line = __funnelshift_l(selected, selected, drift);
            selected = transposed([&](int line) { return by_line >> line & 1; });
        }
        return {selected, job.spans.edges ? edges(has_earlier) : 0};
    }

  private:
    const sort_views &job;
    const line_set &lines;
    int32_t first_line, start, pitch;
    uint32_t *keys;
    int32_t major, drift, fraction;                          /* At this lane's first position. */
    uint32_t within = 0, admitted = UINT32_MAX, nan_key = 0; /* A bit for each step. */

    DEVICE_FUNCTION int32_t *levels() const
    {
        return reinterpret_cast<int32_t *>(keys) + INSPECT_WARPS * TILE;
    }

    DEVICE_FUNCTION int cell_at(int step) const
    {
        return lines.steep ? lane_index() * pitch + step
                           : ((step + drift) & (WARP - 1)) * pitch + lane_index();
    }

    /* What lies outside the image gives way to the nearest pixel, whose facts nobody reads. */
    DEVICE_FUNCTION coordinate coordinate_at(int step) const
    {
        int32_t along = lines.backward ? -step : step, x, y;
        if (lines.steep) {
            x = first_line + lane_index() - drift - ((fraction + lines.slope * along) >> 16);
            y = major + along;
        } else {
            x = major;
            y = first_line + ((step + drift) & (WARP - 1)) - drift;
        }
        return {int32_t(min(uint32_t(max(x, 0)), lines.width - 1)),
                int32_t(min(uint32_t(max(y, 0)), lines.height - 1)), true};
    }

    template <class Format>
    DEVICE_FUNCTION void read_image(int role, Format format)
    {
        constexpr int BATCH = IS_KNOWN<Format> ? 8 : 4;
#pragma unroll 1
        for (int first = 0; first < WARP; first += BATCH) {
            coordinate at[BATCH];
#pragma unroll
            for (int i = 0; i < BATCH; i++)
                at[i] = coordinate_at(first + i);
            pixel_facts<BATCH> facts(job, role, format, [&](int i) { return at[i]; });
            auto bits_where = [&](auto holds) {
                uint32_t all = 0;
#pragma unroll
                for (int i = 0; i < BATCH; i++)
                    all |= holds(i) ? 1 << i : 0;
                return all << first;
            };
            if (role == job.MASK)
                admitted ^= bits_where([&](int i) { return !facts.key[i]; });
            if (role == job.keyed) {
#pragma unroll
                for (int i = 0; i < BATCH; i++)
                    keys[cell_at(first + i)] = facts.key[i];
            }
            if (role == job.keyed && job.spans.keep_nan)
                nan_key |= bits_where([&](int i) { return key_is_nan(facts.key[i], &job.key); });
            if (role == job.SOURCE && job.spans.threshold)
                within |= bits_where([&](int i) {
                    return span_within(&job.spans, format.type, facts.luminance[i]);
                });
            if (role == job.SOURCE && job.spans.edges) {
#pragma unroll
                for (int i = 0; i < BATCH; i++)
                    levels()[cell_at(first + i)] = facts.luminance[i].whole;
            }
        }
    }

    /* Gives each lane the verdicts of all lanes on the line that has its number. */
    template <class Holds>
    DEVICE_FUNCTION uint32_t transposed(Holds holds) const
    {
        uint32_t own = 0;
#pragma unroll 8
        for (int line = 0; line < WARP; line++)
            if (uint32_t all = __ballot_sync(ALL_LANES, holds(line)); line == lane_index())
                own = all;
        return own;
    }

    DEVICE_FUNCTION uint32_t edges(bool has_earlier) const
    {
        const word_view &source = job.source();
        auto is_cut = [&](int32_t before, int32_t here) {
            return span_cut_by_edge(&job.spans, source.format.type, {before}, {here});
        };
        uint32_t cuts = transposed([&](int line) {
            const int32_t *here = levels() + line * pitch + lane_index();
            return lane_index() > 0 && is_cut(here[-1], here[0]);
        });
        if (!has_earlier)
            return cuts;
        point at = line_point(&lines, first_line + lane_index(), start - 1);
        level before = pixel_level(pixel_at(source, {at.x, at.y, true}), source.format);
        return cuts | is_cut(before.whole, levels()[lane_index() * pitch]);
    }
};

__global__ void __launch_bounds__(INSPECT_WARPS *WARP, 6)
    inspect_tiles(const __grid_constant__ inspect_job job)
{
    /* Warps that follow each other are neighbours along the image's rows. */
    uint32_t number = blockIdx.x * INSPECT_WARPS + warp_index();
    if (number >= job.bundles * job.tiles_each)
        return;
    const line_set &lines = job.views.lines;
    const line_tables &tables = job.tables;
    uint32_t which = lines.steep ? number % job.bundles : number / job.tiles_each;
    bundle<WARP> bundle(lines, which);
    uint32_t word =
        bundle.all.first / WARP + (lines.steep ? number / job.bundles : number % job.tiles_each);
    int32_t start = word * WARP;
    if (start >= bundle.all.first + bundle.all.length)
        return;
    inspected_tile tile(job.views, bundle.first_line, start);
    tile.read();

    int32_t position = start + lane_index(), rows = lines_minor_size(&lines);
    int32_t minor = bundle.first_line - lines_drift(&lines, lines_mirror(&lines, position));
    int32_t y = bundle.first_line % rows + (bundle.first_line % rows < 0 ? rows : 0);
    uint32_t reached = position < lines_major_size(&lines) ? rows : 0;
#pragma unroll 8
    for (int line = 0; line < WARP; line++, y = y + 1 < rows ? y + 1 : 0)
        if (uint32_t(minor + line) < reached)
            tables.keys.own()[size_t(y) * tables.pitch + position] = tile.key(line);

    if (!tables.bits.first)
        return;
    int32_t index = which * WARP + lane_index();
    line_extent own = line_extent_of(&lines, bundle.first_line + lane_index());
    bool meets =
        index < lines_count(&lines) && own.first < start + WARP && start < own.first + own.length;
    position_bits bits = tile.bits(meets && own.first < start);
    if (meets)
        tables.bits.own()[size_t(index) * tables.bits_pitch + word - own.first / WARP] = bits;
}

} // namespace

pxw_status inspect_lines(const cuda_device &gpu, const sort_views &views, const line_tables &tables,
                         unsigned images)
{
    const line_set &lines = views.lines;
    inspect_job job = {views, tables, uint32_t(bundle<WARP>::count(lines)),
                       divide_up<uint32_t>(longest_reach(lines, WARP), WARP) + (lines.slope != 0)};
    return launch(
        gpu, inspect_tiles,
        {dim3(divide_up<uint32_t>(job.bundles * job.tiles_each, INSPECT_WARPS), 1, images),
         INSPECT_WARPS * WARP, size_t(WORD) * INSPECT_WARPS * TILE * (1 + views.spans.edges)},
        job);
}
