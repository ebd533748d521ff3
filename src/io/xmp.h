/* Edits XMP where it lies. What is taken out becomes spaces, which XML allows. */
#ifndef PIXWEFT_IO_XMP_H
#define PIXWEFT_IO_XMP_H

#include "io/metadata.h"

/* Takes out pictures, and claims about pictures and video that no output carries. */
void xmp_clean(pxw_metadata *metadata);

void xmp_reset_orientation(blob xmp);

#endif
