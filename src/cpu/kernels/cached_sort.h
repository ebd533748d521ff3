/* The parts of the sort in the cache. */
#ifndef PIXWEFT_CPU_KERNELS_CACHED_SORT_H
#define PIXWEFT_CPU_KERNELS_CACHED_SORT_H

#include "cpu/kernels/vector.h"

/* Narrower vectors do not part keys as fast as digits sort them. */
#if defined(TARGET_AVX2) || defined(TARGET_AVX512)
#define PARTS_KEYS
void TARGETED(sort_bare_keys)(key_set set);
#endif

key_range TARGETED(find_range)(const uint32_t *keys, size_t count);

/* That is sort_by_network(), for signed numbers. */
void TARGETED(sort_blocks)(int32_t *items, size_t blocks);

/* Sorts by digit_of() each key, which is at most `largest`. The workspace is that of sort_cached.
 */
void TARGETED(sort_by_digits)(const records *records, size_t count, digit_rule rule,
                              uint32_t largest, uint32_t *workspace);

/* Makes record i what record order[i] & mask was. */
void TARGETED(reorder)(const records *records, size_t count, const uint32_t *order, uint32_t mask,
                       uint32_t *spare);

#endif
