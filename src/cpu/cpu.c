#include "cpu/cpu.h"

#include "base/float_mode.h"
#include "base/quota.h"
#include "cpu/machine.h"
#include "cpu/strip.h"
#include <limits.h>
#include <stdlib.h>
#include <sys/mman.h>

#define HUGE_PAGE ((size_t)2 << 20)

typedef struct cpu_backend {
    backend base;
    machine machine;
    pxw_instruction_set set;
} cpu_backend;

static const char *const set_names[] = {
#if defined(__x86_64__)
    [PXW_ISA_BASELINE] = "SSE2",
#elif defined(__aarch64__)
    [PXW_ISA_BASELINE] = "NEON",
#else
    [PXW_ISA_BASELINE] = "baseline",
#endif
    [PXW_ISA_AVX2] = "AVX2",
    [PXW_ISA_AVX512] = "AVX-512",
};

static const machine *machine_of(const backend *self)
{
    return &((const cpu_backend *)self)->machine;
}

static void close_cpu(backend *self)
{
    pool_stop(machine_of(self)->pool);
    free(self);
}

/* Huge pages spare most of the page faults, and most of a scattering pass's address look-ups. */
static pxw_status allocate(backend *self, size_t bytes, void **memory)
{
    bool huge = bytes >= 2 * HUGE_PAGE;
    if (posix_memalign(memory, huge ? HUGE_PAGE : SCRATCH_ALIGNMENT, bytes) != 0)
        return FAIL(self->fault, PXW_ERROR_MEMORY, "out of memory: %zu bytes were needed", bytes);
    if (huge)
        (void)madvise(*memory, bytes / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
    return PXW_OK;
}

static void release(backend *self, void *memory)
{
    (void)self;
    free(memory);
}

static pxw_status map(backend *self, const map_job *job)
{
    IN_DEFAULT_FLOAT_MODE(map_pixels(machine_of(self), job));
    return PXW_OK;
}

static bool lines_are_short(const sort_job *job)
{
    return lines_breadth(&job->lines, 1) <= CACHED_SORT_LIMIT;
}

int cpu_most_sorters(const sort_job *job)
{
    static const machine boundless = {.threads = INT_MAX};
    return lines_are_short(job) ? short_line_workers(&boundless, job)
                                : machine_workers(&boundless, lines_breadth(&job->lines, 1),
                                                  PARTED_RECORDS_A_WORKER);
}

static size_t sort_lines(const backend *self, const sort_job *job, void *scratch)
{
    return (lines_are_short(job) ? sort_short_lines : sort_long_lines)(machine_of(self), job,
                                                                       scratch);
}

static size_t sort_scratch(const backend *self, const sort_job *job)
{
    return sort_lines(self, job, NULL);
}

static pxw_status sort(backend *self, const sort_job *job, void *scratch)
{
    IN_DEFAULT_FLOAT_MODE(sort_lines(self, job, scratch));
    return PXW_OK;
}

static const char *sort_method(const backend *self, const sort_job *job)
{
    (void)self;
    if (!lines_are_short(job))
        return "parted into buckets, each sorted in the cache";
    if (job->lines.whole || lines_are_rows(&job->lines))
        return "each line sorted in the cache";
    return job->lines.steep ? "bundles of lines transposed and sorted in the cache"
                            : "bundles of lines straightened and sorted in the cache";
}

static size_t unique_scratch(const backend *self, const unique_job *job)
{
    return find_unique(machine_of(self), job, NULL, NULL);
}

static pxw_status unique(backend *self, const unique_job *job, void *scratch, unique_counts *counts)
{
    IN_DEFAULT_FLOAT_MODE(find_unique(machine_of(self), job, scratch, counts));
    return PXW_OK;
}

static size_t arrays_scratch(const backend *self, const arrays_job *job)
{
    return sort_arrays(machine_of(self), job, NULL);
}

static pxw_status arrays(backend *self, const arrays_job *job, void *scratch)
{
    sort_arrays(machine_of(self), job, scratch);
    return PXW_OK;
}

static pxw_status measure(backend *self, const pxw_image *image, image_totals *totals)
{
    IN_DEFAULT_FLOAT_MODE(measure_pixels(machine_of(self), image, totals));
    return PXW_OK;
}

backend *cpu_open(fault *fault)
{
    cpu_backend *cpu = calloc(1, sizeof *cpu);
    if (!cpu)
        return NULL;
    cpu->base = (backend){
        .fault = fault,
        .close = close_cpu,
        .allocate = allocate,
        .release = release,
        .map = map,
        .sort_scratch = sort_scratch,
        .sort = sort,
        .sort_method = sort_method,
        .unique_scratch = unique_scratch,
        .unique = unique,
        .arrays_scratch = arrays_scratch,
        .sort_arrays = arrays,
        .measure = measure,
    };
    cpu->machine.threads = 1;
    cpu_set_instruction_set(&cpu->base, PXW_ISA_BEST);
    return &cpu->base;
}

pxw_status cpu_set_threads(backend *cpu, int threads)
{
    machine *machine = &((cpu_backend *)cpu)->machine;
    threads = threads > 0 ? threads : usable_cores();
    pool *pool = threads > 1 ? pool_start(threads) : NULL;
    if (threads > 1 && !pool)
        return OUT_OF_MEMORY(cpu->fault);
    pool_stop(machine->pool);
    machine->pool = pool;
    machine->threads = pool_threads(pool);
    return PXW_OK;
}

int cpu_threads(const backend *cpu)
{
    return machine_of(cpu)->threads;
}

/* The features are those that src/cpu/local.mk compiles each set with; AVX2 implies F16C. */
static pxw_instruction_set best_set(void)
{
#ifdef HAVE_X86_KERNELS
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2"))
        return PXW_ISA_BASELINE;
    bool wide = __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
                __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512vbmi");
    return wide ? PXW_ISA_AVX512 : PXW_ISA_AVX2;
#else
    return PXW_ISA_BASELINE;
#endif
}

pxw_status cpu_set_instruction_set(backend *cpu, pxw_instruction_set set)
{
    if (set > best_set())
        return FAIL(cpu->fault, PXW_ERROR_UNSUPPORTED, "this processor or build lacks %s",
                    set_names[set]);
    cpu_backend *self = (cpu_backend *)cpu;
    self->set = set == PXW_ISA_BEST ? best_set() : set;
    kernels_fill_baseline(&self->machine.kernels);
#ifdef HAVE_X86_KERNELS
    if (self->set >= PXW_ISA_AVX2)
        kernels_fill_avx2(&self->machine.kernels);
    if (self->set >= PXW_ISA_AVX512)
        kernels_fill_avx512(&self->machine.kernels);
#endif
    return PXW_OK;
}

const char *cpu_instruction_set(const backend *cpu)
{
    return set_names[((const cpu_backend *)cpu)->set];
}
