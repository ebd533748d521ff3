#include "io/seekable_output.h"

#include "base/sizes.h"
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

off_t seekable_position(FILE *stream)
{
    struct stat status;
    int descriptor = fileno(stream);
    bool seeks = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) &&
                 !(fcntl(descriptor, F_GETFL) & O_APPEND);
    return seeks ? ftello(stream) : -1;
}

seekable_output seekable_output_of(writer *writer)
{
    off_t end = seekable_position(writer->stream),
          origin = writer->joined ? writer->joined->origin : end;
    return (seekable_output){.writer = writer,
                             .in_stream = origin >= 0,
                             .origin = origin,
                             .size = end > origin ? (size_t)(end - origin) : 0};
}

static void seek(const seekable_output *output, size_t offset)
{
    writer *writer = output->writer;
    if (!writer->error && fseeko(writer->stream, output->origin + (off_t)offset, SEEK_SET) != 0)
        writer->error = errno;
}

static bool put_in_memory(seekable_output *output, size_t offset, const void *bytes, size_t size)
{
    size_t end = offset + size;
    if (end > output->capacity) {
        uint8_t *grown = realloc(output->bytes, end + end / 2);
        if (!grown)
            return false;
        output->bytes = grown;
        output->capacity = end + end / 2;
    }
    if (offset > output->size)
        memset(output->bytes + output->size, 0, offset - output->size);
    memcpy(output->bytes + offset, bytes, size);
    return true;
}

bool seekable_output_put(seekable_output *output, size_t offset, const void *bytes, size_t size)
{
    if (size == 0)
        return true;
    if (output->in_stream) {
        seek(output, offset);
        writer_put(output->writer, bytes, size);
    } else if (!put_in_memory(output, offset, bytes, size)) {
        return false;
    }
    output->size = larger(output->size, offset + size);
    return true;
}

void seekable_output_finish(const seekable_output *output)
{
    if (output->in_stream)
        seek(output, output->size);
    else
        writer_put(output->writer, output->bytes, output->size);
}
