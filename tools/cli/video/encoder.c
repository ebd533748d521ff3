#include "tools/cli/video/encoder.h"

#include "tools/cli/video/gif.h"
#include "tools/cli/video/matroska.h"
#include "tools/cli/video/tracks.h"
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define NANOSECONDS 1e9
/* A last frame that lasts more usual frames than this is held. */
#define HELD 1.5
/* In writing or in closing. */
#define WRITE_ERROR "*Error [wc][rl]*"

static double value_of(ratio ratio)
{
    return (double)ratio.top / (double)ratio.bottom;
}

static int32_t coded_side(const encoding *how, int32_t side)
{
    return how->codec && how->codec->needs_even_sides ? side + side % 2 : side;
}

/* NULL if the codec holds no such alpha. */
static const char *coded_pixels(const encoding *how, bool with_alpha)
{
    const video_codec *codec = how->codec;
    if (codec->hdr_pixels && (codec->is_rgb ? how->is_deep : footage_is_hdr(&how->footage)))
        return with_alpha ? codec->hdr_alpha_pixels : codec->hdr_pixels;
    return with_alpha ? codec->alpha_pixels : codec->pixels;
}

static bool keeps_alpha(const encoding *how)
{
    /* MP4 has no place for VP9's. */
    bool has_place = !how->container->has_index || how->container->master_codec;
    return !how->codec || (how->has_alpha && has_place && coded_pixels(how, true));
}

/* NULL if ffmpeg gets Netpbm images. */
static const planar_pixels *planar_pixels_of(const encoding *how)
{
    return keeps_alpha(how) ? NULL : planar_pixels_named(coded_pixels(how, false));
}

/* Left to itself, ffmpeg gives it the usual duration. */
static bool times_last_frame(const encoding *how)
{
    double frames = footage_last_duration(&how->footage) * value_of(how->footage.rate);
    return frames > HELD || (how->footage.is_animation && fabs(frames - 1) > 0.01);
}

/* Matroska rounds times to milliseconds. Where they need not be, an even rate is made even again.
 */
static bool restores_rate(const encoding *how)
{
    const container *input = how->footage.container;
    return input && input->codecs && input->ticks_per_second && !how->container->ticks_per_second;
}

static ratio choose_tick(const encoding *how)
{
    const footage *footage = &how->footage;
    if (how->container->ticks_per_second)
        return (ratio){1, how->container->ticks_per_second};
    if (footage->container && !restores_rate(how))
        return footage->tick;
    return (ratio){1, footage->rate.top * (10000 / footage->rate.top + 1)};
}

long encoding_level(const encoding *how, int worst, int best)
{
    return lrint(worst + (best - worst) * how->quality / 100.0);
}

void encoder_add_aspect(arguments *arguments, const encoding *how)
{
    ratio aspect = how->footage.aspect;
    arguments_add(arguments, "setsar=%" PRId64 "/%" PRId64 ":max=%d", aspect.top,
                  aspect.top ? aspect.bottom : 1, UINT16_MAX);
}

/* Not -filter_complex, which would lose the mastering data. */
static void add_filters(arguments *arguments, const encoding *how)
{
    const footage *footage = &how->footage;
    bool is_rgb = how->codec->is_rgb;
    arguments_add(arguments, " -filter:v ");
    bool makes_yuv = !planar_pixels_of(how) && !is_rgb;
    if (makes_yuv && how->is_deep) {
        arguments_add(arguments, "format=rgba64le,lutrgb=");
        for (const char *channel = "rgb"; *channel; channel++)
            arguments_add(arguments, "%c=val*%d/65535+0.5%c", *channel, FFMPEG_WHITE,
                          channel[1] ? ':' : ',');
    }
    if (makes_yuv)
        arguments_add(arguments,
                      "scale=out_color_matrix=%s:out_range=tv:flags=accurate_rnd+full_chroma_inp,",
                      footage->matrix == PXW_BT2020 ? "bt2020" : footage->matrix_name);
    arguments_add(arguments, "format=%s,", coded_pixels(how, keeps_alpha(how)));
    encoder_add_aspect(arguments, how);
    arguments_add(arguments, ",setparams=range=%s:colorspace=%s:color_primaries=%s:color_trc=%s",
                  is_rgb ? "pc" : "tv", is_rgb ? "gbr" : footage->matrix_name,
                  *footage->primaries ? footage->primaries : "unknown",
                  *footage->transfer ? footage->transfer : "unknown");
    if (footage->first_field && how->codec->tells_interlacing)
        arguments_add(arguments, ":field_mode=%s -flags:v +ildct+ilme", footage->first_field);
}

/* x265 has a log of its own, and counts in 1/50,000 of a chromaticity and 1/10,000 cd/m². */
static void add_x265_options(arguments *arguments, const double value[MASTERING_VALUES])
{
    static const struct {
        const char *name;
        enum mastering_value first;
        double scale;
    } pairs[] = {{":master-display=G", GREEN_X, 5e4},
                 {"B", BLUE_X, 5e4},
                 {"R", RED_X, 5e4},
                 {"WP", WHITE_X, 5e4},
                 {"L", DISPLAY_PEAK, 1e4}};
    arguments_add(arguments, " -x265-params log-level=error");
    for (size_t i = 0; value[DISPLAY_PEAK] > 0 && i < sizeof pairs / sizeof *pairs; i++)
        arguments_add(arguments, "%s(%.0f,%.0f)", pairs[i].name,
                      value[pairs[i].first] * pairs[i].scale,
                      value[pairs[i].first + 1] * pairs[i].scale);
    if (value[CONTENT_PEAK] > 0)
        arguments_add(arguments, ":max-cll=%.0f,%.0f", value[CONTENT_PEAK], value[CONTENT_MEAN]);
}

static void add_codec(arguments *arguments, const encoder *encoder)
{
    const encoding *how = &encoder->how;
    const video_codec *codec = how->codec;
    arguments_add(arguments, " -c:v %s %s", codec->encoder, codec->options);
    if (codec->worst)
        arguments_add(arguments, " -crf %ld", encoding_level(how, codec->worst, codec->best));
    if (codec->box_tag && how->container->has_index)
        arguments_add(arguments, " -tag:v %s", codec->box_tag);
    if (codec == video_codec_named("hevc"))
        add_x265_options(arguments, how->footage.mastering.value);
    if (!times_last_frame(how))
        return;
    /* ffmpeg 5.1 ignores the frame's own duration. Without B-frames, its packet is the last. */
    arguments_add(
        arguments,
        " -bf 0 -bsf:v setts=pts=PTS:dts=DTS:duration=if(eq(N\\,%zu)\\,%.6f/TB\\,DURATION)",
        how->footage.frames - 1, footage_last_duration(&how->footage));
    if (how->container->has_index)
        arguments_add(arguments, " -video_track_timescale %" PRId64, encoder->tick.bottom);
}

void encoder_add_output(arguments *arguments, const encoder *encoder)
{
    const encoding *how = &encoder->how;
    arguments_add(arguments,
                  " -threads %d -fps_mode passthrough -enc_time_base:v %" PRId64 "/%" PRId64,
                  how->threads, encoder->tick.top, encoder->tick.bottom);
    /* ffmpeg writes all tags in one of two forms, and only the less usual takes a phone's. */
    if (how->container->has_index)
        arguments_add(
            arguments, " -movflags %s%s", how->seekable ? "faststart" : "frag_keyframe+delay_moov",
            how->keep_metadata && how->footage.has_vendor_tags ? "+use_metadata_tags" : "");
    arguments_add(arguments, " -f %s %s" CHILD_OUTPUT, how->container->muxer,
                  how->seekable ? "file:/dev/fd/" : "pipe:");
}

static bool describe(arguments *arguments, encoder *encoder, child_files *files)
{
    const encoding *how = &encoder->how;
    arguments_add(arguments, "ffmpeg -nostdin -v error -y -probesize 32 -f matroska");
    if (!planar_pixels_of(how))
        arguments_add(arguments, " -c:v %s", keeps_alpha(how) ? "pam" : "ppm");
    if (!how->codec)
        return gif_begin(encoder, arguments, files);
    arguments_add(arguments, " -itsoffset %.6f -i pipe:0", how->start);
    add_tracks(arguments, how);
    add_filters(arguments, how);
    add_codec(arguments, encoder);
    encoder_add_output(arguments, encoder);
    return true;
}

bool encoder_start(encoder *encoder, const encoding *how)
{
    *encoder = (struct encoder){.how = *how, .tick = choose_tick(how)};
    int32_t width = coded_side(how, how->width), height = coded_side(how, how->height);
    if (!container_holds(how->container, how->name, width, height))
        return false;
    if (width != how->width || height != how->height)
        how->warn(how->name, "%dx%d is padded to %dx%d, since %s needs even sides", how->width,
                  how->height, width, height, how->codec->name);
    if (how->footage.first_field && how->codec && !how->codec->tells_interlacing)
        how->warn(how->name, INTERLACING_IS_LOST);
    arguments arguments = {0};
    child_files files = {.input = how->footage.file, .output = how->file};
    if (!describe(&arguments, encoder, &files))
        return false;
    encoder->frames = child_pipe(how->name, "w", &files.standard_input);
    if (!encoder->frames)
        return false;
    bool started = child_start(&encoder->child, how->name, &arguments, files);
    (void)close(files.standard_input);
    encoder->child.encoder = how->codec ? how->codec->encoder : NULL;
    const planar_pixels *planar = planar_pixels_of(how);
    matroska_put_header(encoder->frames, width, height, planar ? planar->code : "I420",
                        llrint(NANOSECONDS / value_of(how->footage.rate)), &how->footage.mastering);
    return started;
}

packing encoder_packing(const encoder *encoder, pxw_io *io, pxw_context *context,
                        pxw_save_params params)
{
    const encoding *how = &encoder->how;
    params.yuv_matrix = how->footage.matrix;
    params.format = keeps_alpha(how) ? PXW_FORMAT_PAM : PXW_FORMAT_PPM;
    return (packing){.name = how->name,
                     .warn = how->warn,
                     .io = io,
                     .context = context,
                     .params = params,
                     .planar = planar_pixels_of(how),
                     .width = coded_side(how, how->width),
                     .height = coded_side(how, how->height)};
}

bool encoder_put(encoder *encoder, const parcel *parcel, double time)
{
    const encoding *how = &encoder->how;
    double rate = value_of(how->footage.rate), tick = value_of(encoder->tick);
    double since = time - how->start, even = rint(since * rate) / rate;
    if (restores_rate(how) && fabs(since - even) <= value_of(how->footage.tick))
        since = even;
    encoder->end = since + footage_last_duration(&how->footage);
    bool is_first = encoder->count++ == 0;
    int64_t shortest = how->codec ? 1 : SHORTEST_GIF_TICKS;
    if (!how->codec && !is_first && (since - encoder->kept) / tick < SHORTEST_GIF_TICKS - 1e-3)
        return true;
    encoder->kept = since;
    /* Two frames at one time would become one. */
    encoder->ticks = is_first ? 0 : llrint(fmax(since / tick, (double)(encoder->ticks + shortest)));
    bool is_timed = encoder->count == how->footage.frames && times_last_frame(how);
    matroska_put_frame(
        encoder->frames, llrint((double)encoder->ticks * tick * NANOSECONDS),
        llrint((is_timed ? footage_last_duration(&how->footage) : 1 / rate) * NANOSECONDS),
        parcel->bytes, parcel->size);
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
    warner *warn = encoder->how.warn;
    bool whole = encoder->child.process && child_finish(&encoder->child, WRITE_ERROR, warn);
    if (whole && !encoder->how.codec)
        whole = gif_start_writing(encoder) && child_finish(&encoder->child, WRITE_ERROR, warn);
    if (encoder->spool > 0)
        (void)close(encoder->spool);
    if (encoder->palette > 0)
        (void)close(encoder->palette);
    encoder->spool = encoder->palette = 0;
    return whole;
}
