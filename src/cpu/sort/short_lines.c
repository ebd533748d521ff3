/* Sorts lines that a thread can take by itself, a bundle of them from start to finish:
 *
 *     image --load--> straight lines --keys, spans, sort; a line at a time--> --store--> image
 *
 * Unless the lines are very long, all between the load and the store happens in that thread's
 * cache, so memory is crossed once. The threads never meet. The images of a batch are just more
 * bundles. */
#include "cpu/sort/methods.h"

enum {
    THIRD_CACHE_RECORDS = 8 * CACHED_SORT_LIMIT,
    ROW_BUNDLE_PIXELS = 4096,
    TASKS_A_WORKER = 64,
    BUNDLE_BYTES = 640 << 10 /* What a second-level cache holds with room to spare. */
};

typedef struct line_sort {
    const machine *machine;
    const sort_job *job;
    size_t bundle_lines, pitch, bundles_an_image, tasks;
    char *scratch;
    size_t scratch_a_worker;
    bool tiny;
} line_sort;

typedef struct worker_memory {
    loaded_pixels bundle;
    marked_line line;
} worker_memory;

static worker_memory take_memory(const line_sort *shared, const pixel_sort *sort, arena *arena)
{
    size_t count = shared->bundle_lines * shared->pitch;
    size_t longest = shared->tiny ? count : lines_breadth(&shared->job->lines, 1);
    worker_memory own = {.bundle = pixels_take(sort, arena, count)};
    own.line.joined = arena_take(arena, sort->divided || shared->tiny ? longest : 0);
    if (sort->content == CONTENT_BYTES)
        return own;
    radix_sorter *sorter = &own.line.sorter;
    /* The third cache still beats parting into buckets, where there are lines to share the room. */
    if (longest > (shared->bundle_lines > 1 ? THIRD_CACHE_RECORDS : CACHED_SORT_LIMIT)) {
        *sorter = radix_take_spare(shared->machine, arena, longest, sort->record_values,
                                   sort->key_shift, 1);
    } else {
        *sorter = (radix_sorter){shared->machine, .workspace_size = cached_sort_room(longest)};
        sorter->workspaces = arena_take(arena, sorter->workspace_size);
    }
    sorter->home.key = arena_take(arena, longest * sizeof(uint32_t));
    return own;
}

static void sort_line(const pixel_sort *sort, marked_line *line, const loaded_pixels *part)
{
    span whole = {0, (size_t)line->extent.length};
    line_begin(sort, line, part);
    if (sort->divided) {
        line->joined[0] = 0;
        spans_find(sort, line, whole, part, line->sorter.home.key);
        spans_sort(sort, line, whole, whole.end, 0);
    } else if (sort->content == CONTENT_BYTES) {
        sort->kernels->sort_bytes(line->bytes, whole.end, NULL, whole.end,
                                  sort->job->key.order.descending);
    } else {
        radix_sort(&line->sorter, 0, whole.end, 0);
    }
    line_finish(sort, line, part);
}

static bundle bundle_numbered(const line_sort *shared, size_t number)
{
    const line_set *lines = &shared->job->lines;
    size_t before = number * shared->bundle_lines;
    bundle bundle = {
        .lines = lines,
        .first_line = lines_first(lines) + (int32_t)before,
        .line_count = (int32_t)smaller(shared->bundle_lines, (size_t)lines_count(lines) - before),
        .pitch = shared->pitch,
    };
    /* Both ends of a line move one way from each line to the next. */
    line_extent a = line_extent_of(lines, bundle.first_line);
    line_extent b = line_extent_of(lines, bundle.first_line + (bundle.line_count - 1));
    bundle.extent.first = a.first < b.first ? a.first : b.first;
    int32_t a_end = a.first + a.length, b_end = b.first + b.length;
    bundle.extent.length = (a_end > b_end ? a_end : b_end) - bundle.extent.first;
    return bundle;
}

static void sort_bundle(pool *pool, const pixel_sort *sort, worker_memory *own, bundle bundle)
{
    marked_line *line = &own->line;
    pixels_load(sort, &bundle, &own->bundle);
    for (int32_t i = 0; i < bundle.line_count; i++) {
        /* A bundle of lines so long may be all of the image. */
        if (bundle.pitch > CACHED_SORT_LIMIT &&
            pool_is_cancelled(pool, (double)i / bundle.line_count))
            return;
        line->number = bundle.first_line + i;
        line->extent = line_extent_of(bundle.lines, line->number);
        size_t first =
            (size_t)i * bundle.pitch + (size_t)(line->extent.first - bundle.extent.first);
        for (int part = 0; part < sort->parts; part++) {
            loaded_pixels pixels = pixels_from(sort, &own->bundle, part, first);
            sort_line(sort, line, &pixels);
        }
    }
    bundle_store(&bundle, &sort->destination, sort->content, own->bundle.plane);
}

/* Bundles are numbered through the whole batch. */
static void sort_bundles(void *argument, size_t task, int worker)
{
    const line_sort *shared = argument;
    size_t each = shared->bundles_an_image, all = each * (size_t)view_count(&shared->job->source);
    size_t end = all * (task + 1) / shared->tasks;
    for (size_t number = all * task / shared->tasks; number < end;) {
        size_t image = number / each;
        pixel_sort sort = pixel_sort_make(&shared->machine->kernels, shared->job, (int32_t)image);
        arena arena = {.memory = shared->scratch + (size_t)worker * shared->scratch_a_worker};
        worker_memory own = take_memory(shared, &sort, &arena);
        for (; number < smaller(end, (image + 1) * each); number++) {
            bundle bundle = bundle_numbered(shared, number - image * each);
            if (shared->tiny)
                sort_tiny_lines(&sort, bundle, &own.bundle, &own.line);
            else if (bundle.extent.length > 0)
                sort_bundle(shared->machine->pool, &sort, &own, bundle);
        }
    }
}

/* As planned, since fewer images would be shared out in another way, perhaps with more scratch. */
static size_t batch_pixels(const sort_job *job)
{
    return view_pixels(&job->source) * (size_t)job->planned_count;
}

static void choose_bundles(line_sort *shared, const pixel_sort *sort, int workers)
{
    const sort_job *job = shared->job;
    const line_set *lines = &job->lines;
    size_t length = lines_breadth(lines, 1);
    /* The bundles in hand stay a small part of the image, but for tall columns, which may be few.
     */
    size_t share = length > CACHED_SORT_LIMIT && lines->slope == 0 ? 1 : 2;
    size_t most = larger(1, batch_pixels(job) / length / (size_t)workers / share);
    most = lines->listed ? 1 : most;
    shared->tiny = lines_are_tiny(job);
    if (shared->tiny || lines_are_straight(lines)) {
        shared->bundle_lines =
            smaller(most, larger(1, (shared->tiny ? CHUNK : ROW_BUNDLE_PIXELS) / length));
        shared->pitch = length;
        return;
    }
    size_t size = content_size(sort->content), in_cache_line = CACHE_LINE / size;
    size_t pixel_size = (size_t)content_planes(sort->content, &sort->source) * size +
                        (job->key_image.channels > 0) * sizeof(uint32_t) + job->spans.masked +
                        (size_t)(job->level_image.channels * type_size(job->level_image.type));
    /* A chunk has to hold sixteen rows of the bundle, and a mask passes through one as words. */
    size_t count = size == 1 && !job->spans.masked ? MAX_BUNDLE_LINES : CHUNK / 16;
    while (length <= CACHED_SORT_LIMIT && count > in_cache_line &&
           count * length * pixel_size > BUNDLE_BYTES)
        count /= 2;
    /* More lines than the image is wide would leave most of a bundle empty. */
    most = smaller(most, (size_t)lines_minor_size(lines));
    shared->bundle_lines = count =
        smaller(count, most < in_cache_line ? most : most / in_cache_line * in_cache_line);
    /* Columns turn a cache line at a time, and a mask's verdicts are bytes. */
    size_t turned = job->spans.masked ? CACHE_LINE : in_cache_line;
    size_t breadth = divide_up(lines_breadth(lines, count), turned) * turned;
    /* An odd number of cache lines spreads a column of the bundle over the whole cache. */
    shared->pitch = (breadth / in_cache_line | 1) * in_cache_line;
}

int short_line_workers(const machine *machine, const sort_job *job)
{
    return machine_workers(machine, batch_pixels(job),
                           larger(SORTED_PIXELS_A_WORKER, 2 * lines_breadth(&job->lines, 1)));
}

size_t sort_short_lines(const machine *machine, const sort_job *job, void *scratch)
{
    line_sort shared = {machine, job, .scratch = scratch};
    pixel_sort sort = pixel_sort_make(&machine->kernels, job, 0);
    int workers = short_line_workers(machine, job);
    choose_bundles(&shared, &sort, workers);
    arena measured = {0};
    take_memory(&shared, &sort, &measured);
    shared.scratch_a_worker = measured.used;
    shared.bundles_an_image = divide_up((size_t)lines_count(&job->lines), shared.bundle_lines);
    shared.tasks = smaller(shared.bundles_an_image * (size_t)view_count(&job->source),
                           (size_t)workers * TASKS_A_WORKER);
    if (scratch)
        pool_run(machine->pool, workers, shared.tasks, sort_bundles, &shared);
    return measured.used * (size_t)workers;
}
