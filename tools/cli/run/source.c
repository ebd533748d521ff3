#include "tools/cli/run/source.h"

#include "tools/cli/run/paths.h"
#include "tools/cli/video/colours.h"
#include <string.h>

bool has_own_frames(const worker *worker)
{
    pxw_format format = pxw_input_format(worker->io);
    return worker->container || worker->has_pages || format == PXW_FORMAT_Y4M ||
           (is_standard_stream(worker->input) && has_frames(format));
}

/* giflib also finds a cut, which ffmpeg would take for the end. */
void look_for_animation(worker *worker)
{
    pxw_io *io = is_regular_file(worker->input) ? pxw_io_create() : NULL;
    pxw_image image;
    if (io && pxw_load(io, worker->input, &worker->command->load, &image) == PXW_OK) {
        const char *unread = pxw_input_unread(io);
        worker->container = unread && strstr(unread, "frames") ? container_named("gif") : NULL;
        for (size_t i = 0; worker->container && pxw_io_warning(io, i); i++)
            if (!strstr(pxw_io_warning(io, i), "first frame"))
                worker->warn(worker->name, "%s", pxw_io_warning(io, i));
        pxw_image_free(worker->own.context, &image);
    }
    pxw_io_destroy(io);
}

static const char *name_frame(const source *source, char name[static FRAME_NAME_SIZE],
                              size_t number)
{
    (void)snprintf(name, FRAME_NAME_SIZE, "%s, frame %zu", name_of_input(source->input), number);
    return name;
}

/* The caller holds the lock, or is alone. */
bool source_has_more(source *source)
{
    char name[FRAME_NAME_SIZE];
    if (source->ended || source->kind != STREAM)
        return !source->ended && source->taken < source->count;
    pxw_sequel sequel = pxw_frame_reader_sequel(source->frames);
    if (sequel == PXW_SEQUEL_OTHER)
        report_warning(name_frame(source, name, source->taken),
                       "the rest was not read, since what follows this frame is no frame");
    source->ended = sequel != PXW_SEQUEL_FRAME;
    return !source->ended;
}

/* Over how many frames values move. */
static size_t motion_length(const source *source)
{
    return source->first->command->frames ? source->first->command->frames : source->count;
}

static bool read_open_frame(source *source, worker *worker, frame *frame)
{
    if (source->format == PXW_FORMAT_WEBP)
        frame->time = pxw_input_time(worker->io).start;
    return worker_fit(worker) && worker_decode(worker) &&
           (!source->decoder.frames || decoder_time(&source->decoder, &frame->time));
}

static bool take_frames(source *source, worker *first, frame *frame)
{
    return worker_opened(first, pxw_frame_reader_create(first->io, &source->frames)) &&
           read_open_frame(source, first, frame);
}

/* ffmpeg's pipe has no place for a colour space. */
static pxw_load_params params_for_frames(source *source, const worker *first)
{
    pxw_load_params load = first->command->load;
    load.yuv_matrix = source->footage.matrix;
    if (source->gif)
        load.colour = *pxw_input_colour(source->gif);
    else if (!colour_of_footage(&source->footage, &load.colour))
        first->warn(source->input,
                    "its colour space is not known in full, so a conversion may be off");
    if (load.srgb)
        footage_set_srgb(&source->footage);
    return load;
}

/* ffprobe tells neither how often a GIF plays nor its profile. */
static bool open_gif(source *source, const worker *first)
{
    pxw_load_params load = first->command->load;
    load.srgb = false;
    pxw_frame_reader *frames = NULL;
    source->gif = pxw_io_create();
    if (!source->gif)
        return report_error(source->input, "out of memory");
    pxw_status status = pxw_open(source->gif, source->input, &load, &(pxw_image){0});
    if (status == PXW_OK)
        status = pxw_frame_reader_create(source->gif, &frames);
    if (status != PXW_OK)
        return report_io(source->input, source->gif, status, first->warn);
    source->footage.plays = pxw_frame_reader_clip(frames)->plays;
    pxw_frame_reader_destroy(frames);
    return true;
}

static bool begin_video(source *source, worker *first, frame *frame, int threads)
{
    const command *command = first->command;
    footage *footage = &source->footage;
    if (!footage_open(footage, source->input, first->container, command->load.yuv_matrix))
        return false;
    if (!footage_fits(footage, source->input, command->load.max_pixels))
        return false;
    if (footage->tagged && command->load.yuv_matrix && command->load.yuv_matrix != footage->matrix)
        first->warn(source->input, "it is read by the matrix that it names, not by --yuv-matrix");
    bool is_gif = first->container == container_named("gif");
    if (is_gif && !open_gif(source, first))
        return false;
    decoding how = {source->input, !command->load.no_orient, is_gif && first->shape.channels == 3,
                    threads};
    /* In this order, the two programs start side by side. */
    if (!decoder_start(&source->decoder, footage, how) ||
        !footage_probe_first_frame(footage, source->input))
        return false;
    FILE *stream = source->decoder.frames;
    source->count = footage->frames;
    first->video = footage->container;
    pxw_load_params load = params_for_frames(source, first);
    if (ungetc(getc(stream), stream) == EOF)
        return source_end(source) && report_error(source->input, "ffmpeg finds no frame in it");
    return worker_opened(first, pxw_open_stream(first->io, stream, &load, &first->shape)) &&
           take_frames(source, first, frame);
}

static bool begin_stream(source *source, worker *first, frame *frame)
{
    const command *command = first->command;
    if (!take_frames(source, first, frame))
        return false;
    const pxw_clip *clip = pxw_frame_reader_clip(source->frames);
    source->count = clip->count;
    if (pxw_input_format(first->io) == PXW_FORMAT_Y4M)
        source->footage =
            footage_of_clip(clip, first->shape.height, command->save.fps, command->load.yuv_matrix);
    if (pxw_input_format(first->io) == PXW_FORMAT_WEBP)
        source->footage = footage_of_animation(clip, pxw_input_time(first->io).duration);
    return true;
}

static bool read_still(worker *worker)
{
    if (worker->container || pxw_input_format(worker->io) == PXW_FORMAT_Y4M)
        return report_error(
            worker->name,
            "this is a video, and only stills are joined into one; give -o a folder/");
    if (!worker_fit(worker) || !worker_decode(worker))
        return false;
    if (!is_standard_stream(worker->input))
        warn_of_remainder(worker->io, worker->input);
    return true;
}

static bool begin_stills(source *source, worker *first)
{
    const command *command = first->command;
    source->count = source->kind == MANY_STILLS ? command->input_count
                    : command->frames           ? command->frames
                                                : 1;
    if (!read_still(first))
        return false;
    if (source->kind == MANY_STILLS || source->count == 1)
        return true;
    source->still = worker_give_up_source(first);
    return worker_share_still(first, &source->still);
}

bool source_begin(source *source, worker *first, frame *frame, int threads)
{
    const command *command = first->command;
    *source = (struct source){.kind = joins_inputs(command)   ? MANY_STILLS
                                      : has_own_frames(first) ? STREAM
                                                              : ONE_STILL,
                              .first = first,
                              .input = first->input,
                              .footage = footage_of_stills(command->save.fps),
                              .lock = PTHREAD_MUTEX_INITIALIZER,
                              .taken = 1};
    bool read = source->kind != STREAM ? begin_stills(source, first)
                : first->container     ? begin_video(source, first, frame, threads)
                                       : begin_stream(source, first, frame);
    source->format = pxw_input_format(first->io);
    size_t length =
        source->kind == STREAM || command->frames ? motion_length(source) : first->place.count;
    source->ended = !read;
    return read && motion_has_frames(command, first->name, length);
}

static bool open_input(worker *worker, size_t index)
{
    worker_turn_to(worker, index);
    worker->later = true;
    return worker_open(worker) && read_still(worker);
}

bool source_next(source *source, worker *worker, frame *frame, bool *loaded)
{
    pthread_mutex_lock(&source->lock);
    bool more = source_has_more(source);
    if (more) {
        ratio rate = source->footage.rate;
        frame->index = source->taken++;
        frame->time = (double)frame->index * (double)rate.bottom / (double)rate.top;
        worker->input = source->input;
        worker->name = name_frame(source, frame->name, frame->index + 1);
        worker->place = (place){frame->index, motion_length(source)};
        worker->later = true;
        worker->video = source->footage.container;
    }
    if (more && source->kind == STREAM) {
        *loaded =
            worker_opened(worker, pxw_open_frame(worker->io, source->frames, &worker->shape)) &&
            read_open_frame(source, worker, frame);
        /* ffmpeg may have the reason. */
        if (!*loaded)
            (void)decoder_end(&source->decoder, worker->warn);
        source->ended = !*loaded;
    }
    pthread_mutex_unlock(&source->lock);
    if (more && source->kind != STREAM)
        *loaded = source->kind == ONE_STILL ? worker_share_still(worker, &source->still)
                                            : open_input(worker, frame->index);
    return more;
}

bool source_end(source *source)
{
    return decoder_end(&source->decoder, report_warning);
}

void source_free(source *source)
{
    pxw_frame_reader_destroy(source->frames);
    pxw_io_destroy(source->gif);
    footage_close(&source->footage);
    pxw_image_free(source->first->own.context, &source->still.image);
}
