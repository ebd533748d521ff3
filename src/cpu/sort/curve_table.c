/* Builds the table of a curve: the pixels' indices are sorted by line, then each line's by
 * position, and each index is told where it has come to be. */
#include "cpu/chunk.h"
#include "cpu/sort/radix.h"
#include "pixel/flow_lanes.h"

#define TASK_PIXELS ((size_t)1 << 15)
#define FLOW_TASKS 64

typedef struct table_build {
    const curve_job *job;
    size_t pixels;
    accessor bend;
    radix_sorter sorter;
    flow_map flow;
    flow_stage stage;
} table_build;

static void trace_flow(void *shared, size_t task, int worker)
{
    (void)worker;
    const table_build *build = shared;
    flow_map flow = build->flow;
    size_t items = (size_t)flow_items(&flow.rule, build->stage);
    for (size_t i = items * task / FLOW_TASKS; i < items * (task + 1) / FLOW_TASKS; i++)
        flow_do(&flow, build->stage, (int32_t)i);
}

static void add_bend(const table_build *build, size_t first, size_t count, uint32_t *lines)
{
    const pxw_image *map = &build->bend.view;
    chunk_planes room;
    void *word[] = PLANES_OF(room);
    for (chunk chunk; count > 0; first += chunk.size, count -= chunk.size) {
        chunk_in_order(&chunk, first, count, map->width, build->bend.access.flat);
        chunk_read_words(&build->bend, &chunk, word, true);
        uint32_t sample[4] = {0}, own_bits = UINT32_MAX >> (32 - 8 * type_size(map->type));
        for (size_t i = 0; i < chunk.size; i++) {
            for (int c = 0; c < map->channels; c++)
                sample[c] = room.plane[c][i] & own_bits;
            *lines++ += (uint32_t)bend_shift(&build->job->curve,
                                             pixel_from_samples(sample, map->channels), map->type);
        }
    }
}

static void find_lines(void *shared, size_t task, int worker)
{
    (void)worker;
    const table_build *build = shared;
    curve_rule curve = build->job->curve;
    const records *home = &build->sorter.home;
    size_t first = task * TASK_PIXELS, end = smaller(first + TASK_PIXELS, build->pixels);
    point at = point_of_index(&curve, (uint32_t)first);
    flow_map flow = build->flow;
    flow_near near = {.until = 0};
    for (size_t i = first; i < end; i++) {
        if (curve.kind == CURVE_FLOW) {
            if (at.x == 0 || at.x >= near.until)
                near = flow_look_around(&flow, at);
            point place = flow_place(&flow, &near, at);
            home->key[i] = (uint32_t)place.y;
            build->job->table.places[i] = (uint32_t)place.x; /* Until its line is sorted. */
        } else {
            home->key[i] = (uint32_t)(curve_line(&curve, at) - curve.first_line);
        }
        home->value[0][i] = (uint32_t)i;
        at = at.x + 1 < curve.width ? (point){at.x + 1, at.y} : (point){0, at.y + 1};
    }
    for (; curve.bend_by != 0 && first < end; first += CHUNK)
        add_bend(build, first, smaller(CHUNK, end - first), home->key + first);
}

/* Of the first of some rising numbers that is at least `wanted`. */
static size_t index_from(const uint32_t *numbers, size_t count, size_t wanted)
{
    size_t low = 0;
    while (low < count) {
        size_t middle = (low + count) / 2;
        numbers[middle] < wanted ? (low = middle + 1) : (count = middle);
    }
    return low;
}

static void find_starts(const table_build *build)
{
    const curve_job *job = build->job;
    uint32_t *starts = job->table.starts;
    size_t longest = starts[0] = 0;
    for (size_t line = 1; line <= (size_t)job->curve.line_count; line++) {
        const uint32_t *rest = build->sorter.home.key + starts[line - 1];
        size_t left = build->pixels - starts[line - 1], reach = 1;
        while (reach < left && rest[reach - 1] < line)
            reach *= 2;
        size_t length = index_from(rest, smaller(reach, left), line);
        starts[line] = starts[line - 1] + (uint32_t)length;
        longest = larger(longest, length);
    }
    if (job->longest)
        *job->longest = (int32_t)longest;
}

static void place_line(const table_build *build, size_t line, int worker)
{
    curve_rule curve = build->job->curve;
    curve_table table = build->job->table;
    uint32_t *key = build->sorter.home.key, *index = build->sorter.home.value[0];
    uint32_t first = table.starts[line], end = table.starts[line + 1];
    if (first == end)
        return;
    for (uint32_t i = first; i < end; i++)
        key[i] = curve.kind == CURVE_FLOW ? table.places[index[i]]
                                          : curve_position(&curve, point_of_index(&curve, index[i]),
                                                           curve.first_line + (int32_t)line);
    radix_sort(&build->sorter, first, end - first, worker);
    point before = point_of_index(&curve, index[first]);
    for (uint32_t i = first; i < end; i++) {
        point here = point_of_index(&curve, index[i]);
        table.places[index[i]] = i | (is_gap_between(&curve, before, here) ? AFTER_GAP : 0);
        before = here;
    }
}

/* A task has the lines that start among its places. */
static void place_lines(void *shared, size_t task, int worker)
{
    const table_build *build = shared;
    const uint32_t *starts = build->job->table.starts;
    size_t count = (size_t)build->job->curve.line_count;
    for (size_t line = index_from(starts, count, task * TASK_PIXELS);
         line < count && starts[line] < (task + 1) * TASK_PIXELS; line++)
        place_line(build, line, worker);
}

size_t build_curve_table(const machine *machine, const curve_job *job, void *scratch)
{
    arena arena = {.memory = scratch};
    table_build build = {job, (size_t)job->curve.width * (size_t)job->curve.height,
                         .bend = accessor_for_reading(&machine->kernels, &job->bend, 0)};
    build.sorter = radix_take(machine, &arena, build.pixels, 1, 0);
    int stages = job->flow ? FLOW_STAGES : 0;
    if (job->flow) {
        build.flow = *job->flow;
        flow_lay_out(&build.flow, &arena);
    }
    if (scratch) {
        size_t tasks = divide_up(build.pixels, TASK_PIXELS);
        pool_expect(machine->pool, RADIX_ROUNDS + 2 + (size_t)stages);
        for (; (int)build.stage < stages; build.stage++)
            pool_run(machine->pool, build.sorter.workers, FLOW_TASKS, trace_flow, &build);
        pool_run(machine->pool, build.sorter.workers, tasks, find_lines, &build);
        radix_sort(&build.sorter, 0, build.pixels, ALL_WORKERS);
        find_starts(&build);
        pool_run(machine->pool, build.sorter.workers, tasks, place_lines, &build);
    }
    return arena.used;
}
