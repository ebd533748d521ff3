#include "io/formats/png/metadata.h"

#include "io/exif.h"
#include "io/formats/png/text.h"
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#define FIXED_POINT 100000.0 /* Of cHRM. */

static bool is(const uint8_t *name, const char *wanted)
{
    return memcmp(name, wanted, 4) == 0;
}

static bool is_text(const uint8_t *name)
{
    return is(name, "tEXt") || is(name, "zTXt") || is(name, "iTXt");
}

/* Viewers ignore these after the pixels, and at any other size. */
static void take_appearance(pxw_metadata *metadata, const uint8_t *name, const uint8_t *data,
                            size_t size)
{
    colour_space *colour = &metadata->colour;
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
    } else if (is(name, "pHYs") && size == 9) {
        metadata->resolution = resolution_of(big_endian(data, 4), big_endian(data + 4, 4),
                                             data[8] == PNG_RESOLUTION_METER);
    }
}

pxw_status png_metadata_read(reader *reader, png_metadata_scan *scan, const uint8_t name[4],
                             uint32_t size)
{
    if (!is(name, "eXIf") && !is_text(name) && (scan->past_pixels || size > 32))
        return PXW_OK;
    uint8_t *data = malloc((size_t)size + 4);
    if (!data)
        return OUT_OF_MEMORY(reader->fault);
    pxw_status status = input_need(&reader->input, data, (size_t)size + 4, reader->fault);
    /* libpng warns of a wrong CRC when it comes by. */
    if (status == PXW_OK && crc32(crc32(0, name, 4), data, size) == big_endian(data + size, 4)) {
        if (is(name, "eXIf"))
            status = metadata_add_exif(&reader->metadata, data, size, reader->fault);
        else if (is_text(name))
            status = png_text_read(reader, scan, (char)name[0], (blob){data, size});
        else
            take_appearance(&reader->metadata, name, data, size);
    }
    free(data);
    return status;
}

void png_metadata_finish(reader *reader, png_metadata_scan *scan)
{
    pxw_metadata *metadata = &reader->metadata;
    metadata->xmp = scan->from_text.xmp;
    if (metadata->exif.bytes)
        free(scan->from_text.exif.bytes);
    else
        metadata->exif = scan->from_text.exif;
    reader->orientation = exif_apply(metadata, !reader->params.no_orient);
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

static void write_colour(png_structp png, const colour_space *colour, bool has_profile)
{
    uint8_t data[32];
    if (colour->has_code_points)
        put_chunk(png, "cICP", colour->code_points, sizeof colour->code_points);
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

void png_metadata_write(png_structp png, const pxw_metadata *metadata)
{
    write_colour(png, &metadata->colour, metadata->profile.size > 0);
    uint8_t data[9] = {[8] = metadata->resolution.per_metre};
    if (store_rounded(data, metadata->resolution.x, 1) &&
        store_rounded(data + 4, metadata->resolution.y, 1))
        put_chunk(png, "pHYs", data, sizeof data);
    if (metadata->exif.size)
        put_chunk(png, "eXIf", metadata->exif.bytes, metadata->exif.size);
    if (metadata->xmp.size) {
        static const uint8_t start[] = XMP_KEYWORD "\0\0\0\0"; /* Not compressed; in no language. */
        png_write_chunk_start(png, (png_const_bytep) "iTXt",
                              (png_uint_32)(sizeof start + metadata->xmp.size));
        png_write_chunk_data(png, start, sizeof start);
        png_write_chunk_data(png, metadata->xmp.bytes, metadata->xmp.size);
        png_write_chunk_end(png);
    }
}
