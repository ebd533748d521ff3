/* Decoding only the box that is needed. */
#include "tests/io/makers.h"

#define UNTOUCHED 0xA5

static int32_t draw(uint32_t *seed, int32_t below)
{
    *seed = *seed * 1664525 + 1013904223;
    return (int32_t)(*seed >> 8) % below;
}

static pxw_status load_box(bytes file, const pxw_load_params *params, pxw_box box,
                           pxw_layout layout, pxw_image *image)
{
    pxw_image shape;
    cr_assert_eq(pxw_open_memory(test_io(), file.data, file.size, params, &shape), PXW_OK);
    *image = image_of(shape.width, shape.height, shape.channels, shape.type, NULL);
    memset(image->channel[0].data, UNTOUCHED, (size_t)image->image_stride);
    *image = in_layout(image, layout);
    cr_assert_eq(pxw_narrow_input(test_io(), &box), PXW_OK);
    return pxw_read_pixels(test_io(), image);
}

static pxw_image part_of(const pxw_image *image, pxw_box box)
{
    pxw_image part = pxw_view_crop(image, box.x, box.y, box.width, box.height);
    return in_layout(&part, PXW_INTERLEAVED);
}

static void expect_boxes_of_the_whole(bytes file, const pxw_load_params *params, uint32_t seed)
{
    pxw_image whole, got;
    cr_assert_eq(try_load(file, false, params, PXW_INTERLEAVED, &whole), PXW_OK);
    for (int turn = 0; turn < 120; turn++) {
        pxw_box box = {draw(&seed, whole.width), draw(&seed, whole.height), 0, 0};
        box.width = 1 + draw(&seed, whole.width - box.x);
        box.height = 1 + draw(&seed, whole.height - box.y);
        pxw_layout layout = turn % 4 ? PXW_INTERLEAVED : PXW_PLANAR;
        cr_assert_eq(load_box(file, params, box, layout, &got), PXW_OK, "%s",
                     pxw_io_error(test_io()));
        pxw_image part = part_of(&got, box), wanted = part_of(&whole, box);
        cr_assert(same_image(&part, &wanted), "%dx%d at %d,%d of %dx%d", box.width, box.height,
                  box.x, box.y, whole.width, whole.height);
        cr_assert(!warned("stray") && !warned("end marker"), "%s", pxw_io_warning(test_io(), 0));
    }
}

Test(narrowing, a_box_has_the_bits_of_the_whole_at_every_subsampling)
{
    uint32_t seed = 1;
    pxw_load_params draft = load_defaults();
    for (int across = 1; across <= 4; across++) {
        for (int down = 1; down <= 2; down++) {
            for (int32_t height = 47; height <= 50; height++) {
                pxw_image image = pattern(45 + draw(&seed, 60), height + 16 * down, 3, PXW_U8);
                bytes file = make_baseline(
                    &image, (baseline_recipe){90, across, down, height % 2 ? 3 : 0, false});
                expect_boxes_of_the_whole(file, NULL, seed);
                draft.draft_height = 16 >> height % 3;
                expect_boxes_of_the_whole(file, &draft, seed);
            }
        }
    }
}

Test(narrowing, it_holds_for_every_coding_and_orientation)
{
    for (jpeg_kind kind = BASELINE; kind <= SCAN_FOR_EACH_COMPONENT; kind++) {
        pxw_image image = pattern(70, 41, kind == CMYK || kind == YCCK ? 4 : 3, PXW_U8);
        expect_boxes_of_the_whole(make_jpeg(&image, kind), NULL, kind);
    }
    pxw_image gray = pattern(70, 41, 1, PXW_U8);
    pxw_load_params as_rgb = load_defaults();
    as_rgb.channels = 3;
    for (uint32_t turn = 1; turn <= 8; turn++) {
        bytes exif = then(TEXT("Exif\0\0"), make_exif(turn, false));
        expect_boxes_of_the_whole(with_segment(make_jpeg(&gray, BASELINE), 0xFFE1, exif), &as_rgb,
                                  turn);
    }
    expect_boxes_of_the_whole(save(&gray, save_as(PXW_FORMAT_PNG)), NULL, 1);
}

Test(narrowing, what_lies_far_from_the_box_is_not_decoded)
{
    pxw_image image = pattern(200, 100, 1, PXW_U8), got;
    cr_assert_eq(load_box(make_jpeg(&image, BASELINE), NULL, (pxw_box){90, 40, 20, 20},
                          PXW_INTERLEAVED, &got),
                 PXW_OK);
    const uint8_t *samples = got.channel[0].data;
    for (int i = 0; i < 200 * 100; i++)
        if (i % 200 < 72 || i % 200 >= 128 || i / 200 < 40 || i / 200 >= 60)
            cr_assert_eq(samples[i], UNTOUCHED);
}

Test(narrowing, a_cut_file_is_an_error_wherever_the_box_lies)
{
    pxw_image image = pattern(64, 96, 3, PXW_U8), got;
    bytes file = make_baseline(&image, (baseline_recipe){90, 2, .down = 2});
    for (size_t size = FIND(file, "\xFF\xDA") + 20; size < file.size - 4; size += 7) {
        bytes cut = bytes_of(file.data, size), ended = then(cut, TEXT("\xFF\xD9"));
        for (pxw_box box = {0, 0, 8, 8}; box.y < 96; box.y += 44) {
            cr_assert_eq(load_box(cut, NULL, box, PXW_INTERLEAVED, &got), PXW_ERROR_DAMAGED);
            cr_assert_eq(load_box(ended, NULL, box, PXW_INTERLEAVED, &got), PXW_ERROR_DAMAGED);
        }
    }
}

Test(narrowing, a_box_outside_the_picture_is_refused)
{
    pxw_image shape;
    cr_assert_eq(pxw_open_memory(test_io(), "P2 2 1 9 1 2 ", 13, NULL, &shape), PXW_OK);
    const pxw_box wrong[] = {
        {1, 0, 2, 1}, {0, 1, 1, 1}, {-1, 0, 1, 1}, {0, 0, -1, 1}, {INT32_MAX, 0, 1, 1}};
    for (size_t i = 0; i < COUNT(wrong); i++)
        cr_expect_eq(pxw_narrow_input(test_io(), &wrong[i]), PXW_ERROR_ARGUMENT);
    cr_expect_eq(pxw_narrow_input(test_io(), &(pxw_box){0}), PXW_OK);
}

static bool needs_box(const pxw_step *steps, size_t count, pxw_box wanted)
{
    pxw_context *context = pxw_context_create();
    pxw_image source = {.width = 400, .height = 300, .channels = 3, .type = PXW_U8};
    pxw_plan_params params = {sizeof params, steps, count, .expected_runs = 1};
    pxw_box got;
    cr_assert_eq(pxw_source_boxes(context, &source, &params, &got), PXW_OK);
    pxw_context_destroy(context);
    return memcmp(&got, &wanted, sizeof got) == 0;
}

Test(narrowing, the_source_is_needed_only_as_far_as_the_first_pass_reads_it)
{
    pxw_crop_params inside = {sizeof inside, {50, 40}, 10, 20, .placed = true}, outside = inside;
    outside.x = 400;
    pxw_resize_params half = {sizeof half, .by = 0.5, .filter = PXW_FILTER_BILINEAR};
    pxw_step crop = {PXW_STEP_CROP, &inside}, resize = {PXW_STEP_RESIZE, &half};
    pxw_step turn = {PXW_STEP_ROTATE, &(pxw_rotate_params){sizeof(pxw_rotate_params), 90}};
    pxw_step sort = {PXW_STEP_SORT, NULL};
    cr_expect(needs_box(NULL, 0, (pxw_box){0, 0, 400, 300}));
    cr_expect(needs_box((pxw_step[]){sort, crop}, 2, (pxw_box){0, 0, 400, 300}));
    cr_expect(needs_box((pxw_step[]){crop, resize, sort}, 3, (pxw_box){10, 20, 50, 40}));
    cr_expect(needs_box((pxw_step[]){resize, crop}, 2, (pxw_box){19, 39, 102, 82}));
    cr_expect(needs_box((pxw_step[]){turn, crop}, 2, (pxw_box){340, 10, 40, 50}));
    cr_expect(needs_box(&(pxw_step){PXW_STEP_CROP, &outside}, 1, (pxw_box){0}));
}
