/* A block's stable radix sort of the words of one line, in registers and shared memory.
 *
 * Each thread holds consecutive words and counts their digits in counters of its own, so ranking
 * needs no vote and meets no bank conflict. One scan over all counters, digit by digit and thread
 * by thread, turns the counts into places. */
#pragma once

#include "cuda/block.cuh"

constexpr int LINE_DIGIT_BITS = 5;
constexpr uint32_t LINE_DIGIT_MASK = (1 << LINE_DIGIT_BITS) - 1;
/* Counters for each thread. An odd number of 16-byte chunks lets the scan read without conflicts.
 */
constexpr int LINE_COUNTERS = 36, LINE_WIDE_COUNTERS = 44;

/* `Most` is one more than a multiple of four. */
template <int Most>
class line_radix
{
  public:
    static constexpr int GROUP = 4;
    uint32_t item[Most];
    int first, held; /* This thread's share of the line, which may run on past its end. */

    static constexpr __host__ __device__ int words_for(int length)
    {
        return round_up(length + Most, GROUP);
    }

    DEVICE_FUNCTION line_radix(uint32_t *words, uint32_t *counters, int length)
        : words(words), counters(counters)
    {
        /* An odd share, for the same reason. */
        int share = round_up(divide_up(length, int(blockDim.x)) - 1, GROUP) + 1;
        first = threadIdx.x * share;
        held = first < length ? share : 0;
    }

    /* A barrier must follow. */
    DEVICE_FUNCTION void clear_counters(int each)
    {
        for (int chunk = 0; chunk < each / 4; chunk++)
            reinterpret_cast<uint4 *>(counters)[chunk * blockDim.x + threadIdx.x] = {};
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

    /* Leaves the items in the shared words, ordered by a digit that is less than `each`.
     *
     * A counter counts in its low half and hands out places from its high half, so the scan that
     * writes the places also clears the counts for the next pass. */
    DEVICE_FUNCTION void scatter(int shift, uint32_t mask, int each)
    {
        auto counter = [&](int i) {
            char *own = reinterpret_cast<char *>(counters + threadIdx.x);
            return reinterpret_cast<uint32_t *>(own + (item[i] >> shift & mask) * digit_pitch);
        };
        each_item([&](int i) { atomicAdd(counter(i), COUNT); });
        __syncthreads();
        scan_counters(each / 4);
        __syncthreads();
        /* Or the compiler would keep every address from the count in a register. */
        asm volatile("" : "+r"(shift));
        each_group([&](int from, auto size) {
            uint32_t to[size.value];
#pragma unroll
            for (int i = 0; i < size.value; i++)
                to[i] = atomicAdd(counter(from + i), PLACE);
#pragma unroll
            for (int i = 0; i < size.value; i++)
                *reinterpret_cast<uint32_t *>(reinterpret_cast<char *>(words) +
                                              to[i] / (PLACE / sizeof *words)) = item[from + i];
        });
        __syncthreads();
    }

  private:
    static constexpr uint32_t COUNT = 1, PLACE = 1 << 16;
    uint32_t *words, *counters;
    uint32_t digit_pitch = blockDim.x * sizeof *counters;

    template <int From = 0, class Work>
    DEVICE_FUNCTION void each_group(Work work)
    {
        constexpr int SIZE = From == 0 ? 1 : GROUP;
        if (From >= held)
            return;
        work(From, constant<SIZE>());
        if constexpr (From + SIZE < Most)
            each_group<From + SIZE>(work);
    }

    DEVICE_FUNCTION void scan_counters(int chunks)
    {
        uint4 *mine = reinterpret_cast<uint4 *>(counters) + threadIdx.x * chunks;
        uint32_t sum = 0;
#pragma unroll
        for (int c = 0; c < LINE_WIDE_COUNTERS / 4; c++) {
            if (c < LINE_COUNTERS / 4 || c < chunks) {
                uint4 counts = mine[c];
                sum += counts.x + counts.y + counts.z + counts.w;
            }
        }
        uint32_t next = block_scan(sum, add()).before * PLACE;
#pragma unroll
        for (int c = 0; c < LINE_WIDE_COUNTERS / 4; c++) {
            if (c < LINE_COUNTERS / 4 || c < chunks) {
                uint4 counts = mine[c], places;
                places.x = next;
                places.y = places.x + counts.x * PLACE;
                places.z = places.y + counts.y * PLACE;
                places.w = places.z + counts.z * PLACE;
                next = places.w + counts.w * PLACE;
                mine[c] = places;
            }
        }
    }
};
