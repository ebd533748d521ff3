/* Lines and spans of any length: all pixels are sorted by key, and then by group. */
#include "cuda/pairs.cuh"
#include "cuda/sort.cuh"
#include "cuda/tally.cuh"

namespace
{

/* Numbers the pixels line by line. Slanted lines wrap round the image's edge, so that several make
 * up each full run of positions. */
__device__ __noinline__ station station_among_lines(const line_set &lines, uint32_t index)
{
    int32_t run = index / lines_major_size(&lines), position = index % lines_major_size(&lines);
    int32_t drift = lines_drift(&lines, lines_mirror(&lines, position));
    int32_t minor = (run - drift) % lines_minor_size(&lines);
    return {(minor < 0 ? minor + lines_minor_size(&lines) : minor) + drift, position};
}

DEVICE_FUNCTION station station_of(const line_set &lines, uint32_t index)
{
    return lines.whole ? station{0, int32_t(index)} : station_among_lines(lines, index);
}

DEVICE_FUNCTION place place_of(const word_view &view, const line_set &lines, uint32_t index,
                               bool present)
{
    if (lines.whole)
        return place_in_order(view, index, present);
    place found = ::place_of(lines, station_of(lines, index));
    return {found.x, found.y, present};
}

/* The spans of all lines: bitmaps, and tallies of the groups and of where the last span opened. */
struct span_map {
    uint2 *bits; /* `selected` and `cut`. Null if the image is one span. */
    tally *before;

    DEVICE_FUNCTION span_bits<uint32_t> word(uint32_t w) const
    {
        return {bits[w].x, bits[w].y, __funnelshift_l(w > 0 ? bits[w - 1].x : 0, bits[w].x, 1)};
    }

    DEVICE_FUNCTION uint32_t group_of(uint32_t index) const
    {
        uint32_t w = index / WARP;
        return before[w].count + __popc(bits_through(word(w).opens_group(), index));
    }

    DEVICE_FUNCTION bool moves(const sort_views &job, uint32_t index) const
    {
        uint32_t w = index / WARP;
        bool selected = bits[w].x >> index % WARP & 1;
        if (!selected || job.spans.skip_below == 0)
            return selected;
        uint32_t opens = bits_through(word(w).opens_span(), index);
        station start =
            station_of(job.lines, opens ? w * WARP + bits_for(opens) - 1 : before[w].last);
        return !span_is_skipped(&job.spans, start.line, start.position);
    }
};

struct span_job {
    sort_views views;
    span_map spans;
    uint32_t count;
};

__global__ void __launch_bounds__(ITEM_THREADS) mark_spans(const __grid_constant__ span_job job)
{
    const sort_views &views = job.views;
    uint32_t index = first_item();
    bool selected = false, cut = false;
    if (index < job.count) {
        station at = station_of(views.lines, index);
        selected = true;
        cut = at.position == 0 || station_of(views.lines, index - 1).line != at.line;
        if (spans_divide_lines(&views.spans)) {
            inquiry<pixel_format> ask = {views, views.source.format};
            pixel here = pixel_at(views.source, place_of(views.source, views.lines, index, true));
            selected = ask.selects(here, ask.key_of(here, at), at);
            cut = cut || ask.cuts(here, at, place_of(views.source, views.lines, index - 1, true));
        }
    }
    uint2 bits = {__ballot_sync(ALL_LANES, selected), __ballot_sync(ALL_LANES, cut)};
    if (lane_index() == 0 && index < job.count)
        job.spans.bits[index / WARP] = bits;
}

__global__ void __launch_bounds__(ITEM_THREADS) tally_spans(const __grid_constant__ span_job job)
{
    uint32_t w = first_item();
    if (w >= divide_up<uint32_t>(job.count, WARP))
        return;
    span_bits<uint32_t> bits = job.spans.word(w);
    uint32_t opens = bits.opens_span();
    job.spans.before[w] = {uint32_t(__popc(bits.opens_group())),
                           opens ? w * WARP + bits_for(opens) - 1 : 0};
}

struct pixel_keys {
    static constexpr int BATCH = 4;
    sort_views views;
    span_map spans;
    uint32_t *keys;

    template <class Present>
    DEVICE_FUNCTION void make(uint32_t first, Present is_present, uint32_t (&key)[BATCH]) const
    {
        place at[BATCH];
#pragma unroll
        for (int i = 0; i < BATCH; i++)
            at[i] = place_of(views.source, views.lines, first + i * WARP, is_present(i));
        with_inquiry(views, [&](const auto &ask) {
            pixel_batch<BATCH> batch;
            batch.load(views.source, ask.format, [&](int i) { return at[i]; });
#pragma unroll
            for (int i = 0; i < BATCH; i++)
                if (is_present(i))
                    key[i] =
                        ask.key_of(batch.at(i, ask.format),
                                   ask.has_key_image() ? station_of(views.lines, first + i * WARP)
                                                       : station{});
        });
#pragma unroll
        for (int i = 0; i < BATCH; i++)
            if (uint32_t index = first + i * WARP; is_present(i))
                keys[index] = key[i] = !spans.bits || spans.moves(views, index) ? key[i] : 0;
    }
};

struct group_keys {
    static constexpr int BATCH = 4;
    span_map spans;
    const uint32_t *order;
    uint32_t *keys;

    template <class Present>
    DEVICE_FUNCTION void make(uint32_t first, Present is_present, uint32_t (&key)[BATCH]) const
    {
#pragma unroll
        for (int i = 0; i < BATCH; i++)
            key[i] = spans.group_of(is_present(i) ? order[first + i * WARP] : 0);
#pragma unroll
        for (int i = 0; i < BATCH; i++)
            if (is_present(i))
                keys[first + i * WARP] = key[i];
    }
};

struct gather_job {
    static constexpr int BATCH = 4;
    word_view source, destination;
    line_set lines;
    const uint32_t *order;
    uint32_t count;
};

__global__ void __launch_bounds__(ITEM_THREADS)
    gather_pixels(const __grid_constant__ gather_job job)
{
    constexpr int BATCH = gather_job::BATCH;
    uint32_t first = first_item(BATCH), origin[BATCH];
    auto is_present = [&](int i) { return first + i * WARP < job.count; };
#pragma unroll
    for (int i = 0; i < BATCH; i++)
        origin[i] = is_present(i) ? job.order[first + i * WARP] : 0;
    place from[BATCH], to[BATCH];
#pragma unroll
    for (int i = 0; i < BATCH; i++) {
        from[i] = place_of(job.source, job.lines, origin[i], is_present(i));
        to[i] = place_of(job.destination, job.lines, first + i * WARP, is_present(i));
    }
    pixel_batch<BATCH> batch;
    batch.load(job.source, job.source.format, [&](int i) { return from[i]; });
    batch.store(job.destination, job.source.format, [&](int i) { return to[i]; });
}

pxw_status find_spans(const card &gpu, const span_job &job, const tallies &tallied)
{
    TRY(launch(gpu, mark_spans, shape_for_items(job.count), job));
    TRY(launch(gpu, tally_spans, shape_for_items(tallied.words), job));
    return tallied.scan(gpu);
}

pxw_status copy(const card &gpu, const pxw_image &from, const pxw_image &to)
{
    map_job job = copy_job(&from, &to);
    return map_on(gpu, &job);
}

/* A view of pixels that have a word each. Gray has padding of no kind that a view can declare, and
 * so is written a sample at a time. */
pxw_image one_word_each(const pxw_image &like, uint32_t *words)
{
    pxw_image view = view_dense(&like, PXW_PADDED, words);
    for (int c = 0; c < view.channels; c++) {
        view.channel[c].pixel_stride = WORD;
        view.channel[c].row_stride = ptrdiff_t(WORD) * view.width;
    }
    return view;
}

/* A gather pays a whole sector for each piece of a pixel, so planes are packed first. */
pxw_status deliver_by_index(const card &gpu, const sort_job &job, const sort_views &views,
                            const uint32_t *order, void *spare)
{
    gather_job gather = {views.source, views.destination, job.lines, order,
                         uint32_t(view_pixels(&job.source))};
    bool in_one_piece =
        job.source.channels == 1 || access_for_reading(&job.source).path == ACCESS_PACKED;
    if (!views.apart || !in_one_piece) {
        pxw_image packed = view_dense(&job.source, PXW_PADDED, spare);
        TRY(copy(gpu, job.source, packed));
        gather.source = words_of(packed);
    }
    return launch(gpu, gather_pixels, shape_for_items(gather.count, gather.BATCH), gather);
}

} // namespace

pxw_status sort_globally(const card &gpu, const sort_job &job, arena *scratch)
{
    if (sort_is_coded(job) && job.lines.whole)
        return sort_codes_globally(gpu, job, scratch);
    uint32_t count = uint32_t(view_pixels(&job.source));
    bool divided = spans_divide_lines(&job.spans), grouped = divided || !job.lines.whole;
    bool carries_pixels = !grouped && pixel_words(view_format(&job.source)) == 1;

    keyed_words sorter(count, view_dense_size(&job.source, PXW_PADDED), scratch);
    tallies tallied(grouped ? count : 0, scratch);
    span_map spans = {grouped ? take<uint2>(scratch, tallied.words) : nullptr, tallied.word};
    if (!scratch->memory)
        return PXW_OK;

    sort_views views = views_of(job);
    if (carries_pixels)
        TRY(copy(gpu, job.source, one_word_each(job.source, sorter.words_to_fill())));
    if (grouped)
        TRY(find_spans(gpu, {views, spans, count}, tallied));
    TRY(sorter.sort(gpu, pixel_keys{views, spans, sorter.keys()}, bits_for(job.key.largest)));
    if (grouped)
        TRY(sorter.sort(gpu, group_keys{spans, sorter.words(), sorter.keys()},
                        bits_for((divided ? count : lines_count(&job.lines)) - 1)));
    return carries_pixels ? copy(gpu, one_word_each(job.source, sorter.words()), job.destination)
                          : deliver_by_index(gpu, job, views, sorter.words(), sorter.spare());
}
