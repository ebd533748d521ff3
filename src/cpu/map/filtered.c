/* Resamples a strip in two passes. The source's rows are resized along x, FILTERED_ROWS at a time,
 * into a ring that holds as many as one row of the destination takes. */
#include "cpu/map/strip.h"

typedef struct filtering {
    const strip *strip;
    const kernels *kernels;
    bool bytes, weighs;
    size_t size;      /* Of a sample that is filtered: a byte, or else a float. */
    size_t in_entry;  /* Samples, or rows, that an entry of a table stands for. */
    interval columns; /* Of what is resized. */
    tap_table across, down;
    double *strengths;
    void *stored[4]; /* A row of the source, before it becomes floats. */
    char *rows[4];   /* FILTERED_ROWS of them. */
    size_t pitch;
    void *turned;
    char *ring[4];
    size_t ring_entries, ring_pitch;
    void **taken; /* The ring's entries for one result. */
    void *made[4], *narrowed[4];
} filtering;

static void take_table(const filtering *work, const axis_filter *axis, size_t results,
                       tap_table *table, arena *arena)
{
    table->taps = work->bytes ? (size_t)axis->most_taps / 2 + 1 : (size_t)axis->most_taps;
    table->first = arena_take(arena, results * sizeof *table->first);
    table->weights = arena_take(arena, results * table->taps * work->in_entry * sizeof(float));
}

static void take_memory(filtering *work, arena *arena)
{
    const strip *strip = work->strip;
    size_t results = padded_columns(length_of(strip->columns));
    size_t width =
        padded_columns((size_t)filter_window(&strip->across, (int32_t)length_of(strip->columns)));
    take_table(work, &strip->across, results, &work->across, arena);
    take_table(work, &strip->down, 1, &work->down, arena);
    work->strengths =
        arena_take(arena, larger((size_t)strip->across.most_taps, (size_t)strip->down.most_taps) *
                              sizeof(double));
    /* An odd number of cache lines keeps the rows in different sets of the cache. */
    work->pitch = width * work->size | CACHE_LINE;
    work->turned = arena_take(arena, (width / work->in_entry + work->across.taps) * CACHE_LINE);
    size_t group = FILTERED_ROWS / work->in_entry;
    work->ring_entries = (divide_up(work->down.taps, group) + 1) * group;
    work->ring_pitch = results * sizeof(float) | CACHE_LINE;
    work->taken = arena_take(arena, work->down.taps * sizeof *work->taken);
    for (int c = 0; c < strip->channels; c++) {
        work->stored[c] = arena_take(arena, work->bytes ? 0 : width * sizeof(float));
        work->rows[c] = arena_take(arena, FILTERED_ROWS * work->pitch);
        work->ring[c] = arena_take(arena, work->ring_entries * work->ring_pitch);
    }
    strip_take_planes(strip, arena, (int)work->size, work->made);
    if (!work->bytes)
        strip_take_planes(strip, arena, strip->sample_size, work->narrowed);
}

/* Enters a result's weights, counting its samples from `origin`. Returns how many entries they
 * take. */
static size_t enter_taps(const filtering *work, const axis_filter *axis, filter_taps taps,
                         int32_t origin, const tap_table *table, size_t number)
{
    double sum = 0;
    for (int32_t tap = 0; tap < taps.count; tap++)
        sum += work->strengths[tap] = tap_strength(axis, &taps, tap);
    size_t words = table->taps * work->in_entry, first = (size_t)(taps.first - origin);
    uint32_t *weights = (uint32_t *)table->weights + number * words;
    memset(weights, 0, words * sizeof *weights);
    table->first[number] = (uint32_t)(first / work->in_entry);
    size_t at = first % work->in_entry;
    for (int32_t tap = 0; tap < taps.count; tap++, at++) {
        double weight = work->strengths[tap] / sum;
        if (work->bytes) {
            uint32_t whole = (uint32_t)whole_weight(weight), shift = at % 2 * 16;
            weights[at & ~(size_t)1] |= (whole >> 8 & 0xFFFF) << shift;
            weights[at | 1] |= (whole & 0xFF) << shift;
        } else {
            weights[at] = float_bits((float)weight);
        }
    }
    return divide_up(at, work->in_entry);
}

static void enter_columns(filtering *work)
{
    const strip *strip = work->strip;
    const placement *after = &strip->shape.x.after;
    filter_taps one = taps_of(&strip->across, placed_from(after, strip->placed.first));
    filter_taps other = taps_of(&strip->across, placed_from(after, strip->placed.end - 1));
    work->columns = after->direction > 0 ? (interval){one.first, other.first + other.count}
                                         : (interval){other.first, one.first + one.count};
    tap_table *table = &work->across;
    table->results = length_of(strip->placed);
    size_t most = 1, words = table->taps * work->in_entry;
    for (size_t i = 0; i < table->results; i++) {
        filter_taps taps =
            taps_of(&strip->across, placed_from(after, strip->placed.first + (int32_t)i));
        most = larger(most, enter_taps(work, &strip->across, taps, work->columns.first, table, i));
    }
    /* The table closes up to the most entries that a result has turned out to take. */
    uint32_t *weights = table->weights;
    size_t used = most * work->in_entry, spare = padded_columns(table->results) - table->results;
    for (size_t i = 1; i < table->results && used < words; i++)
        memmove(weights + i * used, weights + i * words, used * sizeof *weights);
    table->taps = most;
    memset(table->first + table->results, 0, spare * sizeof *table->first);
    memset(weights + table->results * used, 0, spare * used * sizeof *weights);
}

static void change_type(const kernels *kernels, char *to, pxw_type to_type, const char *from,
                        pxw_type from_type, size_t count)
{
    const shaping unchanged = {.to_shares = 1, .factor = 1, .addend = -0.0F, .from_shares = 1};
    for (size_t i = 0; i < count; i += CHUNK)
        kernels->shape(to + i * (size_t)type_size(to_type), to_type,
                       from + i * (size_t)type_size(from_type), from_type,
                       smaller(CHUNK, count - i), unchanged);
}

static void weigh(const filtering *work, void *const plane[4], size_t count, bool divides)
{
    int alpha = work->strip->channels - 1;
    float full_scale = (float)type_full_scale(work->strip->from.part->view.type);
    for (int c = 0; c < alpha && work->weighs; c++)
        if (work->bytes)
            work->kernels->weigh_bytes(plane[c], plane[alpha], count, divides);
        else
            work->kernels->weigh(plane[c], plane[c], plane[alpha], count, full_scale, divides,
                                 PXW_F32);
}

static void *ring_entry(const filtering *work, int channel, size_t number)
{
    return work->ring[channel] + number % work->ring_entries * work->ring_pitch;
}

/* Resizes the rows from `first` on along x, into the ring from `entry` on. */
static void filter_rows(const filtering *work, interval rows, size_t entry)
{
    const strip *strip = work->strip;
    pxw_type type = strip->from.part->view.type;
    size_t width = length_of(work->columns);
    for (size_t i = 0; i < smaller(length_of(rows), FILTERED_ROWS); i++) {
        void *row[4] = {0};
        for (int c = 0; c < strip->channels; c++)
            row[c] = work->rows[c] + i * work->pitch;
        bool widens = !work->bytes && type != PXW_F32;
        strip_read(strip, rows.first + (int32_t)i, work->columns, widens ? work->stored : row);
        for (int c = 0; c < strip->channels && widens; c++)
            change_type(work->kernels, row[c], PXW_F32, work->stored[c], type, width);
        weigh(work, row, width, false);
    }
    for (int c = 0; c < strip->channels; c++) {
        void *to[FILTERED_ROWS];
        for (size_t i = 0; i < FILTERED_ROWS / work->in_entry; i++)
            to[i] = ring_entry(work, c, entry + i);
        work->kernels->filter_across(to, work->rows[c], work->pitch, width, &work->across,
                                     work->turned, work->bytes);
    }
}

static void write_row(filtering *work, int32_t y, size_t entries)
{
    const strip *strip = work->strip;
    size_t count = work->across.results;
    tap_table used = work->down;
    used.taps = entries;
    for (int c = 0; c < strip->channels; c++) {
        for (size_t i = 0; i < entries; i++)
            work->taken[i] = ring_entry(work, c, *used.first + i);
        work->kernels->filter_down(work->made[c], work->taken, count, &used, work->bytes);
    }
    weigh(work, work->made, count, true);
    for (int c = 0; c < strip->channels && !work->bytes; c++)
        change_type(work->kernels, work->narrowed[c], strip->from.part->view.type, work->made[c],
                    PXW_F32, count);
    strip_write(strip, y, work->bytes ? work->made : work->narrowed);
}

void resample_by_filter(const strip *strip, interval rows, arena *arena)
{
    bool bytes = strip->sample_size == 1;
    filtering work = {strip,
                      strip->program->kernels,
                      bytes,
                      strip->program->job->list->read.weighs_by_alpha,
                      .size = bytes ? 1 : sizeof(float),
                      .in_entry = bytes ? 2 : 1};
    take_memory(&work, arena);
    if (!arena->memory)
        return;
    enter_columns(&work);
    const placement *after = &strip->shape.y.after;
    int32_t count = (int32_t)length_of(rows);
    int32_t top = taps_of(&strip->down, placed_from(after, strip_row(strip, rows, 0))).first;
    filter_taps last = taps_of(&strip->down, placed_from(after, strip_row(strip, rows, count - 1)));
    size_t filtered = 0; /* Rows from the top. */
    for (int32_t number = 0; number < count; number++) {
        int32_t y = strip_row(strip, rows, number);
        filter_taps taps = taps_of(&strip->down, placed_from(after, y));
        size_t entries = enter_taps(&work, &strip->down, taps, top, &work.down, 0);
        for (; filtered < (size_t)(taps.first + taps.count - top); filtered += FILTERED_ROWS)
            filter_rows(&work, (interval){top + (int32_t)filtered, last.first + last.count},
                        filtered / work.in_entry);
        write_row(&work, y, entries);
    }
}
