#include "tests/io/replacing.h"
#include <webp/mux.h>

static bytes assembled(WebPMux *chunks)
{
    WebPData data = {0};
    cr_assert_eq(WebPMuxAssemble(chunks, &data), WEBP_MUX_OK);
    bytes file = bytes_of(data.bytes, data.size);
    WebPDataClear(&data);
    WebPMuxDelete(chunks);
    return file;
}

static bytes with_chunk(bytes file, const char *name, bytes data)
{
    WebPMux *chunks = WebPMuxCreate(&(WebPData){file.data, file.size}, 0);
    WebPMuxSetChunk(chunks, name, &(WebPData){data.data, data.size}, 0);
    return assembled(chunks);
}

static bytes two_pixels(void)
{
    pxw_image image = image_of(2, 1, 3, PXW_U8, "abcdef");
    return save(&image, save_as(PXW_FORMAT_WEBP));
}

Test(webp, keeps_the_colours_under_transparent_pixels)
{
    pxw_image image = image_of(2, 1, 4, PXW_U8, "abc\0def\1");
    EXPECT_U8(load(save(&image, save_as(PXW_FORMAT_WEBP)), NULL), 2, 1, 4, 'a', 'b', 'c', 0, 'd',
              'e', 'f', 1);
}

Test(webp, is_lossy_only_when_asked)
{
    pxw_image image = pattern(90, 60, 4, PXW_U8);
    pxw_save_params params = save_as(PXW_FORMAT_WEBP);
    params.quality = 20;
    bytes exact = save(&image, params);
    params.lossy = true;
    bytes rough = save(&image, params);
    params.quality = 95;
    cr_expect(contains(exact, TEXT("VP8L")) && contains(rough, TEXT("VP8 ")));
    cr_expect_lt(rough.size, save(&image, params).size);
    params.quality = 20;
    params.threads = 3;
    pxw_image planar = in_layout(&image, PXW_PLANAR);
    cr_expect(contains(save(&planar, params), rough), "threads or the layout change the bytes");
    pxw_image got = load(rough, NULL), alpha = pxw_view_channel(&got, 3),
              wanted = pxw_view_channel(&image, 3);
    cr_expect(same_image(&alpha, &wanted));
}

static bytes zeroed_from(bytes file, size_t at)
{
    bytes copy = bytes_of(file.data, file.size);
    memset(copy.data + at, 0, copy.size - at);
    return copy;
}

static bytes coded(const pxw_image *image, bool lossy)
{
    pxw_save_params params = save_as(PXW_FORMAT_WEBP);
    params.lossy = lossy;
    params.quality = 100;
    return save(image, params);
}

Test(webp, zeros_in_place_of_its_end_are_refused)
{
    pxw_image image = pattern(190, 160, 3, PXW_U8);
    for (int lossy = 0; lossy < 2; lossy++) {
        bytes file = coded(&image, lossy);
        refuses(zeroed_from(file, file.size / 2), PXW_ERROR_DAMAGED, "");
        WebPMux *chunks = WebPMuxNew();
        for (int frame = 0; frame < 3; frame++)
            WebPMuxPushFrame(chunks,
                             &(WebPMuxFrameInfo){{file.data, file.size}, .id = WEBP_CHUNK_ANMF}, 0);
        WebPMuxSetAnimationParams(chunks, &(WebPMuxAnimParams){0});
        bytes animation = assembled(chunks);
        refuses(zeroed_from(animation, animation.size / 2), PXW_ERROR_DAMAGED, "zeros");
    }
}

Test(webp, zeros_that_are_pixels_or_padding_are_read)
{
    static const uint8_t nothing[500 * 400 * 3];
    pxw_image black = image_of(500, 400, 3, PXW_U8, nothing), image = pattern(90, 60, 3, PXW_U8);
    cr_expect_eq(load(coded(&black, true), NULL).width, 500);
    for (int lossy = 0; lossy < 2; lossy++) {
        bytes padded = then(coded(&image, lossy), bytes_of(nothing, 256));
        /* These are the sizes of the file and of its only chunk. */
        for (size_t at = 4; at <= 16; at += 12)
            for (size_t i = 0; i < 4; i++)
                padded.data[at + i] = (uint8_t)((padded.size - at - 4) >> 8 * i);
        cr_expect_eq(load(padded, NULL).width, 90);
    }
}

Test(webp, an_animation_gives_its_first_frame_on_the_canvas)
{
    bytes frame = two_pixels();
    WebPMux *chunks = WebPMuxNew();
    for (int x = 2; x >= 0; x -= 2)
        WebPMuxPushFrame(
            chunks,
            &(WebPMuxFrameInfo){{frame.data, frame.size}, .x_offset = x, .id = WEBP_CHUNK_ANMF}, 0);
    WebPMuxSetAnimationParams(chunks, &(WebPMuxAnimParams){0});
    EXPECT_U8(load(assembled(chunks), NULL), 4, 1, 4, 0, 0, 0, 0, 0, 0, 0, 0, 'a', 'b', 'c', 255,
              'd', 'e', 'f', 255);
    cr_expect(warned("first frame"));
    cr_expect_str_eq(pxw_input_unread(test_io()), "later frames");
}

Test(webp, metadata_is_carried_and_the_orientation_applied_once)
{
    bytes profile = make_profile("RGB ", 540);
    bytes file = with_chunk(with_chunk(two_pixels(), "EXIF", make_exif(6, true)), "ICCP", profile);
    pxw_image image = load(with_chunk(file, "XMP ", TEXT("<x:notes>")), NULL);
    pxw_save_params params = save_as(PXW_FORMAT_WEBP);
    params.metadata = pxw_input_metadata(test_io());
    bytes plain = save(&image, params);
    cr_expect(contains(plain, profile) && !contains(plain, TEXT("<x:notes>")));
    params.keep_exif_and_xmp = true;
    bytes kept = save(&image, params);
    cr_expect(contains(kept, make_exif(1, true)) && contains(kept, TEXT("<x:notes>")));
    EXPECT_U8(load(kept, NULL), 1, 2, 3, 'a', 'b', 'c', 'd', 'e', 'f');
}

Test(webp, limits_and_damage)
{
    /* A canvas of 65536x32768, in a file that is not all there. */
    refuses(TEXT("RIFF\0\0\0\1WEBPVP8X\12\0\0\0\2\0\0\0\xFF\xFF\0\xFF\x7F\0"), PXW_ERROR_LIMIT,
            "max_pixels");
    refuses(with_chunk(two_pixels(), "XMP ", bytes_of(NULL, 33 << 20)), PXW_ERROR_LIMIT, "32 MiB");
    bytes file = two_pixels();
    load(then(file, TEXT("more")), NULL);
    cr_expect_str_eq(pxw_input_unread(test_io()), "data after its end");
    memset(file.data + 25, 0xFF, file.size - 25);
    refuses(file, PXW_ERROR_DAMAGED, "damaged WebP");
    pxw_image wide = image_of(16384, 1, 3, PXW_U8, NULL);
    pxw_save_params params = save_as(PXW_FORMAT_WEBP);
    cr_expect_eq(pxw_save_memory(test_io(), &(void *){0}, &(size_t){0}, &wide, &params),
                 PXW_ERROR_LIMIT);
}

Test(webp, that_is_replaced_keeps_its_kind_and_about_its_size)
{
    pxw_image image = pattern(300, 200, 3, PXW_U8);
    pxw_save_params params = save_as(PXW_FORMAT_WEBP);
    bytes exact = save(&image, params);
    pxw_image again = load(replace(exact).file, NULL);
    cr_expect(same_image(&again, &image));
    params.lossy = true;
    for (params.quality = 10; params.quality <= 100; params.quality += 30) {
        bytes file = save(&image, params);
        replaced result = replace(file);
        cr_expect(!result.backed_up && contains(result.file, TEXT("WEBPVP8 ")));
        cr_expect_float_eq((double)result.file.size / (double)file.size, 1, 0.1, "at %d",
                           params.quality);
    }
}

Test(webp, with_an_unknown_chunk_gets_a_backup)
{
    pxw_image image = pattern(9, 5, 3, PXW_U8);
    bytes file = then(save(&image, save_as(PXW_FORMAT_WEBP)), TEXT("PSAI\2\0\0\0ab"));
    memcpy(file.data + 4, &(uint32_t){(uint32_t)file.size - 8}, 4);
    cr_expect(replace(file).backed_up);
}
