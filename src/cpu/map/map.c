/* Loads, scales and stores, a chunk at a time. A step that has nothing to do is left out, so that
 * its neighbour works on the image's own memory. */
#include "base/overlap.h"
#include "cpu/machine.h"
#include "cpu/map/colours.h"

enum {
    STEP = CHUNK / PATTERN_LENGTH * PATTERN_LENGTH,
    PATTERN_PERIOD = 12, /* Samples: whole pixels of any size. */
    TASKS_A_WORKER = 8,
    BYTES_A_WORKER = 1 << 20,
    STAGED_BYTES_A_WORKER = 1 << 18, /* These come from memory, which one core reads slowly. */
    STREAMED_BYTES = 16 << 20        /* A larger result would not stay in the cache anyway. */
};

typedef scale_pattern stage_patterns[MAX_SCALE_STAGES];

typedef struct mapping {
    const kernels *kernels;
    const backend_job *job;
    accessor from, to; /* Of the first image. */
    bool tangled; /* A store may land on a sample of another channel that is still to be read. */
    bool alike;   /* Both views are packed the same way, so a row is just a run of samples. */
    bool stream;
    size_t step, task_pixels;
    stage_patterns patterns[4]; /* By channel, or only the first for views that are alike. */
} mapping;

/* Sample i gets the coefficients of channel_of[i % period]. */
static void spread(stage_patterns patterns, const backend_job *job, const int *channel_of,
                   int period)
{
    for (int s = 0; s < job->chain.stage_count; s++) {
        const scale_stage *stage = &job->chain.stage[s];
        scale_pattern *pattern = &patterns[s];
        pattern->from = s == 0 ? job->source.type : stage[-1].type;
        pattern->to = stage->type;
        pattern->keeps = pattern->spaced = false;
        for (int i = 0, slot = 0; i < PATTERN_PERIOD;
             i++, slot = slot + 1 < period ? slot + 1 : 0) {
            int c = channel_of[slot];
            pattern->keeps |= job->chain.copied[c];
            pattern->factor[i] = stage->factor[c];
            pattern->addend[i] = stage->addend[c];
            pattern->kept[i] = job->chain.copied[c] ? UINT32_MAX : 0;
        }
        for (int i = PATTERN_PERIOD; i < PATTERN_LENGTH; i += PATTERN_PERIOD) {
            memcpy(pattern->factor + i, pattern->factor, PATTERN_PERIOD * sizeof(float));
            memcpy(pattern->addend + i, pattern->addend, PATTERN_PERIOD * sizeof(float));
            memcpy(pattern->kept + i, pattern->kept, PATTERN_PERIOD * sizeof(uint32_t));
        }
    }
}

/* Views that are alike pass for channel 0, and have no stage that shapes. */
static void scale_run(const mapping *mapping, int c, char *to, const char *from, size_t count,
                      bool stream)
{
    chunk_planes between[2];
    const scale_chain *chain = &mapping->job->chain;
    for (int s = 0; s < chain->stage_count; s++) {
        const scale_pattern *pattern = &mapping->patterns[c][s];
        char *result = s == chain->stage_count - 1 ? to : (char *)&between[s % 2];
        if (stage_shapes(&chain->stage[s], c))
            mapping->kernels->shape(result, pattern->to, from, pattern->from, count,
                                    stage_shaping(&chain->stage[s], c, pattern->from));
        else
            mapping->kernels->scale(result, from, count, pattern, stream && result == to);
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
        if (mapping->job->chain.stage_count > 0)
            scale_run(mapping, 0, out, in, samples, mapping->stream);
        else if (to->spaced)
            mapping->kernels->copy_spaced(out, in, run->length, to->sample_size);
        else
            mapping->kernels->copy(out, in, samples * (size_t)to->sample_size, mapping->stream);
    }
}

/* Completes `out`, unless it is the destination's own memory, with `in` or `scaled`. */
static void scale_planes(const mapping *mapping, void *const in[4], void *out[4], size_t count,
                         chunk_planes *scaled)
{
    const bool *copied = mapping->job->chain.copied;
    bool lent = out[0], stream = mapping->stream && lent;
    for (int c = 0; c < mapping->job->destination.channels; c++) {
        if (!lent)
            out[c] = copied[c] ? in[c] : scaled->plane[c];
        if (!copied[c])
            scale_run(mapping, c, out[c], in[c], count, stream);
        else if (out[c] != in[c])
            mapping->kernels->copy(out[c], in[c], count * (size_t)mapping->to.sample_size, stream);
    }
}

static void map_by_planes(const mapping *mapping, const accessor *from, const accessor *to,
                          const chunk *chunk)
{
    const scale_chain *chain = &mapping->job->chain;
    chunk_planes loaded, scaled;
    void *in[4] = {0}, *out[4] = {0};
    bool in_lent = !mapping->tangled && chunk_lend_planes(from, chunk, in);
    bool out_lent = !mapping->tangled && chunk_lend_planes(to, chunk, out);
    if (!in_lent) {
        for (int c = 0; c < from->view.channels; c++)
            in[c] = chain->copied[c] && out_lent ? out[c] : loaded.plane[c];
        chunk_read(from, chunk, in, mapping->stream && out_lent && chain->stage_count == 0);
    }
    scale_planes(mapping, in, out, chunk->size, &scaled);
    if (!out_lent)
        chunk_write(to, chunk, out, mapping->stream);
}

static void map_colour_run(const mapping *mapping, colour_reader *reader, colour_writer *writer,
                           run run)
{
    const accessor *to = writer->image.part;
    bool encodes = view_is_yuv(&mapping->job->destination);
    chunk_planes scaled;
    void *in[4] = {0}, *out[4] = {0};
    chunk chunk;
    chunk_of_run(&chunk, run);
    colours_read(reader, run, in);
    bool out_lent = !encodes && chunk_lend_planes(to, &chunk, out);
    scale_planes(mapping, in, out, run.length, &scaled);
    if (encodes)
        colours_write_yuv(writer, run, out);
    else if (!out_lent)
        chunk_write(to, &chunk, out, mapping->stream);
}

/* Takes the rows that begin among these pixels, in twos where they share chroma. */
static void map_colours(const mapping *mapping, int32_t index, size_t first, size_t end)
{
    const backend_job *job = mapping->job;
    colour_reader reader;
    colour_writer writer;
    colour_reader_begin(&reader, mapping->kernels, job, index);
    colour_writer_begin(&writer, mapping->kernels, job, index);
    size_t width = (size_t)job->source.width, height = (size_t)job->source.height;
    size_t rows = job->source.yuv.half_height || job->destination.yuv.half_height ? 2 : 1;
    for (size_t top = divide_up(first, rows * width) * rows; top * width < end; top += rows)
        for (size_t x = 0; x < width; x += STEP)
            for (size_t y = top; y < smaller(top + rows, height); y++)
                map_colour_run(
                    mapping, &reader, &writer,
                    (run){(int32_t)x, (int32_t)y, (uint32_t)smaller(width - x, STEP), 0});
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

static void map_part(const mapping *mapping, int32_t index, size_t first, size_t end)
{
    const accessor *from = &mapping->from, *to = &mapping->to;
    accessor later[2];
    if (index > 0) {
        reach_image(mapping, index, &later[0], &later[1]);
        from = &later[0], to = &later[1];
    }
    for (chunk chunk; first < end; first += chunk.size) {
        chunk_in_order(&chunk, first, smaller(end - first, mapping->step), from->view.width,
                       from->access.flat && to->access.flat);
        if (mapping->stream)
            cut_at_line(&chunk, to);
        if (mapping->alike)
            map_alike(mapping, from, to, &chunk);
        else
            map_by_planes(mapping, from, to, &chunk);
    }
}

/* Pixels are numbered through the whole batch. */
static void map_task(void *shared, size_t task, int worker)
{
    (void)worker;
    const mapping *mapping = shared;
    size_t pixels = view_pixels(&mapping->job->source);
    size_t end = smaller((task + 1) * mapping->task_pixels,
                         pixels * (size_t)view_count(&mapping->job->source));
    for (size_t next = task * mapping->task_pixels; next < end;) {
        size_t first = next % pixels, count = smaller(pixels - first, end - next);
        (map_keeps_channels(mapping->job) ? map_part : map_colours)(
            mapping, (int32_t)(next / pixels), first, first + count);
        next += count;
    }
    if (mapping->stream)
        mapping->kernels->finish_streams();
}

static bool packed_alike(const view_access *from, const view_access *to)
{
    return from->path == ACCESS_PACKED && to->path == ACCESS_PACKED && from->slots == to->slots &&
           from->readable_slots + 1 >= from->slots &&
           memcmp(from->slot_of, to->slot_of, sizeof to->slot_of) == 0;
}

/* Planes, or packed pixels with no slot to spare. */
static bool is_plain(const view_access *access, const pxw_image *view)
{
    return access->path == ACCESS_PLANES ||
           (access->path == ACCESS_PACKED && access->slots == view->channels);
}

/* Whether one kernel goes straight from the source's memory to the destination's. */
static bool needs_no_buffer(const mapping *mapping, const view_access *from, const view_access *to)
{
    const backend_job *job = mapping->job;
    if (mapping->alike)
        return job->chain.stage_count <= 1;
    return job->chain.stage_count == 0 && !mapping->tangled && is_plain(from, &job->source) &&
           is_plain(to, &job->destination) &&
           (from->path == ACCESS_PLANES || to->path == ACCESS_PLANES);
}

static void prepare(mapping *mapping, const backend_job *job)
{
    mapping->job = job;
    reach_image(mapping, 0, &mapping->from, &mapping->to);
    const view_access *from = &mapping->from.access, *to = &mapping->to.access;
    bool apart = views_overlap(&job->source, &job->destination) == OVERLAP_NONE;
    mapping->tangled = !apart && !views_identical(&job->source, &job->destination);
    /* The link is slow to take lines out of a core's cache. */
    mapping->stream = !mapping->to.spaced &&
                      (job->staged ||
                       (apart && view_dense_size(&job->destination, PXW_PLANAR) >= STREAMED_BYTES));
    mapping->alike = !mapping->tangled && map_keeps_channels(job) && packed_alike(from, to);
    for (int s = 0; s < job->chain.stage_count; s++)
        mapping->alike &= !stage_shapes(&job->chain.stage[s], 0);
    mapping->step = needs_no_buffer(mapping, from, to) ? SIZE_MAX : STEP;
    int channel_in[4] = {0};
    for (int c = 0; c < job->destination.channels; c++) {
        if (mapping->alike)
            channel_in[from->slot_of[c]] = c;
        else if (!job->chain.copied[c])
            spread(mapping->patterns[c], job, &c, 1);
    }
    if (mapping->alike)
        spread(mapping->patterns[0], job, channel_in, from->slots);
    if (mapping->alike && job->chain.stage_count > 0)
        mapping->patterns[0][job->chain.stage_count - 1].spaced = mapping->to.spaced;
}

void map_pixels(const machine *machine, const backend_job *job)
{
    mapping mapping;
    mapping.kernels = &machine->kernels;
    prepare(&mapping, job);
    size_t pixels = view_pixels(&job->source) * (size_t)view_count(&job->source);
    size_t bytes =
        view_dense_size(&job->source, PXW_PLANAR) + view_dense_size(&job->destination, PXW_PLANAR);
    int workers =
        machine_workers(machine, bytes, job->staged ? STAGED_BYTES_A_WORKER : BYTES_A_WORKER);
    mapping.task_pixels = divide_up(pixels, (size_t)workers * TASKS_A_WORKER * STEP) * STEP;
    pool_run(machine->pool, workers, divide_up(pixels, mapping.task_pixels), map_task, &mapping);
}
