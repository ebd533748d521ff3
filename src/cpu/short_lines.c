/* Sorts lines that fit in the cache. Each thread takes bundles of them from load to store. */
#include "cpu/machine.h"
#include "cpu/strip.h"

enum {
    ROW_BUNDLE_PIXELS = 4096,
    TASKS_A_WORKER = 64,
    BUNDLE_BYTES = 640 << 10, /* What a second-level cache holds with room to spare. */
    LINE_WORDS = CACHE_LINE / sizeof(uint32_t)
};

typedef struct line_sort {
    pixel_sort sort;
    size_t bundle_lines, pitch, bundles, tasks;
    char *scratch;
    size_t scratch_a_worker;
} line_sort;

typedef struct desk {
    strip bundle; /* Keys that are made from its pixels have room for one line only. */
    line_marks line;
    const kernels *kernels;
    void *workspace;
} desk;

static desk desk_take(const line_sort *shared, arena *arena)
{
    const backend_job *job = shared->sort.job;
    size_t line = shared->pitch * sizeof(uint32_t), plane = shared->bundle_lines * line;
    desk desk = {.bundle.pixels.words = shared->sort.pixel_words, .kernels = shared->sort.kernels};
    for (int w = 0; w < shared->sort.pixel_words; w++)
        desk.bundle.pixels.word[w] = arena_take(arena, plane);
    desk.bundle.pixels.key = arena_take(arena, job->key_image.channels > 0 ? plane : line);
    desk.bundle.admitted = arena_take(arena, job->spans.masked ? plane : 0);
    desk.line.joined = arena_take(arena, shared->sort.divided ? shared->pitch : 0);
    desk.workspace = arena_take(arena, cached_sort_room(shared->pitch));
    return desk;
}

static strip line_in_bundle(const backend_job *job, const strip *bundle, size_t offset)
{
    strip line = *bundle;
    for (int w = 0; w < line.pixels.words; w++)
        line.pixels.word[w] += offset;
    line.pixels.key += job->key_image.channels > 0 ? offset : 0;
    line.admitted += job->spans.masked ? offset : 0;
    return line;
}

static void sort_span(void *owner, span span)
{
    const desk *desk = owner;
    records part = records_from(&desk->line.records, span.first);
    desk->kernels->sort_cached(&part, span.end - span.first, desk->workspace);
}

static void sort_line(const pixel_sort *sort, desk *desk, const strip *pixels)
{
    line_marks *line = &desk->line;
    span whole = {0, (size_t)line->extent.length};
    line->records = strip_make_keys(sort, pixels, whole.end);
    if (sort->divided) {
        line->joined[0] = 0;
        strip_join(sort, pixels, whole.end, line->number, line->extent.first, line->joined);
        strip_sort_spans(sort, line, whole, sort_span, desk);
    } else {
        sort_span(desk, whole);
    }
    if (sort->coded)
        sort->kernels->decode(pixels->pixels.word[0], line->records.key, whole.end,
                              &sort->job->key);
}

static bundle bundle_numbered(const line_sort *shared, size_t number)
{
    const line_set *lines = &shared->sort.job->lines;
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

static void sort_bundle(const line_sort *shared, size_t number, int worker)
{
    const pixel_sort *sort = &shared->sort;
    arena arena = {.memory = shared->scratch + (size_t)worker * shared->scratch_a_worker};
    desk desk = desk_take(shared, &arena);
    bundle bundle = bundle_numbered(shared, number);
    strip_load(sort, &bundle, &desk.bundle);
    for (int32_t i = 0; i < bundle.line_count; i++) {
        line_extent extent = line_extent_of(bundle.lines, bundle.first_line + i);
        size_t offset = (size_t)i * bundle.pitch + (size_t)(extent.first - bundle.extent.first);
        strip line = line_in_bundle(sort->job, &desk.bundle, offset);
        desk.line.number = bundle.first_line + i;
        desk.line.extent = extent;
        sort_line(sort, &desk, &line);
    }
    bundle_store(&bundle, &sort->destination, desk.bundle.pixels.word);
}

static void sort_bundles(void *argument, size_t task, int worker)
{
    const line_sort *shared = argument;
    size_t end = shared->bundles * (task + 1) / shared->tasks;
    for (size_t number = shared->bundles * task / shared->tasks; number < end; number++)
        sort_bundle(shared, number, worker);
}

static void choose_bundles(line_sort *shared, int workers)
{
    const backend_job *job = shared->sort.job;
    const line_set *lines = &job->lines;
    size_t length = lines_breadth(lines, 1);
    /* The bundles in hand stay a small part of the image. */
    size_t most = larger(1, view_pixels(&job->source) / length / (size_t)workers / 2);
    if (lines->whole || lines_are_rows(lines)) {
        shared->bundle_lines = smaller(most, larger(1, ROW_BUNDLE_PIXELS / length));
        shared->pitch = length;
        return;
    }
    int planes = shared->sort.pixel_words + (job->key_image.channels > 0) + job->spans.masked;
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
    return machine_workers(machine, view_pixels(&job->source),
                           larger(SORTED_PIXELS_A_WORKER, 2 * lines_breadth(&job->lines, 1)));
}

size_t sort_short_lines(const machine *machine, const backend_job *job, void *scratch)
{
    line_sort shared = {.sort = pixel_sort_make(&machine->kernels, job), .scratch = scratch};
    int workers = short_line_workers(machine, job);
    choose_bundles(&shared, workers);
    arena measured = {0};
    desk_take(&shared, &measured);
    shared.scratch_a_worker = measured.used;
    shared.bundles = divide_up((size_t)lines_count(&job->lines), shared.bundle_lines);
    shared.tasks = smaller(shared.bundles, (size_t)workers * TASKS_A_WORKER);
    if (scratch)
        pool_run(machine->pool, workers, shared.tasks, sort_bundles, &shared);
    return measured.used * (size_t)workers;
}
