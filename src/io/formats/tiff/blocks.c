#include "io/formats/tiff/blocks.h"

#include "base/sizes.h"
#include <limits.h>
#include <stdlib.h>
#include <zlib.h>

/* Compressed data ends in a checksum or an end code, which can hold only a few zeros. */
#define SUSPECT_ZEROS 5
#define PLAUSIBLE_ZEROS 2
/* A directory that starts so early has no pixels before it. */
#define NEAR_THE_START 1024

bool tiff_block_is_left_out(const tiff_file *file, uint32_t index)
{
    return libtiff.TIFFGetStrileOffset(file->tiff, index) == 0;
}

pxw_status tiff_find_blocks(reader *reader, tiff_file *file, uint64_t *end)
{
    TIFF *tiff = file->tiff;
    uint32_t count =
        (libtiff.TIFFIsTiled(tiff) ? libtiff.TIFFNumberOfTiles : libtiff.TIFFNumberOfStrips)(tiff);
    uint32_t left_out = 0;
    /* Zeros that pad a cut file can also stand for the offsets of blocks that it has. */
    for (uint32_t i = 0; i < count; i++) {
        int unknown;
        uint64_t at = libtiff.TIFFGetStrileOffsetWithErr(tiff, i, &unknown);
        uint64_t size = libtiff.TIFFGetStrileByteCount(tiff, i);
        if (unknown || at > file->size || size > file->size - at || (at == 0 && size > 0))
            return input_ended(&reader->input, reader->fault);
        left_out += at == 0;
        *end = larger(*end, at + size);
    }
    if (left_out == count && libtiff.TIFFCurrentDirOffset(tiff) > NEAR_THE_START)
        return input_ended(&reader->input, reader->fault);
    if (left_out)
        reader_pass_over(reader, "gaps where tiles or strips are left out");
    return PXW_OK;
}

static bool ends_in_zeros(tiff_file *file, uint64_t at, uint64_t size)
{
    uint8_t ending[SUSPECT_ZEROS];
    if (size < sizeof ending)
        return false;
    input_seek(file->input, (int64_t)(at + size - sizeof ending));
    return input_read(file->input, ending, sizeof ending) == sizeof ending &&
           is_zeros(ending, sizeof ending);
}

static pxw_status refuse_padding(tiff_file *file)
{
    return FAIL(file->fault, PXW_ERROR_DAMAGED, "the file ends early, and is padded with zeros");
}

/* libtiff stops when it has enough pixels, which is before the checksum if zeros gave too many. */
static pxw_status check_deflated(tiff_file *file, blob coded)
{
    z_stream zlib = {.next_in = coded.bytes, .avail_in = (uInt)smaller(coded.size, UINT_MAX)};
    uint8_t piece[1 << 14];
    int result = inflateInit(&zlib);
    while (result == Z_OK) {
        zlib.next_out = piece;
        zlib.avail_out = sizeof piece;
        result = inflate(&zlib, Z_NO_FLUSH);
    }
    inflateEnd(&zlib);
    return result == Z_STREAM_END  ? PXW_OK
           : result == Z_MEM_ERROR ? OUT_OF_MEMORY(file->fault)
                                   : refuse_padding(file);
}

/* It has no checksum, but must give all its pixels without the zeros. */
static pxw_status check_lzw(tiff_file *file, uint32_t index, blob coded, blob pixels)
{
    while (coded.size > 0 && coded.bytes[coded.size - 1] == 0)
        coded.size--;
    pxw_status status =
        tiff_check(file, libtiff.TIFFReadFromUserBuffer(file->tiff, index, coded.bytes,
                                                        (tmsize_t)(coded.size + PLAUSIBLE_ZEROS),
                                                        pixels.bytes, (tmsize_t)pixels.size));
    return status == PXW_ERROR_DAMAGED ? refuse_padding(file) : status;
}

/* Zeros may also follow a block that is whole. `pixels` are scratch. */
static pxw_status check_for_padding(tiff_file *file, uint32_t index, blob pixels)
{
    uint16_t compression;
    libtiff.TIFFGetFieldDefaulted(file->tiff, TIFFTAG_COMPRESSION, &compression);
    bool deflated = compression == COMPRESSION_ADOBE_DEFLATE || compression == COMPRESSION_DEFLATE;
    uint64_t at = libtiff.TIFFGetStrileOffset(file->tiff, index);
    uint64_t size = libtiff.TIFFGetStrileByteCount(file->tiff, index);
    if ((!deflated && compression != COMPRESSION_LZW) || !ends_in_zeros(file, at, size))
        return PXW_OK;
    blob coded = {malloc(size), size};
    input_seek(file->input, (int64_t)at);
    pxw_status status = coded.bytes ? input_need(file->input, coded.bytes, size, file->fault)
                                    : OUT_OF_MEMORY(file->fault);
    if (status == PXW_OK)
        status = deflated ? check_deflated(file, coded) : check_lzw(file, index, coded, pixels);
    free(coded.bytes);
    return status;
}

pxw_status tiff_decode_block(tiff_file *file, uint32_t index, uint8_t *to, size_t size)
{
    TIFF *tiff = file->tiff;
    /* libtiff can leave a few bytes unset without a word, if a block holds more than it should. */
    memset(to, 0, size);
    if (tiff_block_is_left_out(file, index))
        return PXW_OK;
    TRY(check_for_padding(file, index, (blob){to, size}));
    tmsize_t got =
        (libtiff.TIFFIsTiled(tiff) ? libtiff.TIFFReadEncodedTile
                                   : libtiff.TIFFReadEncodedStrip)(tiff, index, to, (tmsize_t)size);
    return tiff_check(file, got == (tmsize_t)size);
}
