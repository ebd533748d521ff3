/* What can be told of a chain of steps before there is a plan, or any pixels. */
#include "api/chain.h"
#include "base/check.h"
#include "base/float_mode.h"
#include <stdlib.h>

typedef struct chain_of_shapes {
    const pxw_image *source;
    pxw_plan_params params;
    schedule schedule;
} chain_of_shapes;

/* Whatever it gives, end with forget(). */
static pxw_status read_shapes(pxw_context *context, const char *answer_name, const void *answer,
                              const pxw_plan_params *params, chain_of_shapes *chain)
{
    if (!context)
        return PXW_ERROR_ARGUMENT;
    if (!answer)
        return REFUSE(fault_of(context), "%s is NULL", answer_name);
    TRY(check_shape(fault_of(context), "source", chain->source));
    TRY(read_plan_params(fault_of(context), params, &chain->params, &chain->schedule));
    return read_chain(context, &chain->params, chain->source, NULL, &chain->schedule, &(int){-1});
}

static pxw_status forget(chain_of_shapes *chain, pxw_status status)
{
    schedule_release(&chain->schedule);
    free(chain->schedule.pass);
    return status;
}

static const pxw_image *result_of(const chain_of_shapes *chain)
{
    int count = chain->schedule.count;
    return count > 0 ? &chain->schedule.pass[count - 1].step.images.result : chain->source;
}

pxw_status pxw_result_shape(pxw_context *context, const pxw_image *source,
                            const pxw_plan_params *params, pxw_image *shape)
{
    chain_of_shapes chain = {.source = source};
    pxw_status status = read_shapes(context, "shape", shape, params, &chain);
    if (status == PXW_OK) {
        *shape = view_shape(result_of(&chain));
        shape->images = NULL;
        memset(shape->channel, 0, sizeof shape->channel);
    }
    return forget(&chain, status);
}

pxw_status pxw_result_sizes(pxw_context *context, const pxw_image *source,
                            const pxw_plan_params *params, pxw_size *sizes)
{
    chain_of_shapes chain = {.source = source};
    pxw_status status = read_shapes(context, "sizes", sizes, params, &chain);
    for (int32_t i = 0; status == PXW_OK && i < view_count(result_of(&chain)); i++) {
        const pxw_image *size = view_size_of(result_of(&chain), i);
        sizes[i] = (pxw_size){size->width, size->height};
    }
    return forget(&chain, status);
}

pxw_status pxw_source_boxes(pxw_context *context, const pxw_image *source,
                            const pxw_plan_params *params, pxw_box *boxes)
{
    chain_of_shapes chain = {.source = source};
    pxw_status status = read_shapes(context, "boxes", boxes, params, &chain);
    if (status == PXW_OK)
        passes_fuse(&chain.schedule, source, source);
    for (int32_t i = 0; status == PXW_OK && i < view_count(source); i++)
        IN_DEFAULT_FLOAT_MODE(boxes[i] = step_source_box(&chain.schedule.pass->step, source, i));
    return forget(&chain, status);
}

pxw_status pxw_preferred_layout(pxw_context *context, const pxw_image *shape,
                                const pxw_plan_params *params, pxw_layout *layout)
{
    if (!context)
        return PXW_ERROR_ARGUMENT;
    TRY(check_shape(fault_of(context), "shape", shape));
    pxw_image plain = shape->images ? view_image(shape, 0) : *shape;
    plain.count = shape->count;
    plain.yuv = (pxw_yuv){0};
    chain_of_shapes chain = {.source = &plain};
    pxw_status status = read_shapes(context, "layout", layout, params, &chain);
    if (status == PXW_OK)
        *layout = chain.params.layout
                      ? chain.params.layout
                      : cheapest_layout(&chain.schedule, &plain, context->devices.cpu);
    return forget(&chain, status);
}
