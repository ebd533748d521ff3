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

/* Returns how many are left. */
static size_t drop_type(pxw_value *values, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (values[i].option->kind != PXW_VALUE_TYPE)
            values[kept++] = values[i];
    return kept;
}

/* The options of resize that are not names or flags all say its size. */
static void fix_size(const command *command, pxw_value *values, pxw_size size)
{
    const step *resize = command->steps;
    for (size_t i = resize->first_setting; i < resize->first_setting + resize->setting_count; i++)
        if (command->settings[i].option->kind == PXW_VALUE_SIZE ||
            command->settings[i].option->kind == PXW_VALUE_NUMBERS)
            values[i] = (pxw_value){
                pxw_option_named(resize->info, "--size"), {size.width, size.height}, .count = 2};
}

const pxw_chain *chain_make(pxw_context *context, const command *command, const guide *guides,
                            place place, const pxw_image *shape, pxw_size resized, bool keeps_type,
                            const char *file)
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
        if (read && keeps_type && i + 1 == params.step_count)
            steps[i].value_count = drop_type(values + step->first_setting, step->setting_count);
    }
    if (read && resized.width)
        fix_size(command, values, resized);
    listener listener = {file, report_warning_once};
    pxw_front_end front_end = front_end_for(&listener);
    const pxw_chain *chain = NULL;
    if (read && pxw_chain_create(context, &front_end, shape, &params, &chain) != PXW_OK)
        report_error(file, "%s", pxw_error(context));
    free(values);
    free(steps);
    return chain;
}

pxw_ratio chain_turn_aspect(const pxw_chain *chain, pxw_ratio aspect)
{
    bool swaps = false;
    for (const pxw_step *step = chain->steps; step < chain->steps + chain->step_count; step++)
        if (step->kind == PXW_STEP_ROTATE)
            swaps ^= ((const pxw_rotate_params *)step->params)->degrees % 180 != 0;
    return swaps ? (pxw_ratio){aspect.bottom, aspect.top} : aspect;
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
