/* The radix sort in global memory: one kernel makes the keys and counts all their digits, and then
 * there is one pass for each digit. */
#pragma once

#include "cuda/sort/radix_pass.cuh"

constexpr int MOST_PASSES = 4; /* For each word of a key. */

/* Keys in an array, in the order of pxw_sort_arrays(), with columns. */
template <class Key>
struct array_keys {
    using item = Key;
    static constexpr int WORDS = sizeof(Key) / sizeof(uint32_t);
    static constexpr int DIGIT_BITS = 8, THREADS = 384, ITEMS = WORDS == 1 ? 16 : 15, BLOCKS = 2;
    static constexpr bool CARRIES = true, KEEPS_DIGITS = true;
    per_image<Key> from, to;
    pxw_key_type type;
    key_order order;
    uint8_t half; /* That orders keys of two words. */

    DEVICE_FUNCTION uint32_t order_of(Key key) const
    {
        if constexpr (WORDS == 1)
            return array_key(key, type, order);
        else
            return array_key_half(key, type, order, half);
    }

    /* This thread's items are a warp apart. */
    template <int Count, class Present>
    DEVICE_FUNCTION void load(uint32_t first, Present is_present, Key (&key)[Count]) const
    {
#pragma unroll
        for (int i = 0; i < Count; i++)
            key[i] = is_present(i) ? (from.own() + first)[i * WARP] : 0;
    }

    template <int Count, class Present>
    DEVICE_FUNCTION void store(const uint32_t (&index)[Count], Present is_present,
                               const Key (&key)[Count]) const
    {
#pragma unroll
        for (int i = 0; i < Count; i++)
            if (is_present(i))
                to.own()[index[i]] = key[i];
    }
};

using stored_keys = array_keys<uint32_t>;

/* What the blocks of one sort tell each other, for keys of this kind. */
template <class Keys, class Key = uint32_t>
struct radix_state {
    static constexpr int DIGITS = 1 << Keys::DIGIT_BITS,
                         PASSES = MOST_PASSES * sizeof(Key) / sizeof(uint32_t);
    static constexpr size_t HEAD = PASSES * (DIGITS + WARP);
    const job_scratch &scratch;
    item_count count;
    uint32_t tiles;
    per_image<uint32_t> words; /* Histograms, tickets, and then the tiles' status in each pass. */

    radix_state(uint32_t count, job_scratch &scratch)
        : scratch(scratch), count{count}, tiles(divide_up<uint32_t>(count, radix_tile<Keys>::SIZE)),
          words(scratch.take<uint32_t>(size(PASSES)))
    {
    }

    size_t size(int passes) const
    {
        return HEAD + size_t(passes) * tiles * DIGITS;
    }

    static int passes_for(int bits)
    {
        return std::max(1, divide_up(bits, Keys::DIGIT_BITS));
    }

    template <class Maker>
    pxw_status count_digits(const cuda_device &gpu, const Maker &maker, int shift,
                            int passes) const;

    template <class PassKeys>
    pxw_status run_pass(const cuda_device &gpu, int pass, int first_shift, const PassKeys &keys,
                        const pass_columns &columns = {}) const
    {
        static_assert(radix_tile<PassKeys>::SIZE == radix_tile<Keys>::SIZE);
        radix_pass_job<PassKeys> job = {keys,
                                        columns,
                                        count,
                                        first_shift + pass * Keys::DIGIT_BITS,
                                        words + pass * DIGITS,
                                        words + (PASSES * DIGITS + pass * WARP),
                                        words + size(pass)};
        return launch(gpu, radix_pass<PassKeys>,
                      {dim3(tiles, 1, scratch.images), Keys::THREADS,
                       sizeof(typename radix_tile<PassKeys>::memory), gpu.starts_early},
                      job);
    }
};

constexpr int COUNTING_THREADS = 256, COUNTING_BLOCKS_EACH = 8;

template <class Maker>
struct counting_job {
    Maker maker;
    item_count count;
    int shift, passes;
    per_image<uint32_t> histograms;
};

/* Zeroes the first `count` words, a multiple of four. Unlike a memset, it lets the next kernel
 * start beside it. */
pxw_status clear_early(const cuda_device &gpu, per_image<uint32_t> words, size_t count,
                       unsigned images);

/* `maker.make(first, is_present, key)` gives a thread Maker::BATCH keys, a warp apart. */
template <int Bits, class Key, class Maker>
__global__ void __launch_bounds__(COUNTING_THREADS, COUNTING_BLOCKS_EACH / 2)
    make_and_count(const __grid_constant__ counting_job<Maker> job)
{
    constexpr int DIGITS = 1 << Bits, BATCH = Maker::BATCH;
    let_next_kernel_start();
    uint32_t count = job.count.own(), *histograms = dynamic_shared<uint32_t>();
    for (int i = threadIdx.x; i < job.passes * DIGITS; i += COUNTING_THREADS)
        histograms[i] = 0;
    __syncthreads();
    uint32_t first = (blockIdx.x * COUNTING_THREADS + warp_index() * WARP) * BATCH + lane_index();
#pragma unroll 1
    for (; first < count; first += gridDim.x * COUNTING_THREADS * BATCH) {
        Key key[BATCH];
        auto is_present = [&](int i) { return first + i * WARP < count; };
        job.maker.make(first, is_present, key);
        auto count_each = [&](auto counts) {
#pragma unroll 1
            for (int pass = 0; pass < job.passes; pass++)
#pragma unroll
                for (int i = 0; i < BATCH; i++)
                    if (counts(i))
                        atomicAdd(histograms + pass * DIGITS +
                                      (key[i] >> (job.shift + pass * Bits) & (DIGITS - 1)),
                                  1);
        };
        is_present(BATCH - 1) ? count_each([](int) { return true; }) : count_each(is_present);
    }
    __syncthreads();
    await_last_kernel();
    for (int i = threadIdx.x; i < job.passes * DIGITS; i += COUNTING_THREADS)
        if (histograms[i] != 0)
            atomicAdd(job.histograms.own() + i, histograms[i]);
}

template <class Keys, class Key>
template <class Maker>
pxw_status radix_state<Keys, Key>::count_digits(const cuda_device &gpu, const Maker &maker,
                                                int shift, int passes) const
{
    TRY(clear_early(gpu, words, size(passes), scratch.images));
    uint32_t blocks =
        std::min(divide_up<uint32_t>(count.most, COUNTING_THREADS * Maker::BATCH),
                 divide_up<uint32_t>(COUNTING_BLOCKS_EACH * gpu.multiprocessors, scratch.images));
    return launch(gpu, make_and_count<Keys::DIGIT_BITS, Key, Maker>,
                  {dim3(blocks, 1, scratch.images), COUNTING_THREADS,
                   PASSES * DIGITS * sizeof(uint32_t), gpu.starts_early},
                  counting_job<Maker>{maker, count, shift, passes, words});
}

/* For kernels with a thread for each item, or for each few. */
constexpr int ITEM_THREADS = 256;

inline launch_shape shape_for_items(size_t count, int each = 1, unsigned images = 1)
{
    return {dim3(uint32_t(divide_up<size_t>(count, ITEM_THREADS * each)), 1, images), ITEM_THREADS};
}

/* The first of this thread's items, which are a warp apart. */
DEVICE_FUNCTION size_t first_item(int each = 1)
{
    return (size_t(blockIdx.x) * ITEM_THREADS + warp_index() * WARP) * each + lane_index();
}
