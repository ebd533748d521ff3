#include "plan/passes.h"

#include "base/access.h"
#include "base/overlap.h"

static bool changes_nothing(const backend_job *job)
{
    return job->kind == JOB_MAP && map_keeps_channels(job) && chain_copies_all(&job->chain);
}

static bool join(backend_job *earlier, const backend_job *job)
{
    scale_chain *chain = &earlier->chain;
    if (earlier->kind != JOB_MAP || job->kind != JOB_MAP ||
        job->source.channels != job->destination.channels ||
        chain->stage_count + job->chain.stage_count > MAX_SCALE_STAGES)
        return false;
    for (int s = 0; s < job->chain.stage_count; s++)
        chain->stage[chain->stage_count++] = job->chain.stage[s];
    for (int c = 0; c < 4; c++)
        chain->copied[c] = chain->copied[c] && job->chain.copied[c];
    earlier->destination = job->destination;
    return true;
}

void passes_fuse(schedule *schedule, const pxw_image *source)
{
    int kept = 0;
    for (int i = 0; i < schedule->count; i++) {
        const backend_job *job = &schedule->pass[i].step.job;
        if (changes_nothing(job) || (kept > 0 && join(&schedule->pass[kept - 1].step.job, job)))
            continue;
        if (kept++ != i)
            schedule->pass[kept - 1].step = schedule->pass[i].step;
    }
    if (kept == 0)
        step_reset(&schedule->pass[kept++].step, source);
    schedule->count = kept;
}

bool passes_guided_by(const schedule *schedule, const pxw_image *view)
{
    for (const pass *pass = schedule->pass; pass < schedule->pass + schedule->count; pass++)
        for (const pxw_image *guide = pass->step.job.guide;
             guide < pass->step.job.guide + MAX_GUIDES; guide++)
            if (guide->channels > 0 && views_overlap(guide, view) != OVERLAP_NONE)
                return true;
    return false;
}

bool passes_write_early(const schedule *schedule)
{
    const pass *last = &schedule->pass[schedule->count - 1];
    return last->from == AT_DESTINATION || last->step.writes_early;
}

static bool same_shape(const pxw_image *a, const pxw_image *b)
{
    return a->width == b->width && a->height == b->height && views_coded_alike(a, b) &&
           a->type == b->type;
}

/* From the last pass back, for as long as the destination itself can hold their results. A change
 * of layout is free inside a pass, so only the next one has a say in the layout of a result; with
 * no wish of its own, it works in the one that the result is bound for anyway. */
static void locate_results(schedule *schedule, const pxw_image *destination, pxw_layout forced,
                           bool in_destination)
{
    pxw_layout final_layout = schedule->count > 1 ? access_layout(destination) : PXW_LAYOUT_AUTO;
    pass *last = &schedule->pass[schedule->count - 1];
    last->step.job.destination = *destination;
    last->to = AT_DESTINATION;
    for (int i = schedule->count - 2; i >= 0; i--) {
        pass *pass = &schedule->pass[i];
        pxw_image *result = &pass->step.job.destination;
        pxw_layout wished = forced ? forced : pass[1].step.layout;
        *result = view_dense(result, wished ? wished : final_layout, NULL);
        result->memory = destination->memory;
        in_destination = in_destination && same_shape(result, destination) &&
                         access_layout(result) == final_layout;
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
    if (holds_guide && schedule->pass[schedule->count - 1].step.writes_early)
        step_reset(&schedule->pass[schedule->count++].step, destination);
    locate_results(schedule, destination, layout, !holds_guide);
    for (int i = 0; i < schedule->count; i++) {
        pass *pass = &schedule->pass[i];
        backend_job *job = &pass->step.job;
        pass->from = i == 0 ? AT_SOURCE : pass[-1].to;
        job->source = i == 0 ? *source : pass[-1].step.job.destination;
        if (pass->to == AT_SPARE && pass->from >= AT_SPARE) {
            location other = pass->from == AT_SPARE ? AT_OTHER_SPARE : AT_SPARE;
            pass->to = views_identical(&job->source, &job->destination) ? pass->from : other;
        }
    }
    schedule->prepared_for = NULL;
}

/* From a spare, the next pass might come to write over its input in another layout. */
static bool can_be_absorbed(const pass *map)
{
    const backend_job *job = &map->step.job;
    return job->kind == JOB_MAP && job->chain.stage_count == 1 &&
           !stage_shapes(job->chain.stage, 0) && same_shape(&job->source, &job->destination) &&
           map->from < AT_SPARE;
}

pxw_status passes_prepare(schedule *schedule, backend *backend)
{
    if (schedule->prepared_for == backend)
        return PXW_OK;
    schedule->prepared_for = NULL;
    for (pass *pass = schedule->pass; pass < schedule->pass + schedule->count; pass++) {
        pass->method = (job_method){0};
        pass->absorbed = false;
        relay relay = {backend, .sum = &pass->method, .prepared = pass->methods};
        TRY(step_relay(&pass->step, &relay, &pass->step.job));
        if (pass > schedule->pass)
            pass[-1].absorbed = pass->method.takes_scale && can_be_absorbed(pass - 1);
    }
    schedule->prepared_for = backend;
    return PXW_OK;
}

backend_job pass_job(const schedule *schedule, int index)
{
    const pass *pass = &schedule->pass[index];
    backend_job job = pass->step.job;
    if (index > 0 && pass[-1].absorbed) {
        job.source = pass[-1].step.job.source;
        job.chain = pass[-1].step.job.chain;
    }
    return job;
}

bool passes_keep_to_rows(const schedule *schedule)
{
    for (int i = 0; i < schedule->count; i++)
        if (schedule->pass[i].step.needs_image)
            return false;
    return true;
}

void map_drop_untouched(backend_job *job)
{
    if (!map_keeps_channels(job) || job->source.images || job->destination.images)
        return;
    int touched[4], count = 0;
    for (int c = 0; c < job->source.channels; c++)
        if (!job->chain.copied[c] || !views_share_channel(&job->source, &job->destination, c))
            touched[count++] = c;
    /* Stepping over some samples of packed pixels would cost more than copying them. */
    if (count == job->source.channels ||
        (count > 0 && access_for_reading(&job->source).path == ACCESS_PACKED))
        return;
    for (int c = 0; c < count; c++)
        map_move_channel(job, c, touched[c]);
    job->source.channels = job->destination.channels = count;
}

int pass_untouched_channels(const pass *pass)
{
    /* Spares are described by offsets, so two different ones can look like the same memory. */
    if (pass->step.job.kind != JOB_MAP ||
        (pass->from != pass->to && (pass->from >= AT_SPARE || pass->to >= AT_SPARE)))
        return 0;
    backend_job job = pass->step.job;
    map_drop_untouched(&job);
    return pass->step.job.source.channels - job.source.channels;
}
