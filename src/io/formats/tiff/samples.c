#include "io/formats/tiff/samples.h"

#include "base/sizes.h"
#include "io/colour/inks.h"
#include <string.h>

static pxw_status choose_type(reader *reader, TIFF *tiff, tiff_samples *samples)
{
    int bits = samples->bits;
    uint16_t format;
    libtiff.TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLEFORMAT, &format);
    bool is_float = format == SAMPLEFORMAT_IEEEFP;
    bool is_unsigned = format == SAMPLEFORMAT_UINT || format == SAMPLEFORMAT_VOID;
    samples->is_signed = format == SAMPLEFORMAT_INT;
    bool known = is_float      ? bits == 16 || bits == 32 || bits == 64
                 : is_unsigned ? (bits >= 1 && bits <= 16) || bits == 32
                               : samples->is_signed && (bits == 8 || bits == 16 || bits == 32);
    if (!known)
        return UNSUPPORTED(reader, "TIFF with %d-bit %s is not supported", bits,
                           is_float             ? "floats"
                           : is_unsigned        ? "integers"
                           : samples->is_signed ? "signed integers"
                                                : "complex numbers");
    samples->to_floats = samples->is_signed || (is_unsigned && bits == 32);
    reader->stored.type = is_float && bits == 16           ? PXW_F16
                          : is_float || samples->to_floats ? PXW_F32
                          : bits > 8                       ? PXW_U16
                                                           : PXW_U8;
    if (bits == 64)
        reader_warn_of_float64(reader);
    if (samples->to_floats)
        reader_pass_over(reader, samples->is_signed ? "signed samples" : "32-bit integers");
    else if (bits > 8 && bits < 16)
        reader_pass_over(reader, "samples that were stretched to 16 bits");
    return PXW_OK;
}

/* Three channels are taken for RGB, whatever they are. */
static void describe_extras(reader *reader, TIFF *tiff, const tiff_samples *samples, int stored)
{
    uint16_t count, *kinds;
    libtiff.TIFFGetFieldDefaulted(tiff, TIFFTAG_EXTRASAMPLES, &count, &kinds);
    int last = count - 1 - (stored - samples->count);
    if (has_alpha(reader->stored.channels) && last >= 0 &&
        reader->metadata.origin.names_extra_samples)
        reader->metadata.alpha = kinds[last] == EXTRASAMPLE_ASSOCALPHA    ? PXW_ALPHA_PREMULTIPLIED
                                 : kinds[last] == EXTRASAMPLE_UNSPECIFIED ? PXW_ALPHA_NONE
                                                                          : PXW_ALPHA_STRAIGHT;
    reader->metadata.tags.are_bands =
        samples->photometric == PHOTOMETRIC_MINISBLACK && samples->count > 2;
    if (reader->metadata.tags.are_bands)
        reader_pass_over(reader, "bands that are not colours");
    reader->metadata.origin.rearranged |= stored > samples->step || stored > samples->count;
    if (stored > samples->count) {
        warnings_add(reader->warnings, "only %d of its %d samples a pixel were read",
                     samples->count, stored);
        reader->unread = "more than four samples a pixel";
    }
}

static pxw_status use_palette(reader *reader, TIFF *tiff, tiff_samples *samples)
{
    uint16_t **palette = samples->palette;
    if (!libtiff.TIFFGetField(tiff, TIFFTAG_COLORMAP, &palette[0], &palette[1], &palette[2]))
        return DAMAGED(reader, "damaged TIFF: its palette is missing");
    /* Old programs wrote 8 bits where 16 belong. */
    for (int i = 0; i < 1 << samples->bits; i++)
        if ((palette[0][i] | palette[1][i] | palette[2][i]) > UINT8_MAX)
            samples->palette_shift = 8;
    reader_pass_over(reader, "the indices of a palette");
    reader->stored.channels = samples->count + 2;
    reader->stored.type = PXW_U8;
    return PXW_OK;
}

static pxw_status use_inks(reader *reader, TIFF *tiff)
{
    uint16_t inks = INKSET_CMYK;
    libtiff.TIFFGetField(tiff, TIFFTAG_INKSET, &inks);
    if (inks != INKSET_CMYK)
        return UNSUPPORTED(reader, "TIFF with inks other than CMYK is not supported");
    reader->stored.channels = 3;
    return PXW_OK;
}

static void use_ycbcr(TIFF *tiff, tiff_samples *samples)
{
    uint16_t compression;
    libtiff.TIFFGetFieldDefaulted(tiff, TIFFTAG_COMPRESSION, &compression);
    samples->through_rgba = compression != COMPRESSION_JPEG || samples->planes > 1;
    if (!samples->through_rgba)
        libtiff.TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    samples->photometric = PHOTOMETRIC_RGB;
}

static pxw_status choose_channels(reader *reader, TIFF *tiff, tiff_samples *samples)
{
    int photometric = samples->photometric, count = samples->count;
    bool whole = !type_is_float(reader->stored.type);
    reader->stored.channels = count;
    if (photometric == PHOTOMETRIC_MINISBLACK || (photometric == PHOTOMETRIC_RGB && count >= 3) ||
        (photometric == PHOTOMETRIC_MINISWHITE && count <= 2 && !samples->to_floats))
        return PXW_OK;
    if (photometric == PHOTOMETRIC_PALETTE && whole && count <= 2)
        return use_palette(reader, tiff, samples);
    if (photometric == PHOTOMETRIC_SEPARATED && whole && count == 4)
        return use_inks(reader, tiff);
    if (photometric == PHOTOMETRIC_YCBCR && whole && samples->bits == 8 && count == 3) {
        use_ycbcr(tiff, samples);
        return PXW_OK;
    }
    return UNSUPPORTED(reader,
                       "TIFF of photometric kind %d with %d samples of %d bits is not supported",
                       photometric, count, samples->bits);
}

pxw_status tiff_samples_describe(reader *reader, TIFF *tiff, tiff_samples *samples)
{
    uint16_t arrangement, stored;
    libtiff.TIFFGetFieldDefaulted(tiff, TIFFTAG_BITSPERSAMPLE, &samples->bits);
    libtiff.TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLESPERPIXEL, &stored);
    samples->count = stored < 4 ? stored : 4;
    libtiff.TIFFGetFieldDefaulted(tiff, TIFFTAG_PLANARCONFIG, &arrangement);
    if (!libtiff.TIFFGetField(tiff, TIFFTAG_PHOTOMETRIC, &samples->photometric))
        samples->photometric = samples->count < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB;
    samples->planes = arrangement == PLANARCONFIG_SEPARATE ? samples->count : 1;
    samples->step = arrangement == PLANARCONFIG_SEPARATE ? 1 : stored;
    if (samples->photometric >= PHOTOMETRIC_CIELAB && samples->photometric <= PHOTOMETRIC_ITULAB)
        return UNSUPPORTED(reader, "TIFF in Lab is not supported");
    if (samples->photometric == PHOTOMETRIC_LOGL || samples->photometric == PHOTOMETRIC_LOGLUV)
        return UNSUPPORTED(reader, "TIFF in LogLuv is not supported");
    if (stored == 0)
        return DAMAGED(reader, "damaged TIFF: its pixels have no samples");
    TRY(choose_type(reader, tiff, samples));
    TRY(choose_channels(reader, tiff, samples));
    describe_extras(reader, tiff, samples, stored);
    samples->as_they_are =
        !samples->to_floats && samples->step <= samples->count &&
        samples->bits == 8 * type_size(reader->stored.type) &&
        (samples->photometric == PHOTOMETRIC_MINISBLACK || samples->photometric == PHOTOMETRIC_RGB);
    return PXW_OK;
}

/* Whole bytes are in the host's order by now; others are packed from the highest bit down. */
static inline uint32_t sample_at(const uint8_t *row, size_t index, size_t bits)
{
    if (bits == 8)
        return row[index];
    if (bits == 64) {
        double wide;
        memcpy(&wide, row + 8 * index, sizeof wide);
        return sample_narrow((float)wide, PXW_F32);
    }
    if (bits % 8 == 0)
        return little_endian(row + index * bits / 8, (int)bits / 8);
    size_t first = index * bits, end = first + bits;
    uint32_t around = 0;
    for (size_t at = first / 8; at < (end + 7) / 8; at++)
        around = around << 8 | row[at];
    return around >> (-end % 8) & ((1U << bits) - 1);
}

static inline uint32_t stretched(uint32_t value, uint32_t from, uint32_t to)
{
    return from == to ? value : (value * to + from / 2) / from;
}

static inline uint32_t as_float(tiff_samples *samples, uint32_t value)
{
    int64_t whole = !samples->is_signed   ? (int64_t)value
                    : samples->bits == 8  ? (int8_t)value
                    : samples->bits == 16 ? (int16_t)value
                                          : (int32_t)value;
    samples->lost_digits |= (int64_t)(float)whole != whole;
    return sample_narrow((float)whole, PXW_F32);
}

static inline void convert_pixel(tiff_samples *samples, pxw_type type, uint32_t *value)
{
    for (int c = 0; samples->to_floats && c < samples->count; c++)
        value[c] = as_float(samples, value[c]);
    bool inverted = samples->photometric == PHOTOMETRIC_MINISWHITE;
    if (type_is_float(type) || samples->bits > 16) {
        value[0] = inverted ? sample_narrow(1 - sample_widen(value[0], type), type) : value[0];
        return;
    }
    uint32_t index = value[0], full = type == PXW_U8 ? UINT8_MAX : UINT16_MAX;
    for (int c = 0; c < samples->count; c++)
        value[c] = stretched(value[c], (1U << samples->bits) - 1, full);
    if (inverted) {
        value[0] = full - value[0];
    } else if (samples->photometric == PHOTOMETRIC_PALETTE) {
        value[3] = value[1];
        for (int c = 0; c < 3; c++)
            value[c] = (uint32_t)samples->palette[c][index] >> samples->palette_shift;
    }
}

/* A scanned page: one sample of a few bits, whose every value can be looked up. */
static void convert_by_table(tiff_samples *samples, const uint8_t *row, size_t width, uint8_t *out)
{
    uint8_t table[1 << 4];
    size_t bits = samples->bits, values = (size_t)1 << bits;
    for (size_t i = 0; i < values; i++) {
        uint32_t value[4] = {(uint32_t)i};
        convert_pixel(samples, PXW_U8, value);
        table[i] = (uint8_t)value[0];
    }
    for (size_t x = 0; x < width; x++)
        out[x] = table[row[x * bits / 8] >> (8 - bits - x * bits % 8) & (values - 1)];
}

static inline uint32_t channel_at(const tiff_samples *samples, const uint8_t *row,
                                  size_t plane_size, size_t x, size_t channel)
{
    return samples->planes > 1 ? sample_at(row + channel * plane_size, x, samples->bits)
                               : sample_at(row, x * samples->step + channel, samples->bits);
}

static void convert_inks(const tiff_samples *samples, const uint8_t *row, size_t plane_size,
                         const pxw_image *shape, uint8_t *out)
{
    uint32_t most = (1U << samples->bits) - 1;
    uint16_t deep[INK_CHANNELS * MOST_INK_PIXELS];
    for (size_t x = 0; x < (size_t)shape->width; x += MOST_INK_PIXELS) {
        size_t count = smaller((size_t)shape->width - x, MOST_INK_PIXELS);
        for (size_t i = 0; i < INK_CHANNELS * count; i++)
            deep[i] = (uint16_t)stretched(
                channel_at(samples, row, plane_size, x + i / INK_CHANNELS, i % INK_CHANNELS), most,
                UINT16_MAX);
        inks_to_rgb(samples->inks, deep, count, shape->type,
                    out + 3 * x * pxw_type_size(shape->type));
    }
}

void tiff_samples_convert(tiff_samples *samples, const uint8_t *row, size_t plane_size,
                          const pxw_image *shape, uint8_t *out)
{
    size_t size = pxw_type_size(shape->type), count = samples->count;
    if (samples->photometric == PHOTOMETRIC_SEPARATED) {
        convert_inks(samples, row, plane_size, shape, out);
        return;
    }
    if (shape->channels == 1 && 4 % samples->bits == 0) {
        convert_by_table(samples, row, (size_t)shape->width, out);
        return;
    }
    for (size_t x = 0; x < (size_t)shape->width; x++) {
        uint32_t value[4] = {0};
        for (size_t c = 0; c < count; c++)
            value[c] = channel_at(samples, row, plane_size, x, c);
        convert_pixel(samples, shape->type, value);
        for (int c = 0; c < shape->channels; c++)
            for (size_t byte = 0; byte < size; byte++)
                *out++ = (uint8_t)(value[c] >> 8 * byte);
    }
}
