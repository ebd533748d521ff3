#include "tools/cli/video/tracks.h"

#include <string.h>

#define TEXT_SUBTITLES "subrip ass ssa webvtt mov_text text"

/* ffmpeg names some codecs that it cannot decode. If the list fails, so will the encoder. */
static bool can_decode(const char *name, const char *codec)
{
    arguments arguments = {0};
    arguments_add(&arguments, "ffprobe -v error -codecs");
    child child;
    FILE *listing = *codec ? child_listing(&child, name, &arguments, 0) : NULL;
    if (!listing)
        return false;
    bool found = false;
    video_word flags, listed;
    for (char line[1024]; fgets(line, sizeof line, listing);)
        found |= sscanf(line, "%31s %31s", flags, listed) == 2 && flags[0] == 'D' &&
                 strcmp(listed, codec) == 0;
    (void)fclose(listing);
    return !child_finish(&child, NULL, NULL) || found;
}

/* ffmpeg's name for what writes it, or NULL with a warning. */
static const char *choose_coder(const encoding *how, const track *track)
{
    const container *container = how->container;
    const char *codec = *track->codec ? track->codec : "unknown";
    if (has_word(track->kind == SOUND ? container->sounds : container->subtitles, codec))
        return "copy";
    if (track->kind == SOUND && can_decode(how->name, track->codec))
        return container->sound_codec;
    if (track->kind == SUBTITLES && has_word(TEXT_SUBTITLES, codec))
        return container->subtitle_codec;
    if (track->kind == SOUND)
        how->warn(how->name, "a sound track (%s) is left out, since ffmpeg cannot decode it",
                  codec);
    else
        how->warn(how->name, SUBTITLES_ARE_LOST, codec, container->name);
    return NULL;
}

/* `place` is its number in the output. */
static void add_track(arguments *arguments, const encoding *how, int stream, int place,
                      const char *coder)
{
    const track *track = &how->footage.tracks[stream];
    arguments_add(arguments, " -map 1:%d -c:%d %s", stream, place, coder);
    /* A player picks a track by its language, which tells nothing personal. */
    if (how->keep_metadata)
        arguments_add(arguments, " -map_metadata:s:%d 1:s:%d", place, stream);
    else if (track->language[0])
        arguments_add(arguments, " -metadata:s:%d language=%s", place, track->language);
    /* Opus refuses any other, such as 5.1 with speakers at the sides. */
    if (track->kind == SOUND && strcmp(coder, "copy") != 0)
        arguments_add(arguments, " -filter:%d aformat=channel_layouts=7.1|5.1|stereo|mono", place);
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
                  how->footage.stream);
    for (size_t i = 0; i < sizeof stale / sizeof *stale; i++)
        arguments_add(arguments, " -metadata:s:v %s=", stale[i]);
}

void add_tracks(arguments *arguments, const encoding *how)
{
    const footage *footage = &how->footage;
    const char *coders[MAX_STREAMS];
    bool takes_any = footage->container && how->keep_metadata;
    for (int i = 0; i < MAX_STREAMS; i++) {
        coders[i] = footage->tracks[i].kind ? choose_coder(how, &footage->tracks[i]) : NULL;
        takes_any |= coders[i] != NULL;
    }
    if (takes_any) {
        arguments_add(arguments, " -protocol_whitelist file -f %s -i " CHILD_INPUT,
                      footage->container->demuxer);
        add_tags(arguments, how);
    }
    arguments_add(arguments, " -map 0:v");
    for (int i = 0, place = 1; i < MAX_STREAMS; i++)
        if (coders[i])
            add_track(arguments, how, i, place++, coders[i]);
}
