/* Photoshop's image resources, and IPTC, which is one of them in a JPEG. */
#ifndef PIXWEFT_IO_PHOTOSHOP_H
#define PIXWEFT_IO_PHOTOSHOP_H

#include "io/metadata.h"

/* Adds to the metadata, without any preview. The block may also be bare IPTC, since programs put
 * either under the other's name. */
pxw_status photoshop_read(pxw_metadata *metadata, blob block, fault *fault);

/* Appends the metadata's resources, with its IPTC among them. */
pxw_status photoshop_write(const pxw_metadata *metadata, blob *resources, fault *fault);

#endif
