/* Joins still WebP files into an animation, which is whole after every frame. */
#ifndef PIXWEFT_IO_FORMATS_WEBP_ANIMATION_H
#define PIXWEFT_IO_FORMATS_WEBP_ANIMATION_H

#include "io/writer.h"

/* Adds it to the writer's joined file. */
pxw_status webp_append_frame(writer *writer, blob still);

#endif
