#include "io/writer.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>

void writer_put(writer *writer, const void *bytes, size_t size)
{
    if (!writer->error && fwrite(bytes, 1, size, writer->stream) != size)
        writer->error = errno ? errno : EIO;
}

void writer_print(writer *writer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!writer->error && vfprintf(writer->stream, format, arguments) < 0)
        writer->error = errno ? errno : EIO;
    va_end(arguments);
}

void writer_put_comment(writer *writer)
{
    blob text = writer->metadata.comment;
    for (size_t start = 0, end = 0; start < text.size; start = ++end) {
        while (end < text.size && text.bytes[end] != '\n' && text.bytes[end] != '\r')
            end++;
        writer_print(writer, "# %.*s\n", (int)(end - start), (const char *)text.bytes + start);
    }
}

void writer_drop(writer *writer, const char *what)
{
    writer->loss = what;
    /* Otherwise the warning about the backup tells of it. */
    if (!writer->replaces_input || writer->params.no_backup)
        warnings_add(writer->warnings, "it lacks what could not be carried: %s", what);
}

pxw_status writer_check(writer *writer)
{
    return writer->error ? fail_with_errno(writer->fault, "cannot write", writer->error) : PXW_OK;
}

pxw_status writer_put_rows(writer *writer, row_source *source, row_order order)
{
    const pxw_image *shape = &source->stored;
    size_t size = rows_row_size(shape), sample = pxw_type_size(shape->type);
    bool swap = order == BIG_ENDIAN_SAMPLES && sample > 1;
    /* Rows that follow each other in memory go out in one write. */
    bool joined = !swap && order != BOTTOM_UP &&
                  (source->band_rows || source->image.channel[0].row_stride == (ptrdiff_t)size);
    int32_t most = joined ? rows_per_band(shape) : 1;
    uint8_t *swapped = swap ? malloc(size) : NULL;
    pxw_status status = swap && !swapped ? OUT_OF_MEMORY(writer->fault) : PXW_OK;
    for (int32_t y = 0, rows; y < shape->height && status == PXW_OK && !writer->error; y += rows) {
        rows = shape->height - y < most ? shape->height - y : most;
        const uint8_t *row;
        status = row_source_get(source, order == BOTTOM_UP ? shape->height - 1 - y : y, &row);
        if (status == PXW_OK)
            status =
                sample_count_add(source->counted, samples_in_rows(shape, rows - 1), writer->fault);
        if (status == PXW_OK && swap)
            rows_swap_bytes(swapped, row, size / sample, sample);
        if (status == PXW_OK)
            writer_put(writer, swap ? swapped : row, size * (size_t)rows);
    }
    free(swapped);
    return status;
}
