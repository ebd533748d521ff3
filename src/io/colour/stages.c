/* Runs a conversion on a piece of a row at a time, as planes of floats that stay in the cache. */
#include "io/colour/stages.h"

#include "io/rows.h"
#include "pixel/alpha.h"

#define PIECE 256
#define ALPHA 3

typedef struct piece {
    int count;
    float plane[4][PIECE]; /* Gray fills three, as red, green and blue do. */
} piece;

/* One channel's samples in a piece. */
typedef struct samples {
    uint8_t *first;
    ptrdiff_t stride;
    pxw_type type;
} samples;

static samples samples_of(const pxw_image *view, int plane, int32_t x, int32_t y)
{
    int channel = plane == ALPHA ? view->channels - 1 : view->channels < 3 ? 0 : plane;
    ptrdiff_t stride = view->channel[channel].pixel_stride;
    return (samples){rows_at(view, channel, y) + x * stride, stride, view->type};
}

/* These have a case for each type, so that it is a constant in their loops. */
#define CALL_WITH_TYPE(number, name, bytes, full, function, ...)                                   \
    if (at.type == (number))                                                                       \
        function(number, __VA_ARGS__);

PIXEL_FUNCTION void load_typed(pxw_type type, float *plane, samples at, int count)
{
    for (int i = 0; i < count; i++) {
        uint32_t bits = 0;
        memcpy(&bits, at.first + i * at.stride, (size_t)type_size(type));
        plane[i] = sample_widen(bits, type) / (float)type_full_scale(type);
    }
}

static void load(float *plane, samples at, int count)
{
    SAMPLE_TYPES(CALL_WITH_TYPE, load_typed, plane, at, count);
}

PIXEL_FUNCTION void store_typed(pxw_type type, const float *plane, samples at, int count)
{
    uint32_t bits[PIECE];
    for (int i = 0; i < count; i++)
        bits[i] = sample_narrow(plane[i] * (float)type_full_scale(type), type);
    for (int i = 0; i < count; i++)
        memcpy(at.first + i * at.stride, &bits[i], (size_t)type_size(type));
}

static void store(const float *plane, samples at, int count)
{
    SAMPLE_TYPES(CALL_WITH_TYPE, store_typed, plane, at, count);
}

PIXEL_FUNCTION void look_up_sized(size_t size, float *plane, const float *light_of,
                                  const uint8_t *first, ptrdiff_t stride, int count)
{
#pragma GCC unroll 8
    for (int i = 0; i < count; i++) {
        uint16_t value = 0;
        memcpy(&value, first + i * stride, size);
        plane[i] = light_of[value];
    }
}

/* Most of the time goes into lookups, so here and below the stride of RGB is a constant. */
static void look_up(float *plane, const float *light_of, samples at, int count)
{
    if (at.type == PXW_U8 && at.stride == 3)
        look_up_sized(1, plane, light_of, at.first, 3, count);
    else if (at.type == PXW_U8)
        look_up_sized(1, plane, light_of, at.first, at.stride, count);
    else if (at.stride == 6)
        look_up_sized(2, plane, light_of, at.first, 6, count);
    else
        look_up_sized(2, plane, light_of, at.first, at.stride, count);
}

PIXEL_FUNCTION void put_bytes(uint8_t *first, ptrdiff_t stride, const uint8_t *byte_of,
                              const uint32_t *step, int count)
{
#pragma GCC unroll 8
    for (int i = 0; i < count; i++)
        first[i * stride] = byte_of[step[i]];
}

static void look_up_bytes(const float *plane, const uint8_t *byte_of, samples at, int count)
{
    uint32_t step[PIECE];
    for (int i = 0; i < count; i++)
        step[i] = float_to_integer(plane[i] * LIGHT_STEPS, LIGHT_STEPS);
    if (at.stride == 3)
        put_bytes(at.first, 3, byte_of, step, count);
    else
        put_bytes(at.first, at.stride, byte_of, step, count);
}

static void weigh(piece *piece, bool divides)
{
    for (int c = 0; c < 3; c++)
        for (int i = 0; i < piece->count; i++)
            piece->plane[c][i] =
                weigh_by_alpha(piece->plane[c][i], piece->plane[ALPHA][i], 1, divides);
}

static void apply_profile(piece *piece, const profile *profile)
{
    uint16_t from[PIECE][4] = {{0}}, to[PIECE][3];
    for (int c = 0; c < 3; c++)
        store(piece->plane[c], (samples){(uint8_t *)&from[0][c], sizeof *from, PXW_U16},
              piece->count);
    profile_apply(profile, *from, *to, (size_t)piece->count);
    for (int c = 0; c < 3; c++)
        load(piece->plane[c], (samples){(uint8_t *)&to[0][c], sizeof *to, PXW_U16}, piece->count);
}

/* Mirrored for negative values, as the sRGB curve is. */
static void follow_curve(float *plane, const polyline *curve, int count)
{
    for (int i = 0; i < count; i++)
        plane[i] = copysignf(polyline_at(curve, fabsf(plane[i])), plane[i]);
}

static void mix(piece *piece, const conversion *conversion)
{
    float m[3][3];
    memcpy(m, conversion->matrix, sizeof m);
    for (int i = 0, count = piece->count; i < count; i++) {
        float red = piece->plane[0][i], green = piece->plane[1][i], blue = piece->plane[2][i];
        piece->plane[0][i] = m[0][0] * red + m[0][1] * green + m[0][2] * blue;
        piece->plane[1][i] = m[1][0] * red + m[1][1] * green + m[1][2] * blue;
        piece->plane[2][i] = m[2][0] * red + m[2][1] * green + m[2][2] * blue;
    }
}

/* Multiplies each pixel by the gain of its `measure`, which keeps its hue. */
static void amplify(piece *piece, const polyline *gain, float *restrict measure)
{
    uint32_t numbers[PIECE];
    int count = piece->count;
    for (int i = 0; i < count; i++)
        numbers[i] = segment_number(measure[i]);
#pragma GCC unroll 8
    for (int i = 0; i < count; i++)
        measure[i] = segment_at(gain->segment[numbers[i]], measure[i]);
    for (int i = 0; i < count; i++)
        for (int c = 0; c < 3; c++)
            piece->plane[c][i] *= measure[i];
}

static void show_hlg(piece *piece, const conversion *conversion)
{
    const float *weight = conversion->luminance;
    float luminance[PIECE];
    for (int i = 0; i < piece->count; i++)
        luminance[i] = weight[0] * piece->plane[0][i] + weight[1] * piece->plane[1][i] +
                       weight[2] * piece->plane[2][i];
    amplify(piece, &conversion->hlg_gain, luminance);
}

static void map_tones(piece *piece, const conversion *conversion)
{
    float brightest[PIECE];
    int bright = 0;
    for (int i = 0; i < piece->count; i++) {
        float red = piece->plane[0][i], green = piece->plane[1][i], blue = piece->plane[2][i];
        float brighter = red > green ? red : green;
        brightest[i] = brighter > blue ? brighter : blue;
        bright |= brightest[i] >= conversion->knee;
    }
    if (bright)
        amplify(piece, &conversion->tone_gain, brightest);
}

static void read_light(piece *piece, const conversion *conversion, const pxw_image *from, int32_t x,
                       int32_t y)
{
    stages does = conversion->does;
    for (int c = 0; c < 3; c++) {
        samples at = samples_of(from, c, x, y);
        if (does.looks_up)
            look_up(piece->plane[c], conversion->light_of[c % conversion->curves], at,
                    piece->count);
        else
            load(piece->plane[c], at, piece->count);
    }
    if (has_alpha(from->channels))
        load(piece->plane[ALPHA], samples_of(from, ALPHA, x, y), piece->count);
    if (does.divides)
        weigh(piece, true);
    if (does.applies_profile)
        apply_profile(piece, conversion->profile);
    for (int c = 0; does.decodes && !does.looks_up && c < 3; c++)
        follow_curve(piece->plane[c], &conversion->decoding[c % conversion->curves], piece->count);
}

static void write_light(piece *piece, const conversion *conversion, const pxw_image *to, int32_t x,
                        int32_t y)
{
    stages does = conversion->does;
    int colours = to->channels < 3 ? 1 : 3;
    for (int c = 0; does.encodes && !does.looks_up_bytes && c < colours; c++)
        follow_curve(piece->plane[c], &conversion->encoding, piece->count);
    if (does.multiplies)
        weigh(piece, false);
    for (int c = 0; c < colours; c++) {
        if (does.looks_up_bytes)
            look_up_bytes(piece->plane[c], conversion->byte_of, samples_of(to, c, x, y),
                          piece->count);
        else
            store(piece->plane[c], samples_of(to, c, x, y), piece->count);
    }
    if (has_alpha(to->channels))
        store(piece->plane[ALPHA], samples_of(to, ALPHA, x, y), piece->count);
}

static void run(const conversion *conversion, const pxw_image *from, const pxw_image *to)
{
    piece piece = {0};
    for (int32_t y = 0; y < from->height; y++) {
        for (int32_t x = 0; x < from->width; x += piece.count) {
            piece.count = from->width - x < PIECE ? from->width - x : PIECE;
            read_light(&piece, conversion, from, x, y);
            if (conversion->does.mixes)
                mix(&piece, conversion);
            if (conversion->does.shows_hlg)
                show_hlg(&piece, conversion);
            if (conversion->does.maps_tones)
                map_tones(&piece, conversion);
            write_light(&piece, conversion, to, x, y);
        }
    }
}

#ifdef HAVE_X86_KERNELS
/* The same source, and the same bits. */
__attribute__((target("avx2"), flatten)) static void
run_with_avx2(const conversion *conversion, const pxw_image *from, const pxw_image *to)
{
    run(conversion, from, to);
}
#endif

void conversion_run(const conversion *conversion, const pxw_image *from, const pxw_image *to)
{
#ifdef HAVE_X86_KERNELS
    if (__builtin_cpu_supports("avx2")) {
        run_with_avx2(conversion, from, to);
        return;
    }
#endif
    run(conversion, from, to);
}
