/* Callers that are many at once, or in another floating-point mode. */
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
            picture sorted = reference_sort(&original, &step->sort, NO_GUIDES);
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
