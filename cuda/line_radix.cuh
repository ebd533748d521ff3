/* A block's stable radix sort of the words of one line, in registers and shared memory.
 *
 * Each thread holds consecutive words and counts their digits in counters of its own, so ranking
 * needs no vote and meets no bank conflict. One scan over all counters, digit by digit and thread
 * by thread, turns the counts into places. */
#pragma once

#include "cuda/block.cuh"

class line_radix
{
  public:
    /* Counters for each thread. An odd number of 16-byte chunks lets the scan read them without
     * bank conflicts, as an odd share of the line does for the items. */
    static constexpr int COUNTERS = 36, GROUP = 4, MOST_ITEMS = 15 * GROUP + 1;
    static constexpr int MOST_THREADS = 512, LONGEST = MOST_ITEMS * MOST_THREADS;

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
               (COUNTERS * threads + round_up(longest, share_of(longest, threads)));
    }

    DEVICE_FUNCTION explicit line_radix(int length)
        : line_radix(length, dynamic_shared<uint32_t>(),
                     dynamic_shared<uint32_t>() + COUNTERS * blockDim.x)
    {
    }

    DEVICE_FUNCTION line_radix(int length, uint32_t *counters, uint32_t *words)
        : counters(counters), words(words)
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

    /* Leaves the items in the shared words, ordered by a digit that is less than COUNTERS.
     *
     * A counter counts in its low half and hands out places from its high half, so the scan that
     * writes the places also clears the counts for the next pass. */
    DEVICE_FUNCTION void scatter(int shift, uint32_t mask)
    {
        auto counter = [&](int i) {
            return word_at(counters + threadIdx.x, (item[i] >> shift & mask) * digit_pitch);
        };
        each_item([&](int i) { atomicAdd(counter(i), COUNT); });
        __syncthreads();
        scan_counters();
        __syncthreads();
        /* Or the compiler would keep every address from the count in a register. */
        shift = opaque(shift);
        each_group([&](int from, auto size) {
            uint32_t to[size.value];
#pragma unroll
            for (int i = 0; i < size.value; i++)
                to[i] = atomicAdd(counter(from + i), PLACE);
#pragma unroll
            for (int i = 0; i < size.value; i++)
                *word_at(words, to[i] / (PLACE / sizeof *words)) = item[from + i];
        });
        __syncthreads();
    }

  private:
    static constexpr uint32_t COUNT = 1, PLACE = 1 << 16;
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
        uint32_t next = block_scan_after_barrier(sum, add()).before * PLACE;
#pragma unroll
        for (int c = 0; c < CHUNKS; c++) {
            uint4 counts = mine[c], places;
            places.x = next;
            places.y = places.x + counts.x * PLACE;
            places.z = places.y + counts.y * PLACE;
            places.w = places.z + counts.z * PLACE;
            next = places.w + counts.w * PLACE;
            mine[c] = places;
        }
    }
};

/* This holds a kernel to the 96 registers with which a multiprocessor runs 20 warps. */
#define LINE_KERNEL __global__ __launch_bounds__(20 * WARP, 1)
