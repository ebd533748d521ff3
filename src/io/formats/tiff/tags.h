/* What becomes of each of a TIFF's tags. */
#ifndef PIXWEFT_IO_FORMATS_TIFF_TAGS_H
#define PIXWEFT_IO_FORMATS_TIFF_TAGS_H

#include "io/formats/tiff/walker.h"

#define PHOTOSHOP_LAYERS 37724

typedef enum tag_role {
    TAG_OTHER,     /* A note, whose label has the type above the tag's 16 bits. */
    TAG_OF_GRID,   /* The same, but it holds only while the pixels stay where they are, */
    TAG_OF_LAYOUT, /* or only while the pages and samples do too. */
    TAG_OF_EXIF,   /* Every format with EXIF has a place for it. */
    TAG_OF_STORAGE /* An output says this for itself, or has it from a field of the metadata. */
} tag_role;

tag_role tiff_tag_role(uint32_t tag);

/* Gives the reader the EXIF, the IPTC and the notes of a page, whose entries it uses up. */
pxw_status tiff_read_tags(walker *walker, directory *page);

#endif
