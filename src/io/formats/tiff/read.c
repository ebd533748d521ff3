/* Reads the first page of a TIFF, a block at a time: a strip or a tile, with all its planes. */
#include "base/sizes.h"
#include "io/exif.h"
#include "io/formats/tiff/directory.h"
#include "io/formats/tiff/samples.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define HARMLESS_TILE ((size_t)2048 * 2048) /* Pixels; such a tile may hold any image. */

typedef struct tiff_state {
    tiff_file file;
    tiff_samples samples;
    bool tiled;
    uint32_t block_width, block_height;
    size_t row_size, plane_size; /* Of a block, as libtiff gives it. */
    uint64_t end;                /* Of all that belongs to the page. */
    uint8_t *block, *converted;
} tiff_state;

/* A tile may be larger than its image, so the limit on the image does not bound it. */
static pxw_status measure_blocks(reader *reader, tiff_state *state)
{
    TIFF *tiff = state->file.tiff;
    uint32_t width = (uint32_t)reader->stored.width, height = (uint32_t)reader->stored.height;
    size_t most = larger(HARMLESS_TILE,
                         smaller(4 * (size_t)width * height, (size_t)reader->params.max_pixels));
    state->tiled = libtiff.TIFFIsTiled(tiff);
    if (state->tiled) {
        libtiff.TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &width);
        libtiff.TIFFGetField(tiff, TIFFTAG_TILELENGTH, &height);
    } else {
        uint32_t rows;
        libtiff.TIFFGetFieldDefaulted(tiff, TIFFTAG_ROWSPERSTRIP, &rows);
        height = rows < height ? rows : height;
    }
    if (width == 0 || height == 0)
        return DAMAGED(reader, "damaged TIFF: its strips or tiles hold no pixels");
    if ((size_t)width * height > most)
        return FAIL(reader->fault, PXW_ERROR_LIMIT,
                    "tiles of %ux%u are too large for the image or for max_pixels", width, height);
    const tiff_samples *samples = &state->samples;
    state->block_width = width;
    state->block_height = height;
    state->row_size =
        divide_up((size_t)width * samples->count / samples->planes * samples->bits, 8);
    state->plane_size = state->row_size * height;
    return PXW_OK;
}

static pxw_status check_that_blocks_are_there(reader *reader, tiff_state *state)
{
    TIFF *tiff = state->file.tiff;
    uint32_t count = (state->tiled ? libtiff.TIFFNumberOfTiles : libtiff.TIFFNumberOfStrips)(tiff);
    for (uint32_t i = 0; i < count; i++) {
        uint64_t at = libtiff.TIFFGetStrileOffset(tiff, i);
        uint64_t size = libtiff.TIFFGetStrileByteCount(tiff, i);
        if (at > state->file.size || size > state->file.size - at)
            return input_ended(&reader->input, reader->fault);
        state->end = larger(state->end, at + size);
    }
    return PXW_OK;
}

static pxw_status read_block_tag(reader *reader, TIFF *tiff, uint32_t tag, blob *blob)
{
    uint32_t size;
    void *bytes;
    return libtiff.TIFFGetField(tiff, tag, &size, &bytes)
               ? blob_fill_once(blob, bytes, size, reader->fault)
               : PXW_OK;
}

static pxw_status read_metadata(reader *reader, const tiff_state *state)
{
    TIFF *tiff = state->file.tiff;
    pxw_metadata *metadata = &reader->metadata;
    float x = 0, y = 0;
    uint16_t unit, extra_count, *extra;
    libtiff.TIFFGetField(tiff, TIFFTAG_XRESOLUTION, &x);
    libtiff.TIFFGetField(tiff, TIFFTAG_YRESOLUTION, &y);
    libtiff.TIFFGetFieldDefaulted(tiff, TIFFTAG_RESOLUTIONUNIT, &unit);
    metadata->resolution = resolution_of(x, y,
                                         unit == RESUNIT_INCH         ? METRES_PER_INCH
                                         : unit == RESUNIT_CENTIMETER ? METRES_PER_CENTIMETRE
                                                                      : 0);
    libtiff.TIFFGetFieldDefaulted(tiff, TIFFTAG_EXTRASAMPLES, &extra_count, &extra);
    metadata->premultiplied = extra_count > 0 && extra[extra_count - 1] == EXTRASAMPLE_ASSOCALPHA;
    if (state->samples.photometric != PHOTOMETRIC_SEPARATED)
        TRY(read_block_tag(reader, tiff, TIFFTAG_ICCPROFILE, &metadata->profile));
    TRY(read_block_tag(reader, tiff, TIFFTAG_XMLPACKET, &metadata->xmp));
    reader->orientation = exif_apply(metadata, !reader->params.no_orient);
    return PXW_OK;
}

static pxw_status read_header(reader *reader)
{
    tiff_state *state = reader->state;
    state->file = (tiff_file){.input = &reader->input, .fault = reader->fault};
    TRY(input_measure(&reader->input, &state->file.size, reader->fault));
    TRY(tiff_walk_directory(reader, state->file.size, &state->end));
    TRY(tiff_open(&state->file, "rm"));
    TIFF *tiff = state->file.tiff;
    uint32_t width = 0, height = 0, depth;
    uint16_t compression;
    libtiff.TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &width);
    libtiff.TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &height);
    libtiff.TIFFGetFieldDefaulted(tiff, TIFFTAG_IMAGEDEPTH, &depth);
    libtiff.TIFFGetFieldDefaulted(tiff, TIFFTAG_COMPRESSION, &compression);
    TRY(reader_set_size(reader, width, height));
    if (depth > 1)
        return UNSUPPORTED(reader, "TIFF that holds a volume is not supported");
    if (!libtiff.TIFFIsCODECConfigured(compression))
        return UNSUPPORTED(reader, "this libtiff lacks TIFF's compression %d", compression);
    TRY(tiff_samples_describe(reader, tiff, &state->samples));
    TRY(measure_blocks(reader, state));
    TRY(check_that_blocks_are_there(reader, state));
    return read_metadata(reader, state);
}

static pxw_status decode_plane(tiff_state *state, uint32_t x, uint32_t y, uint16_t plane,
                               int32_t rows, uint8_t *to)
{
    TIFF *tiff = state->file.tiff;
    tmsize_t size = (tmsize_t)(state->tiled ? state->plane_size : state->row_size * (size_t)rows);
    /* libtiff can leave a few bytes unset without a word, if a block holds more than it should. */
    memset(to, 0, (size_t)size);
    tmsize_t got = state->tiled ? libtiff.TIFFReadEncodedTile(
                                      tiff, libtiff.TIFFComputeTile(tiff, x, y, 0, plane), to, size)
                                : libtiff.TIFFReadEncodedStrip(
                                      tiff, libtiff.TIFFComputeStrip(tiff, y, plane), to, size);
    return tiff_check(&state->file, got == size);
}

/* Whether the caller's pixels lie just as the strips do, interleaved or in planes. */
static bool decodes_in_place(const tiff_state *state, const row_sink *sink)
{
    const pxw_image *target = &sink->target;
    bool fits = state->samples.as_they_are && !state->tiled &&
                target->channels == sink->stored.channels && target->type == sink->stored.type;
    for (int plane = 0; fits && plane < state->samples.planes; plane++) {
        pxw_image view = state->samples.planes > 1 ? pxw_view_channel(target, plane) : *target;
        fits =
            rows_are_interleaved(&view) && view.channel[0].row_stride == (ptrdiff_t)state->row_size;
    }
    return fits;
}

static pxw_status deliver(tiff_state *state, row_sink *sink, pxw_image shape, int32_t x, int32_t y)
{
    const tiff_samples *samples = &state->samples;
    if (samples->as_they_are) {
        pxw_image view = rows_dense(state->block, &shape);
        for (int c = 0; c < view.channels; c++) {
            if (samples->planes > 1)
                view.channel[c] =
                    (pxw_channel){.data = state->block + (size_t)c * state->plane_size,
                                  .pixel_stride = type_size(shape.type)};
            view.channel[c].row_stride = (ptrdiff_t)state->row_size;
        }
        return row_sink_put(sink, &view, x, y);
    }
    /* The first block is as large as any. */
    size_t row_size = rows_row_size(&shape);
    int32_t height = shape.height, most = rows_per_band(&sink->stored);
    if (!state->converted)
        state->converted = malloc(row_size * (size_t)most);
    if (!state->converted)
        return OUT_OF_MEMORY(sink->fault);
    for (int32_t top = 0; top < height; top += shape.height) {
        shape.height = height - top < most ? height - top : most;
        for (size_t row = 0; row < (size_t)shape.height; row++)
            tiff_samples_convert(samples, state->block + ((size_t)top + row) * state->row_size,
                                 state->plane_size, &shape, state->converted + row * row_size);
        pxw_image band = rows_dense(state->converted, &shape);
        TRY(row_sink_put(sink, &band, x, y + top));
    }
    return PXW_OK;
}

/* The part of the image that the block at (x, y) covers. */
static pxw_image block_shape(const tiff_state *state, const row_sink *sink, uint32_t x, uint32_t y)
{
    pxw_image shape = sink->stored;
    shape.width = (int32_t)smaller(state->block_width, (uint32_t)shape.width - x);
    shape.height = (int32_t)smaller(state->block_height, (uint32_t)shape.height - y);
    return shape;
}

static pxw_status read_block(tiff_state *state, row_sink *sink, uint32_t x, uint32_t y)
{
    pxw_image shape = block_shape(state, sink, x, y);
    for (uint16_t plane = 0; plane < state->samples.planes; plane++)
        TRY(decode_plane(state, x, y, plane, shape.height,
                         state->block ? state->block + plane * state->plane_size
                                      : rows_at(&sink->target, plane, y)));
    return state->block ? deliver(state, sink, shape, (int32_t)x, (int32_t)y)
                        : row_sink_count(sink, shape.height);
}

static pxw_status read_block_as_rgba(tiff_state *state, row_sink *sink, uint32_t x, uint32_t y)
{
    pxw_image shape = block_shape(state, sink, x, y);
    TIFFRGBAImage image;
    char reason[1024];
    if (!libtiff.TIFFRGBAImageBegin(&image, state->file.tiff, true, reason))
        return errno == ENOMEM ? OUT_OF_MEMORY(sink->fault)
                               : FAIL(sink->fault, PXW_ERROR_UNSUPPORTED, "libtiff: %s", reason);
    image.req_orientation = image.orientation; /* As stored: the sink turns it. */
    image.col_offset = (int)x;
    image.row_offset = (int)y;
    int done = libtiff.TIFFRGBAImageGet(&image, (uint32_t *)state->block, (uint32_t)shape.width,
                                        (uint32_t)shape.height);
    libtiff.TIFFRGBAImageEnd(&image);
    TRY(tiff_check(&state->file, done));
    pxw_image view = pxw_view_interleaved(state->block, shape.width, shape.height, 0, PXW_RGBX,
                                          PXW_U8, PXW_HOST);
    view.padding = PXW_PADDING_NONE; /* The sink may turn the view. */
    return row_sink_put(sink, &view, (int32_t)x, (int32_t)y);
}

static pxw_status read_pixels(reader *reader, row_sink *sink)
{
    tiff_state *state = reader->state;
    bool through_rgba = state->samples.through_rgba;
    if (through_rgba || !decodes_in_place(state, sink)) {
        state->block = through_rgba ? calloc((size_t)state->block_width * state->block_height, 4)
                                    : calloc(state->plane_size, state->samples.planes);
        if (!state->block)
            return OUT_OF_MEMORY(reader->fault);
    }
    errno = 0;
    for (int64_t y = 0; y < reader->stored.height; y += state->block_height)
        for (int64_t x = 0; x < reader->stored.width; x += state->block_width)
            TRY((through_rgba ? read_block_as_rgba : read_block)(state, sink, (uint32_t)x,
                                                                 (uint32_t)y));
    input_seek(&reader->input, (int64_t)state->end);
    return PXW_OK;
}

static void close_tiff(reader *reader)
{
    tiff_state *state = reader->state;
    tiff_close(&state->file);
    free(state->block);
    free(state->converted);
}

const decoder tiff_decoder = {.state_size = sizeof(tiff_state),
                              .read_header = read_header,
                              .read_pixels = read_pixels,
                              .close = close_tiff};
