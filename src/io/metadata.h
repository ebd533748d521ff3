/* What a file says about its pixels, in a form that belongs to no one format. All zeros is none. */
#ifndef PIXWEFT_IO_METADATA_H
#define PIXWEFT_IO_METADATA_H

#include "base/fault.h"
#include <pixweft/io.h>

/* What precedes each in a JPEG's APP1 segment, with the NUL that ends the literal. */
#define EXIF_PREFIX "Exif\0"
#define XMP_PREFIX "http://ns.adobe.com/xap/1.0/"

#define Y4M_LINE_SIZE 1024

#define METRES_PER_INCH 0.0254
#define METRES_PER_CENTIMETRE 0.01

typedef struct blob {
    uint8_t *bytes;
    size_t size;
} blob;

/* Pixels for each metre, or with no unit only the shape of a pixel. Both are 0 if unknown. */
typedef struct resolution {
    double x, y;
    bool per_metre;
} resolution;

typedef struct colour_space {
    bool has_chromaticities, is_srgb, has_code_points;
    double chromaticities[4][2]; /* The x and y of white, red, green and blue. */
    uint32_t gamma;              /* Of the encoding, times 100,000. */
    uint8_t srgb_intent;
    uint8_t code_points[4]; /* Of ITU-T H.273, as in PNG's cICP. */
} colour_space;

struct pxw_metadata {
    blob profile;
    colour_space colour;
    resolution resolution;
    bool premultiplied; /* The format's colours are multiplied by alpha. */
    blob exif;          /* A TIFF header and its directories. */
    blob xmp;
    bool has_extended_xmp;          /* JPEG's overflow of XMP, which is not kept. */
    char y4m_header[Y4M_LINE_SIZE]; /* Without its line feed. */
};

void metadata_free(pxw_metadata *metadata);

/* These copy a block, unless there is one of its kind already. EXIF may have its prefix. Of an
 * APP1 segment the prefix tells the kind. */
pxw_status metadata_add_exif(pxw_metadata *metadata, const uint8_t *bytes, size_t size,
                             fault *fault);
pxw_status metadata_add_app1(pxw_metadata *metadata, const uint8_t *bytes, size_t size,
                             fault *fault);
pxw_status blob_fill_once(blob *blob, const uint8_t *bytes, size_t size, fault *fault);

/* From pixels for each unit of `metres`, which is 0 if they only give a pixel's shape. */
resolution resolution_of(double x, double y, double metres);

/* What an output of so many channels is to carry. It owns nothing. */
pxw_metadata metadata_to_save(const pxw_save_params *params, int32_t channels);

#endif
