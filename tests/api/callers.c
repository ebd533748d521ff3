/* Callers that are older, newer, many at once, or in another floating-point mode. */
#include "tests/support/reference.h"
#include "tests/support/target.h"
#include "tests/support/trial.h"
#include <fenv.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#ifdef __x86_64__
#include <xmmintrin.h>
#endif

static pxw_context *open_context(void)
{
    pxw_context *context = pxw_context_create();
    cr_assert_eq(pxw_set_device(context, target_device, 0), PXW_OK);
    return context;
}

static pxw_image gray_row(uint8_t *samples, int32_t width)
{
    return pxw_view_interleaved(samples, width, 1, 0, PXW_GRAY, PXW_U8, PXW_HOST);
}

Test(callers, a_shorter_struct_gets_the_defaults)
{
    pxw_context *context = open_context();
    uint8_t samples[] = {30, 10, 20};
    pxw_image row = gray_row(samples, 3);

    /* What lies past the older struct is rubbish, and must be neither written nor read. */
    pxw_scale_params scale;
    memset(&scale, 0xFF, sizeof scale);
    pxw_scale_params_init(&scale, offsetof(pxw_scale_params, offset));
    cr_expect_eq(*(uint8_t *)scale.offset, 0xFF);
    scale.gain[0] = 2;
    cr_expect_eq(pxw_scale(context, &row, &row, &scale), PXW_OK);

    pxw_sort_params sort;
    memset(&sort, 0xFF, sizeof sort);
    pxw_sort_params_init(&sort, offsetof(pxw_sort_params, degrees));
    cr_expect_eq(pxw_sort(context, &row, &row, &sort), PXW_OK);
    cr_expect_arr_eq(samples, ((uint8_t[]){20, 40, 60}), sizeof samples);
    pxw_context_destroy(context);
}

Test(callers, a_longer_struct_works_until_it_asks_for_more)
{
    pxw_context *context = open_context();
    uint8_t samples[] = {30, 10, 20};
    pxw_image row = gray_row(samples, 3);
    struct {
        pxw_sort_params known;
        double added;
    } newer;
    memset(&newer, 0xFF, sizeof newer);
    pxw_sort_params_init(&newer.known, sizeof newer);
    cr_expect_eq(pxw_sort(context, &row, &row, &newer.known), PXW_OK);
    cr_expect_arr_eq(samples, ((uint8_t[]){10, 20, 30}), sizeof samples);
    newer.added = 1;
    cr_expect_eq(pxw_sort(context, &row, &row, &newer.known), PXW_ERROR_ARGUMENT);
    pxw_context_destroy(context);
}

typedef struct caller {
    pthread_t thread;
    test_image source, destination;
    const pxw_sort_params *params;
    void *stream;
    pxw_status status;
} caller;

static void *sort_in_new_contexts(void *argument)
{
    caller *self = argument;
    for (int round = 0; round < 4 && self->status == PXW_OK; round++) {
        pxw_context *context = pxw_context_create();
        self->status |= pxw_set_device(context, target_device, 0);
        pxw_set_stream(context, self->stream);
        self->status |= pxw_set_threads(context, 1 + round % 2);
        for (int call = 0; call < 4; call++)
            self->status |=
                pxw_sort(context, &self->source.view, &self->destination.view, self->params);
        self->status |= pxw_synchronize(context);
        pxw_context_destroy(context);
    }
    return NULL;
}

Test(callers, threads_with_a_context_each)
{
    FOR_EACH_CASE (n, 1, 4) {
        shape shape = {301, by_effort(9, 199), .count = 1};
        trial trial = draw_trial(with_format(shape, n % 2 ? 15 : 8));
        trial_step *step = add_sort(&trial, (pxw_along)(n % 4));
        describe_step(step);
        /* A low effort has only the first case: racecheck hangs when threads share a stream. */
        void *stream = n % 2 ? NULL : target_thread_stream();
        caller callers[4];
        for (caller *it = callers; it < callers + COUNT_OF(callers); it++) {
            picture original = draw_picture(trial.shape, CONTENT_NOISE);
            picture sorted = reference_sort(&original, &step->sort, NULL, NULL, NULL);
            trial.source.memory = it == callers ? PXW_HOST : target_memory;
            *it = (caller){.params = &step->sort,
                           .stream = stream,
                           .source = test_image_make("source", &trial.source, &original),
                           .destination = test_image_make("result", &trial.destination, &original)};
            buffer_expect(&it->destination.buffer, &it->destination.offsets, &sorted);
            picture_free(&original);
            picture_free(&sorted);
        }
        for (caller *it = callers; it < callers + COUNT_OF(callers); it++)
            cr_assert_eq(pthread_create(&it->thread, NULL, sort_in_new_contexts, it), 0);
        for (caller *it = callers; it < callers + COUNT_OF(callers); it++) {
            pthread_join(it->thread, NULL);
            if (case_succeeds(it->status))
                buffer_check(&it->destination.buffer, "result", &it->destination.offsets);
            buffer_free(&it->source.buffer);
            buffer_free(&it->destination.buffer);
        }
    }
}

static bool flushes_to_zero(void)
{
    volatile float tiny = 0x1p-140F;
    return tiny * 2 == 0;
}

static void enter_odd_mode(void)
{
    (void)fesetround(FE_UPWARD);
#ifdef __x86_64__
    _mm_setcsr(_mm_getcsr() | 0x8040);
#else
    __builtin_aarch64_set_fpcr(__builtin_aarch64_get_fpcr() | 1 << 24);
#endif
    cr_assert(flushes_to_zero());
}

static void leave_odd_mode(void)
{
    bool left_as_found = flushes_to_zero() && fegetround() == FE_UPWARD;
    (void)fesetenv(FE_DFL_ENV);
    if (!left_as_found)
        case_fails("the caller's floating-point mode was changed");
}

Test(callers, flush_to_zero_and_rounding_mode_change_nothing)
{
    FOR_EACH_CASE (n, 24, 240) {
        /* Threads inherit the mode of the one that starts them. */
        enter_odd_mode();
        pxw_status status = pxw_set_threads(case_context(), 1 + n % 3);
        leave_odd_mode();
        case_succeeds(status);

        shape shape = draw_shape(n % 8 ? 5000 : 200000);
        shape.type = one_in(2) ? PXW_F32 : shape.type;
        trial trial = draw_trial(shape);
        trial.content = one_in(2) ? CONTENT_ODD_VALUES : CONTENT_ANY_BITS;
        if (n % 2)
            add_any_sort(&trial);
        else
            add_scale(&trial, (pxw_type)draw_between(PXW_U8, PXW_F32));
        trial.before_call = enter_odd_mode;
        trial.after_call = leave_odd_mode;
        run_trial(&trial);
    }
}
