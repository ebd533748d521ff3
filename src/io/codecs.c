#include "io/codecs.h"

#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

#define SIGNATURE_SIZE 32

/* The codecs of an optional library, or NULLs. */
#ifdef HAVE_OPENEXR
#define EXR_CODEC &exr_decoder, &exr_encoder
#else
#define EXR_CODEC NULL, NULL
#endif
#ifdef HAVE_LIBTIFF
#define TIFF_CODEC &tiff_decoder, &tiff_encoder
#else
#define TIFF_CODEC NULL, NULL
#endif
#ifdef HAVE_LIBWEBP
#define WEBP_CODEC &webp_decoder, &webp_encoder
#else
#define WEBP_CODEC NULL, NULL
#endif
#ifdef HAVE_GIFLIB
#define GIF_CODEC &gif_decoder, NULL
#else
#define GIF_CODEC NULL, NULL
#endif
#ifdef HAVE_LIBDAV1D
#define AVIF_CODEC &heif_decoder, NULL
#else
#define AVIF_CODEC NULL, NULL
#endif
#ifdef HAVE_LIBDE265
#define HEIC_CODEC &heif_decoder, NULL
#else
#define HEIC_CODEC NULL, NULL
#endif

/* A file whose first brand is the general "mif1" names its codec among the next. */
#define AVIF_BRANDS                                                                                \
    "____ftypavi", "____ftypmif1____avif", "____ftypmif1________avif",                             \
        "____ftypmif1____________avif"
#define HEIC_BRANDS "____ftyphe", "____ftypmif", "____ftypmiaf", "____ftypmsf1"

extern const decoder png_decoder, jpeg_decoder, npy_decoder, netpbm_decoder, pfm_decoder,
    exr_decoder, bmp_decoder, tga_decoder, hdr_decoder, tiff_decoder, webp_decoder, gif_decoder,
    heif_decoder, y4m_decoder;
extern const encoder png_encoder, jpeg_encoder, npy_encoder, pgm_encoder, ppm_encoder, pnm_encoder,
    pam_encoder, pfm_encoder, exr_encoder, bmp_encoder, tga_encoder, hdr_encoder, tiff_encoder,
    webp_encoder, y4m_encoder;

static const struct codec {
    const char *name, *other_name;
    const decoder *decoder; /* NULL, as the encoder is, in a build without `library`. */
    const encoder *encoder;
    const char *signature[4]; /* A file starts with one; '_' stands for any byte. */
    const char *library;      /* Of an optional format. */
} codecs[] = {
    [PXW_FORMAT_PNG] = {"png", NULL, &png_decoder, &png_encoder, {"\x89PNG"}, NULL},
    [PXW_FORMAT_JPEG] = {"jpeg", "jpg", &jpeg_decoder, &jpeg_encoder, {"\xFF\xD8"}, NULL},
    [PXW_FORMAT_NPY] = {"npy", NULL, &npy_decoder, &npy_encoder, {"\x93NUMPY"}, NULL},
    [PXW_FORMAT_PBM] = {"pbm", NULL, &netpbm_decoder, NULL, {"P1", "P4"}, NULL},
    [PXW_FORMAT_PGM] = {"pgm", NULL, &netpbm_decoder, &pgm_encoder, {"P2", "P5"}, NULL},
    [PXW_FORMAT_PPM] = {"ppm", NULL, &netpbm_decoder, &ppm_encoder, {"P3", "P6"}, NULL},
    [PXW_FORMAT_PNM] = {"pnm", NULL, NULL, &pnm_encoder, {NULL}, NULL},
    [PXW_FORMAT_PAM] = {"pam", NULL, &netpbm_decoder, &pam_encoder, {"P7"}, NULL},
    [PXW_FORMAT_PFM] = {"pfm", NULL, &pfm_decoder, &pfm_encoder, {"PF", "Pf"}, NULL},
    [PXW_FORMAT_EXR] = {"exr", NULL, EXR_CODEC, {"v/1\1"}, "OpenEXR"},
    [PXW_FORMAT_BMP] = {"bmp", NULL, &bmp_decoder, &bmp_encoder, {"BM"}, NULL},
    [PXW_FORMAT_TGA] = {"tga", NULL, &tga_decoder, &tga_encoder, {NULL}, NULL},
    [PXW_FORMAT_HDR] = {"hdr", NULL, &hdr_decoder, &hdr_encoder, {"#?"}, NULL},
    [PXW_FORMAT_TIFF] = {"tiff", "tif", TIFF_CODEC, {"II*", "II+", "MM_*", "MM_+"}, "libtiff"},
    [PXW_FORMAT_WEBP] = {"webp", NULL, WEBP_CODEC, {"RIFF____WEBP"}, "libwebp"},
    [PXW_FORMAT_GIF] = {"gif", NULL, GIF_CODEC, {"GIF8"}, "giflib"},
    [PXW_FORMAT_AVIF] = {"avif", NULL, AVIF_CODEC, {AVIF_BRANDS}, "dav1d"},
    [PXW_FORMAT_HEIC] = {"heic", "heif", HEIC_CODEC, {HEIC_BRANDS}, "libde265"},
    [PXW_FORMAT_Y4M] = {"y4m", NULL, &y4m_decoder, &y4m_encoder, {"YUV4MPEG2"}, NULL},
};

/* It has the signature of a TIFF, whose first page is only a preview. */
#define CANON_RAW "II*_____CR\2"

/* Files that people try, to be named in the refusal. */
static const struct unsupported_format {
    const char *name, *signature;
} unsupported_formats[] = {
    {"camera raw (CR2)", CANON_RAW},
    {"camera raw (CR3)", "____ftypcrx "},
    {"camera raw (ORF)", "IIR"},
    {"camera raw (ORF)", "MMOR"},
    {"camera raw (RAF)", "FUJIFILM"},
    {"camera raw (RW2)", "IIU"},
    {"JPEG XL", "\xFF\x0A"},
    {"JPEG XL", "____JXL "},
    {"JPEG 2000", "____jP  "},
    {"Photoshop PSD", "8BPS"},
    {"QOI", "qoif"},
    {"PDF", "%PDF"},
    {"SVG", "<svg"},
    {"XML or SVG", "<?xml"},
    {"HTML", "<!"},
    {"HTML", "<html"},
    {"gzip", "\x1F\x8B"},
    {"ZIP or NumPy .npz", "PK\3\4"},
    {"HEIF with H.264 pictures", "____ftypavci"},
    {"HEIF with H.264 pictures", "____ftypavcs"},
    {"HEIF with VVC pictures", "____ftypvvi"},
    {"HEIF with EVC pictures", "____ftypev_i"},
    {"HEIF with JPEG pictures", "____ftypjpeg"},
    {"HEIF with JPEG pictures", "____ftypjpgs"},
    {"HEIF with JPEG 2000 pictures", "____ftypj2ki"},
    {"HEIF with JPEG 2000 pictures", "____ftypj2is"},
    {"MP4 video", "____ftyp"},
    {"QuickTime video", "____moov"},
    {"QuickTime video", "____mdat"},
    {"QuickTime video", "____wide"},
    {"AVI video", "RIFF____AVI "},
    {"MPEG-TS video", "G@_\x10"},
    {"MPEG-TS video", "____G@_\x10"},
    {"MPEG-PS video", "__\x01\xBA"},
    {"Flash video (FLV)", "FLV\x01"},
    {"Ogg", "OggS"},
    {"Windows Media (ASF)", "0&\xB2\x75"},
    {"MXF", "\x06\x0E\x2B\x34"},
    {"Matroska or WebM video", "\x1A\x45\xDF\xA3"},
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

bool pxw_format_readable(pxw_format format)
{
    return codec_of(format)->decoder || format == PXW_FORMAT_PNM;
}

bool pxw_format_writable(pxw_format format)
{
    return codec_encoder(format);
}

int32_t pxw_format_max_side(pxw_format format)
{
    return codec_encoder(format) ? codec_encoder(format)->max_side : 0;
}

pxw_status codec_refuse_writing(fault *fault, pxw_format format)
{
    const struct codec *codec = codec_of(format);
    return codec->decoder
               ? FAIL(fault, PXW_ERROR_UNSUPPORTED, "%s is read, but never written", codec->name)
               : FAIL(fault, PXW_ERROR_UNSUPPORTED, "this build of pixweft has no %s, for %s",
                      codec->library, codec->name);
}

static bool starts_with(const uint8_t *bytes, const char *signature)
{
    while (signature && *signature && (*signature == '_' || (uint8_t)*signature == *bytes))
        signature++, bytes++;
    return signature && !*signature;
}

static pxw_format format_by_signature(const uint8_t *start)
{
    for (pxw_format format = PXW_FORMAT_PNG; format < COUNT(codecs); format++)
        for (size_t i = 0; i < COUNT(codecs[format].signature); i++)
            if (starts_with(start, codecs[format].signature[i]))
                return starts_with(start, CANON_RAW) ? PXW_FORMAT_AUTO : format;
    return PXW_FORMAT_AUTO;
}

bool codec_signature_is_cut(const uint8_t *bytes, size_t size)
{
    for (const struct codec *codec = codecs; codec < codecs + COUNT(codecs); codec++) {
        const char *signature = codec->encoder ? codec->signature[0] : NULL;
        char start[SIGNATURE_SIZE] = "";
        if (signature && size < strlen(signature) &&
            starts_with(bytes, memcpy(start, signature, size)))
            return true;
    }
    return false;
}

static pxw_status refuse(reader *reader, const uint8_t *start, size_t size)
{
    if (reader->input.error)
        return input_ended(&reader->input, reader->fault);
    if (size == 0)
        return DAMAGED(reader, "the file is empty");
    for (const struct unsupported_format *kind = unsupported_formats;
         kind < unsupported_formats + COUNT(unsupported_formats); kind++)
        if (starts_with(start, kind->signature))
            return UNSUPPORTED(reader, "this is %s, which pixweft does not read", kind->name);
    return UNSUPPORTED(reader, "this is not an image in any format that pixweft knows");
}

pxw_status codec_recognise(reader *reader, const decoder **decoder)
{
    /* No more than a stream's signature at first: in a pipe, more could belong to the next frame.
     */
    uint8_t start[SIGNATURE_SIZE] = {0};
    size_t size = input_peek(&reader->input, start, 2);
    if (starts_with(start, "YU"))
        size = input_peek(&reader->input, start, strlen(codecs[PXW_FORMAT_Y4M].signature[0]));
    if (!format_by_signature(start))
        size = input_peek(&reader->input, start, sizeof start);
    /* Editors on Windows put a byte order mark before a plain-text Netpbm file. */
    size_t mark = starts_with(start, BYTE_ORDER_MARK "P") ? strlen(BYTE_ORDER_MARK) : 0;
    input_seek(&reader->input, (int64_t)mark);
    reader->format = format_by_signature(start + mark);
    for (pxw_format format = 0; !reader->format && format < COUNT(codecs); format++) {
        const struct decoder *candidate = codecs[format].decoder;
        if (size >= SNIFF_SIZE && candidate && candidate->is_plausible &&
            candidate->is_plausible(start))
            reader->format = format;
    }
    if (!reader->format)
        return refuse(reader, start, size);
    const struct codec *codec = &codecs[reader->format];
    uint64_t allowed = reader->params.formats ? reader->params.formats : PXW_FORMATS_DEFAULT;
    if (!(allowed & PXW_FORMAT_BIT(reader->format)))
        return UNSUPPORTED(reader,
                           "this is %s, which is not among the formats that this program allows",
                           codec->name);
    *decoder = codec->decoder;
    return *decoder ? PXW_OK
                    : UNSUPPORTED(reader, "this is %s, and this build of pixweft has no %s",
                                  codec->name, codec->library);
}
