/* The CUB calls of the sweep's recipe, with the key's size chosen at run time. They have a file of
 * their own because they take minutes to compile. As in CUB, a null `scratch` asks for its size. */
#pragma once

#include <cstdint>
#include <cuda_runtime.h>

struct cub_arrays {
    const void *keys;
    void *sorted_keys;
    const uint32_t *values; /* Null to sort keys alone. */
    uint32_t *sorted_values;
    int key_size; /* 1, 2 or 4 alone; 4 with values, or 8 in cub_radix_sort(). */
    int count, begin_bit, end_bit;
};

struct cub_segments {
    const int *begin, *end;
    int count;
};

cudaError_t cub_radix_sort(void *scratch, size_t &size, const cub_arrays &arrays);

cudaError_t cub_segmented_radix_sort(void *scratch, size_t &size, const cub_arrays &arrays,
                                     const cub_segments &segments);

/* Compares whole keys, whatever bits are named. */
cudaError_t cub_segmented_sort(void *scratch, size_t &size, const cub_arrays &arrays,
                               const cub_segments &segments);

/* Inclusive, in place. */
cudaError_t cub_prefix_sum(void *scratch, size_t &size, uint32_t *numbers, int count);

cudaError_t cub_unique(void *scratch, size_t &size, const uint32_t *sorted, uint32_t *distinct,
                       int *kept, int count);
