#include "tools/cli/run/colour.h"

#include "tools/cli/run/sink.h"

static const pxw_colour *colour_of_result(const worker *worker)
{
    static const pxw_colour numbers;
    return worker->chain->recolours ? &numbers : pxw_input_colour(worker->origin);
}

/* Another video gets its tags, and a stream is on its way to one. */
static bool stays_video(const output *output)
{
    if (output->container)
        return output->container->codecs && !output->frame;
    bool is_netpbm = format_family(output->format) == PXW_FORMAT_PNM;
    return !output->frame &&
           (output->format == PXW_FORMAT_Y4M || (is_netpbm && is_stream(output->path)));
}

pxw_save_params colour_save_params(const worker *worker, const output *output)
{
    pxw_save_params params = worker->command->save;
    params.format = output->container ? PXW_FORMAT_PAM
                    : output->format  ? output->format
                                      : pxw_input_format(worker->origin);
    params.colour = colour_of_result(worker);
    params.type = worker->delayed_type;
    /* A GIF has the colours of a still. */
    params.as_stored |=
        worker->video && worker->video != container_named("gif") && stays_video(output);
    return params;
}

bool colour_may_delay_type(const command *command)
{
    const step *last = &command->steps[command->step_count - 1];
    for (size_t i = 0; i < last->setting_count; i++)
        if (command->settings[last->first_setting + i].option->kind == PXW_VALUE_TYPE)
            return true;
    return false;
}

static bool narrows(pxw_type from, pxw_type to)
{
    return type_size(to) < type_size(from) || (type_is_float(from) && !type_is_float(to));
}

void colour_choose_chain(worker *worker, const pxw_chain *wide)
{
    const pxw_chain *narrow = worker->chain;
    output output;
    if (narrows(wide->result.type, narrow->result.type) &&
        output_for_frame(worker->command, worker->input, 1, &output)) {
        take_input_format(&output, worker->video, pxw_input_format(worker->origin));
        pxw_save_params params = colour_save_params(worker, &output);
        params.type = narrow->result.type;
        if (pxw_save_converts(&wide->result, &params)) {
            worker->delayed_type = params.type;
            worker->chain = wide;
        }
    }
    pxw_chain_destroy(worker->chain == wide ? narrow : wide);
}
