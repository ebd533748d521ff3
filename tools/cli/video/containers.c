#include "tools/cli/video/containers.h"

#include "tools/cli/report/messages.h"
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

/* As av_image_check_size() has it. */
#define FRAME_MARGIN 128
#define MAX_FRAME_AREA (INT32_MAX / 8)

static uint64_t number_at(const uint8_t *bytes, int count, int step)
{
    uint64_t number = 0;
    for (int i = 0; i < count; i++)
        number = number << 8 | bytes[i * step];
    return number;
}

static uint64_t size_of(int file)
{
    struct stat found;
    return fstat(file, &found) == 0 ? (uint64_t)found.st_size : 0;
}

/* Only a box of a kind that matters counts, since phones append data of their own. */
static bool ends_in_a_box(int file)
{
    uint8_t head[16] = {0};
    uint64_t end = size_of(file);
    for (uint64_t at = 0, size; pread(file, head, sizeof head, (off_t)at) >= 8; at += size) {
        size = number_at(head, 4, 1) == 1 ? number_at(head + 8, 8, 1) : number_at(head, 4, 1);
        if (size < 8 || size > end - at)
            return size >= 8 && (!memcmp(head + 4, "mdat", 4) || !memcmp(head + 4, "moo", 3));
    }
    return false;
}

/* A chunk that was written to a pipe has no size. Zeros in place of a chunk's name pad a cut. */
static bool ends_in_a_chunk(int file)
{
    uint8_t head[8];
    uint64_t end = size_of(file), riff_end = 0;
    for (uint64_t at = 0; pread(file, head, sizeof head, (off_t)at) == sizeof head;) {
        uint64_t size = number_at(head + 7, 4, -1);
        if (at >= riff_end && (memcmp(head, "RIFF", 4) != 0 || size == UINT32_MAX))
            return false;
        if (at >= riff_end)
            riff_end = at + sizeof head + size;
        if (riff_end > end || number_at(head, 4, 1) == 0)
            return true;
        /* These two hold a kind, and then chunks. */
        bool is_list = !memcmp(head, "RIFF", 4) || !memcmp(head, "LIST", 4);
        at += sizeof head + (is_list ? 4 : size + size % 2);
    }
    return false;
}

/* The file is a header and a segment. Each has a name of four bytes, and then a size whose first
 * set bit tells its length. A size of all ones is not known, as when it was written to a pipe. */
static bool ends_in_a_segment(int file)
{
    uint64_t at = 0;
    for (int element = 0; element < 2; element++) {
        uint8_t head[12];
        if (pread(file, head, sizeof head, (off_t)at) != sizeof head)
            return true;
        int length = head[4] ? __builtin_clz(head[4]) - 23 : 8;
        uint64_t ones = (UINT64_C(1) << 7 * length) - 1,
                 size = number_at(head + 4, length, 1) & ones;
        if (size == ones)
            return false;
        at += 4 + (uint64_t)length + size;
    }
    return at > size_of(file);
}

#define H264 .usual_codec = "h264", .hdr_codec = "hevc", .max_side = 16384
#define TIMED_TEXT .subtitles = "mov_text", .subtitle_codec = "mov_text"
#define BOXES .demuxer = "mov", .is_cut = ends_in_a_box, .has_index = true
#define MATROSKA                                                                                   \
    .called = "Matroska or WebM video", .demuxer = "matroska", .is_cut = ends_in_a_segment,        \
    .damage = "*matroska,webm @*", .ticks_per_second = 1000

const container containers[] = {
    {"mp4", "MP4 video", BOXES, .muxer = "mp4", H264, .codecs = "h264 hevc vp9", TIMED_TEXT,
     .sounds = "aac mp3", .sound_codec = "aac"},
    {"mov", "QuickTime video", BOXES, .muxer = "mov", H264, .codecs = "h264 hevc prores",
     .master_codec = "prores", TIMED_TEXT,
     .sounds = "aac mp3 alac pcm_s16le pcm_s16be pcm_s24le pcm_s24be", .sound_codec = "aac"},
    {"mkv", MATROSKA, .muxer = "matroska", H264, .codecs = "h264 hevc vp9 prores ffv1",
     .subtitles = "subrip ass webvtt dvd_subtitle dvb_subtitle hdmv_pgs_subtitle",
     .subtitle_codec = "srt", .sounds = "aac mp3 opus vorbis flac ac3 eac3 pcm_s16le pcm_s24le",
     .sound_codec = "aac"},
    {"webm", MATROSKA, .muxer = "webm", .codecs = "vp9", .usual_codec = "vp9", .hdr_codec = "vp9",
     .subtitles = "webvtt", .subtitle_codec = "webvtt", .max_side = 16384, .sounds = "opus vorbis",
     .sound_codec = "libopus"},
    {"gif", .demuxer = "gif", .muxer = "gif", .max_side = UINT16_MAX, .ticks_per_second = 100},
    {"avi", "AVI video", .demuxer = "avi", .is_cut = ends_in_a_chunk},
    {"ts", "MPEG-TS video", .demuxer = "mpegts"},
    {"mpg", "MPEG-PS video", .demuxer = "mpeg"},
    {0},
};

const container *container_named(const char *name)
{
    const container *container = containers;
    while (container->name && strcasecmp(container->name, name) != 0)
        container++;
    return container->name ? container : NULL;
}

const container *container_of_name(const container *found, const char *path)
{
    const char *dot = strrchr(path, '.');
    const container *named = dot ? container_named(dot + 1) : NULL;
    return named && strcmp(named->demuxer, found->demuxer) == 0 ? named : found;
}

bool container_holds(const container *container, const char *path, int32_t width, int32_t height)
{
    if (width > container->max_side || height > container->max_side)
        return report_error(path, "%dx%d is past %s's limit of %d pixels a side", width, height,
                            container->name, container->max_side);
    return ((int64_t)width + FRAME_MARGIN) * ((int64_t)height + FRAME_MARGIN) < MAX_FRAME_AREA ||
           report_error(path, "%dx%d is past ffmpeg's limit of about 264 megapixels a frame", width,
                        height);
}

const container *container_refused(const pxw_io *io)
{
    for (const container *container = containers; container->name; container++)
        if (container->called && strstr(pxw_io_error(io), container->called))
            return container;
    return NULL;
}
