/* A back end sorts straight lines, by a threshold and a mask. Every other sort is brought to that
 * by jobs around it, in the same way on every device:
 *
 *     other selections   are drawn as a mask first
 *     a permutation      is a sort too: of an image of indices, by the keys and spans of the source
 *     curves             are straightened through their table, sorted, and put back */
#include "steps/sort.h"

enum {
    SLOT_PIXELS,
    SLOT_INDICES,
    SLOT_MASK
};

static pxw_status straighten(relay *relay, const backend_job *curved, pxw_image *image,
                             uint32_t *gaps)
{
    pxw_image row = *image;
    row.width = (int32_t)view_pixels(image);
    row.height = 1;
    row = relay_take(relay, &row, PXW_PADDED);
    backend_job move = {JOB_STRAIGHTEN, *image, row, .lines.gaps = gaps, .table = curved->table};
    *image = row;
    return relay_move(relay, &move);
}

static line_set lines_of_curve(const backend_job *job)
{
    if (job->curve.kind == CURVE_SPIRAL)
        return (line_set){(int32_t)view_pixels(&job->source), 1, .whole = true};
    return (line_set){job->table.longest, job->curve.line_count, .listed = true,
                      .first_listed = job->curve.first_line, .starts = job->table.starts};
}

static pxw_status sort_along_lines(relay *relay, int slot, const backend_job *job)
{
    if (job->curve.kind == CURVE_NONE)
        return relay_job(relay, slot, job);
    arena before = relay->scratch;
    backend_job straight = *job;
    straight.lines = lines_of_curve(job);
    straight.spans.gapped = curve_has_gaps(&job->curve);
    if (straight.spans.gapped)
        straight.lines.gaps = arena_take(&relay->scratch, gaps_size(view_pixels(&job->source)));
    TRY(straighten(relay, job, &straight.source, straight.lines.gaps));
    for (pxw_image *guide = straight.guide; guide < straight.guide + MAX_GUIDES; guide++)
        if (guide->channels > 0)
            TRY(straighten(relay, job, guide, NULL));
    straight.destination = straight.source;
    TRY(relay_job(relay, slot, &straight));
    backend_job back = {JOB_PUT_BACK, straight.source, job->destination, .table = job->table};
    TRY(relay_move(relay, &back));
    relay->scratch = before;
    return PXW_OK;
}

/* It runs first, while the source is still whole. */
static pxw_status find_permutation(relay *relay, const backend_job *job)
{
    backend_job indices = *job;
    indices.source = indices.destination = job->permutation;
    indices.kind = JOB_NUMBER;
    TRY(relay_move(relay, &indices));
    indices.kind = JOB_SORT;
    if (job->key_image.channels == 0)
        indices.key_image = job->source;
    if (job->spans.threshold || job->spans.edges)
        indices.level_image = job->source;
    return sort_along_lines(relay, SLOT_INDICES, &indices);
}

static pxw_status sort_selected(relay *relay, const backend_job *job)
{
    if (job->permutation.channels > 0)
        TRY(find_permutation(relay, job));
    return sort_along_lines(relay, SLOT_PIXELS, job);
}

static pxw_status select_and_sort(relay *relay, backend_job job)
{
    arena before = relay->scratch;
    pxw_image shape = mask_shape(&job.source);
    backend_job selecting = job;
    selecting.kind = JOB_MASK;
    selecting.destination = job.mask = relay_take(relay, &shape, PXW_INTERLEAVED);
    TRY(relay_job(relay, SLOT_MASK, &selecting));
    job.spans.masked = true;
    TRY(sort_selected(relay, &job));
    relay->scratch = before;
    return PXW_OK;
}

pxw_status relay_sort(relay *relay, const backend_job *job)
{
    if (job->selection.bands == 0)
        return sort_selected(relay, job);
    if (!job->each_channel)
        return select_and_sort(relay, *job);
    /* Each channel has a selection of its own. */
    backend_job gray = *job;
    gray.each_channel = false;
    for (int c = 0; c < job->source.channels; c++) {
        gray.source = view_channel(&job->source, c);
        gray.destination = view_channel(&job->destination, c);
        backend_job copy = copy_job(&gray.source, &gray.destination);
        TRY(c < format_colours(view_format(&job->source)) ? select_and_sort(relay, gray)
                                                          : relay_move(relay, &copy));
    }
    return PXW_OK;
}
