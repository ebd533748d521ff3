/* A block finds the order of a line's pixels, with any key and any spans.
 *
 * All spans are sorted at once. A group is a span and the unselected pixels before it, and a
 * pixel's rank is its group and then its key in one number. A pixel that is to stay counts as the
 * lowest key, and the sort is stable, so it does stay:
 *
 *     selected   .  .  x  x  x  .  x  x
 *     key        5  9  7  2  4  8  6  3
 *     rank      00 00 07 02 04 10 16 13
 *
 * What travels is one word, with some digits of the rank above the pixel's index. Four digits fit
 * at first, since the first pass needs no index yet. If there are more, they wait in local memory
 * and follow three at a time. */
#pragma once

#include "cuda/sort/block_radix.cuh"
#include "cuda/sort/pixel_facts.cuh"
#include "cuda/sort/straight_line.cuh"

constexpr int INDEX_BITS = 15;
constexpr uint32_t INDEX_MASK = (1 << INDEX_BITS) - 1;
static_assert(block_radix::LONGEST <= 1 << INDEX_BITS);

/* A bit for each pixel of a thread's share. */
struct span_bits {
    uint64_t present, selected, cut;
    uint64_t follows_selected; /* The pixel before is selected. */

    DEVICE_FUNCTION uint64_t opens_span() const
    {
        return selected & (cut | ~follows_selected);
    }

    DEVICE_FUNCTION uint64_t opens_group() const
    {
        return follows_selected & (cut | ~selected);
    }
};

template <class Line>
class block_ranks
{
  public:
    DEVICE_FUNCTION block_ranks(const sort_views &job, Line line, block_radix &sorter, bool divided)
        : job(job), line(line), sorter(sorter), divided(divided)
    {
    }

    /* Leaves the keys in the sorter's words, and gives the spans if the line is divided. */
    DEVICE_FUNCTION span_bits inspect()
    {
#pragma unroll 1
        for (int start = warp_index() * BATCH * WARP; start < line.length;
             start += BATCH * blockDim.x)
            inspect_batch(start);
        highest = block_scan(highest, larger()).total;
        lowest = min(~block_scan(~lowest, larger()).total, highest);
        return divided ? own_bits() : span_bits{};
    }

    /* The bits of this thread's share that lie before pixel `end`. */
    DEVICE_FUNCTION uint64_t bits_before(int end) const
    {
        return (uint64_t(1) << max(0, min(sorter.held, end - sorter.first))) - 1;
    }

    /* Leaves the sorter's words in order, with each pixel's old index in their low bits. Only
     * pixels that are `free` move. */
    DEVICE_FUNCTION void order(span_bits bits, uint64_t free)
    {
        uint32_t later_bits[block_radix::MOST_ITEMS];
        uint64_t last_rank = make_ranks(bits, free, later_bits);
        sorter.clear_counters();
        __syncthreads();
        sorter.start_items();
        int passes = last_rank < block_radix::FOUR_DIGITS
                         ? min(4, divide_up(bits_for(last_rank), NARROW))
                         : divide_up(bits_for(last_rank), NARROW);
#pragma unroll 1
        for (int pass = 0, shift = INDEX_BITS; pass < max(passes, 1); pass++) {
            if (pass == 4 || pass == 7) {
                refill(later_bits, (pass - 4) * NARROW);
                shift = INDEX_BITS;
            } else {
                sorter.take_items();
            }
            if (pass == 0) {
                sorter.scatter(0, NARROW_MASK, [&](int i) {
                    return (sorter.item[i] >> NARROW << INDEX_BITS) + sorter.first + i;
                });
                continue;
            }
            int bits = pass == 2 || pass == 3 ? WIDE : NARROW;
            sorter.scatter(shift, (1 << bits) - 1);
            shift += bits;
        }
    }

  private:
    static constexpr int BATCH = 8, NARROW = block_radix::NARROW, WIDE = block_radix::WIDE;
    static constexpr uint32_t NARROW_MASK = (1 << NARROW) - 1;

    const sort_views &job;
    Line line;
    block_radix &sorter;
    bool divided;
    uint32_t lowest = UINT32_MAX, highest = 0; /* Of the selected keys. */

    /* A word of `selected` bits and a word of `cut` bits for each 32 pixels. */
    DEVICE_FUNCTION uint2 *bitmaps() const
    {
        return reinterpret_cast<uint2 *>(sorter.counters);
    }

    DEVICE_FUNCTION void inspect_batch(int start)
    {
        typename Line::template batch<BATCH, false> batch = {line, start + lane_index()};
        pixel_facts<BATCH> facts(job, batch);
#pragma unroll
        for (int i = 0; i < BATCH; i++) {
            if (batch.has(i))
                sorter.words[batch.index(i)] = facts.key[i];
            if (batch.has(i) && !divided)
                note_key(facts.key[i]);
        }
        if (divided)
            type_is_float(job.source().format.type) ? mark_spans(facts, start, PXW_F32)
                                                    : mark_spans(facts, start, PXW_U8);
    }

    DEVICE_FUNCTION void note_key(uint32_t key)
    {
        lowest = min(lowest, key);
        highest = max(highest, key);
    }

    DEVICE_FUNCTION void mark_spans(const pixel_facts<BATCH> &facts, int start, pxw_type type)
    {
        uint2 own = {}; /* Lane i keeps the bits of the batch's pixels i. */
#pragma unroll
        for (int i = 0; i < BATCH; i++) {
            bool selected =
                span_selects(&job.spans, type, facts.luminance[i], facts.admitted >> i & 1,
                             job.spans.keep_nan && key_is_nan(facts.key[i], &job.key));
            if (selected && start + i * WARP + lane_index() < line.length)
                note_key(facts.key[i]);
            uint32_t all = __ballot_sync(ALL_LANES, selected);
            own.x = lane_index() == i ? all : own.x;
        }
        if (job.spans.edges) {
            const word_view &source = job.source();
            level carried =
                      pixel_level(pixel_at(source, line.at(max(start - 1, 0))), source.format),
                  before;
#pragma unroll
            for (int i = 0; i < BATCH; carried = facts.luminance[i++]) {
                level passed_on = lane_index() == WARP - 1 ? carried : facts.luminance[i];
                before.whole = __shfl_sync(ALL_LANES, passed_on.whole, lane_index() + WARP - 1);
                uint32_t all = __ballot_sync(
                    ALL_LANES, span_cut_by_edge(&job.spans, type, before, facts.luminance[i]));
                own.y = lane_index() == i ? all : own.y;
            }
        }
        if (lane_index() < BATCH)
            bitmaps()[start / WARP + lane_index()] = own;
    }

    DEVICE_FUNCTION span_bits own_bits() const
    {
        auto word = [&](int w) {
            return w >= 0 && w * WARP < line.length ? bitmaps()[w] : uint2{};
        };
        /* From the pixel before the first. */
        int w = (sorter.first - 1) >> 5, shift = (sorter.first - 1) & 31;
        auto window = [=](uint32_t low, uint32_t middle, uint32_t high) {
            return __funnelshift_r(low, middle, shift) |
                   uint64_t(__funnelshift_r(middle, high, shift)) << 32;
        };
        uint2 low = word(w), middle = word(w + 1), high = word(w + 2);
        uint64_t selected = window(low.x, middle.x, high.x), mine = bits_before(line.length);
        uint64_t cut = window(low.y, middle.y, high.y) >> 1 | cuts_by_length();
        return {mine, selected >> 1 & mine, cut & mine, selected & mine};
    }

    DEVICE_FUNCTION uint64_t cuts_by_length() const
    {
        uint64_t cuts = 0, length = job.spans.length;
        uint32_t from = uint32_t(line.first) + sorter.first;
        if (length == 0)
            return 0;
#pragma unroll 1
        for (uint32_t period = from / job.spans.length; period * length < from + sorter.held;
             period++) {
            uint64_t at = period * length + span_cut_offset(&job.spans, line.number, period) - from;
            cuts |= at < sorter.held ? uint64_t(1) << at : 0;
        }
        return cuts;
    }

    /* The selected pixels that are not in a skipped span. */
    DEVICE_FUNCTION uint64_t moving(span_bits bits) const
    {
        if (job.spans.skip_below == 0)
            return bits.selected;
        uint64_t opens = bits.opens_span(), kept = bits.selected;
        int start = block_scan(opens ? sorter.first + bits_for(opens) - 1 : 0, larger()).before;
#pragma unroll 1
        for (int i = 0; i < sorter.held; i++) {
            start = opens >> i & 1 ? sorter.first + i : start;
            if (span_is_skipped(&job.spans, line.number, line.first + start))
                kept &= ~(uint64_t(1) << i);
        }
        return kept;
    }

    /* Turns the keys into the first digits of their ranks, and returns the largest rank that there
     * can be. Counting from the lowest key saves passes. */
    DEVICE_FUNCTION uint64_t make_ranks(span_bits bits, uint64_t free, uint32_t *later_bits)
    {
        uint64_t moves = moving(bits) & free, opens = bits.opens_group();
        scanned groups = {};
        if (divided) {
            highest = __syncthreads_or(moves != 0) ? highest : lowest;
            groups = block_scan(__popcll(opens), add());
        }
        /* What is held past the end gets the last group's highest key, and so stays there. */
        sorter.pad(line.length, highest);
        moves |= ~bits.present;
        uint64_t range = highest > lowest ? uint64_t(highest - lowest) + 1 : 0;
        uint64_t last_rank = groups.total * range + (highest - lowest),
                 base = groups.before * range;

        /* The third and fourth digits are of base 36 if that makes four enough, and else of
         * base 32. */
        bool more = last_rank >= block_radix::FOUR_DIGITS,
             in_base_36 = !more && last_rank >> 4 * NARROW;
        uint32_t top = in_base_36 ? block_radix::COUNTERS : 1 << NARROW;
        uint32_t inverse = UINT32_MAX / top + 1, gap = ((1 << WIDE) - top) << 2 * NARROW;
        uint32_t first_digits = more ? (1 << 4 * NARROW) - 1 : UINT32_MAX;
        uint32_t *own = sorter.words + sorter.first;
        auto set_rank = [&](int i, uint64_t rank) {
            uint32_t digits = uint32_t(rank) & first_digits;
            own[i] = digits + __umulhi(digits >> 2 * NARROW, inverse) * gap;
            if (more)
                later_bits[i] = uint32_t(rank >> 4 * NARROW);
        };
        if (!divided) {
#pragma unroll 4
            for (int i = 0; i < sorter.held; i++)
                set_rank(i, own[i] - lowest);
        } else {
#pragma unroll 4
            for (int i = 0; i < sorter.held; i++, opens >>= 1, moves >>= 1) {
                uint32_t above_lowest = own[i] - lowest;
                if (opens & 1)
                    base += range;
                set_rank(i, base + (moves & 1 ? above_lowest : 0));
            }
        }
        return last_rank;
    }

    /* Takes the items with the next bits of their ranks, which go round by the shared words. */
    DEVICE_FUNCTION void refill(const uint32_t *later_bits, int shift)
    {
        uint32_t *own = sorter.words + sorter.first;
        sorter.each_item([&](int i) { sorter.item[i] = later_bits[i]; });
        sorter.each_item([&](int i) {
            uint32_t index = own[i] & INDEX_MASK;
            own[i] = sorter.item[i] >> shift;
            sorter.item[i] = index;
        });
        __syncthreads();
        sorter.each_item(
            [&](int i) { sorter.item[i] += sorter.words[sorter.item[i]] << INDEX_BITS; });
    }
};
