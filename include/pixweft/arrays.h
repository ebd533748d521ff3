/* A keyed sort for any structure of arrays, on the engine that sorts pixels. */
#ifndef PIXWEFT_ARRAYS_H
#define PIXWEFT_ARRAYS_H

#include <pixweft/sort.h>

typedef enum pxw_key_type {
    PXW_KEYS_I32 = 1,
    PXW_KEYS_U32 = 2,
    PXW_KEYS_F32 = 3,
    PXW_KEYS_I64 = 4,
    PXW_KEYS_U64 = 5,
    PXW_KEYS_F64 = 6
} pxw_key_type;

/* Elements of any size, with no gap between them. */
typedef struct pxw_array {
    void *data;
    size_t element_size;
} pxw_array;

/* All arrays are in one memory, hold `count` elements, and do not overlap. */
typedef struct pxw_sort_arrays_params {
    size_t size;
    const pxw_array *companions; /* Reordered with the keys. */
    size_t companion_count;
    uint32_t *permutation; /* Unless NULL, receives the old index of each element. */
    pxw_memory memory;     /* Default PXW_HOST. */
    int32_t gpu;           /* For PXW_CUDA. */
    pxw_nan nan;           /* PXW_NAN_LAST or PXW_NAN_FIRST. */
    bool descending;
} pxw_sort_arrays_params;

PXW_API void pxw_sort_arrays_params_init(pxw_sort_arrays_params *params, size_t size);

/* Sorts up to 2^31 - 1 keys, aligned to their size, and their companions in place: stable in both
 * directions, with floats in the order of pixel keys and their bits kept. It runs where the arrays
 * are, whatever the context's device; on a GPU it is queued on the context's stream. */
PXW_API pxw_status pxw_sort_arrays(pxw_context *context, void *keys, pxw_key_type type,
                                   size_t count, const pxw_sort_arrays_params *params);

#endif
