#include "io/formats/jpeg/source.h"

#include "base/sizes.h"

/* A caller may want no more than the header. */
#define HEADER_PIECE 4096

/* From a pipe, no further than an end marker: another image may follow. */
static size_t read_piece(jpeg_source *source)
{
    size_t size = 0, most = source->in_pixels ? JPEG_PIECE : HEADER_PIECE;
    for (bool at_marker = false; size < most && !at_marker;) {
        size_t got =
            input_read_up_to(&source->reader->input, source->piece + size, most - size, JPEG_EOI);
        if (got == 0)
            break;
        size += got;
        at_marker = source->piece[size - 1] == JPEG_EOI &&
                    (got > 1 ? source->piece[size - 2] : source->last_byte) == 0xFF;
        source->last_byte = source->piece[size - 1];
    }
    return size;
}

static boolean offer(jpeg_source *source, const uint8_t *bytes, size_t size)
{
    source->manager.next_input_byte = bytes;
    source->manager.bytes_in_buffer = size;
    return TRUE;
}

/* One zero may be real: it can end the pixels, or follow a byte of 0xFF in them. */
static boolean supply_end(j_decompress_ptr jpeg, jpeg_source *source)
{
    static const uint8_t ending[] = {0, 0xFF, JPEG_EOI};
    reader *reader = source->reader;
    if (!source->in_pixels || source->end_supplied || reader->input.error)
        jpeg_stop((j_common_ptr)jpeg, input_ended(&reader->input, reader->fault));
    source->end_supplied = true;
    size_t skipped = source->zeros_held == 0;
    source->zeros_held = 0;
    return offer(source, ending + skipped, sizeof ending - skipped);
}

static boolean refill(j_decompress_ptr jpeg)
{
    static const uint8_t zeros[1024];
    jpeg_source *source = (jpeg_source *)jpeg->src;
    reader *reader = source->reader;
    while (source->ready == 0) {
        source->zeros_held += source->zeros_after;
        source->zeros_after = 0;
        if (!source->in_pixels && reader->input.position > MAX_METADATA)
            jpeg_stop((j_common_ptr)jpeg, reader_refuse_header(reader, MAX_METADATA));
        size_t size = source->ready = read_piece(source);
        if (size == 0)
            return supply_end(jpeg, source);
        while (source->ready > 0 && source->piece[source->ready - 1] == 0)
            source->ready--;
        source->zeros_after = size - source->ready;
    }
    if (source->zeros_held > 0) {
        size_t count = smaller(source->zeros_held, sizeof zeros);
        source->zeros_held -= count;
        return offer(source, zeros, count);
    }
    size_t count = source->ready;
    source->ready = 0;
    return offer(source, source->piece, count);
}

static void skip(j_decompress_ptr jpeg, long count)
{
    size_t left = count > 0 ? (size_t)count : 0;
    for (; left > jpeg->src->bytes_in_buffer; refill(jpeg))
        left -= jpeg->src->bytes_in_buffer;
    jpeg->src->next_input_byte += left;
    jpeg->src->bytes_in_buffer -= left;
}

static void do_nothing(j_decompress_ptr jpeg)
{
    (void)jpeg;
}

void jpeg_source_attach(jpeg_source *source, j_decompress_ptr jpeg, reader *reader)
{
    input_stop_buffering(&reader->input);
    source->reader = reader;
    source->manager = (struct jpeg_source_mgr){.init_source = do_nothing,
                                               .fill_input_buffer = refill,
                                               .skip_input_data = skip,
                                               .resync_to_restart = jpeg_resync_to_restart,
                                               .term_source = do_nothing};
    jpeg->src = &source->manager;
}

static size_t unused_bytes(const jpeg_source *source)
{
    return source->end_supplied ? 0 : source->manager.bytes_in_buffer + source->ready;
}

int64_t jpeg_source_position(const jpeg_source *source)
{
    return source->reader->input.position -
           (int64_t)(unused_bytes(source) + source->zeros_held + source->zeros_after);
}

void jpeg_source_give_back(const jpeg_source *source)
{
    reader *reader = source->reader;
    if (reader->input.size >= 0)
        input_seek(&reader->input, jpeg_source_position(source));
    else if (unused_bytes(source) > 0)
        reader->unread = DATA_AFTER_END;
}
