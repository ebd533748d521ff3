/* Sorts lines that do not fit in the cache, the whole image above all. The threads work together on
 * one line after another. */
#include "cpu/radix.h"
#include "cpu/strip.h"

#define STRETCH ((size_t)64 * CHUNK) /* The positions that a task takes. */

typedef struct long_line {
    pixel_sort sort;
    radix_sorter sorter;
    line_marks marks;
    span *left_over; /* For each stretch, the span that starts in it and is too long for a task. */
} long_line;

static bundle piece_of(const long_line *line, size_t first, size_t count)
{
    line_extent extent = {line->marks.extent.first + (int32_t)first, (int32_t)count};
    return (bundle){&line->sort.job->lines, line->marks.number, 1, extent, count};
}

static void read_records(void *owner, size_t first, size_t count, const records *into)
{
    const long_line *line = owner;
    alignas(CACHE_LINE) uint32_t words[CHUNK];
    strip strip = {.pixels = *into};
    if (line->sort.coded)
        strip.pixels.word[0] = words;
    bundle piece = piece_of(line, first, count);
    strip_load(&line->sort, &piece, &strip);
    strip_make_keys(&line->sort, &strip, count);
}

static void write_records(void *owner, size_t first, size_t count, const records *sorted)
{
    const long_line *line = owner;
    const pixel_sort *sort = &line->sort;
    alignas(CACHE_LINE) uint32_t words[CHUNK];
    for (size_t done = 0; done < count; done += CHUNK) {
        records some = records_from(sorted, done);
        bundle piece = piece_of(line, first + done, smaller(CHUNK, count - done));
        if (sort->coded) {
            sort->kernels->decode(words, some.key, piece.pitch, &sort->job->key);
            some.word[0] = words;
        }
        bundle_store(&piece, &sort->destination, some.word);
    }
}

static span stretch_numbered(const long_line *line, size_t number)
{
    return (span){number * STRETCH,
                  smaller((number + 1) * STRETCH, (size_t)line->marks.extent.length)};
}

/* Loads one pixel more, the one before, to see whether a span goes on from there. */
static void load_chunk(const long_line *line, size_t first, size_t end)
{
    const pixel_sort *sort = &line->sort;
    chunk_planes room;
    alignas(CACHE_LINE) uint32_t keys[CHUNK], admitted[CHUNK];
    strip strip = {chunk_records(&room, sort->pixel_words), admitted};
    strip.pixels.key = keys;
    size_t lead = first > 0, count = end - first + lead;
    bundle piece = piece_of(line, first - lead, count);
    strip_load(sort, &piece, &strip);
    records loaded = strip_make_keys(sort, &strip, count);
    strip_join(sort, &strip, count, line->marks.number, piece.extent.first,
               line->marks.joined + first - lead);
    records own = records_from(&loaded, lead), home = records_from(&line->sorter.home, first);
    records_copy(&home, &own, end - first);
}

static void load_stretch(void *shared, size_t number, int worker)
{
    (void)worker;
    span stretch = stretch_numbered(shared, number);
    for (size_t first = stretch.first; first < stretch.end; first += CHUNK - 1)
        load_chunk(shared, first, smaller(first + CHUNK - 1, stretch.end));
}

typedef struct stretch_task {
    const radix_sorter *sorter;
    span *left_over;
    int worker;
} stretch_task;

static void sort_span(void *owner, span span)
{
    const stretch_task *task = owner;
    if (span.end - span.first > STRETCH)
        *task->left_over = span;
    else
        radix_sort(task->sorter, span.first, span.end - span.first, task->worker);
}

static void sort_stretch(void *shared, size_t number, int worker)
{
    const long_line *line = shared;
    stretch_task task = {&line->sorter, &line->left_over[number], worker};
    *task.left_over = (span){0};
    span own = stretch_numbered(line, number);
    /* A span that began earlier belongs to another task. */
    const uint8_t *start = memchr(line->marks.joined + own.first, 0, own.end - own.first);
    if (start)
        strip_sort_spans(&line->sort, &line->marks,
                         (span){(size_t)(start - line->marks.joined), own.end}, sort_span, &task);
}

static void store_stretch(void *shared, size_t number, int worker)
{
    (void)worker;
    const long_line *line = shared;
    span stretch = stretch_numbered(line, number);
    records sorted = records_from(&line->sorter.home, stretch.first);
    write_records(shared, stretch.first, stretch.end - stretch.first, &sorted);
}

static void sort_spans(long_line *line)
{
    const radix_sorter *sorter = &line->sorter;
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

size_t sort_long_lines(const machine *machine, const backend_job *job, void *scratch)
{
    long_line line = {.sort = pixel_sort_make(&machine->kernels, job)};
    const pixel_sort *sort = &line.sort;
    arena arena = {.memory = scratch};
    size_t longest = lines_breadth(&job->lines, 1);
    line.sorter = radix_take(machine, &arena, longest, sort->record_words, sort->key_shift);
    if (sort->divided) {
        line.marks.records = line.sorter.home;
        line.marks.joined = arena_take(&arena, longest);
        line.left_over = arena_take(&arena, divide_up(longest, STRETCH) * sizeof(span));
    }
    uint32_t largest = job->key.largest << sort->key_shift | ((1U << sort->key_shift) - 1);
    for (int32_t i = 0; scratch && i < lines_count(&job->lines); i++) {
        line.marks.number = lines_first(&job->lines) + i;
        line.marks.extent = line_extent_of(&job->lines, line.marks.number);
        if (sort->divided)
            sort_spans(&line);
        else
            radix_sort_through(&line.sorter, (size_t)line.marks.extent.length, largest,
                               read_records, write_records, &line);
    }
    return arena.used;
}
