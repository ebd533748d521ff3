/* A resource is a signature, a number, a name behind its length, and data behind its size. Name and
 * data are padded to even lengths. */
#include "io/photoshop.h"

#include "io/input.h"
#include "io/previews.h"
#include <stdlib.h>

#define SIGNATURE "8BIM"
#define LEAST_HEAD 12 /* With an empty name. */

enum resource {
    IPTC = 0x404,
    OLD_THUMBNAIL = 0x409,
    THUMBNAIL = 0x40C,
    FIRST_EXIF = 0x422,
    XMP = 0x424
};

/* A record of IPTC is a mark, two bytes that name it, and its size. */
enum record {
    MARK = 0x1C,
    RECORD_HEAD = 5,
    FIRST_OF_PREVIEW = 0x200 + 200,
    LAST_OF_PREVIEW = 0x200 + 202,
    LONG_SIZE = 0x8000 /* With this bit, the rest tells how many bytes hold the size. */
};

/* 0 if no whole record starts here. */
static size_t record_size(const uint8_t *record, size_t left)
{
    if (left < RECORD_HEAD || *record != MARK)
        return 0;
    size_t size = big_endian(record + 3, 2), digits = size & LONG_SIZE ? size - LONG_SIZE : 0;
    if (size == LONG_SIZE || digits > 4 || RECORD_HEAD + digits > left)
        return 0;
    size = RECORD_HEAD + digits + (digits ? big_endian(record + RECORD_HEAD, (int)digits) : size);
    return size <= left ? size : 0;
}

static pxw_status iptc_read(pxw_metadata *metadata, blob records, fault *fault)
{
    blob kept = {0};
    size_t at = 0;
    pxw_status status = PXW_OK;
    for (size_t size; status == PXW_OK && at < records.size &&
                      (size = record_size(records.bytes + at, records.size - at));
         at += size) {
        uint32_t name = big_endian(records.bytes + at + 1, 2);
        if (name < FIRST_OF_PREVIEW || name > LAST_OF_PREVIEW)
            status = blob_append(&kept, records.bytes + at, size, fault);
    }
    if (at < records.size && !is_zeros(records.bytes + at, records.size - at))
        metadata->left_out = "damaged IPTC";
    if (status == PXW_OK)
        status = metadata_add(metadata, &metadata->iptc, kept.bytes, kept.size, fault);
    free(kept.bytes);
    return status;
}

static pxw_status take_resource(pxw_metadata *metadata, uint8_t *head, blob data, fault *fault)
{
    uint32_t number = big_endian(head + 4, 2);
    if (number == IPTC)
        return iptc_read(metadata, data, fault);
    if (number == THUMBNAIL || number == OLD_THUMBNAIL)
        return PXW_OK;
    /* These would keep their thumbnails and their orientation. */
    if (number >= FIRST_EXIF && number <= XMP) {
        metadata->left_out = "EXIF or XMP among Photoshop's resources";
        return PXW_OK;
    }
    blob *kept = &metadata->photoshop;
    TRY(blob_append(kept, head, (size_t)(data.bytes - head) + data.size, fault));
    previews_erase((blob){kept->bytes + kept->size - data.size, data.size});
    return blob_append(kept, NULL, data.size % 2, fault);
}

pxw_status photoshop_read(pxw_metadata *metadata, blob block, fault *fault)
{
    if (block.size && *block.bytes == MARK)
        return iptc_read(metadata, block, fault);
    for (size_t at = 0; at < block.size;) {
        uint8_t *head = block.bytes + at;
        size_t left = block.size - at;
        bool has_head = left >= LEAST_HEAD && STARTS_WITH(head, left, SIGNATURE);
        size_t head_size = has_head ? LEAST_HEAD + (size_t)(head[6] - head[6] % 2) : 0;
        if (!has_head || head_size > left ||
            big_endian(head + head_size - 4, 4) > left - head_size) {
            if (!is_zeros(head, left))
                metadata->left_out = "damaged resources of Photoshop";
            break;
        }
        blob data = {head + head_size, big_endian(head + head_size - 4, 4)};
        TRY(take_resource(metadata, head, data, fault));
        at += head_size + data.size + data.size % 2;
    }
    return PXW_OK;
}

pxw_status photoshop_write(const pxw_metadata *metadata, blob *resources, fault *fault)
{
    blob iptc = metadata->iptc;
    uint8_t head[LEAST_HEAD] = SIGNATURE "\4\4";
    memcpy(head + 8, &(uint32_t){__builtin_bswap32((uint32_t)iptc.size)}, 4);
    TRY(blob_append(resources, head, iptc.size ? sizeof head : 0, fault));
    TRY(blob_append(resources, iptc.bytes, iptc.size, fault));
    TRY(blob_append(resources, NULL, iptc.size % 2, fault));
    return blob_append(resources, metadata->photoshop.bytes, metadata->photoshop.size, fault);
}
