#include "tools/cli/run/executor.h"

#include "tools/cli/report/messages.h"

bool executor_start(executor *executor, pxw_device device, int gpu)
{
    executor->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    executor->context = pxw_context_create();
    if (!executor->context)
        return report_error(NULL, "out of memory");
    return pxw_set_device(executor->context, device, gpu) == PXW_OK ||
           report_error(NULL, "--device cuda: %s", pxw_error(executor->context));
}

void executor_stop(executor *executor)
{
    pxw_plan_destroy(executor->plan);
    pxw_context_destroy(executor->context);
}

void executor_drop_plan(executor *executor)
{
    pxw_plan_destroy(executor->plan);
    executor->plan = NULL;
}

void executor_reset(executor *executor, int threads)
{
    if (threads != executor->threads)
        executor_drop_plan(executor);
    executor->threads = threads;
}

pxw_context *executor_context(executor *executor)
{
    /* If they cannot be had, fewer give the same result. */
    if (executor->started_threads != executor->threads)
        (void)pxw_set_threads(executor->context, executor->started_threads = executor->threads);
    return executor->context;
}

bool same_shape(const pxw_image *a, const pxw_image *b)
{
    return a->width == b->width && a->height == b->height && a->channels == b->channels &&
           a->type == b->type && a->alpha == b->alpha;
}

pxw_status executor_run(executor *executor, const pxw_image *source, const pxw_image *destination,
                        const pxw_plan_params *params, bool vary, const char *explained)
{
    if (!executor->plan || !same_shape(source, &executor->shape) ||
        !same_shape(destination, &executor->result)) {
        executor_drop_plan(executor);
        pxw_context *context = executor_context(executor);
        pxw_status status = pxw_plan_create(context, source, destination, params, &executor->plan);
        if (status != PXW_OK)
            return status;
        executor->shape = *source;
        executor->result = *destination;
        executor->on_cpu = pxw_plan_device(executor->plan) == PXW_DEVICE_CPU;
        if (explained)
            report_plan(explained, pxw_plan_explain(executor->plan));
    } else if (vary) {
        pxw_status status = pxw_plan_update(executor->plan, params->steps, params->step_count);
        if (status != PXW_OK)
            return status;
    }
    return pxw_plan_run(executor->plan, source, destination);
}
