#include "steps/relay.h"

#include "base/sizes.h"
#include <limits.h>

static const job_method moving = {.cost = 0.5, .threads = INT_MAX, .launches = 1};

static void add_method(job_method *sum, const job_method *method, size_t scratch_before)
{
    /* A later job would read the source as it lies. */
    sum->takes_scale = method->takes_scale && sum->launches == 0;
    sum->description = method->description ? method->description : sum->description;
    sum->scratch = larger(sum->scratch, scratch_before + method->scratch);
    sum->threads = method != &moving ? method->threads : sum->threads;
    sum->cost += method->cost;
    sum->launches += method->launches;
}

static pxw_status pass_on(relay *relay, const backend_job *job, const job_method *method)
{
    if (relay->sum) {
        add_method(relay->sum, method, relay->scratch.used);
        return PXW_OK;
    }
    if (relay->share_of_cost > 0)
        relay->meter->goal += relay->share_of_cost * method->cost;
    return relay->backend->run(relay->backend, job, method, arena_take(&relay->scratch, 0));
}

pxw_status relay_job(relay *relay, int slot, const backend_job *job)
{
    if (!relay->sum)
        return pass_on(relay, job, &relay->method[slot]);
    job_method *method = &relay->prepared[slot];
    *method = (job_method){.threads = 1, .launches = 1};
    if (job->kind != JOB_MAP)
        TRY(relay->backend->prepare(relay->backend, job, method));
    return pass_on(relay, job, method);
}

pxw_status relay_move(relay *relay, const backend_job *job)
{
    return pass_on(relay, job, &moving);
}

pxw_image relay_take(relay *relay, const pxw_image *like, pxw_layout layout)
{
    return view_dense(like, layout, arena_take(&relay->scratch, view_dense_size(like, layout)));
}
