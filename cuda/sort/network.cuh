/* Batcher's bitonic network, for a warp. A key with its index beneath it is unique, so that gives
 * the stable order. Each lane holds a run of neighbours. Most of the network compares within those,
 * in registers, and the rest takes a shuffle. */
#pragma once

#include "cuda/runtime/block.cuh"

/* Puts the smaller of each pair of positions p and p ^ Mask first. */
template <int Mask, class Item, int Items>
DEVICE_FUNCTION void compare_pairs(Item (&item)[Items])
{
    constexpr int LANES = Mask / Items;
    Item other[Items];
#pragma unroll
    for (int i = 0; i < Items; i++) {
        other[i] = item[i ^ Mask % Items];
        other[i] = LANES ? __shfl_xor_sync(ALL_LANES, other[i], LANES) : other[i];
    }
#pragma unroll
    for (int i = 0; i < Items; i++) {
        bool is_first = LANES ? lane_index() < (lane_index() ^ LANES) : i < (i ^ Mask);
        if constexpr (sizeof(Item) == sizeof(uint32_t))
            item[i] = is_first ? min(item[i], other[i]) : max(item[i], other[i]);
        else /* There is no minimum of two words, so one comparison serves either way. */
            item[i] = (item[i] < other[i]) == is_first ? item[i] : other[i];
    }
}

/* Merges sorted runs in twos into runs of `Run`, and so on until they are `longest`. */
template <int Run = 2, int Step = Run / 2, class Item, int Items>
DEVICE_FUNCTION void merge_runs(Item (&item)[Items], int longest = Items * WARP)
{
    compare_pairs<Step == Run / 2 ? Run - 1 : Step>(item);
    if constexpr (Step > 1)
        merge_runs<Run, Step / 2>(item, longest);
    else if constexpr (Run < Items * WARP)
        if (Run < longest)
            merge_runs<2 * Run>(item, longest);
}
