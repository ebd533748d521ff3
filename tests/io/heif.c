#include "tests/io/makers.h"
#include <libheif/heif.h>
#include <stdlib.h>

#define WIDTH 98 /* No multiple of a codec's blocks. */
#define HEIGHT 66

typedef struct heif_recipe {
    enum heif_compression_format codec;
    int bits;
    bool alpha, turned, twice;
    bytes exif, profile;
} heif_recipe;

#define SUCCEEDS(call) cr_assert_eq((call).code, heif_error_Ok, #call)

/* The encoder that makes the HEIC files leaks. */
__attribute__((visibility("default"))) const char *
known_leaks(void) __asm__("__lsan_default_suppressions");

const char *known_leaks(void)
{
    return "leak:libx265.so";
}

static struct heif_error write_bytes(struct heif_context *context, const void *data, size_t size,
                                     void *file)
{
    (void)context;
    add(file, data, size);
    return (struct heif_error){.message = ""};
}

static void add_plane(struct heif_image *image, enum heif_channel channel, int bits)
{
    bool chroma = channel == heif_channel_Cb || channel == heif_channel_Cr;
    int width = WIDTH >> chroma, height = HEIGHT >> chroma, size = bits > 8 ? 2 : 1, stride;
    SUCCEEDS(heif_image_add_plane(image, channel, width, height, bits));
    uint8_t *row = heif_image_get_plane(image, channel, &stride);
    for (int y = 0; y < height; y++, row += stride) {
        for (int x = 0; x < width; x++) {
            int value = chroma ? 1 << (bits - 1) : x < width / 2 ? (1 << bits) - 1 : 0;
            memcpy(row + x * size, &value, (size_t)size);
        }
    }
}

/* White on the left and black on the right; alpha is the same. */
static struct heif_image *make_picture(const heif_recipe *recipe)
{
    static const enum heif_channel channels[] = {heif_channel_Y, heif_channel_Cb, heif_channel_Cr,
                                                 heif_channel_Alpha};
    struct heif_image *image;
    SUCCEEDS(heif_image_create(WIDTH, HEIGHT, heif_colorspace_YCbCr, heif_chroma_420, &image));
    for (int c = 0; c < 3 + recipe->alpha; c++)
        add_plane(image, channels[c], recipe->bits);
    if (recipe->profile.size)
        SUCCEEDS(heif_image_set_raw_color_profile(image, "prof", recipe->profile.data,
                                                  recipe->profile.size));
    return image;
}

static bytes make_heif(heif_recipe recipe)
{
    bytes file = {0};
    SUCCEEDS(heif_init(NULL));
    struct heif_context *context = heif_context_alloc();
    struct heif_image *image = make_picture(&recipe);
    struct heif_encoding_options *options = heif_encoding_options_alloc();
    struct heif_encoder *encoder;
    SUCCEEDS(heif_context_get_encoder_for_format(context, recipe.codec, &encoder));
    SUCCEEDS(heif_encoder_set_lossy_quality(encoder, 100));
    if (recipe.turned)
        options->image_orientation = heif_orientation_rotate_90_cw;
    for (int i = 0; i <= recipe.twice; i++) {
        struct heif_image_handle *handle;
        SUCCEEDS(heif_context_encode_image(context, image, encoder, options, &handle));
        if (recipe.exif.size)
            SUCCEEDS(heif_context_add_exif_metadata(context, handle, recipe.exif.data,
                                                    (int)recipe.exif.size));
        heif_image_handle_release(handle);
    }
    SUCCEEDS(heif_context_write(context, &(struct heif_writer){1, write_bytes}, &file));
    heif_encoder_release(encoder);
    heif_encoding_options_free(options);
    heif_image_release(image);
    heif_context_free(context);
    return file;
}

static bytes plain_avif(void)
{
    return make_heif((heif_recipe){.codec = heif_compression_AV1, .bits = 8});
}

/* Within what lossy coding moves it. */
static bool is_about(const pxw_image *image, int32_t x, int32_t y, int channel, int share)
{
    const pxw_channel *found = &image->channel[channel];
    int value = 0, full = image->type == PXW_U8 ? UINT8_MAX : UINT16_MAX;
    memcpy(&value, (char *)found->data + x * found->pixel_stride + y * found->row_stride,
           pxw_type_size(image->type));
    return abs(value - share * full) <= full / 100;
}

Test(heif, both_codecs_are_read_at_any_depth)
{
    for (int kind = 0; kind < 8; kind++) {
        int deep = kind & 1 ? 12 : 10;
        heif_recipe recipe = {.codec = kind & 1 ? heif_compression_AV1 : heif_compression_HEVC,
                              .bits = kind & 2 ? deep : 8,
                              .alpha = kind & 4};
        pxw_image got = load(make_heif(recipe), NULL);
        cr_expect_eq(pxw_input_format(test_io()), kind & 1 ? PXW_FORMAT_AVIF : PXW_FORMAT_HEIC);
        cr_assert(got.width == WIDTH && got.height == HEIGHT && got.channels == 3 + recipe.alpha &&
                      got.type == (kind & 2 ? PXW_U16 : PXW_U8),
                  "kind %d", kind);
        for (int c = 0; c < got.channels; c++)
            cr_expect(is_about(&got, 5, 5, c, 1) && is_about(&got, WIDTH - 5, 5, c, 0), "kind %d",
                      kind);
        cr_expect(!warned("") && !pxw_input_unread(test_io()));
    }
}

Test(heif, is_turned_by_its_own_rotation_alone)
{
    heif_recipe recipe = {.codec = heif_compression_AV1,
                          .bits = 8,
                          .exif = make_exif(6, true),
                          .profile = make_profile("RGB ", 540)};
    cr_expect_eq(load(make_heif(recipe), NULL).width, WIDTH);
    recipe.turned = true;
    pxw_image got = load(make_heif(recipe), NULL);
    cr_assert(got.width == HEIGHT && got.height == WIDTH);
    cr_expect(is_about(&got, 5, 5, 0, 1) && is_about(&got, 5, WIDTH - 5, 0, 0));
    pxw_save_params params = save_as(PXW_FORMAT_JPEG);
    params.metadata = pxw_input_metadata(test_io());
    params.keep_exif_and_xmp = true;
    bytes jpeg = save(&got, params);
    cr_expect(contains(jpeg, make_exif(1, true)) && contains(jpeg, recipe.profile));
}

Test(heif, says_what_goes_unread)
{
    load(make_heif((heif_recipe){.codec = heif_compression_AV1, .bits = 8, .twice = true}), NULL);
    cr_expect(warned("primary"));
    cr_expect_str_eq(pxw_input_unread(test_io()), "other images");
    load(then(plain_avif(), TEXT("a video, perhaps")), NULL);
    cr_expect_str_eq(pxw_input_unread(test_io()), "data after its end");
}

Test(heif, a_general_brand_is_told_by_the_next_ones)
{
    bytes file = plain_avif();
    memcpy(file.data + 8, "mif1", 4);
    load(file, NULL);
    cr_expect_eq(pxw_input_format(test_io()), PXW_FORMAT_AVIF);
}

Test(heif, limits_and_cuts)
{
    bytes file = plain_avif();
    pxw_load_params params = load_defaults();
    params.max_pixels = WIDTH * HEIGHT - 1;
    pxw_image shape;
    cr_expect_eq(pxw_open_memory(test_io(), file.data, file.size, &params, &shape),
                 PXW_ERROR_LIMIT);
    while (--file.size >= 12)
        cr_assert_eq(try_load(file, file.size % 2, NULL, PXW_INTERLEAVED, &shape),
                     PXW_ERROR_DAMAGED, "cut to %zu bytes", file.size);
}
