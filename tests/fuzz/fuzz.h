/* What the libFuzzer targets share. */
#ifndef PIXWEFT_TESTS_FUZZ_FUZZ_H
#define PIXWEFT_TESTS_FUZZ_FUZZ_H

#include <pixweft/frames.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Loads from memory and as a pipe, in two layouts, and aborts if they give different pictures. */
void fuzz_load_only(uint64_t formats, const uint8_t *data, size_t size);

/* The same for the formats that are allowed by default. */
void fuzz_load(const uint8_t *data, size_t size);

/* Gives `image` dense pixels, or aborts. */
void fuzz_allocate(pxw_image *image, pxw_layout layout);

/* Aborts unless the two hold the same bits, and frees both. */
void fuzz_compare(pxw_image *interleaved, pxw_image *other);

/* Reads every frame, and shows each to `check` unless that is NULL. */
void fuzz_frames(pxw_format format, const uint8_t *data, size_t size,
                 void (*check)(pxw_io *io, const pxw_image *frame));

#endif
