/* Saves a worker's result with its input's metadata. */
#include "base/video.h"
#include "tools/cli/options/options.h"
#include "tools/cli/run/colour.h"

bool worker_save_frame(worker *worker, const output *output, pxw_frame_writer *frames,
                       pxw_frame_time time)
{
    pxw_io *io = worker->io;
    const pxw_io *origin = worker->origin;
    pxw_save_params params = colour_save_params(worker, output);
    params.metadata = pxw_input_metadata(origin);
    params.fps = fmin(fmax(output->fps, MIN_FPS), MAX_FPS);
    params.lossy = first_given(worker->command->given, "--quality");
    params.threads = worker->own.threads;
    params.yuv_matrix = worker->command->load.yuv_matrix;
    params.drop_georeferencing = worker->chain->moves;
    if (output->aspect.top != output->aspect.bottom) {
        ratio aspect = chain_turn_aspect(worker->chain, output->aspect);
        params.pixel_width = (int32_t)aspect.top;
        params.pixel_height = (int32_t)aspect.bottom;
    }
    if (!pxw_format_writable(params.format))
        return refuse_format(worker->name, pxw_format_name(params.format));

    pxw_io_set_progress(io, worker_progress(worker), "writing");
    const pxw_image *result = &worker->result;
    bool piped = is_standard_stream(output->path);
    pxw_status status = frames  ? pxw_save_frame(io, frames, result, time, &params)
                        : piped ? pxw_save_stream(io, stdout, result, &params)
                                : pxw_save(io, output->path, result, &params);
    return report_io(piped ? "standard output" : output->path, io, status, worker->warn);
}

bool worker_save(worker *worker, const output *output)
{
    return worker_save_frame(worker, output, NULL, (pxw_frame_time){0});
}
