/* Makes files of kinds that pixweft does not write, without its help. */
#ifndef PIXWEFT_TESTS_IO_MAKERS_H
#define PIXWEFT_TESTS_IO_MAKERS_H

#include "tests/io/support.h"

enum png_kind {
    GRAY = 0,
    RGB = 2,
    PALETTE = 3,
    GRAY_ALPHA = 4,
    RGBA = 6
};

typedef struct png_recipe {
    uint32_t width, height, depth;
    enum png_kind kind;
    bool interlaced;
    bytes rows;          /* With their filter bytes. */
    bytes before, after; /* Chunks around the pixels. */
} png_recipe;

bytes png_chunk(const char *name, bytes data);
bytes make_png(png_recipe recipe);

/* A tEXt, zTXt or iTXt chunk, by its first letter; 'I' is a compressed iTXt. */
bytes png_text(char kind, const char *keyword, bytes text);

/* As ImageMagick spells out a block in such text. */
bytes raw_profile(bytes block);

typedef enum jpeg_kind {
    BASELINE,
    PROGRESSIVE,
    ARITHMETIC,
    CMYK,
    YCCK,
    SCAN_FOR_EACH_COMPONENT
} jpeg_kind;

/* At quality 100, without subsampling. For CMYK the image's four channels are stored as they are.
 */
bytes make_jpeg(const pxw_image *image, jpeg_kind kind);

typedef struct baseline_recipe {
    int quality;
    int across, down; /* Samples of luma for each of chroma. */
    unsigned restart_interval;
    bool own_codes; /* In place of the standard ones. */
} baseline_recipe;

bytes make_baseline(const pxw_image *image, baseline_recipe recipe);

/* Adds a segment after the signature. */
bytes with_segment(bytes jpeg, uint32_t marker, bytes data);

/* Without the "Exif" prefix. */
bytes make_exif(uint32_t orientation, bool big_endian);

/* A valid ICC profile for "RGB " or "GRAY". */
bytes make_profile(const char *space, uint32_t size);

bytes make_npy(const char *descr, const char *order, const char *shape, const void *data,
               size_t size);

/* The first 34 bytes of a BMP with a Windows header, and zeros for the rest of the header. */
bytes make_bmp_header(uint32_t info_size, int32_t width, int32_t height, uint32_t bits,
                      uint32_t compression, uint32_t gap);

bytes make_tga_header(uint32_t kind, uint32_t width, uint32_t height, uint32_t bits,
                      uint32_t descriptor);

#endif
