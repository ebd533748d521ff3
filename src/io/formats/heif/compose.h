/* Puts a HEIF image together from its tiles, its layers and its alpha. */
#ifndef PIXWEFT_IO_FORMATS_HEIF_COMPOSE_H
#define PIXWEFT_IO_FORMATS_HEIF_COMPOSE_H

#include "io/formats/heif/layout.h"

/* Deeper than this, images that are made of others are taken for a loop. */
#define MAX_NESTING 8

/* Fills `canvas`, a view of RGB or RGBA, with the upright image. `file` holds all of the input. */
pxw_status heif_compose(reader *reader, const heif_index *index, blob file, const heif_item *image,
                        const pxw_image *canvas);

#endif
