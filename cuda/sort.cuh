/* The ways to sort an image. Each lays out its scratch in `scratch`, and stops there if that has no
 * memory behind it. */
#pragma once

#include "cuda/survey.cuh"

enum class sort_way {
    rows,   /* A block for each row, on chip. */
    strips, /* Teams of blocks straighten other lines and sort them on chip. */
    global  /* Lines of any length, by passes over global memory. */
};

/* Whether the codes of pixel/code.h are all that has to be sorted in a line. */
inline bool sort_is_coded(const sort_job &job)
{
    return key_has_code(&job.key) && job.key_image.channels == 0 && !spans_divide_lines(&job.spans);
}

sort_views views_of(const sort_job &job);

sort_way way_to_sort(const card &gpu, const sort_job &job);

pxw_status sort_rows(const card &gpu, const sort_job &job);

pxw_status sort_strips(const card &gpu, const sort_job &job, arena *scratch);

pxw_status sort_globally(const card &gpu, const sort_job &job, arena *scratch);

pxw_status sort_codes_globally(const card &gpu, const sort_job &job, arena *scratch);
