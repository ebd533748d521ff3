/* What the CPU and CUDA back ends both do. They are handed valid jobs whose views are all in their
 * own memory, and they only move data: the arithmetic is in src/pixel. */
#ifndef PIXWEFT_BASE_BACKEND_H
#define PIXWEFT_BASE_BACKEND_H

#include "base/fault.h"
#include "base/jobs.h"

/* How a back end means to do a job. It holds for any pointers and strides, and for fewer rows or
 * images, since a plan runs on other views than it was made for. */
typedef struct job_method {
    int number;      /* Of the back end's own methods. */
    int32_t at_once; /* Images or planes that a GPU takes in one launch, or a CPU's threads. */
    const char *description;
    size_t scratch;
    bool takes_scale; /* It can apply a plain scale that keeps the type, as the source loads. */
    bool takes_lists; /* If not, a list comes to it image by image. */
    double cost;      /* Of a pixel, beyond moving it. Sorting rows of RGB u8 costs 1. */
    int threads;      /* The most that it would keep busy, on any CPU. */
    int launches;     /* On a GPU. */

    bool writes_permutation; /* It fills in the one that its sort job offers. */
} job_method;

typedef struct backend backend;
struct backend {
    struct fault *fault;
    void (*close)(backend *self);

    /* Memory is aligned to SCRATCH_ALIGNMENT. What is borrowed serves one call, and on a GPU is
     * taken and given back in the order of the caller's stream. */
    pxw_status (*allocate)(backend *self, size_t bytes, void **memory);
    void (*release)(backend *self, void *memory);
    pxw_status (*borrow)(backend *self, size_t bytes, void **memory);
    void (*give_back)(backend *self, void *memory);

    /* Fills in a zeroed method, and touches no pixel. Jobs that only move pixels need none. For a
     * ragged list, a method that does not take lists need have nothing else set. */
    pxw_status (*prepare)(backend *self, backend_job job, job_method *method);
    /* Allocates nothing, and waits only for numbers that it has to set. Scratch is uninitialised.
     */
    pxw_status (*run)(backend *self, backend_job job, const job_method *method, void *scratch);
};

/* For a map, which needs neither a method nor scratch. */
static inline pxw_status backend_map(backend *self, const map_job *map)
{
    backend_job job = {JOB_MAP, {map}};
    return self->run(self, job, NULL, NULL);
}

#endif
