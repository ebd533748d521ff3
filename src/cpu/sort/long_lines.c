/* Sorts lines that do not fit in the cache, the whole image above all. The threads work together on
 * one line after another.
 *
 * A line that is one span goes from the image through counted.c or radix.c to the image, and only
 * bare keys are held unsorted. Any other is cut into stretches, and the threads meet after each of
 * four phases: load and mark; sort the spans that start in each stretch; sort those longer than
 * one; store. */
#include "cpu/sort/counted.h"
#include "cpu/sort/methods.h"

#include <stdatomic.h>

typedef struct long_line {
    pixel_sort sort;
    marked_line marks;
    span *left_over; /* For each stretch, the span that starts in it and is too long for a task. */
    atomic_bool lossy; /* The keys of its floats would not give them all back. */
} long_line;

static void read_records(void *owner, size_t first, size_t count, const records *into)
{
    const long_line *line = owner;
    alignas(CACHE_LINE) uint32_t words[CHUNK];
    loaded_pixels loaded = {
        {line->sort.coded ? words : into->value[0], into->value[1], into->value[2], into->value[3]},
        .image_keys = into->key};
    bundle piece = piece_of(&line->sort, &line->marks, first, count);
    pixels_load(&line->sort, &piece, &loaded);
    pixels_make_records(&line->sort, &loaded, into->key, count);
}

static void write_records(void *owner, size_t first, size_t count, const records *sorted)
{
    const long_line *line = owner;
    const pixel_sort *sort = &line->sort;
    alignas(CACHE_LINE) uint32_t words[CHUNK];
    for (size_t done = 0; done < count; done += CHUNK) {
        records some = records_from(sorted, done);
        bundle piece =
            piece_of(&line->sort, &line->marks, first + done, smaller(CHUNK, count - done));
        void *word[] = {some.values == 0 ? words : some.value[0], some.value[1], some.value[2],
                        some.value[3]};
        if (some.values == 0)
            pixels_of_keys(sort, words, some.key, piece.pitch);
        bundle_store(&piece, &sort->destination, CONTENT_WORDS, word);
    }
}

/* Each chunk has one pixel more, the one before, to see whether a span goes on from there. */
static void load_stretch(void *shared, size_t number, int worker)
{
    (void)worker;
    const long_line *line = shared;
    const pixel_sort *sort = &line->sort;
    chunk_planes room, levels;
    alignas(CACHE_LINE) uint32_t keys[CHUNK];
    uint8_t admitted[CHUNK];
    loaded_pixels loaded = {PLANES_OF(room), keys, sort->job->spans.masked ? admitted : NULL,
                            PLANES_OF(levels)};
    for (span rest = stretch_of(&line->marks, number); rest.first < rest.end;
         rest.first += CHUNK - 1) {
        span some = {rest.first - (rest.first > 0), smaller(rest.first + CHUNK - 1, rest.end)};
        bundle piece = piece_of(&line->sort, &line->marks, some.first, some.end - some.first);
        pixels_load(sort, &piece, &loaded);
        records made = pixels_make_records(sort, &loaded, keys, piece.pitch);
        spans_find(sort, &line->marks, some, &loaded, keys);
        records own = records_from(&made, rest.first - some.first);
        records home = records_from(&line->marks.sorter.home, rest.first);
        records_copy(&home, &own, some.end - rest.first);
    }
}

static void sort_stretch(void *shared, size_t number, int worker)
{
    const long_line *line = shared;
    span own = stretch_of(&line->marks, number);
    line->left_over[number] = spans_sort(&line->sort, &line->marks, own, STRETCH, worker);
}

static void store_stretch(void *shared, size_t number, int worker)
{
    (void)worker;
    const long_line *line = shared;
    span stretch = stretch_of(&line->marks, number);
    records sorted = records_from(&line->marks.sorter.home, stretch.first);
    write_records(shared, stretch.first, stretch.end - stretch.first, &sorted);
}

static void sort_spans(long_line *line)
{
    const radix_sorter *sorter = &line->marks.sorter;
    pool *pool = sorter->machine->pool;
    size_t stretches = divide_up((size_t)line->marks.extent.length, STRETCH);
    line->marks.joined[0] = 0;
    pool_run(pool, sorter->workers, stretches, load_stretch, line);
    pool_run(pool, sorter->workers, stretches, sort_stretch, line);
    for (const span *span = line->left_over; span < line->left_over + stretches; span++)
        if (span->end > 0)
            radix_sort(sorter, span->first, span->end - span->first, ALL_WORKERS);
    pool_run(pool, sorter->workers, stretches, store_stretch, line);
}

static void load_bare_keys(void *shared, size_t number, int worker)
{
    (void)worker;
    long_line *line = shared;
    const pixel_sort *sort = &line->sort;
    alignas(CACHE_LINE) uint32_t floats[CHUNK];
    for (span rest = stretch_of(&line->marks, number); rest.first < rest.end && !line->lossy;
         rest.first += CHUNK) {
        bundle piece =
            piece_of(sort, &line->marks, rest.first, smaller(CHUNK, rest.end - rest.first));
        pixels_load(sort, &piece, &(loaded_pixels){.plane = {floats}});
        if (!sort->kernels->keys_of_floats(line->marks.sorter.home.key + rest.first, floats,
                                           piece.pitch, sort->job->key.order))
            line->lossy = true;
    }
}

/* Returns false, with nothing written, if the floats have to move with their keys. */
static bool sort_as_bare_keys(long_line *line)
{
    radix_sorter sorter = line->marks.sorter;
    size_t length = (size_t)line->marks.extent.length;
    line->lossy = false;
    pool_run(sorter.machine->pool, sorter.workers, divide_up(length, STRETCH), load_bare_keys,
             line);
    if (line->lossy)
        return false;
    sorter.home.values = sorter.away.values = 0;
    radix_sort_out(&sorter, length, write_records, line);
    return true;
}

static void sort_whole(long_line *line, const colour_counter *counter)
{
    const pixel_sort *sort = &line->sort;
    size_t length = (size_t)line->marks.extent.length;
    if (sort->floats && sort_as_bare_keys(line))
        return;
    if (counter->slices > 0 && counter_sort(counter, length, read_records, write_records, line))
        return;
    uint32_t largest = sort->job->key.largest << sort->key_shift | ((1U << sort->key_shift) - 1);
    pool_expect(line->marks.sorter.machine->pool, RADIX_ROUNDS);
    radix_sort_through(&line->marks.sorter, length, largest, read_records, write_records, line);
}

int long_line_workers(const machine *machine, const sort_job *job)
{
    return machine_workers(machine, lines_breadth(&job->lines, 1), PARTED_RECORDS_A_WORKER);
}

bool sort_is_counted(const machine *machine, const sort_job *job)
{
    return job_code(job).kind == CODE_OF_LUMINANCE && !spans_divide_lines(&job->spans) &&
           job->lines.slope == 0 &&
           counting_pays(lines_breadth(&job->lines, 1), long_line_workers(machine, job));
}

static size_t sort_image(const machine *machine, const sort_job *job, int32_t image, void *scratch,
                         size_t *lines_left)
{
    long_line line = {.sort = pixel_sort_make(&machine->kernels, job, image)};
    const pixel_sort *sort = &line.sort;
    arena arena = {.memory = scratch};
    size_t longest = lines_breadth(&job->lines, 1);
    line.marks.sorter = radix_take(machine, &arena, longest, sort->record_values, sort->key_shift);
    if (sort->divided) {
        line.marks.joined = arena_take(&arena, longest);
        line.left_over = arena_take(&arena, divide_up(longest, STRETCH) * sizeof(span));
    }
    /* Where counting gives up, the radix sort starts afresh in the same memory. */
    struct arena shared = {.memory = scratch};
    colour_counter counter = {0};
    if (sort_is_counted(machine, job))
        counter = counter_take(machine, &shared, longest, line.marks.sorter.workers);
    for (int32_t i = 0; scratch && i < lines_count(&job->lines); i++) {
        line.marks.number = lines_first(&job->lines) + i;
        line.marks.extent = line_extent_of(&job->lines, line.marks.number);
        pool_begin_part(machine->pool, (*lines_left)--);
        /* A line with spans takes as many rounds: to load, to sort and to store. */
        pool_expect(machine->pool, RADIX_ROUNDS);
        if (sort->divided)
            sort_spans(&line);
        else
            sort_whole(&line, &counter);
    }
    return larger(arena.used, shared.used);
}

size_t sort_long_lines(const machine *machine, const sort_job *job, void *scratch)
{
    sort_job part = *job;
    part.each_channel = false;
    part.parts = 1;
    size_t needed = 0;
    size_t lines_left = (size_t)job->parts * lines_in_batch(job);
    for (int c = 0; c < (job->each_channel ? job->source.channels : 1); c++) {
        if (job->each_channel) {
            part.source = view_channel(&job->source, c);
            part.destination = view_channel(&job->destination, c);
        }
        map_job copy = copy_job(&part.source, &part.destination);
        if (c < job->parts)
            for (int32_t image = 0; image < (scratch ? view_count(&job->source) : 1); image++)
                needed = sort_image(machine, &part, image, scratch, &lines_left);
        else if (scratch)
            map_pixels(machine, &copy);
    }
    return needed;
}
