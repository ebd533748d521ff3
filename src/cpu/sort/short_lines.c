/* Sorts lines that fit in the cache. A thread takes a bundle of them from start to finish:
 *
 *     image --load--> straight lines --keys, spans, sort; a line at a time--> --store--> image
 *
 * All between the load and the store happens in that thread's cache, so memory is crossed once and
 * the threads never meet. The images of a batch are just more bundles. */
#include "cpu/sort/spans.h"

enum {
    ROW_BUNDLE_PIXELS = 4096,
    TASKS_A_WORKER = 64,
    BUNDLE_BYTES = 640 << 10, /* What a second-level cache holds with room to spare. */
    LINE_WORDS = CACHE_LINE / sizeof(uint32_t)
};

typedef struct line_sort {
    const machine *machine;
    const backend_job *job;
    size_t bundle_lines, pitch, bundles_an_image, tasks;
    char *scratch;
    size_t scratch_a_worker;
} line_sort;

typedef struct worker_memory {
    loaded_pixels bundle;
    marked_line line;
} worker_memory;

static worker_memory take_memory(const line_sort *shared, const pixel_sort *sort, arena *arena)
{
    worker_memory own = {
        pixels_take(sort, arena, shared->bundle_lines * shared->pitch),
        {.sorter = {shared->machine, .workspace_size = cached_sort_room(shared->pitch)}}};
    own.line.joined = arena_take(arena, sort->divided ? shared->pitch : 0);
    own.line.sorter.home.key = arena_take(arena, shared->pitch * sizeof(uint32_t));
    own.line.sorter.workspaces = arena_take(arena, own.line.sorter.workspace_size);
    return own;
}

static void sort_line(const pixel_sort *sort, marked_line *line, const loaded_pixels *part)
{
    span whole = {0, (size_t)line->extent.length};
    uint32_t *keys = line->sorter.home.key;
    line->sorter.home = pixels_make_records(sort, part, keys, whole.end);
    if (sort->divided) {
        line->joined[0] = 0;
        spans_find(sort, line, whole, part, keys);
        spans_sort(sort, line, whole, whole.end, 0);
    } else {
        radix_sort(&line->sorter, 0, whole.end, 0);
    }
    if (sort->coded)
        sort->kernels->decode(part->plane[0], keys, whole.end, &sort->job->key);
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

static void sort_bundle(const pixel_sort *sort, worker_memory *own, bundle bundle)
{
    marked_line *line = &own->line;
    pixels_load(sort, &bundle, &own->bundle);
    for (int32_t i = 0; i < bundle.line_count; i++) {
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
        for (; number < smaller(end, (image + 1) * each); number++)
            sort_bundle(&sort, &own, bundle_numbered(shared, number - image * each));
    }
}

static size_t batch_pixels(const backend_job *job)
{
    return view_pixels(&job->source) * (size_t)view_count(&job->source);
}

static void choose_bundles(line_sort *shared, const pixel_sort *sort, int workers)
{
    const backend_job *job = shared->job;
    const line_set *lines = &job->lines;
    size_t length = lines_breadth(lines, 1);
    /* The bundles in hand stay a small part of the image. */
    size_t most = larger(1, batch_pixels(job) / length / (size_t)workers / 2);
    if (lines->whole || lines_are_rows(lines)) {
        shared->bundle_lines = smaller(most, larger(1, ROW_BUNDLE_PIXELS / length));
        shared->pitch = length;
        return;
    }
    int planes = content_planes(sort->content, &sort->source) + (job->key_image.channels > 0) +
                 job->spans.masked;
    size_t count = MAX_BUNDLE_LINES;
    while (count > LINE_WORDS && count * length * (size_t)planes * sizeof(uint32_t) > BUNDLE_BYTES)
        count /= 2;
    while (count > most)
        count /= 2;
    shared->bundle_lines = count;
    /* An odd number of cache lines spreads a column of the bundle over the whole cache. */
    shared->pitch = (divide_up(lines_breadth(lines, count), LINE_WORDS) | 1) * LINE_WORDS;
}

int short_line_workers(const machine *machine, const backend_job *job)
{
    return machine_workers(machine, batch_pixels(job),
                           larger(SORTED_PIXELS_A_WORKER, 2 * lines_breadth(&job->lines, 1)));
}

size_t sort_short_lines(const machine *machine, const backend_job *job, void *scratch)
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
