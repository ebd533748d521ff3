#include "cuda/tally.cuh"

namespace
{

constexpr int SCAN_THREADS = 1024;

__global__ void __launch_bounds__(SCAN_THREADS) scan_tallies(const __grid_constant__ tallies job)
{
    tally earlier = {};
    for (uint32_t w = threadIdx.x; w - threadIdx.x <= job.words; w += SCAN_THREADS) {
        tally own = w < job.words ? job.word[w] : tally{};
        scanned count = block_scan(own.count, add()), last = block_scan(own.last, larger());
        if (w <= job.words)
            job.word[w] = {earlier.count + count.before, max(earlier.last, last.before)};
        earlier = {earlier.count + count.total, max(earlier.last, last.total)};
    }
}

} // namespace

pxw_status tallies::scan(const card &gpu) const
{
    return launch(gpu, scan_tallies, {1, SCAN_THREADS}, *this);
}
