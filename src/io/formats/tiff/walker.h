/* Reads a TIFF's directories without libtiff. */
#ifndef PIXWEFT_IO_FORMATS_TIFF_WALKER_H
#define PIXWEFT_IO_FORMATS_TIFF_WALKER_H

#include "io/reader.h"

typedef struct walker {
    reader *reader;
    bool big_endian;
    size_t word; /* The bytes of an offset: 4, or 8 in BigTIFF. */
    uint64_t file_size;
    uint64_t end; /* Of all that it has met. */
} walker;

typedef struct entry {
    uint32_t tag, type;
    uint64_t count;
    uint64_t at, size; /* Of its values. */
} entry;

typedef struct directory {
    entry *entries;
    size_t count;
    uint64_t next;
} directory;

bool walker_reaches(walker *walker, uint64_t at, uint64_t size);

/* 0 outside the file. */
uint64_t walker_number(walker *walker, uint64_t at, size_t size);

/* The caller frees the entries, after a failure too. */
pxw_status walker_directory(walker *walker, uint64_t at, directory *directory);

/* NULL if it has none. */
const entry *directory_find(const directory *directory, uint32_t tag);

/* 0 if the entry is NULL. */
uint64_t walker_first_value(walker *walker, const entry *entry);
uint64_t walker_last_value(walker *walker, const entry *entry);

/* All its values, in the file's byte order. */
pxw_status walker_values(walker *walker, const entry *entry, uint8_t *bytes);

/* 0 for a type that is not known. */
size_t tiff_size_of_type(uint32_t type);

/* Turns a number of that size between the host's byte order and the file's. */
static inline uint64_t tiff_in_order(uint64_t number, size_t size, bool big_endian)
{
    return big_endian ? __builtin_bswap64(number) >> (64 - 8 * size) : number;
}

#endif
