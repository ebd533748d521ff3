/* The tests' own images: dense, interleaved, and with each sample's bits in a word. */
#ifndef PIXWEFT_TESTS_PICTURE_H
#define PIXWEFT_TESTS_PICTURE_H

#include <pixweft/pixweft.h>

typedef struct shape {
    int32_t width, height, channels, count;
    pxw_type type;
} shape;

typedef struct picture {
    shape shape;
    uint32_t *samples;
} picture;

size_t shape_pixels(shape shape);  /* Of one image. */
size_t shape_samples(shape shape); /* Of the whole batch. */
bool shape_has_alpha(shape shape);
void describe_shape(shape shape);

picture picture_make(shape shape);
picture picture_copy(const picture *original);
void picture_free(picture *picture);

/* One image of a batch, or the only one. It shares the batch's samples. */
picture picture_of_batch(const picture *batch, int32_t index);

/* The samples themselves, as a view in host memory. */
pxw_image picture_view(const picture *picture);

const char *name_of_type(pxw_type type);
int sample_size(pxw_type type);
bool is_float(pxw_type type);
double full_scale(pxw_type type);

float sample_value(pxw_type type, uint32_t bits);

/* The sample that `scale` stores for a result. */
uint32_t sample_bits(pxw_type type, float value);

#endif
