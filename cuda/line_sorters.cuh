/* The two ways in which a block sorts a line that lies along a row of its views. */
#pragma once

#include "cuda/line_radix.cuh"
#include "cuda/survey.cuh"

struct held_line {
    station start;
    int length;
    int32_t x, y; /* Of its first pixel in the views. */

    DEVICE_FUNCTION place at(int i) const
    {
        return {x + i, y, i < length};
    }

    /* Calls `work(index)` for batches of pixels, where `index(0)` to `index(Count - 1)` are this
     * thread's: neighbouring threads get neighbouring pixels, and whole warps run past the end. */
    template <int Count, class Work>
    DEVICE_FUNCTION void each_batch(Work work) const
    {
#pragma unroll 1
        for (int first = warp_index() * Count * WARP; first < length; first += Count * blockDim.x)
            work([=](int i) { return first + lane_index() + i * WARP; });
    }
};

/* RGB u8 by luminance, in whole lines: the codes are the pixels, so four passes are all it takes.
 */
struct coded_sorter {
    static constexpr int ITEMS = 61, MOST_THREADS = 512, BATCH = 15;
    using radix = line_radix<ITEMS>;

    static size_t shared_size(int length, int threads)
    {
        return size_t(WORD) * (radix::words_for(length) + LINE_WIDE_COUNTERS * threads);
    }

    static DEVICE_FUNCTION rgb8 format(const sort_views &)
    {
        return rgb8();
    }

    static DEVICE_FUNCTION void sort(const sort_views &job, held_line line)
    {
        uint32_t *counters = dynamic_shared<uint32_t>();
        uint32_t *words = counters + LINE_WIDE_COUNTERS * blockDim.x;
        bool descending = job.key.order.descending;
        radix sorter(words, counters, line.length);
        sorter.clear_counters(LINE_WIDE_COUNTERS);
        for (int i = threadIdx.x; i < ITEMS; i += blockDim.x)
            words[line.length + i] = CODE_LARGEST_KEY << CODE_KEY_SHIFT;
        line.each_batch<BATCH>([&](auto index) {
            uint32_t word[BATCH];
            load_words(
                job.source, rgb8(), 0, [&](int i) { return line.at(index(i)); }, word);
#pragma unroll
            for (int i = 0; i < BATCH; i++)
                if (index(i) < line.length)
                    words[index(i)] = code_from_word(word[i], descending);
        });
        __syncthreads();

        constexpr int TOP_SHIFT = CODE_KEY_SHIFT + 3 * LINE_DIGIT_BITS;
        static_assert(CODE_LARGEST_KEY << CODE_KEY_SHIFT >> TOP_SHIFT < LINE_WIDE_COUNTERS);
#pragma unroll 1
        for (int shift = CODE_KEY_SHIFT; shift <= TOP_SHIFT; shift += LINE_DIGIT_BITS) {
            bool top = shift == TOP_SHIFT;
            sorter.take_items();
            sorter.scatter(shift, top ? UINT32_MAX : LINE_DIGIT_MASK,
                           top ? LINE_WIDE_COUNTERS : LINE_COUNTERS);
        }

        line.each_batch<BATCH>([&](auto index) {
            uint32_t word[BATCH];
#pragma unroll
            for (int i = 0; i < BATCH; i++)
                word[i] = word_from_code(words[min(index(i), line.length)], descending);
            store_words(
                job.destination, rgb8(), 0, [&](int i) { return line.at(index(i)); }, word);
        });
    }
};

/* Everything else. A pixel's rank is its group and key in one number. A word holds 15 bits of the
 * rank at a time above the pixel's index, and the pixels move once, at the end. */
class indexed_sorter
{
  public:
    static constexpr int ITEMS = 37, MOST_THREADS = 640;
    using radix = line_radix<ITEMS>;

    static size_t shared_size(int length, int threads)
    {
        return size_t(WORD) * (radix::words_for(length) + counter_words(threads));
    }

    static DEVICE_FUNCTION pixel_format format(const sort_views &job)
    {
        return job.source.format;
    }

    static DEVICE_FUNCTION void sort(const sort_views &job, held_line line)
    {
        indexed_sorter sorter(job, line);
        with_key_source(job, [&](const auto &keys) { sorter.survey(keys); });
        sorter.order();
        if (job.common) {
            sorter.move_words(job.source, rgb8());
        } else if (job.apart && job.source.unit == sizeof(uint4)) {
            sorter.move_pixels([&](int index) { return sorter.origin(index); });
        } else {
            /* Where channels change places, one word would overwrite another before its turn. */
            if (job.crossed)
                sorter.move_pixels([](int index) { return index; });
            sorter.move_words(job.crossed ? job.destination : job.source, job.source.format);
        }
    }

  private:
    static constexpr int INDEX_BITS = 15, ROUND_BITS = 3 * LINE_DIGIT_BITS;
    static constexpr uint32_t INDEX_MASK = (1 << INDEX_BITS) - 1;
    static_assert(ITEMS * MOST_THREADS <= 1 << INDEX_BITS);

    const sort_views &job;
    held_line line;
    uint32_t *counters, *words;
    uint32_t lowest = UINT32_MAX, highest = 0; /* Of the selected keys that this thread has seen. */

    /* Before and after the passes, the counters make way for the bitmaps and for the pixels. */
    static constexpr __host__ __device__ int counter_words(int threads)
    {
        return ITEMS * threads;
    }

    DEVICE_FUNCTION indexed_sorter(const sort_views &job, held_line line)
        : job(job), line(line), counters(dynamic_shared<uint32_t>()),
          words(counters + counter_words(blockDim.x))
    {
    }

    /* A word of `selected` bits and a word of `cut` bits for each 32 pixels. */
    DEVICE_FUNCTION uint2 *bitmaps() const
    {
        return reinterpret_cast<uint2 *>(counters);
    }

    template <class Keys>
    DEVICE_FUNCTION void survey(const Keys &keys)
    {
        constexpr int BATCH = 4;
        line.each_batch<BATCH>([&](auto index) {
            pixel_batch<BATCH> batch;
            batch.load(job.source, keys.format, [&](int i) { return line.at(index(i)); });
#pragma unroll
            for (int i = 0; i < BATCH; i++)
                note(keys, batch.at(i, keys.format), index(i));
        });
    }

    template <class Keys>
    DEVICE_FUNCTION void note(const Keys &keys, pixel here, int index)
    {
        station at = {line.start.line, line.start.position + index};
        bool selected = false, cut = false;
        if (index < line.length) {
            uint32_t key = words[index] = key_of(job, keys, here, at);
            selected = !job.divided || is_selected(job, keys, here, key, at);
            cut = job.divided && index > 0 && is_cut(job, keys, here, at, line.at(index - 1));
            lowest = selected ? min(lowest, key) : lowest;
            highest = selected ? max(highest, key) : highest;
        }
        uint2 bits = {__ballot_sync(ALL_LANES, selected), __ballot_sync(ALL_LANES, cut)};
        if (lane_index() == 0)
            bitmaps()[index / WARP] = bits;
    }

    DEVICE_FUNCTION span_bits<uint64_t> bits_of(int first, int count) const
    {
        auto word = [&](int w) {
            return w >= 0 && w * WARP < line.length ? bitmaps()[w] : uint2{};
        };
        auto window = [](uint32_t low, uint32_t middle, uint32_t high, int shift) {
            return __funnelshift_r(low, middle, shift) |
                   uint64_t(__funnelshift_r(middle, high, shift)) << 32;
        };
        /* From the pixel before the first. */
        int w = (first - 1) >> 5, shift = (first - 1) & 31;
        uint2 low = word(w), middle = word(w + 1), high = word(w + 2);
        uint64_t selected = window(low.x, middle.x, high.x, shift);
        uint64_t mine = (uint64_t(1) << max(0, min(count, line.length - first))) - 1;
        return {selected >> 1 & mine, window(low.y, middle.y, high.y, shift) >> 1 & mine,
                selected & mine};
    }

    /* The selected pixels that are not in a skipped span. */
    DEVICE_FUNCTION uint64_t moving(span_bits<uint64_t> bits, int first, int count) const
    {
        if (job.spans.skip_below == 0)
            return bits.selected;
        uint64_t opens = bits.opens_span(), kept = bits.selected;
        int start = block_scan(opens ? first + bits_for(opens) - 1 : 0, larger()).before;
#pragma unroll 1
        for (int i = 0; i < count; i++) {
            start = opens >> i & 1 ? first + i : start;
            if (span_is_skipped(&job.spans, line.start.line, line.start.position + start))
                kept &= ~(uint64_t(1) << i);
        }
        return kept;
    }

    /* Leaves the words in sorted order, with each pixel's old index in their low bits. */
    DEVICE_FUNCTION void order()
    {
        radix sorter(words, counters, line.length);
        /* Counting from the lowest key saves passes. */
        highest = block_scan(highest, larger()).total;
        lowest = min(~block_scan(~lowest, larger()).total, highest);
        span_bits<uint64_t> bits = bits_of(sorter.first, sorter.held);
        uint64_t moves = moving(bits, sorter.first, sorter.held), opens = bits.opens_group();
        scanned groups = block_scan(__popcll(opens), add());
        uint64_t range = uint64_t(highest - lowest) + 1, base = groups.before * range;
        uint64_t last_rank = (groups.total + 1) * range - 1;

        uint32_t later[ITEMS];
        sorter.each_item([&](int i) {
            int index = sorter.first + i;
            base += opens >> i & 1 ? range : 0;
            uint64_t rank = base + (moves >> i & 1 ? words[index] - lowest : 0);
            rank = index < line.length ? rank : last_rank;
            sorter.item[i] = uint32_t(rank) << INDEX_BITS | index;
            later[i] = uint32_t(rank >> ROUND_BITS);
        });
        sorter.clear_counters(LINE_COUNTERS);
        __syncthreads();

#pragma unroll 1
        for (int bit = 0, shift = INDEX_BITS;;) {
            sorter.scatter(shift, LINE_DIGIT_MASK, LINE_COUNTERS);
            bit += LINE_DIGIT_BITS;
            shift += LINE_DIGIT_BITS;
            if (last_rank >> bit == 0)
                break;
            sorter.take_items();
            /* The third round has room for all 17 bits that can be left. */
            if (bit == ROUND_BITS || bit == 2 * ROUND_BITS) {
                refill(sorter, later, bit - ROUND_BITS);
                shift = INDEX_BITS;
            }
        }
    }

    DEVICE_FUNCTION void refill(radix &sorter, const uint32_t (&later)[ITEMS], int shift)
    {
        /* Each thread overwrites only the words that it has just taken. */
        sorter.each_item([&](int i) { words[sorter.first + i] = later[i] >> shift; });
        __syncthreads();
        sorter.each_item([&](int i) {
            uint32_t index = sorter.item[i] & INDEX_MASK;
            sorter.item[i] = words[index] << INDEX_BITS | index;
        });
    }

    DEVICE_FUNCTION int origin(int index) const
    {
        return index < line.length ? words[index] & INDEX_MASK : line.length;
    }

    /* Whole pixels, straight from the cache. */
    template <class Origin>
    DEVICE_FUNCTION void move_pixels(Origin from)
    {
        constexpr int BATCH = 6;
        pixel_format format = job.source.format;
        line.each_batch<BATCH>([&](auto index) {
            pixel_batch<BATCH> batch;
            batch.load(job.source, format, [&](int i) { return line.at(from(index(i))); });
            batch.store(job.destination, format, [&](int i) { return line.at(index(i)); });
        });
        __syncthreads();
    }

    /* Through shared memory, a word of each pixel at a time. */
    template <class Format>
    DEVICE_FUNCTION void move_words(const word_view &source, Format format)
    {
        constexpr int BATCH = 12;
        uint32_t *unsorted = counters;
#pragma unroll 1
        for (int column = 0; column < pixel_words(format); column++) {
            line.each_batch<BATCH>([&](auto index) {
                uint32_t word[BATCH];
                load_words(
                    source, format, column, [&](int i) { return line.at(index(i)); }, word);
#pragma unroll
                for (int i = 0; i < BATCH; i++)
                    if (index(i) < line.length)
                        unsorted[index(i)] = word[i];
            });
            __syncthreads();
            line.each_batch<BATCH>([&](auto index) {
                uint32_t word[BATCH];
#pragma unroll
                for (int i = 0; i < BATCH; i++)
                    word[i] = unsorted[origin(index(i))];
                store_words(
                    job.destination, format, column, [&](int i) { return line.at(index(i)); },
                    word);
            });
            __syncthreads();
        }
    }
};
