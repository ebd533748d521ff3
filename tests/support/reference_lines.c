/* The reference's lines. */
#include "tests/support/cases.h"
#include "tests/support/reference.h"
#include <math.h>
#include <stdlib.h>

typedef struct heading {
    bool steep, forward;
    int64_t slope;
} heading;

static heading heading_of(const pxw_sort_params *params)
{
    double degrees = params->along == PXW_ALONG_ROWS      ? 0
                     : params->along == PXW_ALONG_COLUMNS ? 270
                                                          : fmod(params->degrees, 360);
    if (degrees < 0)
        degrees += 360;
    double radians = degrees * M_PI / 180;
    if (degrees <= 45 || degrees >= 315 || fabs(degrees - 180) <= 45)
        return (heading){false, fabs(degrees - 180) > 90, llrint(65536 * tan(radians))};
    return (heading){true, degrees > 180, llrint(65536 / tan(radians))};
}

static stop stop_at(shape shape, heading heading, int32_t t, int32_t across)
{
    int32_t along = heading.forward ? t : (heading.steep ? shape.height : shape.width) - 1 - t;
    int32_t x = heading.steep ? across : along, y = heading.steep ? along : across;
    double shift = floor((double)(along * heading.slope + 32768) / 65536);
    return (stop){(uint32_t)(y * shape.width + x), (uint32_t)t, .line = across + (int32_t)shift};
}

/* Every pixel, line after line. */
static stop *walk_straight(shape shape, const pxw_sort_params *params)
{
    stop *walk = allocate(shape_pixels(shape), sizeof *walk);
    if (params->along == PXW_ALONG_IMAGE) {
        for (uint32_t i = 0; i < shape_pixels(shape); i++)
            walk[i] = (stop){i, i, .line = 0};
        return walk;
    }
    heading heading = heading_of(params);
    int32_t length = heading.steep ? shape.height : shape.width;
    int32_t breadth = heading.steep ? shape.width : shape.height;
    /* Lines are numbered from above -length to below breadth + length. */
    size_t lines = 2 * (size_t)length + (size_t)breadth;
    size_t *next = allocate(lines + 1, sizeof *next);
    for (int32_t t = 0; t < length; t++)
        for (int32_t across = 0; across < breadth; across++)
            next[stop_at(shape, heading, t, across).line + length + 1]++;
    for (size_t line = 1; line < lines; line++)
        next[line] += next[line - 1];
    for (int32_t t = 0; t < length; t++)
        for (int32_t across = 0; across < breadth; across++) {
            stop here = stop_at(shape, heading, t, across);
            walk[next[here.line + length]++] = here;
        }
    free(next);
    return walk;
}

static uint32_t mix(uint32_t h)
{
    h = (h ^ h >> 16) * 0x85EBCA6BU;
    h = (h ^ h >> 13) * 0xC2B2AE35U;
    return h ^ h >> 16;
}

uint64_t reference_hash(uint32_t seed, int32_t line, uint32_t position)
{
    return mix(mix(mix(seed) + (uint32_t)line) + position);
}

int32_t reference_group(int32_t line, int32_t grain)
{
    return (int32_t)floor((double)line / grain);
}

/* Counter-clockwise round a square. */
static int64_t turn(int64_t right, int64_t up, int64_t steps)
{
    if (right == 0 && up == 0)
        return 0;
    int64_t quarters = 0;
    for (; right <= 0 || up < 0; quarters++) {
        int64_t was_right = right;
        right = up;
        up = -was_right;
    }
    return 2 * steps * quarters +
           (up <= right ? steps * up / right : 2 * steps - 1 - steps * right / up);
}

static void go_round(stop *walk, shape shape, const pxw_sort_params *params)
{
    int64_t across = llrint(2 * params->center_x * shape.width);
    int64_t down = llrint(2 * params->center_y * shape.height), steps = 1;
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < shape_pixels(shape); i++) {
            int64_t right = 2 * (int64_t)(i % (uint32_t)shape.width) + 1 - across;
            int64_t up = down - 2 * (int64_t)(i / (uint32_t)shape.width) - 1;
            int64_t farther = llabs(right) > llabs(up) ? llabs(right) : llabs(up);
            steps = farther / 2 > steps ? farther / 2 : steps;
            int64_t squared = right * right + up * up, ring = (int64_t)sqrtl(squared) / 2;
            walk[i] = (stop){i, .t = turn(right, up, 1 << 24), .line = (int32_t)ring};
            if (params->along == PXW_ALONG_RAYS) {
                div_t at = div((int)i, shape.width);
                int64_t noise = (int64_t)reference_hash(0, at.quot, (uint32_t)at.rem);
                int64_t ray = turn(256 * right + 2 * (noise % 256) - 255,
                                   256 * up + 2 * (noise / 256 % 256) - 255, steps);
                walk[i] = (stop){i, .t = squared, .line = (int32_t)ray};
            }
            if (params->along == PXW_ALONG_SPIRAL)
                walk[i] = (stop){i, .t = (ring << 27) + walk[i].t};
        }
    }
}

static int64_t swing(int64_t t, int64_t size, int64_t period)
{
    int64_t half = 2 * (t % period) % period;
    int64_t height = 4 * size * half * (period - half) / (period * period);
    return 2 * (t % period) < period ? height : -height;
}

static void bend_lines(stop *walk, const picture *map, int64_t most)
{
    pxw_scale_params plain;
    pxw_scale_params_init(&plain, sizeof plain);
    picture wide = reference_scale(map, &plain, PXW_U16);
    const int64_t white = INT64_C(5000) * 65535;
    for (stop *here = walk; here < walk + shape_pixels(map->shape); here++) {
        const uint32_t *pixel = &wide.samples[(size_t)here->pixel * (size_t)map->shape.channels];
        int64_t product = most * (int64_t)reference_luminance(wide.shape, pixel);
        here->line += (int32_t)(product / white - (product % white < 0));
    }
    picture_free(&wide);
}

static int compare_stops(const void *first, const void *second)
{
    const stop *a = first, *b = second;
    int64_t difference = a->line != b->line ? a->line - b->line
                         : a->t != b->t     ? a->t - b->t
                                            : (int64_t)a->pixel - b->pixel;
    return (difference > 0) - (difference < 0);
}

static void rank_stops(stop *walk, shape shape, bool may_have_gaps)
{
    qsort(walk, shape_pixels(shape), sizeof *walk, compare_stops);
    walk[0].t = 0;
    for (stop *here = walk + 1; here < walk + shape_pixels(shape); here++) {
        div_t a = div((int)here[-1].pixel, shape.width), b = div((int)here->pixel, shape.width);
        here->t = here->line == here[-1].line ? here[-1].t + 1 : 0;
        here->after_gap = may_have_gaps && (abs(a.quot - b.quot) > 8 || abs(a.rem - b.rem) > 8);
    }
}

stop *reference_walk(shape shape, const pxw_sort_params *params, const picture *bend)
{
    if (params->along == PXW_ALONG_FLOW)
        return NULL;
    bool round = params->along >= PXW_ALONG_RAYS;
    stop *walk = round ? allocate(shape_pixels(shape), sizeof *walk) : walk_straight(shape, params);
    if (round)
        go_round(walk, shape, params);
    if (bend)
        bend_lines(walk, bend, params->bend_by);
    for (stop *here = walk; here < walk + shape_pixels(shape); here++) {
        if (params->wave_period)
            here->line += (int32_t)swing(here->t, params->wave_size, params->wave_period);
        if (params->along == PXW_ALONG_CIRCLES) {
            int32_t group = reference_group(here->line, params->grain);
            here->t -= isnan(params->seam) ? (int64_t)reference_hash(params->seed, group, 0) / 32
                                           : llrint(params->seam * 0x1p27);
            here->t += here->t < 0 ? 1 << 27 : 0;
        }
    }
    if (round || params->wave_period || bend)
        rank_stops(walk, shape, !round || params->along == PXW_ALONG_CIRCLES);
    return walk;
}
