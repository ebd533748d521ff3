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
 * What travels is one word. A pass sorts by one digit of it, and the pixel's index is beneath the
 * digits, except in pass 0, where a word's place still tells its index:
 *
 *     pass 0         | 3 | 2 | 1 | 0 |
 *     passes 1 to 3  | 3 | 2 | 1 | index |
 *     passes 4 to 6  | 6 | 5 | 4 | index |      refilled from local memory, as 7 to 9 are
 *
 * Pass 0 is left out where that costs no further refill. Where many pixels stay, the others are
 * packed together first, and only they go through the passes. */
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
        for (int role = job.spans.masked ? job.MASK : job.keyed; role <= job.SOURCE;
             role = max(role + 1, job.keyed)) {
            with_format_to_read(job, role,
                                [&](auto format) INLINED { inspect_image(role, format); });
            if (role == job.MASK)
                __syncthreads();
        }
        return sum_up();
    }

    /* The same for a line that has been inspected elsewhere. Under a threshold, `bits_at(w)` gives
     * the `selected` and `edge` bits of its 32 pixels from 32 w on. */
    template <class BitsAt>
    DEVICE_FUNCTION span_bits take(const uint32_t *keys, BitsAt bits_at)
    {
        bool selects = job.spans.threshold;
        for (int w = threadIdx.x; selects && w * WARP < line.length; w += blockDim.x) {
            auto bits = bits_at(w);
            bits_of(WITHIN, w) = bits.selected, bits_of(EDGE, w) = bits.edge;
        }
        __syncthreads();
        line.template each_batch<18>([&](auto batch) {
            const uint32_t *within = &bits_of(WITHIN, uint32_t(batch.first) / WARP);
            uint32_t key[batch.COUNT];
#pragma unroll
            for (int i = 0; i < batch.COUNT; i++)
                key[i] = keys[batch.index_or_last(i)];
#pragma unroll
            for (int i = 0; i < batch.COUNT; i++) {
                if (!batch.has(i))
                    continue;
                sorter.words[batch.index(i)] = key[i];
                if (!selects || within[i * BITMAPS] >> lane_index() & 1)
                    lowest = min(lowest, key[i]), highest = max(highest, key[i]);
            }
        });
        return sum_up();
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
        /* An offset that the compiler does not know to be 0 keeps these out of the registers,
         * and their loads from pairing registers up. */
        uint32_t in_local_memory[block_radix::MOST_ITEMS + 4];
        uint32_t *kept = in_local_memory + threadIdx.z, *later_bits = kept + 4;
        uint64_t moves = bits.selected & free, opens = bits.opens_group();
        if (job.spans.skip_below != 0 || spans_are_trimmed(&job.spans))
            hold_back(bits, moves, opens);
        packing packed = plan_packing(bits, moves);
        kept[0] = packed.pixels, kept[1] = packed.pixels >> 32;
        kept[2] = packed.before, kept[3] = packed.count;
        if (packed.count < line.length) {
            opens = pack(packed, bits.opens_span());
            moves = UINT64_MAX;
        }
        pass_range passes = make_ranks(packed.count, moves, opens, later_bits);
        sorter.clear_counters();
        __syncthreads();
        sorter.start_items();
        if (passes.first == 0) {
            sorter.take_items();
            int first = opaque(sorter.first);
            sorter.scatter_by(bit_field{0, NARROW_MASK}, [&](int i) {
                return (sorter.item[i] >> NARROW << INDEX_BITS) + first + i;
            });
        }
#pragma unroll 1
        for (int pass = 1, shift = INDEX_BITS; pass < passes.end; pass++) {
            if (pass == 4 || pass == 7) {
                refill(later_bits, (pass - 4) * NARROW);
                shift = INDEX_BITS;
            } else {
                sorter.take_items();
            }
            int bits = pass > 1 && passes.base_36 ? WIDE : NARROW;
            sorter.scatter(shift, (1 << bits) - 1);
            shift += bits;
        }
        if (divided && kept[3] < line.length)
            unpack({kept[0] | uint64_t(kept[1]) << 32, int(kept[2]), int(kept[3])});
    }

  private:
    static constexpr int NARROW = block_radix::NARROW, WIDE = block_radix::WIDE,
                         GROUP = block_radix::GROUP;
    static constexpr uint32_t NARROW_MASK = (1 << NARROW) - 1;

    const sort_views &job;
    Line line;
    block_radix &sorter;
    bool divided;
    uint32_t lowest = UINT32_MAX, highest = 0; /* No key that is selected lies outside. */

    struct pass_range {
        int first, end;
        bool base_36; /* Of passes 2 and 3, which lets four passes do for the luminance of u8. */
    };

    struct packing {
        uint64_t pixels;   /* Of this thread's share, those that are packed. */
        int before, count; /* In earlier shares, and in all. */
    };

    /* Each has a bit for every pixel. They lie where the counters will be. */
    enum bitmap {
        WITHIN,
        ADMITTED,
        NAN_KEY,
        EDGE,
        BITMAPS
    };

    DEVICE_FUNCTION uint32_t &bits_of(bitmap which, int word) const
    {
        return sorter.counters[word * BITMAPS + which];
    }

    template <class Batch, class Holds>
    DEVICE_FUNCTION void mark(bitmap which, Batch batch, Holds holds) const
    {
        uint32_t *first = &bits_of(which, uint32_t(batch.first) / WARP);
#pragma unroll
        for (int i = 0; i < batch.COUNT; i++)
            if (uint32_t all = __ballot_sync(ALL_LANES, holds(i)); lane_index() == 0)
                first[i * BITMAPS] = all;
    }

    template <class Format>
    DEVICE_FUNCTION void inspect_image(int role, Format format)
    {
        if constexpr (std::is_same_v<Format, pixel_format>) {
            constexpr int BATCH = 6;
#pragma unroll 1
            for (int start = warp_index() * BATCH * WARP; start < line.length;
                 start += BATCH * blockDim.x)
                inspect_batch(
                    role, format,
                    typename Line::template batch<BATCH, false>{line, start + lane_index()});
        } else {
            line.template each_batch<12>([&](auto batch)
                                             INLINED { inspect_batch(role, format, batch); });
        }
    }

    template <class Format, class Batch>
    DEVICE_FUNCTION void inspect_batch(int role, Format format, Batch batch)
    {
        const span_rule &spans = job.spans;
        pixel_facts<batch.COUNT> facts(job, role, format, batch);
        if (role == job.MASK)
            return mark(ADMITTED, batch, [&](int i) { return facts.key[i]; });
        bool keyed = role == job.keyed, bounded = role == job.SOURCE && spans.threshold;
        auto note_key = [&](int i, bool may_be_selected) {
            lowest = may_be_selected && batch.has(i) ? min(lowest, facts.key[i]) : lowest;
            highest = may_be_selected && batch.has(i) ? max(highest, facts.key[i]) : highest;
        };
#pragma unroll
        for (int i = 0; i < batch.COUNT; i++)
            if (keyed && batch.has(i))
                sorter.words[batch.index(i)] = facts.key[i];
        if (keyed && !bounded && spans.masked && !spans.threshold) {
            const uint32_t *admitted = &bits_of(ADMITTED, uint32_t(batch.first) / WARP);
#pragma unroll
            for (int i = 0; i < batch.COUNT; i++)
                note_key(i, (admitted[i * BITMAPS] >> lane_index() & 1) != spans.invert);
        } else if (keyed && !bounded) {
#pragma unroll
            for (int i = 0; i < batch.COUNT; i++)
                note_key(i, true);
        }
        if (keyed && spans.keep_nan)
            mark(NAN_KEY, batch, [&](int i) { return key_is_nan(facts.key[i], &job.key); });
        auto compare_levels = [&](pxw_type type) {
            if (bounded)
                mark(WITHIN, batch, [&](int i) {
                    bool within = span_within(&spans, type, facts.luminance[i]);
                    note_key(i, keyed && (within || spans.invert));
                    return within;
                });
            if (role == job.SOURCE && spans.edges)
                mark_edges(batch, facts.luminance, type);
        };
        type_is_float(format.type) ? compare_levels(PXW_F32) : compare_levels(PXW_U8);
    }

    template <class Batch>
    DEVICE_FUNCTION void mark_edges(Batch batch, const level *luminance, pxw_type type) const
    {
        const word_view &source = job.source();
        coordinate before_batch = line.at(max(batch.first - lane_index() - 1, 0));
        level carried = pixel_level(pixel_at(source, before_batch), source.format);
        mark(EDGE, batch, [&](int i) {
            level before = lane_index() < WARP - 1 ? luminance[i]
                           : i > 0                 ? luminance[i - 1]
                                                   : carried;
            before.whole = __shfl_sync(ALL_LANES, before.whole, lane_index() + WARP - 1);
            return span_cut_by_edge(&job.spans, type, before, luminance[i]);
        });
    }

    DEVICE_FUNCTION span_bits sum_up()
    {
        highest = block_scan(highest, larger()).total;
        lowest = min(~block_scan(~lowest, larger()).total, highest);
        return divided ? own_bits() : span_bits{};
    }

    DEVICE_FUNCTION span_bits own_bits() const
    {
        const span_rule &spans = job.spans;
        /* 64 bits, from the pixel before this thread's first. */
        auto window = [&](auto bits_in) {
            auto word = [&](int w) { return w >= 0 && w * WARP < line.length ? bits_in(w) : 0; };
            int w = (sorter.first - 1) >> 5, shift = (sorter.first - 1) & 31;
            uint32_t middle = word(w + 1);
            return __funnelshift_r(word(w), middle, shift) |
                   uint64_t(__funnelshift_r(middle, word(w + 2), shift)) << 32;
        };
        uint64_t selected = window([&](int w) {
            return span_select_bits(&spans, spans.threshold ? bits_of(WITHIN, w) : 0,
                                    spans.masked ? bits_of(ADMITTED, w) : UINT32_MAX,
                                    spans.keep_nan ? bits_of(NAN_KEY, w) : 0);
        });
        uint64_t edges = spans.edges ? window([&](int w) { return bits_of(EDGE, w); }) : 0;
        uint64_t mine = bits_before(line.length);
        return {mine, selected >> 1 & mine, (edges >> 1 | cuts_by_length() | gaps()) & mine,
                selected & mine};
    }

    DEVICE_FUNCTION uint64_t cuts_by_length() const
    {
        uint64_t cuts = 0, length = job.spans.length;
        uint32_t from = line.position(sorter.first);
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

    DEVICE_FUNCTION uint64_t gaps() const
    {
        if (!job.spans.gapped || sorter.held == 0)
            return 0;
        uint32_t from = line.first + sorter.first;
        const uint32_t *word = job.lines.gaps + from / WARP;
        return __funnelshift_r(word[0], word[1], from) |
               uint64_t(__funnelshift_r(word[1], word[2], from)) << 32;
    }

    /* The first of these pixels that a later thread has, or the line's length. It is a scan from
     * the last thread, for which they change places in the counters. */
    DEVICE_FUNCTION int first_later(uint64_t pixels) const
    {
        uint32_t &own = sorter.counters[threadIdx.x];
        uint32_t &opposite = sorter.counters[blockDim.x - 1 - threadIdx.x];
        opposite = pixels ? ~uint32_t(sorter.first + __ffsll(pixels) - 1) : 0;
        __syncthreads();
        own = block_scan_after_barrier(own, larger()).before;
        __syncthreads();
        return min(~opposite, uint32_t(line.length));
    }

    /* Takes out of `moves` what is not sorted of each span. That is a group of its own, or it would
     * sink below the sorted part. */
    DEVICE_FUNCTION void hold_back(span_bits bits, uint64_t &moves, uint64_t &opens_group) const
    {
        uint64_t opens = bits.opens_span(), ends = bits.opens_group();
        int start = block_scan(opens ? sorter.first + bits_for(opens) - 1 : 0, larger()).before;
        int later_end = first_later(ends);
#pragma unroll 1
        for (uint64_t rest = bits.selected; rest != 0;) {
            int here = sorter.first + __ffsll(rest) - 1;
            start = opens & rest & -rest ? here : start;
            ends &= ~bits_before(here + 1);
            int end = ends ? sorter.first + __ffsll(ends) - 1 : later_end;
            bool skipped = span_is_skipped(&job.spans, line.number, line.position(start));
            int stop = start + (skipped ? 0 : span_sorted_part(&job.spans, end - start));
            moves &= bits_before(stop) | ~bits_before(end);
            if (start < stop && stop < end)
                opens_group |= bits_before(stop + 1) & ~bits_before(stop);
            rest &= ~bits_before(end);
        }
    }

    /* Leaves the line whole unless packing pays. A span of one pixel need not move either. */
    DEVICE_FUNCTION packing plan_packing(span_bits bits, uint64_t moves) const
    {
        if (!divided)
            return {0, 0, line.length};
        uint64_t opens = bits.opens_span(),
                 may_go_on = (moves & ~opens) >> 1 | ~(bits.present >> 1);
        uint64_t pixels = moves & (~opens | may_go_on);
        scanned all = block_scan(__popcll(pixels), add());
        bool pays = 4 * all.total <= 3 * line.length;
        return {pixels, int(all.before), pays ? int(all.total) : line.length};
    }

    /* Shares out the packed keys anew, and gives those of a share that open a span but the first.
     */
    DEVICE_FUNCTION uint64_t pack(packing packed, uint64_t opens)
    {
        uint32_t *bitmap = sorter.counters, *next = sorter.words + packed.before;
        for (int w = threadIdx.x; w < packed.count / WARP + 3; w += blockDim.x)
            bitmap[w] = 0;
        sorter.start_items();
        sorter.take_items();
        __syncthreads();
        sorter.each_item([&](int i) {
            if (packed.pixels >> i & 1)
                *next++ = sorter.item[i];
        });
#pragma unroll 1
        for (opens &= packed.pixels; opens != 0; opens &= opens - 1) {
            uint32_t at = packed.before + __popcll(packed.pixels & ~opens & (opens - 1));
            atomicOr(bitmap + at / WARP, (at > 0) << at % WARP);
        }
        __syncthreads();
        sorter.share_out(packed.count);
        const uint32_t *word = bitmap + min(sorter.first, packed.count) / WARP;
        return bits_before(packed.count) &
               (__funnelshift_r(word[0], word[1], sorter.first) |
                uint64_t(__funnelshift_r(word[1], word[2], sorter.first)) << 32);
    }

    /* Turns the order of the packed pixels into that of the line, which is put together in the high
     * halves of the words. Holding it in the sorter's items would make the passes spill. */
    DEVICE_FUNCTION void unpack(packing packed)
    {
        uint16_t *indices = reinterpret_cast<uint16_t *>(sorter.counters);
        uint16_t *halves = reinterpret_cast<uint16_t *>(sorter.words);
        uint16_t *next = indices + packed.before;
        uint32_t first = block_radix(line.length).first;
#pragma unroll 1
        for (uint64_t rest = packed.pixels; rest != 0; rest >>= 8, first += 8)
#pragma unroll
            for (int i = 0; i < 8; i++)
                if (uint32_t(rest) >> i & 1)
                    *next++ = first + i;
        each_four([](uint32_t word, uint32_t index) { return __byte_perm(word, index, 0x5410); });
#pragma unroll 4
        for (int at = threadIdx.x; at < packed.count; at += blockDim.x)
            halves[2 * indices[at] + 1] = indices[halves[2 * at] & INDEX_MASK];
        __syncthreads();
        each_four([](uint32_t word, uint32_t) { return word >> 16; });
    }

    /* Replaces each of the line's words by `change(word, index)`, and ends with a barrier. */
    template <class Change>
    DEVICE_FUNCTION void each_four(Change change) const
    {
#pragma unroll 4
        for (uint32_t at = 4 * threadIdx.x; at < line.length; at += 4 * blockDim.x) {
            uint4 &four = *reinterpret_cast<uint4 *>(sorter.words + at), was = four;
            four = {change(was.x, at), change(was.y, at + 1), change(was.z, at + 2),
                    change(was.w, at + 3)};
        }
        __syncthreads();
    }

    /* Turns the keys into the first digits of their ranks, and returns the passes they need.
     * Counting from the lowest key saves some. */
    DEVICE_FUNCTION pass_range make_ranks(int length, uint64_t moves, uint64_t opens,
                                          uint32_t *later_bits)
    {
        scanned groups = divided ? block_scan(__popcll(opens), add()) : scanned{};
        highest = length > 0 ? highest : lowest;
        /* What is held past the end gets the last group's highest key, and so stays there. */
        sorter.pad(length, highest);
        moves |= divided ? ~bits_before(length) : UINT64_MAX;
        int idle = job.idle_bits;
        uint32_t spread = (highest - lowest) >> idle;
        uint64_t range = spread > 0 ? uint64_t(spread) + 1 : 0;
        uint64_t last_rank = groups.total * range + spread;
        uint32_t *own = sorter.words + sorter.first;
        /* A short loop is quicker than code for each item, which would be fetched to run once. */
        auto each_rank = [&](auto base, auto digits_of) {
            auto set_rank = [&](int i, int bit) {
                uint32_t above_lowest = (own[i] - lowest) >> idle;
                if (uint32_t(opens) >> bit & 1)
                    base += range;
                own[i] = digits_of(i, base + (uint32_t(moves) >> bit & 1 ? above_lowest : 0));
            };
            if (sorter.held > 0)
                set_rank(0, 0);
#pragma unroll 1
            for (int i = 0; i + 1 < sorter.held; i += GROUP, opens >>= GROUP, moves >>= GROUP)
#pragma unroll
                for (int next = 1; next <= GROUP; next++)
                    set_rank(i + next, next);
        };
        int digits = divide_up(bits_for(last_rank), NARROW);
        if (last_rank < block_radix::FOUR_DIGITS) {
            each_rank(uint32_t(groups.before * range),
                      [](int, uint32_t rank) { return block_radix::spread<0>(rank); });
            return {0, min(digits, 3) + (last_rank >> 2 * NARROW >= block_radix::COUNTERS), true};
        }
        if (digits <= 6) {
            each_rank(uint32_t(groups.before * range), [&](int i, uint32_t rank) {
                later_bits[i] = rank >> 3 * NARROW;
                return (rank << INDEX_BITS) + sorter.first + i;
            });
            return {1, 1 + digits};
        }
        each_rank(groups.before * range, [&](int i, uint64_t rank) {
            later_bits[i] = uint32_t(rank >> 4 * NARROW);
            return uint32_t(rank);
        });
        return {0, digits};
    }

    /* A thread has the later digits of the pixels that it began with. It lays them out in the
     * shared words, in exchange for the indices that it has now, and then fetches those pixels'
     * digits. */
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
