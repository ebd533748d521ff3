/* Coordinates are in image heights: x from the middle, y from the top. */
#include "tools/draw/scene.h"

#include "base/view.h"
#include "pixel/spans.h"

#define SHORE 0.66F
#define SUN_X 0.27F
#define SUN_Y 0.395F
#define SUN_RADIUS 0.075F

enum {
    RIDGES = 4,
    BUNDLE = 256
};

typedef struct rgb {
    float r, g, b;
} rgb;

/* The skyline of each ridge at one x, from far to near. */
typedef struct column {
    float x, crest[RIDGES];
} column;

static float ramp(float from, float to, float value)
{
    float t = (value - from) / (to - from);
    t = t < 0 ? 0 : t > 1 ? 1 : t;
    return t * t * (3 - 2 * t);
}

static rgb blend(rgb a, rgb b, float share)
{
    return (rgb){a.r + (b.r - a.r) * share, a.g + (b.g - a.g) * share, a.b + (b.b - a.b) * share};
}

static float chance(int32_t x, int32_t y)
{
    return (float)(hash_mix((uint32_t)x * 0x9E3779B1U + (uint32_t)y * 0x7FEB352DU) >> 8) * 0x1p-24F;
}

static float noise(float x, float y)
{
    int32_t left = (int32_t)x - (x < 0), top = (int32_t)y - (y < 0);
    float across = ramp(0, 1, x - (float)left), down = ramp(0, 1, y - (float)top);
    float upper = chance(left, top) * (1 - across) + chance(left + 1, top) * across;
    float lower = chance(left, top + 1) * (1 - across) + chance(left + 1, top + 1) * across;
    return upper + (lower - upper) * down;
}

static float billows(float x, float y)
{
    return 0.5F * noise(x, y) + 0.28F * noise(2.3F * x + 7, 2.1F * y) +
           0.14F * noise(5.1F * x, 4.7F * y + 3) + 0.08F * noise(13 * x, 9 * y);
}

static column column_at(float x)
{
    static const float heights[RIDGES] = {0.40F, 0.30F, 0.21F, 0.11F};
    column column = {.x = x};
    /* A valley opens below the sun. */
    float valley = 0.62F + 0.38F * ramp(0, 0.7F, fabsf(x - SUN_X));
    for (int ridge = 0; ridge < RIDGES; ridge++) {
        float peaks = 0, weight = 0.55F, frequency = 2.6F + 0.5F * (float)ridge;
        for (int octave = 0; octave < 7; octave++) {
            peaks += weight *
                     (1 - fabsf(2 * noise(x * frequency + 41, (float)(ridge * 9 + octave)) - 1));
            weight *= 0.43F;
            frequency *= 2.1F;
        }
        column.crest[ridge] = SHORE - heights[ridge] * valley * (0.25F + 0.85F * peaks);
    }
    return column;
}

static float sunlight(float x, float y, float reach)
{
    return reach * reach / (reach * reach + (x - SUN_X) * (x - SUN_X) + (y - SUN_Y) * (y - SUN_Y));
}

static rgb sky(float x, float y)
{
    rgb air = blend((rgb){0.04F, 0.08F, 0.27F}, (rgb){0.42F, 0.20F, 0.52F}, ramp(-0.1F, 0.22F, y));
    air = blend(air, (rgb){0.95F, 0.36F, 0.42F}, ramp(0.12F, 0.38F, y));
    air = blend(air, (rgb){1.00F, 0.68F, 0.30F}, ramp(0.28F, 0.52F, y));
    air = blend(air, (rgb){1.00F, 0.85F, 0.45F}, 0.9F * sunlight(x, y, 0.13F));
    float distance = sqrtf((x - SUN_X) * (x - SUN_X) + (y - SUN_Y) * (y - SUN_Y));
    air = blend(air, (rgb){1, 0.99F, 0.90F}, ramp(SUN_RADIUS + 0.003F, SUN_RADIUS, distance));

    /* Clouds bunch up towards the horizon, and shine at their thin edges. */
    float depth = 1 / (0.75F - y), cloud = billows(1.5F * x * depth + 11, 5 * depth);
    rgb lit = blend((rgb){0.98F, 0.45F, 0.50F}, (rgb){1, 0.88F, 0.55F}, sunlight(x, y, 0.35F));
    rgb shade = blend((rgb){0.14F, 0.10F, 0.32F}, (rgb){0.62F, 0.22F, 0.40F}, ramp(0, 0.45F, y));
    return blend(air, blend(lit, shade, ramp(0.55F, 0.72F, cloud)),
                 0.9F * ramp(0.49F, 0.59F, cloud));
}

static rgb slope(const column *column, int ridge, float y)
{
    static const rgb rock[RIDGES] = {
        {0.50F, 0.27F, 0.52F}, {0.27F, 0.18F, 0.44F}, {0.10F, 0.14F, 0.32F}, {0.02F, 0.07F, 0.14F}};
    float below = y - column->crest[ridge], x = column->x, far = 1 - (float)ridge / RIDGES;
    float gullies = billows(22 * x + 14 * y + 5 * (float)ridge, 13 * y - 3 * below);
    rgb face = blend(rock[ridge], (rgb){1, 0.50F, 0.42F},
                     far * 0.5F * ramp(0.48F, 0.7F, gullies) * ramp(0.13F, 0, below));
    face = blend(face, (rgb){0.55F, 0.50F, 0.72F}, far * 0.55F * ramp(0.02F, 0.2F, below));
    return blend(face, (rgb){1, 0.55F, 0.30F}, far * 0.6F * sunlight(x, y, 0.16F));
}

/* Crests are softened over `pixel`, the size of one. */
static rgb land(const column *column, float y, float pixel)
{
    int nearest = RIDGES - 1;
    while (nearest >= 0 && y < column->crest[nearest] + pixel)
        nearest--;
    rgb seen = nearest < 0 ? sky(column->x, y) : slope(column, nearest, y);
    for (int ridge = nearest + 1; ridge < RIDGES; ridge++)
        if (y > column->crest[ridge])
            seen = blend(seen, slope(column, ridge, y), (y - column->crest[ridge]) / pixel);
    return seen;
}

static rgb water(const column *column, float y, float pixel)
{
    float near = y - SHORE, depth = 1 / (near + 0.12F), x = column->x - SUN_X;
    float ripple =
        0.65F * noise(3 * x * depth, 22 * depth) + 0.35F * noise(9 * x * depth, 61 * depth);
    rgb seen = land(column, SHORE - 1.25F * near + (ripple - 0.5F) * (0.02F + 0.4F * near), pixel);
    seen = blend(seen, (rgb){0.03F, 0.17F, 0.34F}, 0.12F + 0.7F * ramp(0.1F, 0.45F, near));
    float path = ramp(0.06F + 0.6F * near, 0, fabsf(x)) * ramp(0, 0.1F, near);
    return blend(seen, (rgb){1, 0.86F, 0.52F}, ramp(0, 0.22F, ripple + 0.5F * path - 0.93F));
}

static void store(const pxw_image *image, int32_t x, int32_t y, rgb seen)
{
    float shares[4] = {seen.r, seen.g, seen.b, 1};
    if (image->channels < 3) {
        shares[0] = 0.2126F * seen.r + 0.7152F * seen.g + 0.0722F * seen.b;
        shares[1] = 1;
    }
    for (int c = 0; c < image->channels; c++) {
        uint32_t bits = sample_narrow(shares[c] * (float)type_full_scale(image->type), image->type);
        char *sample = view_sample(image, c, x, y);
        if (image->type == PXW_U8)
            *(uint8_t *)sample = (uint8_t)bits;
        else if (image->type == PXW_F32)
            memcpy(sample, &bits, sizeof bits);
        else
            memcpy(sample, &(uint16_t){(uint16_t)bits}, sizeof(uint16_t));
    }
}

/* A photograph's grain, without which neighbours would tie and sorting would be too easy. */
static rgb grainy(rgb seen, int32_t x, int32_t y)
{
    float grain = 0.016F * (chance(x, y) - 0.5F), tint = 0.008F * (chance(y, ~x) - 0.5F);
    return (rgb){seen.r + grain + tint, seen.g + grain, seen.b + grain - tint};
}

void draw_scene(const pxw_image *image)
{
    float pixel = 1 / (float)image->height;
    for (int64_t left = 0; left < image->width; left += BUNDLE) {
        column bundle[BUNDLE];
        int count = (int)(image->width - left < BUNDLE ? image->width - left : BUNDLE);
        /* A very long picture repeats, to keep the noise's lattice within integers. */
        for (int i = 0; i < count; i++)
            bundle[i] =
                column_at(fmodf(((float)(left + i) - (float)image->width / 2) * pixel, 1000));
        for (int32_t row = 0; row < image->height; row++)
            for (int i = 0; i < count; i++) {
                float y = ((float)row + 0.5F) * pixel;
                rgb seen = y < SHORE ? land(&bundle[i], y, pixel) : water(&bundle[i], y, pixel);
                store(image, (int32_t)left + i, row, grainy(seen, (int32_t)left + i, row));
            }
    }
}
