/* What the CPU back end works with, and its jobs. */
#ifndef PIXWEFT_CPU_MACHINE_H
#define PIXWEFT_CPU_MACHINE_H

#include "cpu/kernels/kernels.h"
#include "cpu/pool.h"

typedef struct machine {
    kernels kernels;
    pool *pool;
    int threads;
} machine;

/* Fewer pixels than this are sorted sooner than another thread wakes. */
#define SORTED_PIXELS_A_WORKER ((size_t)1 << 15)
#define COUNTED_PIXELS_A_WORKER ((size_t)1 << 17)
/* Threads that share one long line meet several times. */
#define PARTED_RECORDS_A_WORKER (8 * SORTED_PIXELS_A_WORKER)

/* How many threads to use, if each should have at least `share` of the work. */
static inline int machine_workers(const machine *machine, size_t work, size_t share)
{
    return (int)larger(1, smaller(work / share, (size_t)machine->threads));
}

void map_pixels(const machine *machine, const map_job *job);

void prepare_resampling(const machine *machine, const map_job *job, job_method *method);
void resample_pixels(const machine *machine, const map_job *job, const job_method *method,
                     void *scratch);

void mix_pixels(const machine *machine, const mix_job *job);
void average_cells(const machine *machine, const cells_job *job);

void measure_pixels(const machine *machine, const measure_job *job);

size_t quantiles_scratch(const machine *machine, const pxw_image *source);
void find_quantiles(const machine *machine, const quantiles_job *job, void *scratch);
void stretch_levels(const machine *machine, const levels_job *job, void *scratch);

void prepare_sort(const machine *machine, const sort_job *job, job_method *method);
void run_sort(const machine *machine, const sort_job *job, const job_method *method, void *scratch);

void number_pixels(const pxw_image *indices);
void move_through_table(const machine *machine, const places_job *job);

/* These return the size of the scratch they need, and do nothing else if `scratch` is NULL. */
size_t sort_arrays(const machine *machine, const arrays_job *job, void *scratch);
size_t build_curve_table(const machine *machine, const curve_job *job, void *scratch);
size_t draw_mask(const machine *machine, const mask_job *job, void *scratch);
size_t draw_gate(const machine *machine, const gate_job *job, void *scratch);
size_t find_unique(const machine *machine, const unique_job *job, void *scratch);

#endif
