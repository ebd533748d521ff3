#include "tests/support/reference.h"
#include "tests/support/target.h"
#include "tests/support/trial.h"
#include <stdlib.h>
#include <string.h>

enum {
    MAX_COMPANIONS = 11
};

/* An array on a buffer of its own. */
typedef struct column {
    checked_buffer buffer;
    size_t margin, element_size;
} column;

static column column_make(size_t count, size_t element_size, int alignment)
{
    size_t margin = one_in(2) ? 0 : (size_t)alignment * (size_t)draw_between(1, 9);
    describe(" (%zu, %zu)", element_size, margin);
    return (column){buffer_make(target_memory, 2 * margin + count * element_size), margin,
                    element_size};
}

static void *commit(const column *column)
{
    buffer_commit(&column->buffer);
    return column->buffer.bytes + column->margin;
}

static void expect_order(const column *column, const uint32_t *order, size_t count)
{
    size_t size = column->element_size;
    uint8_t *elements = column->buffer.expected + column->margin, *old = allocate(count, size);
    memcpy(old, elements, count * size);
    for (size_t i = 0; i < count; i++)
        memcpy(elements + i * size, old + order[i] * size, size);
    free(old);
}

/* Fills in the keys, and gives their values. */
static double *draw_keys(const column *column, pxw_key_type type, size_t count, content content)
{
    picture keys = draw_picture((shape){(int32_t)count, 1, 1, 1, PXW_F32}, content);
    double *values = allocate(count, sizeof *values);
    for (size_t i = 0; i < count; i++) {
        uint32_t bits = keys.samples[i];
        values[i] = type == PXW_KEYS_F32   ? (double)sample_value(PXW_F32, bits)
                    : type == PXW_KEYS_I32 ? (double)(int32_t)bits
                                           : (double)bits;
    }
    memcpy(column->buffer.expected + column->margin, keys.samples, count * sizeof(uint32_t));
    picture_free(&keys);
    return values;
}

/* A double holds no 64-bit integer, and the reference no double past 1e300. So each key's value
 * comes in two parts: first come `count` that break ties, and then those that matter more. */
static double *draw_wide_keys(const column *column, pxw_key_type type, size_t count,
                              content content)
{
    static const uint64_t edges[] = {0,
                                     1,
                                     UINT32_MAX,
                                     0x100000000,
                                     0x7FEFFFFFFFFFFFFF,
                                     0x7FF0000000000000,
                                     0x7FF0000000000001,
                                     0x7FF8000000000000,
                                     INT64_MAX};
    picture high = draw_picture((shape){(int32_t)count, 1, 1, 1, PXW_F32}, content);
    picture low = draw_picture(high.shape, draw_content());
    double *values = allocate(2 * count, sizeof *values), real;
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = (uint64_t)high.samples[i] << 32 | low.samples[i];
        if (one_in(16)) {
            bits = DRAW_FROM(edges);
            bits |= (uint64_t)one_in(2) << 63;
        }
        memcpy(column->buffer.expected + column->margin + i * sizeof bits, &bits, sizeof bits);
        memcpy(&real, &bits, sizeof real);
        values[i] = type == PXW_KEYS_F64 ? real : (double)(uint32_t)bits;
        values[count + i] = type == PXW_KEYS_F64   ? real * 0x1p-64
                            : type == PXW_KEYS_I64 ? (double)(int32_t)(bits >> 32)
                                                   : (double)(bits >> 32);
    }
    picture_free(&high);
    picture_free(&low);
    return values;
}

/* The keys, the companions and then the permutation, which is left alone unless it is wanted. */
static void check_arrays(pxw_key_type type, size_t count, const size_t *sizes,
                         size_t companion_count)
{
    pxw_array companions[MAX_COMPANIONS];
    pxw_sort_arrays_params params;
    pxw_sort_arrays_params_init(&params, sizeof params);
    params.companions = companions;
    params.companion_count = companion_count;
    params.memory = target_memory;
    params.descending = one_in(2);
    params.nan = one_in(2) ? PXW_NAN_FIRST : PXW_NAN_LAST;
    content content = draw_content();
    bool permutation_wanted = one_in(2);
    describe("  %zu keys of type %d, %s, descending %d, nan %d, permutation %d\n  (size, offset)",
             count, type, name_of_content(content), params.descending, params.nan,
             permutation_wanted);

    column columns[MAX_COMPANIONS + 2];
    size_t words = type >= PXW_KEYS_I64 ? 2 : 1;
    columns[0] = column_make(count, 4 * words, 4 * (int)words);
    double *keys = (words == 1 ? draw_keys : draw_wide_keys)(&columns[0], type, count, content);
    for (size_t i = 0; i < companion_count; i++) {
        columns[1 + i] = column_make(count, sizes[i], one_in(4) ? 1 : (int)sizes[i]);
        companions[i] = (pxw_array){commit(&columns[1 + i]), sizes[i]};
    }
    column *permutation = &columns[1 + companion_count];
    *permutation = column_make(count, 4, 4);
    void *its_data = commit(permutation), *key_data = commit(&columns[0]);
    params.permutation = permutation_wanted ? its_data : NULL;
    describe("\n");

    uint32_t *order = allocate(count, sizeof *order);
    for (uint32_t i = 0; i < count; i++)
        order[i] = i;
    for (size_t part = 0; part < words; part++)
        reference_order(order, count, keys + part * count, params.descending, params.nan);
    if (permutation_wanted)
        memcpy(permutation->buffer.expected + permutation->margin, order, count * sizeof *order);
    case_begins();
    bool right = case_succeeds(pxw_sort_arrays(case_context(), key_data, type, count, &params)) &&
                 case_succeeds(pxw_synchronize(case_context()));
    for (column *column = columns; column <= permutation; column++) {
        if (column < permutation)
            expect_order(column, order, count);
        const char *name = column == columns      ? "keys"
                           : column < permutation ? "a companion"
                                                  : "permutation";
        right = right && buffer_check(&column->buffer, name, NULL);
        buffer_free(&column->buffer);
    }
    free(keys);
    free(order);
}

static pxw_key_type key_type_number(int number)
{
    return (pxw_key_type)(PXW_KEYS_I32 + number % 3);
}

Test(arrays, any_companions)
{
    static const size_t usual_sizes[] = {1, 2, 3, 4, 4, 4, 5, 7, 8, 8, 12, 16, 17, 24, 100};
    FOR_EACH_CASE (n, 30, 400) {
        size_t sizes[MAX_COMPANIONS];
        int companions = n % 10 == 9 ? MAX_COMPANIONS : n % 5;
        for (int i = 0; i < companions; i++)
            sizes[i] = DRAW_FROM(usual_sizes);
        check_arrays(key_type_number(n), (size_t)draw_awkward(100000), sizes, (size_t)companions);
    }
}

Test(arrays, edges_of_a_graph)
{
    static const size_t sizes[] = {4, 4, 4};
    FOR_EACH_CASE (n, 8, 60) {
        int32_t count = n < 4 ? by_effort(70000, 1000000) + n : draw_awkward(100000);
        check_arrays(key_type_number(n), (size_t)count, sizes, (size_t)(n % 8 < 4 ? n % 4 : 2));
    }
}

Test(arrays, keys_of_64_bits)
{
    static const size_t sizes[] = {4, 4, 8, 4, 3, 4};
    FOR_EACH_CASE (n, 21, 210) {
        int32_t count = n < 3 ? by_effort(70000, 1000000) + n : draw_awkward(100000);
        check_arrays((pxw_key_type)(PXW_KEYS_I64 + n % 3), (size_t)count, sizes, (size_t)(n % 7));
    }
}
