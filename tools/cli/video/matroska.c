#include "tools/cli/video/matroska.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

enum element {
    HEADER = 0x1A45DFA3,
    DOCUMENT_TYPE = 0x4282,
    SEGMENT = 0x18538067,
    INFO = 0x1549A966,
    TIME_SCALE = 0x2AD7B1,
    TRACKS = 0x1654AE6B,
    TRACK = 0xAE,
    TRACK_NUMBER = 0xD7,
    TRACK_TYPE = 0x83,
    CODEC = 0x86,
    FRAME_DURATION = 0x23E383,
    VIDEO = 0xE0,
    WIDTH = 0xB0,
    HEIGHT = 0xBA,
    PIXEL_FORMAT = 0x2EB524,
    COLOUR = 0x55B0,
    LIGHT_LEVELS = 0x55BC, /* The first of two. */
    DISPLAY = 0x55D0,
    DISPLAY_VALUES = 0x55D1, /* The first of ten. */
    CLUSTER = 0x1F43B675,
    TIME = 0xE7,
    GROUP = 0xA0,
    BLOCK = 0xA1,
    DURATION = 0x9B
};

#define UNKNOWN_SIZE (((uint64_t)1 << 56) - 1)

/* Every size and number gets eight bytes. */
#define NUMBER_SIZE 8

static int id_size(enum element id)
{
    return 4 - __builtin_clz(id) / 8;
}

static uint64_t element_size(enum element id, uint64_t content)
{
    return (uint64_t)id_size(id) + NUMBER_SIZE + content;
}

static void put_big_endian(FILE *out, uint64_t value, int count)
{
    while (count-- > 0)
        (void)fputc((uint8_t)(value >> 8 * count), out);
}

static void begin(FILE *out, enum element id, uint64_t content)
{
    put_big_endian(out, id, id_size(id));
    put_big_endian(out, (uint64_t)1 << 56 | content, NUMBER_SIZE);
}

static void put_number(FILE *out, enum element id, int64_t number)
{
    begin(out, id, NUMBER_SIZE);
    put_big_endian(out, (uint64_t)number, NUMBER_SIZE);
}

static void put_text(FILE *out, enum element id, const char *text)
{
    begin(out, id, strlen(text));
    (void)fputs(text, out);
}

static uint64_t display_size(void)
{
    return CONTENT_PEAK * element_size(DISPLAY_VALUES, NUMBER_SIZE);
}

static uint64_t colour_size(void)
{
    return element_size(DISPLAY, display_size()) + 2 * element_size(LIGHT_LEVELS, NUMBER_SIZE);
}

/* ffmpeg takes zeros for values that are not known. */
static void put_colour(FILE *out, const double value[MASTERING_VALUES])
{
    begin(out, COLOUR, colour_size());
    begin(out, DISPLAY, display_size());
    for (int i = 0; i < CONTENT_PEAK; i++) {
        int64_t bits;
        memcpy(&bits, &value[i], sizeof bits);
        put_number(out, (enum element)(DISPLAY_VALUES + i), bits);
    }
    for (int i = 0; i < 2; i++)
        put_number(out, (enum element)(LIGHT_LEVELS + i), llrint(value[CONTENT_PEAK + i]));
}

void matroska_put_header(FILE *out, int32_t width, int32_t height, const char *pixels,
                         int64_t frame_duration, const mastering *mastering)
{
    const char *type = "matroska", *codec = "V_UNCOMPRESSED";
    bool has_colour = mastering->value[DISPLAY_PEAK] > 0 || mastering->value[CONTENT_PEAK] > 0;
    uint64_t video = (has_colour ? element_size(COLOUR, colour_size()) : 0) +
                     element_size(WIDTH, NUMBER_SIZE) + element_size(HEIGHT, NUMBER_SIZE) +
                     element_size(PIXEL_FORMAT, strlen(pixels));
    uint64_t track = element_size(TRACK_NUMBER, NUMBER_SIZE) +
                     element_size(TRACK_TYPE, NUMBER_SIZE) + element_size(CODEC, strlen(codec)) +
                     element_size(FRAME_DURATION, NUMBER_SIZE) + element_size(VIDEO, video);
    begin(out, HEADER, element_size(DOCUMENT_TYPE, strlen(type)));
    put_text(out, DOCUMENT_TYPE, type);
    begin(out, SEGMENT, UNKNOWN_SIZE);
    begin(out, INFO, element_size(TIME_SCALE, NUMBER_SIZE));
    put_number(out, TIME_SCALE, 1);
    begin(out, TRACKS, element_size(TRACK, track));
    begin(out, TRACK, track);
    put_number(out, TRACK_NUMBER, 1);
    put_number(out, TRACK_TYPE, 1);
    put_text(out, CODEC, codec);
    put_number(out, FRAME_DURATION, frame_duration);
    begin(out, VIDEO, video);
    put_number(out, WIDTH, width);
    put_number(out, HEIGHT, height);
    put_text(out, PIXEL_FORMAT, pixels);
    if (has_colour)
        put_colour(out, mastering->value);
}

void matroska_put_frame(FILE *out, int64_t time, int64_t duration, const void *bytes, size_t size)
{
    /* Of track 1, at the cluster's own time. */
    static const uint8_t head[] = {0x81, 0, 0, 0};
    uint64_t group = element_size(DURATION, NUMBER_SIZE) + element_size(BLOCK, sizeof head + size);
    begin(out, CLUSTER, element_size(TIME, NUMBER_SIZE) + element_size(GROUP, group));
    put_number(out, TIME, time);
    begin(out, GROUP, group);
    put_number(out, DURATION, duration);
    begin(out, BLOCK, sizeof head + size);
    (void)fwrite(head, 1, sizeof head, out);
    (void)fwrite(bytes, 1, size, out);
}
