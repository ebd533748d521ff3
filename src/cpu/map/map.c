/* Goes over a map's destination a chunk at a time: reads the source's pixels for it as planes, has
 * planes.c transform those, and writes them. Whatever is planes already is used where it lies. */
#include "base/overlap.h"
#include "cpu/machine.h"
#include "cpu/map/planes.h"

enum {
    MAP_CHUNK = CHUNK / PATTERN_LENGTH * PATTERN_LENGTH,
    TASKS_A_WORKER = 8,
    BYTES_A_WORKER = 1 << 20,
    STAGED_BYTES_A_WORKER = 1 << 18, /* These come from memory, which one core reads slowly. */
    STREAMED_BYTES = 16 << 20        /* A larger result would not stay in the cache anyway. */
};

typedef struct mapping {
    const kernels *kernels;
    const map_job *job;
    accessor from, to; /* Of the first image. */
    bool tangled; /* A store may land on a sample of another channel that is still to be read. */
    /* Both views are packed the same way and the list only scales, so a row needs no planes. It is
     * just a run of samples, for the first pattern of each operation. */
    bool alike;
    bool stream;
    bool kept[4]; /* The channel can be read straight into a destination's plane. */
    size_t pixels, task_pixels;
    plane_program program;
} mapping;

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
        /* The last pixel's last slot may lie past the end of the source. */
        size_t samples =
            (run->length - 1) * (size_t)from->access.slots + (size_t)from->access.readable_slots;
        char *in = run_start(from, run), *out = run_start(to, run);
        if (mapping->job->list->count > 0)
            scale_samples(mapping, out, in, samples);
        else if (to->spaced)
            mapping->kernels->copy_spaced(out, in, run->length, to->sample_size);
        else
            mapping->kernels->copy(out, in, samples * (size_t)to->sample_size, mapping->stream);
    }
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
    planes_transform(&planes, &mapping->program, lent ? target : NULL, mapping->stream);
    if (!lent)
        chunk_write(to, chunk, planes.plane, mapping->stream);
}

static void map_yuv_run(const mapping *mapping, const parted_image *from, const parted_image *to,
                        planes *planes, run run)
{
    chunk chunk;
    void *target[4];
    planes_begin(planes, run.length);
    planes_read(planes, from, run, !mapping->tangled);
    planes->opens_chroma = !(run.y & to->yuv.half_height);
    planes->closes_chroma =
        !to->yuv.half_height || !planes->opens_chroma || run.y == to->part->view.height - 1;
    chunk_of_run(&chunk, run);
    bool lent = !to->yuv.matrix && chunk_lend_planes(to->part, &chunk, target);
    planes_transform(planes, &mapping->program, lent ? target : NULL, mapping->stream);
    for (int p = 0; !lent && p < (planes->closes_chroma ? to->parts : 1); p++) {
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
    for (size_t top = divide_up(first, rows * width) * rows; top * width < end; top += rows)
        for (size_t x = 0; x < width; x += MAP_CHUNK)
            for (size_t y = top; y < smaller(top + rows, height); y++)
                map_yuv_run(
                    mapping, &from, &to, &planes,
                    (run){(int32_t)x, (int32_t)y, (uint32_t)smaller(width - x, MAP_CHUNK), 0});
}

/* Ends a chunk that starts inside a cache line where the next one can be streamed. */
static void cut_at_line(chunk *chunk, const accessor *to)
{
    if (to->access.path == ACCESS_STRIDED || chunk->run_count != 1 || chunk->size <= CACHE_LINE)
        return;
    run *run = chunk->run;
    uintptr_t stride = (uintptr_t)to->view.channel[0].pixel_stride;
    uintptr_t start =
        (uintptr_t)(to->access.path == ACCESS_PACKED ? run_start(to, run)
                                                     : view_sample(&to->view, 0, run->x, run->y));
    for (uint32_t pixels = 1; pixels < CACHE_LINE && start % CACHE_LINE != 0; pixels++) {
        if ((start + pixels * stride) % CACHE_LINE == 0) {
            chunk->size = run->length = pixels;
            return;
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
        return operations <= 1;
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
    size_t most = needs_no_buffer(mapping, from, to) ? SIZE_MAX : MAP_CHUNK;
    for (chunk chunk; first < end; first += chunk.size) {
        chunk_in_order(&chunk, first, smaller(end - first, most), to->view.width,
                       from->access.flat && to->access.flat);
        if (mapping->stream)
            cut_at_line(&chunk, to);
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

static bool can_go_alike(const mapping *mapping)
{
    const map_job *job = mapping->job;
    const view_access *from = &mapping->from.access, *to = &mapping->to.access;
    bool alike = !mapping->tangled && map_only_scales(job->list) && !view_is_yuv(&job->source) &&
                 from->path == ACCESS_PACKED && to->path == ACCESS_PACKED &&
                 from->slots == to->slots && from->readable_slots + 1 >= from->slots &&
                 memcmp(from->slot_of, to->slot_of, sizeof to->slot_of) == 0;
    for (int i = 0; i < job->list->count && alike; i++)
        alike = !stage_shapes(&job->list->operation[i].scale, 0);
    return alike && is_packed_throughout(&job->source) && is_packed_throughout(&job->destination);
}

static void spread_over_slots(mapping *mapping)
{
    const map_list *list = mapping->job->list;
    const view_access *access = &mapping->from.access;
    int channel_in[4] = {0};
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
    bool apart = views_overlap(&job->source, &job->destination) == OVERLAP_NONE;
    mapping->tangled = !apart && !views_identical(&job->source, &job->destination);
    /* The link is slow to take lines out of a core's cache. */
    mapping->stream = !mapping->to.spaced &&
                      (job->staged ||
                       (apart && view_dense_size(&job->destination, PXW_PLANAR) >= STREAMED_BYTES));
    mapping->alike = can_go_alike(mapping);
    for (int c = 0; c < 4; c++)
        mapping->kept[c] = map_keeps_channel(job->list, c);
    if (mapping->alike)
        spread_over_slots(mapping);
    else
        plane_program_make(&mapping->program, mapping->kernels, job);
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
