/* Kernels that turn planes, and so straighten lines. */
#include "cpu/kernels/vector.h"

#define BYTE_SQUARE 16

typedef uint8_t byte_row __attribute__((vector_size(BYTE_SQUARE), aligned(1), may_alias));

/* Deals the elements of two rows alternately, from byte `first` of each on. */
#define ZIPPED(i, first, size)                                                                     \
    ((first) + (i) / (2 * (size)) * (size) + (i) % (size) + (i) / (size) % 2 * BYTE_SQUARE)
#define FOUR_ZIPPED(i, ...)                                                                        \
    ZIPPED(i, __VA_ARGS__), ZIPPED((i) + 1, __VA_ARGS__), ZIPPED((i) + 2, __VA_ARGS__),            \
        ZIPPED((i) + 3, __VA_ARGS__)
#define ALL_ZIPPED(...)                                                                            \
    FOUR_ZIPPED(0, __VA_ARGS__), FOUR_ZIPPED(4, __VA_ARGS__), FOUR_ZIPPED(8, __VA_ARGS__),         \
        FOUR_ZIPPED(12, __VA_ARGS__)
#ifdef __clang__
#define ZIP(a, b, first, size) __builtin_shufflevector(a, b, ALL_ZIPPED(first, size))
#else
#define ZIP(a, b, first, size) __builtin_shuffle(a, b, (byte_row){ALL_ZIPPED(first, size)})
#endif

/* For elements of one byte or two. */
TEMPLATE void square_of_bytes(char *to, size_t to_pitch, const char *from, size_t from_pitch,
                              size_t size)
{
    size_t side = BYTE_SQUARE / size;
    byte_row row[BYTE_SQUARE];
    UNROLLED
    for (size_t i = 0; i < side; i++)
        row[i] = *(const byte_row *)(from + i * from_pitch * size);
    UNROLLED
    for (size_t apart = side / 2; apart > 0; apart /= 2) {
        UNROLLED
        for (size_t i = 0; i < side; i++) {
            if (i & apart)
                continue;
            byte_row a = row[i], b = row[i + apart];
            row[i] = size == 1 ? ZIP(a, b, 0, 1) : ZIP(a, b, 0, 2);
            row[i + apart] = size == 1 ? ZIP(a, b, 8, 1) : ZIP(a, b, 8, 2);
        }
    }
    UNROLLED
    for (size_t i = 0; i < side; i++)
        *(byte_row *)(to + i * to_pitch * size) = row[i];
}

TEMPLATE void square_of_lanes(char *to, size_t to_pitch, const char *from, size_t from_pitch)
{
    vector row[LANES];
    UNROLLED
    for (size_t i = 0; i < LANES; i++)
        row[i] = *(const loose_vector *)(from + i * from_pitch * sizeof(uint32_t));
    transpose_square(row);
    UNROLLED
    for (size_t i = 0; i < LANES; i++)
        *(loose_vector *)(to + i * to_pitch * sizeof(uint32_t)) = row[i];
}

/* A square at a time in registers, and what is left at the edges one by one. */
TEMPLATE void transpose_sized(char *to, size_t to_pitch, const char *from, size_t from_pitch,
                              size_t rows, size_t columns, size_t size)
{
    size_t side = size <= 2 ? BYTE_SQUARE / size : LANES;
    size_t whole_rows = rows / side * side, whole_columns = columns / side * side;
    for (size_t column = 0; column < whole_columns; column += side) {
        for (size_t row = 0; row < whole_rows; row += side) {
            char *corner = to + (column * to_pitch + row) * size;
            const char *origin = from + (row * from_pitch + column) * size;
            if (size <= 2)
                square_of_bytes(corner, to_pitch, origin, from_pitch, size);
            else
                square_of_lanes(corner, to_pitch, origin, from_pitch);
        }
    }
    /* Both edges have their long side in the inner loop. */
    for (size_t column = whole_columns; column < columns; column++)
        for (size_t row = 0; row < (rows < columns ? whole_rows : rows); row++)
            store_sample(to, column * to_pitch + row, (int)size,
                         load_sample(from, row * from_pitch + column, (int)size));
    for (size_t row = whole_rows; row < rows; row++)
        for (size_t column = 0; column < (rows < columns ? columns : whole_columns); column++)
            store_sample(to, column * to_pitch + row, (int)size,
                         load_sample(from, row * from_pitch + column, (int)size));
}

static void transpose(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t rows,
                      size_t columns, size_t size)
{
    FOR_SIZE(size, transpose_sized, to, to_pitch, from, from_pitch, rows, columns);
}

/* A vector of columns at a time. What their rotations share is a choice of the row to load first;
 * for each bit of the rest, the lanes that have it take the row that is so much further down. */
TEMPLATE void rotate_sized(char *plane, size_t pitch, size_t rows, size_t columns,
                           const int32_t *rotation, size_t size)
{
    size_t lanes = sizeof(vector) / size;
    for (size_t x = 0; x < columns; x += lanes, plane += sizeof(vector)) {
        size_t count = smaller(lanes, columns - x);
        int32_t first = rotation[x], last = rotation[x + count - 1],
                least = first < last ? first : last;
        size_t spread = (size_t)(first + last - 2 * least);
        byte_vector rest = {0}, row[MAX_BUNDLE_LINES + sizeof(vector)];
        for (size_t i = 0; i < count; i++)
            store_sample((char *)&rest, i, (int)size,
                         (uint32_t)(rotation[x + i] - least) * 0x01010101U);
        int bits = bit_length((uint32_t)spread);
        size_t needed = rows + ((size_t)1 << bits) - 1;
        for (size_t i = 0, from = (size_t)least % rows; i < needed;
             i++, from = from + 1 < rows ? from + 1 : 0)
            row[i] = (byte_vector) * (const loose_vector *)(plane + from * pitch * size);
        for (size_t step = (size_t)1 << bits >> 1; step > 0; step /= 2) {
            byte_vector moves = (byte_vector)((rest & (uint8_t)step) != 0);
            needed -= step;
#pragma GCC unroll 4
            for (size_t i = 0; i < needed; i++)
                row[i] ^= (row[i] ^ row[i + step]) & moves;
        }
        for (size_t i = 0; i < rows; i++)
            *(loose_vector *)(plane + i * pitch * size) = (vector)row[i];
    }
}

static void rotate_columns(void *plane, size_t pitch, size_t rows, size_t columns,
                           const int32_t *rotation, size_t size)
{
    if (size == 1)
        rotate_sized(plane, pitch, rows, columns, rotation, 1);
    else
        rotate_sized(plane, pitch, rows, columns, rotation, sizeof(uint32_t));
}

TEMPLATE void reverse_sized(char *elements, size_t count, int size)
{
    INDEPENDENT
    for (size_t i = 0; i < count / 2; i++) {
        uint32_t early = load_sample(elements, i, size);
        store_sample(elements, i, size, load_sample(elements, count - 1 - i, size));
        store_sample(elements, count - 1 - i, size, early);
    }
}

static void reverse(void *elements, size_t count, size_t size)
{
    if (size == 1)
        reverse_sized(elements, count, 1);
    else
        reverse_sized(elements, count, sizeof(uint32_t));
}

void TARGETED(add_straightening_kernels)(kernels *table)
{
    table->rotate_columns = rotate_columns;
    table->reverse = reverse;
    table->transpose = transpose;
}
