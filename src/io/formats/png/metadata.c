#include "io/formats/png/metadata.h"

#include "io/exif.h"
#include "io/formats/png/text.h"
#include <stdlib.h>
#include <zlib.h>

#define FIXED_POINT 100000.0 /* Of cHRM. */
#define OTHER_CHUNK "a chunk that is not carried"

static bool is(const uint8_t *name, const char *wanted)
{
    return memcmp(name, wanted, 4) == 0;
}

static bool is_text(const uint8_t *name)
{
    return is(name, "tEXt") || is(name, "zTXt") || is(name, "iTXt");
}

/* Viewers ignore these after the pixels, and at any other size. Returns whether it is one, and is
 * carried whole. */
static bool take_appearance(pxw_metadata *metadata, const uint8_t *name, const uint8_t *data,
                            size_t size)
{
    colour_tags *colour = &metadata->tags;
    if (is(name, "gAMA") && size == 4) {
        colour->gamma = big_endian(data, 4);
    } else if (is(name, "cHRM") && size == 32) {
        colour->has_chromaticities = true;
        for (size_t i = 0; i < 8; i++)
            colour->chromaticities[i / 2][i % 2] = big_endian(data + 4 * i, 4) / FIXED_POINT;
    } else if (is(name, "sRGB") && size == 1) {
        colour->is_srgb = true;
        colour->srgb_intent = data[0];
    } else if (is(name, "cICP") && size == 4) {
        colour->has_code_points = true;
        memcpy(colour->code_points, data, 4);
    } else if (is(name, "cLLI") && size == 8) {
        colour->content_peak = (float)big_endian(data, 4) / LUMINANCE_UNITS;
        return big_endian(data + 4, 4) == 0; /* An edit changes the mean, so it is not carried. */
    } else if (is(name, "mDCV") && size == 24) {
        colour->display_peak = (float)big_endian(data + MASTERING_PEAK_AT, 4) / LUMINANCE_UNITS;
        return false;
    } else if (is(name, "pHYs") && size == 9) {
        metadata->resolution = resolution_of(big_endian(data, 4), big_endian(data + 4, 4),
                                             data[8] == PNG_RESOLUTION_METER);
    } else {
        return false;
    }
    return true;
}

/* Returns whether it tells no more than how the pixels are stored. */
static bool take_storage(png_metadata_scan *scan, const uint8_t *name, const uint8_t *data,
                         size_t size)
{
    if (is(name, "IHDR") && size == 13) {
        scan->depth = data[8];
        scan->kind = data[9];
    } else if (is(name, "PLTE") && size <= sizeof scan->palette) {
        memcpy(scan->palette, data, size);
    } else if (is(name, "sBIT")) {
        for (size_t i = 0; i < size; i++)
            if (data[i] != (scan->kind == PNG_COLOR_TYPE_PALETTE ? 8 : scan->depth))
                return false;
    } else {
        /* Apple's iDOT says where threads may start to decode. */
        return is(name, "tRNS") || is(name, "hIST") || is(name, "iDOT");
    }
    return true;
}

/* The chunk's form depends on the pixels', so its note has three samples of 16 bits. */
static pxw_status take_background(reader *reader, const png_metadata_scan *scan,
                                  const uint8_t *data, size_t size)
{
    uint16_t rgb[3];
    for (size_t c = 0; c < 3; c++)
        rgb[c] = (uint16_t)(size == 1 ? scan->palette[3 * (size_t)*data + c] * 257U
                                      : big_endian(data + 2 * c % size, 2) * UINT16_MAX /
                                            ((1U << scan->depth) - 1));
    return metadata_add_note(&reader->metadata, png_label("bKGD"), rgb, sizeof rgb, reader->fault);
}

static pxw_status take_chunk(reader *reader, png_metadata_scan *scan, const uint8_t *name,
                             uint8_t *data, size_t size)
{
    pxw_metadata *metadata = &reader->metadata;
    if (is(name, "eXIf"))
        return metadata_add_exif(metadata, data, size, reader->fault);
    if (is_text(name))
        return png_text_read(reader, scan, name, (blob){data, size});
    bool is_background = is(name, "bKGD") && (size == 1 || size == 2 || size == 6) && scan->depth;
    if (is_background || is(name, "tIME")) {
        TRY(is_background
                ? take_background(reader, scan, data, size)
                : metadata_add_note(metadata, png_label(name), data, size, reader->fault));
        metadata->last_note->is_optional = true;
    } else if (scan->past_pixels || !(take_appearance(metadata, name, data, size) ||
                                      take_storage(scan, name, data, size))) {
        reader_pass_over(reader, OTHER_CHUNK);
    }
    return PXW_OK;
}

pxw_status png_metadata_read(reader *reader, png_metadata_scan *scan, const uint8_t name[4],
                             uint32_t size)
{
    scan->has_profile |= is(name, "iCCP");
    if (is(name, "IDAT") || is(name, "iCCP"))
        return PXW_OK;
    if (!is(name, "eXIf") && !is_text(name) && size > sizeof scan->palette) {
        reader_pass_over(reader, OTHER_CHUNK);
        return PXW_OK;
    }
    uint8_t *data = malloc((size_t)size + 4);
    if (!data)
        return OUT_OF_MEMORY(reader->fault);
    pxw_status status = input_need(&reader->input, data, (size_t)size + 4, reader->fault);
    /* libpng warns of a wrong CRC when it comes by. */
    if (status == PXW_OK && crc32(crc32(0, name, 4), data, size) == big_endian(data + size, 4))
        status = take_chunk(reader, scan, name, data, size);
    else
        reader_pass_over(reader, "a damaged chunk");
    free(data);
    return status;
}

pxw_status png_metadata_finish(reader *reader, png_metadata_scan *scan)
{
    pxw_metadata *metadata = &reader->metadata, *from_text = &scan->from_text;
    pxw_status status = metadata_add(metadata, &metadata->exif, from_text->exif.bytes,
                                     from_text->exif.size, reader->fault);
    if (status == PXW_OK)
        status = metadata_add(metadata, &metadata->xmp, from_text->xmp.bytes, from_text->xmp.size,
                              reader->fault);
    if (from_text->left_out || from_text->origin.uncarried)
        metadata->left_out = "EXIF or XMP text that is damaged or repeated";
    metadata_free(from_text);
    reader->orientation = exif_apply(metadata, !reader->params.no_orient);
    return status;
}

static void put_chunk(png_structp png, const char *name, const uint8_t *data, size_t size)
{
    png_write_chunk(png, (png_const_bytep)name, data, size);
}

/* Returns whether PNG can hold it. */
static bool store_rounded(uint8_t *bytes, double value, double least)
{
    bool fits = rint(value) >= least && value <= PNG_UINT_31_MAX;
    png_save_uint_32(bytes, fits ? (png_uint_32)rint(value) : 0);
    return fits;
}

static void write_colour(png_structp png, const colour_tags *colour, bool has_profile)
{
    uint8_t data[32] = {0};
    if (colour->has_code_points)
        put_chunk(png, "cICP", colour->code_points, sizeof colour->code_points);
    if (store_rounded(data, stated_peak(colour) * LUMINANCE_UNITS, 1))
        put_chunk(png, "cLLI", data, 8);
    if (colour->is_srgb && !has_profile)
        put_chunk(png, "sRGB", &colour->srgb_intent, 1);
    if (store_rounded(data, colour->gamma, 1))
        put_chunk(png, "gAMA", data, 4);
    bool fits = colour->has_chromaticities;
    for (size_t i = 0; i < 8; i++)
        fits &= store_rounded(data + 4 * i, colour->chromaticities[i / 2][i % 2] * FIXED_POINT, 0);
    if (fits)
        put_chunk(png, "cHRM", data, 32);
}

static void write_background(png_structp png, const note *note, const pxw_image *shape)
{
    uint16_t rgb[3];
    uint8_t data[sizeof rgb];
    memcpy(rgb, note->bytes, sizeof rgb);
    if (shape->channels < 3)
        rgb[0] = (uint16_t)((rgb[0] + rgb[1] + rgb[2]) / 3);
    for (size_t c = 0; c < 3; c++)
        png_save_uint_16(data + 2 * c, shape->type == PXW_U8 ? (rgb[c] + 128U) / 257 : rgb[c]);
    put_chunk(png, "bKGD", data, shape->channels < 3 ? 2 : sizeof data);
}

void png_metadata_write(png_structp png, const pxw_metadata *metadata, const pxw_image *shape)
{
    write_colour(png, &metadata->tags, metadata->profile.size > 0);
    uint8_t data[9] = {[8] = metadata->resolution.per_metre};
    if (store_rounded(data, metadata->resolution.x, 1) &&
        store_rounded(data + 4, metadata->resolution.y, 1))
        put_chunk(png, "pHYs", data, sizeof data);
    if (metadata->exif.size)
        put_chunk(png, "eXIf", metadata->exif.bytes, metadata->exif.size);
    png_text_write(png, metadata);
    for (const note *note = metadata->notes; note; note = note->next) {
        /* ImageMagick repeats EXIF as text. */
        bool untrue =
            metadata->origin.turned && HAS_PREFIX(note->bytes, note->size, "exif:Orientation");
        if (note->label == png_label("bKGD"))
            write_background(png, note, shape);
        else if (!untrue)
            put_chunk(png, (const char *)&note->label, note->bytes, note->size);
    }
}
