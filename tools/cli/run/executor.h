/* A context, and a plan that is kept while pictures have one shape. */
#ifndef PIXWEFT_CLI_EXECUTOR_H
#define PIXWEFT_CLI_EXECUTOR_H

#include <pixweft/pixweft.h>
#include <pthread.h>
#include <stdatomic.h>

typedef struct executor {
    pthread_mutex_t lock; /* Held by whoever uses it. */
    atomic_bool on_cpu;   /* Whether its last plan was; read without the lock. */
    pxw_context *context;
    int threads, started_threads;
    pxw_plan *plan;
    pxw_image shape, result;
} executor;

/* Says what is wrong itself. Either way, executor_stop() cleans up. */
bool executor_start(executor *executor, pxw_device device, int gpu);
void executor_stop(executor *executor);

void executor_drop_plan(executor *executor);

/* A new number drops the plan. The threads start when the context is next asked for. */
void executor_reset(executor *executor, int threads);
pxw_context *executor_context(executor *executor);

/* If the steps `vary`, a plan that is kept takes them anew. Prints a new plan under the name
 * `explained`, unless that is NULL. */
pxw_status executor_run(executor *executor, const pxw_image *source, const pxw_image *destination,
                        const pxw_plan_params *params, bool vary, const char *explained);

bool same_shape(const pxw_image *a, const pxw_image *b);

#endif
