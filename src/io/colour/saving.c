#include "io/colour/saving.h"

#include "io/colour/conversion.h"

void colour_take_alpha(writer *writer, const encoder *encoder, pxw_image *view)
{
    const pxw_save_params *params = &writer->params;
    /* A view that the caller made for the input's pixels may never have been told their kind. */
    bool inherits = !view->alpha && params->metadata && !params->colour;
    writer->alpha = !has_alpha(view->channels) ? PXW_ALPHA_STRAIGHT
                    : inherits                 ? params->metadata->alpha
                                               : view->alpha;
    view->alpha = PXW_ALPHA_STRAIGHT;
    if (writer->alpha != PXW_ALPHA_NONE || encoder->holds_any_alpha)
        return;
    view->channel[--view->channels] = (pxw_channel){0};
    writer->alpha = PXW_ALPHA_STRAIGHT;
    writer->loss = "a band that is not alpha";
    warnings_add(writer->warnings,
                 "a band that is not alpha was left out, since %s has no place "
                 "for it",
                 pxw_format_name(writer->params.format));
}

static pxw_colour colour_of_image(const pxw_save_params *params, int32_t channels)
{
    const pxw_metadata *metadata = params->metadata;
    if (params->colour)
        return *params->colour;
    bool is_inputs = metadata && params->profile == metadata->profile.bytes;
    if (!is_inputs && params->profile &&
        profile_fits(params->profile, params->profile_size, channels))
        return (pxw_colour){PXW_TRANSFER_PROFILE, .profile = params->profile,
                            .profile_size = params->profile_size};
    return metadata && !params->drop_colour_space ? metadata->colour : (pxw_colour){0};
}

static bool can_say(colour_support support, const pxw_colour *colour, const pxw_image *stored)
{
    bool is_light = colour->transfer == PXW_TRANSFER_LINEAR;
    switch (support) {
    case HOLDS_NUMBERS:
        return true;
    case HOLDS_SRGB:
        return colour_is_plain_srgb(colour);
    case HOLDS_SRGB_LIGHT:
        return is_light && colour_has_srgb_primaries(colour);
    case HOLDS_ANY_LIGHT:
        return is_light;
    case HOLDS_PROFILE:
    case HOLDS_PROFILE_OR_HDR:
        break;
    }
    if (colour_is_hdr(colour))
        return support == HOLDS_PROFILE_OR_HDR && colour_primaries_code(colour);
    return colour->transfer != PXW_TRANSFER_PROFILE ||
           profile_fits(colour->profile, colour->profile_size, stored->channels);
}

static pxw_transfer transfer_to_give(colour_support support, const pxw_colour *colour,
                                     const pxw_image *stored)
{
    bool has_floats = type_is_float(stored->type);
    bool is_light = colour->transfer == PXW_TRANSFER_LINEAR;
    /* Integers could be tagged as light, but have too few dark levels for it. */
    if (can_say(support, colour, stored) && (has_floats || !is_light))
        return PXW_TRANSFER_NONE;
    bool wants_light = support == HOLDS_SRGB_LIGHT || support == HOLDS_ANY_LIGHT ||
                       (has_floats && colour_is_hdr(colour));
    return wants_light ? PXW_TRANSFER_LINEAR : PXW_TRANSFER_SRGB;
}

pxw_status colour_choose(writer *writer, const encoder *encoder, const pxw_image *view,
                         const pxw_image *stored)
{
    const pxw_save_params *params = &writer->params;
    pxw_colour colour = writer->colour = colour_of_image(params, stored->channels);
    bool premultiplied = writer->alpha == PXW_ALPHA_PREMULTIPLIED;
    /* A view that has nothing but its kind of alpha to describe it is taken at its word. */
    bool has_only_alpha = premultiplied && !params->colour && !params->metadata;
    if (params->as_stored || encoder->colours == HOLDS_NUMBERS ||
        (!colour.transfer && !has_only_alpha))
        return PXW_OK;
    conversion_request request = {
        .from = colour,
        .to =
            colour.transfer ? transfer_to_give(encoder->colours, &colour, stored) : colour.transfer,
        .from_type = view->type,
        .to_type = stored->type,
        .channels = view->channels,
        .from_premultiplied = premultiplied,
        .to_premultiplied = encoder->holds_any_alpha ? premultiplied : encoder->premultiplied};
    if (request.to)
        writer->colour = (pxw_colour){.transfer = request.to};
    if (writer->alpha != PXW_ALPHA_NONE)
        writer->alpha = request.to_premultiplied ? PXW_ALPHA_PREMULTIPLIED : PXW_ALPHA_STRAIGHT;
    return conversion_make(request, &writer->conversion, writer->warnings, writer->fault);
}

static colour_tags tags_of(const pxw_colour *colour)
{
    if (colour_is_hdr(colour))
        return (colour_tags){
            .has_code_points = true,
            .code_points = {colour_primaries_code(colour),
                            colour->transfer == PXW_TRANSFER_PQ ? PQ_CODE : HLG_CODE, 0, 1},
            .content_peak = colour->peak};
    return (colour_tags){0};
}

pxw_status colour_tag(writer *writer, const encoder *encoder, const pxw_image *stored)
{
    const pxw_colour *colour = &writer->colour;
    const pxw_save_params *params = &writer->params;
    pxw_metadata *saved = &writer->metadata;
    saved->alpha = writer->alpha;
    /* In the input's own words, if they still hold. Only PNG has all of those. */
    bool repeats =
        saved->tags_hold && !params->drop_colour_space && colours_are_equal(colour, &saved->colour);
    if (!repeats)
        saved->tags =
            can_say(encoder->colours, colour, stored) ? tags_of(colour) : (colour_tags){0};
    if (!repeats || saved->origin.format != params->format)
        saved->profile = (blob){(uint8_t *)colour->profile, colour->profile_size};
    bool fits = profile_fits(saved->profile.bytes, saved->profile.size, stored->channels);
    saved->profile.size = fits ? profile_stated_size(saved->profile.bytes) : 0;

    if (encoder->colours == HOLDS_ANY_LIGHT && !colour_has_srgb_primaries(colour)) {
        saved->tags.has_chromaticities = true;
        memcpy(saved->tags.chromaticities, colour->chromaticities, sizeof colour->chromaticities);
    }
    bool is_said = fits || (encoder->colours == HOLDS_PROFILE_OR_HDR && repeats &&
                            colour->transfer != PXW_TRANSFER_LINEAR);
    bool takes_profile =
        encoder->colours == HOLDS_PROFILE || encoder->colours == HOLDS_PROFILE_OR_HDR;
    bool needs_one = colour->transfer == PXW_TRANSFER_LINEAR ||
                     colour->transfer == PXW_TRANSFER_POWER ||
                     (colour->transfer == PXW_TRANSFER_SRGB && stored->channels >= 3 &&
                      !colour_has_srgb_primaries(colour));
    if (is_said || !takes_profile || !needs_one)
        return PXW_OK;
    blob *made = &writer->own_profile;
    TRY(profile_make(colour, stored->channels < 3 ? 1 : 3, &made->bytes, &made->size,
                     writer->fault));
    saved->profile = *made;
    return PXW_OK;
}

void colour_warn_of_alpha(writer *writer, const encoder *encoder, const pxw_image *view)
{
    const pxw_save_params *params = &writer->params;
    const char *name = pxw_format_name(params->format);
    if ((params->metadata || params->colour) && !encoder->holds_any_alpha &&
        (writer->alpha == PXW_ALPHA_PREMULTIPLIED) != encoder->premultiplied &&
        rows_partly_transparent(view))
        warnings_add(writer->warnings,
                     "partly transparent pixels will look different: colours are multiplied by "
                     "alpha in %s but not in %s, and were passed on unchanged",
                     encoder->premultiplied ? name : "the input",
                     encoder->premultiplied ? "the input" : name);
}
