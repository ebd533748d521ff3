/* The fields are those of ITU-T H.265, 7.3. */
#include "io/formats/heif/hevc_headers.h"

enum {
    LAST_SLICE_TYPE = 31,
    VIDEO_SET,
    SEQUENCE_SET,
    PICTURE_SET
};

#define MAX_NUMBER_BITS 20 /* libde265 reads no longer ones. */
#define MAX_SUB_LAYERS 7
#define LENGTH_SIZE_OFFSET 21 /* In the configuration. */

typedef struct bits {
    span bytes; /* Its overrun also stands for a value that is out of range. */
    unsigned byte, left, zeros;
} bits;

static unsigned take_bit(bits *from)
{
    if (from->left == 0) {
        from->byte = (unsigned)take(&from->bytes, 1);
        /* A 3 is put behind two zeros, so that no data looks like the start of a unit. */
        if (from->zeros >= 2 && from->byte == 3) {
            from->byte = (unsigned)take(&from->bytes, 1);
            from->zeros = 0;
        }
        from->zeros = from->byte ? 0 : from->zeros + 1;
        from->left = 8;
    }
    return from->byte >> --from->left & 1;
}

static unsigned take_bits(bits *from, unsigned count)
{
    unsigned value = 0;
    while (count-- > 0)
        value = value << 1 | take_bit(from);
    return value;
}

static void require(bits *from, bool holds)
{
    from->bytes.overrun |= !holds;
}

/* An Exp-Golomb code, which gives 0 if it is above `most`. */
static unsigned take_number(bits *from, unsigned most)
{
    unsigned length = 0;
    while (length <= MAX_NUMBER_BITS && !take_bit(from))
        length++;
    unsigned value = (1U << length) - 1 + take_bits(from, length);
    require(from, length <= MAX_NUMBER_BITS && value <= most);
    return from->bytes.overrun ? 0 : value;
}

static void skip_numbers(bits *from, unsigned count)
{
    while (count-- > 0)
        take_number(from, UINT32_MAX);
}

static void skip_profiles(bits *from, unsigned sub_layers)
{
    const unsigned profile_size = 88, level_size = 8;
    unsigned size = 0;
    take_bits(from, profile_size + level_size);
    for (unsigned i = 0; sub_layers > 1 && i < 8; i++) {
        unsigned has = take_bits(from, 2);
        size += i + 1 < sub_layers ? (has >> 1) * profile_size + (has & 1) * level_size : 0;
    }
    take_bits(from, size);
}

/* Returns the coded size. What is `shown` of it may be less. */
static extent check_size(bits *from, extent stated, extent *shown)
{
    unsigned chroma = take_number(from, 3), crop[4] = {0};
    require(from, chroma < 3 || !take_bit(from)); /* Colour planes that are coded apart. */
    int32_t width = (int32_t)take_number(from, (unsigned)stated.width + CODED_MARGIN);
    int32_t height = (int32_t)take_number(from, (unsigned)stated.height + CODED_MARGIN);
    if (take_bit(from))
        for (int side = 0; side < 4; side++)
            crop[side] = take_number(from, UINT32_MAX);
    *shown = (extent){width - (int32_t)((crop[0] + crop[1]) << (chroma == 1 || chroma == 2)),
                      height - (int32_t)((crop[2] + crop[3]) << (chroma == 1))};
    require(from, shown->width > 0 && shown->height > 0);
    return (extent){width, height};
}

/* All of these sizes are logarithms. */
static void check_blocks(bits *from, extent size)
{
    unsigned least = 3 + take_number(from, 3), most = least + take_number(from, 6 - least);
    unsigned least_transform = 2 + take_number(from, least - 3);
    take_number(from, (most < 5 ? most : 5) - least_transform);
    for (int depth = 0; depth < 2; depth++)
        take_number(from, most - least_transform);
    require(from, most >= 4 && (size.width | size.height) % (1 << least) == 0);
}

/* Returns the size that is shown. */
static extent check_sequence_set(bits *from, extent stated)
{
    unsigned sub_layers = (take_bits(from, 8) >> 1 & 7) + 1;
    require(from, sub_layers <= MAX_SUB_LAYERS);
    skip_profiles(from, sub_layers);
    skip_numbers(from, 1); /* Its ID. */
    extent shown, size = check_size(from, stated, &shown);
    skip_numbers(from, 3); /* The bits of samples, and of a picture's number. */
    skip_numbers(from, 3 * (take_bit(from) ? sub_layers : 1));
    check_blocks(from, size);
    return shown;
}

hevc_unit hevc_check(span unit, extent size)
{
    bits from = {.bytes = unit};
    unsigned type = take_bits(&from, 7) & 63, layer = take_bits(&from, 9) >> 3;
    hevc_unit kind = HEVC_PARAMETERS;
    if (layer > 0 || type > PICTURE_SET)
        kind = HEVC_NEEDLESS;
    else if (type <= LAST_SLICE_TYPE)
        kind = take_bit(&from) ? HEVC_FIRST_SLICE : HEVC_LATER_SLICE;
    else if (type == SEQUENCE_SET)
        check_sequence_set(&from, size);
    return from.bytes.overrun ? HEVC_DAMAGED : kind;
}

hevc_stream hevc_stream_of(const coded_picture *picture)
{
    hevc_stream stream = {.header = picture->configuration, .data = picture->data};
    take_span(&stream.header, LENGTH_SIZE_OFFSET);
    stream.length_size = (size_t)(take(&stream.header, 1) & 3) + 1;
    stream.lists_left = (unsigned)take(&stream.header, 1);
    return stream;
}

bool hevc_next_unit(hevc_stream *stream, span *unit)
{
    for (; stream->units_left == 0 && stream->lists_left > 0; stream->lists_left--)
        stream->units_left = (uint16_t)take(&stream->header, 3);
    bool in_header = stream->units_left > 0;
    span *from = in_header ? &stream->header : &stream->data;
    if (from->size == 0)
        return false;
    stream->units_left -= in_header;
    *unit = take_span(from, take(from, in_header ? 2 : stream->length_size));
    return true;
}

extent hevc_size(const coded_picture *picture)
{
    hevc_stream stream = hevc_stream_of(picture);
    for (bits from = {0}; hevc_next_unit(&stream, &from.bytes); from = (bits){0})
        if (take_bits(&from, 16) >> 3 == SEQUENCE_SET << 6) /* Of the first layer. */
            return check_sequence_set(&from, (extent){INT32_MAX, INT32_MAX});
    return (extent){0};
}
