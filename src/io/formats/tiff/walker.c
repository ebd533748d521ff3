#include "io/formats/tiff/walker.h"

#include "base/sizes.h"
#include <stdlib.h>

#define MAX_ENTRIES 4096 /* In a directory, as in libtiff. */

bool walker_reaches(walker *walker, uint64_t at, uint64_t size)
{
    bool inside = at <= walker->file_size && size <= walker->file_size - at;
    walker->end = inside ? larger(walker->end, at + size) : walker->end;
    return inside;
}

uint64_t walker_number(walker *walker, uint64_t at, size_t size)
{
    uint64_t number = 0;
    if (size == 0 || !walker_reaches(walker, at, size))
        return 0;
    input_seek(&walker->reader->input, (int64_t)at);
    input_read(&walker->reader->input, &number, size);
    return tiff_in_order(number, size, walker->big_endian);
}

size_t tiff_size_of_type(uint32_t type)
{
    static const uint8_t sizes[] = {0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 0, 0, 8, 8, 8};
    return type < sizeof sizes ? sizes[type] : 0;
}

uint64_t walker_first_value(walker *walker, const entry *entry)
{
    return entry ? walker_number(walker, entry->at, tiff_size_of_type(entry->type)) : 0;
}

uint64_t walker_last_value(walker *walker, const entry *entry)
{
    size_t size = entry && entry->count ? tiff_size_of_type(entry->type) : 0;
    return size ? walker_number(walker, entry->at + entry->size - size, size) : 0;
}

static entry entry_at(walker *walker, uint64_t at)
{
    entry made = {.at = at + 4 + walker->word};
    made.tag = (uint32_t)walker_number(walker, at, 2);
    made.type = (uint32_t)walker_number(walker, at + 2, 2);
    made.count = walker_number(walker, at + 4, walker->word);
    made.size = smaller(made.count, walker->file_size + 1) * tiff_size_of_type(made.type);
    if (made.size > walker->word)
        made.at = walker_number(walker, made.at, walker->word);
    return made;
}

pxw_status walker_directory(walker *walker, uint64_t at, directory *directory)
{
    reader *reader = walker->reader;
    size_t count_size = walker->word == 8 ? 8 : 2, entry_size = 4 + 2 * walker->word;
    size_t count = walker_number(walker, at, count_size);
    if (count > MAX_ENTRIES)
        return DAMAGED(reader, "damaged TIFF: a directory has %zu entries", count);
    if (!walker_reaches(walker, at, count_size + count * entry_size + walker->word))
        return input_ended(&reader->input, reader->fault);
    directory->entries = calloc(count + 1, sizeof(entry));
    if (!directory->entries)
        return OUT_OF_MEMORY(reader->fault);
    for (at += count_size; directory->count < count; at += entry_size) {
        entry found = directory->entries[directory->count++] = entry_at(walker, at);
        if (!walker_reaches(walker, found.at, found.size))
            return input_ended(&reader->input, reader->fault);
    }
    directory->next = walker_number(walker, at, walker->word);
    return PXW_OK;
}

const entry *directory_find(const directory *directory, uint32_t tag)
{
    for (size_t i = 0; i < directory->count; i++)
        if (directory->entries[i].tag == tag)
            return &directory->entries[i];
    return NULL;
}

pxw_status walker_values(walker *walker, const entry *entry, uint8_t *bytes)
{
    input_seek(&walker->reader->input, (int64_t)entry->at);
    return input_need(&walker->reader->input, bytes, entry->size, walker->reader->fault);
}
