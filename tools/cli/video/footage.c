#include "tools/cli/video/footage.h"

#include "tools/cli/video/child.h"
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define WORD_LETTERS "abcdefghijklmnopqrstuvwxyz0123456789_-"

static const struct {
    const char *name;
    pxw_matrix matrix;
} matrices[] = {{"bt709", PXW_BT709},
                {"smpte170m", PXW_BT601},
                {"bt470bg", PXW_BT601},
                {"bt2020nc", PXW_BT2020}};

/* By its name if that is one of ours, and else the one given. Returns whether it was. */
static bool settle_matrix(footage *footage, pxw_matrix otherwise)
{
    size_t count = sizeof matrices / sizeof *matrices, i = 0;
    while (i < count && strcmp(footage->matrix_name, matrices[i].name) != 0)
        i++;
    bool named = i < count;
    for (i = named ? i : 0; !named && i + 1 < count && matrices[i].matrix != otherwise;)
        i++;
    footage->matrix = matrices[i].matrix;
    (void)snprintf(footage->matrix_name, sizeof(video_word), "%s", matrices[i].name);
    return named;
}

bool has_word(const char *words, const char *word)
{
    for (size_t length; *words; words += length + (words[length] == ' ')) {
        length = strcspn(words, " ");
        if (length == strlen(word) && strncmp(words, word, length) == 0)
            return true;
    }
    return false;
}

void footage_set_srgb(footage *footage)
{
    (void)snprintf(footage->primaries, sizeof(video_word), "bt709");
    (void)snprintf(footage->transfer, sizeof(video_word), "bt709");
}

footage footage_of_stills(double fps)
{
    footage footage = {
        .rate = ratio_of_rate(fps), .aspect = {1, 1}, .matrix = PXW_BT709, .matrix_name = "bt709"};
    footage_set_srgb(&footage);
    return footage;
}

static const char *after(const char *line, const char *mark)
{
    const char *found = strstr(line, mark);
    return found ? found + strlen(mark) : "";
}

footage footage_of_clip(const pxw_clip *clip, int32_t rows, double fps, pxw_matrix matrix)
{
    footage footage = {.rate = clip->rate.top ? clip->rate : ratio_of_rate(fps),
                       .aspect = clip->aspect};
    settle_matrix(&footage, matrix_or_usual(matrix, rows));
    return footage;
}

/* It will be among ffmpeg's arguments, so it must stay one plain word. */
static void take_word(video_word word, const char *line, const char *mark)
{
    const char *text = after(line, mark);
    bool known = strncmp(text, "unknown", strlen("unknown")) != 0 &&
                 strncmp(text, "reserved", strlen("reserved")) != 0;
    (void)snprintf(word, sizeof(video_word), "%.*s", known ? (int)strspn(text, WORD_LETTERS) : 0,
                   text);
}

static int64_t number_after(const char *line, const char *mark)
{
    return strtoll(after(line, mark), NULL, 10);
}

/* What the packets of one stream add up to. */
typedef struct tally {
    size_t frames;
    double seconds, last_duration;
    extent first, last;
} tally;

static void count_packet(tally *tally, const char *line)
{
    /* An edit list drops those with a D. */
    const char *flags = after(line, "|flags=");
    tally->frames += !memchr(flags, 'D', strcspn(flags, "|"));
    tally->last_duration = strtod(after(line, "|duration_time="), NULL);
    tally->seconds += tally->last_duration;
    extent packet = {number_after(line, "|pos="), number_after(line, "|size=")};
    tally->first = tally->first.size ? tally->first : packet;
    tally->last = packet.at > tally->last.at ? packet : tally->last;
}

static void take_video(footage *footage, const char *line, const tally *tally, pxw_matrix matrix)
{
    footage->frames = tally->frames;
    footage->last_duration = tally->last_duration;
    footage->first = tally->first;
    footage->last = tally->last;
    take_word(footage->codec, line, "|codec_name=");
    footage->width = number_after(line, "|width=");
    footage->height = number_after(line, "|height=");
    footage->tick = ratio_in(after(line, "|time_base="));
    /* The first is a rate that has a place for every frame, so it can be far above their own. */
    ratio even = ratio_in(after(line, "|r_frame_rate=")),
          mean = ratio_in(after(line, "|avg_frame_rate="));
    bool plausible = even.top && (!mean.top || even.top * mean.bottom < 2 * mean.top * even.bottom);
    footage->rate = plausible ? even : mean.top ? mean : footage->rate;
    take_word(footage->pixels, line, "|pix_fmt=");
    /* A GIF has the colours of stills, and no rate for ffprobe to find. */
    if (footage->container == container_named("gif")) {
        footage->rate =
            ratio_of_rate(fmin(fmax((double)tally->frames / tally->seconds, MIN_FPS), MAX_FPS));
        return;
    }
    take_word(footage->primaries, line, "|color_primaries=");
    take_word(footage->transfer, line, "|color_transfer=");
    take_word(footage->matrix_name, line, "|color_space=");
    footage->tagged = footage->matrix_name[0];
    footage->other_matrix =
        !settle_matrix(footage,
                       footage->tagged ? PXW_BT709 : matrix_or_usual(matrix, footage->height)) &&
        footage->tagged;
}

/* The packets of all streams come first, and then the streams. */
bool footage_parse(footage *footage, FILE *listing, pxw_matrix matrix)
{
    tally tallies[MAX_STREAMS] = {0};
    footage->stream = -1;
    for (char line[1024]; fgets(line, sizeof line, listing);) {
        bool packet = strncmp(line, "packet|", strlen("packet|")) == 0;
        footage->has_vendor_tags |= !packet && strstr(line, "|tag:com.");
        if (!packet && strncmp(line, "stream|", strlen("stream|")) != 0)
            continue;
        int64_t index = number_after(line, "index=");
        if (index < 0 || index >= MAX_STREAMS)
            continue;
        if (packet) {
            count_packet(&tallies[index], line);
        } else if (footage->stream < 0 && strstr(line, "|codec_type=video") &&
                   !strstr(line, "attached_pic=1")) {
            footage->stream = (int)index;
            take_video(footage, line, &tallies[index], matrix);
        } else {
            take_word(footage->sounds[index], strstr(line, "|codec_type=audio") ? line : "",
                      "|codec_name=");
            take_word(footage->languages[index], line, "|tag:language=");
        }
    }
    return footage->frames > 0 && footage->tick.top;
}

static bool probe(footage *footage, const char *path, pxw_matrix matrix)
{
    arguments arguments = {0};
    arguments_add(
        &arguments,
        "ffprobe -v error -protocol_whitelist file -of compact -show_entries "
        "packet=stream_index,duration_time,size,pos,flags:stream=index,codec_name,codec_type,width,"
        "height,"
        "pix_fmt,color_space,color_transfer,color_primaries,r_frame_rate,avg_frame_rate,time_base:"
        "stream_disposition=attached_pic:stream_tags=language:format_tags -f %s " CHILD_INPUT,
        footage->container->demuxer);
    child child;
    child_files files = {.input = footage->file};
    FILE *listing = child_pipe(path, "r", &files.standard_output);
    if (!listing)
        return false;
    bool started = child_start(&child, path, &arguments, files);
    (void)close(files.standard_output);
    bool has_video = footage_parse(footage, listing, matrix);
    (void)fclose(listing);
    return started && child_finish(&child, footage->container->damage, NULL) &&
           (has_video || report_error(path, "it holds no frames of video"));
}

bool footage_open(footage *footage, const char *path, const container *container, pxw_matrix matrix)
{
    footage->container = container;
    footage->file = open(path, O_RDONLY | O_CLOEXEC);
    if (footage->file < 0)
        return report_error(path, "%s", strerror(errno));
    if (container->is_cut && container->is_cut(footage->file))
        return report_error(path, "the file ends early");
    return probe(footage, path, matrix) &&
           (!is_padded(footage->file, footage->codec, footage->first, footage->last) ||
            report_error(path, "the file ends early, and is padded with zeros"));
}

void footage_close(footage *footage)
{
    if (footage->container)
        (void)close(footage->file);
}
