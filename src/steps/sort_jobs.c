/* A back end sorts straight lines, by a threshold and a mask. Every other sort is brought to that
 * by jobs around it, in the same way on every device:
 *
 *     other selections   are drawn as a mask first
 *     edges with a grain are read from an image of the cells' means
 *     a permutation      is a sort too: of an image of indices, by the keys and spans of the source
 *     curves             are straightened through their table, sorted, and put back
 *     a mix              blends the source with a result that was sorted into scratch */
#include "steps/guides.h"
#include "steps/sort.h"

enum {
    SLOT_PIXELS = SELECTION_SLOTS,
    SLOT_INDICES,
    SLOT_KEY_IMAGE,
    SLOT_CURVE
};

/* What the sorts of one run share. */
typedef struct sorting {
    const sort_rules *rules;
    relay *relay;
    straightening curve;
    gate_job gate;
} sorting;

static pxw_status straighten(relay *relay, const uint32_t *places, pxw_image *image, uint32_t *gaps)
{
    pxw_image row = view_shape(image);
    row.width = (int32_t)view_pixels(image);
    row.height = 1;
    places_job move = {*image, relay_take(relay, &row, PXW_PADDED), places, .gaps = gaps};
    *image = move.row;
    return relay_move(relay, (backend_job){JOB_PLACES, .places = &move});
}

static pxw_status sort_along_lines(const sorting *work, int slot, const sort_job *job)
{
    const sort_rules *rules = work->rules;
    relay *relay = work->relay;
    if (rules->curve.kind == CURVE_NONE)
        return relay_job(relay, slot, (backend_job){JOB_SORT, .sort = job});
    arena before = relay->scratch;
    const uint32_t *places = work->curve.places;
    sort_job straight = *job;
    straight.lines = work->curve.lines;
    straight.spans.gapped = curve_has_gaps(&rules->curve);
    if (straight.spans.gapped)
        straight.lines.gaps = arena_take(&relay->scratch, gaps_size(view_pixels(&job->source)));
    TRY(straighten(relay, places, &straight.source, straight.lines.gaps));
    for (pxw_image *guide = straight.guide; guide < straight.guide + SORT_GUIDES; guide++)
        if (guide->channels > 0)
            TRY(straighten(relay, places, guide, NULL));
    straight.destination = straight.source;
    TRY(relay_job(relay, slot, (backend_job){JOB_SORT, .sort = &straight}));
    places_job back = {job->destination, straight.source, places, .back = true};
    TRY(relay_move(relay, (backend_job){JOB_PLACES, .places = &back}));
    relay->scratch = before;
    return PXW_OK;
}

/* It runs first, while the source is still whole. */
static pxw_status find_permutation(const sorting *work, const sort_job *job,
                                   const pxw_image *permutation)
{
    TRY(relay_move(work->relay, (backend_job){JOB_NUMBER, .indices = permutation}));
    sort_job indices = *job;
    indices.source = indices.destination = *permutation;
    if (job->key_image.channels == 0)
        indices.key_image = job->source;
    if ((job->spans.threshold || job->spans.edges) && job->level_image.channels == 0)
        indices.level_image = job->source;
    return sort_along_lines(work, SLOT_INDICES, &indices);
}

/* Leaves the permutation in the job if the back end can write it as it sorts the pixels. */
static pxw_status offer_permutation(relay *relay, sort_job *job, const pxw_image *permutation)
{
    job->permutation = *permutation;
    if (relay->preparing) {
        job_method *method = &relay->preparing->slot[SLOT_PIXELS];
        *method = (job_method){0};
        TRY(relay->backend->prepare(relay->backend, (backend_job){JOB_SORT, .sort = job}, method));
    }
    if (!relay->methods->slot[SLOT_PIXELS].writes_permutation)
        job->permutation = (pxw_image){0};
    return PXW_OK;
}

static bool has_coarse_edges(const sort_rules *rules)
{
    return rules->spans.edges && rules->spans.grain > 1;
}

static pxw_status select_and_sort(const sorting *work, sort_job *job, const pxw_image *permutation)
{
    const sort_rules *rules = work->rules;
    relay *relay = work->relay;
    arena before = relay->scratch;
    pxw_image tested = job->source;
    int32_t grain = rules->spans.grain;
    if (has_coarse_edges(rules)) {
        TRY(relay_cell_means(relay, grain, true, &tested));
        grain = 1;
        job->level_image = tested;
        job->key_image = job->key_image.channels > 0 ? job->key_image : job->source;
    }
    if (rules->draws_mask) {
        pxw_image shape = mask_shape(&job->source);
        gate_job gate = work->gate;
        job->mask = gate.destination = relay_take(relay, &shape, PXW_INTERLEAVED);
        job->spans.masked = true;
        arena drawn = relay->scratch;
        TRY(relay_selection(relay, &rules->selection, grain, &tested, gate));
        relay->scratch = drawn;
    }
    if (permutation->channels > 0 && rules->curve.kind == CURVE_NONE)
        TRY(offer_permutation(relay, job, permutation));
    if (permutation->channels > 0 && job->permutation.channels == 0)
        TRY(find_permutation(work, job, permutation));
    TRY(sort_along_lines(work, SLOT_PIXELS, job));
    relay->scratch = before;
    return PXW_OK;
}

/* For channels that each have a selection or edges of their own. */
static pxw_status select_in_each_channel(const sorting *work, const sort_job *job)
{
    relay *relay = work->relay;
    relay_refuse_lists(relay);
    for (int c = 0; c < job->source.channels; c++) {
        sort_job gray = *job;
        gray.source = view_channel(&job->source, c);
        gray.destination = view_channel(&job->destination, c);
        gray.each_channel = false;
        gray.parts = 1;
        map_job copy = copy_job(&gray.source, &gray.destination);
        TRY(c < job->parts ? select_and_sort(work, &gray, &(pxw_image){0})
                           : relay_map(relay, &copy));
    }
    return PXW_OK;
}

static pxw_status sort_into(const step *step, relay *relay, const step_images *images,
                            const pxw_image *destination)
{
    const sort_rules *rules = &step->rules.sort;
    sort_job job = {.source = images->source,
                    .destination = *destination,
                    .key_image = images->guide[GUIDE_KEY_IMAGE],
                    .key = rules->key,
                    .lines = rules->lines,
                    .spans = rules->spans,
                    .each_channel = rules->each_channel,
                    .parts = rules->parts,
                    .planned_count = relay->methods->count,
                    .scale = relay->scale};
    job.lines.width = job.source.width;
    job.lines.height = job.source.height;
    sorting work = {rules, relay, .curve = {.lines = job.lines, .grain = job.spans.grain}};
    if (rules->curve.kind != CURVE_NONE)
        TRY(relay_curve(step, relay, SLOT_CURVE, &job.source, &work.curve));
    TRY(relay_fitting(relay, SLOT_KEY_IMAGE, &job.source, &job.key_image));
    TRY(relay_masks(relay, images, &work.gate));
    job.mask = work.gate.mask;
    job.spans.grain = work.curve.grain;
    work.gate.soft = (softness){rules->soft, job.spans.seed, work.curve.grain, work.curve.lines,
                                work.curve.places};
    return job.each_channel && (rules->selection.tests > 0 || has_coarse_edges(rules))
               ? select_in_each_channel(&work, &job)
               : select_and_sort(&work, &job, &images->by_product);
}

pxw_status relay_sort(const step *step, relay *relay, const step_images *images)
{
    const sort_rules *rules = &step->rules.sort;
    if (rules->mix == 1)
        return sort_into(step, relay, images, &images->result);
    if (rules->mix == 0) {
        map_job copy = copy_job(&images->source, &images->result);
        return relay_map(relay, &copy);
    }
    pxw_image shape = view_shape(&images->source);
    mix_job mix = {images->source, relay_take(relay, &shape, PXW_INTERLEAVED), images->result,
                   rules->weights};
    TRY(sort_into(step, relay, images, &mix.second));
    return relay_move(relay, (backend_job){JOB_MIX, .mix = &mix});
}
