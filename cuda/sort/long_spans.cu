/* Sorts all long spans at once, by radix passes over global memory that move keys and indices. Each
 * span has its own histograms and stays in its own part of the arrays, so only the key's digits
 * take passes. The pixels are then fetched, from a copy if they lie in planes or are sorted in
 * place.
 *
 * Every launch just fills the card, and its blocks go on until the tiles run out. */
#include "cuda/sort/long_spans.cuh"
#include "cuda/sort/pairs.cuh"
#include "cuda/sort/piece_move.cuh"

namespace
{

constexpr int DIGITS = long_spans::DIGITS;

struct span_keys : paired_keys {
    static constexpr int THREADS = DIGITS, ITEMS = span_tile::LONGEST / THREADS, BLOCKS = 3;
    static_assert(DIGIT_BITS == long_spans::DIGIT_BITS);
};

/* Passes take turns with two sets of these, and each clears the set for the next. */
DEVICE_FUNCTION uint32_t &status_of(const long_spans &spans, int pass, uint32_t tile)
{
    return spans.status.own()[(size_t(pass % 2) * spans.most_tiles + tile) * DIGITS + threadIdx.x];
}

__global__ void __launch_bounds__(DIGITS) count_digits(const __grid_constant__ long_spans spans)
{
    await_last_kernel();
    let_next_kernel_start();
    uint32_t *counts = dynamic_shared<uint32_t>();
    for (uint32_t number = blockIdx.x; number < *spans.tile_count.own(); number += gridDim.x) {
        span_tile tile = spans.tiles.own()[number];
        const uint32_t *own = spans.keys.own() + tile.first + threadIdx.x;
        uint32_t key[span_keys::ITEMS];
        auto is_present = [&](int i) { return i * DIGITS + threadIdx.x < tile.sorted; };
#pragma unroll
        for (int i = 0; i < span_keys::ITEMS; i++)
            key[i] = is_present(i) ? own[i * DIGITS] >> spans.shift : 0;
        status_of(spans, 0, number) = 0;
        for (int pass = 0; pass < spans.passes; pass++)
            counts[pass * DIGITS + threadIdx.x] = 0;
        __syncthreads();
#pragma unroll 1
        for (int pass = 0; pass < spans.passes; pass++)
#pragma unroll
            for (int i = 0; i < span_keys::ITEMS; i++)
                if (is_present(i))
                    atomicAdd(counts + pass * DIGITS + (key[i] >> pass * spans.DIGIT_BITS) % DIGITS,
                              1);
        __syncthreads();
        for (int at = threadIdx.x; at < spans.passes * DIGITS; at += DIGITS)
            if (counts[at] != 0)
                atomicAdd(spans.histograms_of(tile.histogram) + at, counts[at]);
    }
}

struct span_pass_job : radix_pass_job<span_keys> {
    long_spans spans;
    int pass;
};

__global__ void __launch_bounds__(span_keys::THREADS, span_keys::BLOCKS)
    span_pass(const __grid_constant__ span_pass_job job)
{
    await_last_kernel();
    let_next_kernel_start();
    const long_spans &spans = job.spans;
    for (uint32_t count = *spans.tile_count.own(); blockIdx.x < count; __syncthreads()) {
        radix_tile<span_keys> sorter(job);
        if (sorter.number >= count)
            return;
        span_tile tile = spans.tiles.own()[sorter.number];
        status_of(spans, job.pass + 1, sorter.number) = 0;
        if (tile.sorted > 0)
            sorter.sort<false>({tile.first, tile.sorted, tile.span_first,
                                spans.histograms_of(tile.histogram) + job.pass * DIGITS});
    }
}

struct span_move_job {
    long_spans spans;
    piece_move move;
    per_image<uint32_t> order; /* Null for a plain copy. */
};

template <class Unit>
__global__ void __launch_bounds__(MOVE_THREADS)
    move_spans(const __grid_constant__ span_move_job job)
{
    constexpr int PARTS = 4, PART = span_tile::LONGEST / PARTS;
    await_last_kernel();
    let_next_kernel_start();
    uint32_t parts = *job.spans.tile_count.own() * PARTS;
    for (uint32_t part = blockIdx.x; part < parts; part += gridDim.x) {
        span_tile tile = job.spans.tiles.own()[part / PARTS];
        uint32_t sorted_end = job.order.first ? tile.first + tile.sorted : 0;
        int skipped = part % PARTS * PART;
        gather_pieces<Unit>(
            job.move, tile.first + skipped, min(PART, int(tile.length) - skipped),
            [&](uint32_t pixel) { return pixel < sorted_end ? job.order.own()[pixel] : pixel; });
    }
}

} // namespace

/* The last pass writes to the second buffer, which leaves the first for the pixels. */
long_spans::long_spans(const sort_job &job, uint32_t most_spans, uint32_t most_tiles,
                       job_scratch &scratch)
    : most_tiles(most_tiles), shift(key_idle_bits(&job.key)),
      passes(std::max(1, divide_up(bits_for(job.key.largest) - shift, DIGIT_BITS)))
{
    size_t words = 2 * view_pixels(&job.source);
    tiles = scratch.take<span_tile>(most_tiles);
    tickets = scratch.take<uint32_t>(MOST_PASSES + 1);
    tile_count = tickets + MOST_PASSES;
    histograms = scratch.take<uint32_t>(size_t(most_spans) * passes * DIGITS);
    status = scratch.take<uint32_t>(size_t(2) * most_tiles * DIGITS);
    pairs[0] =
        scratch.take<uint32_t>(std::max(words, divide_up<size_t>(padded_size(job.source), WORD)));
    pairs[1] = scratch.take<uint32_t>(words);
    keys = pairs[(passes + 1) % 2];
}

pxw_status long_spans::sort(const cuda_device &gpu, const sort_job &job,
                            const job_scratch &scratch) const
{
    auto filling = [&](int blocks_each, int threads, size_t shared) {
        uint32_t blocks = divide_up<uint32_t>(blocks_each * gpu.multiprocessors, scratch.images);
        return launch_shape{dim3(blocks, 1, scratch.images), dim3(threads), shared,
                            gpu.starts_early};
    };
    TRY(launch(gpu, count_digits, filling(4, DIGITS, size_t(WORD) * passes * DIGITS), *this));
    for (int pass = 0; pass < passes; pass++) {
        int to = (passes - pass) % 2;
        span_pass_job work = {{}, *this, pass};
        work.keys = {{{pairs[1 - to], pairs[to]}, pass == 0, pass == passes - 1}};
        work.shift = shift + pass * DIGIT_BITS;
        work.tickets = tickets + pass;
        work.status = status + size_t(pass % 2) * most_tiles * DIGITS;
        TRY(launch(gpu, span_pass,
                   filling(span_keys::BLOCKS, DIGITS, sizeof(radix_tile<span_keys>::memory)),
                   work));
    }
    auto move = [&](const pxw_image &from, const pxw_image &to, per_image<uint32_t> order) {
        span_move_job work = {*this, pieces_between(from, to), order};
        auto kernel =
            kernel_for_unit(work.move.unit, [](auto unit) { return move_spans<decltype(unit)>; });
        return launch(gpu, kernel, filling(4, MOVE_THREADS, 0), work);
    };
    if (views_of(job).apart &&
        (job.source.channels == 1 || access_for_reading(&job.source).path == ACCESS_PACKED))
        return move(job.source, job.destination, pairs[1]);
    pxw_image aside = scratch.view(job.source, PXW_PADDED, pairs[0].first);
    TRY(move(job.source, aside, {}));
    return move(aside, job.destination, pairs[1]);
}
