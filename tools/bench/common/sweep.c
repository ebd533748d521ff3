#include "tools/bench/common/sweep.h"

#include <err.h>
#include <pixweft/scale.h>
#include <pixweft/statistics.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    BATCH_SIDE = 224,
    BATCH_ACROSS = 15,
    BATCH_DOWN = 11,
    MOST_PIXELS = 1 << 28
};

const sweep_format sweep_formats[SWEEP_FORMATS] = {
    {"gray u8", 1, PXW_U8, PXW_INTERLEAVED, false},
    {"RGB u8", 3, PXW_U8, PXW_INTERLEAVED, false},
    {"RGB u8 planar", 3, PXW_U8, PXW_PLANAR, false},
    {"RGBA u8", 4, PXW_U8, PXW_INTERLEAVED, false},
    {"RGB u16", 3, PXW_U16, PXW_INTERLEAVED, false},
    {"RGBA f16", 4, PXW_F16, PXW_INTERLEAVED, false},
    {"gray f32", 1, PXW_F32, PXW_INTERLEAVED, false},
    {"RGBA f32", 4, PXW_F32, PXW_INTERLEAVED, false},
    {"165 of 224x224", 3, PXW_U8, PXW_INTERLEAVED, true},
};

static const struct line {
    const char *name;
    double degrees;
    pxw_along along;
    bool for_batches;
} lines[] = {
    {"rows", 0, PXW_ALONG_ROWS, true},
    {"image", 0, PXW_ALONG_IMAGE, true},
    {"columns", 0, PXW_ALONG_COLUMNS, false},
    {"30 degrees", 30, PXW_ALONG_ANGLE, false},
};

static const struct option {
    const char *name;
    double edges;
    uint32_t length;
    pxw_key key;
    bool threshold, masked, each_channel;
} options[] = {
    {.name = "plain"},           {"threshold", .threshold = true},
    {"red", .key = PXW_KEY_RED}, {"hue", .key = PXW_KEY_HUE},
    {"length", .length = 64},    {"edges", .edges = 0.1},
    {"mask", .masked = true},    {"each channel", .each_channel = true},
};

static sweep_cell cell_of(const sweep_format *format, const struct line *line,
                          const struct option *option)
{
    sweep_cell cell = {.plain = option == options, .masked = option->masked};
    (void)snprintf(cell.name, sizeof cell.name, "%s, %s, %s", format->name, line->name,
                   option->name);
    pxw_sort_params *params = &cell.params;
    pxw_sort_params_init(params, sizeof *params);
    params->along = line->along;
    params->degrees = line->degrees;
    params->key = option->key;
    params->length = option->length;
    params->each_channel = option->each_channel;
    if (option->edges != 0)
        params->edges = option->edges;
    if (option->threshold) {
        params->threshold = true;
        params->low = 0.25;
        params->high = 0.8;
    }
    return cell;
}

static sweep_cell *add_variation(sweep_cell **next, const sweep_format *format,
                                 const struct line *line, const struct option *like,
                                 const char *name)
{
    sweep_cell *cell = (*next)++;
    *cell = cell_of(format, line, like);
    cell->plain = false;
    cell->yardstick_name = like->threshold ? "threshold" : "plain rows";
    cell->yardstick = cell->params;
    (void)snprintf(cell->name, sizeof cell->name, "%s, %s", format->name, name);
    return cell;
}

static pxw_sort_params *add_curve(sweep_cell **next, const sweep_format *format, const char *name)
{
    sweep_cell *cell = add_variation(next, format, lines, options, name);
    cell->curved = true;
    return &cell->params;
}

static void add_curves(sweep_cell **next, const sweep_format *format)
{
    add_curve(next, format, "circles")->along = PXW_ALONG_CIRCLES;
    add_curve(next, format, "rays")->along = PXW_ALONG_RAYS;
    add_curve(next, format, "spiral")->along = PXW_ALONG_SPIRAL;
    pxw_sort_params *wave = add_curve(next, format, "wave");
    wave->wave_size = 40;
    wave->wave_period = 500;
    add_curve(next, format, "bent rows")->bend_by = 60;
    (*next)[-1].bent = true;
}

static void add_selections(sweep_cell **next, const sweep_format *format, const struct line *line)
{
    static const char *const names[] = {"percentiles", "select", "amount", "min length"};
    pxw_sort_params *params[4];
    for (int i = 0; i < 4; i++) {
        char name[32];
        (void)snprintf(name, sizeof name, "%s, %s", line->name, names[i]);
        params[i] = &add_variation(next, format, line, &options[1], name)->params;
        if (i < 2)
            params[i]->threshold = false, params[i]->low = 0, params[i]->high = 1;
    }
    params[0]->percentiles = true;
    params[1]->select[params[1]->select_count++] =
        format->channels >= 3 ? (pxw_key_range){330, 60, .key = PXW_KEY_HUE}
                              : (pxw_key_range){0.25, 0.8, .key = PXW_KEY_VALUE};
    params[2]->amount = 0.5;
    params[3]->min_length = 16;
}

int sweep_cells(const sweep_format *format, sweep_cell cells[SWEEP_MOST_CELLS])
{
    int count = 0;
    for (size_t l = 0; l < sizeof lines / sizeof *lines; l++) {
        for (size_t o = 0; o < sizeof options / sizeof *options; o++) {
            bool needs_colour = options[o].key != PXW_KEY_LUMINANCE || options[o].each_channel;
            if (format->batch ? lines[l].for_batches && o == 0
                              : format->channels >= 3 || !needs_colour)
                cells[count++] = cell_of(format, &lines[l], &options[o]);
        }
    }
    sweep_cell *next = cells + count;
    if (!format->batch) {
        add_curves(&next, format);
        add_selections(&next, format, &lines[0]);
        add_selections(&next, format, &lines[2]);
    }
    return (int)(next - cells);
}

static void must(const pxw_context *context, pxw_status status)
{
    if (status != PXW_OK)
        errx(EXIT_FAILURE, "%s", pxw_error(context));
}

static pxw_image converted(pxw_context *context, const pxw_image *from, pxw_type type,
                           pxw_layout layout)
{
    pxw_image image = {
        .width = from->width, .height = from->height, .channels = from->channels, .type = type};
    must(context, pxw_image_allocate(context, &image, layout));
    must(context, pxw_convert(context, from, &image));
    return image;
}

static double percent_up_to(pxw_context *context, const pxw_image *source, double luminance)
{
    pxw_image mask = {
        .width = source->width, .height = source->height, .channels = 1, .type = PXW_U8};
    pxw_sort_params params;
    pxw_sort_params_init(&params, sizeof params);
    params.threshold = true;
    params.high = luminance;
    pxw_statistics statistics;
    must(context, pxw_image_allocate(context, &mask, PXW_INTERLEAVED));
    must(context, pxw_mask(context, source, &mask, &params));
    must(context, pxw_measure(context, &mask, &statistics));
    pxw_image_free(context, &mask);
    return statistics.channel[0].mean / UINT8_MAX * 100;
}

void sweep_match_percentiles(pxw_context *context, const pxw_image *source, sweep_cell *cell)
{
    if (cell->params.percentiles) {
        cell->params.low_percent = percent_up_to(context, source, cell->yardstick.low);
        cell->params.high_percent = percent_up_to(context, source, cell->yardstick.high);
    }
}

static pxw_image gray_of(pxw_context *context, const pxw_image *picture, pxw_type type)
{
    pxw_image planes = converted(context, picture, PXW_F32, PXW_PLANAR);
    float *red = planes.channel[0].data;
    const float *green = planes.channel[1].data, *blue = planes.channel[2].data;
    for (size_t i = 0; i < (size_t)planes.width * (size_t)planes.height; i++)
        red[i] = 0.2126F * red[i] + 0.7152F * green[i] + 0.0722F * blue[i];
    pxw_image luminance = pxw_view_channel(&planes, 0);
    pxw_image gray = converted(context, &luminance, type, PXW_INTERLEAVED);
    pxw_image_free(context, &planes);
    return gray;
}

static pxw_image batch_of(pxw_context *context, const pxw_image *picture)
{
    pxw_image batch = {.width = BATCH_SIDE,
                       .height = BATCH_SIDE,
                       .channels = 3,
                       .type = PXW_U8,
                       .count = BATCH_ACROSS * BATCH_DOWN};
    must(context, pxw_image_allocate(context, &batch, PXW_INTERLEAVED));
    for (int i = 0; i < batch.count; i++) {
        int32_t x = i % BATCH_ACROSS * (picture->width - BATCH_SIDE) / (BATCH_ACROSS - 1);
        int32_t y = i / BATCH_ACROSS * (picture->height - BATCH_SIDE) / (BATCH_DOWN - 1);
        pxw_image from = pxw_view_crop(picture, x, y, BATCH_SIDE, BATCH_SIDE);
        pxw_image to = pxw_view_interleaved((char *)batch.channel[0].data + i * batch.image_stride,
                                            BATCH_SIDE, BATCH_SIDE, 0, PXW_RGB, PXW_U8, PXW_HOST);
        must(context, pxw_convert(context, &from, &to));
    }
    return batch;
}

pxw_image sweep_source(pxw_context *context, const pxw_image *picture, const sweep_format *format)
{
    if (format->batch)
        return batch_of(context, picture);
    if (format->channels == 1)
        return gray_of(context, picture, format->type);
    pxw_image colours = *picture;
    colours.channels = format->channels;
    colours.channel[3] = picture->channel[1];
    return converted(context, &colours, format->type, format->layout);
}

pxw_image sweep_mask(pxw_context *context, const pxw_image *picture)
{
    pxw_image mirrored = *picture;
    for (pxw_channel *channel = mirrored.channel; channel < mirrored.channel + 3; channel++) {
        channel->data = (char *)channel->data + (picture->width - 1) * channel->pixel_stride;
        channel->pixel_stride = -channel->pixel_stride;
    }
    return converted(context, &mirrored, PXW_U8, PXW_INTERLEAVED);
}

void sweep_read_size(const char *text, int32_t *width, int32_t *height)
{
    char *end;
    long across = strtol(text, &end, 10);
    long down = *end == 'x' ? strtol(end + 1, &end, 10) : 0;
    if (*end != '\0' || across < BATCH_SIDE || down < BATCH_SIDE || across > MOST_PIXELS / down)
        errx(2, "--size needs WxH, from %dx%d to 2^28 pixels, not \"%s\"", BATCH_SIDE, BATCH_SIDE,
             text);
    *width = (int32_t)across;
    *height = (int32_t)down;
}
