/* Progress and cancelling, which only the CPU has. */
#include "tests/support/watcher.h"
#include <pixweft/pixweft.h>
#include <stdlib.h>
#include <string.h>

enum {
    PIXELS = 1 << 20,
    BYTES = 4 * PIXELS,
    MOMENTS = 12
};

typedef enum call {
    SORT,
    TAME_SORT, /* Of pixels with few colours, or of floats with no NaN. */
    CHAIN,
    UNIQUE,
    ARRAYS,
    PERMUTATION,
    PERCENTILES,
    LEVELS,
    QUANTILES,
    MEASURE
} call;

typedef struct work {
    const char *name;
    call call;
    int32_t width;
    pxw_order order;
    pxw_type type;
    pxw_along along;
    bool threshold;
} work;

/* Each of the CPU's methods. */
static const work works[] = {
    {"long line", SORT, 1024, PXW_RGB, PXW_U8, PXW_ALONG_IMAGE, false},
    {"long line of floats", SORT, 1024, PXW_GRAY, PXW_F32, PXW_ALONG_IMAGE, false},
    {"counted photograph", TAME_SORT, 1024, PXW_RGB, PXW_U8, PXW_ALONG_IMAGE, false},
    {"long line of bare keys", TAME_SORT, 1024, PXW_GRAY, PXW_F32, PXW_ALONG_IMAGE, false},
    {"long spans", SORT, 1024, PXW_RGBA, PXW_U8, PXW_ALONG_IMAGE, true},
    {"long bytes", SORT, 1024, PXW_GRAY, PXW_U8, PXW_ALONG_IMAGE, false},
    {"long spans of bytes", SORT, 1024, PXW_GRAY, PXW_U8, PXW_ALONG_IMAGE, true},
    {"rows", SORT, 1024, PXW_RGB, PXW_U8, PXW_ALONG_ROWS, true},
    {"tiny rows", SORT, 4, PXW_RGB, PXW_U8, PXW_ALONG_ROWS, false},
    {"tall columns", SORT, 2, PXW_RGBA, PXW_U8, PXW_ALONG_COLUMNS, false},
    {"circles", SORT, 1024, PXW_RGB, PXW_U8, PXW_ALONG_CIRCLES, true},
    {"flow", SORT, 1024, PXW_RGB, PXW_U8, PXW_ALONG_FLOW, true},
    {"percentiles", PERCENTILES, 1024, PXW_RGB, PXW_U8, PXW_ALONG_ROWS, false},
    {"chain", CHAIN, 1024, PXW_RGB, PXW_U8, PXW_ALONG_COLUMNS, false},
    {"unique", UNIQUE, 1024, PXW_RGB, PXW_U8, PXW_ALONG_IMAGE, false},
    {"arrays", ARRAYS, 1024, PXW_GRAY, PXW_F32, PXW_ALONG_IMAGE, false},
    {"permutation", PERMUTATION, 1024, PXW_RGB, PXW_U8, PXW_ALONG_IMAGE, true},
    {"levels", LEVELS, 1024, PXW_GRAY, PXW_F32, PXW_ALONG_IMAGE, false},
    {"quantiles", QUANTILES, 1024, PXW_GRAY, PXW_F32, PXW_ALONG_IMAGE, false},
    {"measure", MEASURE, 1024, PXW_RGB, PXW_U8, PXW_ALONG_IMAGE, false},
};

static uint32_t noise[PIXELS], result[PIXELS], wanted[PIXELS], indices[PIXELS];

static pxw_status run_chain(pxw_context *context, const pxw_image *from, const pxw_image *to,
                            const pxw_sort_params *sort)
{
    pxw_scale_params scale;
    pxw_scale_params_init(&scale, sizeof scale);
    scale.gain[0] = 0.5;
    pxw_plan_params params;
    pxw_plan_params_init(&params, sizeof params);
    params.steps = (pxw_step[]){{PXW_STEP_SORT, sort}, {PXW_STEP_SCALE, &scale}};
    params.step_count = 2;
    pxw_plan *plan;
    cr_assert_eq(pxw_plan_create(context, from, to, &params, &plan), PXW_OK);
    pxw_status status = pxw_plan_run(plan, from, to);
    pxw_plan_destroy(plan);
    return status;
}

static pxw_status run(pxw_context *context, const work *work, watcher *watcher)
{
    int32_t height = PIXELS / work->width, kept;
    pxw_image from =
        pxw_view_interleaved(noise, work->width, height, 0, work->order, work->type, PXW_HOST);
    pxw_image to =
        pxw_view_interleaved(result, work->width, height, 0, work->order, work->type, PXW_HOST);
    pxw_image row = pxw_view_interleaved(result, PIXELS, 1, 0, work->order, work->type, PXW_HOST);
    pxw_sort_params sort;
    pxw_sort_params_init(&sort, sizeof sort);
    sort.along = work->along;
    sort.threshold = work->threshold;
    sort.low = work->threshold ? 0.01 : sort.low;
    sort.high = work->threshold ? 1 : sort.high;
    pxw_scale_params levels;
    pxw_scale_params_init(&levels, sizeof levels);
    levels.levels = true;
    memcpy(result, noise, BYTES);
    pxw_set_progress(context, watcher ? watch : NULL, watcher);
    switch (work->call) {
    case SORT:
        return pxw_sort(context, &from, &to, &sort);
    case TAME_SORT:
        for (size_t i = 0; i < PIXELS; i++)
            indices[i] = noise[i] & 0x0F0F0F0F;
        from = pxw_view_interleaved(indices, work->width, height, 0, work->order, work->type,
                                    PXW_HOST);
        return pxw_sort(context, &from, &to, &sort);
    case CHAIN:
        return run_chain(context, &from, &to, &sort);
    case UNIQUE:
        return pxw_unique(context, &from, &row, NULL, &kept, NULL);
    case ARRAYS:
        return pxw_sort_arrays(context, result, PXW_KEYS_F32, PIXELS, NULL);
    case PERMUTATION:
        sort.permutation = indices;
        return pxw_sort(context, &from, &to, &sort);
    case PERCENTILES:
        sort.percentiles = true;
        return pxw_sort(context, &from, &to, &sort);
    case LEVELS:
        return pxw_scale(context, &from, &to, &levels);
    case QUANTILES:
        return pxw_quantiles(context, &from, (double[]){1, 25, 50, 75, 99}, 5, (double[5]){0});
    case MEASURE:
        break;
    }
    return pxw_measure(context, &from, &(pxw_statistics){0});
}

static pxw_context *start(int threads)
{
    /* Most keys are close together, so that buckets are parted again. */
    uint32_t state = 1;
    for (size_t i = 0; i < PIXELS; i++) {
        state = state * 1664525 + 1013904223;
        noise[i] = state >> 28 ? 0x3F404040 | ((state >> 6) & 0x0F0F0F) : state;
    }
    pxw_context *context = pxw_context_create();
    cr_assert_eq(pxw_set_device(context, PXW_DEVICE_CPU, 0), PXW_OK);
    cr_assert_eq(pxw_set_threads(context, threads), PXW_OK);
    return context;
}

#define FOR_EACH_WORK(it)                                                                          \
    for (const work *(it) = works; (it) < works + sizeof works / sizeof *works; (it)++)

Test(progress, rises_in_steps_and_changes_no_bit)
{
    pxw_context *context = start(1);
    FOR_EACH_WORK(it)
    {
        cr_assert_eq(run(context, it, NULL), PXW_OK);
        memcpy(wanted, result, BYTES);
        watcher watcher = watcher_cancelling_at(0);
        cr_assert_eq(run(context, it, &watcher), PXW_OK);
        cr_expect(memcmp(wanted, result, BYTES) == 0, "%s", it->name);
        cr_expect(watcher.done > 0.7 && watcher.longest_stride <= 0.5, "%s: to %g, by up to %g",
                  it->name, watcher.done, watcher.longest_stride);
    }
    pxw_context_destroy(context);
}

static void cancel_throughout(int threads)
{
    pxw_context *context = start(threads);
    FOR_EACH_WORK(it)
    {
        watcher whole = watcher_cancelling_at(0);
        cr_assert_eq(run(context, it, &whole), PXW_OK);
        memcpy(wanted, result, BYTES);
        /* The first phases have the fewest reports, so moments lie closer together there. */
        for (int moment = 0; moment <= MOMENTS; moment++) {
            double share = (double)moment / MOMENTS;
            watcher watcher =
                watcher_cancelling_at(1 + (int)(share * share * share * (whole.reports - 1)));
            pxw_status status = run(context, it, &watcher);
            /* Other threads may leave the caller fewer tasks this time. */
            bool asked = threads == 1 || watcher.reports == watcher.cancel_at;
            cr_expect_eq(status, asked ? PXW_ERROR_CANCELLED : PXW_OK, "%s", it->name);
            cr_expect(!asked || strstr(pxw_error(context), "cancelled"));
        }
        cr_assert_eq(run(context, it, NULL), PXW_OK);
        cr_expect(memcmp(wanted, result, BYTES) == 0, "%s", it->name);
    }
    pxw_context_destroy(context);
}

Test(progress, one_thread_cancels_at_any_moment_and_goes_on)
{
    cancel_throughout(1);
}

Test(progress, so_do_several)
{
    cancel_throughout(4);
}
