/* Draws what a gate lets through, in runs along the rows. */
#include "cpu/chunk.h"
#include "cpu/machine.h"

#define PART COUNTED_PIXELS_A_WORKER

typedef struct gating {
    const kernels *kernels;
    const gate_job *job;
    size_t parts;           /* Of an image. */
    const uint16_t *levels; /* Of a soft gate's lines. */
} gating;

/* Those of a run's pixels, or at least of the ones that are feathered. */
static void find_levels(const gating *work, run run, const uint16_t *lightness, uint16_t *level)
{
    const softness soft = work->job->soft;
    int32_t first = lines_first(&soft.lines), width = work->job->destination.width;
    point at = {run.x, run.y};
    const uint16_t *own = work->levels + (soft_line_at(&soft, width, at) - first);
    if (soft.lines.steep) {
        memcpy(level, own, run.length * sizeof *level);
        return;
    }
    uint16_t same = *own;
    for (size_t i = 0; i < CHUNK; i++)
        level[i] = same;
    for (size_t i = 0; (soft.lines.listed || soft.lines.slope) && i < run.length; i++, at.x++)
        if (is_feathered(lightness[i]))
            level[i] = work->levels[soft_line_at(&soft, width, at) - first];
}

/* Gives 1 or 0 for each pixel of a run. */
static void find_light(const gating *work, const accessor *mask, const chunk *chunk,
                       uint8_t *restrict light)
{
    chunk_planes room;
    void *word[] = PLANES_OF(room);
    chunk_read_words(mask, chunk, word, false);
    if (!work->job->soft.on) {
        work->kernels->make_verdicts(light, word, chunk->size, view_format(&mask->view));
        return;
    }
    uint16_t lightness[CHUNK] = {0}, level[CHUNK] = {0};
    work->kernels->make_lightnesses(lightness, word, chunk->size, view_format(&mask->view));
    find_levels(work, chunk->run[0], lightness, level);
    for (size_t i = 0; i < CHUNK; i++)
        light[i] = lightness[i] > level[i];
}

/* The verdicts are dense bytes. `passed` has room for a word more, as small cells are written so.
 */
static void spread_verdicts(const gating *work, const pxw_image *verdicts, run run, uint8_t *passed)
{
    size_t cell = (size_t)work->job->cell;
    const uint8_t *verdict =
        (const uint8_t *)view_sample(verdicts, 0, run.x / (int32_t)cell, run.y / (int32_t)cell);
    if (cell == 1) {
        memcpy(passed, verdict, run.length);
        return;
    }
    size_t done = cell - (size_t)run.x % cell;
    memset(passed, *verdict++, smaller(done, run.length));
    if (cell <= 4 && done < run.length) {
        /* The cells are like pixels whose channels all have one plane. */
        void *plane = (void *)verdict;
        work->kernels->merge((char *)passed + done, (void *[4]){plane, plane, plane, plane},
                             divide_up(run.length - done, cell), (int)cell, 1, false);
        return;
    }
    for (; cell <= sizeof(uint64_t) && done < run.length; done += cell) {
        uint64_t word = *verdict++ * UINT64_C(0x0101010101010101);
        memcpy(passed + done, &word, sizeof word);
    }
    for (; done < run.length; done += cell)
        memset(passed + done, *verdict++, smaller(cell, run.length - done));
}

static void draw_part(void *shared, size_t task, int worker)
{
    (void)worker;
    const gating *work = shared;
    const gate_job *job = work->job;
    int32_t index = (int32_t)(task / work->parts);
    pxw_image verdicts = view_image(&job->verdicts, index);
    accessor mask = accessor_for_reading(work->kernels, &job->mask, index);
    accessor protect = accessor_for_reading(work->kernels, &job->protect, index);
    accessor result = accessor_for_writing(work->kernels, &job->destination, index);
    uint8_t passed[CHUNK + sizeof(uint64_t)], admitted[CHUNK], kept_out[CHUNK] = {0}, drawn[CHUNK];
    memset(passed, 1, sizeof passed);
    memset(admitted, 1, sizeof admitted);
    bool invert = job->invert;
    size_t width = (size_t)result.view.width, at = task % work->parts * PART;
    size_t end = smaller(at + PART, view_pixels(&result.view));
    for (chunk chunk; at < end; at += chunk.size) {
        size_t x = at % width, length = smaller(smaller(CHUNK, width - x), end - at);
        chunk_of_run(&chunk, (run){(int32_t)x, (int32_t)(at / width), (uint32_t)length, 0});
        if (verdicts.channels > 0)
            spread_verdicts(work, &verdicts, chunk.run[0], passed);
        if (mask.view.channels > 0)
            find_light(work, &mask, &chunk, admitted);
        if (protect.view.channels > 0)
            find_light(work, &protect, &chunk, kept_out);
        for (size_t i = 0; i < CHUNK; i++)
            drawn[i] = (uint8_t) - (gate_bits(passed[i] & admitted[i], invert, kept_out[i]) & 1);
        chunk_write(&result, &chunk, (void *[4]){drawn}, false);
    }
}

size_t draw_gate(const machine *machine, const gate_job *job, void *scratch)
{
    const line_set *lines = &job->soft.lines;
    int32_t line_count = job->soft.on ? lines_count(lines) : 1;
    uint16_t *levels = scratch;
    if (scratch) {
        for (int32_t i = 0; job->soft.on && i < line_count; i++)
            levels[i] = (uint16_t)soft_level(&job->soft, lines_first(lines) + i);
        size_t pixels = view_pixels(&job->destination);
        size_t count = (size_t)view_count(&job->destination);
        gating work = {&machine->kernels, job, divide_up(pixels, PART), levels};
        pool_run(machine->pool, machine_workers(machine, pixels * count, PART), work.parts * count,
                 draw_part, &work);
    }
    return (size_t)line_count * sizeof *levels;
}
