/* A block finds the order of a line's pixels, with any key and any spans.
 *
 * A pixel's rank is its group and its key in one number. A word holds 15 bits of the rank at a time
 * above the pixel's index. */
#pragma once

#include "cuda/held_line.cuh"
#include "cuda/line_radix.cuh"

class line_ranks
{
  public:
    static constexpr int INDEX_BITS = 15;
    static constexpr uint32_t INDEX_MASK = (1 << INDEX_BITS) - 1;
    static_assert(line_radix::LONGEST <= 1 << INDEX_BITS);

    DEVICE_FUNCTION line_ranks(const sort_views &job, held_line line, line_radix &sorter)
        : job(job), line(line), sorter(sorter)
    {
    }

    /* Leaves the sorter's words in order, with each pixel's old index in their low bits. */
    DEVICE_FUNCTION void order()
    {
        with_inquiry(job, [&](const auto &inquiry) { survey(inquiry); });
        /* An index that the compiler does not know keeps these out of the registers. */
        uint32_t in_local_memory[line_radix::MOST_ITEMS];
        uint32_t *later_bits = in_local_memory + opaque(0);
        uint64_t last_rank = make_ranks(later_bits);
        sorter.clear_counters();
        __syncthreads();
#pragma unroll 1
        for (int bit = 0, shift = INDEX_BITS, bits = bits_for(last_rank);;) {
            sorter.scatter(shift, (1 << DIGIT_BITS) - 1);
            bit += DIGIT_BITS;
            shift += DIGIT_BITS;
            if (bit >= bits)
                return;
            /* The third round has room for all 17 bits that can be left. */
            if (bit == ROUND_BITS || bit == 2 * ROUND_BITS) {
                refill(later_bits, bit - ROUND_BITS);
                shift = INDEX_BITS;
            } else {
                sorter.take_items();
            }
        }
    }

  private:
    static constexpr int DIGIT_BITS = 5, ROUND_BITS = 3 * DIGIT_BITS;

    const sort_views &job;
    held_line line;
    line_radix &sorter;
    uint32_t lowest = UINT32_MAX, highest = 0; /* Of the selected keys that this thread has seen. */

    /* A word of `selected` bits and a word of `cut` bits for each 32 pixels. */
    DEVICE_FUNCTION uint2 *bitmaps() const
    {
        return reinterpret_cast<uint2 *>(sorter.counters);
    }

    template <class Inquiry>
    DEVICE_FUNCTION void survey(const Inquiry &inquiry)
    {
        line.each_batch<Inquiry::BATCH>([&](auto batch) {
            pixel_batch<batch.COUNT> pixels;
            pixels.load(job.source, inquiry.format, batch);
#pragma unroll
            for (int i = 0; i < batch.COUNT; i++) {
                bool selected = false, cut = false;
                if (batch.has(i))
                    note(inquiry, pixels.at(i, inquiry.format), batch.index(i), &selected, &cut);
                uint2 bits = {__ballot_sync(ALL_LANES, selected),
                              inquiry.may_cut() ? __ballot_sync(ALL_LANES, cut) : 0};
                if (lane_index() == 0)
                    bitmaps()[uint32_t(batch.first) / WARP + i] = bits;
            }
        });
    }

    template <class Inquiry>
    DEVICE_FUNCTION void note(const Inquiry &inquiry, pixel here, int index, bool *selected,
                              bool *cut)
    {
        station at = {line.start.line, line.start.position + index};
        uint32_t key = sorter.words[index] = inquiry.key_of(here, at);
        *selected = inquiry.selects(here, key, at);
        *cut = inquiry.may_cut() && index > 0 && inquiry.cuts(here, at, line.at(index - 1));
        lowest = *selected ? min(lowest, key) : lowest;
        highest = *selected ? max(highest, key) : highest;
    }

    DEVICE_FUNCTION span_bits<uint64_t> own_bits() const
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
        uint64_t selected = window(low.x, middle.x, high.x);
        uint64_t mine = (uint64_t(1) << max(0, min(sorter.held, line.length - sorter.first))) - 1;
        return {selected >> 1 & mine, window(low.y, middle.y, high.y) >> 1 & mine, selected & mine};
    }

    /* The selected pixels that are not in a skipped span. */
    DEVICE_FUNCTION uint64_t moving(span_bits<uint64_t> bits) const
    {
        if (job.spans.skip_below == 0)
            return bits.selected;
        uint64_t opens = bits.opens_span(), kept = bits.selected;
        int start = block_scan(opens ? sorter.first + bits_for(opens) - 1 : 0, larger()).before;
#pragma unroll 1
        for (int i = 0; i < sorter.held; i++) {
            start = opens >> i & 1 ? sorter.first + i : start;
            if (span_is_skipped(&job.spans, line.start.line, line.start.position + start))
                kept &= ~(uint64_t(1) << i);
        }
        return kept;
    }

    /* Returns the largest rank that there can be. Counting from the lowest key saves passes. */
    DEVICE_FUNCTION uint64_t make_ranks(uint32_t *later_bits)
    {
        highest = block_scan(highest, larger()).total;
        lowest = min(~block_scan(~lowest, larger()).total, highest);
        span_bits<uint64_t> bits = own_bits();
        uint64_t moves = moving(bits), opens = bits.opens_group();
        scanned groups = block_scan(__popcll(opens), add());
        /* What is held past the end gets the last group's highest key, and so stays there. */
#pragma unroll 1
        for (int i = line.length; i < sorter.first + sorter.held && sorter.held > 0; i++) {
            sorter.words[i] = highest;
            moves |= uint64_t(1) << (i - sorter.first);
        }
        uint64_t range = uint64_t(highest - lowest) + 1, base = groups.before * range;
        sorter.start_items();
        sorter.each_item([&](int i) {
            if (opens >> i & 1)
                base += range;
            uint64_t rank = base + (moves >> i & 1 ? sorter.words[sorter.first + i] - lowest : 0);
            sorter.item[i] = (uint32_t(rank) << INDEX_BITS) + sorter.first + i;
            later_bits[i] = uint32_t(rank >> ROUND_BITS);
        });
        return (groups.total + 1) * range - 1;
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
