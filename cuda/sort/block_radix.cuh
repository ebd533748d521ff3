/* A block's stable radix sort of the words of one line, in registers and shared memory.
 *
 *     shared memory:  | counters: 36 digits x threads | words: the line |
 *
 * A pass has four phases:
 *
 *     take     each thread reads its share, up to 61 consecutive words, into registers
 *     count    it counts their digits in its own column of the counters
 *     scan     one sum over all counters, digit by digit and thread by thread, makes them offsets
 *     scatter  it writes each word back to the line, at its digit's next offset
 *
 * It is fast because no two threads share a counter, so counting needs no vote and meets no bank
 * conflict, and because a long share spreads the cost of the scan thinly. */
#pragma once

#include "cuda/runtime/block.cuh"

/* The usual digit of a word. */
struct bit_field {
    int shift;
    uint32_t mask;

    DEVICE_FUNCTION uint32_t of(uint32_t word) const
    {
        return word >> shift & mask;
    }

    DEVICE_FUNCTION void hide()
    {
        shift = opaque(shift);
    }
};

class block_radix
{
  public:
    /* Counters for each thread. An odd number of 16-byte chunks lets the scan read them without
     * bank conflicts, as an odd share of the line does for the items. */
    static constexpr int COUNTERS = 36, GROUP = 4, MOST_ITEMS = 15 * GROUP + 1;
    static constexpr int MOST_THREADS = 512, LONGEST = MOST_ITEMS * MOST_THREADS;

    /* Four digits of five bits are too few for the luminance of u8, but 32 x 32 x 36 x 36 is
     * enough. So the top two can count in base 36, spread over six bits each. */
    static constexpr int NARROW = 5, WIDE = 6;
    static constexpr uint32_t FOUR_DIGITS = COUNTERS * COUNTERS << 2 * NARROW;
    static_assert(CODE_LARGEST_KEY < FOUR_DIGITS);

    /* Gives the top two of four digits that start at bit `Shift` six bits each, and back. */
    template <int Shift>
    static DEVICE_FUNCTION uint32_t spread(uint32_t number)
    {
        return number + number / (COUNTERS << (Shift + 2 * NARROW)) * (GAP << Shift);
    }

    template <int Shift>
    static DEVICE_FUNCTION uint32_t close_up(uint32_t digits)
    {
        return digits - (digits >> (Shift + 2 * NARROW + WIDE)) * (GAP << Shift);
    }

    uint32_t *const counters, *const words;
    uint32_t item[MOST_ITEMS];
    int first, held; /* This thread's share of the line, which may run on past its end. */

    static int threads_for(int longest)
    {
        return round_up(divide_up(longest, MOST_ITEMS), WARP);
    }

    static size_t shared_size(int longest, int threads)
    {
        return sizeof(uint32_t) *
               (COUNTERS * threads + round_up(round_up(longest, share_of(longest, threads)), 4));
    }

    DEVICE_FUNCTION explicit block_radix(int length)
        : block_radix(length, dynamic_shared<uint32_t>(),
                      dynamic_shared<uint32_t>() + COUNTERS * blockDim.x)
    {
    }

    DEVICE_FUNCTION block_radix(int length, uint32_t *counters, uint32_t *words)
        : counters(counters), words(words)
    {
        share_out(length);
    }

    DEVICE_FUNCTION void share_out(int length)
    {
        int share = share_of(length, blockDim.x);
        first = threadIdx.x * share;
        held = first < length ? share : 0;
    }

    /* A barrier must follow. */
    DEVICE_FUNCTION void clear_counters()
    {
#pragma unroll
        for (int chunk = 0; chunk < CHUNKS; chunk++)
            reinterpret_cast<uint4 *>(counters)[threadIdx.x * CHUNKS + chunk] = {};
    }

    /* Fills the last share with a word that will stay at the end. */
    DEVICE_FUNCTION void pad(int length, uint32_t last)
    {
#pragma unroll 1
        for (int i = length; i < first + held && held > 0; i++)
            words[i] = last;
    }

    /* A thread may leave some items unset. Until they have been written, the compiler keeps their
     * registers from any other use. */
    DEVICE_FUNCTION void start_items()
    {
#pragma unroll
        for (int i = 0; i < MOST_ITEMS; i++)
            item[i] = 0;
    }

    /* Calls `work(i)` with constants, which keeps the items in registers. */
    template <class Work>
    DEVICE_FUNCTION void each_item(Work work)
    {
        each_group([&](int from, auto size) {
#pragma unroll
            for (int i = 0; i < size.value; i++)
                work(from + i);
        });
    }

    DEVICE_FUNCTION void take_items()
    {
        each_item([&](int i) { item[i] = words[first + i]; });
    }

    DEVICE_FUNCTION void scatter(int shift, uint32_t mask)
    {
        scatter_by(bit_field{shift, mask}, [&](int i) { return item[i]; });
    }

    /* Leaves `stored(i)` for each item in the shared words, ordered by a digit of the item that is
     * less than COUNTERS.
     *
     * A counter counts in its low half and hands out offsets from its high half, so the scan that
     * writes the offsets also clears the counts for the next pass. Nobody shares it, but an
     * atomic is one access where a load and a store are two, the second waiting for the first. */
    template <class Digit, class Stored>
    DEVICE_FUNCTION void scatter_by(Digit digit, Stored stored)
    {
        auto counter = [&](int i) {
            return word_at(counters + threadIdx.x, digit.of(item[i]) * digit_pitch);
        };
        each_item([&](int i) { atomicAdd(counter(i), COUNT); });
        __syncthreads();
        scan_counters();
        __syncthreads();
        /* Or the compiler would keep every address from the count in a register. */
        digit.hide();
        each_group([&](int from, auto size) {
            uint32_t to[size.value];
#pragma unroll
            for (int i = 0; i < size.value; i++)
                to[i] = atomicAdd(counter(from + i), OFFSET);
#pragma unroll
            for (int i = 0; i < size.value; i++)
                *word_at(words, to[i] / (OFFSET / sizeof *words)) = stored(from + i);
        });
        __syncthreads();
    }

  private:
    static constexpr uint32_t COUNT = 1, OFFSET = 1 << 16;
    static constexpr uint32_t GAP = ((1 << WIDE) - COUNTERS) << 2 * NARROW;
    static constexpr int CHUNKS = COUNTERS / 4;
    const uint32_t digit_pitch = blockDim.x * sizeof *counters;

    static __host__ __device__ int share_of(int length, int threads)
    {
        return round_up(divide_up(length, threads) - 1, GROUP) + 1;
    }

    static DEVICE_FUNCTION uint32_t *word_at(uint32_t *base, uint32_t bytes)
    {
        return reinterpret_cast<uint32_t *>(reinterpret_cast<char *>(base) + bytes);
    }

    template <int From = 0, class Work>
    DEVICE_FUNCTION void each_group(Work work)
    {
        constexpr int SIZE = From == 0 ? 1 : GROUP;
        if (From >= held)
            return;
        work(From, constant<SIZE>());
        if constexpr (From + SIZE < MOST_ITEMS)
            each_group<From + SIZE>(work);
    }

    DEVICE_FUNCTION void scan_counters()
    {
        uint4 *mine = reinterpret_cast<uint4 *>(counters) + threadIdx.x * CHUNKS;
        uint32_t sum = 0;
#pragma unroll
        for (int c = 0; c < CHUNKS; c++) {
            uint4 counts = mine[c];
            sum += counts.x + counts.y + counts.z + counts.w;
        }
        /* Multiplying by OFFSET drops the last pass's offsets. */
        uint32_t next = block_scan_after_barrier(sum, add()).before * OFFSET;
#pragma unroll
        for (int c = 0; c < CHUNKS; c++) {
            uint4 counts = mine[c], offsets;
            offsets.x = next;
            offsets.y = offsets.x + counts.x * OFFSET;
            offsets.z = offsets.y + counts.y * OFFSET;
            offsets.w = offsets.z + counts.z * OFFSET;
            next = offsets.w + counts.w * OFFSET;
            mine[c] = offsets;
        }
    }
};

/* This holds a kernel to the 96 registers with which a multiprocessor runs 20 warps. */
#define LINE_KERNEL __global__ __launch_bounds__(20 * WARP, 1)
