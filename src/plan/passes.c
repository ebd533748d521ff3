#include "plan/passes.h"

#include "base/access.h"
#include "base/overlap.h"

void schedule_release(schedule *schedule)
{
    for (int i = 0; i < schedule->count; i++)
        step_release(&schedule->pass[i].step);
}

void passes_fuse(schedule *schedule, const pxw_image *source, const pxw_image *destination)
{
    int kept = 0;
    for (int i = 0; i < schedule->count; i++) {
        step *step = &schedule->pass[i].step;
        if (step_changes_nothing(step) ||
            (kept > 0 && step_join(&schedule->pass[kept - 1].step, step)))
            continue;
        if (kept++ != i)
            schedule->pass[kept - 1].step = *step;
    }
    if (kept == 0)
        step_make_copy(&schedule->pass[kept++].step, source, destination);
    schedule->count = kept;
}

bool passes_guided_by(const schedule *schedule, const pxw_image *view)
{
    for (const pass *pass = schedule->pass; pass < schedule->pass + schedule->count; pass++)
        for (const pxw_image *guide = pass->step.images.guide;
             guide < pass->step.images.guide + MAX_GUIDES; guide++)
            if (guide->channels > 0 && views_overlap(guide, view) != OVERLAP_NONE)
                return true;
    return false;
}

static bool cannot_share(const step *step, const pxw_image *source, const pxw_image *destination)
{
    return step->needs_apart && views_overlap(source, destination) != OVERLAP_NONE;
}

bool passes_clash(const schedule *schedule, const pxw_image *source, const pxw_image *destination)
{
    return schedule->pass->to == AT_DESTINATION &&
           cannot_share(&schedule->pass->step, source, destination);
}

bool passes_write_early(const schedule *schedule)
{
    const pass *last = &schedule->pass[schedule->count - 1];
    return last->from == AT_DESTINATION || last->step.writes_early;
}

static bool same_shape(const pxw_image *a, const pxw_image *b)
{
    return a->type == b->type && views_coded_alike(a, b) && views_first_other_size(a, b) < 0;
}

/* From the last pass back, for as long as the destination itself can hold their results. A change
 * of layout is free inside a pass, so only the next one has a say in the layout of a result; with
 * no wish of its own, it works in the one that the result is bound for anyway. */
static void locate_results(schedule *schedule, const pxw_image *destination, pxw_layout forced,
                           bool in_destination)
{
    pxw_layout final_layout = schedule->count > 1 ? access_layout(destination) : PXW_LAYOUT_AUTO;
    pass *last = &schedule->pass[schedule->count - 1];
    last->step.images.result = *destination;
    last->to = AT_DESTINATION;
    for (int i = schedule->count - 2; i >= 0; i--) {
        pass *pass = &schedule->pass[i];
        pxw_image *result = &pass->step.images.result;
        pxw_layout wished = forced ? forced : pass[1].step.layout;
        pass->spare_layout = wished ? wished : final_layout;
        *result = view_dense_batch(result, pass->spare_layout, NULL, NULL);
        result->memory = destination->memory;
        in_destination = in_destination && !pass[1].step.needs_apart &&
                         view_count(result) == view_count(destination) &&
                         same_shape(result, destination) && access_layout(result) == final_layout;
        if (in_destination)
            *result = *destination;
        pass->to = in_destination ? AT_DESTINATION : AT_SPARE;
    }
}

void passes_locate(schedule *schedule, const pxw_image *source, const pxw_image *destination,
                   pxw_layout layout)
{
    /* A guide that is also the destination has to last until the final pass has read it. */
    bool holds_guide = passes_guided_by(schedule, destination);
    bool holds_source = cannot_share(&schedule->pass->step, source, destination);
    if ((holds_guide && schedule->pass[schedule->count - 1].step.writes_early) ||
        (holds_source && schedule->count == 1))
        step_make_copy(&schedule->pass[schedule->count++].step, destination, destination);
    locate_results(schedule, destination, layout, !holds_guide && !holds_source);
    for (int i = 0; i < schedule->count; i++) {
        pass *pass = &schedule->pass[i];
        step_images *images = &pass->step.images;
        pass->from = i == 0 ? AT_SOURCE : pass[-1].to;
        images->source = i == 0 ? *source : pass[-1].step.images.result;
        if (pass->to == AT_SPARE && pass->from >= AT_SPARE) {
            location other = pass->from == AT_SPARE ? AT_OTHER_SPARE : AT_SPARE;
            bool in_place =
                !pass->step.needs_apart && views_identical(&images->source, &images->result);
            pass->to = in_place ? pass->from : other;
        }
    }
    schedule->prepared_for = NULL;
}

/* From a spare, the next pass might come to write over its input in another layout. */
static bool can_be_absorbed(const pass *map)
{
    const step_images *images = &map->step.images;
    return step_as_scale(&map->step) && same_shape(&images->source, &images->result) &&
           map->from < AT_SPARE;
}

pxw_status passes_prepare(schedule *schedule, backend *backend)
{
    if (schedule->prepared_for == backend)
        return PXW_OK;
    schedule->prepared_for = NULL;
    for (pass *pass = schedule->pass; pass < schedule->pass + schedule->count; pass++) {
        pass->absorbed = false;
        TRY(step_prepare(&pass->step, backend, &pass->methods));
        if (pass > schedule->pass)
            pass[-1].absorbed = pass->methods.sum.takes_scale && can_be_absorbed(pass - 1);
    }
    schedule->prepared_for = backend;
    return PXW_OK;
}

bool passes_go_in_bands(const schedule *schedule)
{
    for (int i = 0; i < schedule->count; i++)
        if (!schedule->pass[i].step.source_rows)
            return false;
    return true;
}

row_range passes_source_rows(const schedule *schedule, int index, row_range band)
{
    for (int i = schedule->count - 1; i >= index; i--)
        band = schedule->pass[i].step.source_rows(&schedule->pass[i].step, band);
    return band;
}

int pass_untouched_channels(const pass *pass)
{
    /* Spares are described by offsets, so two different ones can look like the same memory. */
    bool apart = pass->from != pass->to && (pass->from >= AT_SPARE || pass->to >= AT_SPARE);
    return apart ? 0 : step_untouched_channels(&pass->step);
}
