/* Hands a sort to the way that suits it. */
#include "cuda/sort.cuh"

extern "C" {
#include "base/overlap.h"
}

sort_views views_of(const sort_job &job)
{
    bool apart = views_overlap(&job.source, &job.destination) == OVERLAP_NONE;
    bool plain = job.key.key == PXW_KEY_LUMINANCE && job.source.channels >= 3 &&
                 job.key_image.channels == 0 && !job.spans.masked && !job.spans.edges &&
                 job.spans.length == 0;
    return {words_of(job.source),
            words_of(job.destination),
            words_of(job.key_image),
            words_of(job.mask),
            job.key,
            job.lines,
            job.spans,
            plain,
            apart,
            !apart && !views_identical(&job.source, &job.destination),
            job.scales,
            job.scale};
}

static pxw_status sort_in(const card &gpu, const sort_job &job, arena *scratch)
{
    switch (way_to_sort(gpu, job)) {
    case sort_way::rows:
        return sort_rows(gpu, job);
    case sort_way::clusters:
        return sort_in_clusters(gpu, job);
    case sort_way::strips:
        return sort_strips(gpu, job, scratch);
    default:
        return sort_globally(gpu, job, scratch);
    }
}

size_t sort_scratch_on(const card &gpu, const sort_job *job)
{
    arena measured = {};
    if (sort_way way = way_to_sort(gpu, *job); way == sort_way::strips || way == sort_way::global)
        (void)sort_in(gpu, *job, &measured);
    return measured.used;
}

pxw_status sort_on(const card &gpu, const sort_job *job, void *scratch)
{
    arena parts = {static_cast<char *>(scratch), 0};
    return sort_in(gpu, *job, &parts);
}

/* The other sorts read each pixel twice, and would have to scale it twice. */
bool sort_can_scale_on(const card &gpu, const sort_job *job)
{
    return sort_is_coded(*job) && way_to_sort(gpu, *job) != sort_way::global;
}

const char *sort_method_on(const card &gpu, const sort_job *job)
{
    bool coded = sort_is_coded(*job);
    switch (way_to_sort(gpu, *job)) {
    case sort_way::rows:
        return coded ? "a block for each row, on chip, with pixel and key in one word"
                     : "a block for each row, on chip, by key and index";
    case sort_way::clusters:
        return "tiled transpose within a cluster of blocks, with pixel and key in one word";
    case sort_way::strips:
        return coded ? "tiled transpose, then on chip, with pixel and key in one word"
                     : "tiled transpose, then on chip, by key and index";
    default:
        return coded && job->lines.whole
                   ? "three radix passes over global memory, with pixel and key in one word"
                   : "radix passes over global memory";
    }
}
