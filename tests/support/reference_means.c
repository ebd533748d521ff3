/* The reference's cells and blends. */
#include "tests/support/reference.h"
#include <math.h>

static uint32_t *sample_at(const picture *image, int64_t x, int64_t y, int c)
{
    return &image->samples[(y * image->shape.width + x) * image->shape.channels + c];
}

static void average_cell(const picture *image, pxw_box cell, int c)
{
    pxw_type type = image->shape.type;
    double total = 0, count = (double)cell.width * cell.height;
    for (int32_t x = cell.x; x < cell.x + cell.width; x++) {
        double column = 0;
        for (int32_t y = cell.y; y < cell.y + cell.height; y++)
            column += sample_value(type, *sample_at(image, x, y, c));
        total += column;
    }
    uint32_t mean = is_float(type) ? sample_bits(type, (float)(total / count))
                                   : (uint32_t)llround(total / count);
    for (int32_t y = cell.y; y < cell.y + cell.height; y++)
        for (int32_t x = cell.x; x < cell.x + cell.width; x++)
            *sample_at(image, x, y, c) = mean;
}

picture reference_cell_means(const picture *source, int32_t grain)
{
    picture means = picture_copy(source);
    shape shape = source->shape;
    for (int32_t y = 0; grain > 1 && y < shape.height; y += grain) {
        for (int32_t x = 0; x < shape.width; x += grain) {
            pxw_box cell = {x, y, (int32_t)fmin(grain, shape.width - x),
                            (int32_t)fmin(grain, shape.height - y)};
            for (int c = 0; c < shape.channels; c++)
                average_cell(&means, cell, c);
        }
    }
    return means;
}

void reference_mix(const picture *source, const picture *result, double share)
{
    pxw_type type = source->shape.type;
    for (size_t i = 0; share < 1 && i < shape_samples(source->shape); i++) {
        float kept = sample_value(type, source->samples[i]) * (float)(1 - share);
        float added = sample_value(type, result->samples[i]) * (float)share;
        result->samples[i] = share == 0 ? source->samples[i] : sample_bits(type, kept + added);
    }
}
