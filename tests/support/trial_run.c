/* Setting a trial up, running it and checking every byte. */
#include "tests/support/reference.h"
#include "tests/support/target.h"
#include "tests/support/trial.h"

/* A trial's images and parameters as the library is given them. */
typedef struct bench {
    picture original, result;
    test_image source, destination; /* The destination may lack a buffer and use the source's. */
    test_image guides[5 * MAX_TRIAL_STEPS]; /* And permutations. */
    bool is_bend_map[5 * MAX_TRIAL_STEPS];
    int guide_count;
    trial_step given[MAX_TRIAL_STEPS];
    pxw_step steps[MAX_TRIAL_STEPS];
} bench;

static shape final_shape(const trial *trial)
{
    shape shape = trial->shape;
    for (const trial_step *step = trial->step; step < trial->step + trial->step_count; step++) {
        if (step->kind == PXW_STEP_SCALE) {
            shape.type = step->scale.type;
            shape.channels = step->scale.channels ? step->scale.channels : shape.channels;
        } else if (step->kind == PXW_STEP_MASK) {
            shape.type = PXW_U8;
            shape.channels = 1;
        }
    }
    return shape;
}

static void set_side_by_side(const trial *trial, bench *bench)
{
    picture both = {.shape = trial->shape};
    both.shape.width *= 2;
    test_image *source = &bench->source;
    *source = test_image_make("both halves", &trial->source, &both);
    source->offsets.width = trial->shape.width;
    pxw_image *right = &bench->destination.offsets;
    *right = source->offsets;
    for (pxw_channel *c = right->channel; c < right->channel + right->channels; c++)
        c->data = (void *)((ptrdiff_t)c->data + c->pixel_stride * right->width);
    source->view = buffer_view(&source->buffer, &source->offsets);
    buffer_expect(&source->buffer, &source->offsets, &bench->original);
    buffer_commit(&source->buffer);
}

static void set_up_ends(const trial *trial, bench *bench)
{
    picture blank = {.shape = final_shape(trial)};
    bool fits = blank.shape.channels == trial->shape.channels &&
                sample_size(blank.shape.type) == sample_size(trial->shape.type);
    placing placing = fits ? trial->placing : PLACED_APART;
    if (placing == PLACED_BESIDE)
        set_side_by_side(trial, bench);
    else
        bench->source = test_image_make("source", &trial->source, &bench->original);
    if (placing == PLACED_APART) {
        bench->destination = test_image_make("destination", &trial->destination, &blank);
        return;
    }
    pxw_image *view = &bench->destination.offsets;
    if (placing != PLACED_BESIDE)
        *view = bench->source.offsets;
    for (int c = 0; placing == PLACED_SWAPPED && c < view->channels; c++)
        view->channel[c] = bench->source.offsets.channel[(c + 1) % view->channels];
    view->type = blank.shape.type;
    describe_view("destination, on the source's buffer", &trial->source, view);
    bench->destination.view = buffer_view(&bench->source.buffer, view);
}

/* Gives the guide's view and a picture of it, which has no samples if there is none. */
static picture set_up_guide(const trial *trial, bench *bench, const char *name, guide guide,
                            bool bend_map, const pxw_image **view)
{
    if (guide == GUIDE_NONE)
        return (picture){.samples = NULL};
    *view = &bench->source.view;
    if (guide == GUIDE_SOURCE)
        return picture_copy(&bench->original);
    shape shape = with_format(trial->shape, one_in(3) ? 0 : draw_between(0, 15));
    shape.count = bend_map || one_in(2) ? 1 : shape.count;
    if (guide == GUIDE_RESIZED) {
        int32_t times = draw_between(2, 5);
        bool larger = shape_pixels(shape) < 20000 && one_in(2);
        shape.width = larger ? shape.width * times : (shape.width + times / 2) / times;
        shape.height = larger ? shape.height * times : (shape.height + times / 2) / times;
        shape.width += shape.width == 0;
        shape.height += shape.height == 0;
        shape.type = PXW_U8;
    }
    content content = one_in(2) ? CONTENT_SMOOTH : draw_content();
    arrangement arrangement = draw_arrangement(draw_form(), shape.type);
    arrangement.memory = trial->any_memory ? draw_memory() : target_memory;
    picture drawn = draw_picture(shape, content);
    describe("  %s: %s, count %d\n", name, name_of_content(content), shape.count);
    bench->is_bend_map[bench->guide_count] = bend_map;
    test_image *test_image = &bench->guides[bench->guide_count++];
    *test_image = test_image_make(name, &arrangement, &drawn);
    *view = &test_image->view;
    return drawn;
}

/* Takes over `indices`, and gives an array of rubbish that is expected to become them. */
static uint32_t *set_up_permutation(bench *bench, picture indices)
{
    arrangement dense = {.memory = bench->source.view.memory, .margin = 4 * draw_between(0, 4)};
    test_image *array = &bench->guides[bench->guide_count++];
    *array = test_image_make("permutation", &dense, &(picture){.shape = indices.shape});
    buffer_expect(&array->buffer, &array->offsets, &indices);
    picture_free(&indices);
    return array->view.channel[0].data;
}

static const picture *if_any(const picture *guide)
{
    return guide->samples ? guide : NULL;
}

static picture sorted(const trial *trial, bench *bench, trial_step *step)
{
    pxw_sort_params *params = &step->sort;
    picture keys =
        set_up_guide(trial, bench, "key image", step->key_image, false, &params->key_image);
    picture mask = set_up_guide(trial, bench, "mask", step->mask, false, &params->mask);
    picture bend = set_up_guide(trial, bench, "bend map", step->bend, true, &params->bend);
    picture protect = set_up_guide(trial, bench, "protect", step->protect, false, &params->protect);
    guide_pictures guides = {if_any(&keys), if_any(&mask), if_any(&protect), if_any(&bend)};
    picture result = (step->kind == PXW_STEP_MASK ? reference_mask
                                                  : reference_sort)(&bench->result, params, guides);
    if (step->wants_permutation)
        params->permutation =
            set_up_permutation(bench, reference_permutation(&bench->result, params, guides));
    picture_free(&keys);
    picture_free(&mask);
    picture_free(&protect);
    picture_free(&bend);
    return result;
}

static pxw_step step_for(const trial_step *step)
{
    return (pxw_step){step->kind,
                      step->kind == PXW_STEP_SCALE ? (const void *)&step->scale : &step->sort};
}

static void set_up_steps(const trial *trial, bench *bench)
{
    bench->result = picture_copy(&bench->original);
    int last_scale = 0;
    for (int i = 0; i < trial->step_count; i++)
        last_scale = trial->step[i].kind != PXW_STEP_SORT ? i : last_scale;
    for (int i = 0; i < trial->step_count; i++) {
        trial_step *step = &bench->given[i];
        *step = trial->step[i];
        describe_step(step);
        bool scales = step->kind == PXW_STEP_SCALE;
        bench->steps[i] = step_for(step);
        picture next = scales ? reference_scale(&bench->result, &step->scale, step->scale.type)
                              : sorted(trial, bench, step);
        if (scales && (i == last_scale || next.shape.type == bench->result.shape.type) && one_in(2))
            step->scale.type = PXW_TYPE_AUTO;
        if (scales && i == last_scale && one_in(2))
            step->scale.channels = 0;
        picture_free(&bench->result);
        bench->result = next;
    }
}

/* A call with any image but a bend map in host memory must have finished when it returns. */
static pxw_status finish(const bench *bench, pxw_status status)
{
    bool queued =
        bench->source.view.memory == PXW_CUDA && bench->destination.view.memory == PXW_CUDA;
    for (int i = 0; i < bench->guide_count; i++)
        queued = queued && (bench->guides[i].view.memory == PXW_CUDA || bench->is_bend_map[i]);
    return status == PXW_OK && queued ? pxw_synchronize(case_context()) : status;
}

static bool run_plan(const trial *trial, const bench *bench, pxw_plan *plan)
{
    describe("%s", pxw_plan_explain(plan));
    if (pxw_plan_device(plan) != target_device && !trial->any_device)
        case_fails("the plan is for another device");
    size_t size = trial->callers_scratch ? pxw_plan_scratch_size(plan) : 0, lead = 0;
    checked_buffer scratch = {0};
    if (size > 0) {
        /* Full of rubbish, and followed by bytes that must stay. */
        scratch = buffer_make(target_memory, size + 512);
        buffer_commit(&scratch);
        lead = -(uintptr_t)scratch.bytes % 256;
        case_succeeds(pxw_plan_set_scratch(plan, scratch.bytes + lead, size));
    }
    plan_runner *run = trial->runner ? trial->runner : pxw_plan_run;
    bool ran =
        case_succeeds(finish(bench, run(plan, &bench->source.view, &bench->destination.view)));
    if (ran && size > 0) {
        target_copy(target_memory, scratch.expected + lead, scratch.bytes + lead, size);
        ran = buffer_check(&scratch, "around the scratch", NULL);
    }
    buffer_free(&scratch);
    return ran;
}

/* Another image of this view's shape and memory, or a longer batch. */
static test_image stand_in_for(const pxw_image *view, int32_t more_images)
{
    arrangement arrangement = draw_arrangement(draw_form(), view->type);
    arrangement.memory = view->memory;
    shape shape = {view->width, view->height, view->channels, view->count + more_images,
                   view->type};
    return test_image_make("planned for", &arrangement, &(picture){.shape = shape});
}

static bool plan_and_run(const trial *trial, const bench *bench)
{
    pxw_plan_params params;
    pxw_plan_params_init(&params, sizeof params);
    params.steps = bench->steps;
    params.step_count = (size_t)trial->step_count;
    params.layout = trial->layout;
    params.callers_scratch = trial->callers_scratch;
    params.general_path = trial->general_path;
    params.expected_runs = trial->any_device ? draw_size(1, 1000000) : 1;
    describe("  plan: layout %d, caller's scratch %d, general path %d\n", params.layout,
             params.callers_scratch, params.general_path);
    test_image from = {.view = bench->source.view}, to = {.view = bench->destination.view};
    if (trial->planned_for_others) {
        from = stand_in_for(&from.view, trial->more_planned);
        if (to.view.type == from.view.type && to.view.channels == from.view.channels &&
            to.view.memory == from.view.memory && one_in(3))
            to.view = from.view;
        else
            to = stand_in_for(&to.view, trial->more_planned);
    }
    pxw_step earlier[MAX_TRIAL_STEPS];
    if (trial->updated_from) {
        describe("  updated from\n");
        params.steps = earlier;
        params.step_count = (size_t)trial->updated_from->step_count;
        for (size_t i = 0; i < params.step_count; i++) {
            describe_step(&trial->updated_from->step[i]);
            earlier[i] = step_for(&trial->updated_from->step[i]);
        }
    }
    case_begins();
    pxw_plan *plan;
    bool ran = case_succeeds(pxw_plan_create(case_context(), &from.view, &to.view, &params, &plan));
    buffer_free(&from.buffer);
    buffer_free(&to.buffer);
    if (ran && trial->updated_from)
        ran = case_succeeds(pxw_plan_update(plan, bench->steps, (size_t)trial->step_count));
    ran = ran && run_plan(trial, bench, plan);
    pxw_plan_destroy(plan);
    return ran;
}

static bool run_steps(const trial *trial, const bench *bench)
{
    if (trial->any_device)
        case_succeeds(pxw_set_device(case_context(), PXW_DEVICE_AUTO, 0));
    if (trial->step_count != 1 || trial->planned || trial->planned_for_others ||
        trial->callers_scratch || trial->general_path || trial->layout || trial->runner ||
        trial->updated_from)
        return plan_and_run(trial, bench);
    const pxw_image *from = &bench->source.view, *to = &bench->destination.view;
    const trial_step *step = &bench->given[0];
    case_begins();
    return case_succeeds(finish(bench, step->kind == PXW_STEP_SCALE
                                           ? pxw_scale(case_context(), from, to, &step->scale)
                                           : (step->kind == PXW_STEP_MASK ? pxw_mask : pxw_sort)(
                                                 case_context(), from, to, &step->sort)));
}

static void check(const bench *bench)
{
    bool apart = bench->destination.buffer.bytes;
    const checked_buffer *written = apart ? &bench->destination.buffer : &bench->source.buffer;
    buffer_expect(written, &bench->destination.offsets, &bench->result);
    bool right = buffer_check(written, "destination", &bench->destination.offsets);
    if (right && apart)
        right = buffer_check(&bench->source.buffer, "source", NULL);
    for (int i = 0; right && i < bench->guide_count; i++)
        right = buffer_check(&bench->guides[i].buffer, "a mask, key image or permutation", NULL);
}

void run_trial(const trial *trial)
{
    describe("  ");
    describe_shape(trial->shape);
    describe(", %s\n", trial->given ? "given" : name_of_content(trial->content));
    bench bench = {.original = trial->given ? picture_copy(trial->given)
                                            : draw_picture(trial->shape, trial->content)};
    set_up_ends(trial, &bench);
    set_up_steps(trial, &bench);
    if (trial->before_call)
        trial->before_call();
    bool ran = run_steps(trial, &bench);
    if (trial->after_call)
        trial->after_call();
    if (ran)
        check(&bench);
    for (int i = 0; i < bench.guide_count; i++)
        buffer_free(&bench.guides[i].buffer);
    buffer_free(&bench.source.buffer);
    buffer_free(&bench.destination.buffer);
    picture_free(&bench.original);
    picture_free(&bench.result);
}
