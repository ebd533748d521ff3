#include "tests/support/content.h"

#include "tests/support/cases.h"
#include <math.h>

enum {
    MAX_TIES = 32
};

/* What stays the same over one picture. */
typedef struct painter {
    shape shape;
    double across, down, phase[4];
    int ties[MAX_TIES][3], tie_count;
} painter;

content draw_content(void)
{
    return (content)(one_in(2) ? draw_between(CONTENT_NOISE, CONTENT_ODD_VALUES)
                               : draw_between(0, CONTENT_KINDS - 1));
}

const char *name_of_content(content content)
{
    static const char *const names[] = {"noise", "smooth", "odd values", "any bits", "few levels",
                                        "ties",  "flat",   "rising",     "falling"};
    return names[content];
}

static uint32_t of_share(pxw_type type, double share)
{
    return sample_bits(type, (float)(share * full_scale(type)));
}

static uint32_t noise(pxw_type type)
{
    return of_share(type, is_float(type) ? 1.5 * draw_share() - 0.25 : draw_share());
}

static uint32_t odd_value(pxw_type type)
{
    static const uint32_t singles[] = {0,          0x80000000, 0x7F800000, 0xFF800000,
                                       0x7FC00000, 0xFFC00000, 0x7F800001, 0xFFFFFFFF,
                                       1,          0x807FFFFF, 0x7F7FFFFF, 0xFF7FFFFF};
    static const uint32_t halves[] = {0,      0x8000, 0x7C00, 0xFC00, 0x7E00, 0xFE00,
                                      0x7C01, 0xFFFF, 1,      0x83FF, 0x7BFF, 0xFBFF};
    if (!is_float(type))
        return of_share(type, draw_between(0, 1));
    return type == PXW_F16 ? DRAW_FROM(halves) : DRAW_FROM(singles) >> (type == PXW_BF16 ? 16 : 0);
}

static uint32_t one_of_few(pxw_type type)
{
    static const double shares[] = {-0.0, 0, 0.5, 0.5, 1};
    double share = DRAW_FROM(shares);
    return of_share(type, share) - (share == 0.5 && one_in(2));
}

static double wave(double position)
{
    return fabs(2 * (position - floor(position)) - 1);
}

static uint32_t smooth(const painter *painter, size_t pixel, int c)
{
    size_t x = pixel % (size_t)painter->shape.width, y = pixel / (size_t)painter->shape.width;
    double level = wave((double)x * painter->across + painter->phase[c] / 4) +
                   wave((double)y * painter->down + painter->phase[0]);
    return of_share(painter->shape.type, 0.48 * level + 0.04 * draw_share());
}

static void find_ties(painter *painter)
{
    for (int red = -60; red <= 60; red++)
        for (int green = -30; green <= 30; green++) {
            int rest = -1063 * red - 3576 * green, blue = rest / 361;
            if (rest % 361 != 0 || blue < -120 || blue > 120 || painter->tie_count == MAX_TIES)
                continue;
            int *tie = painter->ties[painter->tie_count++];
            tie[0] = red;
            tie[1] = green;
            tie[2] = blue;
        }
}

static void paint_tie(const painter *painter, uint32_t *samples)
{
    const int *tie = painter->ties[draw_between(0, painter->tie_count - 1)];
    int gray = draw_between(126, 129);
    for (int c = 0; c < painter->shape.channels; c++)
        samples[c] = c < 3 ? of_share(painter->shape.type, (gray + tie[c]) / 255.0)
                           : noise(painter->shape.type);
}

static uint32_t paint(const painter *painter, content content, size_t pixel, int c)
{
    pxw_type type = painter->shape.type;
    switch (content) {
    case CONTENT_SMOOTH:
        return smooth(painter, pixel, c);
    case CONTENT_ODD_VALUES:
        return one_in(6) ? odd_value(type) : noise(type);
    case CONTENT_ANY_BITS:
        return draw_bits() >> (32 - 8 * sample_size(type));
    case CONTENT_FEW_LEVELS:
        return one_of_few(type);
    case CONTENT_FLAT:
        return c == 3 ? noise(type) : of_share(type, painter->phase[c]);
    case CONTENT_RISING:
        return of_share(type, (double)pixel / (double)shape_pixels(painter->shape));
    case CONTENT_FALLING:
        return of_share(type, 1 - (double)pixel / (double)shape_pixels(painter->shape));
    default:
        return noise(type);
    }
}

picture draw_picture(shape shape, content content)
{
    painter painter = {.shape = shape};
    painter.across = 1.0 / draw_size(8, 8 + 2 * shape.width);
    painter.down = 1.0 / draw_size(8, 8 + 2 * shape.height);
    for (int c = 0; c < 4; c++)
        painter.phase[c] = draw_share();
    if (content == CONTENT_TIES)
        find_ties(&painter);

    picture picture = picture_make(shape);
    uint32_t *samples = picture.samples;
    for (int32_t index = 0; index < shape.count; index++)
        for (size_t pixel = 0; pixel < shape_pixels(shape); pixel++, samples += shape.channels)
            if (content == CONTENT_TIES)
                paint_tie(&painter, samples);
            else
                for (int c = 0; c < shape.channels; c++)
                    samples[c] = paint(&painter, content, pixel, c);
    return picture;
}
