/* The ways to sort an image. One that takes `scratch` lays it out, and stops there if that has no
 * memory behind it. */
#pragma once

#include "cuda/survey.cuh"

enum class sort_way {
    rows,     /* A block for each row, on chip. */
    clusters, /* Blocks hand each other the codes of other lines, on chip. */
    strips,   /* Teams of blocks straighten other lines in scratch and sort them on chip. */
    global    /* Lines of any length, by passes over global memory. */
};

/* Whether the codes of pixel/code.h are all that has to be sorted in a line. */
inline bool sort_is_coded(const sort_job &job)
{
    return key_has_code(&job.key) && job.key_image.channels == 0 && !spans_divide_lines(&job.spans);
}

/* The most positions that so many neighbouring lines can have between them. */
inline int32_t longest_reach(const line_set &lines, int neighbours)
{
    int64_t across = int64_t(lines_minor_size(&lines)) + neighbours - 1;
    int64_t slanted = lines.slope ? across * 65536 / abs(lines.slope) + 1 : INT32_MAX;
    return int32_t(std::min<int64_t>(lines_major_size(&lines), slanted));
}

sort_views views_of(const sort_job &job);

sort_way way_to_sort(const card &gpu, const sort_job &job);

pxw_status sort_rows(const card &gpu, const sort_job &job);

bool clusters_can_sort(const card &gpu, const sort_job &job);

pxw_status sort_in_clusters(const card &gpu, const sort_job &job);

pxw_status sort_strips(const card &gpu, const sort_job &job, arena *scratch);

pxw_status sort_globally(const card &gpu, const sort_job &job, arena *scratch);

pxw_status sort_codes_globally(const card &gpu, const sort_job &job, arena *scratch);
