/* The block recipe: a block sorts a row's codes on chip, in three passes of CUB's ranking. */
#include "tools/bench/gpu/recipes.cuh"

#include <cub/block/block_radix_rank.cuh>

namespace
{

constexpr int DIGIT_BITS = 7, LANES = 32;

struct digit_at {
    int shift;

    __device__ uint32_t Digit(uint32_t code) const
    {
        return code >> shift & ((1 << DIGIT_BITS) - 1);
    }
};

template <int Threads, int Items>
__global__ void __launch_bounds__(Threads) sort_row(rgb_quads source, rgb_quads destination)
{
    using ranking =
        cub::BlockRadixRankMatchEarlyCounts<Threads, DIGIT_BITS, false, cub::BLOCK_SCAN_WARP_SCANS,
                                            cub::WARP_MATCH_ANY>;
    constexpr int QUADS = Threads * Items / 4;
    __shared__ typename ranking::TempStorage ranking_memory;
    __shared__ uint4 quads[QUADS];
    uint32_t *row = &quads[0].x;
    size_t first = size_t(blockIdx.x) * QUADS;
#pragma unroll
    for (int i = 0; i < (Items + 3) / 4; i++)
        if (int quad = i * Threads + threadIdx.x; quad < QUADS)
            quads[quad] = each_of(source.load(first + quad), to_code());
    for (int shift = CODE_KEY_SHIFT; shift < CODE_KEY_SHIFT + CODE_KEY_BITS; shift += DIGIT_BITS) {
        uint32_t code[Items];
        int rank[Items];
        __syncthreads();
#pragma unroll
        for (int i = 0; i < Items; i++)
            code[i] = row[(threadIdx.x / LANES * Items + i) * LANES + threadIdx.x % LANES];
        ranking(ranking_memory).RankKeys(code, rank, digit_at{shift});
#pragma unroll
        for (int i = 0; i < Items; i++)
            row[rank[i]] = code[i];
    }
    __syncthreads();
    for (int quad = threadIdx.x; quad < QUADS; quad += Threads)
        destination.store(first + quad, each_of(quads[quad], from_code()));
}

template <int Threads, int Items>
void offer(peer &recipe, const pxw_image &shape)
{
    if (shape.width == Threads * Items)
        recipe.ways.push_back([](const pxw_image &source, const pxw_image &destination) {
            sort_row<Threads, Items><<<source.height, Threads>>>(source, destination);
        });
}

} // namespace

peer block_recipe(const pxw_image &shape)
{
    peer recipe = {"block recipe"};
    offer<128, 30>(recipe, shape);
    offer<256, 15>(recipe, shape);
    offer<256, 30>(recipe, shape);
    offer<384, 20>(recipe, shape);
    offer<512, 15>(recipe, shape);
    return recipe;
}
