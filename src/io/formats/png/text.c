#include "io/formats/png/text.h"

#include "base/sizes.h"
#include "io/photoshop.h"
#include <stdlib.h>
#include <zlib.h>

#define XMP_KEYWORD "XML:com.adobe.xmp"
#define COMMENT_KEYWORD "Comment"
#define RAW_KEYWORD "Raw profile type "
#define RAW_LINE_BYTES 36

static const char hex_digits[] = "0123456789abcdef";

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
    if (result != Z_STREAM_END) {
        warnings_add(reader->warnings, "a flaw in the PNG was passed over: compressed text is %s",
                     result == Z_OK ? "too large" : "damaged");
        reader->metadata.left_out = "text that could not be read";
    }
    return PXW_OK;
}

/* ImageMagick's form: an empty line, a line with a name, one with a length, then lines of hex
 * digits. Decodes those in place. */
static blob decode_raw_profile(blob text)
{
    for (int line = 0; line < 3; line++)
        skip_past(&text, '\n');
    size_t count = 0;
    for (size_t i = 0; i < text.size; i++) {
        const char *digit = text.bytes[i] >= '0' ? strchr(hex_digits, text.bytes[i] | ' ') : NULL;
        if (digit) {
            uint8_t *byte = text.bytes + count / 2;
            *byte = (uint8_t)((count++ % 2 ? *byte << 4 : 0) | (digit - hex_digits));
        }
    }
    return (blob){text.bytes, count / 2};
}

static pxw_status take_text(reader *reader, png_metadata_scan *scan, blob chunk, blob text)
{
    pxw_metadata *metadata = &reader->metadata;
    fault *fault = reader->fault;
    if (has_keyword(chunk, COMMENT_KEYWORD))
        return metadata_add_comment(metadata, text.bytes, text.size, fault);
    if (!has_keyword(chunk, XMP_KEYWORD))
        text = decode_raw_profile(text);
    if (has_keyword(chunk, XMP_KEYWORD) || has_keyword(chunk, RAW_KEYWORD "xmp"))
        return metadata_add(metadata, &metadata->xmp, text.bytes, text.size, fault);
    if (has_keyword(chunk, RAW_KEYWORD "exif") || has_keyword(chunk, RAW_KEYWORD "APP1"))
        return metadata_add_app1(&scan->from_text, text.bytes, text.size, fault);
    if (has_keyword(chunk, RAW_KEYWORD "iptc") || has_keyword(chunk, RAW_KEYWORD "8bim"))
        return photoshop_read(metadata, text, fault);
    /* It may hold a preview, for all we know. */
    metadata->left_out = "a raw profile of an unknown kind";
    return PXW_OK;
}

pxw_status png_text_read(reader *reader, png_metadata_scan *scan, const uint8_t name[4], blob chunk)
{
    if (!has_keyword(chunk, XMP_KEYWORD) && !STARTS_WITH(chunk.bytes, chunk.size, RAW_KEYWORD)) {
        TRY(metadata_add_note(&reader->metadata, png_label(name), chunk.bytes, chunk.size,
                              reader->fault));
        if (!has_keyword(chunk, COMMENT_KEYWORD))
            return PXW_OK;
        reader->metadata.last_note->is_optional = true;
    }
    blob text = chunk;
    skip_past(&text, 0);
    /* Before its text, zTXt has a method of 0; iTXt a flag, that method, and two strings. */
    bool compressed = *name == 'z' || (*name == 'i' && text.size > 0 && text.bytes[0]);
    int zeros = *name == 'i' ? 4 - compressed : compressed;
    while (zeros-- > 0)
        skip_past(&text, 0);
    blob inflated = {0};
    pxw_status status = compressed ? inflate_text(reader, scan, text, &inflated) : PXW_OK;
    text = compressed ? inflated : text;
    if (status == PXW_OK && text.bytes)
        status = take_text(reader, scan, chunk, text);
    free(inflated.bytes);
    return status;
}

/* Only iTXt holds UTF-8. Its zeros say that the text is not compressed, and in no language. */
static void write_text(png_structp png, const char *keyword, bool is_utf8, blob text)
{
    static const uint8_t zeros[5];
    size_t zero_count = is_utf8 ? sizeof zeros : 1;
    if (text.size == 0)
        return;
    png_write_chunk_start(png, (png_const_bytep)(is_utf8 ? "iTXt" : "tEXt"),
                          (png_uint_32)(strlen(keyword) + zero_count + text.size));
    png_write_chunk_data(png, (png_const_bytep)keyword, strlen(keyword));
    png_write_chunk_data(png, zeros, zero_count);
    png_write_chunk_data(png, text.bytes, text.size);
    png_write_chunk_end(png);
}

/* Other formats do not say, so the first letter past ASCII decides. */
static bool seems_utf8(blob text)
{
    for (size_t i = 0; i + 1 < text.size; i++)
        if (text.bytes[i] >= 0x80)
            return text.bytes[i] >= 0xC2 && text.bytes[i + 1] >> 6 == 2;
    return false;
}

static void write_raw_profile(png_structp png, const char *kind, blob block)
{
    if (block.size == 0)
        return;
    char head[64];
    size_t head_size = (size_t)snprintf(head, sizeof head, RAW_KEYWORD "%s%c\n%s\n%8zu\n", kind, 0,
                                        kind, block.size);
    png_write_chunk_start(
        png, (png_const_bytep) "tEXt",
        (png_uint_32)(head_size + 2 * block.size + divide_up(block.size, RAW_LINE_BYTES)));
    png_write_chunk_data(png, (png_const_bytep)head, head_size);
    for (size_t i = 0; i < block.size; i++) {
        char digits[] = {hex_digits[block.bytes[i] >> 4], hex_digits[block.bytes[i] & 0xF], '\n'};
        bool ends_line = (i + 1) % RAW_LINE_BYTES == 0 || i + 1 == block.size;
        png_write_chunk_data(png, (png_const_bytep)digits, ends_line ? 3 : 2);
    }
    png_write_chunk_end(png);
}

void png_text_write(png_structp png, const pxw_metadata *metadata)
{
    write_text(png, XMP_KEYWORD, true, metadata->xmp);
    write_raw_profile(png, "iptc", metadata->iptc);
    write_raw_profile(png, "8bim", metadata->photoshop);
    /* A PNG's own comments are among its notes. */
    if (!metadata->notes)
        write_text(png, COMMENT_KEYWORD, seems_utf8(metadata->comment), metadata->comment);
}
