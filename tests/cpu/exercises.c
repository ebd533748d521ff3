#include "tests/cpu/exercises.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

/* An image some bytes past the start of a cache line, with a margin that belongs to its digest. */
typedef struct sheet {
    pxw_image view;
    uint64_t *memory;
    size_t words;
} sheet;

typedef enum filling {
    ANY_BITS,    /* With NaNs, infinities and denormals among floats. */
    FEW_VALUES,  /* Many equal keys, and many that differ in their last bits only. */
    MOSTLY_DARK, /* The same, with a rare sample that stretches the range of keys. */
    FILLINGS
} filling;

static uint64_t mix(uint64_t value)
{
    value = (value ^ value >> 31) * 0x9E3779B97F4A7C15U;
    return value ^ value >> 29;
}

static void must(pxw_context *context, pxw_status status)
{
    if (status != PXW_OK)
        errx(EXIT_FAILURE, "%s", pxw_error(context));
}

static sheet sheet_make(int32_t width, int32_t height, pxw_order order, pxw_type type, bool planar,
                        size_t offset, filling filling)
{
    size_t slots = order <= PXW_RGBA ? (size_t)order : 4;
    size_t lines = (size_t)width * (size_t)height * slots * pxw_type_size(type) / 64 + 2;
    sheet sheet = {.memory = aligned_alloc(64, 64 * lines), .words = 8 * lines};
    if (!sheet.memory)
        errx(EXIT_FAILURE, "out of memory");
    uint64_t low_bits = type == PXW_U8 ? 0x0303030303030303 : 0x0001001300010013;
    for (size_t i = 0; i < sheet.words; i++) {
        uint64_t bits = mix(mix(i + 1) + (uint64_t)width);
        bool any = filling == ANY_BITS || (filling == MOSTLY_DARK && bits >> 56 == 0);
        sheet.memory[i] = any ? mix(bits) : (bits & low_bits) | 0x3820382038203820;
    }
    sheet.view = (planar ? pxw_view_planar : pxw_view_interleaved)(
        (char *)sheet.memory + offset, width, height, 0, order, type, PXW_HOST);
    return sheet;
}

static uint64_t digest_and_free(sheet sheet)
{
    uint64_t digest = 0;
    for (size_t i = 0; i < sheet.words; i++)
        digest = mix(digest + sheet.memory[i]);
    free(sheet.memory);
    return digest;
}

/* Takes the next choice among `count` out of a variant's number. */
static int choose(int *variant, int count)
{
    int choice = *variant % count;
    *variant /= count;
    return choice;
}

static pxw_type choose_type(int *variant)
{
    return (pxw_type)(PXW_U8 + choose(variant, 4));
}

static uint64_t scale(pxw_context *context, sheet from, sheet to, double gain)
{
    pxw_scale_params params;
    pxw_scale_params_init(&params, sizeof params);
    params.gain[0] = gain;
    params.gain[1] = 1 / gain;
    params.offset[1] = gain == 1 ? 0 : -0.25;
    must(context, pxw_scale(context, &from.view, &to.view, &params));
    return digest_and_free(from) + digest_and_free(to);
}

/* Every 16-bit pattern, as a sample or as the top half of a float with and without a tie below. */
static uint64_t every_sample(pxw_context *context, int variant)
{
    static const double gains[] = {1, 0.5, -1.7, 1e-39, 1e33};
    pxw_type from_type = choose_type(&variant), to_type = choose_type(&variant);
    sheet from = sheet_make(65536, 3, PXW_GRAY, from_type, true, 0, ANY_BITS);
    for (uint32_t i = 0; i < 2 * 65536 && from_type != PXW_U8; i++) {
        uint32_t bits = from_type == PXW_F32 ? i << 16 | i >> 16 << 12 : i;
        memcpy((char *)from.memory + i * pxw_type_size(from_type), &bits, pxw_type_size(from_type));
    }
    return scale(context, from, sheet_make(65536, 3, PXW_GRAY, to_type, true, 0, ANY_BITS),
                 gains[variant]);
}

/* Results this large are written past the cache, wherever they start. */
static uint64_t streamed(pxw_context *context, int variant)
{
    static const pxw_type types[] = {PXW_U8, PXW_F16, PXW_F32};
    bool from_planes = choose(&variant, 2), to_planes = choose(&variant, 2);
    double gain = choose(&variant, 2) ? 1.3 : 1;
    pxw_type type = types[choose(&variant, COUNT(types))];
    pxw_order order = variant ? PXW_RGBA : PXW_RGB;
    int32_t height = (order == PXW_RGB ? 2752 : 2112) / (int32_t)pxw_type_size(type);
    return scale(context, sheet_make(2051, height, order, type, from_planes, 5, ANY_BITS),
                 sheet_make(2051, height, order, type, to_planes, 20, ANY_BITS), gain);
}

/* The same for shuffles and tables, in rows that each begin elsewhere in a cache line. */
static uint64_t streamed_bytes(pxw_context *context, int variant)
{
    static const pxw_order orders[] = {PXW_RGB, PXW_BGRA};
    sheet from = sheet_make(2051, 2752, orders[choose(&variant, 2)], PXW_U8, false, 5, ANY_BITS);
    sheet to = sheet_make(2051, 2752, orders[choose(&variant, 2)], PXW_U8, false, 20, ANY_BITS);
    pxw_scale_params params;
    pxw_scale_params_init(&params, sizeof params);
    params.from_srgb = params.to_srgb = variant == 0;
    for (int c = 0; c < 3 && variant == 0; c++)
        params.gain[c] = 1.5;
    for (pxw_channel *c = from.view.channel; c < from.view.channel + 4 && variant == 1; c++) {
        c->data = c->data ? (char *)c->data + (from.view.width - 1) * c->pixel_stride : NULL;
        c->pixel_stride = -c->pixel_stride;
    }
    must(context, pxw_scale(context, &from.view, &to.view, &params));
    return digest_and_free(from) + digest_and_free(to);
}

/* To and from YUV, whose rows end with less than a vector. */
static uint64_t video(pxw_context *context, int variant)
{
    pxw_yuv_layout layout = choose(&variant, 2) ? PXW_NV12 : PXW_I422;
    int32_t width = variant < 2 ? 1001 + 49 * variant : 2050, height = variant < 2 ? 7 : 2752;
    sheet colours = sheet_make(width, height, PXW_RGB, PXW_U8, false, 16, ANY_BITS);
    sheet frame = sheet_make(width + 1, height, PXW_GRAY_ALPHA, PXW_U8, false, 0, ANY_BITS);
    pxw_image yuv = pxw_view_yuv((void *[3]){frame.memory}, NULL, width, height, layout, 0,
                                 PXW_BT709, PXW_HOST);
    must(context, pxw_convert(context, &yuv, &colours.view));
    must(context, pxw_convert(context, &colours.view, &yuv));
    return digest_and_free(colours) + digest_and_free(frame);
}

static uint64_t sort(pxw_context *context, int32_t width, int32_t height,
                     const pxw_sort_params *params, int variant)
{
    static const struct {
        pxw_order order;
        pxw_type type;
    } formats[] = {{PXW_RGB, PXW_U8},
                   {PXW_RGBA, PXW_F32},
                   {PXW_GRAY, PXW_U16},
                   {PXW_BGRX, PXW_U16},
                   {PXW_GRAY, PXW_F32}};
    int format = choose(&variant, COUNT(formats));
    sheet image = sheet_make(width, height, formats[format].order, formats[format].type, false, 0,
                             (filling)(variant % FILLINGS));
    must(context, pxw_sort(context, &image.view, &image.view, params));
    return digest_and_free(image);
}

enum {
    CONTENTS = 5 * FILLINGS
};

static pxw_sort_params along(pxw_along along, double degrees)
{
    pxw_sort_params params;
    pxw_sort_params_init(&params, sizeof params);
    params.along = along;
    params.degrees = degrees;
    return params;
}

/* Either side of where one method, or one shape of the network, gives way to the next. */
static const int32_t lengths[] = {2,    15,   17,   32,    33,    64,   65,   129,
                                  256,  257,  513,  769,   1025,  1537, 2049, 2817,
                                  4096, 4097, 8193, 12288, 65536, 65537};

static uint64_t row_lengths(pxw_context *context, int variant)
{
    int32_t length = lengths[choose(&variant, COUNT(lengths))];
    pxw_sort_params params = along(PXW_ALONG_ROWS, 0);
    return sort(context, length, 2 + 8192 / length, &params, variant);
}

static uint64_t every_key(pxw_context *context, int variant)
{
    pxw_sort_params params = along(PXW_ALONG_ROWS, 0);
    params.key = (pxw_key)choose(&variant, PXW_KEY_ALPHA + 1);
    pxw_type type = choose_type(&variant);
    pxw_order order = choose(&variant, 2) ? PXW_RGBA : PXW_GRAY_ALPHA;
    params.descending = variant;
    params.nan = variant ? PXW_NAN_FIRST : PXW_NAN_LAST;
    sheet image = sheet_make(1001, 9, order, type, true, 1, ANY_BITS);
    must(context, pxw_sort(context, &image.view, &image.view, &params));
    return digest_and_free(image);
}

static void divide_into_spans(pxw_sort_params *params, bool short_ones)
{
    params->threshold = true;
    params->low = short_ones ? 0.2 : 0;
    params->high = 0.9;
    params->edges = short_ones ? 0.5 : 2;
    params->length = short_ones ? 300 : 150000;
    params->jitter = 1;
    params->skip = 0.1;
}

static const double angles[] = {30, 160, 180, 60, 270, 235};

static uint64_t slanted(pxw_context *context, int variant)
{
    pxw_sort_params params = along(PXW_ALONG_ANGLE, angles[choose(&variant, COUNT(angles))]);
    if (choose(&variant, 2))
        divide_into_spans(&params, true);
    return sort(context, 1101, 203, &params, variant);
}

/* Flow is traced in floats, and so could differ where nothing else does. */
static uint64_t looks(pxw_context *context, int variant)
{
    static const int32_t grains[] = {2, 3, 7};
    pxw_sort_params params = along(choose(&variant, 2) ? PXW_ALONG_FLOW : PXW_ALONG_ROWS, 0);
    params.grain = grains[variant % COUNT(grains)];
    params.mix = 0.7;
    divide_into_spans(&params, true);
    return sort(context, 1101, 53, &params, variant);
}

/* Large enough for several threads, and for buckets that they part together. */
static uint64_t whole_image(pxw_context *context, int variant)
{
    pxw_sort_params params = along(PXW_ALONG_IMAGE, 0);
    int spans = choose(&variant, 3);
    if (spans > 0)
        divide_into_spans(&params, spans == 1);
    return sort(context, 1201, 701, &params, variant);
}

static uint64_t bytes(pxw_context *context, int variant)
{
    static const double headings[] = {0, 270, 30, 120, 200};
    int line = choose(&variant, COUNT(headings) + 1), spans = choose(&variant, 3);
    pxw_sort_params params =
        line < COUNT(headings) ? along(PXW_ALONG_ANGLE, headings[line]) : along(PXW_ALONG_IMAGE, 0);
    if (spans > 0)
        divide_into_spans(&params, true);
    params.skip = spans == 1 ? params.skip : 0;
    params.each_channel = choose(&variant, 2);
    params.descending = line % 2;
    sheet image = sheet_make(1201, line < COUNT(headings) ? 303 : 701,
                             params.each_channel ? PXW_RGBA : PXW_GRAY, PXW_U8, false, 1,
                             variant ? ANY_BITS : MOSTLY_DARK);
    must(context, pxw_sort(context, &image.view, &image.view, &params));
    return digest_and_free(image);
}

/* The fourth samples are part of the digest, and have to stay. */
static uint64_t three_of_four(pxw_context *context, int variant)
{
    pxw_type from_type = choose_type(&variant), to_type = choose_type(&variant);
    sheet from = sheet_make(1001, 3, PXW_BGRA, from_type, choose(&variant, 2), 3, ANY_BITS);
    sheet to = sheet_make(1001, 3, PXW_BGRA, to_type, false, 7, FEW_VALUES);
    from.view.channels = to.view.channels = 3;
    return scale(context, from, to, variant ? 1.3 : 1);
}

static uint64_t arrays(pxw_context *context, int variant)
{
    enum {
        ELEMENTS = 800001
    };
    pxw_key_type type = (pxw_key_type)(PXW_KEYS_I32 + choose(&variant, 3));
    sheet keys = sheet_make(ELEMENTS, 1, PXW_GRAY, PXW_F32, true, 4, (filling)variant);
    sheet others = sheet_make(ELEMENTS, 11, PXW_GRAY, PXW_U8, true, 3, ANY_BITS);
    pxw_sort_arrays_params params;
    pxw_sort_arrays_params_init(&params, sizeof params);
    params.companions = &(pxw_array){others.view.channel[0].data, 11};
    params.companion_count = 1;
    must(context, pxw_sort_arrays(context, keys.view.channel[0].data, type, ELEMENTS, &params));
    return digest_and_free(keys) + digest_and_free(others);
}

static uint64_t unique_and_statistics(pxw_context *context, int variant)
{
    pxw_type type = choose_type(&variant);
    sheet image = sheet_make(901, 601, PXW_RGB, type, false, 0, (filling)variant);
    sheet row = sheet_make(901 * 601, 1, PXW_RGB, type, true, 0, ANY_BITS);
    int32_t kept, dropped;
    pxw_statistics statistics;
    must(context, pxw_unique(context, &image.view, &row.view, NULL, &kept, &dropped));
    must(context, pxw_measure(context, &image.view, &statistics));
    memcpy(image.memory, statistics.channel, 3 * sizeof *statistics.channel);
    return mix(digest_and_free(image) + (uint64_t)kept) + digest_and_free(row) + (uint64_t)dropped;
}

const exercise exercises[] = {
    {"every_sample", every_sample, 4 * 4 * 5},
    {"streamed", streamed, 2 * 2 * 2 * 3 * 2},
    {"streamed_bytes", streamed_bytes, 2 * 2 * 3},
    {"video", video, 2 * 3},
    {"row_lengths", row_lengths, COUNT(lengths) * CONTENTS},
    {"every_key", every_key, (PXW_KEY_ALPHA + 1) * 4 * 2 * 2},
    {"slanted", slanted, COUNT(angles) * 2 * 4},
    {"looks", looks, 2 * CONTENTS},
    {"whole_image", whole_image, 3 * CONTENTS},
    {"bytes", bytes, 6 * 3 * 2 * 2},
    {"three_of_four", three_of_four, 4 * 4 * 2 * 2},
    {"arrays", arrays, 3 * FILLINGS},
    {"unique_and_statistics", unique_and_statistics, 4 * FILLINGS},
    {0},
};
