/* Sorts spans that are cut by a short length and by nothing else, so that where they lie is known
 * without looking at a pixel. Each gets a run of slots, a power of two, and a warp takes as many
 * runs as it can hold through the first stages of the network:
 *
 *     pixels   a a a|b b b b|c c|d d d
 *     slots    a a a .  b b b b  c c . .  d d d .
 *
 * The keys of so few neighbours are mostly close enough to share a word with their slots. */
#include "cuda/sort/network.cuh"
#include "cuda/sort/pixel_facts.cuh"
#include "cuda/sort/straight_line.cuh"

namespace
{

constexpr int SPAN_WARPS = 4, ITEMS = 8, SLOTS = ITEMS * WARP;

struct spans_job {
    sort_views views;
    int run_bits;
    uint32_t turns; /* Of a warp on its line. */
    uint32_t warps_a_line, warps;
};

int run_bits_for(const span_rule &spans)
{
    return std::max(1, bits_for(uint64_t(spans.length) + std::max(spans.jitter, 1U) - 2));
}

/* Span n of a line ends at the cut in its nth period, counted from the one that it starts in. */
DEVICE_FUNCTION uint32_t end_of_span(const span_rule &spans, const straight_line<true> &line,
                                     uint32_t period)
{
    uint32_t cut = period * spans.length, first = line.position(0);
    cut += spans.jitter > 1 ? span_cut_offset(&spans, line.number, period) : 0;
    return min(max(cut, first) - first, uint32_t(line.length));
}

/* Turns the keys in a warp's slots into the slots that their pixels come from. */
template <class Item>
DEVICE_FUNCTION void order_slots(uint32_t *slot, int run_bits)
{
    uint32_t first = lane_index() * ITEMS, in_run = (1 << run_bits) - 1;
    Item item[ITEMS];
#pragma unroll
    for (int i = 0; i < ITEMS; i++)
        item[i] =
            Item(slot[first + i]) << (sizeof(Item) > WORD ? 32 : run_bits) | ((first + i) & in_run);
    merge_runs(item, 1 << run_bits);
#pragma unroll
    for (int i = 0; i < ITEMS; i++)
        slot[first + i] = uint32_t(item[i]) & in_run;
}

/* A thread's slots are a warp apart. */
template <class Format>
struct warp_spans {
    const spans_job &job;
    const straight_line<true> &line;
    uint32_t *slot;
    coordinate at[ITEMS];

    DEVICE_FUNCTION uint32_t own(int i) const
    {
        return i * WARP + lane_index();
    }

    DEVICE_FUNCTION uint32_t in_run(int i) const
    {
        return own(i) & ((1 << job.run_bits) - 1);
    }

    /* Gives false if they all lie past the end of the line. */
    DEVICE_FUNCTION bool find(uint32_t first_span)
    {
        const span_rule &spans = job.views.spans;
        uint32_t first_period = line.position(0) / spans.length + first_span;
        for (uint32_t n = lane_index(); n <= SLOTS >> job.run_bits; n += WARP)
            slot[n] = first_span + n == 0 ? 0 : end_of_span(spans, line, first_period + n - 1);
        __syncwarp();
#pragma unroll
        for (int i = 0; i < ITEMS; i++) {
            const uint32_t *ends = slot + (own(i) >> job.run_bits);
            at[i] = {int32_t(line.first + ends[0] + in_run(i)), line.y,
                     in_run(i) < ends[1] - ends[0]};
        }
        wrap_coordinates(line.wrap, at);
        bool any = slot[0] < line.length;
        __syncwarp();
        return any;
    }

    DEVICE_FUNCTION void order(const uint32_t (&key)[ITEMS]) const
    {
        uint32_t lowest = UINT32_MAX, highest = 0;
#pragma unroll
        for (int i = 0; i < ITEMS; i++)
            if (at[i].present)
                lowest = min(lowest, key[i]), highest = max(highest, key[i]);
        lowest = ~warp_reduce(~lowest, larger());
        bool close = (warp_reduce(highest, larger()) - lowest) >> (32 - job.run_bits) == 0;
#pragma unroll
        for (int i = 0; i < ITEMS; i++)
            slot[own(i)] = at[i].present ? key[i] - lowest : UINT32_MAX;
        __syncwarp();
        close ? order_slots<uint32_t>(slot, job.run_bits)
              : order_slots<uint64_t>(slot, job.run_bits);
        __syncwarp();
    }

    /* Only their order counts, which the commonest pixels of one word give more quickly. */
    DEVICE_FUNCTION void make_keys(const pixel_batch<ITEMS> &pixels, Format format,
                                   uint32_t (&key)[ITEMS]) const
    {
        const key_rule &rule = job.views.key;
        bool one_word = Format::MOST_WORDS == 1;
        uint32_t flip = rule.order.descending ? UINT32_MAX : 0;
        auto each = [&](auto key_of) {
#pragma unroll
            for (int i = 0; i < ITEMS; i++)
                key[i] = key_of(pixels.word[0][i]);
        };
        if (one_word && format.type == PXW_U8 && rule.key == PXW_KEY_LUMINANCE)
            each([&](uint32_t word) { return luminance_of_word(word ^ flip); });
        else if (one_word && format.type == PXW_U8 && format.channels == 1 &&
                 key_channel(&rule) == 0)
            each([&](uint32_t word) { return word ^ flip; });
        else if (one_word && format.type == PXW_F32 && is_gray_value(rule))
            each([&](uint32_t word) {
                return order_of_gray(word, PXW_F32, flip ? -1 : 1, rule.order.nan_first);
            });
        else
            each_key(pixels, format, rule, [&](int i, uint32_t made) { key[i] = made; });
    }

    DEVICE_FUNCTION void sort() const
    {
        const sort_views &views = job.views;
        Format format(views.moved.format);
        pixel_batch<ITEMS> pixels;
        auto where = [&](int i) { return at[i]; };
        pixels.load(views.moved, format, where);
        uint32_t key[ITEMS];
        make_keys(pixels, format, key);
        order(key);
        /* Pixels change places in the slots, a word at a time. */
        uint32_t from[ITEMS];
#pragma unroll
        for (int i = 0; i < ITEMS; i++)
            from[i] = own(i) - in_run(i) + slot[own(i)];
#pragma unroll
        for (int word_index = 0; word_index < Format::MOST_WORDS; word_index++) {
            __syncwarp();
#pragma unroll
            for (int i = 0; i < ITEMS; i++)
                slot[own(i)] = pixels.word[word_index][i];
            __syncwarp();
#pragma unroll
            for (int i = 0; i < ITEMS; i++)
                pixels.word[word_index][i] = slot[from[i]];
        }
        __syncwarp();
        pixels.store(views.destination, format, where);
    }
};

template <class Format>
__global__ void __launch_bounds__(SPAN_WARPS *WARP, IS_KNOWN<Format>         ? 6
                                                    : Format::MOST_WORDS < 4 ? 5
                                                                             : 4)
    sort_spans(const __grid_constant__ spans_job job)
{
    __shared__ alignas(uint4) uint32_t slots[SPAN_WARPS][SLOTS];
    uint32_t warp = blockIdx.x * SPAN_WARPS + warp_index();
    if (warp >= job.warps)
        return;
    straight_line<true> line(job.views, warp / job.warps_a_line);
#pragma unroll 1
    for (uint32_t turn = 0; turn < job.turns; turn++) {
        warp_spans<Format> spans = {job, line, slots[warp_index()]};
        if (!spans.find((warp % job.warps_a_line * job.turns + turn) * (SLOTS >> job.run_bits)))
            return;
        spans.sort();
    }
}

} // namespace

/* A stage of the network costs as much for an empty slot, and there are more for longer runs. */
bool has_short_spans(const sort_job &job)
{
    constexpr int MOST_STAGES_A_PIXEL = 40;
    span_rule others = job.spans;
    others.length = 0;
    int bits = run_bits_for(job.spans);
    return job.spans.length > 0 && !spans_divide_lines(&others) && !job.lines.listed &&
           job.key_image.channels == 0 && bits <= bits_for(SLOTS - 1) &&
           longest_reach(job.lines, 1) >= 2 * SLOTS &&
           bits * (bits + 1) / 2U << bits <= MOST_STAGES_A_PIXEL * job.spans.length;
}

pxw_status sort_short_spans(const cuda_device &gpu, const sort_job &job, job_scratch &scratch)
{
    if (scratch.is_measuring())
        return PXW_OK;
    int run_bits = run_bits_for(job.spans);
    uint32_t spans = longest_reach(job.lines, 1) / job.spans.length + 3;
    /* More warps fill the card more evenly, but each is slow to work out a line that slants. */
    uint32_t turns = job.lines.slope == 0 ? 1 : 4;
    uint32_t warps_a_line = divide_up<uint32_t>(spans, turns * SLOTS >> run_bits);
    spans_job work = {views_of(job), run_bits, turns, warps_a_line,
                      warps_a_line * lines_count(&job.lines)};
    auto kernel = kernel_for(work.views.moved.format,
                             [](auto format) { return sort_spans<decltype(format)>; });
    return launch(gpu, kernel,
                  {dim3(divide_up<uint32_t>(work.warps, SPAN_WARPS), 1, view_count(&job.source)),
                   SPAN_WARPS * WARP},
                  work);
}
