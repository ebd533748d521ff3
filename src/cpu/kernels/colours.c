/* Kernels that mix channels: RGB to gray, and colours by alpha. */
#include "cpu/kernels/vector.h"

typedef uint16_t halves __attribute__((vector_size(sizeof(vector)), aligned(1), may_alias));
typedef int16_t signed_halves __attribute__((vector_size(sizeof(vector))));

/* pixel_gray() of bytes in 16 bits, of which a vector holds twice as many. Weights that are rounded
 * down to 256ths give the quotient or one less, and the low bits of the remainder tell which. */
TEMPLATE halves gray_of_bytes(halves red, halves green, halves blue)
{
    enum {
        RED = 256 * RED_WEIGHT / WEIGHT_SUM,
        GREEN = 256 * GREEN_WEIGHT / WEIGHT_SUM,
        BLUE = 256 * BLUE_WEIGHT / WEIGHT_SUM
    };
    _Static_assert(RED + GREEN + BLUE >= 255, "the estimate is short by less than one");
    halves estimate =
        (red * (uint16_t)RED + green * (uint16_t)GREEN + blue * (uint16_t)BLUE + 128) >> 8;
    halves rest = red * (uint16_t)RED_WEIGHT + green * (uint16_t)GREEN_WEIGHT +
                  blue * (uint16_t)BLUE_WEIGHT - estimate * (uint16_t)WEIGHT_SUM;
    return estimate - (halves)((signed_halves)rest > WEIGHT_SUM / 2 - 1);
}

TEMPLATE void make_gray_of(char *gray, void *const rgb[3], size_t count, pxw_type type)
{
    int size = type_size(type);
    const char *red = rgb[0], *green = rgb[1], *blue = rgb[2];
    size_t done = 0;
    for (; type == PXW_U8 && done + sizeof(vector) <= count; done += sizeof(vector)) {
        halves r = *(const halves *)(red + done), g = *(const halves *)(green + done),
               b = *(const halves *)(blue + done);
        *(halves *)(gray + done) = gray_of_bytes(r & 0xFF, g & 0xFF, b & 0xFF) |
                                   gray_of_bytes(r >> 8, g >> 8, b >> 8) << 8;
    }
    INDEPENDENT
    for (size_t i = done; i < count; i++) {
        pixel colours = {load_sample(red, i, size), load_sample(green, i, size),
                         load_sample(blue, i, size), 0};
        store_sample(gray, i, size, pixel_gray(colours, type));
    }
}

static void make_gray(char *gray, void *const rgb[3], size_t count, pxw_type type)
{
    FOR_TYPE(type, make_gray_of, gray, rgb, count);
}

TEMPLATE void weigh_of(char *to, const char *colours, const char *alpha, size_t count,
                       float full_scale, bool divides, pxw_type type)
{
    INDEPENDENT
    for (size_t i = 0; i < count; i++) {
        float weighed = weigh_by_alpha(value_at(colours, i, type), value_at(alpha, i, type),
                                       full_scale, divides);
        store_sample(to, i, type_size(type), sample_narrow(weighed, type));
    }
}

static void weigh(char *to, const char *colours, const char *alpha, size_t count, float full_scale,
                  bool divides, pxw_type type)
{
    if (divides)
        weigh_of(to, colours, alpha, count, full_scale, true, PXW_F32);
    else
        FOR_TYPE(type, weigh_of, to, colours, alpha, count, full_scale, false);
}

void TARGETED(add_colour_kernels)(kernels *table)
{
    table->make_gray = make_gray;
    table->weigh = weigh;
}
