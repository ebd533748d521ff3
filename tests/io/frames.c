/* Files of several frames, and drafts. GIF's frames are in gif.c. */
#include "tests/io/support.h"

#define TWO_FRAMES "YUV4MPEG2 F25:1 W2 Xnote H1 A4:3 Cmono\nFRAME\nabFRAME Ip\ncd"

static pxw_frame_reader *frames_of(bytes file, pxw_image *shape)
{
    pxw_load_params params = load_defaults();
    pxw_frame_reader *frames;
    cr_assert_eq(pxw_open_memory(test_io(), file.data, file.size, &params, shape), PXW_OK);
    cr_assert_eq(pxw_frame_reader_create(test_io(), &frames), PXW_OK);
    return frames;
}

static void expect_refusal(pxw_status status, const pxw_io *io, const char *words)
{
    cr_expect_neq(status, PXW_OK);
    cr_expect(strstr(pxw_io_error(io), words), "%s", pxw_io_error(io));
}

Test(frames, of_y4m_come_with_their_times)
{
    for (int as_pipe = 0; as_pipe < 2; as_pipe++) {
        animation got = load_frames(TEXT(TWO_FRAMES "\0\0"), as_pipe);
        cr_assert_eq(got.count, 2);
        EXPECT_U8(got.image[0], 2, 1, 1, 'a', 'b');
        EXPECT_U8(got.image[1], 2, 1, 1, 'c', 'd');
        cr_expect(got.time[0].start == 0 && got.time[1].start == 0.04 &&
                  got.time[1].duration == 0.04);
        cr_expect(got.clip.rate.top == 25 && got.clip.rate.bottom == 1 &&
                  got.clip.aspect.top == 4 && got.clip.aspect.bottom == 3);
        cr_expect_eq(got.clip.count, as_pipe ? 0 : 2);
        cr_expect(got.status == PXW_OK && got.sequel == PXW_SEQUEL_END && !warned(""));
    }
}

Test(frames, of_netpbm_may_differ_and_end_in_other_bytes)
{
    for (int as_pipe = 0; as_pipe < 2; as_pipe++) {
        animation got = load_frames(TEXT("P5 2 1 255 ab\nP6 1 1 255 cdePx"), as_pipe);
        cr_assert_eq(got.count, 2);
        EXPECT_U8(got.image[1], 1, 1, 3, 'c', 'd', 'e');
        cr_expect(got.sequel == PXW_SEQUEL_OTHER && got.time[1].start == 0 && !got.clip.rate.top);
        got = load_frames(TEXT("P5 2 1 255 abP5 2 1 255 c"), as_pipe);
        cr_expect(got.count == 1 && got.status == PXW_ERROR_DAMAGED);
    }
}

Test(frames, a_still_is_one)
{
    pxw_image image = pattern(5, 4, 3, PXW_U8);
    animation got = load_frames(save(&image, save_as(PXW_FORMAT_PNG)), false);
    cr_expect(got.count == 1 && got.clip.count == 1 && got.sequel == PXW_SEQUEL_END);
    cr_expect(same_image(&got.image[0], &image));
}

Test(frames, come_in_turn_through_any_handle)
{
    pxw_image shape, image = image_of(2, 1, 1, PXW_U8, NULL);
    pxw_frame_reader *frames = frames_of(TEXT(TWO_FRAMES), &shape), *second;
    pxw_io *other = pxw_io_create();
    expect_refusal(pxw_frame_reader_create(test_io(), &second), test_io(), "has a frame reader");
    expect_refusal(pxw_frame_reader_create(other, &second), other, "no input");
    expect_refusal(pxw_open_frame(other, frames, &shape), other, "have not been read");
    cr_assert_eq(pxw_read_pixels(test_io(), &image), PXW_OK);
    cr_assert_eq(pxw_open_frame(other, frames, &shape), PXW_OK);
    cr_assert_eq(pxw_read_pixels(other, &image), PXW_OK);
    EXPECT_U8(image, 2, 1, 1, 'c', 'd');
    expect_refusal(pxw_open_frame(other, frames, &shape), other, "no frame follows");
    pxw_io_destroy(other);
    pxw_frame_reader_destroy(frames);

    pxw_frame_reader_destroy(frames_of(TEXT(TWO_FRAMES), &shape));
    expect_refusal(pxw_read_pixels(test_io(), &image), test_io(), "no input");
}

Test(frames, of_y4m_follow_one_header_and_have_one_size)
{
    char written[200] = "";
    FILE *stream = fmemopen(written, sizeof written, "w");
    pxw_frame_writer *frames;
    cr_assert_eq(pxw_frame_writer_create(test_io(), stream, &frames), PXW_OK);
    animation got = load_frames(TEXT(TWO_FRAMES), false);
    pxw_save_params params = save_as(PXW_FORMAT_Y4M);
    params.metadata = pxw_input_metadata(test_io());
    for (size_t i = 0; i < got.count; i++)
        cr_expect_eq(pxw_save_frame(test_io(), frames, &got.image[i], got.time[i], &params),
                     PXW_OK);
    pxw_image wider = image_of(3, 1, 1, PXW_U8, "xyz");
    expect_refusal(pxw_save_frame(test_io(), frames, &wider, got.time[1], &params), test_io(),
                   "3x1, but all frames of this y4m are 2x1");
    pxw_frame_writer_destroy(frames);
    (void)fclose(stream);
    cr_expect_str_eq(written, "YUV4MPEG2 F25:1 W2 Xnote H1 A4:3 Cmono\nFRAME\nabFRAME\ncd");
}

Test(frames, are_joined_only_in_a_file_that_can_seek)
{
    char bytes[16];
    FILE *stream = fmemopen(bytes, sizeof bytes, "w");
    pxw_frame_writer *frames;
    cr_assert_eq(pxw_frame_writer_create(test_io(), stream, &frames), PXW_OK);
    expect_refusal(pxw_frame_writer_join(test_io(), frames, &(pxw_clip){.plays = -1}), test_io(),
                   "plays is out of range");
    expect_refusal(pxw_frame_writer_join(test_io(), frames, &(pxw_clip){0}), test_io(), "can seek");
    pxw_frame_writer_destroy(frames);
    (void)fclose(stream);
}

Test(frames, pages_become_bigtiff_if_their_count_needs_it)
{
    if (!pxw_format_writable(PXW_FORMAT_TIFF))
        cr_skip_test("this build lacks TIFF");
    const pxw_image pages[] = {pattern(40, 30, 3, PXW_U8), pattern(7, 200, 1, PXW_U16),
                               pattern(5, 4, 4, PXW_F32)};
    pxw_save_params params = save_as(PXW_FORMAT_TIFF);
    for (int big = 0; big < 2; big++) {
        static uint8_t written[1 << 16];
        FILE *stream = tmpfile();
        pxw_frame_writer *frames;
        pxw_clip clip = {.count = big ? 1200000 : 1000000};
        cr_assert_eq(pxw_frame_writer_create(test_io(), stream, &frames), PXW_OK);
        cr_assert_eq(pxw_frame_writer_join(test_io(), frames, &clip), PXW_OK);
        for (size_t i = 0; i < COUNT(pages); i++)
            cr_assert_eq(pxw_save_frame(test_io(), frames, &pages[i], (pxw_frame_time){0}, &params),
                         PXW_OK);
        pxw_frame_writer_destroy(frames);
        cr_assert_eq(fseek(stream, 0, SEEK_SET), 0);
        size_t size = fread(written, 1, sizeof written, stream);
        (void)fclose(stream);
        cr_expect_eq(written[2], big ? 43 : 42);
        animation got = load_frames(bytes_of(written, size), false);
        cr_assert(got.count == COUNT(pages) && got.status == PXW_OK);
        for (size_t i = 0; i < COUNT(pages); i++)
            cr_expect(same_image(&got.image[i], &pages[i]), "page %zu", i);
    }
}

Test(frames, a_duration_gives_the_rate)
{
    char written[200] = "";
    FILE *stream = fmemopen(written, sizeof written, "w");
    pxw_frame_writer *frames;
    pxw_image image = pattern(2, 2, 3, PXW_U8);
    pxw_save_params params = save_as(PXW_FORMAT_Y4M);
    cr_assert_eq(pxw_frame_writer_create(test_io(), stream, &frames), PXW_OK);
    cr_expect_eq(pxw_save_frame(test_io(), frames, &image, (pxw_frame_time){0, 1.0 / 49}, &params),
                 PXW_OK);
    pxw_frame_writer_destroy(frames);
    (void)fclose(stream);
    cr_expect(strstr(written, " F49:1 "), "%s", written);
}

Test(drafts, leave_twice_the_size_that_is_wanted)
{
    static const int32_t cases[][4] = {{0, 0, 161, 80},  {10, 5, 21, 10},  {11, 0, 41, 20},
                                       {0, 11, 81, 40},  {40, 20, 81, 40}, {41, 1, 161, 80},
                                       {999, 9, 161, 80}};
    pxw_image image = pattern(161, 80, 3, PXW_U8);
    bytes jpeg = save(&image, save_as(PXW_FORMAT_JPEG));
    pxw_load_params params = load_defaults();
    for (size_t i = 0; i < COUNT(cases); i++) {
        params.draft_width = cases[i][0];
        params.draft_height = cases[i][1];
        pxw_image got = load(jpeg, &params);
        cr_expect(got.width == cases[i][2] && got.height == cases[i][3], "case %zu", i);
    }
    params.draft_width = params.draft_height = 1;
    cr_expect_eq(load(save(&image, save_as(PXW_FORMAT_PNG)), &params).width, 161);
    params.draft_height = -1;
    expect_refusal(try_load(jpeg, false, &params, PXW_INTERLEAVED, &image), test_io(),
                   "draft_height");
}

Test(drafts, are_of_the_upright_picture)
{
    pxw_image image = pattern(160, 80, 1, PXW_U8), shape;
    bytes turned = inserted(save(&image, save_as(PXW_FORMAT_JPEG)), 2,
                            TEXT("\xFF\xE1\0\x22"
                                 "Exif\0\0II*\0\x08\0\0\0\1\0\x12\1\3\0\1\0\0\0\6\0\0\0\0\0\0\0"));
    cr_assert_eq(pxw_open_memory(test_io(), turned.data, turned.size, NULL, &shape), PXW_OK);
    cr_assert_eq(pxw_draft_input(test_io(), 10, 20, &shape), PXW_OK);
    cr_expect(shape.width == 20 && shape.height == 40);
}
