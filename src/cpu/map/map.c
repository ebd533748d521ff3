/* Goes over a map's destination a chunk at a time: reads the source's pixels for it as planes, has
 * planes.c transform those, and writes them. Whatever is planes already is used where it lies. */
#include "base/overlap.h"
#include "cpu/machine.h"
#include "cpu/map/mapping.h"

enum {
    TASKS_A_WORKER = 8,
    BYTES_A_WORKER = 1 << 20,
    STAGED_BYTES_A_WORKER = 1 << 18, /* These come from memory, which one core reads slowly. */
    STREAMED_BYTES = 16 << 20        /* A larger result would not stay in the cache anyway. */
};

static void scale_samples(const mapping *mapping, char *to, const char *from, size_t count)
{
    chunk_planes between[2];
    for (int i = 0, last = mapping->job->list->count - 1; i <= last; i++) {
        char *result = i == last ? to : (char *)&between[i % 2];
        mapping->kernels->scale(result, from, count, mapping->program.pattern[i],
                                mapping->stream && i == last);
        from = result;
    }
}

static void map_alike(const mapping *mapping, const accessor *from, const accessor *to,
                      const chunk *chunk)
{
    for (const run *run = chunk->run; run < chunk->run + chunk->run_count; run++) {
        size_t samples = run_samples(from, run);
        char *in = run_start(from, run), *out = run_start(to, run);
        if (mapping->program.folded == 0)
            mapping->kernels->look_up(out, (uint8_t *)in, samples, mapping->program.table[0],
                                      to->sample_size, mapping->stream);
        else if (mapping->job->list->count > 0)
            scale_samples(mapping, out, in, samples);
        else if (to->spaced)
            mapping->kernels->copy_spaced(out, in, run->length, to->sample_size);
        else
            mapping->kernels->copy(out, in, samples * (size_t)to->sample_size, mapping->stream);
    }
}

void map_finish_chunk(const mapping *mapping, planes *planes, const accessor *to,
                      const chunk *chunk, bool stream)
{
    void *target[4];
    bool lent = !mapping->tangled && chunk_lend_planes(to, chunk, target);
    planes_transform(planes, &mapping->program, lent ? target : NULL, stream);
    if (!lent)
        chunk_write(to, chunk, planes->plane, stream);
}

static void map_by_planes(const mapping *mapping, const accessor *from, const accessor *to,
                          const chunk *chunk)
{
    planes planes;
    void *target[4];
    planes_begin(&planes, chunk->size);
    bool lent = !mapping->tangled && chunk_lend_planes(to, chunk, target);
    if (mapping->tangled || !chunk_lend_planes(from, chunk, planes.plane)) {
        for (int c = 0; lent && c < from->view.channels; c++)
            planes.plane[c] = mapping->kept[c] ? target[c] : planes.plane[c];
        chunk_read(from, chunk, planes.plane,
                   mapping->stream && lent && mapping->job->list->count == 0);
    }
    map_finish_chunk(mapping, &planes, to, chunk, mapping->stream);
}

static void map_yuv_run(const mapping *mapping, const parted_image *from, const parted_image *to,
                        planes *planes, run run)
{
    chunk chunk;
    void *target[4];
    planes_begin(planes, run.length);
    planes_read(planes, from, run, !mapping->tangled);
    planes->chroma.opens = !(run.y & to->yuv.half_height);
    planes->chroma.closes =
        !to->yuv.half_height || !planes->chroma.opens || run.y == to->part->view.height - 1;
    chunk_of_run(&chunk, run);
    bool lent = (mapping->apart || !to->yuv.matrix) && chunk_lend_planes(to->part, &chunk, target);
    planes_transform(planes, &mapping->program, lent ? target : NULL, mapping->stream);
    for (int p = lent; p < (planes->chroma.closes ? to->parts : 1); p++) {
        chunk_of_part(&chunk, to, p, run);
        chunk_write(&to->part[p], &chunk, planes->plane + p, mapping->stream && !to->yuv.matrix);
    }
}

/* Takes the rows that begin among these pixels, in twos where they share chroma. */
static void map_yuv_part(const mapping *mapping, int32_t index, size_t first, size_t end)
{
    pxw_image source = view_image(&mapping->job->source, index);
    pxw_image destination = view_image(&mapping->job->destination, index);
    parted_image from = parts_of(mapping->kernels, &source, accessor_for_reading);
    parted_image to = parts_of(mapping->kernels, &destination, accessor_for_writing);
    size_t width = (size_t)to.part->view.width, height = (size_t)to.part->view.height;
    size_t rows = from.yuv.half_height || to.yuv.half_height ? 2 : 1;
    planes planes;
    for (size_t top = divide_up(first, rows * width) * rows; top * width < end; top += rows) {
        for (size_t x = 0, length; x < width; x += length) {
            chunk chunk;
            length = smaller(width - x, MAP_CHUNK);
            chunk_of_run(&chunk, (run){(int32_t)x, (int32_t)top, (uint32_t)length, 0});
            if (mapping->stream && !to.yuv.matrix)
                chunk_cut_at_line(&chunk, to.part);
            length = chunk.size % 2 == 0 ? chunk.size : length; /* No cut parts a chroma sample. */
            for (size_t y = top; y < smaller(top + rows, height); y++)
                map_yuv_run(mapping, &from, &to, &planes,
                            (run){(int32_t)x, (int32_t)y, (uint32_t)length, 0});
        }
    }
}

static void reach_image(const mapping *mapping, int32_t index, accessor *from, accessor *to)
{
    *from = accessor_for_reading(mapping->kernels, &mapping->job->source, index);
    *to = accessor_for_writing(mapping->kernels, &mapping->job->destination, index);
    if (mapping->job->general_path)
        from->access.path = to->access.path = ACCESS_STRIDED;
}

/* Planes, or packed pixels with no slot to spare. */
static bool is_plain(const accessor *image)
{
    return image->access.path == ACCESS_PLANES ||
           (image->access.path == ACCESS_PACKED && image->access.slots == image->view.channels);
}

/* Whether one kernel goes straight from the source's memory to the destination's. */
static bool needs_no_buffer(const mapping *mapping, const accessor *from, const accessor *to)
{
    int operations = mapping->job->list->count;
    if (mapping->alike)
        return operations <= 1 || mapping->program.folded == 0;
    return operations == 0 && !mapping->tangled && is_plain(from) && is_plain(to) &&
           (from->access.path == ACCESS_PLANES || to->access.path == ACCESS_PLANES);
}

static void map_part(const mapping *mapping, int32_t index, size_t first, size_t end)
{
    const accessor *from = &mapping->from, *to = &mapping->to;
    accessor later[2];
    if (index > 0) {
        reach_image(mapping, index, &later[0], &later[1]);
        from = &later[0], to = &later[1];
    }
    if (mapping->apart && !mapping->alike && !mapping->job->general_path &&
        (from->access.path == ACCESS_STRIDED
             ? map_turned(mapping, from, to, first, end)
             : map_by_shuffle(mapping, from, false, to, first, end)))
        return;
    size_t most = needs_no_buffer(mapping, from, to) ? SIZE_MAX : MAP_CHUNK;
    for (chunk chunk; first < end; first += chunk.size) {
        chunk_in_order(&chunk, first, smaller(end - first, most), to->view.width,
                       from->access.flat && to->access.flat);
        if (mapping->stream)
            chunk_cut_at_line(&chunk, to);
        if (mapping->alike)
            map_alike(mapping, from, to, &chunk);
        else
            map_by_planes(mapping, from, to, &chunk);
    }
}

/* The destination's pixels are numbered through the whole batch. */
static void map_task(void *shared, size_t task, int worker)
{
    (void)worker;
    const mapping *mapping = shared;
    const pxw_image *destination = &mapping->job->destination;
    bool yuv = view_is_yuv(&mapping->job->source) || view_is_yuv(destination);
    size_t next = task * mapping->task_pixels;
    size_t end = smaller(next + mapping->task_pixels, mapping->pixels);
    size_t index = destination->images ? 0 : next / view_pixels(destination);
    for (size_t start = index * view_pixels(destination); next < end; index++) {
        size_t stop = start + view_pixels(view_size_of(destination, (int32_t)index));
        if (next < stop)
            (yuv ? map_yuv_part : map_part)(mapping, (int32_t)index, next - start,
                                            smaller(stop, end) - start);
        next = larger(next, start = stop);
    }
    if (mapping->stream)
        mapping->kernels->finish_streams();
}

static bool is_packed_throughout(const pxw_image *view)
{
    return !view->images || access_of_batch(view, 0, access_for_reading).path == ACCESS_PACKED;
}

static bool lie_alike(const mapping *mapping)
{
    const map_job *job = mapping->job;
    const view_access *from = &mapping->from.access, *to = &mapping->to.access;
    bool alike = !mapping->tangled && map_only_scales(job->list) && !view_is_yuv(&job->source) &&
                 from->path == ACCESS_PACKED && to->path == ACCESS_PACKED &&
                 from->slots == to->slots && from->readable_slots + 1 >= from->slots &&
                 memcmp(from->slot_of, to->slot_of, sizeof to->slot_of) == 0;
    return alike && is_packed_throughout(&job->source) && is_packed_throughout(&job->destination);
}

static bool has_curves(const map_list *list)
{
    bool curves = false;
    for (int i = 0; i < list->count; i++)
        curves |= stage_shapes(&list->operation[i].scale, 0);
    return curves;
}

static bool one_table_serves_all(const mapping *mapping)
{
    const plane_program *program = &mapping->program;
    bool serves = program->folded == 0 && !mapping->to.spaced;
    for (int c = 1; c < mapping->to.view.channels && serves; c++)
        serves = memcmp(program->table[c], program->table[0],
                        BYTE_VALUES * (size_t)mapping->to.sample_size) == 0;
    return serves;
}

static void spread_over_slots(mapping *mapping)
{
    const map_list *list = mapping->job->list;
    const view_access *access = &mapping->from.access;
    int channel_in[4] = {0};
    mapping->program.folded = -1;
    for (int c = 0; c < mapping->job->source.channels; c++)
        channel_in[access->slot_of[c]] = c;
    for (int i = 0; i < list->count; i++) {
        pattern_spread(mapping->program.pattern[i], &list->operation[i], channel_in, access->slots);
        mapping->program.pattern[i]->spaced = i + 1 == list->count && mapping->to.spaced;
    }
}

static void prepare(mapping *mapping)
{
    const map_job *job = mapping->job;
    reach_image(mapping, 0, &mapping->from, &mapping->to);
    bool apart = mapping->apart = views_overlap(&job->source, &job->destination) == OVERLAP_NONE;
    mapping->tangled = !apart && !views_identical(&job->source, &job->destination);
    /* The link is slow to take lines out of a core's cache. */
    mapping->stream = !mapping->to.spaced &&
                      (job->staged ||
                       (apart && view_dense_size(&job->destination, PXW_PLANAR) >= STREAMED_BYTES));
    for (int c = 0; c < 4; c++)
        mapping->kept[c] = map_keeps_channel(job->list, c);
    mapping->alike = lie_alike(mapping);
    if (mapping->alike && !has_curves(job->list)) {
        spread_over_slots(mapping);
        return;
    }
    plane_program_make(&mapping->program, mapping->kernels, job);
    mapping->alike = mapping->alike && one_table_serves_all(mapping);
}

void map_pixels(const machine *machine, const map_job *job)
{
    mapping mapping; /* Its patterns are large, and only those that are used are set. */
    mapping.kernels = &machine->kernels;
    mapping.job = job;
    prepare(&mapping);
    size_t bytes =
        view_dense_size(&job->source, PXW_PLANAR) + view_dense_size(&job->destination, PXW_PLANAR);
    int workers =
        machine_workers(machine, bytes, job->staged ? STAGED_BYTES_A_WORKER : BYTES_A_WORKER);
    mapping.pixels = view_all_pixels(&job->destination);
    mapping.task_pixels =
        divide_up(mapping.pixels, (size_t)workers * TASKS_A_WORKER * MAP_CHUNK) * MAP_CHUNK;
    pool_run(machine->pool, workers, divide_up(mapping.pixels, mapping.task_pixels), map_task,
             &mapping);
}
