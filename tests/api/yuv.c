/* Video's layouts: within 1 of the arithmetic in double, and the same bits from any arrangement. */
#include "tests/support/moves.h"
#include "tests/support/plain_cpu.h"
#include "tests/support/reference.h"
#include "tests/support/target.h"
#include "tests/support/trial.h"
#include <math.h>

/* Y, and U with V, each a picture of its own. */
typedef struct frame {
    pxw_yuv yuv;
    shape shape; /* Of the colours that it stands for. */
    picture part[2];
    test_image held[2];
} frame;

static frame draw_frame(int number, int32_t most_pixels)
{
    static const pxw_matrix matrices[] = {PXW_BT601, PXW_BT709, PXW_BT2020};
    static const uint8_t depths[][2] = {{8, 0}, {10, 6}, {8, 0}, {12, 0}, {16, 0}};
    const uint8_t *depth = depths[number % 5];
    frame frame = {.yuv = {.matrix = DRAW_FROM(matrices),
                           .bits = depth[0],
                           .low_zeros = depth[1],
                           .half_width = number % 4 != 3,
                           .half_height = number % 4 < 2}};
    frame.yuv.full_range = one_in(2);
    frame.shape = draw_shape(most_pixels);
    frame.shape.channels = number % 7 == 6 ? 1 : 3;
    frame.shape.count = 1;
    frame.shape.type = depth[0] > 8 ? PXW_U16 : PXW_U8;
    shape luma = frame.shape, chroma = frame.shape;
    luma.channels = 1;
    chroma.channels = 2;
    chroma.width = (luma.width + frame.yuv.half_width) >> frame.yuv.half_width;
    chroma.height = (luma.height + frame.yuv.half_height) >> frame.yuv.half_height;
    describe_shape(frame.shape);
    describe(", BT.%d, %d bits, halved %d %d\n", frame.yuv.matrix, depth[0], frame.yuv.half_width,
             frame.yuv.half_height);
    for (int p = 0; p < 2; p++) {
        picture *part = &frame.part[p];
        *part = picture_make(p ? chroma : luma);
        for (size_t i = 0; i < shape_samples(part->shape); i++)
            part->samples[i] = draw_bits() >> (32 - depth[0]) << depth[1];
    }
    return frame;
}

static pxw_image joined(const frame *frame, pxw_image luma, pxw_image chroma)
{
    luma.channel[1] = chroma.channel[0];
    luma.channel[2] = chroma.channel[1];
    luma.channels = frame->shape.channels;
    luma.yuv = frame->yuv;
    return luma;
}

static pxw_image plain_view(const frame *frame)
{
    return joined(frame, picture_view(&frame->part[0]), picture_view(&frame->part[1]));
}

static pxw_image hold(frame *frame, pxw_memory memory)
{
    for (int p = 0; p < 2; p++) {
        form form = one_in(4) ? draw_form() : one_in(2) ? FORM_INTERLEAVED : FORM_PLANAR;
        arrangement how = draw_arrangement(form, frame->shape.type);
        how.memory = memory;
        frame->held[p] = test_image_make(p ? "chroma" : "luma", &how, &frame->part[p]);
    }
    return joined(frame, frame->held[0].view, frame->held[1].view);
}

/* Checks that what is held is the frame's pictures, and frees both. */
static void check_and_free(frame *frame)
{
    for (int p = 0; p < 2; p++) {
        buffer_expect(&frame->held[p].buffer, &frame->held[p].offsets, &frame->part[p]);
        buffer_check(&frame->held[p].buffer, p ? "chroma" : "luma", NULL);
        buffer_free(&frame->held[p].buffer);
        picture_free(&frame->part[p]);
    }
}

/* Y, U and V are `zero + range * share`, where chroma's shares lie within a half of 0. */
typedef struct coding {
    double red, blue, zero[3], range[3], step;
} coding;

static coding coding_of(pxw_yuv yuv)
{
    double unit = ldexp(1, yuv.bits - 8), all = ldexp(1, yuv.bits) - 1;
    double chroma = yuv.full_range ? all : 224 * unit;
    return (coding){yuv.matrix == PXW_BT601   ? 0.299
                    : yuv.matrix == PXW_BT709 ? 0.2126
                                              : 0.2627,
                    yuv.matrix == PXW_BT601   ? 0.114
                    : yuv.matrix == PXW_BT709 ? 0.0722
                                              : 0.0593,
                    {yuv.full_range ? 0 : 16 * unit, 128 * unit, 128 * unit},
                    {yuv.full_range ? all : 219 * unit, chroma, chroma},
                    ldexp(1, yuv.low_zeros)};
}

static uint32_t stored_at(const frame *frame, int c, int32_t x, int32_t y)
{
    if (c == 0)
        return frame->part[0].samples[y * frame->shape.width + x];
    int32_t index =
        (y >> frame->yuv.half_height) * frame->part[1].shape.width + (x >> frame->yuv.half_width);
    return frame->part[1].samples[2 * index + c - 1];
}

static bool is_decoded(const frame *frame, const picture *rgb, int32_t x, int32_t y)
{
    coding k = coding_of(frame->yuv);
    double share[3] = {0};
    for (int c = 0; c < frame->shape.channels; c++)
        share[c] = (stored_at(frame, c, x, y) / k.step - k.zero[c]) / k.range[c];
    double red = share[0] + 2 * (1 - k.red) * share[2],
           blue = share[0] + 2 * (1 - k.blue) * share[1];
    double exact[] = {red, (share[0] - k.red * red - k.blue * blue) / (1 - k.red - k.blue), blue};
    const uint32_t *got = rgb->samples + (y * rgb->shape.width + x) * rgb->shape.channels;
    for (int c = 0; c < frame->shape.channels; c++)
        if (fabs(got[c] - fmin(fmax(exact[c], 0), 1) * full_scale(rgb->shape.type)) > 0.6)
            return false;
    return true;
}

static double share_of(const picture *rgb, coding k, int c, int32_t x, int32_t y)
{
    shape shape = rgb->shape;
    x = x < shape.width ? x : shape.width - 1;
    y = y < shape.height ? y : shape.height - 1;
    const uint32_t *pixel = rgb->samples + (y * shape.width + x) * shape.channels;
    double red = pixel[0], green = pixel[1 % shape.channels], blue = pixel[2 % shape.channels];
    double luma = k.red * red + (1 - k.red - k.blue) * green + k.blue * blue;
    return (c == 0   ? luma
            : c == 1 ? (blue - luma) / (2 - 2 * k.blue)
                     : (red - luma) / (2 - 2 * k.red)) /
           full_scale(shape.type);
}

static bool is_encoded(const frame *frame, const picture *rgb, int32_t x, int32_t y)
{
    coding k = coding_of(frame->yuv);
    for (int c = 0; c < frame->shape.channels; c++) {
        int across = c > 0 && frame->yuv.half_width, down = c > 0 && frame->yuv.half_height;
        double mean = 0;
        for (int corner = 0; corner < 4; corner++)
            mean += share_of(rgb, k, c, (x & ~across) + (corner & across),
                             (y & ~down) + (corner / 2 & down)) /
                    4;
        double exact = fmin(k.zero[c] + k.range[c] * mean, ldexp(1, frame->yuv.bits) - 1);
        double got = stored_at(frame, c, x, y) / k.step;
        if (fabs(got - exact) > 0.6 || got != floor(got))
            return false;
    }
    return true;
}

typedef bool pixel_check(const frame *frame, const picture *rgb, int32_t x, int32_t y);

static void check_every_pixel(pixel_check *is_right, const frame *frame, const picture *rgb)
{
    for (int32_t i = 0, width = frame->shape.width; i < width * frame->shape.height; i++) {
        if (!is_right(frame, rgb, i % width, i / width)) {
            case_fails("the pixel at x %d, y %d is too far off", i % width, i / width);
            return;
        }
    }
}

static pxw_scale_params draw_scale(shape shape, pxw_type type, int32_t channels)
{
    trial trial = draw_trial(shape);
    pxw_scale_params params = (one_in(2) ? add_convert : add_scale)(&trial, type)->scale;
    params.channels = channels;
    return params;
}

static pxw_memory some_memory(void)
{
    return one_in(3) ? draw_memory() : target_memory;
}

static void scale_on_target(pxw_image from, pxw_image to, const pxw_scale_params *params)
{
    case_begins();
    case_succeeds(pxw_scale(case_context(), &from, &to, params));
    case_succeeds(pxw_synchronize(case_context()));
}

/* Some are large enough for threads, and for bands on their way to a GPU. */
static int32_t pixels_for(int number)
{
    return number % 16 == 8 ? by_effort(600000, 2000000) : 12000;
}

Test(yuv, is_read_as_the_colours_that_it_stands_for)
{
    FOR_EACH_CASE (n, 40, 280) {
        frame frame = draw_frame(n, pixels_for(n));
        picture rgb = picture_make(frame.shape);
        scale_on_plain_cpu(plain_view(&frame), picture_view(&rgb), NULL);
        pxw_type type = one_in(2) ? frame.shape.type : (pxw_type)draw_between(PXW_U8, PXW_BF16);
        pxw_scale_params params = draw_scale(frame.shape, type, one_in(2) ? 3 : draw_between(1, 4));
        picture expected = reference_scale(&rgb, &params, type);
        arrangement how = draw_arrangement(draw_form(), type);
        how.memory = some_memory();
        test_image result = test_image_make("result", &how, &(picture){.shape = expected.shape});
        scale_on_target(hold(&frame, some_memory()), result.view, &params);
        check_every_pixel(is_decoded, &frame, &rgb);
        buffer_expect(&result.buffer, &result.offsets, &expected);
        buffer_check(&result.buffer, "result", &result.offsets);
        buffer_free(&result.buffer);
        check_and_free(&frame);
        picture_free(&rgb);
        picture_free(&expected);
    }
}

Test(yuv, is_cut_and_resized_as_its_colours_would_be)
{
    FOR_EACH_CASE (n, 40, 280) {
        frame frame = draw_frame(n, 30000);
        picture rgb = picture_make(frame.shape);
        scale_on_plain_cpu(plain_view(&frame), picture_view(&rgb), NULL);
        moves *moves = allocate(1, sizeof *moves);
        mixed *to = allocate(1, sizeof *to);
        int32_t count = one_in(3) ? add_boxes(moves, draw_between(2, 5), 100)->box_count : 1;
        if (one_in(2))
            add_any_move(moves, 150);
        add_resize(moves, 150);
        if (one_in(2))
            add_rescale(moves, frame.shape);
        for (; to->count < count; to->count++)
            to->picture[to->count] = moved_one_by_one(moves, &rgb, to->count);
        mixed_hold(to, some_memory(), false);
        pxw_image from = hold(&frame, some_memory());
        pxw_plan *plan = plan_of_moves(moves, &from, &to->view);
        if (plan && case_succeeds(pxw_plan_run(plan, &from, &to->view)) &&
            case_succeeds(pxw_synchronize(case_context())))
            mixed_check(to, to);
        pxw_plan_destroy(plan);
        check_and_free(&frame);
        picture_free(&rgb);
        mixed_free(to);
        free(moves);
    }
}

Test(yuv, is_written_with_the_mean_of_the_chroma)
{
    FOR_EACH_CASE (n, 40, 280) {
        frame frame = draw_frame(n, pixels_for(n));
        shape from = one_in(2) ? frame.shape : with_format(frame.shape, draw_between(0, 15));
        pxw_scale_params params = draw_scale(from, frame.shape.type, frame.shape.channels);
        picture drawn = draw_picture(from, draw_content());
        picture rgb = reference_scale(&drawn, &params, frame.shape.type);
        arrangement how = draw_arrangement(draw_form(), from.type);
        how.memory = some_memory();
        test_image source = test_image_make("source", &how, &drawn);
        scale_on_target(source.view, hold(&frame, some_memory()), &params);
        scale_on_plain_cpu(picture_view(&rgb), plain_view(&frame), NULL);
        check_every_pixel(is_encoded, &frame, &rgb);
        buffer_free(&source.buffer);
        check_and_free(&frame);
        picture_free(&drawn);
        picture_free(&rgb);
    }
}

Test(yuv, is_scaled_in_place_and_copied_exactly)
{
    FOR_EACH_CASE (n, 20, 140) {
        frame frame = draw_frame(n, 12000), copy = frame;
        pxw_scale_params params;
        pxw_scale_params_init(&params, sizeof params);
        params.gain[0] = 0.75;
        pxw_image view = hold(&frame, target_memory), other = hold(&copy, some_memory());
        scale_on_target(view, view, &params);
        scale_on_target(view, other, NULL);
        picture rgb = picture_make(frame.shape);
        scale_on_plain_cpu(plain_view(&frame), picture_view(&rgb), &params);
        scale_on_plain_cpu(picture_view(&rgb), plain_view(&frame), NULL);
        for (int p = 0; p < 2; p++)
            copy.part[p] = picture_copy(&frame.part[p]);
        check_and_free(&frame);
        check_and_free(&copy);
        picture_free(&rgb);
    }
}

Test(yuv, two_conversions_in_a_plan_go_through_rgb)
{
    FOR_EACH_CASE (n, 4, 20) {
        frame frame = draw_frame(n, 3000);
        pxw_image view = hold(&frame, target_memory);
        pxw_plan_params params;
        pxw_plan_params_init(&params, sizeof params);
        params.steps = (pxw_step[]){{PXW_STEP_SCALE, NULL}, {PXW_STEP_SCALE, NULL}};
        params.step_count = 2;
        pxw_plan *plan;
        case_begins();
        case_succeeds(pxw_plan_create(case_context(), &view, &view, &params, &plan));
        case_succeeds(pxw_plan_run(plan, &view, &view));
        case_succeeds(pxw_synchronize(case_context()));
        pxw_plan_destroy(plan);
        picture rgb = picture_make(frame.shape);
        scale_on_plain_cpu(plain_view(&frame), picture_view(&rgb), NULL);
        scale_on_plain_cpu(picture_view(&rgb), plain_view(&frame), NULL);
        check_and_free(&frame);
        picture_free(&rgb);
    }
}

Test(yuv, layouts_lie_as_ffmpeg_has_them)
{
    static uint8_t bytes[256];
    void *together[3] = {bytes}, *apart[] = {bytes, bytes + 200};
    pxw_image i420 = pxw_view_yuv(together, NULL, 5, 3, PXW_I420, 0, PXW_BT601, PXW_HOST);
    cr_expect_eq(i420.channel[1].data, bytes + 15);
    cr_expect_eq(i420.channel[2].data, bytes + 21);
    cr_expect_eq(i420.image_stride, 27);
    pxw_image nv21 =
        pxw_view_yuv(together, (ptrdiff_t[]){8, 8}, 5, 3, PXW_NV21, 0, PXW_BT601, PXW_HOST);
    cr_expect_eq(nv21.channel[1].data, bytes + 25);
    cr_expect_eq(nv21.channel[2].data, bytes + 24);
    pxw_image p010 = pxw_view_yuv(apart, NULL, 5, 3, PXW_P010, 0, PXW_BT2020, PXW_HOST);
    cr_expect(p010.type == PXW_U16 && p010.yuv.bits == 10 && p010.yuv.low_zeros == 6);
    cr_expect_eq(p010.channel[2].data, bytes + 202);
    cr_expect_eq(p010.channel[2].row_stride, 12);
    pxw_image crop = pxw_view_crop(&p010, 2, 2, 3, 1), v = pxw_view_channel(&p010, 2);
    cr_expect_eq(crop.channel[1].data, bytes + 200 + 12 + 4);
    cr_expect(v.width == 3 && v.height == 2 && v.yuv.matrix == PXW_MATRIX_NONE);
}

Test(yuv, wrong_views_are_named)
{
    static uint8_t bytes[96], colours[8 * 8 * 3];
    pxw_context *context = pxw_context_create();
    void *planes[3] = {bytes}, *crowded[] = {bytes, bytes + 60};
    pxw_image rgb = pxw_view_interleaved(colours, 8, 8, 0, PXW_RGB, PXW_U8, PXW_HOST);
    pxw_image nv12 = pxw_view_yuv(planes, NULL, 8, 8, PXW_NV12, 0, PXW_BT709, PXW_HOST);
    const struct {
        pxw_image view;
        const char *naming;
    } wrong[] = {
        {pxw_view_yuv(crowded, NULL, 8, 8, PXW_NV12, 0, PXW_BT709, PXW_HOST), "source: its planes"},
        {pxw_view_yuv(planes, (ptrdiff_t[]){8, 4}, 8, 8, PXW_NV12, 0, PXW_BT709, PXW_HOST),
         "row_stride 4"},
        {pxw_view_yuv(planes, NULL, 8, 8, PXW_NV12, 0, (pxw_matrix)470, PXW_HOST),
         "yuv.matrix is 470"},
        {pxw_view_yuv(planes, NULL, 8, 8, (pxw_yuv_layout)99, 0, PXW_BT709, PXW_HOST), "layout"},
        {pxw_view_yuv(planes, NULL, 8, 8, PXW_P010, 12, PXW_BT709, PXW_HOST), "bits"},
        {pxw_view_crop(&nv12, 1, 0, 4, 4), "odd x or y"},
    };
    for (int i = 0; i < COUNT_OF(wrong); i++)
        expect_named(context, pxw_convert(context, &wrong[i].view, &rgb), wrong[i].naming);
    pxw_image i444 = pxw_view_yuv(planes, NULL, 4, 4, PXW_I444, 0, PXW_BT709, PXW_HOST),
              swapped = i444;
    swapped.channel[0] = i444.channel[1];
    swapped.channel[1] = i444.channel[0];
    expect_named(context, pxw_convert(context, &i444, &swapped), "overlap");
    pxw_sort_params masked;
    pxw_sort_params_init(&masked, sizeof masked);
    masked.mask = &nv12;
    expect_named(context, pxw_sort(context, &nv12, &rgb, NULL), "source image is YUV");
    expect_named(context, pxw_sort(context, &rgb, &nv12, NULL), "destination is YUV");
    expect_named(context, pxw_sort(context, &rgb, &rgb, &masked), "mask cannot be YUV");
    expect_named(context, pxw_measure(context, &nv12, &(pxw_statistics){0}), "image is YUV");
    pxw_context_destroy(context);
}
