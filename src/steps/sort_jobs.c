/* A back end sorts straight lines, by a threshold and a mask. Every other sort is brought to that
 * by jobs around it, in the same way on every device:
 *
 *     other selections   are drawn as a mask first
 *     a permutation      is a sort too: of an image of indices, by the keys and spans of the source
 *     curves             are straightened through their table, sorted, and put back */
#include "steps/selection.h"
#include "steps/sort.h"

enum {
    SLOT_PIXELS,
    SLOT_INDICES,
    SLOT_MASK
};

static pxw_status straighten(relay *relay, const uint32_t *places, pxw_image *image, uint32_t *gaps)
{
    pxw_image row = view_shape(image);
    row.width = (int32_t)view_pixels(image);
    row.height = 1;
    places_job move = {*image, relay_take(relay, &row, PXW_PADDED), places, .gaps = gaps};
    *image = move.row;
    return relay_move(relay, (backend_job){JOB_PLACES, .places = &move});
}

static line_set lines_of_curve(const sort_rules *rules, curve_table table)
{
    const curve_rule *curve = &rules->curve;
    if (curve->kind == CURVE_SPIRAL)
        return (line_set){curve->width * curve->height, 1, .whole = true};
    return (line_set){rules->longest, curve->line_count, .listed = true,
                      .first_listed = curve->first_line, .starts = table.starts};
}

static pxw_status sort_along_lines(const step *step, relay *relay, int slot, const sort_job *job)
{
    const sort_rules *rules = &step->rules.sort;
    if (rules->curve.kind == CURVE_NONE)
        return relay_job(relay, slot, (backend_job){JOB_SORT, .sort = job});
    arena before = relay->scratch;
    curve_table table = table_of_curve(step);
    sort_job straight = *job;
    straight.lines = lines_of_curve(rules, table);
    straight.spans.gapped = curve_has_gaps(&rules->curve);
    if (straight.spans.gapped)
        straight.lines.gaps = arena_take(&relay->scratch, gaps_size(view_pixels(&job->source)));
    TRY(straighten(relay, table.places, &straight.source, straight.lines.gaps));
    for (pxw_image *guide = straight.guide; guide < straight.guide + SORT_GUIDES; guide++)
        if (guide->channels > 0)
            TRY(straighten(relay, table.places, guide, NULL));
    straight.destination = straight.source;
    TRY(relay_job(relay, slot, (backend_job){JOB_SORT, .sort = &straight}));
    places_job back = {job->destination, straight.source, table.places, .back = true};
    TRY(relay_move(relay, (backend_job){JOB_PLACES, .places = &back}));
    relay->scratch = before;
    return PXW_OK;
}

/* It runs first, while the source is still whole. */
static pxw_status find_permutation(const step *step, relay *relay, const sort_job *job,
                                   const pxw_image *permutation)
{
    TRY(relay_move(relay, (backend_job){JOB_NUMBER, .indices = permutation}));
    sort_job indices = *job;
    indices.source = indices.destination = *permutation;
    if (job->key_image.channels == 0)
        indices.key_image = job->source;
    if (job->spans.threshold || job->spans.edges)
        indices.level_image = job->source;
    return sort_along_lines(step, relay, SLOT_INDICES, &indices);
}

static pxw_status select_and_sort(const step *step, relay *relay, sort_job *job,
                                  const pxw_image *permutation)
{
    arena before = relay->scratch;
    if (step->rules.sort.selection.tests > 0) {
        pxw_image shape = mask_shape(&job->source);
        mask_job drawing = {job->source, relay_take(relay, &shape, PXW_INTERLEAVED), job->mask,
                            step->rules.sort.selection};
        TRY(relay_job(relay, SLOT_MASK, (backend_job){JOB_MASK, .mask = &drawing}));
        job->mask = drawing.destination;
        job->spans.masked = true;
    }
    if (permutation->channels > 0)
        TRY(find_permutation(step, relay, job, permutation));
    TRY(sort_along_lines(step, relay, SLOT_PIXELS, job));
    relay->scratch = before;
    return PXW_OK;
}

/* For channels that each have a selection of their own. */
static pxw_status select_in_each_channel(const step *step, relay *relay, const sort_job *job)
{
    relay_refuse_lists(relay);
    for (int c = 0; c < job->source.channels; c++) {
        sort_job gray = *job;
        gray.source = view_channel(&job->source, c);
        gray.destination = view_channel(&job->destination, c);
        gray.each_channel = false;
        gray.parts = 1;
        map_job copy = copy_job(&gray.source, &gray.destination);
        TRY(c < job->parts ? select_and_sort(step, relay, &gray, &(pxw_image){0})
                           : relay_map(relay, &copy));
    }
    return PXW_OK;
}

pxw_status relay_sort(const step *step, relay *relay, const step_images *images)
{
    const sort_rules *rules = &step->rules.sort;
    sort_job job = {.source = images->source,
                    .destination = images->result,
                    .key_image = images->guide[SORT_KEY_IMAGE],
                    .mask = mask_to_read(&images->guide[SORT_MASK]),
                    .key = rules->key,
                    .lines = rules->lines,
                    .spans = rules->spans,
                    .each_channel = rules->each_channel,
                    .parts = rules->parts,
                    .planned_count = relay->methods->count,
                    .scale = relay->scale};
    job.lines.width = job.source.width;
    job.lines.height = job.source.height;
    return job.each_channel && rules->selection.tests > 0
               ? select_in_each_channel(step, relay, &job)
               : select_and_sort(step, relay, &job, &images->by_product);
}
