/* Kernels for the means of cells, and for blends. */
#include "cpu/kernels/target.h"

TEMPLATE void columns_of_type(void *sums, const char *samples, size_t count, pxw_type type)
{
    INDEPENDENT
    for (size_t i = 0; i < count; i++) {
        uint32_t bits = load_sample(samples, i, type_size(type));
        if (type_is_float(type))
            ((double *)sums)[i] += sample_widen(bits, type);
        else
            ((uint32_t *)sums)[i] += bits;
    }
}

static void add_to_columns(void *sums, const char *samples, size_t count, pxw_type type)
{
    FOR_TYPE(type, columns_of_type, sums, samples, count);
}

/* The smallest cells are the most, and only a loop that knows their size becomes vectors. */
TEMPLATE void add_small_cells(double *totals, const int32_t *sums, size_t cells, size_t cell)
{
    INDEPENDENT
    for (size_t n = 0; n < cells; n++)
        totals[n] += sums[n * cell] + sums[n * cell + 1] + (cell > 2 ? sums[n * cell + 2] : 0);
}

static void add_to_cells(double *totals, const void *sums, size_t count, size_t cell, pxw_type type)
{
    bool real = type_is_float(type);
    size_t n = real || cell > 3 ? 0 : count / cell;
    cell == 2 ? add_small_cells(totals, sums, n, 2) : add_small_cells(totals, sums, n, 3);
    for (size_t i = n * cell; i < count; n++) {
        size_t end = smaller(i + cell, count);
        int64_t whole = 0;
        for (; real && i < end; i++)
            totals[n] += ((const double *)sums)[i];
#pragma GCC unroll 4
        for (; i < end; i++)
            whole += ((const uint32_t *)sums)[i];
        totals[n] += (double)whole;
    }
}

TEMPLATE void means_of_type(char *means, const double *totals, size_t count, double pixels,
                            pxw_type type)
{
    INDEPENDENT
    for (size_t i = 0; i < count; i++)
        store_sample(means, i, type_size(type), cell_mean(totals[i], pixels, type));
}

static void store_means(char *means, const double *totals, size_t count, double pixels,
                        pxw_type type)
{
    FOR_TYPE(type, means_of_type, means, totals, count, pixels);
}

TEMPLATE void mix_of_type(char *to, const char *first, const char *second, size_t count,
                          mix_weights weights, pxw_type type)
{
    int size = type_size(type);
    INDEPENDENT
    for (size_t i = 0; i < count; i++)
        store_sample(
            to, i, size,
            mixed_sample(load_sample(first, i, size), load_sample(second, i, size), weights, type));
}

static void mix(char *to, const char *first, const char *second, size_t count, mix_weights weights,
                pxw_type type)
{
    FOR_TYPE(type, mix_of_type, to, first, second, count, weights);
}

void TARGETED(add_mean_kernels)(kernels *table)
{
    table->add_to_columns = add_to_columns;
    table->add_to_cells = add_to_cells;
    table->store_means = store_means;
    table->mix = mix;
}
