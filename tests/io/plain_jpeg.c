/* What is let through to nvJPEG, against libjpeg's verdict. This needs no GPU. */
#include "io/formats/jpeg/plain.h"
#include "tests/io/makers.h"
#include <stdlib.h>

/* Empty unless the file is plain; `end` is where its image ends. */
static bytes plain_of(bytes file, int64_t *end)
{
    struct jpeg_error_mgr errors;
    struct jpeg_decompress_struct jpeg = {.err = jpeg_std_error(&errors)};
    jpeg_create_decompress(&jpeg);
    jpeg_mem_src(&jpeg, file.data, file.size);
    jpeg_read_header(&jpeg, TRUE);
    jpeg.buffered_image = TRUE;
    jpeg_start_decompress(&jpeg);
    input input = input_of_memory(file.data, file.size);
    plain_jpeg plain = jpeg_make_plain(&jpeg, &input, jpeg.src->next_input_byte - file.data);
    jpeg_destroy_decompress(&jpeg);
    cr_expect_eq(input.position, 0);
    bytes made = plain.file.size ? bytes_of(plain.file.bytes, plain.file.size) : (bytes){0};
    free(plain.file.bytes);
    *end = plain.end;
    return made;
}

static bool is_plain(bytes file)
{
    return plain_of(file, &(int64_t){0}).size > 0;
}

Test(plain_jpeg, has_the_pixels_of_any_sound_baseline_file)
{
    static const int sizes[][2] = {{9, 1}, {16, 16}, {17, 33}, {331, 203}};
    static const int qualities[] = {1, 50, 90, 100};
    static const unsigned intervals[] = {0, 1, 7, 0, 1000};
    for (unsigned i = 0; i < 192; i++) {
        pxw_image image = pattern(sizes[i % 4][0], sizes[i % 4][1], i % 7 ? 3 : 1, PXW_U8), one,
                  other;
        baseline_recipe recipe = {qualities[i / 4 % 4], 1 << i / 16 % 3, 1 + (int)i / 48 % 2,
                                  intervals[i % 5], i >= 96};
        bytes file = with_segment(make_baseline(&image, recipe), 0xFFFE, TEXT("\xff\xd9"));
        int64_t end;
        bytes plain = plain_of(then(file, TEXT("more")), &end);
        cr_assert_eq(end, (int64_t)file.size, "case %u", i);
        cr_assert_eq(try_load(file, false, NULL, PXW_INTERLEAVED, &one), PXW_OK);
        cr_assert_eq(try_load(plain, false, NULL, PXW_INTERLEAVED, &other), PXW_OK);
        cr_expect(same_image(&one, &other) && !pxw_io_warning(test_io(), 0), "case %u", i);
    }
}

Test(plain_jpeg, is_of_no_other_kind)
{
    pxw_image rgb = pattern(40, 30, 3, PXW_U8), inks = pattern(40, 30, 4, PXW_U8);
    for (jpeg_kind kind = BASELINE; kind <= SCAN_FOR_EACH_COMPONENT; kind++)
        cr_expect_eq(is_plain(make_jpeg(kind == CMYK || kind == YCCK ? &inks : &rgb, kind)),
                     kind == BASELINE);
    cr_expect_not(is_plain(make_baseline(&rgb, (baseline_recipe){90, .across = 3, .down = 1})));
}

Test(plain_jpeg, is_never_cut_short)
{
    pxw_image image = pattern(48, 32, 3, PXW_U8);
    for (unsigned interval = 0; interval <= 2; interval += 2) {
        bytes file = make_baseline(&image, (baseline_recipe){75, 2, 2, interval, false});
        for (size_t size = FIND(file, "\xff\xda") + 14; size < file.size - 2; size++) {
            bytes cut = bytes_of(file.data, size);
            cr_expect_not(is_plain(cut) || is_plain(then(cut, TEXT("\xff\xd9"))) ||
                              is_plain(then(cut, TEXT("\0\0\0\0\0\0\0\0"))),
                          "%zu of %zu bytes", size, file.size);
        }
    }
}

/* Huffman codes soon fall into step again, so many such files are sound. */
Test(plain_jpeg, with_changed_bytes_is_one_that_libjpeg_finds_no_flaw_in)
{
    pxw_image image = pattern(64, 48, 3, PXW_U8), loaded;
    int passed = 0, refused = 0;
    for (unsigned i = 0; i < 4; i++) {
        bytes file =
            make_baseline(&image, (baseline_recipe){i % 2 ? 100 : 60, 2, 1, i / 2, i == 1});
        for (size_t at = FIND(file, "\xff\xda") + 14; at < file.size; at += 1 + file.size / 500) {
            bytes changed = bytes_of(file.data, file.size);
            changed.data[at] ^= (uint8_t)(1 << at % 8);
            bool plain = is_plain(changed);
            passed += plain, refused += !plain;
            cr_expect(!plain ||
                          (try_load(changed, false, NULL, PXW_INTERLEAVED, &loaded) == PXW_OK &&
                           !pxw_io_warning(test_io(), 0)),
                      "file %u, byte %zu", i, at);
        }
    }
    cr_expect(passed > 100 && refused > 100, "%d and %d", passed, refused);
}

Test(plain_jpeg, a_view_on_a_gpu_needs_a_codec)
{
    pxw_image image = pattern(8, 8, 3, PXW_U8);
    image.memory = PXW_CUDA;
    pxw_save_params params = save_as(PXW_FORMAT_JPEG);
    cr_expect_eq(pxw_save_memory(test_io(), &(void *){NULL}, &(size_t){0}, &image, &params),
                 PXW_ERROR_ARGUMENT);
    cr_expect(strstr(pxw_io_error(test_io()), "pxw_cuda_codec"));
    pxw_cuda_codec *codec = lasting(1);
    cr_expect_neq(pxw_cuda_codec_create(test_io(), 63, &codec), PXW_OK);
    cr_expect_null(codec);
}
