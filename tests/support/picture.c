#include "tests/support/picture.h"

#include "tests/support/cases.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

size_t shape_pixels(shape shape)
{
    return (size_t)shape.width * (size_t)shape.height;
}

size_t shape_samples(shape shape)
{
    return shape_pixels(shape) * (size_t)shape.channels * (size_t)shape.count;
}

bool shape_has_alpha(shape shape)
{
    return shape.channels % 2 == 0;
}

void describe_shape(shape shape)
{
    describe("%dx%d, %d channels of %s, count %d", shape.width, shape.height, shape.channels,
             name_of_type(shape.type), shape.count);
}

picture picture_make(shape shape)
{
    return (picture){shape, allocate(shape_samples(shape), sizeof(uint32_t))};
}

picture picture_copy(const picture *original)
{
    picture copy = picture_make(original->shape);
    memcpy(copy.samples, original->samples, shape_samples(copy.shape) * sizeof(uint32_t));
    return copy;
}

void picture_free(picture *picture)
{
    free(picture->samples);
    picture->samples = NULL;
}

picture picture_of_batch(const picture *batch, int32_t index)
{
    picture one = *batch;
    one.shape.count = 1;
    if (batch->shape.count > 1)
        one.samples += (size_t)index * shape_samples(one.shape);
    return one;
}

pxw_image picture_view(const picture *picture)
{
    shape shape = picture->shape;
    ptrdiff_t pixel = shape.channels * (ptrdiff_t)sizeof *picture->samples;
    pxw_image view = {.width = shape.width,
                      .height = shape.height,
                      .channels = shape.channels,
                      .type = shape.type,
                      .count = shape.count,
                      .image_stride = pixel * (ptrdiff_t)shape_pixels(shape)};
    for (int c = 0; c < shape.channels; c++)
        view.channel[c] = (pxw_channel){picture->samples + c, pixel, pixel * shape.width};
    return view;
}

const char *name_of_type(pxw_type type)
{
    static const char *const names[] = {"auto", "u8", "u16", "f16", "f32", "bf16"};
    return names[type];
}

int sample_size(pxw_type type)
{
    return type == PXW_U8 ? 1 : type == PXW_F32 ? 4 : 2;
}

bool is_float(pxw_type type)
{
    return type != PXW_U8 && type != PXW_U16;
}

double full_scale(pxw_type type)
{
    return type == PXW_U8 ? 255 : type == PXW_U16 ? 65535 : 1;
}

static float half_value(uint32_t bits)
{
    uint32_t exponent = bits >> 10 & 31, fraction = bits & 1023;
    float size = exponent == 31  ? (fraction ? NAN : INFINITY)
                 : exponent == 0 ? (float)fraction * 0x1p-24F
                                 : (float)(1024 + fraction) * (float)(1U << exponent) * 0x1p-25F;
    return bits & 0x8000 ? -size : size;
}

static uint32_t half_bits(float value)
{
    uint32_t sign = signbit(value) ? 0x8000 : 0;
    double size = fabsf(value);
    if (size >= 65520)
        return sign | 0x7C00;
    int exponent = size < 0x1p-14 ? -14 : ilogb(size);
    /* The leading one carries into the exponent, as does a fraction that rounds up to 2. */
    return sign | (((uint32_t)(exponent + 14) << 10) + (uint32_t)rint(ldexp(size, 10 - exponent)));
}

float sample_value(pxw_type type, uint32_t bits)
{
    if (type != PXW_F32 && type != PXW_BF16)
        return type == PXW_F16 ? half_value(bits) : (float)bits;
    bits <<= type == PXW_BF16 ? 16 : 0;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

uint32_t sample_bits(pxw_type type, float value)
{
    if (!is_float(type))
        return (uint32_t)(value >= full_scale(type) ? full_scale(type)
                          : value > 0               ? rintf(value)
                                                    : 0);
    if (type == PXW_F16)
        return isnan(value) ? 0x7E00 : half_bits(value);
    if (type == PXW_BF16 && isfinite(value) && value != 0) {
        int last_place = (fabsf(value) < 0x1p-126F ? -126 : ilogbf(value)) - 7;
        value = ldexpf((float)rint(ldexp(value, -last_place)), last_place);
    }
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (isnan(value) ? 0x7FC00000 : bits) >> (type == PXW_BF16 ? 16 : 0);
}
