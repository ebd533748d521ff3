/* Puts a plan into words. */
#include "base/access.h"
#include "base/names.h"
#include "plan/plan.h"
#include <stdio.h>
#include <stdlib.h>

static void put_size(FILE *out, double bytes)
{
    if (bytes < 1e6)
        (void)fprintf(out, "%.1f kB", bytes / 1e3);
    else
        (void)fprintf(out, "%.1f MB", bytes / 1e6);
}

static void put_device(FILE *out, const plan *plan)
{
    const gpu_device *device = plan->choice.device;
    int threads = cpu_threads(plan->devices->cpu);
    if (device)
        (void)fprintf(out, "device: cuda:%d (%s)", device->gpu->index, device->gpu->name);
    else
        (void)fprintf(out, "device: cpu (%s, %d thread%s)", cpu_instruction_set(plan->devices->cpu),
                      threads, threads == 1 ? "" : "s");
    (void)fprintf(out, ": %s\n", plan->choice.reason);
    if (plan->transfers)
        (void)fprintf(out, "transfers: %s\n",
                      plan_works_over_link(plan, &plan->source, &plan->destination)
                          ? "the kernel reads and writes pinned memory across the link"
                      : passes_go_in_bands(&plan->schedule)
                          ? "bands of rows go up, through the passes and down at the same time"
                          : "the whole image goes up first, since a step needs more than a row");
}

static void put_view(FILE *out, const char *verb, const pxw_image *view, view_access access)
{
    if (view_is_yuv(view)) {
        (void)fprintf(out, "  %s YUV of %d bits, BT.%d, %s range\n", verb, view->yuv.bits,
                      view->yuv.matrix, view->yuv.full_range ? "full" : "limited");
        return;
    }
    (void)fprintf(out, "  %s %s %s: ", verb, layout_name(access_layout(view)),
                  type_name(view->type));
    const char *extent = access.flat ? "one flat run" : "vector rows with a ragged edge";
    if (access.path == ACCESS_STRIDED)
        (void)fputs("the general strided path, a sample at a time\n", out);
    else if (access.path == ACCESS_PLANES)
        (void)fprintf(out, "%s for each plane\n", extent);
    else
        (void)fprintf(out, "%s, packed pixels of %d regrouped in registers\n", extent,
                      access.slots);
}

/* The list of a spare has only sizes so far. */
static view_access access_of(const pxw_image *view, location location, access_finder *find)
{
    return location >= AT_SPARE ? find(view) : access_of_batch(view, 0, find);
}

static void put_pass(FILE *out, const plan *plan, int index, int number)
{
    const pass *pass = &plan->schedule.pass[index];
    bool absorbs = index > 0 && pass[-1].absorbed;
    const pxw_image *source = &pass[-absorbs].step.images.source,
                    *result = &pass->step.images.result;
    (void)fprintf(out, "pass %d: ", number);
    if (absorbs) {
        pass[-1].step.type->explain(out, &pass[-1].step);
        (void)fputs(" and ", out);
    }
    pass->step.type->explain(out, &pass->step);
    if (pass->methods.sum.description)
        (void)fprintf(out, ": %s", pass->methods.sum.description);
    (void)fputs("; moves ", out);
    put_size(out, pass_bytes(pass));
    (void)fputc('\n', out);

    view_access reading = access_of(source, pass[-absorbs].from, access_for_reading);
    view_access writing = access_of(result, pass->to, access_for_writing);
    if (step_is_map(&pass->step) && plan->options.general_path)
        reading.path = writing.path = ACCESS_STRIDED;
    put_view(out, "reads", source, reading);
    put_view(out, "writes", result, writing);

    int untouched = plan->transfers ? 0 : pass_untouched_channels(pass);
    if (untouched > 0)
        (void)fprintf(out, "  leaves %d of %d channels alone: they are in place and unchanged\n",
                      untouched, source->channels);
    if (pass->to >= AT_SPARE)
        (void)fputs("  its result waits in scratch, in the layout that suits the next pass\n", out);
}

char *plan_explain(const plan *plan)
{
    char *text = NULL;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    if (!out)
        return NULL;
    put_device(out, plan);
    for (int index = 0, number = 1; index < plan->schedule.count; index++)
        if (!plan->schedule.pass[index].absorbed)
            put_pass(out, plan, index, number++);
    (void)fputs("scratch: ", out);
    put_size(out, (double)plan->scratch_size);
    (void)fputc('\n', out);
    bool failed = ferror(out);
    if (fclose(out) == 0 && !failed)
        return text;
    free(text);
    return NULL;
}
