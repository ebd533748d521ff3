/* The plans of overhead.py, run from C. */
#include <pixweft/pixweft.h>
#include <time.h>

double seconds_from_c(void *pixels, void *result, int32_t side, pxw_memory memory, bool sorts,
                      int turns, int runs);

static double now(void)
{
    struct timespec time;
    (void)timespec_get(&time, TIME_UTC);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* Of one run in the fastest turn, or -1 after a failure. */
double seconds_from_c(void *pixels, void *result, int32_t side, pxw_memory memory, bool sorts,
                      int turns, int runs)
{
    pxw_scale_params scale;
    pxw_scale_params_init(&scale, sizeof scale);
    for (int c = 0; c < 3; c++) {
        scale.gain[c] = 4;
        scale.offset[c] = -2;
    }
    pxw_step step = {sorts ? PXW_STEP_SORT : PXW_STEP_SCALE, sorts ? NULL : &scale};
    pxw_plan_params params;
    pxw_plan_params_init(&params, sizeof params);
    params.steps = &step;
    params.step_count = 1;
    pxw_image from = pxw_view_interleaved(pixels, side, side, 0, PXW_RGB, PXW_U8, memory);
    pxw_image to = sorts ? pxw_view_interleaved(result, side, side, 0, PXW_RGB, PXW_U8, memory)
                         : pxw_view_planar(result, side, side, 0, PXW_RGB, PXW_F16, memory);

    pxw_context *context = pxw_context_create();
    pxw_plan *plan;
    bool failed = pxw_plan_create(context, &from, &to, &params, &plan);
    double best = 1;
    for (int turn = 0; turn < turns && !failed; turn++) {
        double start = now();
        for (int run = 0; run < runs; run++)
            failed |= pxw_plan_run(plan, &from, &to) != PXW_OK;
        double seconds = (now() - start) / runs;
        best = seconds < best ? seconds : best;
        failed |= pxw_synchronize(context) != PXW_OK;
    }
    pxw_plan_destroy(plan);
    pxw_context_destroy(context);
    return failed ? -1 : best;
}
