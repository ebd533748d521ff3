/* Sorts lines of codes that are too short to keep a block's counters busy, a warp to each.
 *
 * A key with its index beneath it is unique, so Batcher's bitonic network gives the stable order.
 * Each lane holds a run of neighbours. Most of the network compares within those, in registers, and
 * the rest takes a shuffle. The codes wait in shared memory until their order is known. */
#include "cuda/sort/block_codes.cuh"

namespace
{

constexpr int SHORT_WARPS = 4, FEW_ITEMS = 8, MANY_ITEMS = 16;

/* Puts the smaller of each pair of positions p and p ^ Mask first. */
template <int Mask, int Items>
DEVICE_FUNCTION void compare_pairs(uint32_t (&item)[Items])
{
    constexpr int LANES = Mask / Items;
    uint32_t other[Items];
#pragma unroll
    for (int i = 0; i < Items; i++) {
        other[i] = item[i ^ Mask % Items];
        other[i] = LANES ? __shfl_xor_sync(ALL_LANES, other[i], LANES) : other[i];
    }
#pragma unroll
    for (int i = 0; i < Items; i++) {
        bool is_first = LANES ? lane_index() < (lane_index() ^ LANES) : i < (i ^ Mask);
        item[i] = is_first ? min(item[i], other[i]) : max(item[i], other[i]);
    }
}

/* Merges sorted runs in twos into runs of `Run`, and so on until one is left. */
template <int Run = 2, int Step = Run / 2, int Items>
DEVICE_FUNCTION void merge_runs(uint32_t (&item)[Items])
{
    compare_pairs<Step == Run / 2 ? Run - 1 : Step>(item);
    if constexpr (Step > 1)
        merge_runs<Run, Step / 2>(item);
    else if constexpr (Run < Items * WARP)
        merge_runs<2 * Run>(item);
}

template <class Codes, int Items>
__global__ void __launch_bounds__(SHORT_WARPS *WARP)
    sort_short_codes(const __grid_constant__ sort_views job)
{
    constexpr int SIZE = Items * WARP;
    int number = blockIdx.x * SHORT_WARPS + warp_index(), lane = lane_index();
    if (number >= lines_count(&job.lines))
        return;
    straight_line<false>::batch<Items, false> batch = {{job, number}, lane};
    uint32_t *codes = dynamic_shared<uint32_t>() + warp_index() * SIZE, word[Items];
    Codes::with_own_format(job,
                           [&](auto format) { load_words(job.source(), format, 0, batch, word); });
    Codes::encode(job, word);
#pragma unroll
    for (int i = 0; i < Items; i++) {
        codes[batch.index(i)] = word[i];
        word[i] = (batch.has(i) ? word[i] >> job.code.shift : UINT32_MAX) * SIZE + batch.index(i);
    }
    merge_runs(word);
    __syncwarp();
#pragma unroll
    for (int i = 0; i < Items; i++)
        word[i] = codes[word[i] % SIZE];
    __syncwarp();
#pragma unroll
    for (int i = 0; i < Items; i += 4)
        *reinterpret_cast<uint4 *>(codes + lane * Items + i) = {word[i], word[i + 1], word[i + 2],
                                                                word[i + 3]};
    __syncwarp();
#pragma unroll
    for (int i = 0; i < Items; i++)
        word[i] = codes[batch.index(i)];
    Codes::decode(job, word);
    Codes::with_own_format(
        job, [&](auto format) { store_words(job.destination, format, 0, batch, word); });
}

template <int Items>
pxw_status sort_with(const cuda_device &gpu, const backend_job &job)
{
    auto kernel = job_code(&job).kind == CODE_OF_LUMINANCE
                      ? sort_short_codes<luminance_codes, Items>
                      : sort_short_codes<sample_codes, Items>;
    dim3 blocks(divide_up(lines_count(&job.lines), SHORT_WARPS), 1, view_count(&job.source));
    return launch(gpu, kernel, {blocks, SHORT_WARPS * WARP, WORD * SHORT_WARPS * Items * WARP},
                  views_of(job));
}

} // namespace

bool fits_in_warp(const backend_job &job)
{
    return longest_reach(job.lines, 1) <= MANY_ITEMS * WARP;
}

pxw_status sort_codes_in_warps(const cuda_device &gpu, const backend_job &job, job_scratch &scratch)
{
    if (scratch.is_measuring())
        return PXW_OK;
    return longest_reach(job.lines, 1) <= FEW_ITEMS * WARP ? sort_with<FEW_ITEMS>(gpu, job)
                                                           : sort_with<MANY_ITEMS>(gpu, job);
}
