/* Sorts long lines of 8-bit samples, gray or each channel, with all threads on one line.
 *
 * A line that is one span is never held. The threads count its stretches, their histograms are
 * added up, and each stretch of the result is written from the sums: one read and one write.
 * Any other line is loaded whole. Then, for each channel, the threads mark their stretches, and
 * sort the spans that start in them. */
#include "cpu/sort/methods.h"

#define PIECE ((size_t)8 * CHUNK) /* What passes through the first cache at a time. */

typedef uint32_t histograms[3][BYTE_VALUES];

typedef struct byte_line {
    pixel_sort sort;
    marked_line marks;
    histograms *counted; /* By worker. The first then says where each value's run ends. */
    loaded_pixels pixels;
    int part;
} byte_line;

static void count_stretch(void *shared, size_t number, int worker)
{
    const byte_line *line = shared;
    const pixel_sort *sort = &line->sort;
    alignas(CACHE_LINE) uint8_t room[4][PIECE];
    void *plane[] = {room[0], room[1], room[2], room[3]};
    for (span rest = stretch_of(&line->marks, number); rest.first < rest.end; rest.first += PIECE) {
        bundle piece =
            piece_of(sort, &line->marks, rest.first, smaller(PIECE, rest.end - rest.first));
        bundle_load(&piece, &sort->source, CONTENT_BYTES, NULL, plane);
        for (int c = 0; c < sort->parts; c++)
            sort->kernels->count_bytes(line->counted[worker][c], plane[c], piece.pitch);
    }
}

static void add_histograms(const byte_line *line, int workers)
{
    uint8_t flip = line->sort.job->key.order.descending ? UINT8_MAX : 0;
    for (int c = 0; c < line->sort.parts; c++) {
        for (uint32_t rank = 0, end = 0; rank < BYTE_VALUES; rank++) {
            for (int worker = 0; worker < workers; worker++)
                end += line->counted[worker][c][rank ^ flip];
            line->counted[0][c][rank ^ flip] = end;
        }
    }
}

static void write_runs(uint8_t *bytes, span wanted, const uint32_t *run_end, uint8_t flip)
{
    for (size_t rank = 0, next = wanted.first; next < wanted.end; rank++) {
        size_t end = smaller(run_end[rank ^ flip], wanted.end);
        if (end > next) {
            memset(bytes + (next - wanted.first), (int)(rank ^ flip), end - next);
            next = end;
        }
    }
}

static void fill_stretch(void *shared, size_t number, int worker)
{
    (void)worker;
    const byte_line *line = shared;
    const pixel_sort *sort = &line->sort;
    alignas(CACHE_LINE) uint8_t room[4][PIECE];
    void *plane[] = {room[0], room[1], room[2], room[3]};
    for (span rest = stretch_of(&line->marks, number); rest.first < rest.end; rest.first += PIECE) {
        span some = {rest.first, smaller(rest.first + PIECE, rest.end)};
        bundle piece = piece_of(sort, &line->marks, some.first, some.end - some.first);
        if (format_has_alpha(view_format(&sort->source.view)))
            bundle_load(&piece, &sort->source, CONTENT_BYTES, NULL, plane);
        for (int c = 0; c < sort->parts; c++)
            write_runs(plane[c], some, line->counted[0][c],
                       sort->job->key.order.descending ? UINT8_MAX : 0);
        bundle_store(&piece, &sort->destination, CONTENT_BYTES, plane);
    }
}

static void move_stretch(const byte_line *line, size_t number, bool loading)
{
    span own = stretch_of(&line->marks, number);
    bundle piece = piece_of(&line->sort, &line->marks, own.first, own.end - own.first);
    loaded_pixels some = pixels_from(&line->sort, &line->pixels, 0, own.first);
    if (loading)
        pixels_load(&line->sort, &piece, &some);
    else
        bundle_store(&piece, &line->sort.destination, CONTENT_BYTES, some.plane);
}

static void load_stretch(void *shared, size_t number, int worker)
{
    (void)worker;
    move_stretch(shared, number, true);
}

static void store_stretch(void *shared, size_t number, int worker)
{
    (void)worker;
    move_stretch(shared, number, false);
}

static void mark_stretch(void *shared, size_t number, int worker)
{
    (void)worker;
    const byte_line *line = shared;
    span own = stretch_of(&line->marks, number);
    own.first -= own.first > 0;
    loaded_pixels some = pixels_from(&line->sort, &line->pixels, line->part, own.first);
    spans_find(&line->sort, &line->marks, own, &some, NULL);
}

static void sort_stretch(void *shared, size_t number, int worker)
{
    const byte_line *line = shared;
    spans_sort(&line->sort, &line->marks, stretch_of(&line->marks, number), SIZE_MAX, worker);
}

static void sort_line(const machine *machine, byte_line *line, int workers)
{
    size_t stretches = divide_up((size_t)line->marks.extent.length, STRETCH);
    if (line->counted) {
        memset(line->counted, 0, (size_t)workers * sizeof *line->counted);
        pool_run(machine->pool, workers, stretches, count_stretch, line);
        add_histograms(line, workers);
        pool_run(machine->pool, workers, stretches, fill_stretch, line);
        return;
    }
    line->marks.joined[0] = 0;
    pool_run(machine->pool, workers, stretches, load_stretch, line);
    for (line->part = 0; line->part < line->sort.parts; line->part++) {
        line->marks.bytes = line->pixels.plane[line->part];
        pool_run(machine->pool, workers, stretches, mark_stretch, line);
        pool_run(machine->pool, workers, stretches, sort_stretch, line);
    }
    pool_run(machine->pool, workers, stretches, store_stretch, line);
}

size_t sort_long_bytes(const machine *machine, const sort_job *job, void *scratch)
{
    byte_line line = {.sort = pixel_sort_make(&machine->kernels, job, 0)};
    arena arena = {.memory = scratch};
    size_t longest = lines_breadth(&job->lines, 1);
    int workers = long_line_workers(machine, job);
    if (line.sort.divided) {
        line.pixels = pixels_take(&line.sort, &arena, longest);
        line.marks.joined = arena_take(&arena, longest);
    } else {
        line.counted = arena_take(&arena, (size_t)workers * sizeof *line.counted);
    }
    size_t runs_a_line = line.sort.divided ? 2 + 2 * (size_t)line.sort.parts : 2;
    if (scratch)
        pool_expect(machine->pool, runs_a_line * lines_in_batch(job));
    for (int32_t image = 0; scratch && image < view_count(&job->source); image++) {
        line.sort = pixel_sort_make(&machine->kernels, job, image);
        for (int32_t i = 0; i < lines_count(&job->lines); i++) {
            line.marks.number = lines_first(&job->lines) + i;
            line.marks.extent = line_extent_of(&job->lines, line.marks.number);
            sort_line(machine, &line, workers);
        }
    }
    return arena.used;
}
