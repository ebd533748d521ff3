#include "io/input.h"

#include "base/sizes.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define FIRST_CAPACITY 4096
#define BYTES_BETWEEN_LOOKS ((size_t)1 << 18) /* At whether the call is cancelled. */
/* Such a skip is read instead: a seek for each of a million chunks would take seconds. */
#define SHORT_SKIP 256

input input_of_stream(FILE *stream, bool owns_stream)
{
    input made = {.stream = stream, .owns_stream = owns_stream, .size = -1, .buffering = true};
    if (fstat(fileno(stream), &made.file) != 0 || !S_ISREG(made.file.st_mode))
        return made;
    made.origin = ftello(stream);
    if (made.origin >= 0 && made.file.st_size > made.origin) {
        made.size = made.file.st_size - made.origin;
        made.buffering = false;
    }
    return made;
}

input input_of_memory(const void *data, size_t size)
{
    return (input){.bytes = data, .byte_count = size, .size = (int64_t)size};
}

void input_close(input *input)
{
    if (input->owns_stream)
        (void)fclose(input->stream);
    free(input->buffer);
    *input = (struct input){0};
}

static size_t read_stream(input *input, void *buffer, size_t size)
{
    size_t got = fread(buffer, 1, size, input->stream);
    if (got < size && ferror(input->stream))
        input->error = errno ? errno : EIO;
    return got;
}

/* Memory grows with the bytes that really come, not with what a header promises. */
static void buffer_until(input *input, uint64_t end)
{
    while (input->buffering && input->byte_count < end && !input->error) {
        if (input->byte_count == input->buffer_capacity) {
            size_t capacity = input->buffer_capacity / 2 * 3 + FIRST_CAPACITY;
            uint8_t *larger = realloc(input->buffer, capacity);
            if (!larger) {
                input->error = ENOMEM;
                return;
            }
            input->bytes = input->buffer = larger;
            input->buffer_capacity = capacity;
        }
        size_t wanted =
            (end < input->buffer_capacity ? end : input->buffer_capacity) - input->byte_count;
        size_t got = read_stream(input, input->buffer + input->byte_count, wanted);
        input->byte_count += got;
        if (got < wanted)
            return;
    }
}

static size_t read_piece(input *input, void *buffer, size_t size)
{
    size_t at = (size_t)input->position, got = 0;
    buffer_until(input, at + size);
    if (at < input->byte_count) {
        got = input->byte_count - at < size ? input->byte_count - at : size;
        memcpy(buffer, input->bytes + at, got);
    }
    if (got < size && input->stream && !input->buffering && !input->error)
        got += read_stream(input, (uint8_t *)buffer + got, size - got);
    input->position += (int64_t)got;
    return got;
}

size_t input_read(input *input, void *buffer, size_t size)
{
    if (!input->meter)
        return read_piece(input, buffer, size);
    size_t got = 0;
    for (bool more = true; more && got < size && !input->meter->cancelled;) {
        size_t until_look = BYTES_BETWEEN_LOOKS - (size_t)input->position % BYTES_BETWEEN_LOOKS;
        size_t wanted = smaller(size - got, until_look);
        size_t piece = read_piece(input, (uint8_t *)buffer + got, wanted);
        got += piece;
        more = piece == wanted;
        if (piece == until_look && !meter_tell(input->meter, 0))
            input->error = ECANCELED;
    }
    return got;
}

size_t input_peek(input *input, void *buffer, size_t size)
{
    int64_t position = input->position;
    size_t got = input_read(input, buffer, size);
    input_seek(input, position);
    return got;
}

int input_byte(input *input)
{
    uint8_t byte;
    return input_read(input, &byte, 1) ? byte : EOF;
}

size_t input_read_up_to(input *input, uint8_t *buffer, size_t size, uint8_t last)
{
    if (input->size >= 0)
        return input_read(input, buffer, size);
    if (input->buffering || (uint64_t)input->position < input->byte_count)
        return input_read(input, buffer, 1);
    size_t got = 0;
    int byte = EOF;
    flockfile(input->stream);
    while (got < size && byte != last && (byte = getc_unlocked(input->stream)) != EOF)
        buffer[got++] = (uint8_t)byte;
    funlockfile(input->stream);
    if (byte == EOF && ferror(input->stream))
        input->error = errno ? errno : EIO;
    input->position += (int64_t)got;
    return got;
}

pxw_status input_need(input *input, void *buffer, size_t size, fault *fault)
{
    return input_read(input, buffer, size) == size ? PXW_OK : input_ended(input, fault);
}

void input_seek(input *input, int64_t position)
{
    bool in_file = input->stream && input->size >= 0;
    int64_t skip = position - input->position;
    uint8_t passed[SHORT_SKIP];
    if (in_file && skip > 0 && skip <= SHORT_SKIP) {
        read_stream(input, passed, (size_t)skip);
    } else if (in_file && skip != 0) {
        int64_t inside = position < input->size ? position : input->size;
        if (fseeko(input->stream, input->origin + inside, SEEK_SET) != 0)
            input->error = errno;
    }
    input->position = position;
}

void input_stop_buffering(input *input)
{
    input->buffering = false;
}

bool input_has(input *input, int64_t size)
{
    int64_t end = input->position + size;
    if (input->size >= 0)
        return end <= input->size;
    buffer_until(input, (uint64_t)end);
    return !input->buffering || (uint64_t)end <= input->byte_count;
}

pxw_status input_measure(input *input, uint64_t *size, fault *fault)
{
    buffer_until(input, UINT64_MAX);
    *size = input->size >= 0 ? (uint64_t)input->size : input->byte_count;
    return input->error ? input_ended(input, fault) : PXW_OK;
}

pxw_status input_ended(const input *input, fault *fault)
{
    if (input->error)
        return fail_with_errno(fault, NULL, input->error);
    return FAIL(fault, PXW_ERROR_DAMAGED, "the file ends early");
}
