/* Decodes the coded pictures that a HEIF image is made of, several at a time. */
#ifndef PIXWEFT_IO_FORMATS_HEIF_PIECES_H
#define PIXWEFT_IO_FORMATS_HEIF_PIECES_H

#include "io/formats/heif/picture.h"

typedef struct piece {
    const heif_item *item;
    const heif_codec *codec;
    coded_picture picture; /* Without what is yet to be read. */
} piece;

typedef struct piece_list {
    piece *pieces;
    size_t count, capacity;
} piece_list;

/* Refuses an item that is no picture of a codec that is known. */
pxw_status heif_codec_of(const heif_item *item, const heif_codec **codec, fault *fault);

pxw_status pieces_add(piece_list *list, const heif_item *item, coded_picture picture, fault *fault);

/* Paints each into its window. `file` holds all of the input. */
pxw_status pieces_decode(const piece_list *list, const heif_index *index, blob file, fault *fault);

#endif
