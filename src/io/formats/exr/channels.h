/* Picks the channels of an OpenEXR file that make its picture. */
#ifndef PIXWEFT_IO_FORMATS_EXR_CHANNELS_H
#define PIXWEFT_IO_FORMATS_EXR_CHANNELS_H

#include "io/reader.h"
#include <openexr.h>

/* Sets the stored channels and type. `entry` receives where each of those channels is in `list`. */
pxw_status choose_exr_channels(reader *reader, const exr_attr_chlist_t *list, int entry[4]);

#endif
