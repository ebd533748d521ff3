#include "io/colour/stages.h"
#include "io/rows.h"
#include "pixel/hdr.h"
#include <stdlib.h>

#define PROBE_LEVELS 6 /* Of each channel, in a cube of colours. */
#define PROBE_PIXELS (256 + PROBE_LEVELS * PROBE_LEVELS * PROBE_LEVELS)

typedef struct channel_curve {
    const pxw_colour *colour;
    const profile *profile;
    int channel;
} channel_curve;

static float decoded(const void *user, float share)
{
    const channel_curve *curve = user;
    switch (curve->colour->transfer) {
    case PXW_TRANSFER_SRGB:
        return srgb_decode(share);
    case PXW_TRANSFER_POWER:
        return power_or_zero(share, curve->colour->power);
    case PXW_TRANSFER_PQ:
        return pq_decode(share);
    case PXW_TRANSFER_HLG:
        return hlg_decode(share);
    case PXW_TRANSFER_PROFILE:
        return profile_decode(curve->profile, curve->channel, share);
    case PXW_TRANSFER_NONE:
    case PXW_TRANSFER_LINEAR:
        break;
    }
    return share;
}

static float encoded(const void *unused, float light)
{
    return (void)unused, srgb_encode(light);
}

static float gain_of_hlg(const void *unused, float luminance)
{
    return (void)unused, hlg_gain(luminance);
}

static float gain_of_tone_map(const void *peak, float light)
{
    /* No knee is lower, and the curve is costly. */
    const float always_kept = 0.1F;
    return light < always_kept ? 1 : tone_map(light, *(const float *)peak) / light;
}

static void prepare_decoding(conversion *made, const conversion_request *request)
{
    uint32_t full = type_full_scale(request->from_type);
    bool is_profile = request->from.transfer == PXW_TRANSFER_PROFILE;
    made->curves = is_profile && !profile_has_one_curve(made->profile) ? 3 : 1;
    for (int c = 0; c < made->curves; c++) {
        channel_curve curve = {&request->from, made->profile, c};
        bool exactly = made->does.looks_up && full == UINT8_MAX;
        if (!exactly)
            polyline_fill(&made->decoding[c], decoded, &curve);
        for (uint32_t value = 0; made->does.looks_up && value <= full; value++) {
            float share = (float)value / (float)full;
            made->light_of[c][value] =
                exactly ? decoded(&curve, share) : polyline_at(&made->decoding[c], share);
        }
    }
}

static void prepare_tone_map(conversion *made, float peak)
{
    polyline_fill(&made->tone_gain, gain_of_tone_map, &peak);
    uint32_t last_flat = 0;
    while (made->tone_gain.segment[last_flat + 1].slope == 0)
        last_flat++;
    made->knee = segment_end(last_flat);
}

static float peak_of(const pxw_colour *colour)
{
    bool stated = colour->transfer == PXW_TRANSFER_PQ && colour->peak > 0;
    return (stated ? colour->peak : USUAL_PEAK) / DIFFUSE_WHITE;
}

static stages choose_stages(const conversion_request *request, bool applies_profile)
{
    const pxw_colour *from = &request->from;
    bool recolours = request->to != PXW_TRANSFER_NONE;
    stages does = {.applies_profile = recolours && applies_profile,
                   .decodes = recolours && from->transfer != PXW_TRANSFER_LINEAR,
                   .mixes = recolours && request->channels >= 3 && !colour_has_srgb_primaries(from),
                   .shows_hlg = recolours && from->transfer == PXW_TRANSFER_HLG,
                   .maps_tones =
                       request->to == PXW_TRANSFER_SRGB && colour_is_hdr(from) && peak_of(from) > 1,
                   .encodes = request->to == PXW_TRANSFER_SRGB};
    /* A matrix alone gives the same on either kind, and so keeps the light of clear pixels. */
    bool weighs =
        has_alpha(request->channels) &&
        (does.decodes || does.encodes || request->from_premultiplied != request->to_premultiplied);
    does.divides = weighs && request->from_premultiplied;
    does.multiplies = weighs && request->to_premultiplied;
    does.looks_up = does.decodes && !type_is_float(request->from_type) && !does.divides &&
                    !does.applies_profile;
    does.looks_up_bytes = does.encodes && request->to_type == PXW_U8 && !does.multiplies;
    return does;
}

static void prepare(conversion *made, const conversion_request *request, bool applies_profile)
{
    stages does = made->does = choose_stages(request, applies_profile);
    colour_matrix matrix = colour_matrix_to_srgb(&request->from);
    colour_matrix to_xyz = matrix_to_xyz(srgb_primaries.xy);
    for (int c = 0; c < 3; c++) {
        made->luminance[c] = (float)to_xyz.at[1][c];
        for (int k = 0; k < 3; k++)
            made->matrix[c][k] = (float)matrix.at[c][k];
    }
    if (does.decodes)
        prepare_decoding(made, request);
    if (does.shows_hlg)
        polyline_fill(&made->hlg_gain, gain_of_hlg, NULL);
    if (does.maps_tones)
        prepare_tone_map(made, peak_of(&request->from));
    if (does.encodes)
        polyline_fill(&made->encoding, encoded, NULL);
    for (int step = 0; does.looks_up_bytes && step <= LIGHT_STEPS; step++)
        made->byte_of[step] = (uint8_t)float_to_integer(
            polyline_at(&made->encoding, (float)step / LIGHT_STEPS) * UINT8_MAX, UINT8_MAX);
}

/* Tries every gray, and a cube of colours unless the pixels are gray. */
static bool is_srgb_within_a_level(conversion *room, const conversion_request *request,
                                   bool applies_profile)
{
    uint8_t before[PROBE_PIXELS][3], after[PROBE_PIXELS][3];
    pxw_image shape = {.width = request->channels < 3 ? 256 : PROBE_PIXELS,
                       .height = 1,
                       .channels = 3,
                       .type = PXW_U8};
    for (int i = 0; i < shape.width; i++)
        for (int c = 0, rest = i; c < 3; c++, rest /= PROBE_LEVELS)
            before[i][c] = (uint8_t)(i < 256 ? i : rest % PROBE_LEVELS * 255 / (PROBE_LEVELS - 1));
    prepare(room,
            &(conversion_request){request->from, PXW_TRANSFER_SRGB, PXW_U8, PXW_U8, .channels = 3},
            applies_profile);
    pxw_image from = rows_dense(before, &shape), to = rows_dense(after, &shape);
    conversion_run(room, &from, &to);
    bool near = true;
    for (int i = 0; i < 3 * shape.width; i++)
        near &= abs(before[i / 3][i % 3] - after[i / 3][i % 3]) <= 1;
    return near;
}

static bool changes_nothing(conversion_request *request)
{
    const pxw_colour *from = &request->from;
    if (from->transfer == request->to && colour_has_srgb_primaries(from))
        request->to = PXW_TRANSFER_NONE;
    return request->to == PXW_TRANSFER_NONE &&
           (!has_alpha(request->channels) ||
            request->from_premultiplied == request->to_premultiplied);
}

pxw_status conversion_make(conversion_request request, conversion **made, warnings *warnings,
                           fault *fault)
{
    const pxw_colour srgb = {.transfer = PXW_TRANSFER_SRGB};
    pxw_colour *from = &request.from;
    *made = NULL;
    if (changes_nothing(&request))
        return PXW_OK;
    /* Not zeroed, since most of its tables are never touched. */
    conversion *room = malloc(sizeof *room);
    if (!room)
        return OUT_OF_MEMORY(fault);
    room->profile = NULL;
    pxw_status status = PXW_OK;
    if (request.to && from->transfer == PXW_TRANSFER_PROFILE) {
        bool fits = profile_channels(from->profile, from->profile_size) != INK_CHANNELS;
        status = profile_open(from->profile, fits ? from->profile_size : 0, &room->profile,
                              warnings, fault);
        if (!room->profile || !profile_has_curves(room->profile, from))
            *from = srgb;
    }
    bool applies_profile = room->profile && from->transfer != PXW_TRANSFER_PROFILE;
    if (request.to == PXW_TRANSFER_SRGB && !colour_is_hdr(from) &&
        is_srgb_within_a_level(room, &request, applies_profile)) {
        *from = srgb;
        applies_profile = false;
    }
    if (status != PXW_OK || (!applies_profile && changes_nothing(&request))) {
        conversion_free(room);
        return status;
    }
    prepare(room, &request, applies_profile);
    *made = room;
    return PXW_OK;
}

void conversion_free(conversion *conversion)
{
    if (conversion)
        profile_close(conversion->profile);
    free(conversion);
}
