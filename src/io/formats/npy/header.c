#include "io/formats/npy/header.h"

#include <stdlib.h>
#include <string.h>

#define MAGIC_SIZE 6

static bool take(const char **text, const char *token)
{
    *text += strspn(*text, " \t\r\n");
    size_t length = strlen(token);
    bool found = strncmp(*text, token, length) == 0;
    *text += found ? length : 0;
    return found;
}

static bool take_string(const char **text, char *string, size_t capacity)
{
    const char *quote = take(text, "'") ? "'" : take(text, "\"") ? "\"" : NULL;
    size_t length = quote ? strcspn(*text, quote) : capacity;
    if (length >= capacity)
        return false;
    memcpy(string, *text, length);
    string[length] = '\0';
    *text += length;
    return take(text, quote);
}

/* Counts all axes, and keeps the first few. */
static bool take_shape(const char **text, npy_header *header)
{
    if (!take(text, "("))
        return false;
    for (header->axes = 0; !take(text, ")"); header->axes++) {
        if (**text < '0' || **text > '9')
            return false;
        char *end;
        int64_t length = strtoll(*text, &end, 10);
        if (header->axes < NPY_MAX_AXES)
            header->shape[header->axes] = length;
        *text = end + (*end == 'L'); /* Python 2 marked long integers. */
        if (!take(text, ",") && **text != ')')
            return false;
    }
    return true;
}

static bool take_flag(const char **text, bool *flag)
{
    *flag = take(text, "True");
    return *flag || take(text, "False");
}

static pxw_status parse(reader *reader, const char *text, npy_header *header)
{
    bool valid = take(&text, "{"), descr = false, order = false, shape = false;
    while (valid && !take(&text, "}")) {
        char key[16];
        if (!take_string(&text, key, sizeof key) || !take(&text, ":"))
            valid = false;
        else if (strcmp(key, "descr") == 0 && take(&text, "["))
            return UNSUPPORTED(reader, "an array of records is not supported");
        else if (strcmp(key, "descr") == 0)
            valid = descr = take_string(&text, header->descr, sizeof header->descr);
        else if (strcmp(key, "fortran_order") == 0)
            valid = order = take_flag(&text, &header->fortran_order);
        else
            valid = shape = strcmp(key, "shape") == 0 && take_shape(&text, header);
        valid = valid && (take(&text, ",") || *text == '}');
    }
    return valid && descr && order && shape
               ? PXW_OK
               : DAMAGED(reader, "damaged .npy: its header is not the dictionary it should be");
}

pxw_status npy_read_header(reader *reader, npy_header *header)
{
    uint8_t start[MAGIC_SIZE + 2], count[4] = {0};
    TRY(input_need(&reader->input, start, sizeof start, reader->fault));
    int version = start[MAGIC_SIZE];
    if (version < 1 || version > 3)
        return UNSUPPORTED(reader, "version %d of the .npy format is not supported", version);
    TRY(input_need(&reader->input, count, version == 1 ? 2 : 4, reader->fault));
    size_t size = little_endian(count, 4);
    if (size > MAX_TEXT_HEADER)
        return reader_refuse_header(reader, MAX_TEXT_HEADER);
    char *text = calloc(size + 1, 1);
    if (!text)
        return OUT_OF_MEMORY(reader->fault);
    pxw_status status = input_need(&reader->input, text, size, reader->fault);
    if (status == PXW_OK)
        status = parse(reader, text, header);
    free(text);
    return status;
}
