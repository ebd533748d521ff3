/* Reads the primary image of HEIC and AVIF, upright and as RGB. */
#include "io/exif.h"
#include "io/formats/heif/compose.h"
#include "io/formats/heif/pieces.h"
#include <stdlib.h>

#define BOX_HEADER_SIZE 8

typedef struct heif_state {
    uint64_t end; /* Of the last box. */
    blob meta, file;
    heif_index index;
    const heif_item *image;
    void *canvas;
} heif_state;

static pxw_status read_blob(reader *reader, uint64_t start, uint64_t size, blob *blob)
{
    *blob = (struct blob){malloc(size), size};
    input_seek(&reader->input, (int64_t)start);
    return blob->bytes ? input_need(&reader->input, blob->bytes, size, reader->fault)
                       : OUT_OF_MEMORY(reader->fault);
}

/* The file is a row of boxes, each a size and a name. Once the image's own two have been seen, what
 * is no whole box is data after the end, such as a phone's video. */
static pxw_status read_boxes(reader *reader, heif_state *state)
{
    uint64_t file_size, at = 0;
    bool has_data = false, has_frames = false;
    TRY(input_measure(&reader->input, &file_size, reader->fault));
    for (uint8_t box[2 * BOX_HEADER_SIZE] = {0}; at < file_size;) {
        input_seek(&reader->input, (int64_t)at);
        size_t got = input_read(&reader->input, box, sizeof box);
        uint64_t size = big_endian(box, 4);
        const char *type = (const char *)box + 4;
        if (size == 1)
            size = (uint64_t)big_endian(box + 8, 4) << 32 | big_endian(box + 12, 4);
        else if (size == 0 && is(type, "mdat"))
            size = file_size - at;
        if (got < BOX_HEADER_SIZE || size < BOX_HEADER_SIZE || size > file_size - at) {
            if (state->meta.bytes && has_data && (got < BOX_HEADER_SIZE || !is(type, "mdat")))
                break;
            return input_ended(&reader->input, reader->fault);
        }
        if (is(type, "meta") && !state->meta.bytes)
            TRY(size > MAX_METADATA ? reader_refuse_header(reader, MAX_METADATA)
                                    : read_blob(reader, at, size, &state->meta));
        if (is(type, "mini"))
            return UNSUPPORTED(reader,
                               "this is HEIF with a minimal header, which pixweft does not read");
        has_frames |= is(type, "moov");
        has_data |= is(type, "mdat");
        at += size;
    }
    state->end = at;
    if (has_frames && !state->meta.bytes)
        return UNSUPPORTED(reader, "this is a HEIF sequence with no still image, which pixweft "
                                   "does not read");
    if (has_frames)
        reader_warn_of_animation(reader);
    return state->meta.bytes ? PXW_OK : input_ended(&reader->input, reader->fault);
}

/* EXIF starts with the offset of its header. */
static pxw_status add_block(reader *reader, bool is_xmp, span block)
{
    if (block.size > MAX_METADATA)
        return reader_refuse_header(reader, MAX_METADATA);
    if (!is_xmp)
        take_span(&block, take(&block, 4));
    if (block.size == 0)
        return PXW_OK;
    return is_xmp ? blob_fill_once(&reader->metadata.xmp, block.at, block.size, reader->fault)
                  : metadata_add_exif(&reader->metadata, block.at, block.size, reader->fault);
}

static pxw_status read_blocks(reader *reader, const heif_index *index)
{
    bool has_exif = false, has_xmp = false;
    for (const heif_item *item = index->items; item < index->items + index->item_count; item++) {
        bool *has = item->is_xmp ? &has_xmp : is(item->type, "Exif") ? &has_exif : NULL;
        if (!item->describes_primary || !has || *has)
            continue;
        *has = true;
        blob block;
        pxw_status status = heif_item_read(index, item, &reader->input, &block, reader->fault);
        if (status == PXW_OK)
            status = add_block(reader, item->is_xmp, (span){block.bytes, block.size, false});
        free(block.bytes);
        TRY(status);
    }
    /* EXIF only repeats the image's own rotation, so its orientation is reset and not applied. */
    exif_apply(&reader->metadata, true);
    return PXW_OK;
}

static pxw_status read_colours(reader *reader, const heif_index *index, const heif_item *item)
{
    pxw_metadata *metadata = &reader->metadata;
    if (metadata->profile.size > 0 || metadata->tags.has_code_points)
        return PXW_OK;
    span profile = heif_colours(index, item, "prof"), codes = heif_colours(index, item, "nclx");
    profile = profile.size > 0 ? profile : heif_colours(index, item, "rICC");
    if (profile.size > 0)
        return blob_fill_once(&metadata->profile, profile.at, profile.size, reader->fault);
    uint8_t primaries = (uint8_t)take(&codes, 2), transfer = (uint8_t)take(&codes, 2);
    /* The pixels become RGB of full range, whatever the file's matrix. */
    if (codes.overrun || primaries == UNSPECIFIED || transfer == UNSPECIFIED)
        return PXW_OK;
    span levels = heif_property(index, item, "clli"), display = heif_property(index, item, "mdcv");
    (void)take_span(&display, MASTERING_PEAK_AT);
    metadata->tags = (colour_tags){.has_code_points = true,
                                   .code_points = {primaries, transfer, 0, 1},
                                   .content_peak = (float)take(&levels, 2),
                                   .display_peak = (float)take(&display, 4) / LUMINANCE_UNITS};
    return PXW_OK;
}

/* What an image does not say itself, its first part does. */
static pxw_status describe(reader *reader, const heif_index *index, const heif_item *item)
{
    reader->stored.channels = 3;
    bool is_layer = false; /* Its alpha is spent in blending. */
    for (int nesting = 0; item && nesting < MAX_NESTING; nesting++) {
        TRY(read_colours(reader, index, item));
        if (item->alpha && !is_layer && reader->stored.channels == 3) {
            reader->stored.channels = 4;
            reader->metadata.alpha =
                item->is_premultiplied ? PXW_ALPHA_PREMULTIPLIED : PXW_ALPHA_STRAIGHT;
        }
        if (!has_layout(item) && !is(item->type, "iden")) {
            const heif_codec *codec;
            TRY(heif_codec_of(item, &codec, reader->fault));
            bool is_deep = codec->is_deep(heif_property(index, item, codec->configuration));
            reader->stored.type = is_deep ? PXW_U16 : PXW_U8;
            return PXW_OK;
        }
        is_layer |= is(item->type, "iovl");
        item = heif_part(index, item, 0);
    }
    return DAMAGED(reader, "its image is made of a missing one, or of itself");
}

static void note_unread(reader *reader, const heif_index *index, const heif_item *image)
{
    for (const heif_item *item = index->items; item < index->items + index->item_count; item++) {
        if (item != image && !item->is_subordinate && !is(item->type, "tmap") &&
            !heif_property(index, item, "ispe").overrun) {
            warnings_add(reader->warnings, "only the primary one of its images was read");
            reader->unread = "other images";
            return;
        }
    }
    if (image->has_map)
        reader->unread = "a depth or gain map";
}

static pxw_status read_header(reader *reader)
{
    heif_state *state = reader->state;
    heif_index *index = &state->index;
    TRY(read_boxes(reader, state));
    box meta = {0};
    take_box(&(span){state->meta.bytes, state->meta.size, false}, &meta);
    TRY(heif_index_read(index, meta.body, state->end, reader->fault));
    /* A tone map's first part is the picture as it looks without its gain map. */
    state->image =
        is(index->primary->type, "tmap") ? heif_part(index, index->primary, 0) : index->primary;
    geometry geometry;
    TRY(describe(reader, index, state->image));
    TRY(heif_measure(reader, index, state->image, &geometry));
    TRY(reader_set_size(reader, geometry.upright.width, geometry.upright.height));
    note_unread(reader, index, state->image);
    return read_blocks(reader, index);
}

static pxw_status read_pixels(reader *reader, row_sink *sink)
{
    heif_state *state = reader->state;
    const pxw_image *shape = &reader->stored;
    pxw_image canvas = sink->target;
    if (canvas.channels != shape->channels || canvas.type != shape->type) {
        state->canvas = malloc(rows_row_size(shape) * (size_t)shape->height);
        if (!state->canvas)
            return OUT_OF_MEMORY(reader->fault);
        canvas = rows_dense(state->canvas, shape);
    }
    TRY(read_blob(reader, 0, state->end, &state->file));
    TRY(heif_compose(reader, &state->index, state->file, state->image, &canvas));
    return state->canvas ? row_sink_put(sink, &canvas, 0, 0) : row_sink_count(sink, shape->height);
}

static void close_heif(reader *reader)
{
    heif_state *state = reader->state;
    heif_index_free(&state->index);
    free(state->meta.bytes);
    free(state->file.bytes);
    free(state->canvas);
}

const decoder heif_decoder = {.state_size = sizeof(heif_state),
                              .read_header = read_header,
                              .read_pixels = read_pixels,
                              .close = close_heif};
