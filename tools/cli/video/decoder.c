#include "tools/cli/video/decoder.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Y4M is half the bytes of RGB, and we convert it several times as fast as ffmpeg would. But ffmpeg
 * writes short rows of chroma if a deep frame's width is odd. */
static bool suits_y4m(const footage *footage)
{
    bool even = footage->width % 2 == 0 && footage->height % 2 == 0;
    return !footage->other_matrix &&
           (has_word("yuv420p yuv422p yuv444p yuvj420p yuvj422p yuvj444p", footage->pixels) ||
            (even &&
             has_word("yuv420p10le yuv422p10le yuv444p10le yuv420p12le yuv422p12le yuv444p12le",
                      footage->pixels)));
}

static void add_output(arguments *arguments, const char *link, ratio tick, const char *rest)
{
    arguments_add(arguments,
                  " -map [%s] -fps_mode passthrough -enc_time_base %" PRId64 "/%" PRId64
                  " -flush_packets 1 %s",
                  link, tick.top, tick.bottom, rest);
}

/* Of YUV of over 8 bits, such as yuva444p12le; else 0. */
static int deep_bits(const char *pixels)
{
    const char *planar = strncmp(pixels, "yuv", 3) == 0 ? strchr(pixels, 'p') : NULL;
    return planar ? (int)strtol(planar + 1, NULL, 10) : 0;
}

/* ffmpeg widens deep samples with zeros, so that nothing would be quite white or opaque. */
static void add_stretch(arguments *arguments, const footage *footage, int bits)
{
    bool has_alpha = footage->pixels[3] == 'a';
    int full = UINT16_MAX >> (16 - bits) << (16 - bits);
    arguments_add(arguments, ",format=%s,lutrgb=", has_alpha ? "rgba64le" : "rgb48le");
    for (const char *channel = "rgb"; *channel; channel++)
        arguments_add(arguments, "%c=val*65535/%d+0.5:", *channel,
                      footage->full_range ? full : FFMPEG_WHITE);
    /* ProRes gives 12 bits, also for an alpha that had 10. */
    arguments_add(arguments, "a=if(gte(val\\,65472)\\,65535\\,val*65535/%d+0.5)", full);
}

static void add_conversion(arguments *arguments, const footage *footage, bool opaque)
{
    arguments_add(arguments, "scale=in_color_matrix=%s:flags=accurate_rnd+full_chroma_int+bitexact",
                  footage->tagged                 ? "auto"
                  : footage->matrix == PXW_BT2020 ? "bt2020"
                                                  : footage->matrix_name);
    int bits = deep_bits(footage->pixels);
    if (bits > 8 && bits <= 16)
        add_stretch(arguments, footage, bits);
    arguments_add(arguments, ",format=%s", opaque ? "rgb24" : "rgb24|rgb48be|rgba|rgba64be");
}

/* Every frame goes to two outputs: first its time as a line of text, and then its pixels. */
static void describe(arguments *arguments, const footage *footage, decoding how)
{
    arguments_add(arguments, "ffmpeg -nostdin -v error -xerror -threads %d %s", how.threads,
                  how.upright ? "" : "-noautorotate");
    if (footage->alpha_decoder)
        arguments_add(arguments, " -c:%d %s", footage->stream, footage->alpha_decoder);
    arguments_add(arguments,
                  " -protocol_whitelist file -f %s -i " CHILD_INPUT " -filter_complex [0:%d]",
                  footage->container->demuxer, footage->stream);
    bool y4m = suits_y4m(footage);
    if (y4m)
        arguments_add(arguments, "format=%s", footage->pixels);
    else
        add_conversion(arguments, footage, how.opaque);
    arguments_add(arguments, ",split[times][frames]");
    /* A time that goes back, as in a file that was badly muxed, would stop ffmpeg. */
    arguments_add(arguments, " -bsf:v setts=ts=max(PTS\\,PREV_OUTPTS)");
    add_output(arguments, "times", footage->tick,
               "-c:v wrapped_avframe -f framecrc pipe:" CHILD_OUTPUT);
    /* The pixels are only counted, so that a Y4M header has the rate. A filter would lose count
     * where the size changes, since ffmpeg then builds it anew, and stretches to the first size. */
    arguments_add(arguments, " -bsf:v setts=ts=N");
    add_output(arguments, "frames", (ratio){footage->rate.bottom, footage->rate.top},
               y4m ? "-strict -1 -f yuv4mpegpipe pipe:1"
                   : "-c:v pam -threads 1 -f image2pipe pipe:1");
}

bool decoder_start(decoder *decoder, footage *footage, decoding how)
{
    arguments arguments = {0};
    describe(&arguments, footage, how);
    child_files files = {.input = footage->file, .output = -1};
    decoder->footage = footage;
    decoder->frames = child_pipe(how.path, "r", &files.standard_output);
    decoder->times = decoder->frames ? child_pipe(how.path, "r", &files.output) : NULL;
    bool started = decoder->times && child_start(&decoder->child, how.path, &arguments, files);
    (void)close(files.standard_output);
    (void)close(files.output);
    return started;
}

bool decoder_time(decoder *decoder, double *time)
{
    footage *footage = decoder->footage;
    for (char line[256]; fgets(line, sizeof line, decoder->times);) {
        if (strncmp(line, "#sar 0:", strlen("#sar 0:")) == 0)
            footage->aspect = ratio_in(line + strlen("#sar 0:"));
        /* The stream, when the frame is decoded, and when it is shown. */
        const char *comma = strncmp(line, "0,", 2) == 0 ? strchr(line + 2, ',') : NULL;
        if (comma) {
            *time =
                strtod(comma + 1, NULL) * (double)footage->tick.top / (double)footage->tick.bottom;
            return true;
        }
    }
    return report_error(decoder->child.name, "ffmpeg gave a frame without its time");
}

bool decoder_end(decoder *decoder, warner *warn)
{
    bool stopped = decoder->child.process && (feof(decoder->frames) || feof(decoder->times));
    FILE *pipes[] = {decoder->frames, decoder->times};
    for (int i = 0; i < 2; i++)
        if (pipes[i])
            (void)fclose(pipes[i]);
    decoder->frames = decoder->times = NULL;
    if (stopped)
        return child_finish(&decoder->child, decoder->footage->container->damage, warn);
    child_kill(&decoder->child);
    return true;
}
