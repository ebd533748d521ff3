/* The images of a list share their launches, whatever their sizes and strides. */
#include "tests/cards/simulator.h"
#include "tests/support/cases.h"

enum {
    IMAGES = 256,
    ROOM = 1000 /* Pixels a side, of which each image is a crop. */
};

typedef enum list_work {
    SCALED,
    STRETCHED,
    SORTED,
    SORTED_IN_SPANS,
    MEASURED,
    SEARCHED,
    FLIPPED,
    RESIZED,
    WORKS
} list_work;

/* To tiles of one size, in the corners of `room`. */
static pxw_status resize_boxes(pxw_context *context, const pxw_image *from, const pxw_image *room)
{
    static pxw_box boxes[IMAGES];
    for (int32_t i = 0; i < IMAGES; i++)
        boxes[i] = (pxw_box){i % 9 - 2, i, 50 + 3 * i, 700 - 2 * i};
    pxw_crop_params crop = {sizeof crop, .boxes = boxes, .box_count = from->count};
    pxw_resize_params resize = {sizeof resize, .to = {128, 96}};
    pxw_plan_params params;
    pxw_plan_params_init(&params, sizeof params);
    params.steps = (pxw_step[]){{PXW_STEP_CROP, &crop}, {PXW_STEP_RESIZE, &resize}};
    params.step_count = 2;
    pxw_image tiles = pxw_view_crop(room, 0, 0, 128, 96);
    pxw_plan *plan;
    pxw_status status = pxw_plan_create(context, from, &tiles, &params, &plan);
    status = status == PXW_OK ? pxw_plan_run(plan, from, &tiles) : status;
    pxw_plan_destroy(plan);
    return status;
}

static pxw_status do_work(pxw_context *context, list_work work, const pxw_image *from,
                          const pxw_image *to)
{
    static pxw_statistics statistics[IMAGES];
    static double values[IMAGES * 4];
    pxw_scale_params scale;
    pxw_scale_params_init(&scale, sizeof scale);
    scale.levels = work == STRETCHED;
    scale.gain[0] = scale.levels ? 1 : 0.5;
    pxw_sort_params sort;
    pxw_sort_params_init(&sort, sizeof sort);
    sort.along = PXW_ALONG_ROWS;
    sort.threshold = work == SORTED_IN_SPANS;
    if (work == FLIPPED)
        return pxw_flip(context, from, to, NULL);
    if (work == RESIZED)
        return resize_boxes(context, from, to);
    return work <= STRETCHED         ? pxw_scale(context, from, to, &scale)
           : work <= SORTED_IN_SPANS ? pxw_sort(context, from, to, &sort)
           : work == MEASURED        ? pxw_measure_batch(context, from, statistics, IMAGES)
                                     : pxw_quantiles(context, from, &(double){50}, 1, values);
}

static int launches_for(pxw_context *context, list_work work, const pxw_image sheets[2],
                        int32_t count, int32_t width)
{
    static pxw_image views[2][IMAGES];
    for (int side = 0; side < 2; side++) {
        for (int32_t i = 0; i < count; i++) {
            views[side][i] = pxw_view_crop(&sheets[side], i % 7, i * ROOM, width - i, 300 + 2 * i);
            for (int c = 0; c < sheets->channels; c++)
                views[side][i].channel[c].row_stride -= i % 3 * 16;
        }
    }
    pxw_image from = pxw_view_batch(views[0], count), to = pxw_view_batch(views[1], count);
    int before = simulated.launches;
    cr_assert_eq(do_work(context, work, &from, &to), PXW_OK, "%s", pxw_error(context));
    cr_assert_str_empty(simulated.refusal);
    return simulated.launches - before;
}

static void check_format(pxw_context *context, int channels, pxw_type type)
{
    pxw_image sheets[2];
    for (int side = 0; side < 2; side++) {
        sheets[side] = (pxw_image){.width = ROOM,
                                   .height = IMAGES * ROOM,
                                   .channels = channels,
                                   .type = type,
                                   .memory = PXW_CUDA};
        cr_assert_eq(pxw_image_allocate(context, &sheets[side], PXW_INTERLEAVED), PXW_OK);
    }
    for (list_work work = SCALED; work < WORKS; work++) {
        int searching = 1 + 2 * (int)pxw_type_size(type);
        int expected = work == SEARCHED    ? searching
                       : work == STRETCHED ? searching + 1
                       : work >= FLIPPED   ? 2
                                           : 1;
        /* Geometry takes a launch for its weights, and more of a table for each image. */
        int32_t count = work >= FLIPPED ? 200 : IMAGES;
        for (int32_t width = 400; width <= 900; width += 500) {
            cr_expect_eq(launches_for(context, work, sheets, 2, width), expected, "work %d", work);
            cr_expect_eq(launches_for(context, work, sheets, count, width), expected, "work %d",
                         work);
        }
    }
    for (int side = 0; side < 2; side++)
        pxw_image_free(context, &sheets[side]);
}

Test(lists, take_as_many_launches_as_one_image)
{
    for (int newer = 0; newer < 2; newer++) {
        simulate(newer ? &h100 : &t4);
        pxw_context *context = pxw_context_create();
        check_format(context, 1, PXW_U8);
        check_format(context, 3, PXW_U8);
        check_format(context, 4, PXW_F16);
        pxw_context_destroy(context);
    }
}
