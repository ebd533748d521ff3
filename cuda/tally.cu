#include "cuda/tally.cuh"

#include <cub/device/device_scan.cuh>

namespace
{

struct add_tallies {
    __host__ __device__ tally operator()(tally a, tally b) const
    {
        return {a.count + b.count, larger()(a.last, b.last)};
    }
};

cudaError_t scan_in(void *room, size_t &room_size, tally *word, uint32_t words, cudaStream_t stream)
{
    return cub::DeviceScan::ExclusiveScan(room, room_size, word, word, add_tallies(), tally{0, 0},
                                          words + 1, stream);
}

} // namespace

tallies::tallies(uint32_t items, arena *scratch) : words(divide_up<uint32_t>(items, WARP))
{
    word = take<tally>(scratch, words + 1);
    /* A failure here comes back from the scan. */
    (void)scan_in(nullptr, room_size, word, words, nullptr);
    room = arena_take(scratch, room_size);
}

pxw_status tallies::scan(const card &gpu) const
{
    size_t size = room_size;
    return gpu.check(scan_in(room, size, word, words, gpu.work()), "launching a scan");
}
