/* Puts a plan into words. */
#include "base/access.h"
#include "base/names.h"
#include "cpu/cpu.h"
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
    const card *card = plan->choice.card;
    int threads = cpu_threads(plan->devices->cpu);
    if (card)
        (void)fprintf(out, "device: cuda:%d (%s)", card->gpu->index, card->gpu->name);
    else
        (void)fprintf(out, "device: cpu (%s, %d thread%s)", cpu_instruction_set(plan->devices->cpu),
                      threads, threads == 1 ? "" : "s");
    (void)fprintf(out, ": %s\n", plan->choice.reason);
    if (plan->transfers)
        (void)fprintf(out, "transfers: %s\n",
                      plan_works_over_link(plan, &plan->source, &plan->destination)
                          ? "the kernel reads and writes pinned memory across the link"
                      : passes_keep_to_rows(&plan->schedule)
                          ? "bands of rows go up, through the passes and down at the same time"
                          : "the whole image goes up first, since a sort needs more than a row");
}

static void put_work(FILE *out, const plan *plan, const pass *pass)
{
    const line_set *lines = &pass->sort.lines;
    if (pass->kind != PASS_MAP) {
        sort_job job = pass_sort_job(pass, &pass->input, &pass->output, 0);
        (void)fprintf(out, "%ssort %s%s%s: %s", job.scales ? "scale and " : "",
                      pass->kind == PASS_SORT_CHANNELS ? "each channel of " : "",
                      spans_divide_lines(&job.spans) ? "spans in " : "",
                      lines->whole   ? "the image"
                      : lines->slope ? "slanted lines"
                      : lines->steep ? "columns"
                                     : "rows",
                      plan->backend->sort_method(plan->backend, &job));
    } else if (pass->chain.stage_count > 1) {
        (void)fprintf(out, "%d scales fused", pass->chain.stage_count);
    } else {
        (void)fputs(pass->chain.stage_count ? "scale" : "copy", out);
    }
}

static void put_view(FILE *out, const char *verb, const pxw_image *view, view_access access)
{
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

static void put_pass(FILE *out, const plan *plan, int index)
{
    const pass *pass = &plan->schedule.pass[index];
    (void)fprintf(out, "pass %d: ", index + 1);
    put_work(out, plan, pass);
    (void)fputs("; moves ", out);
    put_size(out, pass_bytes(pass));
    (void)fputc('\n', out);

    view_access reading = access_for_reading(&pass->input);
    view_access writing = access_for_writing(&pass->output);
    if (pass->kind == PASS_MAP && plan->options.general_path)
        reading.path = writing.path = ACCESS_STRIDED;
    put_view(out, "reads", &pass->input, reading);
    put_view(out, "writes", &pass->output, writing);

    int untouched = pass->kind == PASS_MAP && !plan->transfers ? pass_untouched_channels(pass) : 0;
    if (untouched > 0)
        (void)fprintf(out, "  leaves %d of %d channels alone: they are in place and unchanged\n",
                      untouched, pass->input.channels);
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
    for (int index = 0; index < plan->schedule.count; index++)
        put_pass(out, plan, index);
    (void)fputs("scratch: ", out);
    put_size(out, (double)plan->scratch_size);
    (void)fputc('\n', out);
    bool failed = ferror(out);
    if (fclose(out) == 0 && !failed)
        return text;
    free(text);
    return NULL;
}
