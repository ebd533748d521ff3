#include "io/colour/space.h"

#include "io/colour/profile.h"
#include "pixel/hdr.h"
#include <stdio.h>

#define D65                                                                                        \
    {                                                                                              \
        0.3127, 0.3290                                                                             \
    }
#define ILLUMINANT_C                                                                               \
    {                                                                                              \
        0.310, 0.316                                                                               \
    }
#define SRGB_PRIMARIES                                                                             \
    {                                                                                              \
        {                                                                                          \
            D65, {0.640, 0.330}, {0.300, 0.600},                                                   \
            {                                                                                      \
                0.150, 0.060                                                                       \
            }                                                                                      \
        }                                                                                          \
    }
#define ROUNDING 0.0006 /* Standards give three digits. */
/* Bounds within which a matrix can be inverted, and a profile made. sRGB's area is 0.11, and
 * candlelight is 0.23 from neutral. */
#define LARGEST_WEIGHT 1000
#define LEAST_AREA 0.001
#define FARTHEST_WHITE 0.25
#define COUNT(array) (sizeof(array) / sizeof *(array))

const primaries srgb_primaries = SRGB_PRIMARIES;

static const struct known_primaries {
    uint8_t code;
    const char *name;
    primaries primaries;
} known_primaries[] = {
    {1, "sRGB", SRGB_PRIMARIES},
    {4, "NTSC 1953", {{ILLUMINANT_C, {0.670, 0.330}, {0.210, 0.710}, {0.140, 0.080}}}},
    {8, "film", {{ILLUMINANT_C, {0.681, 0.319}, {0.243, 0.692}, {0.145, 0.049}}}},
    {9, "BT.2020", {{D65, {0.708, 0.292}, {0.170, 0.797}, {0.131, 0.046}}}},
    {11, "DCI-P3", {{{0.314, 0.351}, {0.680, 0.320}, {0.265, 0.690}, {0.150, 0.060}}}},
    {12, "Display P3", {{D65, {0.680, 0.320}, {0.265, 0.690}, {0.150, 0.060}}}},
    {22, "EBU 3213", {{D65, {0.630, 0.340}, {0.295, 0.605}, {0.155, 0.077}}}},
};

static const struct known_transfer {
    uint8_t code;
    pxw_transfer transfer;
    float power;
} known_transfers[] = {
    {4, PXW_TRANSFER_POWER, 2.2F}, {5, PXW_TRANSFER_POWER, 2.8F},   {8, PXW_TRANSFER_POWER, 1},
    {PQ_CODE, PXW_TRANSFER_PQ, 0}, {HLG_CODE, PXW_TRANSFER_HLG, 0},
};

/* Those of ordinary video, which screens show as they show sRGB, and "unspecified". */
static const uint8_t like_srgb_primaries[] = {1, 2, 5, 6, 7};
static const uint8_t like_srgb_transfers[] = {1, 2, 6, 7, 11, 12, 13, 14, 15};

static bool is_among(int code, const uint8_t *codes, size_t count)
{
    return code == (uint8_t)code && memchr(codes, code, count);
}

bool pxw_colour_from_code_points(int primaries, int transfer, pxw_colour *colour)
{
    if (!colour)
        return false;
    *colour = (pxw_colour){.transfer = PXW_TRANSFER_SRGB};
    bool has_primaries = is_among(primaries, like_srgb_primaries, sizeof like_srgb_primaries);
    bool has_transfer = is_among(transfer, like_srgb_transfers, sizeof like_srgb_transfers);
    for (size_t i = 0; i < COUNT(known_primaries); i++)
        if (known_primaries[i].code == primaries)
            has_primaries = colour_set_primaries(colour, known_primaries[i].primaries);
    for (size_t i = 0; i < COUNT(known_transfers); i++) {
        if (known_transfers[i].code == transfer) {
            colour->transfer = known_transfers[i].transfer;
            colour->power = known_transfers[i].power;
            has_transfer = true;
        }
    }
    colour_settle_power(colour);
    return has_primaries && has_transfer;
}

void colour_settle_power(pxw_colour *colour)
{
    if (colour->transfer == PXW_TRANSFER_POWER && fabsf(colour->power - 2.2F) < 0.025F &&
        colour_has_srgb_primaries(colour))
        *colour = (pxw_colour){.transfer = PXW_TRANSFER_SRGB};
}

static bool are_within(const double a[4][2], const double b[4][2], double distance)
{
    bool near = true;
    for (int i = 0; i < 8; i++)
        near &= fabs(a[i / 2][i % 2] - b[i / 2][i % 2]) <= distance;
    return near;
}

primaries colour_primaries(const pxw_colour *colour)
{
    static const primaries zeros;
    primaries found = srgb_primaries;
    if (!are_within(colour->chromaticities, zeros.xy, 0))
        memcpy(found.xy, colour->chromaticities, sizeof found.xy);
    return found;
}

static const struct known_primaries *recognise(const primaries given)
{
    for (size_t i = 0; i < COUNT(known_primaries); i++)
        if (are_within(given.xy, known_primaries[i].primaries.xy, ROUNDING))
            return &known_primaries[i];
    return NULL;
}

static bool span_colours(const primaries given)
{
    colour_matrix matrix = matrix_between(given.xy, srgb_primaries.xy);
    const double *white = given.xy[0], *red = given.xy[1], *green = given.xy[2],
                 *blue = given.xy[3];
    double area =
        fabs((green[0] - red[0]) * (blue[1] - red[1]) - (blue[0] - red[0]) * (green[1] - red[1])) /
        2;
    bool sound =
        area > LEAST_AREA && hypot(white[0] - 1.0 / 3, white[1] - 1.0 / 3) < FARTHEST_WHITE;
    for (int i = 0; i < 9; i++)
        sound &= fabs(matrix.at[i / 3][i % 3]) < LARGEST_WEIGHT;
    return sound;
}

bool colour_set_primaries(pxw_colour *colour, primaries given)
{
    const struct known_primaries *known = recognise(given);
    if (!known && !span_colours(given))
        return false;
    if (known)
        given = known == known_primaries ? (primaries){{{0}}} : known->primaries;
    memcpy(colour->chromaticities, given.xy, sizeof given.xy);
    return true;
}

colour_matrix colour_matrix_to_srgb(const pxw_colour *colour)
{
    const primaries from = colour_primaries(colour);
    return matrix_between(from.xy, srgb_primaries.xy);
}

bool colour_has_srgb_primaries(const pxw_colour *colour)
{
    return recognise(colour_primaries(colour)) == known_primaries;
}

uint8_t colour_primaries_code(const pxw_colour *colour)
{
    const struct known_primaries *known = recognise(colour_primaries(colour));
    return known ? known->code : 0;
}

bool colours_are_equal(const pxw_colour *a, const pxw_colour *b)
{
    return a->transfer == b->transfer && a->power == b->power && a->peak == b->peak &&
           are_within(a->chromaticities, b->chromaticities, 0) &&
           a->profile_size == b->profile_size &&
           (a->profile_size == 0 || memcmp(a->profile, b->profile, a->profile_size) == 0);
}

pxw_status colour_check(const pxw_colour *colour, fault *fault)
{
    bool has_power = colour->power >= LEAST_POWER && colour->power <= MOST_POWER;
    const char *wrong = (unsigned)colour->transfer > PXW_TRANSFER_PROFILE      ? "transfer"
                        : colour->transfer == PXW_TRANSFER_POWER && !has_power ? "power"
                        : !(colour->peak >= 0 && colour->peak <= PQ_PEAK)      ? "peak"
                        : !span_colours(colour_primaries(colour))              ? "chromaticities"
                        : colour->profile_size && !colour->profile             ? "profile_size"
                                                                               : NULL;
    return wrong ? REFUSE(fault, "colour: %s is out of range", wrong) : PXW_OK;
}

const char *pxw_colour_name(const pxw_colour *colour, char name[PXW_COLOUR_NAME_SIZE])
{
    if (!colour || !name)
        return NULL;
    const struct known_primaries *known = recognise(colour_primaries(colour));
    const char *primaries = known ? known->name : "custom RGB";
    const size_t size = PXW_COLOUR_NAME_SIZE;
    (void)snprintf(name, size, "numbers");
    switch (colour->transfer) {
    case PXW_TRANSFER_NONE:
        break;
    case PXW_TRANSFER_SRGB:
        (void)snprintf(name, size, "%s", primaries);
        break;
    case PXW_TRANSFER_LINEAR:
        (void)snprintf(name, size, "linear %s", primaries);
        break;
    case PXW_TRANSFER_POWER:
        (void)snprintf(name, size, "%s with gamma %.3g", primaries, (double)colour->power);
        break;
    case PXW_TRANSFER_PQ:
    case PXW_TRANSFER_HLG:
        (void)snprintf(name, size, "%s %s", primaries,
                       colour->transfer == PXW_TRANSFER_PQ ? "PQ" : "HLG");
        break;
    case PXW_TRANSFER_PROFILE:
        profile_name(colour, name);
        break;
    }
    return name;
}
