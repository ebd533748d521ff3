/* What a TIFF's samples mean, and how those that cannot stay as they are become pixels. */
#ifndef PIXWEFT_IO_FORMATS_TIFF_SAMPLES_H
#define PIXWEFT_IO_FORMATS_TIFF_SAMPLES_H

#include "io/formats/tiff/library.h"
#include "io/reader.h"

typedef struct tiff_samples {
    uint16_t photometric, bits;
    uint16_t count;  /* In a pixel, as far as they are read. */
    uint16_t planes; /* 1 if they are interleaved, else `count`. */
    uint16_t step;   /* From a pixel to the next in a plane, in samples. */
    bool is_signed;
    bool to_floats;       /* They are integers that no integer type of ours holds. */
    bool lost_digits;     /* In converting them so far. */
    bool as_they_are;     /* They are the image's already. */
    bool through_rgba;    /* YCbCr outside JPEG, which only libtiff's RGBA reader converts. */
    uint16_t *palette[3]; /* libtiff's. */
    int palette_shift;
    const profile *inks; /* The reader's. */
} tiff_samples;

/* Sets the reader's channels and type, or refuses the file. */
pxw_status tiff_samples_describe(reader *reader, TIFF *tiff, tiff_samples *samples);

/* Makes a row of `shape` from one of the file, whose planes lie `plane_size` apart. */
void tiff_samples_convert(tiff_samples *samples, const uint8_t *row, size_t plane_size,
                          const pxw_image *shape, uint8_t *out);

#endif
