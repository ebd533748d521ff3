#include "tools/cli/options/chain.h"

#include <stdlib.h>

static void pass_on(void *user, const char *message)
{
    const listener *listener = user;
    listener->warn(listener->file, "%s", message);
}

pxw_front_end front_end_for(listener *listener)
{
    return (pxw_front_end){.command_line = true, .warn = pass_on, .user = listener};
}

const pxw_chain *chain_make(pxw_context *context, const command *command, const guide *guides,
                            place place, const pxw_image *shape, const char *file)
{
    pxw_written_step *steps = calloc(command->step_count, sizeof *steps);
    pxw_value *values = calloc(command->setting_count + 1, sizeof *values);
    pxw_chain_params params;
    pxw_chain_params_init(&params, sizeof params);
    params.steps = steps;
    params.step_count = command->describes ? 0 : command->step_count;
    params.max_pixels = command->load.max_pixels;
    bool read = steps && values;
    if (!read)
        report_error(file, "out of memory");
    for (size_t i = 0; read && i < params.step_count; i++) {
        const step *step = &command->steps[i];
        steps[i] =
            (pxw_written_step){step->info, values + step->first_setting, step->setting_count};
        read = step_at(command, step, moment_of(command, place), &guides,
                       values + step->first_setting);
    }
    listener listener = {file, report_warning_once};
    pxw_front_end front_end = front_end_for(&listener);
    const pxw_chain *chain = NULL;
    if (read && pxw_chain_create(context, &front_end, shape, &params, &chain) != PXW_OK)
        report_error(file, "%s", pxw_error(context));
    free(values);
    free(steps);
    return chain;
}

pxw_plan_params chain_plan_params(const pxw_chain *chain, const command *command)
{
    pxw_plan_params params;
    pxw_plan_params_init(&params, sizeof params);
    params.steps = chain->steps;
    params.step_count = chain->step_count;
    params.layout = command->load.layout;
    return params;
}
