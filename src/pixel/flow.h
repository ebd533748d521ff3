/* Flow: lines that follow a picture's contours.
 *
 * Contours are found on a coarse grid of nodes. From hashed seeds, strokes of one breadth are
 * traced along them, each by itself. A stroke is a ribbon of lanes that are one pixel wide, and
 * each lane is a line. flow_lanes.h gives each pixel to one of them.
 *
 * Every length is a multiple of the breadth, so a picture has the same strokes at any size. No item
 * of a stage depends on another, and floats meet only operations that IEEE 754 rounds exactly. */
#ifndef PIXWEFT_PIXEL_FLOW_H
#define PIXWEFT_PIXEL_FLOW_H

#include "base/arena.h"
#include "pixel/curves.h"

enum {
    FLOW_BREADTHS_A_SIDE = 300,
    FLOW_VERTICES = 64, /* Of a stroke at most, one breadth apart. */
    FLOW_COATS = 4,     /* So many strokes cover a pixel, on average. */
    FLOW_BLUR = 4       /* In breadths: how far away an edge still steers. */
};

#define FLOW_UNCLAIMED UINT32_MAX

typedef struct flow_rule {
    int32_t width, height;
    int32_t breadth;
    int32_t cell, columns, rows; /* Of the grid, which has a node in the middle of each cell. */
    int32_t strokes, lanes;
    int32_t longest, line_count;
    uint32_t seed;
} flow_rule;

typedef struct flow_vector {
    float x, y;
} flow_vector;

/* The heading has the length 1. Past an end of the stroke, `behind` or `ahead` is negative. */
typedef struct flow_vertex {
    flow_vector at, heading;
    float behind, ahead; /* How far the stroke goes on. */
} flow_vertex;

typedef struct flow_map {
    flow_rule rule;
    const uint16_t *brightness; /* Of each cell. */
    /* Gradients with their angles doubled, so that opposite ones add up rather than cancel. */
    flow_vector *field, *spare;
    flow_vertex *vertices;
    uint32_t *claims; /* Each node's least flow_claim(). */
} flow_map;

PIXEL_FUNCTION int32_t flow_clamp(int32_t value, int32_t low, int32_t high)
{
    return value < low ? low : value > high ? high : value;
}

static inline flow_rule flow_rule_make(point size, int32_t grain, uint32_t seed)
{
    int32_t side = major_and_minor(size).x;
    int32_t usual = (side + FLOW_BREADTHS_A_SIDE / 2) / FLOW_BREADTHS_A_SIDE;
    int32_t breadth = flow_clamp(grain > usual ? grain : usual, 1, side / 8 + 1);
    int32_t cell = (breadth + 1) / 2;
    int64_t stroke_area = (int64_t)breadth * breadth * (3 * FLOW_VERTICES / 4);
    int32_t strokes = (int32_t)(1 + (int64_t)FLOW_COATS * size.x * size.y / stroke_area);
    /* A pixel is under 1.5 cells from the nodes that it asks, and so under this from its vertex. */
    int32_t across = (5 * breadth + 6 * cell) / 4 + 2, along = (6 * breadth + 15 * cell) / 10 + 1;
    /* A rectangle holds at most as many pixels as its area, half its outline and one. */
    int32_t longest = flow_clamp(FLOW_VERTICES * (4 * along + 4), 1, size.x * size.y);
    flow_rule rule = {size.x,
                      size.y,
                      breadth,
                      cell,
                      (size.x - 1) / cell + 1,
                      (size.y - 1) / cell + 1,
                      strokes,
                      2 * across,
                      longest,
                      strokes * 2 * across + (size.x * size.y - 1) / longest + 1,
                      seed};
    return rule;
}

static inline void flow_lay_out(flow_map *map, arena *scratch)
{
    size_t nodes = (size_t)map->rule.columns * (size_t)map->rule.rows;
    map->field = (flow_vector *)arena_take(scratch, nodes * sizeof(flow_vector));
    map->spare = (flow_vector *)arena_take(scratch, nodes * sizeof(flow_vector));
    map->vertices = (flow_vertex *)arena_take(scratch, (size_t)map->rule.strokes * FLOW_VERTICES *
                                                           sizeof(flow_vertex));
    map->claims = (uint32_t *)arena_take(scratch, nodes * sizeof(uint32_t));
}

/* The grid's edge stands for what lies beyond it. */
PIXEL_FUNCTION int32_t flow_node(const flow_rule *rule, int32_t column, int32_t row)
{
    return flow_clamp(row, 0, rule->rows - 1) * rule->columns +
           flow_clamp(column, 0, rule->columns - 1);
}

PIXEL_FUNCTION float flow_dot(flow_vector a, flow_vector b)
{
    return a.x * b.x + a.y * b.y;
}

PIXEL_FUNCTION flow_vector flow_add(flow_vector start, float times, flow_vector step)
{
    flow_vector end = {start.x + times * step.x, start.y + times * step.y};
    return end;
}

PIXEL_FUNCTION void flow_find_gradient(const flow_map *map, int32_t node)
{
    const flow_rule *rule = &map->rule;
    const uint16_t *brightness = map->brightness;
    int32_t x = node % rule->columns, y = node / rule->columns;
    flow_vector slope = {
        (float)(brightness[flow_node(rule, x + 1, y)] - brightness[flow_node(rule, x - 1, y)]),
        (float)(brightness[flow_node(rule, x, y + 1)] - brightness[flow_node(rule, x, y - 1)])};
    float weight = 1 / (sqrtf(flow_dot(slope, slope)) + 1);
    flow_vector doubled = {(slope.x * slope.x - slope.y * slope.y) * weight,
                           2 * slope.x * slope.y * weight};
    map->field[node] = doubled;
    map->claims[node] = FLOW_UNCLAIMED;
}

PIXEL_FUNCTION void flow_blur(const flow_map *map, int32_t node, bool down)
{
    const flow_rule *rule = &map->rule;
    int32_t reach = FLOW_BLUR * rule->breadth / rule->cell, stride = down ? rule->columns : 1;
    int32_t own = down ? node / rule->columns : node % rule->columns;
    int32_t last = flow_clamp((down ? rule->rows : rule->columns) - 1 - own, 0, reach);
    const flow_vector *from = (down ? map->spare : map->field) + node;
    flow_vector sum = {0, 0};
    for (int32_t i = -flow_clamp(own, 0, reach); i <= last; i++)
        sum = flow_add(sum, (float)(reach + 1 - distance_of(i)), from[(ptrdiff_t)i * stride]);
    (down ? map->field : map->spare)[node] = sum;
}

/* Of the contour through a point, in the sense that is closer to `before`. */
PIXEL_FUNCTION flow_vector flow_heading(const flow_map *map, flow_vector at, flow_vector before)
{
    float x = at.x / (float)map->rule.cell - 0.5F, y = at.y / (float)map->rule.cell - 0.5F;
    float left = floorf(x), top = floorf(y);
    flow_vector sum = {0, 0};
    for (int corner = 0; corner < 4; corner++) {
        float weight =
            (corner % 2 ? x - left : 1 - (x - left)) * (corner / 2 ? y - top : 1 - (y - top));
        int32_t node = flow_node(&map->rule, (int32_t)left + corner % 2, (int32_t)top + corner / 2);
        sum = flow_add(sum, weight, map->field[node]);
    }
    /* This halves the angle, and turns it by a quarter. */
    float size = sqrtf(flow_dot(sum, sum));
    flow_vector contour = {sum.x >= 0 ? -sum.y : size - sum.x, sum.x >= 0 ? size + sum.x : -sum.y};
    if (size < 0x1p-20F)
        return before;
    float scale =
        (flow_dot(contour, before) < 0 ? -1.0F : 1.0F) / sqrtf(flow_dot(contour, contour));
    flow_vector heading = {scale * contour.x, scale * contour.y};
    return heading;
}

/* From the seed, which is its middle vertex, a stroke goes both ways. It ends at a sharp turn. */
PIXEL_FUNCTION void flow_trace(const flow_map *map, int32_t stroke)
{
    const flow_rule *rule = &map->rule;
    const flow_vector downhill = {0.6F, 0.8F};
    flow_vertex *middle = map->vertices + (ptrdiff_t)stroke * FLOW_VERTICES + FLOW_VERTICES / 2;
    flow_vector seed = {(float)span_hash(rule->seed, stroke, 0) * 0x1p-32F * (float)rule->width,
                        (float)span_hash(rule->seed, stroke, 1) * 0x1p-32F * (float)rule->height};
    flow_vertex first = {seed, flow_heading(map, seed, downhill), 0, 0};
    int taken[2] = {0, 0}; /* Steps backward and forward. */
    *middle = first;
    for (int sense = -1; sense <= 1; sense += 2) {
        float step = (float)(sense * rule->breadth);
        int steps = FLOW_VERTICES / 4 + (int)(span_hash(rule->seed, stroke, (uint32_t)(3 + sense)) %
                                              (FLOW_VERTICES / 4));
        flow_vertex now = first;
        for (int i = 1; i < FLOW_VERTICES / 2 + (sense < 0); i++) {
            flow_vector midway =
                flow_heading(map, flow_add(now.at, step / 2, now.heading), now.heading);
            flow_vector at = flow_add(now.at, step, midway);
            flow_vertex next = {at, flow_heading(map, at, midway), 0, 0};
            steps = flow_dot(next.heading, now.heading) < 0.85F ? 0 : steps;
            taken[sense > 0] += i <= steps;
            middle[(ptrdiff_t)sense * i] = now = next;
        }
    }
    for (int i = -FLOW_VERTICES / 2; i < FLOW_VERTICES / 2; i++) {
        middle[i].behind = (float)((taken[0] + i) * rule->breadth);
        middle[i].ahead = (float)((taken[1] - i) * rule->breadth);
    }
}

#endif
