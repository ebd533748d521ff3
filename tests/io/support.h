/* Small files made in memory, and ways to check what libpixweft-io makes of them. All memory from
 * here lasts as long as the test. */
#ifndef PIXWEFT_TESTS_IO_SUPPORT_H
#define PIXWEFT_TESTS_IO_SUPPORT_H

#include <criterion/criterion.h>
#include <pixweft/frames.h>
#include <pixweft/pixweft.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

#define FOR_EACH_WRITABLE(format)                                                                  \
    for (pxw_format format = PXW_FORMAT_PNG; (format) <= PXW_FORMAT_Y4M; (format)++)               \
        if (pxw_format_writable(format))

typedef struct bytes {
    uint8_t *data;
    size_t size, capacity;
} bytes;

/* Zeroed. */
void *lasting(size_t size);

/* NULL adds zeros. */
void add(bytes *file, const void *data, size_t size);
void add_big(bytes *file, uint32_t value, int size);
void add_little(bytes *file, uint32_t value, int size);
bytes bytes_of(const void *data, size_t size);

/* String literals, which may hold NULs. */
#define ADD(file, literal) add(file, literal, sizeof(literal) - 1)
#define TEXT(literal) bytes_of(literal, sizeof(literal) - 1)

/* Where a literal first stands in a file; it must be there. */
#define FIND(file, literal) find(file, literal, sizeof(literal) - 1)
size_t find(bytes file, const void *data, size_t size);

bytes inserted(bytes file, size_t at, bytes extra);

bytes then(bytes first, bytes second);
bool contains(bytes file, bytes part);

pxw_io *test_io(void);
pxw_load_params load_defaults(void); /* But all formats are allowed. */
pxw_save_params save_as(pxw_format format);
bool warned(const char *words);

/* Dense and interleaved. `samples` may be NULL. */
pxw_image image_of(int32_t width, int32_t height, int32_t channels, pxw_type type,
                   const void *samples);

/* Slopes, flat patches and noise; floats are from 0 to 1. */
pxw_image pattern(int32_t width, int32_t height, int32_t channels, pxw_type type);

pxw_image in_layout(const pxw_image *image, pxw_layout layout);

/* With PIXWEFT_FUZZ_SEEDS set to a folder, leaves a copy there. */
void leave_seed(bytes file);

/* Loads from memory into each layout and from a pipe, all of which must agree. This and
 * refuses() leave a seed. */
pxw_image load(bytes file, const pxw_load_params *params);

/* From memory or from a stream that cannot seek; `image` is zeroed unless the header is read. */
pxw_status try_load(bytes file, bool as_pipe, const pxw_load_params *params, pxw_layout layout,
                    pxw_image *image);

/* The first frames of a file, and how reading them ended. */
typedef struct animation {
    pxw_clip clip;
    size_t count;
    pxw_image image[8];
    pxw_frame_time time[8];
    pxw_status status;
    pxw_sequel sequel;
} animation;

animation load_frames(bytes file, bool as_pipe);

void refuses(bytes file, pxw_status status, const char *words);

bytes save(const pxw_image *image, pxw_save_params params);

/* Loads a file and saves it in memory with its metadata, of which `keep` carries all. */
bytes saved_again(bytes file, const pxw_load_params *loading, pxw_format format, bool keep);

static inline bytes carried(bytes file, pxw_format format)
{
    return saved_again(file, NULL, format, true);
}

bool same_image(const pxw_image *a, const pxw_image *b);

/* Checks a dense image against samples of the C type `sample`. */
#define EXPECT_IMAGE(got, width, height, channels, type, sample, ...)                              \
    do {                                                                                           \
        pxw_image found = (got);                                                                   \
        pxw_image wanted = image_of(width, height, channels, type, (sample[]){__VA_ARGS__});       \
        cr_expect(same_image(&found, &wanted));                                                    \
    } while (0)
#define EXPECT_U8(got, width, height, channels, ...)                                               \
    EXPECT_IMAGE(got, width, height, channels, PXW_U8, uint8_t, __VA_ARGS__)
#define EXPECT_U16(got, width, height, channels, ...)                                              \
    EXPECT_IMAGE(got, width, height, channels, PXW_U16, uint16_t, __VA_ARGS__)
#define EXPECT_F32(got, width, height, channels, ...)                                              \
    EXPECT_IMAGE(got, width, height, channels, PXW_F32, float, __VA_ARGS__)

#endif
