/* One pass of a stable radix sort over global memory, which reads and writes each item once.
 *
 * A block ranks a tile by one digit, learns from earlier tiles how many of each digit they have
 * (Merrill and Garland's decoupled look-back, as in Adinets and Merrill's Onesweep), and writes its
 * items in runs. `Keys` says where keys come from and go to, and what their order is. */
#pragma once

#include "cuda/runtime/block.cuh"
#include "cuda/runtime/scratch.cuh"

constexpr int MOST_COLUMNS = 4;

/* Words that travel with the keys. */
struct pass_columns {
    const uint32_t *from[MOST_COLUMNS]; /* Null for the items' indices. */
    uint32_t *to[MOST_COLUMNS];
    int count;
};

/* How many items there are: `most`, unless an earlier kernel has counted them. */
struct item_count {
    uint32_t most;
    per_image<uint32_t> counted;

    DEVICE_FUNCTION uint32_t own() const
    {
        return counted.first ? *counted.own() : most;
    }
};

template <class Keys>
struct radix_pass_job {
    Keys keys;
    pass_columns columns;
    item_count count;
    int shift;
    per_image<uint32_t> histogram;       /* Of this digit over all items. */
    per_image<uint32_t> tickets, status; /* Zeroed. `status` has a word for each tile and digit. */
    int minus_one = -1;
};

/* A tile's status of a digit is 0, then its own count plus one, then the end of its items in the
 * output with this flag. */
constexpr uint32_t SETTLED = 0x80000000;

/* Where the tile's items of one digit start. Asking several tiles at once matters, because dozens
 * start in the time that one answer takes. */
template <int Digits>
DEVICE_FUNCTION uint32_t look_back(const uint32_t *status_of_digit, int tile)
{
    constexpr int AT_ONCE = 8;
    const volatile uint32_t *status = status_of_digit;
    uint32_t sum = 0;
    for (int next = tile - 1;;) {
        uint32_t seen[AT_ONCE];
#pragma unroll
        for (int i = 0; i < AT_ONCE; i++)
            seen[i] = status[size_t(max(next - i, 0)) * Digits];
#pragma unroll
        for (int i = 0; i < AT_ONCE && seen[i] != 0; i++, next--) {
            if (seen[i] >= SETTLED)
                return sum + (seen[i] - SETTLED);
            sum += seen[i] - 1;
        }
    }
}

/* Logic instructions are what a pass runs out of. So the vote and the flip share one predicate, and
 * the flip is a multiply-add by a -1 that the compiler cannot see through. */
template <int Bits>
DEVICE_FUNCTION uint32_t lanes_with_digit(uint32_t digit, int minus_one)
{
    uint32_t same = ALL_LANES;
#pragma unroll
    for (int bit = 0; bit < Bits; bit++) {
        uint32_t agree;
        asm volatile("{ .reg .pred set;\n"
                     "  and.b32 %0, %1, %2;\n"
                     "  setp.ne.u32 set, %0, 0;\n"
                     "  vote.sync.ballot.b32 %0, set, 0xFFFFFFFF;\n"
                     "  @!set mad.lo.s32 %0, %0, %3, %3; }"
                     : "=&r"(agree)
                     : "r"(digit), "r"(1U << bit), "r"(minus_one));
        same &= agree;
    }
    return same;
}

/* A pass may order many segments of its array, each by itself. A tile lies within one. */
struct tile_place {
    uint32_t first, present; /* Its items. */
    uint32_t segment_first;
    const uint32_t *histogram; /* Of the digit, over the segment. */
};

template <class Keys>
class radix_tile
{
  public:
    static constexpr int DIGITS = 1 << Keys::DIGIT_BITS, THREADS = Keys::THREADS,
                         ITEMS = Keys::ITEMS, SIZE = THREADS * ITEMS, WARPS = THREADS / WARP;
    static_assert(DIGITS <= THREADS);
    using item_type = typename Keys::item;
    /* For an order that takes too long to work out three times. */
    static constexpr bool KEEPS_DIGITS = Keys::KEEPS_DIGITS;

    struct memory {
        item_type item[SIZE];
        uint16_t counter[WARPS][DIGITS];
        uint32_t offset[DIGITS]; /* From an index in `item` to one in the output. */
        uint32_t ticket;
        uint8_t digit[KEEPS_DIGITS ? SIZE : 1];
    };
    static_assert(sizeof(memory) <= LEAST_SHARED_LIMIT && SIZE <= UINT16_MAX);

    DEVICE_FUNCTION explicit radix_tile(const radix_pass_job<Keys> &job)
        : job(job), shared(*dynamic_shared<memory>())
    {
        /* Tiles are taken in the order that blocks start, so none waits for one that has not. */
        if (threadIdx.x == 0)
            shared.ticket = atomicAdd(job.tickets.own(), 1);
        for (int pair = lane_index(); pair < DIGITS / 2; pair += WARP)
            reinterpret_cast<uint32_t *>(shared.counter[warp_index()])[pair] = 0;
        __syncthreads();
        number = shared.ticket;
    }

    template <bool Full>
    DEVICE_FUNCTION void sort(tile_place given)
    {
        place = given;
        uint32_t present = place.present;
        item_type word[ITEMS], sorted[ITEMS];
        uint32_t slot[ITEMS];
        auto is_present = [&](int i) { return Full || own(i) < present; };
        job.keys.load(place.first + own(0), is_present, word);
        auto digit_at = [&](int i, int shift) {
            return is_present(i) ? digit_of(word[i], shift) : DIGITS - 1;
        };

#pragma unroll
        for (int i = 0; i < ITEMS; i++) {
            uint32_t digit = digit_at(i, job.shift);
            slot[i] = rank_in_warp(digit) + (KEEPS_DIGITS ? digit << 16 : 0);
        }
        __syncthreads();

        uint32_t total, start = offset_warps(Full ? 0 : SIZE - present, &total);
        __syncthreads();
        int shift = opaque(job.shift);
#pragma unroll
        for (int i = 0; i < ITEMS; i++) {
            uint32_t digit = KEEPS_DIGITS ? slot[i] >> 16 : digit_at(i, shift);
            slot[i] =
                shared.counter[warp_index()][digit] + (KEEPS_DIGITS ? slot[i] & 0xFFFF : slot[i]);
            shared.item[slot[i]] = word[i];
            if constexpr (KEEPS_DIGITS)
                shared.digit[slot[i]] = digit;
        }
        [[maybe_unused]] uint32_t carried[ITEMS];
        if constexpr (Keys::CARRIES)
            load_column(0, is_present, carried);
        settle(start, total);
        __syncthreads();

        uint32_t to[ITEMS];
        auto is_written = [&](int i) { return Full || i * THREADS + threadIdx.x < present; };
#pragma unroll
        for (int i = 0; i < ITEMS; i++) {
            uint32_t at = i * THREADS + threadIdx.x;
            sorted[i] = shared.item[at];
            to[i] =
                shared.offset[KEEPS_DIGITS ? shared.digit[at] : digit_of(sorted[i], shift)] + at;
        }
        job.keys.store(to, is_written, sorted);
        if constexpr (Keys::CARRIES)
            carry_columns(is_present, is_written, slot, to, carried);
    }

    uint32_t number;

  private:
    const radix_pass_job<Keys> &job;
    memory &shared;
    tile_place place;

    DEVICE_FUNCTION bool opens_segment() const
    {
        return place.first == place.segment_first;
    }

    /* Each warp has a run of the tile, and takes it 32 items at a time. */
    static DEVICE_FUNCTION uint32_t own(int i)
    {
        return (warp_index() * ITEMS + i) * WARP + lane_index();
    }

    DEVICE_FUNCTION uint32_t digit_of(item_type word, int shift) const
    {
        return job.keys.order_of(word) >> shift & (DIGITS - 1);
    }

    /* How many of the warp's items with this digit came before. */
    DEVICE_FUNCTION uint32_t rank_in_warp(uint32_t digit)
    {
        uint32_t same = lanes_with_digit<Keys::DIGIT_BITS>(digit, job.minus_one);
        uint16_t &counter = shared.counter[warp_index()][digit];
        uint32_t rank = counter + __popc(same & ((1U << lane_index()) - 1));
        __syncwarp();
        if (same <= (2U << lane_index()) - 1)
            counter = rank + 1;
        __syncwarp();
        return rank;
    }

    DEVICE_FUNCTION volatile uint32_t &status() const
    {
        return job.status.own()[size_t(number) * DIGITS + threadIdx.x];
    }

    /* A thread for each digit turns the warps' counts into offsets, and returns the first. Items
     * that are `absent` have been counted as the last digit. */
    DEVICE_FUNCTION uint32_t offset_warps(uint32_t absent, uint32_t *total)
    {
        uint32_t count[WARPS] = {};
        *total = 0;
        if (threadIdx.x < DIGITS) {
#pragma unroll
            for (int warp = 0; warp < WARPS; warp++)
                *total += count[warp] = shared.counter[warp][threadIdx.x];
            *total -= threadIdx.x == DIGITS - 1 ? absent : 0;
            if (!opens_segment())
                status() = *total + 1;
        }
        uint32_t start = block_scan_after_barrier(*total, add()).before, next = start;
        if (threadIdx.x < DIGITS) {
#pragma unroll
            for (int warp = 0; warp < WARPS; next += count[warp++])
                shared.counter[warp][threadIdx.x] = next;
        }
        return start;
    }

    DEVICE_FUNCTION void settle(uint32_t start, uint32_t total)
    {
        uint32_t first = 0;
        if (opens_segment())
            first =
                place.first +
                block_scan(threadIdx.x < DIGITS ? place.histogram[threadIdx.x] : 0, add()).before;
        if (threadIdx.x >= DIGITS)
            return;
        if (!opens_segment())
            first = look_back<DIGITS>(job.status.own() + threadIdx.x, number);
        status() = (first + total) | SETTLED;
        shared.offset[threadIdx.x] = first - start;
    }

    /* `word` comes with the first column in it. */
    template <class Present, class Written>
    DEVICE_FUNCTION void carry_columns(Present is_present, Written is_written,
                                       const uint32_t (&slot)[ITEMS], const uint32_t (&to)[ITEMS],
                                       uint32_t (&word)[ITEMS]) const
    {
        uint32_t *exchanged = reinterpret_cast<uint32_t *>(shared.item);
#pragma unroll 1
        for (int column = 0; column < job.columns.count; column++) {
            __syncthreads();
#pragma unroll
            for (int i = 0; i < ITEMS; i++)
                exchanged[slot[i]] = word[i];
            load_column(column + 1, is_present, word);
            __syncthreads();
#pragma unroll
            for (int i = 0; i < ITEMS; i++)
                if (is_written(i))
                    job.columns.to[column][to[i]] = exchanged[i * THREADS + threadIdx.x];
        }
    }

    template <class Present>
    DEVICE_FUNCTION void load_column(int column, Present is_present, uint32_t (&word)[ITEMS]) const
    {
        if (column == job.columns.count)
            return;
        const uint32_t *from = job.columns.from[column];
        uint32_t first = place.first + own(0);
#pragma unroll
        for (int i = 0; i < ITEMS; i++)
            word[i] = from && is_present(i) ? (from + first)[i * WARP] : first + i * WARP;
    }
};

template <class Keys>
__global__ void __launch_bounds__(Keys::THREADS, Keys::BLOCKS)
    radix_pass(const __grid_constant__ radix_pass_job<Keys> job)
{
    await_last_kernel();
    let_next_kernel_start();
    uint32_t count = job.count.own();
    radix_tile<Keys> tile(job);
    uint32_t first = tile.number * tile.SIZE, left = count - min(count, first);
    tile_place place = {first, min(uint32_t(tile.SIZE), left), 0, job.histogram.own()};
    if (place.present == tile.SIZE)
        tile.template sort<true>(place);
    else if (place.present > 0)
        tile.template sort<false>(place);
}
