/* Kernels that rearrange samples and words. */
#include "cpu/kernels/vector.h"

TEMPLATE void regroup(char *const plane[], char *packed, size_t count, bool splitting, int size,
                      size_t slots)
{
    char *const own[4] = {plane[0], plane[1], plane[slots > 2 ? 2 : 0], plane[slots - 1]};
    INDEPENDENT
    for (size_t i = 0; i < count; i++) {
#pragma GCC unroll 4
        for (size_t slot = 0; slot < slots; slot++) {
            if (splitting)
                store_sample(own[slot], i, size, load_sample(packed, i * slots + slot, size));
            else
                store_sample(packed, i * slots + slot, size, load_sample(own[slot], i, size));
        }
    }
}

TEMPLATE void regroup_slots(char *const plane[], char *packed, size_t count, bool splitting,
                            int slots, int size)
{
    if (slots == 2)
        regroup(plane, packed, count, splitting, size, 2);
    else if (slots == 3)
        regroup(plane, packed, count, splitting, size, 3);
    else
        regroup(plane, packed, count, splitting, size, 4);
}

TEMPLATE void regroup_any(char *const plane[], char *packed, size_t count, bool splitting,
                          int slots, int size)
{
    if (size == 1)
        regroup_slots(plane, packed, count, splitting, slots, 1);
    else if (size == 2)
        regroup_slots(plane, packed, count, splitting, slots, 2);
    else
        regroup_slots(plane, packed, count, splitting, slots, 4);
}

static void split(char *const plane[], const char *packed, size_t count, int slots, int size)
{
    regroup_any(plane, (char *)packed, count, true, slots, size);
}

static void merge(char *packed, char *const plane[], size_t count, int slots, int size)
{
    regroup_any(plane, packed, count, false, slots, size);
}

static void transpose(uint32_t *to, size_t to_pitch, const uint32_t *from, size_t from_pitch,
                      size_t rows, size_t columns)
{
    size_t whole_rows = rows / LANES * LANES, whole_columns = columns / LANES * LANES;
    for (size_t row = 0; row < whole_rows; row += LANES) {
        for (size_t column = 0; column < whole_columns; column += LANES) {
            vector square[LANES];
            UNROLLED
            for (size_t i = 0; i < LANES; i++)
                square[i] = *(const loose_vector *)(from + (row + i) * from_pitch + column);
            transpose_square(square);
            UNROLLED
            for (size_t i = 0; i < LANES; i++)
                *(loose_vector *)(to + (column + i) * to_pitch + row) = square[i];
        }
    }
    for (size_t column = whole_rows == rows ? whole_columns : 0; column < columns; column++)
        for (size_t row = column < whole_columns ? whole_rows : 0; row < rows; row++)
            to[column * to_pitch + row] = from[row * from_pitch + column];
}

void TARGETED(add_layout_kernels)(kernels *table)
{
    table->split = split;
    table->merge = merge;
    table->transpose = transpose;
}
