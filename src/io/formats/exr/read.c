/* Reads OpenEXR through its C library, which decompresses each chunk for us to take apart. */
#include "io/formats/exr/attributes.h"
#include "io/formats/exr/channels.h"
#include "io/formats/exr/settings.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Attributes and channels take an allocation each, and the library sorts them in quadratic time. */
#define MAX_HEADER_ENTRIES 10000
/* Compressions that came with OpenEXR 3.4. */
#define HTJ2K_256 10
#define HTJ2K_32 11
#define ASPECT_UNITS 10000.0 /* Other formats hold a pixel's shape as two whole numbers. */

typedef struct exr_state {
    exr_context_t file;
    exr_decode_pipeline_t pipeline;
    const exr_attr_chlist_t *list;
    int entry[4]; /* Where each of our channels is in that list. */
    exr_attr_box2i_t window;
    int32_t chunk_width, chunk_height;
    int64_t end; /* Of the chunk that lies last. */
    bool tiled, in_pixels, came_short, past_limit, too_many_entries;
    pxw_image chunk; /* Holds a chunk's samples in one type. */
} exr_state;

/* The library makes up a default for an attribute that it had no memory for, and calls some damage
 * a lack of memory. Only its allocator knows, and that gets no context. */
static _Thread_local struct allocations {
    int64_t count;
    bool failed;
} allocations;

static void *allocate(size_t size)
{
    void *memory = malloc(size);
    allocations.count++;
    allocations.failed |= !memory;
    return memory;
}

static int64_t read_at(exr_const_context_t file, void *user, void *buffer, uint64_t size,
                       uint64_t offset, exr_stream_error_func_ptr_t complain)
{
    (void)file, (void)complain;
    reader *reader = user;
    exr_state *state = reader->state;
    state->past_limit |= !state->in_pixels && offset + size > MAX_METADATA;
    state->too_many_entries |= !state->in_pixels && allocations.count > MAX_HEADER_ENTRIES;
    if (state->past_limit || state->too_many_entries || offset > INT64_MAX / 2)
        return -1;
    input_seek(&reader->input, (int64_t)offset);
    size_t got = input_read(&reader->input, buffer, size);
    /* The header is read in blocks, which a small file need not fill. */
    state->came_short |= got < size && (state->in_pixels || got == 0);
    return (int64_t)got;
}

static int64_t size_of_file(exr_const_context_t file, void *reader)
{
    (void)file;
    return ((struct reader *)reader)->input.size;
}

static pxw_status check(reader *reader, exr_result_t result)
{
    const exr_state *state = reader->state;
    /* The decompressors under the library allocate on their own, and only errno tells of that. */
    bool starved = allocations.failed || (result != EXR_ERR_SUCCESS && errno == ENOMEM);
    errno = 0;
    /* The library fills an uncompressed chunk that was cut short with zeros. */
    if (reader->input.error ||
        (state->came_short && (state->in_pixels || result != EXR_ERR_SUCCESS)))
        return input_ended(&reader->input, reader->fault);
    if (state->past_limit)
        return reader_refuse_header(reader, MAX_METADATA);
    if (state->too_many_entries)
        return FAIL(reader->fault, PXW_ERROR_LIMIT,
                    "its header is past the limit of %d attributes and channels",
                    MAX_HEADER_ENTRIES);
    if (starved)
        return OUT_OF_MEMORY(reader->fault);
    if (result == EXR_ERR_SUCCESS)
        return PXW_OK;
    result = result == EXR_ERR_OUT_OF_MEMORY ? EXR_ERR_CORRUPT_CHUNK : result;
    return DAMAGED(reader, "this OpenEXR file is damaged or ends early: %s",
                   exr_get_default_error_message(result));
}

/* A library that is too old for HTJ2K calls the file damaged. */
static bool names_newer_compression(input *input)
{
    static const char attribute[] = "compression\0compression\0\1\0\0";
    uint8_t header[1 << 15];
    size_t size = input_peek(input, header, sizeof header);
    const uint8_t *found = memmem(header, size, attribute, sizeof attribute);
    const uint8_t *value = found ? found + sizeof attribute : header + size;
    return value < header + size && *value >= EXR_COMPRESSION_LAST_TYPE &&
           (*value == HTJ2K_256 || *value == HTJ2K_32);
}

static pxw_status check_kind(reader *reader, exr_state *state)
{
    int parts;
    exr_storage_t storage;
    exr_compression_t compression;
    TRY(check(reader, exr_get_count(state->file, &parts)));
    TRY(check(reader, exr_get_storage(state->file, 0, &storage)));
    TRY(check(reader, exr_get_compression(state->file, 0, &compression)));
    if (parts > 1) {
        reader->unread = "other parts";
        warnings_add(reader->warnings, "only the first of its %d parts was read", parts);
    }
    if (storage != EXR_STORAGE_SCANLINE && storage != EXR_STORAGE_TILED)
        return UNSUPPORTED(reader, "deep OpenEXR is not supported");
    if (compression == EXR_COMPRESSION_DWAA || compression == EXR_COMPRESSION_DWAB)
        return UNSUPPORTED(reader, "OpenEXR with DWA compression is not supported");
    state->tiled = storage == EXR_STORAGE_TILED;
    return PXW_OK;
}

/* Takes what can be carried, and notes what cannot. */
static pxw_status read_extras(reader *reader, const exr_state *state)
{
    exr_attr_box2i_t display;
    int32_t levels[2] = {1, 1};
    float aspect;
    TRY(check(reader, exr_get_display_window(state->file, 0, &display)));
    TRY(check(reader, exr_get_pixel_aspect_ratio(state->file, 0, &aspect)));
    if (state->tiled)
        TRY(check(reader, exr_get_tile_levels(state->file, 0, &levels[0], &levels[1])));
    if (display.min.x || display.min.y || memcmp(&display, &state->window, sizeof display) != 0)
        reader->unread = "a display window of its own";
    if (levels[0] > 1 || levels[1] > 1)
        reader->unread = "other levels";
    pxw_metadata *metadata = &reader->metadata;
    metadata->alpha = PXW_ALPHA_PREMULTIPLIED;
    metadata->resolution = resolution_of(ASPECT_UNITS, ASPECT_UNITS * aspect, 0);
    exr_attr_chromaticities_t c;
    if (exr_attr_get_chromaticities(state->file, 0, "chromaticities", &c) == EXR_ERR_SUCCESS)
        metadata->tags = (colour_tags){.has_chromaticities = true,
                                       .chromaticities = {{c.white_x, c.white_y},
                                                          {c.red_x, c.red_y},
                                                          {c.green_x, c.green_y},
                                                          {c.blue_x, c.blue_y}}};
    return read_exr_attributes(reader, state->file);
}

static pxw_status read_header(reader *reader)
{
    exr_state *state = reader->state;
    allocations = (struct allocations){0};
    exr_context_initializer_t settings = exr_settings(reader);
    settings.alloc_fn = allocate;
    settings.free_fn = free;
    settings.read_fn = read_at;
    settings.size_fn = size_of_file;
    settings.flags = EXR_CONTEXT_FLAG_DISABLE_CHUNK_RECONSTRUCTION;
    if (names_newer_compression(&reader->input))
        return UNSUPPORTED(
            reader, "OpenEXR with HTJ2K compression needs a build with OpenEXR 3.4 or later");
    errno = 0;
    TRY(check(reader, exr_start_read(&state->file, "input", &settings)));
    TRY(check_kind(reader, state));
    const exr_attr_box2i_t *window = &state->window;
    TRY(check(reader, exr_get_data_window(state->file, 0, &state->window)));
    TRY(reader_set_size(reader, (int64_t)window->max.x - window->min.x + 1,
                        (int64_t)window->max.y - window->min.y + 1));
    TRY(check(reader, exr_get_channels(state->file, 0, &state->list)));
    state->chunk_width = reader->stored.width;
    TRY(check(reader, state->tiled
                          ? exr_get_tile_sizes(state->file, 0, 0, 0, &state->chunk_width,
                                               &state->chunk_height)
                          : exr_get_scanlines_per_chunk(state->file, 0, &state->chunk_height)));
    if (state->chunk_width < 1 || state->chunk_height < 1)
        return check(reader, EXR_ERR_FILE_BAD_HEADER);
    TRY(read_extras(reader, state));
    return choose_exr_channels(reader, state->list, state->entry);
}

static pxw_status find_chunk(reader *reader, int32_t x, int32_t y, exr_chunk_info_t *chunk)
{
    const exr_state *state = reader->state;
    return check(
        reader, state->tiled
                    ? exr_read_tile_chunk_info(state->file, 0, x / state->chunk_width,
                                               y / state->chunk_height, 0, 0, chunk)
                    : exr_read_scanline_chunk_info(state->file, 0, state->window.min.y + y, chunk));
}

static bool is_whole(reader *reader)
{
    exr_chunk_info_t last;
    ((exr_state *)reader->state)->in_pixels = true;
    ((exr_state *)reader->state)->came_short = false;
    return find_chunk(reader, reader->stored.width - 1, reader->stored.height - 1, &last) ==
               PXW_OK &&
           last.data_offset + last.packed_size <= (uint64_t)reader->input.size;
}

static pxw_status decompress(reader *reader, exr_state *state, int32_t x, int32_t y)
{
    exr_decode_pipeline_t *pipeline = &state->pipeline;
    exr_chunk_info_t chunk;
    TRY(find_chunk(reader, x, y, &chunk));
    if (chunk.packed_size == 0 ||
        (chunk.compression == EXR_COMPRESSION_NONE && chunk.packed_size != chunk.unpacked_size))
        return check(reader, EXR_ERR_CORRUPT_CHUNK);
    int64_t end = (int64_t)(chunk.data_offset + chunk.packed_size);
    state->end = end > state->end ? end : state->end;
    if (pipeline->channels) {
        TRY(check(reader, exr_decoding_update(state->file, 0, &chunk, pipeline)));
    } else {
        TRY(check(reader, exr_decoding_initialize(state->file, 0, &chunk, pipeline)));
        TRY(check(reader, exr_decoding_choose_default_routines(state->file, 0, pipeline)));
        pipeline->unpack_and_convert_fn = NULL;
    }
    /* A chunk that would not shrink is stored as it is, which the library forgets for B44. */
    exr_result_t (*decompressor)(exr_decode_pipeline_t *) = pipeline->decompress_fn;
    if (chunk.packed_size == chunk.unpacked_size)
        pipeline->decompress_fn = NULL;
    exr_result_t result = exr_decoding_run(state->file, 0, pipeline);
#if OPENEXR_VERSION_MAJOR * 100 + OPENEXR_VERSION_MINOR >= 303
    /* From 3.3 on, RLE and ZIP leave it to their caller to notice that they came short. */
    if (result == EXR_ERR_SUCCESS && pipeline->decompress_fn &&
        chunk.compression <= EXR_COMPRESSION_ZIP &&
        pipeline->bytes_decompressed != chunk.unpacked_size)
        result = EXR_ERR_CORRUPT_CHUNK;
#endif
    pipeline->decompress_fn = decompressor;
    return check(reader, result);
}

static size_t bytes_before(const exr_attr_chlist_t *list, int entry)
{
    size_t size = 0;
    for (int i = 0; i < entry; i++)
        size += list->entries[i].pixel_type == EXR_PIXEL_HALF ? 2 : 4;
    return size;
}

/* Each row of a chunk holds a run of samples for every channel in turn. */
static pxw_status read_chunk(reader *reader, row_sink *sink, int32_t x, int32_t y, int32_t width,
                             int32_t height)
{
    exr_state *state = reader->state;
    const exr_attr_chlist_t *list = state->list;
    TRY(decompress(reader, state, x, y));
    size_t row_size = bytes_before(list, list->num_channels) * (size_t)width;
    if (state->pipeline.chunk.unpacked_size != row_size * (size_t)height)
        return check(reader, EXR_ERR_CORRUPT_CHUNK);
    pxw_image chunk = pxw_view_crop(&state->chunk, 0, 0, width, height);
    for (int c = 0; c < chunk.channels; c++) {
        uint8_t *samples = (uint8_t *)state->pipeline.unpacked_buffer +
                           bytes_before(list, state->entry[c]) * (size_t)width;
        bool half = list->entries[state->entry[c]].pixel_type == EXR_PIXEL_HALF;
        pxw_image from = pxw_view_planar(samples, width, height, (ptrdiff_t)row_size, PXW_GRAY,
                                         half ? PXW_F16 : PXW_F32, PXW_HOST);
        pxw_image to = pxw_view_channel(&chunk, c);
        TRY(with_error_of(reader->fault, sink->context, pxw_convert(sink->context, &from, &to)));
    }
    return row_sink_put(sink, &chunk, x, y);
}

static pxw_status read_pixels(reader *reader, row_sink *sink)
{
    exr_state *state = reader->state;
    const pxw_image *whole = &reader->stored;
    pxw_image *chunk = &state->chunk;
    allocations = (struct allocations){0};
    errno = 0;
    state->in_pixels = true;
    state->came_short = false;
    *chunk = *whole;
    chunk->width = state->chunk_width < whole->width ? state->chunk_width : whole->width;
    chunk->height = state->chunk_height < whole->height ? state->chunk_height : whole->height;
    TRY(with_error_of(reader->fault, sink->context,
                      pxw_image_allocate(sink->context, chunk, PXW_PLANAR)));
    for (int32_t y = 0, height; y < whole->height; y += height) {
        height = whole->height - y < chunk->height ? whole->height - y : chunk->height;
        for (int32_t x = 0, width; x < whole->width; x += width) {
            width = whole->width - x < chunk->width ? whole->width - x : chunk->width;
            TRY(read_chunk(reader, sink, x, y, width, height));
        }
    }
    input_seek(&reader->input, state->end);
    return PXW_OK;
}

static void release(reader *reader)
{
    exr_state *state = reader->state;
    pxw_image_free(reader->context, &state->chunk);
    if (state->pipeline.channels)
        exr_decoding_destroy(state->file, &state->pipeline);
    if (state->file)
        exr_finish(&state->file);
}

const decoder exr_decoder = {.state_size = sizeof(exr_state),
                             .read_header = read_header,
                             .read_pixels = read_pixels,
                             .close = release,
                             .is_whole = is_whole};
