#include "api/context.h"
#include "base/check.h"
#include "base/params.h"
#include <stdio.h>

#define MAX_ELEMENT_SIZE ((size_t)1 << 30)

void pxw_sort_arrays_params_init(pxw_sort_arrays_params *params, size_t size)
{
    static const pxw_sort_arrays_params defaults = {.size = sizeof defaults};
    params_init(params, size, &defaults);
}

/* The arrays of a job, numbered: the keys, the permutation, and then the companions. */
enum {
    KEYS,
    PERMUTATION,
    FIRST_COMPANION
};

typedef struct named_array {
    pxw_array array;
    char name[40];
} named_array;

static pxw_array array_of(const arrays_job *job, size_t number)
{
    if (number >= FIRST_COMPANION)
        return job->companions[number - FIRST_COMPANION];
    return number == KEYS ? (pxw_array){job->keys, array_key_size(job->type)}
                          : (pxw_array){job->permutation, sizeof(uint32_t)};
}

static named_array named(const arrays_job *job, size_t number)
{
    named_array result = {.array = array_of(job, number)};
    if (number >= FIRST_COMPANION)
        (void)snprintf(result.name, sizeof result.name, "companions[%zu]",
                       number - FIRST_COMPANION);
    else
        (void)snprintf(result.name, sizeof result.name, number == KEYS ? "keys" : "permutation");
    return result;
}

static bool arrays_overlap(pxw_array a, pxw_array b, size_t count)
{
    uintptr_t a_start = (uintptr_t)a.data, b_start = (uintptr_t)b.data;
    return a.data && b.data && a_start < b_start + count * b.element_size &&
           b_start < a_start + count * a.element_size;
}

static pxw_status check_array(pxw_context *context, const arrays_job *job, size_t number,
                              gpu_backend *gpu)
{
    named_array it = named(job, number);
    if (!it.array.data)
        return number == PERMUTATION ? PXW_OK
                                     : REFUSE(fault_of(context), "%s: the data is NULL", it.name);
    if (it.array.element_size == 0 || it.array.element_size > MAX_ELEMENT_SIZE)
        return REFUSE(fault_of(context), "%s: element_size must be from 1 to 2^30", it.name);
    if (number < FIRST_COMPANION && (uintptr_t)it.array.data % it.array.element_size != 0)
        return REFUSE(fault_of(context), "%s must be aligned to %zu bytes", it.name,
                      it.array.element_size);
    for (size_t earlier = 0; earlier < number; earlier++)
        if (arrays_overlap(array_of(job, earlier), it.array, job->count))
            return REFUSE(fault_of(context), "%s and %s overlap", named(job, earlier).name,
                          it.name);
    return gpu ? gpu->check_pointer(gpu, it.array.data, it.name) : PXW_OK;
}

static pxw_status check_params(pxw_context *context, const pxw_sort_arrays_params *params)
{
    TRY(check_enum(fault_of(context), "memory", params->memory, PXW_HOST, PXW_CUDA));
    TRY(check_enum(fault_of(context), "nan", params->nan, PXW_NAN_LAST, PXW_NAN_FIRST));
    if (params->companion_count > 0 && !params->companions)
        return REFUSE(fault_of(context), "companions is NULL");
    return PXW_OK;
}

pxw_status pxw_sort_arrays(pxw_context *context, void *keys, pxw_key_type type, size_t count,
                           const pxw_sort_arrays_params *params)
{
    if (!context)
        return PXW_ERROR_ARGUMENT;
    pxw_sort_arrays_params ours;
    pxw_sort_arrays_params_init(&ours, sizeof ours);
    TRY(params_read(fault_of(context), "pxw_sort_arrays_params", &ours, params));
    TRY(check_params(context, &ours));
    TRY(check_enum(fault_of(context), "the key type", type, PXW_KEYS_I32, PXW_KEYS_F64));
    if (count > INT32_MAX)
        return REFUSE(fault_of(context), "count is %zu, but must be at most 2^31 - 1", count);
    if (count == 0)
        return PXW_OK;

    arrays_job job = {.keys = keys,
                      .count = (uint32_t)count,
                      .type = type,
                      .order = {ours.descending, ours.nan == PXW_NAN_FIRST},
                      .companions = ours.companions,
                      .companion_count = ours.companion_count,
                      .permutation = ours.permutation};
    gpu_device *device = NULL;
    if (ours.memory == PXW_CUDA)
        TRY(devices_gpu(&context->devices, "params", ours.gpu, &device));
    for (size_t number = 0; number < FIRST_COMPANION + job.companion_count; number++)
        TRY(check_array(context, &job, number, device ? device->gpu : NULL));

    backend *backend = devices_backend(&context->devices, device);
    backend_job work = {JOB_ARRAYS, .arrays = &job};
    job_method method = {0};
    void *scratch;
    TRY(backend->prepare(backend, work, &method));
    TRY(devices_take(&context->devices, device, FOR_A_CALL, method.scratch, &scratch));
    meter_start_at(&context->devices.meter, 0);
    cpu_watch(context->devices.cpu, &context->devices.meter);
    pxw_status status = backend->run(backend, work, &method, scratch);
    cpu_watch(context->devices.cpu, NULL);
    devices_give(&context->devices, device, FOR_A_CALL, scratch);
    return status;
}
