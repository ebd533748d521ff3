/* Reads the pages of a TIFF, a block at a time: a strip or a tile, with all its planes. */
#include "base/sizes.h"
#include "io/description.h"
#include "io/exif.h"
#include "io/formats/tiff/blocks.h"
#include "io/formats/tiff/directory.h"
#include "io/formats/tiff/samples.h"
#include "io/frames.h"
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
    uint64_t page_at;
    bool has_more;       /* Pages than the first. */
    size_t index, count; /* Of pages, for a frame reader. The count is 0 if they are damaged. */
    uint64_t stack_step; /* From page to page, if all have one directory; else 0. */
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
    const tiff_samples *samples = &state->samples;
    size_t pixels = (size_t)width * height;
    if (pixels > most ||
        pixels * samples->step / 4 > larger(HARMLESS_TILE, (size_t)reader->params.max_pixels))
        return FAIL(reader->fault, PXW_ERROR_LIMIT,
                    "tiles of %ux%u are too large for the image or for max_pixels", width, height);
    state->block_width = width;
    state->block_height = height;
    state->row_size = divide_up((size_t)width * samples->step * samples->bits, 8);
    state->plane_size = state->row_size * height;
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

static pxw_status read_metadata(reader *reader, tiff_state *state)
{
    TIFF *tiff = state->file.tiff;
    pxw_metadata *metadata = &reader->metadata;
    float x = 0, y = 0;
    uint16_t unit;
    libtiff.TIFFGetField(tiff, TIFFTAG_XRESOLUTION, &x);
    libtiff.TIFFGetField(tiff, TIFFTAG_YRESOLUTION, &y);
    libtiff.TIFFGetFieldDefaulted(tiff, TIFFTAG_RESOLUTIONUNIT, &unit);
    metadata->resolution = resolution_of(x, y,
                                         unit == RESUNIT_INCH         ? METRES_PER_INCH
                                         : unit == RESUNIT_CENTIMETER ? METRES_PER_CENTIMETRE
                                                                      : 0);
    metadata->origin.in_centimetres = unit == RESUNIT_CENTIMETER;
    /* ImageJ names the unit in its description. */
    if (unit == RESUNIT_NONE && x > 0 && y > 0)
        metadata->resolution = (resolution){x, y, false};
    TRY(read_block_tag(reader, tiff, TIFFTAG_ICCPROFILE, &metadata->profile));
    if (state->samples.photometric == PHOTOMETRIC_SEPARATED)
        TRY(reader_use_inks(reader));
    state->samples.inks = reader->inks;
    TRY(read_block_tag(reader, tiff, TIFFTAG_XMLPACKET, &metadata->xmp));
    reader->orientation = exif_apply(metadata, !reader->params.no_orient);
    return PXW_OK;
}

static pxw_status describe_page(reader *reader, tiff_state *state)
{
    TRY(tiff_turn_to(&state->file, state->page_at));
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
    TRY(tiff_find_blocks(reader, &state->file, &state->end));
    return read_metadata(reader, state);
}

static pxw_status read_header(reader *reader)
{
    tiff_state *state = reader->state;
    state->file = (tiff_file){.input = &reader->input, .fault = reader->fault};
    TRY(input_measure(&reader->input, &state->file.size, reader->fault));
    TRY(tiff_walk_directory(reader, state->file.size, &state->page_at, &state->end,
                            &state->has_more));
    TRY(tiff_open(&state->file, "rm"));
    TRY(describe_page(reader, state));
    reader->unread = state->has_more ? "later pages" : reader->unread;
    return PXW_OK;
}

/* ImageJ may write one directory, and the plain pixels of all pages one after another. */
static void find_stack(reader *reader, tiff_state *state)
{
    long claimed = description_claimed_pages(exif_description(reader->metadata.exif));
    uint16_t compression;
    libtiff.TIFFGetFieldDefaulted(state->file.tiff, TIFFTAG_COMPRESSION, &compression);
    uint64_t step = state->row_size * (size_t)reader->stored.height;
    uint64_t room = state->file.size - libtiff.TIFFGetStrileOffset(state->file.tiff, 0);
    if (claimed < 2 || compression != COMPRESSION_NONE || state->tiled ||
        state->samples.planes > 1 || room / step < 2)
        return;
    state->count = room / step < (uint64_t)claimed ? 0 : (size_t)claimed;
    state->stack_step = step;
}

static bool has_several(const void *state)
{
    return ((const tiff_state *)state)->has_more;
}

static void describe(reader *reader, pxw_clip *clip)
{
    tiff_state *state = reader->state;
    state->count = tiff_count_pages(reader, state->file.size, state->page_at);
    if (state->count == 1)
        find_stack(reader, state);
    if (state->count == 1)
        warnings_add(reader->warnings, "it claims more pages than its first, which was read");
    clip->count = state->count;
}

static pxw_sequel look_ahead(FILE *stream, const void *state)
{
    (void)stream;
    const tiff_state *tiff = state;
    return tiff->index + 1 == tiff->count ? PXW_SEQUEL_END : PXW_SEQUEL_FRAME;
}

static pxw_status read_later_header(reader *reader)
{
    tiff_state *state = reader->state;
    if (!state->count)
        return DAMAGED(reader, "damaged TIFF: its pages are cut short or form a loop");
    state->index++;
    state->file.input = &reader->input;
    state->file.fault = reader->fault;
    free(state->block);
    free(state->converted);
    state->block = state->converted = NULL;
    state->samples = (tiff_samples){0};
    /* Each page has its own. */
    free(reader->metadata.profile.bytes);
    reader->metadata.profile = (blob){0};
    if (state->stack_step)
        state->file.shift += state->stack_step;
    else
        TRY(tiff_turn_page(reader, state->file.size, &state->page_at));
    return describe_page(reader, state);
}

static uint32_t block_at(const tiff_state *state, uint32_t x, uint32_t y, uint16_t plane)
{
    TIFF *tiff = state->file.tiff;
    return state->tiled ? libtiff.TIFFComputeTile(tiff, x, y, 0, plane)
                        : libtiff.TIFFComputeStrip(tiff, y, plane);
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
    tiff_samples *samples = &state->samples;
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
        TRY(tiff_decode_block(&state->file, block_at(state, x, y, plane),
                              state->block ? state->block + plane * state->plane_size
                                           : rows_at(&sink->target, plane, y),
                              state->tiled ? state->plane_size
                                           : state->row_size * (size_t)shape.height));
    return state->block ? deliver(state, sink, shape, (int32_t)x, (int32_t)y)
                        : row_sink_count(sink, shape.height);
}

static pxw_status decode_as_rgba(tiff_state *state, const row_sink *sink, uint32_t x, uint32_t y)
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
    return tiff_check(&state->file, done);
}

static pxw_status read_block_as_rgba(tiff_state *state, row_sink *sink, uint32_t x, uint32_t y)
{
    pxw_image shape = block_shape(state, sink, x, y);
    if (tiff_block_is_left_out(&state->file, block_at(state, x, y, 0)))
        memset(state->block, 0, 4 * (size_t)shape.width * (size_t)shape.height);
    else
        TRY(decode_as_rgba(state, sink, x, y));
    pxw_image view = pxw_view_interleaved(state->block, shape.width, shape.height, 0, PXW_RGBX,
                                          PXW_U8, PXW_HOST);
    view.padding = PXW_PADDING_NONE; /* The sink may turn the view. */
    return row_sink_put(sink, &view, (int32_t)x, (int32_t)y);
}

static pxw_status read_pixels(reader *reader, row_sink *sink)
{
    tiff_state *state = reader->state;
    bool through_rgba = state->samples.through_rgba;
    if (state->has_more && !reader->frames)
        warnings_add(reader->warnings, "only the first of its pages was read");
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
    if (state->samples.lost_digits) {
        warnings_add(reader->warnings, "integers past 2^24 were rounded to f32");
        reader->unread = "digits of 32-bit integers";
    }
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

static const framing tiff_framing = {describe, look_ahead, read_later_header, has_several};

const decoder tiff_decoder = {.state_size = sizeof(tiff_state),
                              .read_header = read_header,
                              .read_pixels = read_pixels,
                              .framing = &tiff_framing,
                              .close = close_tiff,
                              .header_finds_cut = true};
