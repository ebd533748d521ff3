/* What a file says about its pixels, in a form that belongs to no one format. All zeros is none. */
#ifndef PIXWEFT_IO_METADATA_H
#define PIXWEFT_IO_METADATA_H

#include "base/fault.h"
#include "io/origin.h"
#include <string.h>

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

#define GAMMA_UNITS 100000.0F
#define LUMINANCE_UNITS 10000.0F /* In a cd/m². */
#define MASTERING_PEAK_AT 16     /* In PNG's mDCV and HEIF's mdcv, behind the chromaticities. */

/* What a file says of its colours beside a profile, in its own words. */
typedef struct colour_tags {
    bool has_chromaticities, is_srgb, has_code_points;
    bool are_bands;              /* Its channels are no colours. */
    double chromaticities[4][2]; /* The x and y of white, red, green and blue. */
    uint32_t gamma;              /* Of the encoding, times GAMMA_UNITS. */
    uint8_t srgb_intent;
    uint8_t code_points[4];           /* Of ITU-T H.273, as in PNG's cICP. */
    float content_peak, display_peak; /* In cd/m², of the picture and of its mastering; else 0. */
} colour_tags;

static inline float stated_peak(const colour_tags *tags)
{
    return tags->content_peak > 0 ? tags->content_peak : tags->display_peak;
}

/* A chunk, segment, tag or attribute that only its own format has a place for. */
typedef struct note {
    struct note *next;
    uint32_t label;   /* That format gives it a meaning. */
    bool is_optional; /* Another format gets it as the comment, or does not miss it. */
    size_t size;
    uint8_t bytes[];
} note;

struct pxw_metadata {
    /* How the values look, which every output gets. */
    blob profile;
    colour_tags tags;
    pxw_colour colour; /* What those two come to, */
    bool tags_hold;    /* unless they were overruled or the pixels converted. */
    resolution resolution;
    pxw_alpha alpha;
    char y4m_header[Y4M_LINE_SIZE]; /* Without its line feed. */

    /* What may be personal. */
    blob exif; /* A TIFF header and its directories. */
    blob xmp, iptc;
    blob photoshop; /* Its resources, but for IPTC. */
    blob comment;   /* Line feeds part several. */
    note *notes, *last_note;
    const char *left_out; /* More of this kind, which cannot be carried; else NULL. */

    origin origin;
};

void metadata_free(pxw_metadata *metadata);

/* Frees nothing, so it is for a copy. */
void metadata_forget_personal(pxw_metadata *metadata);

/* These copy a block, unless there is one of its kind already. EXIF may have its prefix. Of an
 * APP1 segment the prefix tells the kind. */
pxw_status metadata_add(pxw_metadata *metadata, blob *kind, const uint8_t *bytes, size_t size,
                        fault *fault);
pxw_status metadata_add_exif(pxw_metadata *metadata, const uint8_t *bytes, size_t size,
                             fault *fault);
pxw_status metadata_add_app1(pxw_metadata *metadata, const uint8_t *bytes, size_t size,
                             fault *fault);
pxw_status blob_fill_once(blob *blob, const uint8_t *bytes, size_t size, fault *fault);

/* These add to what is there. Where `bytes` may be NULL, it stands for zeros. */
pxw_status metadata_add_comment(pxw_metadata *metadata, const uint8_t *text, size_t size,
                                fault *fault);
pxw_status metadata_add_note(pxw_metadata *metadata, uint32_t label, const void *bytes, size_t size,
                             fault *fault);

/* Only for a blob that has had all its bytes from this call. */
pxw_status blob_append(blob *blob, const void *bytes, size_t size, fault *fault);

/* Whether they start with a literal: with its NUL, and without. */
#define HAS_PREFIX(bytes, size, literal)                                                           \
    ((size) >= sizeof(literal) && memcmp(bytes, literal, sizeof(literal)) == 0)
#define STARTS_WITH(bytes, size, literal)                                                          \
    ((size) >= sizeof(literal) - 1 && memcmp(bytes, literal, sizeof(literal) - 1) == 0)

/* From pixels for each unit of `metres`, which is 0 if they only give a pixel's shape. */
resolution resolution_of(double x, double y, double metres);

#endif
