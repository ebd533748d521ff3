#include "tools/cli/video/encoder.h"

#include "tools/cli/video/matroska.h"
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define NANOSECONDS 1e9
/* Browsers show a GIF's shorter frames for a tenth of a second. */
#define FASTEST_GIF 50
/* In writing or in closing. */
#define WRITE_ERROR "*Error [wc][rl]*"

static double value_of(ratio ratio)
{
    return (double)ratio.top / (double)ratio.bottom;
}

static int32_t coded_side(const encoding *how, int32_t side)
{
    return how->container->codec ? side - side % 2 : side;
}

/* Matroska rounds times to milliseconds. Where they need not be, an even rate is made even again.
 */
static bool restores_rate(const encoding *how)
{
    const container *input = how->footage->container;
    return input && input->codec && input->ticks_per_second && !how->container->ticks_per_second;
}

static ratio choose_tick(const encoding *how)
{
    const footage *footage = how->footage;
    if (how->container->ticks_per_second)
        return (ratio){1, how->container->ticks_per_second};
    if (footage->container && !restores_rate(how))
        return footage->tick;
    return (ratio){1, footage->rate.top * (10000 / footage->rate.top + 1)};
}

static void add_picture(arguments *arguments, const encoding *how)
{
    const container *container = how->container;
    const footage *footage = how->footage;
    long level =
        lrint(container->worst + (container->best - container->worst) * how->quality / 100.0);
    arguments_add(arguments, " -filter_complex [0:v]setsar=%" PRId64 "/%" PRId64 ":max=%d,",
                  footage->aspect.top, footage->aspect.top ? footage->aspect.bottom : 1,
                  UINT16_MAX);
    if (container->codec) {
        arguments_add(arguments,
                      "setparams=range=tv:colorspace=%s:color_primaries=%s:color_trc=%s %s %ld",
                      footage->matrix_name, *footage->primaries ? footage->primaries : "unknown",
                      *footage->transfer ? footage->transfer : "unknown", container->codec, level);
        return;
    }
    /* A palette for each frame, since one for all would have to wait for the last. */
    double last = footage->last_duration > 0 ? footage->last_duration : 1 / value_of(footage->rate);
    arguments_add(arguments,
                  "split[a][b];[a]palettegen=stats_mode=single:max_colors=%ld[p];[b][p]paletteuse="
                  "new=1 -final_delay %.0f",
                  level, fmin(last * container->ticks_per_second, UINT16_MAX));
}

static bool has_sound(const encoding *how)
{
    bool any = false;
    for (int i = 0; i < MAX_STREAMS; i++)
        any |= how->footage->sounds[i][0] != '\0';
    return any;
}

static void add_sounds(arguments *arguments, const encoding *how)
{
    const container *container = how->container;
    for (int i = 0, count = 0; i < MAX_STREAMS; i++) {
        if (!how->footage->sounds[i][0])
            continue;
        bool copied = has_word(container->sounds, how->footage->sounds[i]);
        arguments_add(arguments, " -map 1:%d -c:a:%d %s", i, count,
                      copied ? "copy" : container->sound_codec);
        /* A player picks a track by its language, which tells nothing personal. */
        if (how->keep_metadata)
            arguments_add(arguments, " -map_metadata:s:a:%d 1:s:%d", count, i);
        else if (how->footage->languages[i][0])
            arguments_add(arguments, " -metadata:s:a:%d language=%s", count,
                          how->footage->languages[i]);
        /* Opus refuses any other, such as 5.1 with speakers at the sides. */
        if (!copied)
            arguments_add(arguments, " -filter:a:%d aformat=channel_layouts=7.1|5.1|stereo|mono",
                          count);
        count++;
    }
}

/* Left to itself, ffmpeg copies chapters and the tags of streams. */
static void add_tags(arguments *arguments, const encoding *how)
{
    /* These describe the video's stream as it was coded. */
    static const char *const stale[] = {
        "alpha_mode", "encoder",         "vendor_id",          "BPS",
        "BPS-eng",    "NUMBER_OF_BYTES", "NUMBER_OF_BYTES-eng"};
    if (!how->keep_metadata) {
        arguments_add(arguments, " -map_metadata -1 -map_chapters -1");
        return;
    }
    arguments_add(arguments, " -map_metadata 1 -map_chapters 1 -map_metadata:s:v 1:s:%d",
                  how->footage->stream);
    for (size_t i = 0; i < sizeof stale / sizeof *stale; i++)
        arguments_add(arguments, " -metadata:s:v %s=", stale[i]);
}

static void describe(arguments *arguments, const encoder *encoder)
{
    const encoding *how = &encoder->how;
    const container *container = how->container, *input = how->footage->container;
    arguments_add(
        arguments,
        "ffmpeg -nostdin -v error -y -probesize 32 -itsoffset %.6f %s -f matroska -i pipe:0",
        how->start, container->codec ? "" : "-c:v pam");
    if (input && container->sounds && (has_sound(how) || how->keep_metadata)) {
        arguments_add(arguments, " -protocol_whitelist file -f %s -i " CHILD_INPUT, input->demuxer);
        add_tags(arguments, how);
        add_sounds(arguments, how);
    }
    add_picture(arguments, how);
    arguments_add(arguments,
                  " -threads %d -fps_mode passthrough -enc_time_base:v %" PRId64 "/%" PRId64,
                  how->threads, encoder->tick.top, encoder->tick.bottom);
    /* ffmpeg writes all tags in one of two forms, and only the less usual takes a phone's. */
    if (container->has_index)
        arguments_add(
            arguments, " -movflags %s%s", how->seekable ? "faststart" : "frag_keyframe+delay_moov",
            how->keep_metadata && how->footage->has_vendor_tags ? "+use_metadata_tags" : "");
    arguments_add(arguments, " -f %s %s" CHILD_OUTPUT, container->muxer,
                  how->seekable ? "file:/dev/fd/" : "pipe:");
}

static bool check_size_and_rate(const encoding *how)
{
    int32_t width = coded_side(how, how->width), height = coded_side(how, how->height);
    if (!container_holds(how->container, how->name, width, height))
        return false;
    if (width == 0 || height == 0)
        return report_error(how->name, "%dx%d is too small for %s, whose sides are even",
                            how->width, how->height, how->container->name);
    if (width != how->width || height != how->height)
        how->warn(how->name, "%dx%d is cut to %dx%d, since players need even sides", how->width,
                  how->height, width, height);
    if (!how->container->codec && value_of(how->footage->rate) > FASTEST_GIF)
        how->warn(how->name, "browsers slow down a GIF of over %d frames a second", FASTEST_GIF);
    return true;
}

bool encoder_start(encoder *encoder, encoding how)
{
    *encoder = (struct encoder){.how = how, .tick = choose_tick(&how), .ticks = -1};
    if (!check_size_and_rate(&how))
        return false;
    arguments arguments = {0};
    describe(&arguments, encoder);
    child_files files = {.input = how.footage->file, .output = how.file};
    encoder->frames = child_pipe(how.name, "w", &files.standard_input);
    if (!encoder->frames)
        return false;
    bool started = child_start(&encoder->child, how.name, &arguments, files);
    (void)close(files.standard_input);
    matroska_put_header(encoder->frames, coded_side(&how, how.width), coded_side(&how, how.height),
                        llrint(NANOSECONDS / value_of(how.footage->rate)));
    return started;
}

void parcel_free(parcel *parcel)
{
    if (parcel->stream)
        (void)fclose(parcel->stream);
    free(parcel->bytes);
}

bool encoder_pack(const encoder *encoder, pxw_io *io, const pxw_image *image,
                  pxw_save_params params, parcel *parcel)
{
    const encoding *how = &encoder->how;
    if (!parcel->stream)
        parcel->stream = open_memstream(&parcel->bytes, &parcel->size);
    if (!parcel->stream || fseek(parcel->stream, 0, SEEK_SET) != 0)
        return report_error(how->name, "out of memory");
    params.yuv_matrix = how->footage->matrix;
    pxw_image coded =
        pxw_view_crop(image, 0, 0, coded_side(how, image->width), coded_side(how, image->height));
    pxw_status status = pxw_save_stream(io, parcel->stream, &coded, &params);
    if (status != PXW_OK)
        return report_io(how->name, io, status, how->warn);
    /* Each ends in a reason that names the format, which is not the one that was asked for. */
    for (size_t i = 0; pxw_io_warning(io, i); i++)
        how->warn(how->name, "%.*s", (int)strcspn(pxw_io_warning(io, i), ","),
                  pxw_io_warning(io, i));
    return true;
}

bool encoder_put(encoder *encoder, const parcel *parcel, double time)
{
    const encoding *how = &encoder->how;
    double rate = value_of(how->footage->rate), tick = value_of(encoder->tick);
    double since = time - how->start, even = rint(since * rate) / rate;
    if (restores_rate(how) && fabs(since - even) <= value_of(how->footage->tick))
        since = even;
    /* Two frames at one time would become one. */
    encoder->ticks = llrint(fmax(since / tick, (double)encoder->ticks + 1));
    size_t pixels = (size_t)coded_side(how, how->width) * (size_t)coded_side(how, how->height);
    size_t skipped = how->container->codec ? parcel->size - pixels / 2 * 3 : 0;
    matroska_put_frame(encoder->frames, llrint((double)encoder->ticks * tick * NANOSECONDS),
                       parcel->bytes + skipped, parcel->size - skipped);
    if (!ferror(encoder->frames))
        return true;
    return encoder_end(encoder, true) && report_error(how->name, "ffmpeg stopped taking frames");
}

bool encoder_end(encoder *encoder, bool keep)
{
    if (!keep)
        child_kill(&encoder->child);
    if (encoder->frames)
        (void)fclose(encoder->frames);
    encoder->frames = NULL;
    return encoder->child.process && child_finish(&encoder->child, WRITE_ERROR, encoder->how.warn);
}
