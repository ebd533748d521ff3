#include "plan/passes.h"

#include "base/access.h"
#include "base/overlap.h"

static pass plain_copy(pxw_type type)
{
    return (pass){.kind = PASS_MAP, .type = type, .chain.copied = {true, true, true, true}};
}

static bool changes_nothing(const pass *step)
{
    const bool *copied = step->chain.copied;
    return step->kind == PASS_MAP && copied[0] && copied[1] && copied[2] && copied[3];
}

static bool join(pass *earlier, const pass *step)
{
    scale_chain *chain = &earlier->chain;
    if (earlier->kind != PASS_MAP || step->kind != PASS_MAP ||
        chain->stage_count == MAX_SCALE_STAGES)
        return false;
    chain->stage[chain->stage_count++] = step->chain.stage[0];
    for (int c = 0; c < 4; c++)
        chain->copied[c] = chain->copied[c] && step->chain.copied[c];
    earlier->type = step->type;
    return true;
}

void passes_fuse(schedule *schedule, pxw_type source_type)
{
    int kept = 0;
    for (int i = 0; i < schedule->count; i++) {
        const pass *step = &schedule->pass[i];
        if (!changes_nothing(step) && !(kept > 0 && join(&schedule->pass[kept - 1], step)))
            schedule->pass[kept++] = *step;
    }
    if (kept == 0)
        schedule->pass[kept++] = plain_copy(source_type);
    schedule->count = kept;
}

static bool guides(const pxw_image *guide, const pxw_image *view)
{
    return guide->channels > 0 && views_overlap(guide, view) != OVERLAP_NONE;
}

bool passes_guided_by(const schedule *schedule, const pxw_image *view)
{
    for (const pass *pass = schedule->pass; pass < schedule->pass + schedule->count; pass++)
        if (guides(&pass->sort.mask, view) || guides(&pass->sort.key_image, view))
            return true;
    return false;
}

bool passes_write_early(const schedule *schedule)
{
    const pass *last = &schedule->pass[schedule->count - 1];
    return last->from == AT_DESTINATION || last->kind == PASS_SORT_CHANNELS;
}

/* The layout for a pass to leave its result in. A change of layout is free inside a pass, so only
 * the next one has a say; with no wish of its own, it works where the result is bound anyway. */
static pxw_layout layout_before(const pass *next, pxw_layout final_layout)
{
    if (next->kind == PASS_SORT_CHANNELS)
        return PXW_PLANAR;
    return final_layout == PXW_LAYOUT_AUTO ? PXW_INTERLEAVED : final_layout;
}

void passes_place(schedule *schedule, const pxw_image *source, const pxw_image *destination,
                  pxw_layout layout)
{
    /* A mask that is also the destination has to last until the final pass has read it. */
    bool spare_destination = passes_guided_by(schedule, destination);
    if (spare_destination && schedule->pass[schedule->count - 1].kind == PASS_SORT_CHANNELS)
        schedule->pass[schedule->count++] = plain_copy(destination->type);

    pxw_layout final_layout = access_layout(destination);
    bool in_destination = true;
    for (int i = schedule->count - 1; i >= 0; i--) {
        pass *pass = &schedule->pass[i];
        pxw_image shape = *destination;
        shape.type = pass->type;
        pass->output = *destination;
        if (i < schedule->count - 1) {
            pxw_image spare =
                view_dense(&shape, layout ? layout : layout_before(pass + 1, final_layout), NULL);
            in_destination = in_destination && !spare_destination &&
                             pass->type == destination->type &&
                             access_layout(&spare) == final_layout;
            pass->output = in_destination ? *destination : spare;
        }
        pass->to = in_destination ? AT_DESTINATION : AT_SPARE;
    }

    for (int i = 0; i < schedule->count; i++) {
        pass *pass = &schedule->pass[i];
        pass->from = i == 0 ? AT_SOURCE : pass[-1].to;
        pass->input = i == 0 ? *source : pass[-1].output;
        if (pass->to == AT_SPARE && pass->from >= AT_SPARE) {
            place other = pass->from == AT_SPARE ? AT_OTHER_SPARE : AT_SPARE;
            pass->to = views_identical(&pass->input, &pass->output) ? pass->from : other;
        }
    }
}

static bool can_scale_in(const pass *sort, const pass *scale, const backend *backend)
{
    /* From a spare, the sort might come to write over its input in another layout. */
    if (scale->kind != PASS_MAP || scale->chain.stage_count != 1 ||
        scale->type != scale->input.type || scale->from >= AT_SPARE || sort->kind != PASS_SORT)
        return false;
    sort_job job = pass_sort_job(sort, &scale->input, &sort->output, 0);
    return backend->sort_can_scale && backend->sort_can_scale(backend, &job);
}

void passes_scale_in_sorts(schedule *schedule, const backend *backend)
{
    int kept = 1;
    for (int i = 1; i < schedule->count; i++) {
        pass next = schedule->pass[i];
        const pass *scale = &schedule->pass[kept - 1];
        if (can_scale_in(&next, scale, backend)) {
            next.sort.scales = true;
            next.sort.scale = scale->chain.stage[0];
            next.from = scale->from;
            next.input = scale->input;
            kept--;
        }
        schedule->pass[kept++] = next;
    }
    schedule->count = kept;
}

bool passes_keep_to_rows(const schedule *schedule)
{
    for (const pass *pass = schedule->pass; pass < schedule->pass + schedule->count; pass++) {
        const sort_job *sort = &pass->sort;
        /* The hash behind jitter and skip depends on a row's number. */
        if (pass->kind != PASS_MAP &&
            (!lines_are_rows(&sort->lines) || sort->mask.channels || sort->key_image.channels ||
             sort->spans.jitter || sort->spans.skip_below))
            return false;
    }
    return true;
}

static void move_channel(map_job *job, int to, int from)
{
    job->source.channel[to] = job->source.channel[from];
    job->destination.channel[to] = job->destination.channel[from];
    job->chain.copied[to] = job->chain.copied[from];
    for (scale_stage *stage = job->chain.stage; stage < job->chain.stage + MAX_SCALE_STAGES;
         stage++) {
        stage->factor[to] = stage->factor[from];
        stage->addend[to] = stage->addend[from];
    }
}

map_job pass_map_job(const pass *pass, const pxw_image *input, const pxw_image *output)
{
    map_job whole = {.source = *input, .destination = *output, .chain = pass->chain};
    map_job changed = whole;
    int kept = 0;
    for (int c = 0; c < input->channels; c++)
        if (!pass->chain.copied[c] || !views_share_channel(input, output, c))
            move_channel(&changed, kept++, c);
    changed.source.channels = changed.destination.channels = kept;
    /* Stepping over some samples of packed pixels would cost more than copying them. */
    return kept > 0 && access_for_reading(input).path == ACCESS_PACKED ? whole : changed;
}

int pass_untouched_channels(const pass *pass)
{
    /* Spares are described by offsets, so two different ones can look like the same memory. */
    if (pass->from != pass->to && (pass->from >= AT_SPARE || pass->to >= AT_SPARE))
        return 0;
    return pass->input.channels - pass_map_job(pass, &pass->input, &pass->output).source.channels;
}

sort_job pass_sort_job(const pass *pass, const pxw_image *input, const pxw_image *output, int c)
{
    sort_job job = pass->sort;
    bool one_channel = pass->kind == PASS_SORT_CHANNELS;
    job.source = one_channel ? view_channel(input, c) : *input;
    job.destination = one_channel ? view_channel(output, c) : *output;
    job.source.count = job.destination.count = 1;
    job.lines.height = input->height;
    return job;
}
