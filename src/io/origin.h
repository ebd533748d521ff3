/* The file that metadata was read from, as far as an output that replaces it needs to know. */
#ifndef PIXWEFT_IO_ORIGIN_H
#define PIXWEFT_IO_ORIGIN_H

#include <pixweft/io.h>
#include <sys/stat.h>

typedef struct jpeg_coding {
    int components; /* 0 if it cannot be repeated. */
    bool is_rgb;
    struct {
        uint8_t across, down, table_number;
        uint16_t table[64];
    } component[3];
} jpeg_coding;

typedef struct origin {
    struct stat file; /* Zeros for memory. */
    pxw_format format;
    pxw_load_params params;
    pxw_image shape; /* Upright, with the channels that are stored. */
    bool turned;     /* An orientation was applied. */
    bool rearranged; /* Its samples lay in planes, or among more pages or bands. */

    /* What no output gets, beside metadata, in words that can follow "it held". The first is for
     * pxw_input_unread(). The second is a part, or a meaning of the values, that is passed over. */
    const char *unread, *uncarried;
    bool read_to_end; /* Until then, those two may be incomplete. */

    /* How it was written. */
    jpeg_coding jpeg;
    size_t lossy_size;        /* Of a WebP's colours; 0 if they are lossless. */
    pxw_axes axes;            /* Of an array, */
    int axis_count;           /* and how many it has. */
    bool names_extra_samples; /* A TIFF does so itself. Otherwise libtiff calls them unspecified. */
    bool big_endian;          /* The values in a TIFF's notes. */
    bool in_centimetres; /* Its resolution. ImageJ reads that by the unit in the description. */
} origin;

#endif
