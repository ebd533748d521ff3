#include "io/formats/png/text.h"

#include "base/sizes.h"
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

/* Moves past the next `byte`, or to the end. */
static void skip_past(blob *text, int byte)
{
    const uint8_t *found = memchr(text->bytes, byte, text->size);
    size_t count = found ? (size_t)(found + 1 - text->bytes) : text->size;
    *text = (blob){text->bytes + count, text->size - count};
}

static bool has_keyword(blob chunk, const char *keyword)
{
    return chunk.size > strlen(keyword) && memcmp(chunk.bytes, keyword, strlen(keyword) + 1) == 0;
}

/* Leaves `text` empty if the data is damaged, or takes the file's total past the limit. */
static pxw_status inflate_text(reader *reader, png_metadata_scan *scan, blob data, blob *text)
{
    z_stream zlib = {.next_in = data.bytes, .avail_in = (uInt)data.size};
    size_t most = MAX_METADATA - scan->inflated;
    int result = inflateInit(&zlib);
    while (result == Z_OK && zlib.total_out < most) {
        size_t capacity = smaller(2 * zlib.total_out + 4096, most);
        uint8_t *grown = realloc(text->bytes, capacity);
        if (grown) {
            text->bytes = grown;
            zlib.next_out = grown + zlib.total_out;
            zlib.avail_out = (uInt)(capacity - zlib.total_out);
        }
        result = grown ? inflate(&zlib, Z_NO_FLUSH) : Z_MEM_ERROR;
    }
    scan->inflated += zlib.total_out;
    text->size = result == Z_STREAM_END ? zlib.total_out : 0;
    inflateEnd(&zlib);
    if (result == Z_MEM_ERROR)
        return OUT_OF_MEMORY(reader->fault);
    if (result != Z_STREAM_END)
        warnings_add(reader->warnings, "a flaw in the PNG was passed over: EXIF or XMP text is %s",
                     result == Z_OK ? "too large" : "damaged");
    return PXW_OK;
}

/* ImageMagick's form: an empty line, a line with a name, one with a length, then lines of hex
 * digits. Decodes those in place. */
static blob decode_raw_profile(blob text)
{
    static const char digits[] = "0123456789abcdef";
    for (int line = 0; line < 3; line++)
        skip_past(&text, '\n');
    size_t count = 0;
    for (size_t i = 0; i < text.size; i++) {
        const char *digit = text.bytes[i] >= '0' ? strchr(digits, text.bytes[i] | ' ') : NULL;
        if (digit) {
            uint8_t *byte = text.bytes + count / 2;
            *byte = (uint8_t)((count++ % 2 ? *byte << 4 : 0) | (digit - digits));
        }
    }
    return (blob){text.bytes, count / 2};
}

static pxw_status take_text(pxw_metadata *metadata, blob chunk, blob text, fault *fault)
{
    if (!has_keyword(chunk, XMP_KEYWORD))
        text = decode_raw_profile(text);
    return has_keyword(chunk, XMP_KEYWORD) || has_keyword(chunk, "Raw profile type xmp")
               ? blob_fill_once(&metadata->xmp, text.bytes, text.size, fault)
               : metadata_add_app1(metadata, text.bytes, text.size, fault);
}

pxw_status png_text_read(reader *reader, png_metadata_scan *scan, char kind, blob chunk)
{
    if (!has_keyword(chunk, XMP_KEYWORD) && !has_keyword(chunk, "Raw profile type xmp") &&
        !has_keyword(chunk, "Raw profile type exif") &&
        !has_keyword(chunk, "Raw profile type APP1"))
        return PXW_OK;
    blob text = chunk;
    skip_past(&text, 0);
    /* Before its text, zTXt has a method of 0; iTXt a flag, that method, and two strings. */
    bool compressed = kind == 'z' || (kind == 'i' && text.size > 0 && text.bytes[0]);
    int zeros = kind == 'i' ? 4 - compressed : compressed;
    while (zeros-- > 0)
        skip_past(&text, 0);
    blob inflated = {0};
    pxw_status status = compressed ? inflate_text(reader, scan, text, &inflated) : PXW_OK;
    text = compressed ? inflated : text;
    if (status == PXW_OK && text.bytes)
        status = take_text(&scan->from_text, chunk, text, reader->fault);
    free(inflated.bytes);
    return status;
}
