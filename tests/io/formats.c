/* What holds for every format. */
#include "tests/io/makers.h"
#include <math.h>

/* The types, as letters from u8 to f32, and the channel counts that come back exactly. */
static const struct {
    const char *types, *channels;
} lossless[PXW_FORMAT_Y4M + 1] = {
    [PXW_FORMAT_PNG] = {"12", "1234"},    [PXW_FORMAT_NPY] = {"1234", "1234"},
    [PXW_FORMAT_PGM] = {"12", "1"},       [PXW_FORMAT_PPM] = {"12", "3"},
    [PXW_FORMAT_PNM] = {"12", "13"},      [PXW_FORMAT_PAM] = {"12", "1234"},
    [PXW_FORMAT_PFM] = {"4", "13"},       [PXW_FORMAT_EXR] = {"34", "1234"},
    [PXW_FORMAT_BMP] = {"1", "34"},       [PXW_FORMAT_TGA] = {"1", "1234"},
    [PXW_FORMAT_TIFF] = {"1234", "1234"}, [PXW_FORMAT_WEBP] = {"1", "34"},
};

Test(formats, give_back_what_they_hold)
{
    FOR_EACH_WRITABLE(format)
    for (const char *type = lossless[format].types; type && *type; type++) {
        for (const char *count = lossless[format].channels; *count; count++) {
            pxw_image image = pattern(11, 18, *count - '0', (pxw_type)(*type - '0'));
            if (image.type >= PXW_F16)
                memset(image.channel[0].data, 0xFF, 4); /* A NaN with a sign and a payload. */
            bytes file = save(&image, save_as(format));
            cr_expect_not(warned(""));
            pxw_image got = load(file, NULL);
            cr_expect(same_image(&got, &image), "%s, type %c, %c channels", pxw_format_name(format),
                      *type, *count);
        }
    }
}

Test(formats, write_the_same_bytes_for_any_layout_and_threads)
{
    pxw_image images[] = {pattern(701, 533, 3, PXW_U8), pattern(301, 233, 4, PXW_F32)};
    FOR_EACH_WRITABLE(format)
    for (size_t i = 0; i < COUNT(images); i++) {
        pxw_save_params params = save_as(format);
        bytes wanted = save(&images[i], params);
        for (pxw_layout layout = PXW_PADDED; layout <= PXW_PLANAR; layout++) {
            pxw_image other = in_layout(&images[i], layout);
            params.threads = layout == PXW_PADDED ? 0 : 3;
            bytes got = save(&other, params);
            cr_expect(got.size == wanted.size && !memcmp(got.data, wanted.data, got.size), "%s",
                      pxw_format_name(format));
        }
    }
}

Test(formats, cut_before_their_end_marker_are_an_error)
{
    pxw_image image = pattern(12, 5, 3, PXW_U8), got;
    bytes files[COUNT(lossless)] = {make_jpeg(&image, PROGRESSIVE)};
    files[PXW_FORMAT_PBM] = TEXT("P4 9 2\nabcd");
    FOR_EACH_WRITABLE(format)
    files[format] = save(&image, save_as(format));
    for (size_t i = 0; i < COUNT(files); i++) {
        if (files[i].size > 0)
            cr_expect_gt(load(files[i], NULL).width, 0);
        size_t marker = i == PXW_FORMAT_PNG ? 12 : (i == 0 || i == PXW_FORMAT_JPEG ? 2 : 0);
        for (bytes cut = {files[i].data, files[i].size - marker, 0}; cut.size-- > 0;) {
            for (int as_pipe = 0; as_pipe < 2; as_pipe++) {
                pxw_status status = try_load(cut, as_pipe, NULL, PXW_INTERLEAVED, &got);
                cr_assert(status == PXW_ERROR_DAMAGED ||
                              (status == PXW_ERROR_UNSUPPORTED && cut.size < 18),
                          "file %zu cut to %zu bytes gave %d", i, cut.size, status);
            }
        }
    }
}

Test(formats, that_are_not_read_are_named)
{
    refuses(TEXT("II*\0\20\0\0\0CR\2\0"), PXW_ERROR_UNSUPPORTED, "camera raw (CR2)");
    refuses(TEXT("\0\0\0\30ftypcrx "), PXW_ERROR_UNSUPPORTED, "camera raw (CR3)");
    refuses(TEXT("\0\0\0\30ftypisom"), PXW_ERROR_UNSUPPORTED, "MP4");
    refuses(TEXT("<!DOCTYPE html>"), PXW_ERROR_UNSUPPORTED, "HTML");
    refuses(TEXT("just some words, and no picture"), PXW_ERROR_UNSUPPORTED, "not an image");
    refuses(TEXT(""), PXW_ERROR_DAMAGED, "empty");
}

static bool open_says(bytes file, const pxw_load_params *params, const char *words)
{
    pxw_image shape;
    return pxw_open_memory(test_io(), file.data, file.size, params, &shape) ==
               PXW_ERROR_UNSUPPORTED &&
           strstr(pxw_io_error(test_io()), words);
}

Test(formats, outside_the_default_set_must_be_asked_for)
{
    const struct {
        pxw_format format;
        bytes start;
        const char *library;
    } cases[] = {{PXW_FORMAT_TIFF, TEXT("II*\0"), "libtiff"},
                 {PXW_FORMAT_TIFF, TEXT("MM\0*"), "libtiff"},
                 {PXW_FORMAT_WEBP, TEXT("RIFF\0\0\0\0WEBPVP8 "), "libwebp"},
                 {PXW_FORMAT_GIF, TEXT("GIF89a"), "giflib"},
                 {PXW_FORMAT_AVIF, TEXT("\0\0\0\30ftypavif"), "dav1d"},
                 {PXW_FORMAT_HEIC, TEXT("\0\0\0\30ftypheic"), "libde265"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        cr_expect(open_says(cases[i].start, NULL, pxw_format_name(cases[i].format)));
        cr_expect(open_says(cases[i].start, NULL, "allows"));
        if (pxw_format_readable(cases[i].format))
            refuses(cases[i].start, PXW_ERROR_DAMAGED, "");
        else
            refuses(cases[i].start, PXW_ERROR_UNSUPPORTED, cases[i].library);
    }
}

Test(formats, can_be_allowed_one_by_one)
{
    pxw_image image = pattern(9, 9, 3, PXW_U8);
    pxw_load_params params = load_defaults();
    params.formats = PXW_FORMAT_BIT(PXW_FORMAT_PNG);
    cr_expect_eq(load(save(&image, save_as(PXW_FORMAT_PNG)), &params).width, 9);
    FOR_EACH_WRITABLE(format)
    cr_expect(format == PXW_FORMAT_PNG ||
              open_says(save(&image, save_as(format)), &params, "allows"));
}

Test(formats, are_named_in_any_letter_case)
{
    cr_expect_eq(pxw_format_from_name("JpG"), PXW_FORMAT_JPEG);
    cr_expect_eq(pxw_format_from_name("pn"), PXW_FORMAT_AUTO);
    cr_expect_eq(pxw_format_from_name("pngs"), PXW_FORMAT_AUTO);
    cr_expect_eq(pxw_format_from_name(NULL), PXW_FORMAT_AUTO);
    cr_expect_not(pxw_format_writable(PXW_FORMAT_PBM));
}

Test(conversion, floats_are_clamped_and_rounded)
{
    pxw_image image =
        image_of(5, 1, 1, PXW_F32, (float[]){INFINITY, 0.9999F, -INFINITY, NAN, 0.5F});
    bytes file = save(&image, save_as(PXW_FORMAT_TGA));
    cr_expect(warned("clipped") && warned("NaN"));
    EXPECT_U8(load(file, NULL), 5, 1, 1, 255, 255, 0, 0, 128);
    EXPECT_U16(load(save(&image, save_as(PXW_FORMAT_PNG)), NULL), 5, 1, 1, 65535, 65528, 0, 0,
               32768);
    image = image_of(2, 1, 1, PXW_F32, (float[]){0, 1});
    save(&image, save_as(PXW_FORMAT_PNG));
    cr_expect_not(warned(""));
}

Test(conversion, alpha_is_laid_on_white_where_it_cannot_stay)
{
    pxw_image image = image_of(2, 1, 4, PXW_U8, (uint8_t[]){0, 100, 255, 51, 1, 2, 3, 255});
    EXPECT_U8(load(save(&image, save_as(PXW_FORMAT_PPM)), NULL), 2, 1, 3, 204, 224, 255, 1, 2, 3);
    image = image_of(1, 1, 2, PXW_F32, (float[]){0.5F, 0.25F});
    EXPECT_F32(load(save(&image, save_as(PXW_FORMAT_PFM)), NULL), 1, 1, 1, 0.875F);
    image = image_of(1, 1, 4, PXW_U8, NULL);
    bytes file = save(&image, save_as(PXW_FORMAT_JPEG));
    cr_expect(warned("white"));
    EXPECT_U8(load(file, NULL), 1, 1, 3, 255, 255, 255);
    image = image_of(1, 1, 4, PXW_U8, "rgb\xFF");
    save(&image, save_as(PXW_FORMAT_JPEG));
    cr_expect_not(warned(""));
}

static pxw_image with_channels(int32_t channels, int32_t stored, pxw_type type, const void *samples)
{
    pxw_image image = image_of(1, 1, stored, type, samples);
    pxw_load_params params = load_defaults();
    params.channels = channels;
    params.input_axes = PXW_AXES_HWC;
    return load(save(&image, save_as(PXW_FORMAT_NPY)), &params);
}

Test(conversion, a_change_of_colour_leaves_alpha)
{
    EXPECT_U8(with_channels(4, 2, PXW_U8, "ga"), 1, 1, 4, 'g', 'g', 'g', 'a');
    EXPECT_U8(with_channels(2, 4, PXW_U8, (uint8_t[]){255, 0, 0, 7}), 1, 1, 2, 54, 7);
    EXPECT_U8(with_channels(3, 4, PXW_U8, "rgb\0"), 1, 1, 3, 'r', 'g', 'b');
    EXPECT_U16(with_channels(4, 1, PXW_U16, (uint16_t[]){9}), 1, 1, 4, 9, 9, 9, 65535);
    EXPECT_F32(with_channels(4, 3, PXW_F32, (float[]){2, 3, 4}), 1, 1, 4, 2, 3, 4, 1);
    EXPECT_F32(with_channels(1, 3, PXW_F32, (float[]){0, 2, 0}), 1, 1, 1, 2 * 0.7152F);
    EXPECT_F32(with_channels(1, 3, PXW_F32, (float[]){INFINITY, -INFINITY, 0}), 1, 1, 1, NAN);
}

Test(conversion, gray_is_the_exact_luminance)
{
    pxw_image image = pattern(1500, 70, 3, PXW_U16);
    const uint16_t *got = load(save(&image, save_as(PXW_FORMAT_PGM)), NULL).channel[0].data;
    const uint16_t *rgb = image.channel[0].data;
    int wrong = 0;
    for (int i = 0; i < 1500 * 70; i++, rgb += 3)
        wrong += got[i] != (1063 * rgb[0] + 3576 * rgb[1] + 361 * rgb[2] + 2500) / 5000;
    cr_expect_eq(wrong, 0);
}

Test(formats, that_are_not_written_say_why)
{
    pxw_image image = pattern(2, 2, 3, PXW_U8);
    for (pxw_format format = PXW_FORMAT_PNG; pxw_format_name(format); format++) {
        if (pxw_format_writable(format))
            continue;
        pxw_save_params params = save_as(format);
        cr_expect_eq(pxw_save_memory(test_io(), &(void *){NULL}, &(size_t){0}, &image, &params),
                     PXW_ERROR_UNSUPPORTED);
        const char *said = pxw_io_error(test_io());
        cr_expect(strstr(said, pxw_format_name(format)) &&
                      strstr(said, pxw_format_readable(format) ? "never written" : "has no"),
                  "%s", said);
    }
}
