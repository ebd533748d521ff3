/* Batches of separate buffers, and plans that run on fewer images than they were made for. */
#include "tests/support/plain_cpu.h"
#include "tests/support/reference.h"
#include "tests/support/target.h"
#include "tests/support/trial.h"

typedef struct listed {
    int32_t count;
    test_image *held;
    pxw_image *views, view;
} listed;

/* Each image in a buffer of its own, at an alignment of its own. */
static listed list_of(const picture *batch, arrangement how)
{
    size_t count = (size_t)batch->shape.count;
    listed list = {.count = batch->shape.count,
                   .held = allocate(count, sizeof *list.held),
                   .views = allocate(count, sizeof *list.views)};
    for (int32_t i = 0; i < list.count; i++) {
        picture one = batch->samples ? picture_of_batch(batch, i) : *batch;
        one.shape.count = 1;
        how.margin = draw_between(0, 20);
        list.held[i] = test_image_make("listed", &how, &one);
        list.views[i] = list.held[i].view;
    }
    list.view = pxw_view_batch(list.views, list.count);
    return list;
}

static void check_and_free(listed *list, const picture *expected)
{
    for (int32_t i = 0; i < list->count; i++) {
        picture one = picture_of_batch(expected, i);
        buffer_expect(&list->held[i].buffer, &list->held[i].offsets, &one);
        buffer_check(&list->held[i].buffer, "a listed image", &list->held[i].offsets);
        buffer_free(&list->held[i].buffer);
    }
    free(list->held);
    free(list->views);
}

static arrangement draw_any_arrangement(pxw_type type)
{
    arrangement how = draw_arrangement(draw_form(), type);
    how.memory = one_in(4) ? draw_memory() : target_memory;
    return how;
}

Test(lists, are_scaled_and_sorted_image_by_image)
{
    FOR_EACH_CASE (n, 32, 200) {
        /* Some need more than one launch. */
        shape shape = with_format(draw_shape(n % 16 == 8 ? 60 : 5000), n);
        shape.count = n % 16 == 8 ? 450 : draw_between(1, 5);
        describe_shape(shape);
        trial trial = draw_trial(shape);
        bool sorts = n % 3 == 2, in_place = one_in(3);
        trial_step *step = sorts ? add_sort(&trial, (pxw_along)(n % 4))
                                 : add_scale(&trial, in_place ? shape.type : PXW_F16);
        describe_step(step);
        picture drawn = draw_picture(shape, draw_content());
        picture expected = sorts ? reference_sort(&drawn, &step->sort, NO_GUIDES)
                                 : reference_scale(&drawn, &step->scale, step->scale.type);
        listed from = list_of(&drawn, draw_any_arrangement(shape.type));
        listed to = in_place ? from
                             : list_of(&(picture){.shape = expected.shape},
                                       draw_any_arrangement(expected.shape.type));
        case_begins();
        case_succeeds(sorts ? pxw_sort(case_context(), &from.view, &to.view, &step->sort)
                            : pxw_scale(case_context(), &from.view, &to.view, &step->scale));
        case_succeeds(pxw_synchronize(case_context()));
        check_and_free(&to, &expected);
        if (!in_place)
            check_and_free(&from, &drawn);
        picture_free(&drawn);
        picture_free(&expected);
    }
}

Test(lists, of_frames_go_into_one_tensor_by_a_plan_made_for_more)
{
    enum {
        WIDTH = 35,
        HEIGHT = 7,
        LUMA = WIDTH * HEIGHT,
        CHROMA = 36 * 4,
        FRAMES = 3
    };
    FOR_EACH_CASE (n, 2, 8) {
        picture bytes = draw_picture((shape){LUMA, 1, 1, 2 * FRAMES, PXW_U8}, CONTENT_NOISE);
        picture expected = picture_make((shape){WIDTH, HEIGHT, 3, FRAMES, PXW_BF16});
        listed planes = list_of(&bytes, plain_arrangement(FORM_PLANAR));
        pxw_image frames[FRAMES + 2];
        pxw_yuv_layout layout = n % 2 ? PXW_NV12 : PXW_NV21;
        for (int i = 0; i < FRAMES + 2; i++) {
            const pxw_image *own = planes.views + i % FRAMES * 2;
            frames[i] = pxw_view_yuv((void *[]){own[0].channel[0].data, own[1].channel[0].data},
                                     NULL, WIDTH, HEIGHT, layout, 0, PXW_BT709, target_memory);
        }
        for (int i = 0; i < FRAMES; i++) {
            uint8_t frame[LUMA + CHROMA];
            for (int at = 0; at < LUMA + CHROMA; at++)
                frame[at] = (uint8_t)bytes.samples[2 * i * LUMA + at];
            picture one = picture_of_batch(&expected, i);
            scale_on_plain_cpu(pxw_view_yuv((void *[2]){frame}, NULL, WIDTH, HEIGHT, layout, 0,
                                            PXW_BT709, PXW_HOST),
                               picture_view(&one), NULL);
        }
        arrangement how = plain_arrangement(FORM_PLANAR);
        test_image tensor = test_image_make("tensor", &how, &(picture){.shape = expected.shape});
        pxw_image longer = {.width = WIDTH,
                            .height = HEIGHT,
                            .channels = 3,
                            .type = PXW_BF16,
                            .memory = target_memory,
                            .count = FRAMES + 2};
        pxw_image all = pxw_view_batch(frames, FRAMES + 2), some = pxw_view_batch(frames, FRAMES);
        pxw_plan_params params;
        pxw_plan_params_init(&params, sizeof params);
        params.steps = &(pxw_step){PXW_STEP_SCALE, NULL};
        params.step_count = 1;
        pxw_plan *plan;
        case_begins();
        case_succeeds(pxw_image_allocate(case_context(), &longer, PXW_PLANAR));
        case_succeeds(pxw_plan_create(case_context(), &all, &longer, &params, &plan));
        case_succeeds(pxw_plan_run(plan, &some, &tensor.view));
        case_succeeds(pxw_synchronize(case_context()));
        buffer_expect(&tensor.buffer, &tensor.offsets, &expected);
        buffer_check(&tensor.buffer, "tensor", NULL);
        pxw_plan_destroy(plan);
        pxw_image_free(case_context(), &longer);
        buffer_free(&tensor.buffer);
        check_and_free(&planes, &bytes);
        picture_free(&bytes);
        picture_free(&expected);
    }
}

Test(lists, a_plan_runs_on_a_short_last_batch)
{
    FOR_EACH_CASE (n, 24, 200) {
        shape shape = draw_shape(5000);
        shape.count = draw_between(1, 4);
        trial trial = draw_trial(shape);
        trial.planned_for_others = true;
        trial.more_planned = draw_between(1, 3);
        if (one_in(3))
            use_any_memory(&trial);
        add_convert(&trial, shape.type)->scale.levels = one_in(2);
        trial_step *sort = add_sort(&trial, (pxw_along)(n % 4));
        sort->sort.each_channel = one_in(3);
        run_trial(&trial);
    }
}

Test(lists, fewer_images_keep_within_the_planned_scratch)
{
    FOR_EACH_CASE (n, 3, 3) {
        case_succeeds(pxw_set_threads(case_context(), 8));
        trial trial = draw_trial((shape){64, 640, 3, 1 + n, PXW_U8});
        trial.planned_for_others = trial.callers_scratch = true;
        trial.more_planned = 3 - n;
        add_sort(&trial, PXW_ALONG_COLUMNS);
        run_trial(&trial);
    }
}

Test(lists, wrong_ones_are_named)
{
    static uint8_t bytes[4][16];
    pxw_context *context = pxw_context_create();
    pxw_image image[4];
    for (int i = 0; i < 4; i++)
        image[i] = pxw_view_interleaved(bytes[i], 4, 4, 0, PXW_GRAY, PXW_U8, PXW_HOST);
    pxw_image first = pxw_view_batch(image, 2), shifted = pxw_view_batch(image + 1, 2);
    pxw_image last = pxw_view_batch(image + 2, 2), all = pxw_view_batch(image, 4);
    pxw_image empty = pxw_view_batch(image, 0), channel = pxw_view_channel(&first, 0);
    pxw_plan *plan;
    cr_assert_eq(pxw_plan_create(context, &first, &last, NULL, &plan), PXW_OK);
    expect_named(context, pxw_plan_run(plan, &all, &all), "source: its count of 4");
    expect_named(context, pxw_plan_run(plan, &first, image + 2), "destination has a count of 1");
    expect_named(context, pxw_convert(context, &first, &shifted), "overlap");
    expect_named(context, pxw_convert(context, &empty, &last), "source is a batch");
    expect_named(context, pxw_convert(context, &channel, &last), "channel of a list");
    expect_named(context, pxw_measure(context, &first, &(pxw_statistics){0}), "room for 1");
    image[3] = image[2];
    expect_named(context, pxw_convert(context, &first, &last), "destination: some of its images");
    image[3].channel[0].data = bytes[3];
    image[1].height = 3;
    expect_named(context, pxw_convert(context, &first, &last), "destination: image 1 has the size");
    expect_named(context, pxw_plan_run(plan, &first, &first), "source: its size in some images");
    pxw_image crop = pxw_view_crop(&first, 0, 0, 4, 4);
    expect_named(context, pxw_convert(context, &crop, &last), "does not lie inside image 1");
    pxw_sort_params params;
    pxw_sort_params_init(&params, sizeof params);
    params.mask = image + 2;
    expect_named(context, pxw_sort(context, &first, &first, &params), "mask needs images of one");
    params.mask = NULL;
    params.along = PXW_ALONG_RAYS;
    expect_named(context, pxw_sort(context, &first, &first, &params), "curve needs images of one");
    image[1].height = 5;
    expect_named(context, pxw_convert(context, &first, &first), "call pxw_view_batch() again");
    image[1].height = 0;
    expect_named(context, pxw_convert(context, &first, &first), "source: image 1: width and");
    image[1].type = PXW_U16;
    expect_named(context, pxw_convert(context, &first, &first), "source: image 1 is a batch, or");
    pxw_plan_destroy(plan);
    pxw_context_destroy(context);
}
