#include "io/formats/tiff/page.h"

#include "io/formats/tiff/walker.h"
#include <stdlib.h>
#include <tiff.h>

#define EXIF_HEADER_SIZE 8

typedef struct page_entry {
    uint32_t tag, type;
    uint64_t count;
    uint8_t value[8]; /* Or its offset. */
} page_entry;

static void put(tiff_page *page, uint64_t at, const void *bytes, size_t size)
{
    if (page->status == PXW_OK && !seekable_output_put(&page->output, at, bytes, size))
        page->status = OUT_OF_MEMORY(page->output.writer->fault);
}

static void grow(tiff_page *page, blob *block, const void *bytes, size_t size)
{
    if (page->status == PXW_OK)
        page->status = blob_append(block, bytes, size, page->output.writer->fault);
}

static void grow_by_number(tiff_page *page, blob *block, uint64_t number, size_t size)
{
    grow(page, block, &(uint64_t){tiff_in_order(number, size, page->big_endian)}, size);
}

uint64_t tiff_page_append(tiff_page *page, const void *bytes, size_t size)
{
    /* Values and directories start at even offsets. */
    put(page, page->output.size, "", page->output.size % 2);
    uint64_t at = page->output.size;
    put(page, at, bytes, size);
    return at;
}

void tiff_page_begin(tiff_page *page, blob exif)
{
    static const uint8_t headers[2][2][16] = {{"II*", "II+\0\10"}, {"MM\0*", "MM\0+\0\10"}};
    put(page, 0, headers[page->big_endian][page->word == 8], 2 * page->word);
    page->link = page->word;
    if (exif.size)
        put(page, EXIF_HEADER_SIZE, exif.bytes + EXIF_HEADER_SIZE, exif.size - EXIF_HEADER_SIZE);
}

void tiff_page_add(tiff_page *page, uint32_t tag, uint32_t type, blob values)
{
    const page_entry *entries = (const page_entry *)page->entries.bytes;
    for (size_t i = 0; i < page->entries.size / sizeof *entries; i++)
        if (entries[i].tag == tag)
            return;
    if (values.size == 0)
        return;
    page_entry added = {tag, type, values.size / tiff_size_of_type(type), {0}};
    if (values.size <= page->word) {
        memcpy(added.value, values.bytes, values.size);
    } else {
        uint64_t at = tiff_page_append(page, values.bytes, values.size);
        memcpy(added.value, &(uint64_t){tiff_in_order(at, page->word, page->big_endian)},
               page->word);
    }
    grow(page, &page->entries, &added, sizeof added);
}

void tiff_page_add_numbers(tiff_page *page, uint32_t tag, uint32_t type, const uint64_t *numbers,
                           size_t count)
{
    blob values = {0};
    for (size_t i = 0; i < count; i++)
        grow_by_number(page, &values, numbers[i],
                       tiff_size_of_type(type == TIFF_RATIONAL ? TIFF_LONG : type));
    tiff_page_add(page, tag, type, values);
    free(values.bytes);
}

static int compare_tags(const void *first, const void *second)
{
    return (int)((const page_entry *)first)->tag - (int)((const page_entry *)second)->tag;
}

pxw_status tiff_page_end(tiff_page *page)
{
    page_entry *entries = (page_entry *)page->entries.bytes;
    size_t count = page->entries.size / sizeof *entries, word = page->word;
    blob directory = {0};
    if (count)
        qsort(entries, count, sizeof *entries, compare_tags);
    grow_by_number(page, &directory, count, word == 8 ? 8 : 2);
    for (size_t i = 0; i < count; i++) {
        grow_by_number(page, &directory, entries[i].tag, 2);
        grow_by_number(page, &directory, entries[i].type, 2);
        grow_by_number(page, &directory, entries[i].count, word);
        grow(page, &directory, entries[i].value, word);
    }
    grow(page, &directory, NULL, word); /* No page follows. */
    uint64_t at = tiff_page_append(page, directory.bytes, directory.size);
    put(page, page->link, &(uint64_t){tiff_in_order(at, word, page->big_endian)}, word);
    page->link = at + directory.size - word;
    if (page->status == PXW_OK && word == 4 && page->output.size > UINT32_MAX)
        page->status = FAIL(page->output.writer->fault, PXW_ERROR_LIMIT,
                            "its pages are past tiff's limit of 4 GiB");
    if (page->status == PXW_OK)
        seekable_output_finish(&page->output);
    free(directory.bytes);
    free(page->entries.bytes);
    free(page->output.bytes);
    return page->status;
}
