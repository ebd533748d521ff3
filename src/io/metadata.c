#include "io/metadata.h"

#include <stdlib.h>

#define EXTENDED_XMP_PREFIX "http://ns.adobe.com/xmp/extension/"

void metadata_free(pxw_metadata *metadata)
{
    free(metadata->profile.bytes);
    free(metadata->exif.bytes);
    free(metadata->xmp.bytes);
    free(metadata->iptc.bytes);
    free(metadata->photoshop.bytes);
    free(metadata->comment.bytes);
    for (note *note = metadata->notes, *next; note; note = next) {
        next = note->next;
        free(note);
    }
}

void metadata_forget_personal(pxw_metadata *metadata)
{
    metadata->exif = metadata->xmp = metadata->iptc = metadata->photoshop = metadata->comment =
        (blob){0};
    metadata->notes = metadata->last_note = NULL;
    metadata->left_out = NULL;
}

/* What a blob of that size has allocated, if it grows. Doubling keeps many small additions cheap.
 */
static size_t room_for(size_t size)
{
    size_t room = 1;
    while (room < size)
        room *= 2;
    return room;
}

pxw_status blob_append(blob *blob, const void *bytes, size_t size, fault *fault)
{
    if (size == 0)
        return PXW_OK;
    size_t room = room_for(blob->size + size);
    uint8_t *grown =
        blob->bytes && room == room_for(blob->size) ? blob->bytes : realloc(blob->bytes, room);
    if (!grown)
        return OUT_OF_MEMORY(fault);
    if (bytes)
        memcpy(grown + blob->size, bytes, size);
    else
        memset(grown + blob->size, 0, size);
    *blob = (struct blob){grown, blob->size + size};
    return PXW_OK;
}

pxw_status blob_fill_once(blob *blob, const uint8_t *bytes, size_t size, fault *fault)
{
    if (blob->bytes || size == 0)
        return PXW_OK;
    blob->bytes = malloc(size);
    if (!blob->bytes)
        return OUT_OF_MEMORY(fault);
    memcpy(blob->bytes, bytes, size);
    blob->size = size;
    return PXW_OK;
}

pxw_status metadata_add(pxw_metadata *metadata, blob *kind, const uint8_t *bytes, size_t size,
                        fault *fault)
{
    if (kind->bytes && size > 0 && (size != kind->size || memcmp(bytes, kind->bytes, size) != 0))
        metadata->left_out = "a second block of EXIF, XMP or IPTC";
    return blob_fill_once(kind, bytes, size, fault);
}

pxw_status metadata_add_exif(pxw_metadata *metadata, const uint8_t *bytes, size_t size,
                             fault *fault)
{
    /* Some cameras put another byte in place of the prefix's last. */
    size_t prefix =
        size >= sizeof EXIF_PREFIX && HAS_PREFIX(bytes, size, "Exif") ? sizeof EXIF_PREFIX : 0;
    bytes += prefix;
    size -= prefix;
    if (size >= 8 && (memcmp(bytes, "II*\0", 4) == 0 || memcmp(bytes, "MM\0*", 4) == 0))
        return metadata_add(metadata, &metadata->exif, bytes, size, fault);
    metadata->origin.uncarried = "a block that is not the EXIF or XMP it should be";
    return PXW_OK;
}

pxw_status metadata_add_app1(pxw_metadata *metadata, const uint8_t *bytes, size_t size,
                             fault *fault)
{
    if (HAS_PREFIX(bytes, size, XMP_PREFIX))
        return metadata_add(metadata, &metadata->xmp, bytes + sizeof XMP_PREFIX,
                            size - sizeof XMP_PREFIX, fault);
    if (!HAS_PREFIX(bytes, size, EXTENDED_XMP_PREFIX))
        return metadata_add_exif(metadata, bytes, size, fault);
    metadata->left_out = "XMP past a JPEG's first segment of it";
    return PXW_OK;
}

pxw_status metadata_add_comment(pxw_metadata *metadata, const uint8_t *text, size_t size,
                                fault *fault)
{
    size = size ? strnlen((const char *)text, size) : 0;
    if (size > 0 && metadata->comment.size > 0)
        TRY(blob_append(&metadata->comment, "\n", 1, fault));
    return blob_append(&metadata->comment, text, size, fault);
}

pxw_status metadata_add_note(pxw_metadata *metadata, uint32_t label, const void *bytes, size_t size,
                             fault *fault)
{
    note *added = calloc(1, sizeof *added + size);
    if (!added)
        return OUT_OF_MEMORY(fault);
    added->label = label;
    added->size = size;
    if (bytes)
        memcpy(added->bytes, bytes, size);
    *(metadata->last_note ? &metadata->last_note->next : &metadata->notes) = added;
    metadata->last_note = added;
    return PXW_OK;
}

resolution resolution_of(double x, double y, double metres)
{
    /* Square pixels of no known size are what a file means by saying nothing. */
    if (!(x > 0 && y > 0) || (metres == 0 && x == y))
        return (resolution){0};
    return metres > 0 ? (resolution){x / metres, y / metres, true} : (resolution){x, y, false};
}
