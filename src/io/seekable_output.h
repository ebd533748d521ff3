/* For a format whose start is known only at its end. A file is written where it lies; for a stream
 * that cannot seek, it is put together in memory. All zeros is one that stays in memory. */
#ifndef PIXWEFT_IO_SEEKABLE_OUTPUT_H
#define PIXWEFT_IO_SEEKABLE_OUTPUT_H

#include "io/writer.h"
#include <sys/types.h>

typedef struct seekable_output {
    writer *writer;
    bool in_stream;
    off_t origin;   /* Where the file starts there. */
    uint8_t *bytes; /* The file otherwise; the owner frees it. */
    size_t size, capacity;
} seekable_output;

/* -1 if the stream cannot be written out of order. */
off_t seekable_position(FILE *stream);

/* Of a joined file, it holds the earlier frames. */
seekable_output seekable_output_of(writer *writer);

/* False if memory runs out. A write that fails is noted in the writer. */
bool seekable_output_put(seekable_output *output, size_t offset, const void *bytes, size_t size);

/* Leaves the whole file in the writer's stream, which then stands at its end. */
void seekable_output_finish(const seekable_output *output);

#endif
