#include "tools/bench/gpu/sweep_cub.cuh"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>
#include <cub/device/device_select.cuh>

namespace
{

template <class Key, class Sort>
cudaError_t with_keys(const cub_arrays &arrays, Sort sort)
{
    if (arrays.key_size != sizeof(Key))
        return cudaErrorInvalidValue;
    return sort(static_cast<const Key *>(arrays.keys), static_cast<Key *>(arrays.sorted_keys));
}

template <class SortKeys, class SortPairs>
cudaError_t dispatch(const cub_arrays &arrays, SortKeys sort_keys, SortPairs sort_pairs)
{
    if (arrays.values)
        return with_keys<uint32_t>(arrays, sort_pairs);
    if (arrays.key_size == 1)
        return with_keys<uint8_t>(arrays, sort_keys);
    if (arrays.key_size == 2)
        return with_keys<uint16_t>(arrays, sort_keys);
    return with_keys<uint32_t>(arrays, sort_keys);
}

} // namespace

cudaError_t cub_radix_sort(void *scratch, size_t &size, const cub_arrays &a)
{
    using sort = cub::DeviceRadixSort;
    auto keys = [&](auto *from, auto *to) {
        return sort::SortKeys(scratch, size, from, to, a.count, a.begin_bit, a.end_bit);
    };
    auto pairs = [&](auto *from, auto *to) {
        return sort::SortPairs(scratch, size, from, to, a.values, a.sorted_values, a.count,
                               a.begin_bit, a.end_bit);
    };
    return a.key_size == 8 ? with_keys<uint64_t>(a, pairs) : dispatch(a, keys, pairs);
}

cudaError_t cub_segmented_radix_sort(void *scratch, size_t &size, const cub_arrays &a,
                                     const cub_segments &s)
{
    using sort = cub::DeviceSegmentedRadixSort;
    auto keys = [&](auto *from, auto *to) {
        return sort::SortKeys(scratch, size, from, to, a.count, s.count, s.begin, s.end,
                              a.begin_bit, a.end_bit);
    };
    auto pairs = [&](auto *from, auto *to) {
        return sort::SortPairs(scratch, size, from, to, a.values, a.sorted_values, a.count, s.count,
                               s.begin, s.end, a.begin_bit, a.end_bit);
    };
    return dispatch(a, keys, pairs);
}

cudaError_t cub_segmented_sort(void *scratch, size_t &size, const cub_arrays &a,
                               const cub_segments &s)
{
    using sort = cub::DeviceSegmentedSort;
    auto keys = [&](auto *from, auto *to) {
        return sort::StableSortKeys(scratch, size, from, to, a.count, s.count, s.begin, s.end);
    };
    auto pairs = [&](auto *from, auto *to) {
        return sort::StableSortPairs(scratch, size, from, to, a.values, a.sorted_values, a.count,
                                     s.count, s.begin, s.end);
    };
    return dispatch(a, keys, pairs);
}

cudaError_t cub_prefix_sum(void *scratch, size_t &size, uint32_t *numbers, int count)
{
    return cub::DeviceScan::InclusiveSum(scratch, size, numbers, numbers, count);
}

cudaError_t cub_unique(void *scratch, size_t &size, const uint32_t *sorted, uint32_t *distinct,
                       int *kept, int count)
{
    return cub::DeviceSelect::Unique(scratch, size, sorted, distinct, kept, count);
}
