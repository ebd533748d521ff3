/* A sort's permutation is found by a sort too: that of an image of indices, by the keys and spans
 * of the source. It runs first, while the source is still whole, and in the same scratch. */
#ifndef PIXWEFT_BASE_PERMUTATION_H
#define PIXWEFT_BASE_PERMUTATION_H

#include "base/backend.h"

/* A sort moves samples bit for bit, so indices can pass for gray floats. */
static inline pxw_image view_of_indices(const pxw_image *like, uint32_t *indices)
{
    pxw_image shape = *like;
    shape.channels = 1;
    shape.type = PXW_F32;
    shape.memory = like->memory == PXW_CUDA ? PXW_CUDA : PXW_HOST;
    return view_dense(&shape, PXW_INTERLEAVED, indices);
}

/* Turns the job's permutation from 0, 1, 2 and so on in each image into what it should be. */
static inline backend_job job_of_indices(const backend_job *job)
{
    backend_job indices = *job;
    indices.source = indices.destination = job->permutation;
    indices.permutation.channels = 0;
    if (job->key_image.channels == 0)
        indices.key_image = job->source;
    if (job->spans.threshold || job->spans.edges)
        indices.level_image = job->source;
    return indices;
}

/* Makes the method for a job's pixels cover its indices too. */
static inline void method_add_indices(job_method *method, const job_method *indices)
{
    method->of_indices.number = indices->number;
    method->of_indices.at_once = indices->at_once;
    method->scratch = method->scratch > indices->scratch ? method->scratch : indices->scratch;
    method->takes_scale = false; /* Keys are read from the source as it lies. */
    method->cost += indices->cost;
    method->launches += indices->launches;
}

static inline job_method method_of_indices(const job_method *method)
{
    job_method indices = *method;
    indices.number = method->of_indices.number;
    indices.at_once = method->of_indices.at_once;
    return indices;
}

#endif
