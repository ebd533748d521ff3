/* The table of formats, and what each one's file provides. */
#ifndef PIXWEFT_IO_CODEC_H
#define PIXWEFT_IO_CODEC_H

#include "io/reader.h"
#include "io/writer.h"

typedef struct decoder {
    size_t state_size;
    /* Starts at the signature, and fills in the reader's findings. */
    pxw_status (*read_header)(reader *reader);
    pxw_status (*read_pixels)(reader *reader, row_sink *sink);
    /* Optional; also called after either of the two has failed. */
    void (*close)(reader *reader);
} decoder;

#define HOLDS(type) (1U << (type))

typedef struct encoder {
    unsigned types;      /* A HOLDS() for each. */
    int32_t channels[4]; /* What an image of 1 to 4 channels is written with. */
    int32_t max_side;    /* 0 for any. */
    pxw_status (*write)(writer *writer);
} encoder;

extern const decoder png_decoder, jpeg_decoder, npy_decoder, netpbm_decoder, pfm_decoder,
    exr_decoder, bmp_decoder, tga_decoder, hdr_decoder;
extern const encoder png_encoder, jpeg_encoder, npy_encoder, pgm_encoder, ppm_encoder, pnm_encoder,
    pam_encoder, pfm_encoder, exr_encoder, bmp_encoder, tga_encoder, hdr_encoder;

#define TGA_HEADER_SIZE 18

/* TGA has no signature, but few other files start with a valid header. */
bool tga_is_plausible(const uint8_t header[TGA_HEADER_SIZE]);

/* Looks at the first bytes, and sets the reader's format. */
pxw_status codec_recognise(reader *reader, const decoder **decoder);

/* NULL if the format is not written. */
const encoder *codec_encoder(pxw_format format);

#endif
