/* What a file says about its pixels, in a form that belongs to no one format. */
#ifndef PIXWEFT_IO_METADATA_H
#define PIXWEFT_IO_METADATA_H

#include <pixweft/io.h>

struct pxw_metadata {
    void *profile;
    size_t profile_size;
    bool has_exif;
};

#endif
