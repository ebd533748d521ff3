/* Saves a worker's result with its input's metadata, and with care if it replaces that input. */
#include "tools/cli/options/options.h"
#include "tools/cli/run/remainder.h"
#include "tools/cli/run/worker.h"

/* What the input holds that the result may lack, or NULL. On standard input it is too early to know
 * whether all that follows will be read. */
static const char *unread_part(const pxw_io *io, const char *input)
{
    return data_follows(io, input) ? "more after its first image" : pxw_input_unread(io);
}

bool worker_save(worker *worker, const output *output, FILE *stream)
{
    pxw_io *io = worker->io;
    pxw_save_params params = worker->command->save;
    params.format = output->format ? output->format : pxw_input_format(io);
    params.metadata = pxw_input_metadata(io);
    params.lossy = first_given(worker->command->given, "--quality");
    params.threads = worker->own.threads;
    params.yuv_matrix = worker->command->load.yuv_matrix;
    params.later_frame = stream && !worker->input;
    params.drop_colour_space = worker->chain.recolours;
    if (params.format == PXW_FORMAT_Y4M && pxw_input_format(io) == PXW_FORMAT_Y4M &&
        first_given(worker->command->given, "--fps"))
        worker->warn(worker->name, "--fps has no effect, since Y4M keeps its own rate");
    if (!pxw_format_writable(params.format))
        return report_error(worker->name,
                            "%s is not written; choose another format with -o or --format",
                            pxw_format_name(params.format));
    bool replacing = worker->input && output_replaces(output, worker->input);
    worker->unread = replacing ? unread_part(io, worker->input) : NULL;
    params.durable = replacing;
    params.backup = worker->unread != NULL;
    if (replacing && !params.axes)
        params.axes = pxw_input_axes(io);

    pxw_io_set_progress(io, worker_progress(worker), "writing");
    pxw_status status = stream ? pxw_save_stream(io, stream, &worker->result, &params)
                               : pxw_save(io, output->path, &worker->result, &params);
    if (!report_io(stream == stdout ? "standard output" : output->path, io, status, worker->warn))
        return false;
    if (replacing && !params.keep_exif_and_xmp && pxw_input_has_exif_or_xmp(io))
        report_warning(output->path, "its EXIF or XMP is gone; --keep-metadata would keep it");
    if (!stream)
        report_backup(io, output->path, worker->unread);
    return true;
}
