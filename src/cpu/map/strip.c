#include "cpu/map/strip.h"

interval placed_part(const placement *place, interval all)
{
    int32_t first = place->first > all.first ? place->first : all.first;
    int32_t end = place->end < all.end ? place->end : all.end;
    return first < end ? (interval){first, end} : (interval){all.first, all.first};
}

/* Reads up to a chunk's worth of a source's row, forwards or backwards. */
static void read_run(const strip *strip, run pixels, bool backwards, void *const plane[4])
{
    if (!strip->from.yuv.matrix && !backwards) {
        chunk chunk;
        chunk_of_run(&chunk, pixels);
        chunk_read(strip->from.part, &chunk, plane, false);
        return;
    }
    planes *planes = strip->planes;
    uint32_t early = (uint32_t)pixels.x & strip->from.yuv.half_width;
    planes_begin(planes, pixels.length + early);
    planes_read(planes, &strip->from,
                (run){pixels.x - (int32_t)early, pixels.y, pixels.length + early, 0}, true);
    if (strip->from.yuv.matrix)
        planes_decode(planes, strip->program);
    size_t size = (size_t)strip->sample_size;
    for (int c = 0; c < strip->channels; c++) {
        const char *samples = (char *)planes->plane[c] + early * size;
        if (backwards)
            strip->program->kernels->pick_samples(plane[c], samples, NULL, pixels.length,
                                                  (int)size);
        else
            memcpy(plane[c], samples, pixels.length * size);
    }
}

void strip_read(const strip *strip, int32_t row, interval columns, void *const plane[4])
{
    const placement *across = &strip->shape.x.before, *down = &strip->shape.y.before;
    const uint32_t *fill = strip->program->job->list->read.fill;
    interval inside = is_placed(down, row) ? placed_part(across, columns)
                                           : (interval){columns.first, columns.first};
    for (int c = 0; c < strip->channels && length_of(inside) < length_of(columns); c++) {
        fill_samples(plane[c], 0, (size_t)(inside.first - columns.first), fill[c],
                     strip->sample_size);
        fill_samples(plane[c], (size_t)(inside.end - columns.first), length_of(columns), fill[c],
                     strip->sample_size);
    }
    for (int32_t x = inside.first, length; x < inside.end; x += length) {
        length = inside.end - x < MOST_STRIP_COLUMNS ? inside.end - x : MOST_STRIP_COLUMNS;
        bool backwards = across->direction < 0;
        void *part[4] = {0};
        for (int c = 0; c < strip->channels; c++)
            part[c] = (char *)plane[c] + (ptrdiff_t)(x - columns.first) * strip->sample_size;
        run pixels = {placed_from(across, backwards ? x + length - 1 : x), placed_from(down, row),
                      (uint32_t)length, 0};
        read_run(strip, pixels, backwards, part);
    }
}

void strip_take_planes(const strip *strip, arena *arena, int sample_size, void *plane[4])
{
    size_t margin = MOST_STRIP_COLUMNS * (size_t)sample_size;
    for (int c = 0; c < strip->channels; c++)
        plane[c] =
            offset_address(arena_take(arena, 2 * margin + SCRATCH_ALIGNMENT), (ptrdiff_t)margin);
}

void strip_write(const strip *strip, int32_t y, void *const plane[4])
{
    planes *planes = strip->planes;
    planes_begin(planes, length_of(strip->columns));
    planes->placed_first = plane ? (size_t)(strip->placed.first - strip->columns.first) : 0;
    planes->placed_end = plane ? planes->placed_first + length_of(strip->placed) : 0;
    for (int c = 0; plane && c < strip->channels; c++)
        planes->plane[c] = (char *)plane[c] - planes->placed_first * (size_t)strip->sample_size;
    chunk chunk;
    void *target[4];
    chunk_of_run(&chunk, (run){strip->columns.first, y, (uint32_t)planes->count, 0});
    bool lent = chunk_lend_planes(&strip->to, &chunk, target);
    planes_transform(planes, strip->program, lent ? target : NULL, false);
    if (!lent)
        chunk_write(&strip->to, &chunk, planes->plane, false);
}
