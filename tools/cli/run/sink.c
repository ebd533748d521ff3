#include "tools/cli/run/sink.h"

#include "tools/cli/options/options.h"
#include "tools/cli/run/encoding.h"
#include "tools/cli/run/guides.h"
#include "tools/cli/run/hangup.h"
#include <unistd.h>

bool holds_frames(const output *output)
{
    return output->frame || output->container || output->format == PXW_FORMAT_Y4M ||
           output_joins_frames(output) || is_stream(output->path);
}

/* Netpbm frames may differ in kind, and each keeps its own. */
void take_input_format(output *output, const container *container, pxw_format format)
{
    if (output->format || output->container)
        return;
    if (container && is_stream(output->path)) {
        output->format = PXW_FORMAT_PPM;
    } else if (container) {
        output->container = container_of_name(container, output->path);
    } else if (format == PXW_FORMAT_Y4M || format == PXW_FORMAT_TIFF || format == PXW_FORMAT_WEBP) {
        output->format = format;
    }
}

static bool find_output(const source *source, size_t number, output *output)
{
    if (!output_for_frame(source->first->command, source->input, number, output))
        return report_error(name_of_input(source->input), "the path of its output is too long");
    take_input_format(output, source->footage.container, source->format);
    output->fps = (double)source->footage.rate.top / (double)source->footage.rate.bottom;
    output->aspect = source->footage.aspect;
    return !output->container || output->container->muxer ||
           refuse_format(source->input, output->container->name);
}

/* What only the encoder of a video would lose, it tells of itself. */
static void warn_of_losses(const footage *footage, const output *output)
{
    const char *name = is_standard_stream(output->path) ? "standard output" : output->path;
    if (footage->mastering.dynamic)
        report_warning(name, "the input's %s metadata is dropped", footage->mastering.dynamic);
    bool is_gif = output->container == container_named("gif");
    if (output->frame || (!is_gif && output->format != PXW_FORMAT_WEBP))
        return;
    if (footage->first_field)
        report_warning(name, INTERLACING_IS_LOST);
    for (const track *track = footage->tracks; track < footage->tracks + MAX_STREAMS; track++)
        if (track->kind == SUBTITLES)
            report_warning(name, SUBTITLES_ARE_LOST, track->codec, is_gif ? "gif" : "webp");
}

bool sink_choose(sink *sink, const source *source, int threads)
{
    const command *command = source->first->command;
    *sink = (struct sink){.source = source,
                          .threads = threads,
                          .stretches = source->first->has_pages && !command->varies};
    bool numbered = source->kind == STREAM || command->frames || is_standard_stream(source->input);
    if (!find_output(source, numbered && source->kind != MANY_STILLS, &sink->output))
        return false;
    bool has_rate = source->footage.container || source->footage.is_animation ||
                    source->format == PXW_FORMAT_Y4M;
    if (has_rate && first_given(command->given, "--fps"))
        report_warning_once(name_of_input(source->input),
                            "--fps has no effect, since it keeps its own rate");
    warn_of_losses(&source->footage, &sink->output);
    return true;
}

bool sink_has(const sink *sink, size_t index)
{
    const command *command = sink->source->first->command;
    output output;
    return command->skip_existing && sink->output.frame &&
           output_for_frame(command, sink->source->input, index + 1, &output) &&
           output_is_there(&output);
}

static bool open_file(sink *sink, worker *first)
{
    const char *path = sink->output.path;
    if (!output_make_folders(&sink->output))
        return false;
    pxw_status status = pxw_begin_file(first->io, path, &sink->stream);
    if (status != PXW_OK)
        return report_io(path, first->io, status, first->warn);
    sink->io = first->io;
    if (!sink->output.derived)
        hangup_watch(sink->stream, path);
    return true;
}

static bool begin_frames(sink *sink, worker *first)
{
    const source *source = sink->source;
    pxw_clip clip = {.count = source->count,
                     .plays = command_plays(first->command, source->footage.plays)};
    pxw_status status = pxw_frame_writer_create(first->io, sink->stream, &sink->frames);
    if (status == PXW_OK && sink->joins)
        status = pxw_frame_writer_join(first->io, sink->frames, &clip);
    return status == PXW_OK || report_error(sink->output.path, "%s", pxw_io_error(first->io));
}

bool sink_begin(sink *sink, worker *first, const frame *frame)
{
    const output *output = &sink->output;
    sink->width = first->result.width;
    sink->height = first->result.height;
    if (output->frame)
        return true;
    if (is_standard_stream(output->path))
        sink->stream = stdout;
    else if (!open_file(sink, first))
        return false;
    widen_pipe(fileno(sink->stream));
    if (!output->container)
        return begin_frames(sink, first);
    const pxw_save_params *save = &first->command->save;
    bool keeps_tags = save->keep_exif_and_xmp ||
                      (!save->strip_metadata && output_replaces(output, sink->source->input));
    encoding how = {.name = sink->io ? output->path : "standard output",
                    .container = output->container,
                    .footage = sink->source->footage,
                    .file = fileno(sink->stream),
                    .seekable = !is_stream(output->path),
                    .width = sink->width,
                    .height = sink->height,
                    .start = frame->time,
                    .quality =
                        save->quality == PXW_QUALITY_AUTO ? PXW_QUALITY_USUAL : save->quality,
                    .threads = sink->threads,
                    .keep_metadata = keeps_tags,
                    .warn = first->warn};
    return encoding_fit(&how, first, output) && encoder_start(&sink->encoder, &how);
}

static bool pack(const sink *sink, worker *worker, frame *frame)
{
    const output *output = &sink->output;
    const pxw_image *result = &worker->result;
    bool one_size = output->container || output->format == PXW_FORMAT_Y4M ||
                    (sink->joins && output->format == PXW_FORMAT_WEBP);
    bool misfits = one_size && (result->width != sink->width || result->height != sink->height);
    if (misfits && sink->stretches && !worker_stretch_result(worker, sink->width, sink->height))
        return false;
    if (misfits && !sink->stretches)
        return report_error(worker->name, "it gives %dx%d, but all frames of this video are %dx%d",
                            result->width, result->height, sink->width, sink->height);
    pxw_save_params params;
    if (!output->container)
        return true;
    if (!encoding_save_params(&sink->encoder.how, worker, output, &params))
        return false;
    packing how = encoder_packing(&sink->encoder, worker->io, worker->own.context, params);
    return parcel_pack(&frame->parcel, result, &how);
}

/* As with f%d.gif. */
static bool save_as_video(const sink *numbered, const output *output, worker *worker, frame *frame)
{
    source silent = {
        .first = worker, .input = worker->input, .footage = footage_of_stills(output->fps)};
    silent.footage.aspect = output->aspect;
    sink sink = {.source = &silent, .output = *output, .threads = numbered->threads};
    sink.output.frame = 0;
    worker->video = NULL; /* Its tags go with its footage. */
    frame->time = 0;
    parcel_free(&frame->parcel, worker->own.context); /* Each may have another size. */
    return sink_end(&sink, sink_begin(&sink, worker, frame) && pack(&sink, worker, frame) &&
                               sink_append(&sink, worker, frame));
}

static bool save_numbered(const sink *sink, worker *worker, frame *frame)
{
    const source *source = sink->source;
    output output;
    if (!find_output(source, frame->index + 1, &output))
        return false;
    bool over_input = output_replaces(&output, source->input);
    if (over_input || output_replaces_guide(worker->command, &output, source->input))
        return report_error(output.path, "frame %zu would replace %s", output.frame,
                            over_input ? "the input" : "a mask or a map");
    return output_make_folders(&output) &&
           (output.container ? save_as_video(sink, &output, worker, frame)
                             : worker_save(worker, &output));
}

bool sink_prepare(const sink *sink, worker *worker, frame *frame)
{
    return sink->output.frame ? save_numbered(sink, worker, frame) : pack(sink, worker, frame);
}

bool sink_append(sink *sink, worker *worker, const frame *frame)
{
    if (sink->output.frame)
        return true;
    /* Any frame may be the last, and else the next one ends it. */
    pxw_frame_time time = {frame->time,
                           sink->joins ? footage_last_duration(&sink->source->footage) : 0};
    return sink->output.container ? encoder_put(&sink->encoder, &frame->parcel, frame->time)
                                  : worker_save_frame(worker, &sink->output, sink->frames, time);
}

static void warn_of_older_frames(const sink *sink)
{
    const source *source = sink->source;
    output next;
    if (output_for_frame(source->first->command, source->input, source->taken + 1, &next) &&
        access(next.path, F_OK) == 0)
        report_warning(next.path, "it is left from before, and is no frame of this clip");
}

bool sink_end(sink *sink, bool keep)
{
    const output *output = &sink->output;
    if (keep && output->frame)
        warn_of_older_frames(sink);
    pxw_frame_writer_destroy(sink->frames);
    if (output->container && sink->stream)
        keep = encoder_end(&sink->encoder, keep);
    if (!sink->io)
        return keep;
    /* The library decides on a backup itself where it has both read and written the file. */
    bool through_ffmpeg = output->container || sink->source->footage.container;
    if (through_ffmpeg && output_replaces(output, sink->source->input))
        pxw_protect_file(sink->io, !sink->source->first->command->save.no_backup);
    size_t told = 0;
    while (pxw_io_warning(sink->io, told))
        told++;
    pxw_status status = pxw_end_file(sink->io, keep);
    if (status != PXW_OK)
        return report_io(output->path, sink->io, status, report_warning);
    if (pxw_io_warning(sink->io, told))
        report_warning(output->path, "%s", pxw_io_warning(sink->io, told));
    else if (pxw_backup_path(sink->io))
        report_warning(output->path, "it is encoded anew, so the original is kept as %s",
                       pxw_backup_path(sink->io));
    return keep;
}
