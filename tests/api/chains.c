/* Plans of several steps, and images in every kind of memory. */
#include "tests/support/target.h"
#include "tests/support/trial.h"

static pxw_type draw_type(const trial *trial)
{
    return one_in(2) ? trial->shape.type : (pxw_type)draw_between(PXW_U8, PXW_BF16);
}

static void add_any_steps(trial *trial, int count)
{
    for (int i = 0; i < count; i++)
        if (one_in(2))
            add_any_sort(trial);
        else
            (one_in(5) ? add_convert : add_scale)(trial, draw_type(trial));
    trial->layout = (pxw_layout)(one_in(2) ? draw_between(PXW_INTERLEAVED, PXW_PLANAR) : 0);
    trial->callers_scratch = one_in(4);
}

Test(chains, fused_scales_round_after_every_step)
{
    FOR_EACH_CASE (n, 36, 360) {
        trial trial = draw_trial(draw_shape(6000));
        for (int i = 0; i < 2 + n % 9; i++)
            (one_in(4) ? add_convert : add_scale)(&trial, draw_type(&trial));
        run_trial(&trial);
    }
}

Test(chains, scales_and_sorts)
{
    FOR_EACH_CASE (n, 40, 500) {
        shape shape = draw_shape(8000);
        shape.count = one_in(6) ? 3 : 1;
        trial trial = draw_trial(shape);
        add_any_steps(&trial, 2 + n % 4);
        run_trial(&trial);
    }
}

/* A GPU does such a scale inside the sort. */
Test(chains, a_scale_of_rgb_bytes_and_then_a_plain_sort)
{
    FOR_EACH_CASE (n, 16, 200) {
        trial trial = draw_trial(with_format(draw_shape(8000), 8));
        for (int pair = 0; pair <= n / 4 % 2; pair++) {
            add_scale(&trial, PXW_U8);
            add_sort(&trial, (pxw_along)((n + pair) % 4));
        }
        trial.layout = one_in(4) ? (pxw_layout)draw_between(1, 3) : PXW_LAYOUT_AUTO;
        run_trial(&trial);
    }
}

Test(chains, tell_the_shape_of_their_result)
{
    pxw_context *context = pxw_context_create();
    pxw_image shape, source = {.width = 7, .height = 5, .channels = 3, .type = PXW_U8, .count = 2};
    pxw_scale_params scale;
    pxw_scale_params_init(&scale, sizeof scale);
    scale.type = PXW_F16;
    pxw_plan_params params;
    pxw_plan_params_init(&params, sizeof params);
    params.steps = (pxw_step[]){{PXW_STEP_MASK, NULL}, {PXW_STEP_SCALE, &scale}};
    params.step_count = 2;
    cr_assert_eq(pxw_result_shape(context, &source, &params, &shape), PXW_OK);
    cr_expect(shape.width == 7 && shape.height == 5 && shape.count == 2);
    cr_expect(shape.channels == 1 && shape.type == PXW_F16);
    pxw_context_destroy(context);
}

static pxw_status run_twice(pxw_plan *plan, const pxw_image *source, const pxw_image *destination)
{
    pxw_status status = pxw_plan_run(plan, source, destination);
    return status == PXW_OK ? pxw_plan_run(plan, source, destination) : status;
}

Test(chains, a_plan_leaves_its_scratch_fit_for_the_next_run)
{
    FOR_EACH_CASE (n, 16, 100) {
        trial trial = draw_trial(draw_shape(60000));
        add_any_sort(&trial);
        trial.placing = PLACED_APART;
        trial.runner = run_twice;
        run_trial(&trial);
    }
}

Test(chains, a_plan_runs_on_other_layouts_than_it_was_made_for)
{
    FOR_EACH_CASE (n, 24, 300) {
        trial trial = draw_trial(draw_shape(n % 4 ? 8000 : 80000));
        trial.shape.count = one_in(6) ? 2 : 1;
        if (one_in(4))
            use_any_memory(&trial);
        add_any_steps(&trial, 1 + n % 3);
        /* A destination that is also a mask has to be planned for. */
        for (const trial_step *step = trial.step; step < trial.step + trial.step_count; step++)
            if (step->mask == GUIDE_SOURCE || step->key_image == GUIDE_SOURCE)
                trial.placing = PLACED_APART;
        trial.planned_for_others = true;
        run_trial(&trial);
    }
}

Test(chains, whichever_device_is_chosen)
{
    FOR_EACH_CASE (n, 8, 40) {
        trial trial = draw_trial(draw_shape(200000));
        add_any_steps(&trial, 1 + n % 2);
        trial.source.memory = trial.destination.memory = PXW_HOST;
        trial.any_device = trial.any_memory = true;
        trial.callers_scratch = false;
        run_trial(&trial);
    }
}

Test(memory, any_mixture)
{
    FOR_EACH_CASE (n, 30, 300) {
        shape shape = draw_shape(12000);
        shape.count = one_in(5) ? 3 : 1;
        trial trial = draw_trial(shape);
        use_any_memory(&trial);
        add_any_steps(&trial, n % 3);
        run_trial(&trial);
    }
}

/* Large host images cross to a GPU in bands, through staging slots that are used in turn. */
static trial draw_large_transfer(int number)
{
    int32_t height = by_effort(700, number % 3 == 0 ? 2400 : 800);
    trial trial = draw_trial((shape){1001, height, 4, 1, PXW_F32});
    if (one_in(2))
        use_plain_forms(&trial, (form)draw_between(0, 1), (form)draw_between(0, 1));
    use_any_memory(&trial);
    if (target_memory == PXW_CUDA) {
        trial.source.memory = (pxw_memory)(number % 3);
        trial.destination.memory = (pxw_memory)((number + number / 3 + number / 2 % 2) % 3);
    }
    return trial;
}

Test(memory, large_scales)
{
    FOR_EACH_CASE (n, 3, target_memory == PXW_CUDA ? 12 : 3) {
        trial trial = draw_large_transfer(n);
        add_scale(&trial, draw_type(&trial));
        run_trial(&trial);
    }
}

Test(memory, large_sorts)
{
    static const int options[] = {0, SPAN_LENGTH | SPAN_JITTER, SPAN_THRESHOLD, SPAN_MASK};
    FOR_EACH_CASE (n, 2, target_memory == PXW_CUDA ? 8 : 2) {
        trial trial = draw_large_transfer(n);
        if (n % 2 == 0)
            add_scale(&trial, draw_type(&trial));
        use_spans(add_sort(&trial, n < 6 ? PXW_ALONG_ROWS : PXW_ALONG_COLUMNS), options[n % 4]);
        run_trial(&trial);
    }
}

/* For these the link is measured, and the copy engines may take over from the kernel. */
Test(memory, long_pinned_runs)
{
    FOR_EACH_CASE (n, 1, 2) {
        trial trial = draw_trial((shape){1001, 2200, 4, 1, PXW_F32});
        use_plain_forms(&trial, FORM_INTERLEAVED, FORM_INTERLEAVED);
        if (target_memory == PXW_CUDA)
            trial.source.memory = trial.destination.memory = PXW_PINNED;
        add_scale(&trial, PXW_F32);
        run_trial(&trial);
    }
}

Test(memory, a_row_longer_than_a_band)
{
    FOR_EACH_CASE (n, 1, 2) {
        trial trial = draw_trial((shape){700001, 1 + n, 4, 1, PXW_F32});
        trial.source.memory = trial.destination.memory = PXW_HOST;
        add_scale(&trial, PXW_F32);
        run_trial(&trial);
    }
}
