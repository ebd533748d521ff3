/* Sorts lines of codes that are too short to keep a block's counters busy, a warp to each.
 *
 * Keys go through the network with their indices. The codes wait in shared memory until their order
 * is known. */
#include "cuda/sort/block_codes.cuh"
#include "cuda/sort/listed_rows.cuh"
#include "cuda/sort/network.cuh"

namespace
{

constexpr int SHORT_WARPS = 4, FEW_ITEMS = 8, MANY_ITEMS = 16;

template <class Codes, int Items, class Job>
__global__ void __launch_bounds__(SHORT_WARPS *WARP)
    sort_short_codes(const __grid_constant__ Job given)
{
    constexpr int SIZE = Items * WARP;
    block_job own = own_job(given);
    const sort_views &job = own.views;
    int number = own.block * SHORT_WARPS + warp_index(), lane = lane_index();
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

template <class Codes, int Items>
pxw_status launch_with(const cuda_device &gpu, const sort_job &job)
{
    return launch_on_lines(gpu, sort_short_codes<Codes, Items, sort_views>,
                           sort_short_codes<Codes, Items, listed_sort>,
                           {{}, SHORT_WARPS * WARP, WORD * SHORT_WARPS * Items * WARP}, SHORT_WARPS,
                           job);
}

template <int Items>
pxw_status sort_with(const cuda_device &gpu, const sort_job &job)
{
    return job_code(&job).kind == CODE_OF_LUMINANCE ? launch_with<luminance_codes, Items>(gpu, job)
                                                    : launch_with<sample_codes, Items>(gpu, job);
}

} // namespace

bool fits_in_warp(const sort_job &job)
{
    return longest_reach(job.lines, 1) <= MANY_ITEMS * WARP;
}

pxw_status sort_codes_in_warps(const cuda_device &gpu, const sort_job &job, job_scratch &scratch)
{
    if (scratch.is_measuring())
        return PXW_OK;
    return longest_reach(job.lines, 1) <= FEW_ITEMS * WARP ? sort_with<FEW_ITEMS>(gpu, job)
                                                           : sort_with<MANY_ITEMS>(gpu, job);
}
