#include "io/codec.h"

#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

#ifdef HAVE_OPENEXR
#define IF_OPENEXR(part) (part)
#else
#define IF_OPENEXR(part) NULL
#endif

static const struct codec {
    const char *name, *other_name;
    const char *signature[2];
    const decoder *decoder;
    const encoder *encoder;
} codecs[] = {
    [PXW_FORMAT_PNG] = {"png", NULL, {"\x89PNG"}, &png_decoder, &png_encoder},
    [PXW_FORMAT_JPEG] = {"jpeg", "jpg", {"\xFF\xD8"}, &jpeg_decoder, &jpeg_encoder},
    [PXW_FORMAT_NPY] = {"npy", NULL, {"\x93NUMPY"}, &npy_decoder, &npy_encoder},
    [PXW_FORMAT_PBM] = {"pbm", NULL, {"P1", "P4"}, &netpbm_decoder, NULL},
    [PXW_FORMAT_PGM] = {"pgm", NULL, {"P2", "P5"}, &netpbm_decoder, &pgm_encoder},
    [PXW_FORMAT_PPM] = {"ppm", NULL, {"P3", "P6"}, &netpbm_decoder, &ppm_encoder},
    [PXW_FORMAT_PNM] = {"pnm", NULL, {NULL}, NULL, &pnm_encoder},
    [PXW_FORMAT_PAM] = {"pam", NULL, {"P7"}, &netpbm_decoder, &pam_encoder},
    [PXW_FORMAT_PFM] = {"pfm", NULL, {"PF", "Pf"}, &pfm_decoder, &pfm_encoder},
    [PXW_FORMAT_EXR] = {"exr", NULL, {"v/1\1"}, IF_OPENEXR(&exr_decoder), IF_OPENEXR(&exr_encoder)},
    [PXW_FORMAT_BMP] = {"bmp", NULL, {"BM"}, &bmp_decoder, &bmp_encoder},
    [PXW_FORMAT_TGA] = {"tga", NULL, {NULL}, &tga_decoder, &tga_encoder},
    [PXW_FORMAT_HDR] = {"hdr", NULL, {"#?"}, &hdr_decoder, &hdr_encoder},
};

/* Files that people try, to be named in the refusal. */
static const struct unsupported_format {
    const char *name;
    size_t offset;
    const char *signature;
} unsupported_formats[] = {
    {"GIF", 0, "GIF8"},         {"WebP", 8, "WEBP"},
    {"TIFF", 0, "II*"},         {"TIFF", 0, "II+"},
    {"TIFF", 0, "MM"},          {"AVIF", 4, "ftypavi"},
    {"HEIC", 4, "ftyphe"},      {"HEIF (HEIC or AVIF)", 4, "ftypmif1"},
    {"JPEG XL", 0, "\xFF\x0A"}, {"JPEG XL", 4, "JXL "},
    {"JPEG 2000", 4, "jP  "},   {"Photoshop PSD", 0, "8BPS"},
    {"QOI", 0, "qoif"},         {"PDF", 0, "%PDF"},
    {"SVG", 0, "<svg"},         {"XML or SVG", 0, "<?xml"},
    {"HTML", 0, "<!"},          {"HTML", 0, "<html"},
    {"gzip", 0, "\x1F\x8B"},    {"ZIP or NumPy .npz", 0, "PK\3\4"},
    {"MP4 video", 4, "ftyp"},   {"Matroska or WebM video", 0, "\x1A\x45\xDF\xA3"},
};

static const struct codec *codec_of(pxw_format format)
{
    return &codecs[(unsigned)format < COUNT(codecs) ? format : PXW_FORMAT_AUTO];
}

const char *pxw_format_name(pxw_format format)
{
    return codec_of(format)->name;
}

/* Not strcasecmp(), for which a Turkish "I" is no "i". */
static bool is_named(const char *name, const char *lower_case)
{
    for (; lower_case && *name && (*name | ' ') == *lower_case; name++)
        lower_case++;
    return lower_case && !*name && !*lower_case;
}

pxw_format pxw_format_from_name(const char *name)
{
    for (pxw_format format = PXW_FORMAT_PNG; name && format < COUNT(codecs); format++)
        if (is_named(name, codecs[format].name) || is_named(name, codecs[format].other_name))
            return format;
    return PXW_FORMAT_AUTO;
}

const encoder *codec_encoder(pxw_format format)
{
    return codec_of(format)->encoder;
}

bool pxw_format_writable(pxw_format format)
{
    return codec_encoder(format);
}

static bool starts_with(const uint8_t *bytes, const char *signature)
{
    return signature && memcmp(bytes, signature, strlen(signature)) == 0;
}

static pxw_format format_by_signature(const uint8_t *start)
{
    for (pxw_format format = PXW_FORMAT_PNG; format < COUNT(codecs); format++)
        if (starts_with(start, codecs[format].signature[0]) ||
            starts_with(start, codecs[format].signature[1]))
            return format;
    return PXW_FORMAT_AUTO;
}

static pxw_status refuse(reader *reader, const uint8_t *start, size_t size)
{
    if (reader->input.error)
        return input_ended(&reader->input, reader->report);
    if (size == 0)
        return DAMAGED(reader, "the file is empty");
    for (const struct unsupported_format *kind = unsupported_formats;
         kind < unsupported_formats + COUNT(unsupported_formats); kind++)
        if (starts_with(start + kind->offset, kind->signature))
            return UNSUPPORTED(reader, "this is %s, which pixweft does not read", kind->name);
    return UNSUPPORTED(reader, "this is not an image in any format that pixweft knows");
}

pxw_status codec_recognise(reader *reader, const decoder **decoder)
{
    /* Two bytes first: in a pipe, more could belong to the next Netpbm frame. */
    uint8_t start[TGA_HEADER_SIZE] = {0};
    size_t size = input_peek(&reader->input, start, 2);
    if (!format_by_signature(start))
        size = input_peek(&reader->input, start, sizeof start);
    /* Editors on Windows put a byte order mark before a plain-text Netpbm file. */
    size_t mark = starts_with(start, BYTE_ORDER_MARK "P") ? strlen(BYTE_ORDER_MARK) : 0;
    input_seek(&reader->input, (int64_t)mark);
    reader->format = format_by_signature(start + mark);
    if (!reader->format && size == sizeof start && tga_is_plausible(start))
        reader->format = PXW_FORMAT_TGA;
    if (!reader->format)
        return refuse(reader, start, size);
    *decoder = codecs[reader->format].decoder;
    return *decoder ? PXW_OK : UNSUPPORTED(reader, "this build of pixweft has no OpenEXR");
}
