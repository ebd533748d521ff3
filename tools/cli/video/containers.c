#include "tools/cli/video/containers.h"

#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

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

/* A chunk that was written to a pipe has no size. */
static bool ends_in_a_chunk(int file)
{
    uint8_t head[8];
    uint64_t end = size_of(file);
    for (uint64_t at = 0, size;
         pread(file, head, sizeof head, (off_t)at) == sizeof head && !memcmp(head, "RIFF", 4);
         at += 8 + size) {
        size = number_at(head + 7, 4, -1);
        if (at + 8 + size > end)
            return size != UINT32_MAX;
    }
    return false;
}

#define H264 .codec = "-c:v libx264 -preset veryfast -crf", .worst = 51, .best = 12
#define BOXES .demuxer = "mov", .is_cut = ends_in_a_box, .has_index = true
#define MATROSKA                                                                                   \
    .called = "Matroska or WebM video", .demuxer = "matroska", .damage = "*matroska,webm @*",      \
    .ticks_per_second = 1000

const container containers[] = {
    {"mp4", "MP4 video", BOXES, .muxer = "mp4", H264, .sounds = "aac mp3", .sound_codec = "aac"},
    {"mov", "QuickTime video", BOXES, .muxer = "mov", H264,
     .sounds = "aac mp3 alac pcm_s16le pcm_s16be pcm_s24le pcm_s24be", .sound_codec = "aac"},
    {"mkv", MATROSKA, .muxer = "matroska", H264,
     .sounds = "aac mp3 opus vorbis flac ac3 eac3 pcm_s16le pcm_s24le", .sound_codec = "aac"},
    {"webm", MATROSKA, .muxer = "webm",
     .codec = "-c:v libvpx-vp9 -row-mt 1 -cpu-used 4 -b:v 0 -crf", .worst = 63, .best = 20,
     .sounds = "opus vorbis", .sound_codec = "libopus"},
    {"gif", .demuxer = "gif", .muxer = "gif", .worst = 4, .best = 256, .ticks_per_second = 100},
    {"avi", "AVI video", .demuxer = "avi", .is_cut = ends_in_a_chunk},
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

const container *container_refused(const pxw_io *io)
{
    for (const container *container = containers; container->name; container++)
        if (container->called && strstr(pxw_io_error(io), container->called))
            return container;
    return NULL;
}
