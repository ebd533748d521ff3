/* Shares a picture out among the strokes of its flow. A pixel belongs to the first stroke that
 * covers it, or else to one nearby. Strokes claim the nodes of the grid, and each pixel then
 * chooses among those of the four nodes around it. */
#ifndef PIXWEFT_PIXEL_FLOW_LANES_H
#define PIXWEFT_PIXEL_FLOW_LANES_H

#include "pixel/flow.h"

/* In breadths: how far along its stroke, and how far to the side, a vertex claims nodes. The
 * bounds in flow_rule_make() follow from these. */
#define FLOW_CLAIM_ALONG 0.6F
#define FLOW_CLAIM_ACROSS 1.25F

/* A claim is a rank, above the number of a vertex. */
#define FLOW_RANK_SHIFT 24
#define FLOW_VERTEX_BITS ((1U << FLOW_RANK_SHIFT) - 1)

/* How far a point lies along a vertex's heading, as x, and to its side, as y. */
PIXEL_FUNCTION flow_vector flow_offset(flow_vertex vertex, float x, float y)
{
    flow_vector away = {x - vertex.at.x, y - vertex.at.y};
    flow_vector offset = {flow_dot(away, vertex.heading),
                          away.y * vertex.heading.x - away.x * vertex.heading.y};
    return offset;
}

/* The least claim wins: that of the first stroke that covers a point, or else of the nearest. A
 * stroke's ends are round. There is no branch, since nothing foretells which cover a pixel. */
PIXEL_FUNCTION uint32_t flow_claim(const flow_rule *rule, uint32_t number, flow_vertex vertex,
                                   flow_vector offset)
{
    float past_last = offset.x - vertex.ahead, past_first = -offset.x - vertex.behind;
    float past = past_last > past_first ? past_last : past_first, breadth = (float)rule->breadth;
    flow_vector outside = {(past + fabsf(past)) / 2, offset.y};
    /* Half a breadth from the middle, this is 4. */
    int32_t distance = (int32_t)(flow_dot(outside, outside) * (16 / (breadth * breadth)));
    return ((uint32_t)distance & -(uint32_t)(distance >= 4)) << FLOW_RANK_SHIFT | number;
}

PIXEL_FUNCTION void flow_lower(uint32_t *shared, uint32_t claim)
{
#ifdef __CUDA_ARCH__
    atomicMin(shared, claim);
#else
    uint32_t seen = __atomic_load_n(shared, __ATOMIC_RELAXED);
    while (claim < seen && !__atomic_compare_exchange_n(shared, &seen, claim, true,
                                                        __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        ;
#endif
}

PIXEL_FUNCTION void flow_claim_nodes(const flow_map *map, int32_t number)
{
    const flow_rule *rule = &map->rule;
    flow_vertex vertex = map->vertices[number];
    float cell = (float)rule->cell, breadth = (float)rule->breadth, reach = 1.4F * breadth;
    if (vertex.behind < 0 || vertex.ahead < 0)
        return;
    int32_t left = flow_clamp((int32_t)((vertex.at.x - reach) / cell + 0.5F), 0, rule->columns);
    int32_t right = flow_clamp((int32_t)((vertex.at.x + reach) / cell + 0.5F), 0, rule->columns);
    int32_t top = flow_clamp((int32_t)((vertex.at.y - reach) / cell + 0.5F), 0, rule->rows);
    int32_t bottom = flow_clamp((int32_t)((vertex.at.y + reach) / cell + 0.5F), 0, rule->rows);
    for (int32_t y = top; y < bottom; y++) {
        for (int32_t x = left; x < right; x++) {
            flow_vector offset =
                flow_offset(vertex, ((float)x + 0.5F) * cell, ((float)y + 0.5F) * cell);
            if (fabsf(offset.x) <= FLOW_CLAIM_ALONG * breadth &&
                fabsf(offset.y) <= FLOW_CLAIM_ACROSS * breadth)
                flow_lower(&map->claims[y * rule->columns + x],
                           flow_claim(rule, (uint32_t)number, vertex, offset));
        }
    }
}

typedef enum flow_stage {
    FLOW_GRADIENTS,
    FLOW_BLUR_ACROSS,
    FLOW_BLUR_DOWN,
    FLOW_TRACE,
    FLOW_CLAIM,
    FLOW_STAGES
} flow_stage;

PIXEL_FUNCTION int32_t flow_items(const flow_rule *rule, flow_stage stage)
{
    return stage == FLOW_TRACE   ? rule->strokes
           : stage == FLOW_CLAIM ? rule->strokes * FLOW_VERTICES
                                 : rule->columns * rule->rows;
}

/* Each stage begins when all items of the one before are done. */
PIXEL_FUNCTION void flow_do(const flow_map *map, flow_stage stage, int32_t item)
{
    if (stage == FLOW_GRADIENTS)
        flow_find_gradient(map, item);
    else if (stage == FLOW_TRACE)
        flow_trace(map, item);
    else if (stage == FLOW_CLAIM)
        flow_claim_nodes(map, item);
    else
        flow_blur(map, item, stage == FLOW_BLUR_DOWN);
}

/* The vertices that have claimed the four nodes around a pixel, laid out for vector instructions.
 */
typedef struct flow_near {
    uint32_t number[4]; /* Or FLOW_UNCLAIMED. */
    float x[4], y[4], heading_x[4], heading_y[4], behind[4], ahead[4];
    int32_t until; /* The first x further along the row that has other nodes. */
} flow_near;

PIXEL_FUNCTION flow_near flow_look_around(const flow_map *map, point at)
{
    const flow_rule *rule = &map->rule;
    int32_t right = (at.x + rule->cell / 2) / rule->cell;
    int32_t below = (at.y + rule->cell / 2) / rule->cell;
    flow_near near;
    near.until = (right + 1) * rule->cell - rule->cell / 2;
    for (int i = 0; i < 4; i++) {
        uint32_t claim = map->claims[flow_node(rule, right - i % 2, below - i / 2)];
        near.number[i] = claim == FLOW_UNCLAIMED ? claim : claim & FLOW_VERTEX_BITS;
        flow_vertex vertex = map->vertices[claim == FLOW_UNCLAIMED ? 0 : near.number[i]];
        near.x[i] = vertex.at.x, near.y[i] = vertex.at.y;
        near.heading_x[i] = vertex.heading.x, near.heading_y[i] = vertex.heading.y;
        near.behind[i] = vertex.behind, near.ahead[i] = vertex.ahead;
    }
    return near;
}

/* A pixel's line, as y, and its position, as x. The few pixels that no stroke comes near make
 * further lines, in reading order. */
PIXEL_FUNCTION point flow_place(const flow_map *map, const flow_near *near, point at)
{
    const flow_rule *rule = &map->rule;
    float x = (float)at.x + 0.5F, y = (float)at.y + 0.5F;
    uint32_t claim[4];
    for (int i = 0; i < 4; i++) {
        flow_vertex vertex = {{near->x[i], near->y[i]},
                              {near->heading_x[i], near->heading_y[i]},
                              near->behind[i],
                              near->ahead[i]};
        claim[i] = flow_claim(rule, near->number[i], vertex, flow_offset(vertex, x, y));
    }
    uint32_t upper = claim[0] < claim[1] ? claim[0] : claim[1];
    uint32_t lower = claim[2] < claim[3] ? claim[2] : claim[3],
             best = upper < lower ? upper : lower;
    point place = {0, rule->strokes * rule->lanes};
    if (best == FLOW_UNCLAIMED) {
        place.y += (at.y * rule->width + at.x) / rule->longest;
        return place;
    }
    int32_t number = (int32_t)(best & FLOW_VERTEX_BITS), middle_lane = rule->lanes / 2;
    flow_vector found = flow_offset(map->vertices[number], x, y);
    float along = (float)(number % FLOW_VERTICES + 4) + found.x / (float)rule->breadth;
    place.x = (int32_t)(along * (1 << FLOW_POSITION_BITS) / (2 * FLOW_VERTICES));
    place.y = number / FLOW_VERTICES * rule->lanes +
              (int32_t)(found.y + 0.5F * (float)(rule->breadth % 2) + (float)middle_lane);
    return place;
}

#endif
