#include "io/metadata.h"

#include "io/input.h"
#include <stdlib.h>
#include <string.h>

#define EXTENDED_XMP_PREFIX "http://ns.adobe.com/xmp/extension/"
#define ICC_HEADER_SIZE 132
#define ICC_COLOUR_SPACE 16
#define MAX_PROFILE_SIZE ((size_t)255 * 65519) /* What JPEG's segments can hold. */

#define STARTS_WITH(bytes, size, prefix)                                                           \
    ((size) >= sizeof(prefix) && memcmp(bytes, prefix, sizeof(prefix)) == 0)

void metadata_free(pxw_metadata *metadata)
{
    free(metadata->profile.bytes);
    free(metadata->exif.bytes);
    free(metadata->xmp.bytes);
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

pxw_status metadata_add_exif(pxw_metadata *metadata, const uint8_t *bytes, size_t size,
                             fault *fault)
{
    /* Some cameras put another byte in place of the prefix's last. */
    size_t prefix =
        size >= sizeof EXIF_PREFIX && STARTS_WITH(bytes, size, "Exif") ? sizeof EXIF_PREFIX : 0;
    bytes += prefix;
    size -= prefix;
    bool is_tiff = size >= 8 && (memcmp(bytes, "II*\0", 4) == 0 || memcmp(bytes, "MM\0*", 4) == 0);
    return is_tiff ? blob_fill_once(&metadata->exif, bytes, size, fault) : PXW_OK;
}

pxw_status metadata_add_app1(pxw_metadata *metadata, const uint8_t *bytes, size_t size,
                             fault *fault)
{
    metadata->has_extended_xmp |= STARTS_WITH(bytes, size, EXTENDED_XMP_PREFIX);
    if (STARTS_WITH(bytes, size, XMP_PREFIX))
        return blob_fill_once(&metadata->xmp, bytes + sizeof XMP_PREFIX, size - sizeof XMP_PREFIX,
                              fault);
    return metadata_add_exif(metadata, bytes, size, fault);
}

resolution resolution_of(double x, double y, double metres)
{
    /* Square pixels of no known size are what a file means by saying nothing. */
    if (!(x > 0 && y > 0) || (metres == 0 && x == y))
        return (resolution){0};
    return metres > 0 ? (resolution){x / metres, y / metres, true} : (resolution){x, y, false};
}

/* The size that the profile states, since some cameras pad it; 0 if it cannot be carried. */
static size_t fitting_size(blob profile, int32_t channels)
{
    if (profile.size < ICC_HEADER_SIZE ||
        memcmp(profile.bytes + ICC_COLOUR_SPACE, channels < 3 ? "GRAY" : "RGB ", 4) != 0)
        return 0;
    size_t size = big_endian(profile.bytes, 4);
    return size >= ICC_HEADER_SIZE && size <= profile.size && size <= MAX_PROFILE_SIZE ? size : 0;
}

pxw_metadata metadata_to_save(const pxw_save_params *params, int32_t channels)
{
    pxw_metadata saved = params->metadata ? *params->metadata : (pxw_metadata){0};
    if (params->drop_colour_space) {
        saved.profile = (blob){0};
        saved.colour = (colour_space){0};
    }
    /* The input's own account of its colours would contradict another profile. */
    if (params->profile && params->profile != saved.profile.bytes) {
        saved.profile = (blob){(uint8_t *)params->profile, params->profile_size};
        saved.colour = (colour_space){0};
    }
    saved.profile.size = fitting_size(saved.profile, channels);
    if (!params->keep_exif_and_xmp) {
        saved.exif = saved.xmp = (blob){0};
        saved.has_extended_xmp = false;
    }
    return saved;
}
