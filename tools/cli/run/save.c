/* Saves a worker's result with its input's metadata. */
#include "base/video.h"
#include "tools/cli/options/options.h"
#include "tools/cli/run/worker.h"

bool worker_save(worker *worker, const output *output, FILE *stream)
{
    pxw_io *io = worker->io;
    const pxw_io *origin = worker->origin;
    pxw_save_params params = worker->command->save;
    params.format = output->format ? output->format : pxw_input_format(origin);
    params.metadata = pxw_input_metadata(origin);
    params.fps = fmin(fmax(output->fps, MIN_FPS), MAX_FPS);
    params.lossy = first_given(worker->command->given, "--quality");
    params.threads = worker->own.threads;
    params.yuv_matrix = worker->command->load.yuv_matrix;
    params.later_frame = stream && worker->later;
    params.drop_colour_space = worker->chain->recolours;
    if (!pxw_format_writable(params.format))
        return refuse_format(worker->name, pxw_format_name(params.format));

    pxw_io_set_progress(io, worker_progress(worker), "writing");
    pxw_status status = stream ? pxw_save_stream(io, stream, &worker->result, &params)
                               : pxw_save(io, output->path, &worker->result, &params);
    return report_io(stream == stdout ? "standard output" : output->path, io, status, worker->warn);
}
