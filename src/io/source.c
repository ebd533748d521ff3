#include "io/source.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define FIRST_CAPACITY 4096
/* Read rather than sought: a system call for each of a million tiny chunks would take seconds. */
#define SHORT_HOP 256

source source_of_stream(FILE *stream, bool owns_stream)
{
    source made = {.stream = stream, .owns_stream = owns_stream, .size = -1, .keeping = true};
    struct stat status;
    if (fstat(fileno(stream), &status) != 0 || !S_ISREG(status.st_mode))
        return made;
    made.origin = ftello(stream);
    if (made.origin >= 0 && status.st_size > made.origin) {
        made.size = status.st_size - made.origin;
        made.keeping = false;
    }
    return made;
}

source source_of_memory(const void *data, size_t size)
{
    return (source){.held = data, .held_size = size, .size = (int64_t)size};
}

void source_close(source *source)
{
    if (source->owns_stream)
        (void)fclose(source->stream);
    free(source->kept);
    *source = (struct source){0};
}

static size_t read_stream(source *source, void *buffer, size_t size)
{
    size_t got = fread(buffer, 1, size, source->stream);
    if (got < size && ferror(source->stream))
        source->error = errno ? errno : EIO;
    return got;
}

/* Memory grows with the bytes that really come, not with what a header promises. */
static void keep_until(source *source, uint64_t end)
{
    while (source->keeping && source->held_size < end && !source->error) {
        if (source->held_size == source->kept_capacity) {
            size_t capacity = source->kept_capacity / 2 * 3 + FIRST_CAPACITY;
            uint8_t *larger = realloc(source->kept, capacity);
            if (!larger) {
                source->error = ENOMEM;
                return;
            }
            source->held = source->kept = larger;
            source->kept_capacity = capacity;
        }
        size_t wanted =
            (end < source->kept_capacity ? end : source->kept_capacity) - source->held_size;
        size_t got = read_stream(source, source->kept + source->held_size, wanted);
        source->held_size += got;
        if (got < wanted)
            return;
    }
}

size_t source_read(source *source, void *buffer, size_t size)
{
    size_t at = (size_t)source->position, got = 0;
    keep_until(source, at + size);
    if (at < source->held_size) {
        got = source->held_size - at < size ? source->held_size - at : size;
        memcpy(buffer, source->held + at, got);
    }
    if (got < size && source->stream && !source->keeping && !source->error)
        got += read_stream(source, (uint8_t *)buffer + got, size - got);
    source->position += (int64_t)got;
    return got;
}

size_t source_peek(source *source, void *buffer, size_t size)
{
    int64_t position = source->position;
    size_t got = source_read(source, buffer, size);
    source_seek(source, position);
    return got;
}

int source_byte(source *source)
{
    uint8_t byte;
    return source_read(source, &byte, 1) ? byte : EOF;
}

pxw_status source_need(source *source, void *buffer, size_t size, report *report)
{
    return source_read(source, buffer, size) == size ? PXW_OK : source_ended(source, report);
}

void source_seek(source *source, int64_t position)
{
    bool in_file = source->stream && source->size >= 0;
    int64_t hop = position - source->position;
    uint8_t passed[SHORT_HOP];
    if (in_file && hop > 0 && hop <= SHORT_HOP) {
        read_stream(source, passed, (size_t)hop);
    } else if (in_file && hop != 0) {
        int64_t inside = position < source->size ? position : source->size;
        if (fseeko(source->stream, source->origin + inside, SEEK_SET) != 0)
            source->error = errno;
    }
    source->position = position;
}

void source_go_forward(source *source)
{
    source->keeping = false;
}

bool source_has(source *source, int64_t size)
{
    int64_t end = source->position + size;
    if (source->size >= 0)
        return end <= source->size;
    keep_until(source, (uint64_t)end);
    return !source->keeping || (uint64_t)end <= source->held_size;
}

pxw_status source_ended(const source *source, report *report)
{
    if (source->error)
        return report_errno(report, NULL, source->error);
    return FAIL(report, PXW_ERROR_DAMAGED, "the file ends early");
}
