#include "io/colour/loading.h"

#include "io/colour/conversion.h"
#include "pixel/hdr.h"

static const pxw_colour srgb = {.transfer = PXW_TRANSFER_SRGB};

static pxw_colour from_code_points(reader *reader)
{
    const colour_tags *tags = &reader->metadata.tags;
    const uint8_t *code = tags->code_points;
    pxw_colour colour;
    if (!pxw_colour_from_code_points(code[0], code[1], &colour) || code[2] != 0 || code[3] != 1)
        warnings_add(reader->warnings,
                     "its colour space, of the code points %d/%d/%d/%d, is not known in full",
                     code[0], code[1], code[2], code[3]);
    if (colour.transfer == PXW_TRANSFER_PQ)
        colour.peak = fminf(stated_peak(tags), PQ_PEAK);
    return colour;
}

static bool holds_light(const reader *reader)
{
    return reader->format == PXW_FORMAT_EXR || reader->format == PXW_FORMAT_HDR;
}

static pxw_colour from_gamma_and_chromaticities(reader *reader)
{
    const colour_tags *tags = &reader->metadata.tags;
    pxw_colour colour = {.transfer = holds_light(reader) ? PXW_TRANSFER_LINEAR : PXW_TRANSFER_SRGB};
    float power = tags->gamma ? GAMMA_UNITS / (float)tags->gamma : 0;
    bool has_power = power >= LEAST_POWER && power <= MOST_POWER;
    if (has_power)
        colour = (pxw_colour){.transfer = PXW_TRANSFER_POWER, .power = power};
    primaries stated;
    memcpy(stated.xy, tags->chromaticities, sizeof stated.xy);
    if ((tags->has_chromaticities && !colour_set_primaries(&colour, stated)) ||
        (tags->gamma && !has_power))
        warnings_add(reader->warnings,
                     "its gamma or chromaticities make no sense, and were ignored");
    colour_settle_power(&colour);
    return colour;
}

/* Unless a profile or code points say otherwise. */
static bool holds_numbers(const reader *reader)
{
    return reader->stored.channels < 3 || reader->metadata.tags.are_bands ||
           reader->format == PXW_FORMAT_NPY ||
           (type_is_float(reader->stored.type) && !holds_light(reader));
}

/* It is read now only where that decides between a picture and numbers. */
static pxw_status from_profile(reader *reader, pxw_colour *colour)
{
    blob icc = reader->metadata.profile;
    *colour = (pxw_colour){PXW_TRANSFER_PROFILE, .profile = icc.bytes, .profile_size = icc.size};
    if (!holds_numbers(reader))
        return PXW_OK;
    profile *opened;
    TRY(profile_open(icc.bytes, icc.size, &opened, reader->warnings, reader->fault));
    pxw_colour light = *colour;
    light.transfer = PXW_TRANSFER_LINEAR;
    /* A linear profile is how a TIFF of floats says that it holds light. */
    if (!opened)
        *colour = (pxw_colour){0};
    else if (type_is_float(reader->stored.type) && profile_has_curves(opened, &light) &&
             profile_is_linear(opened))
        *colour = light;
    profile_close(opened);
    return PXW_OK;
}

/* In PNG's order of precedence. */
static pxw_status from_file(reader *reader, pxw_colour *colour)
{
    const pxw_metadata *metadata = &reader->metadata;
    bool has_profile =
        profile_fits(metadata->profile.bytes, metadata->profile.size, reader->stored.channels);
    if (metadata->profile.size && !has_profile)
        warnings_add(reader->warnings, UNUSABLE_PROFILE);
    if (metadata->tags.has_code_points)
        *colour = from_code_points(reader);
    else if (has_profile)
        return from_profile(reader, colour);
    else if (holds_numbers(reader))
        *colour = (pxw_colour){0};
    else
        *colour = metadata->tags.is_srgb ? srgb : from_gamma_and_chromaticities(reader);
    return PXW_OK;
}

pxw_status colour_describe(reader *reader)
{
    pxw_metadata *metadata = &reader->metadata;
    const pxw_colour *given = &reader->params.colour;
    if (given->transfer)
        metadata->colour = *given;
    else
        TRY(from_file(reader, &metadata->colour));
    metadata->tags_hold = !given->transfer;
    reader->to_convert = (pxw_colour){0};
    if (reader->params.srgb && metadata->colour.transfer &&
        !colour_is_plain_srgb(&metadata->colour)) {
        reader->to_convert = metadata->colour;
        metadata->colour = srgb;
        metadata->tags_hold = false;
    }
    return PXW_OK;
}

/* In the file's own type and channels, so that a narrower view is rounded only once. */
static pxw_status read_and_convert(reader *reader, row_sink *sink, const conversion *conversion)
{
    pxw_image whole = reader->stored;
    TRY(with_error_of(reader->fault, reader->context,
                      pxw_image_allocate(reader->context, &whole, PXW_INTERLEAVED)));
    row_sink first =
        row_sink_make(reader->context, reader->fault, &whole, &reader->stored, (orientation){0});
    first.counted = sink->counted;
    sink->counted = NULL;
    pxw_status status = reader->decoder->read_pixels(reader, &first);
    if (status == PXW_OK)
        status = row_sink_flush(&first);
    if (status == PXW_OK) {
        conversion_run(conversion, &whole, &whole);
        status = row_sink_put(sink, &whole, 0, 0);
    }
    row_sink_free(&first);
    pxw_image_free(reader->context, &whole);
    return status;
}

pxw_status colour_read_pixels(reader *reader, row_sink *sink)
{
    const pxw_image *stored = &reader->stored;
    pxw_alpha alpha = reader->view_alpha ? reader->view_alpha : reader->metadata.alpha;
    bool premultiplied = alpha == PXW_ALPHA_PREMULTIPLIED;
    conversion *conversion = NULL;
    if (reader->to_convert.transfer)
        TRY(conversion_make((conversion_request){reader->to_convert, PXW_TRANSFER_SRGB,
                                                 stored->type, stored->type, stored->channels,
                                                 premultiplied, premultiplied},
                            &conversion, reader->warnings, reader->fault));
    pxw_status status = conversion ? read_and_convert(reader, sink, conversion)
                                   : reader->decoder->read_pixels(reader, sink);
    conversion_free(conversion);
    return status;
}
