#include "cpu/cpu.h"

#include "base/float_mode.h"
#include "base/quota.h"
#include "cpu/machine.h"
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

static void prepare_mask(const machine *machine, const mask_job *job, job_method *method)
{
    method->takes_lists = !view_is_ragged(&job->source);
    method->scratch = draw_mask(machine, job, NULL);
    method->cost = 0.05 * job->selection.tests + 0.6 * job->selection.by_percentiles;
    method->threads = (int)divide_up(view_pixels(&job->source), COUNTED_PIXELS_A_WORKER);
}

static void prepare_search(const machine *machine, const pxw_image *source, job_method *method)
{
    method->takes_lists = true;
    method->scratch = quantiles_scratch(machine, source);
    method->cost = 0.1 * source->channels * type_size(source->type);
    method->threads = (int)divide_up(view_all_pixels(source) / (size_t)view_count(source),
                                     COUNTED_PIXELS_A_WORKER);
}

static pxw_status prepare(backend *self, backend_job job, job_method *method)
{
    const machine *machine = machine_of(self);
    switch (job.kind) {
    case JOB_SORT:
        prepare_sort(machine, job.sort, method);
        break;
    case JOB_RESAMPLE:
        IN_DEFAULT_FLOAT_MODE(prepare_resampling(machine, job.map, method));
        break;
    case JOB_MASK:
        prepare_mask(machine, job.mask, method);
        break;
    case JOB_GATE:
        method->scratch = draw_gate(machine, job.gate, NULL);
        method->cost = 0.1;
        method->threads =
            (int)divide_up(view_pixels(&job.gate->destination), COUNTED_PIXELS_A_WORKER);
        break;
    case JOB_CURVE:
        method->scratch = build_curve_table(machine, job.curve, NULL);
        method->cost = 10;
        break;
    case JOB_UNIQUE:
        method->scratch = find_unique(machine, job.unique, NULL);
        method->cost = 4;
        break;
    case JOB_ARRAYS:
        method->scratch = sort_arrays(machine, job.arrays, NULL);
        break;
    case JOB_LEVELS:
        prepare_search(machine, &job.levels->map.source, method);
        break;
    case JOB_QUANTILES:
        prepare_search(machine, &job.quantiles->source, method);
        break;
    case JOB_MAP:
    case JOB_MEASURE:
        method->takes_lists = true;
        break;
    case JOB_CELLS:
    case JOB_MIX:
    case JOB_NUMBER:
    case JOB_PLACES:
        break;
    }
    return PXW_OK;
}

static void run_job(const machine *machine, backend_job job, const job_method *method,
                    void *scratch)
{
    switch (job.kind) {
    case JOB_MAP:
        map_pixels(machine, job.map);
        break;
    case JOB_RESAMPLE:
        resample_pixels(machine, job.map, method, scratch);
        break;
    case JOB_LEVELS:
        stretch_levels(machine, job.levels, scratch);
        break;
    case JOB_QUANTILES:
        find_quantiles(machine, job.quantiles, scratch);
        break;
    case JOB_SORT:
        run_sort(machine, job.sort, method, scratch);
        break;
    case JOB_MASK:
        draw_mask(machine, job.mask, scratch);
        break;
    case JOB_GATE:
        draw_gate(machine, job.gate, scratch);
        break;
    case JOB_CELLS:
        average_cells(machine, job.cells);
        break;
    case JOB_MIX:
        mix_pixels(machine, job.mix);
        break;
    case JOB_NUMBER:
        number_pixels(job.indices);
        break;
    case JOB_CURVE:
        build_curve_table(machine, job.curve, scratch);
        break;
    case JOB_PLACES:
        move_through_table(machine, job.places);
        break;
    case JOB_UNIQUE:
        find_unique(machine, job.unique, scratch);
        break;
    case JOB_MEASURE:
        measure_pixels(machine, job.measure);
        break;
    case JOB_ARRAYS:
        sort_arrays(machine, job.arrays, scratch);
        break;
    }
}

typedef struct job_call {
    const machine *machine;
    backend_job job;
    const job_method *method;
    void *scratch;
} job_call;

static void call_job(void *argument)
{
    const job_call *call = argument;
    run_job(call->machine, call->job, call->method, call->scratch);
}

static pxw_status run_exactly(backend *self, backend_job job, const job_method *method,
                              void *scratch)
{
    job_call call = {machine_of(self), job, method, scratch};
    bool finished;
    IN_DEFAULT_FLOAT_MODE(finished = pool_do_job(call.machine->pool, call_job, &call));
    return finished ? PXW_OK : CANCELLED(self->fault);
}

void cpu_watch(backend *cpu, meter *meter)
{
    pool_watch(machine_of(cpu)->pool, meter);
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
        .borrow = allocate,
        .give_back = release,
        .prepare = prepare,
        .run = run_exactly,
    };
    if (cpu_set_threads(&cpu->base, 1) != PXW_OK) {
        free(cpu);
        return NULL;
    }
    cpu_set_instruction_set(&cpu->base, PXW_ISA_BEST);
    return &cpu->base;
}

pxw_status cpu_set_threads(backend *cpu, int threads)
{
    machine *machine = &((cpu_backend *)cpu)->machine;
    threads = threads > 0 ? threads : usable_cores();
    pool *pool = pool_start(threads);
    if (!pool)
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
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2") ||
        !__builtin_cpu_supports("fma"))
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
