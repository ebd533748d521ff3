#include "steps/relay.h"

#include "base/sizes.h"
#include <limits.h>

static const job_method moving = {.cost = 0.5, .threads = INT_MAX, .launches = 1};
static const job_method mapping = {.takes_lists = true, .launches = 1};

relay relay_to_prepare(backend *backend, step_methods *methods, int32_t count)
{
    methods->sum = (job_method){.takes_lists = true, .threads = 1};
    methods->count = count;
    return (relay){backend, .methods = methods, .preparing = methods};
}

void relay_share_progress(relay *relay)
{
    meter *meter = relay->meter;
    if (meter->callback && relay->methods->sum.cost > 0) {
        relay->share_of_cost = (meter->goal - meter->done) / relay->methods->sum.cost;
        meter->goal = meter->done;
    }
}

static void add_method(job_method *sum, const job_method *method, size_t scratch_before)
{
    /* A later job would read the source as it lies. */
    sum->takes_scale = method->takes_scale && sum->launches == 0;
    sum->takes_lists &= method->takes_lists;
    sum->description = method->description ? method->description : sum->description;
    sum->scratch = larger(sum->scratch, scratch_before + method->scratch);
    sum->threads = method != &moving && method != &mapping ? method->threads : sum->threads;
    sum->cost += method->cost;
    sum->launches += method->launches;
}

static pxw_status pass_on(relay *relay, backend_job job, const job_method *method)
{
    if (relay->preparing) {
        add_method(&relay->preparing->sum, method, relay->scratch.used);
        return PXW_OK;
    }
    if (relay->share_of_cost > 0)
        relay->meter->goal += relay->share_of_cost * method->cost;
    return relay->backend->run(relay->backend, job, method, arena_take(&relay->scratch, 0));
}

pxw_status relay_job(relay *relay, int slot, backend_job job)
{
    if (relay->preparing) {
        job_method *method = &relay->preparing->slot[slot];
        *method = (job_method){.threads = 1, .launches = 1};
        TRY(relay->backend->prepare(relay->backend, job, method));
    }
    return pass_on(relay, job, &relay->methods->slot[slot]);
}

pxw_status relay_move(relay *relay, backend_job job)
{
    return pass_on(relay, job, &moving);
}

pxw_status relay_map(relay *relay, const map_job *map)
{
    return pass_on(relay, (backend_job){JOB_MAP, .map = map}, &mapping);
}

void relay_refuse_lists(relay *relay)
{
    if (relay->preparing)
        relay->preparing->sum.takes_lists = false;
}

pxw_image relay_take(relay *relay, const pxw_image *like, pxw_layout layout)
{
    /* There is no room here for a list, so its images have to come one by one. */
    if (view_is_ragged(like))
        relay_refuse_lists(relay);
    return view_dense(like, layout, arena_take(&relay->scratch, view_dense_size(like, layout)));
}
