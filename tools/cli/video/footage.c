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

void footage_set_matrix(footage *footage, pxw_matrix matrix)
{
    footage->matrix_name[0] = '\0';
    settle_matrix(footage, matrix);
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

double footage_last_duration(const footage *footage)
{
    return footage->last_duration > 0 ? footage->last_duration
                                      : (double)footage->rate.bottom / (double)footage->rate.top;
}

bool footage_is_hdr(const footage *footage)
{
    return has_word("smpte2084 arib-std-b67", footage->transfer);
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
    footage_set_matrix(&footage, matrix_or_usual(matrix, rows));
    return footage;
}

footage footage_of_animation(const pxw_clip *clip, double first_duration)
{
    footage footage = footage_of_stills(fmax(1 / first_duration, MIN_FPS));
    footage.is_animation = true;
    footage.plays = clip->plays;
    footage.frames = clip->count;
    footage.last_duration = clip->last_duration;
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
    double seconds, first_shown, last_shown, last_duration;
    extent first, last;
} tally;

static void count_packet(tally *tally, const char *line)
{
    /* An edit list drops those with a D. */
    const char *flags = after(line, "|flags=");
    if (!memchr(flags, 'D', strcspn(flags, "|"))) {
        double shown = strtod(after(line, "|pts_time="), NULL);
        double duration = strtod(after(line, "|duration_time="), NULL);
        if (!tally->frames || shown < tally->first_shown)
            tally->first_shown = shown;
        if (!tally->frames || shown >= tally->last_shown) {
            tally->last_shown = shown;
            tally->last_duration = duration;
        }
        tally->frames++;
        tally->seconds += duration;
    }
    extent packet = {number_after(line, "|pos="), number_after(line, "|size=")};
    tally->first = tally->first.size ? tally->first : packet;
    tally->last = packet.at > tally->last.at ? packet : tally->last;
}

/* In MP4 a duration goes with the order of decoding, so the last frame has what the others leave.
 */
static double last_duration(const footage *footage, const tally *tally)
{
    double left = tally->seconds - (tally->last_shown - tally->first_shown);
    return footage->container->has_index && left > 0 ? left : tally->last_duration;
}

static void take_fields_and_alpha(footage *footage, const char *line)
{
    video_word order;
    take_word(order, line, "|field_order=");
    footage->first_field = has_word("tt tb", order)   ? "tff"
                           : has_word("bb bt", order) ? "bff"
                                                      : NULL;
    if (strcasestr(line, "|tag:alpha_mode=1") && has_word("vp8 vp9", footage->codec)) {
        footage->alpha_decoder = strcmp(footage->codec, "vp8") == 0 ? "libvpx" : "libvpx-vp9";
        (void)snprintf(footage->pixels, sizeof(video_word), "yuva420p");
    }
}

static void take_track(track *track, const char *line)
{
    track->kind = strstr(line, "|codec_type=audio")      ? SOUND
                  : strstr(line, "|codec_type=subtitle") ? SUBTITLES
                                                         : NO_TRACK;
    take_word(track->codec, line, "|codec_name=");
    take_word(track->language, line, "|tag:language=");
}

static void take_video(footage *footage, const char *line, const tally *tally, pxw_matrix matrix)
{
    footage->frames = tally->frames;
    footage->last_duration = last_duration(footage, tally);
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
    take_fields_and_alpha(footage, line);
    /* A GIF has the colours of stills, and no rate for ffprobe to find. */
    if (footage->container == container_named("gif")) {
        footage->is_animation = true;
        footage->rate =
            ratio_of_rate(fmin(fmax((double)tally->frames / tally->seconds, MIN_FPS), MAX_FPS));
        return;
    }
    take_word(footage->primaries, line, "|color_primaries=");
    take_word(footage->transfer, line, "|color_transfer=");
    take_word(footage->matrix_name, line, "|color_space=");
    footage->full_range = strstr(line, "|color_range=pc");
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
        /* Some of its profiles are not tagged as HDR. */
        if (!packet && strstr(line, "side_data_type=DOVI"))
            footage->mastering.dynamic = "Dolby Vision";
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
            take_track(&footage->tracks[index], line);
        }
    }
    return footage->frames > 0 && footage->tick.top;
}

static FILE *ask_ffprobe(child *child, const footage *footage, const char *path,
                         const char *question)
{
    arguments arguments = {0};
    arguments_add(&arguments, "ffprobe -v error -protocol_whitelist file %s -f %s " CHILD_INPUT,
                  question, footage->container->demuxer);
    return child_listing(child, path, &arguments, footage->file);
}

static bool probe(footage *footage, const char *path, pxw_matrix matrix)
{
    child child;
    FILE *listing = ask_ffprobe(
        &child, footage, path,
        "-of compact -show_entries packet=stream_index,pts_time,duration_time,size,pos,flags:"
        "stream=index,codec_name,codec_type,width,height,pix_fmt,color_space,color_transfer,"
        "color_primaries,color_range,field_order,r_frame_rate,avg_frame_rate,time_base:"
        "stream_disposition=attached_pic:stream_tags=language,alpha_mode:format_tags:"
        "stream_side_data=side_data_type");
    if (!listing)
        return false;
    bool has_video = footage_parse(footage, listing, matrix);
    (void)fclose(listing);
    return child_finish(&child, footage->container->damage, NULL) &&
           (has_video || report_error(path, "it holds no frames of video"));
}

/* Mastering data may be with the stream or with the frame. The stream's order of fields is wrong
 * for H.264 in MP4, and missing for DV. */
bool footage_probe_first_frame(footage *footage, const char *path)
{
    if (!footage_is_hdr(footage) && !footage->first_field && strcmp(footage->codec, "dvvideo") != 0)
        return true;
    char question[128];
    (void)snprintf(
        question, sizeof question,
        "-nofind_stream_info -select_streams %d -read_intervals %%+#1 -show_frames -show_streams",
        footage->stream);
    child child;
    FILE *listing = ask_ffprobe(&child, footage, path, question);
    if (!listing)
        return false;
    bool interlaced = false;
    for (char line[256]; fgets(line, sizeof line, listing);) {
        mastering_take(&footage->mastering, line);
        interlaced |= strcmp(line, "interlaced_frame=1\n") == 0;
        if (interlaced && *after(line, "top_field_first="))
            footage->first_field = number_after(line, "=") ? "tff" : "bff";
    }
    (void)fclose(listing);
    return child_finish(&child, NULL, NULL);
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

bool footage_fits(const footage *footage, const char *path, int64_t max_pixels)
{
    return (double)footage->width * (double)footage->height <= (double)max_pixels ||
           report_error(path, "%lldx%lld is more than the %lld pixels that --max-pixels allows",
                        (long long)footage->width, (long long)footage->height,
                        (long long)max_pixels);
}

void footage_close(footage *footage)
{
    if (footage->container)
        (void)close(footage->file);
}
