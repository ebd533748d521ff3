/* The ways to resample that read only a row or two for each of the destination's. */
#include "cpu/map/strip.h"

/* The columns of what is resized that the placed ones take, given the first that each end takes and
 * how many more. */
static interval columns_between(const strip *strip, int32_t one, int32_t other, int32_t more)
{
    int32_t last = (one > other ? one : other) + more, size = strip->across.size;
    return (interval){one < other ? one : other, last < size ? last + 1 : size};
}

static int32_t resized_column(const strip *strip, size_t number)
{
    size_t last = length_of(strip->placed) - 1;
    return placed_from(&strip->shape.x.after, strip->placed.first + (int32_t)smaller(number, last));
}

static void take_source_row(const strip *strip, arena *arena, void *plane[4])
{
    int32_t most = filter_window(&strip->across, (int32_t)length_of(strip->columns));
    for (int c = 0; c < strip->channels; c++)
        plane[c] = arena_take(arena, padded_columns((size_t)most + 2) * (size_t)strip->sample_size);
}

/* With no resize between them, the two placements are one after the other. */
void resample_by_moving(const strip *strip, interval rows, arena *arena)
{
    void *read[4] = {0}, *turned[4] = {0};
    strip_take_planes(strip, arena, strip->sample_size, read);
    strip_take_planes(strip, arena, strip->sample_size, turned);
    if (!arena->memory)
        return;
    bool backwards = strip->shape.x.after.direction < 0;
    interval columns =
        columns_between(strip, resized_column(strip, 0), resized_column(strip, SIZE_MAX), 0);
    for (int32_t y = rows.first; y < rows.end; y++) {
        strip_read(strip, placed_from(&strip->shape.y.after, y), columns, read);
        for (int c = 0; c < strip->channels && backwards; c++)
            strip->program->kernels->pick_samples(turned[c], read[c], NULL, length_of(columns),
                                                  strip->sample_size);
        strip_write(strip, y, backwards ? turned : read);
    }
}

void resample_by_nearest(const strip *strip, interval rows, arena *arena)
{
    void *read[4] = {0}, *picked[4] = {0};
    take_source_row(strip, arena, read);
    strip_take_planes(strip, arena, strip->sample_size, picked);
    uint32_t *picks = arena_take(arena, MOST_STRIP_COLUMNS * sizeof *picks);
    if (!arena->memory)
        return;
    size_t count = length_of(strip->placed);
    for (size_t i = 0; i < count; i++)
        picks[i] = (uint32_t)taps_of(&strip->across, resized_column(strip, i)).first;
    interval columns = columns_between(strip, (int32_t)picks[0], (int32_t)picks[count - 1], 0);
    for (size_t i = 0; i < count; i++)
        picks[i] -= (uint32_t)columns.first;
    for (int32_t y = rows.first, held = -1; y < rows.end; y++) {
        int32_t row = taps_of(&strip->down, placed_from(&strip->shape.y.after, y)).first;
        if (row != held)
            strip_read(strip, row, columns, read);
        for (int c = 0; c < strip->channels && row != held; c++)
            strip->program->kernels->pick_samples(picked[c], read[c], picks, count,
                                                  strip->sample_size);
        held = row;
        strip_write(strip, y, picked);
    }
}

static interval fill_two_taps(const strip *strip, two_tap_table *table)
{
    const axis_filter *axis = &strip->across;
    int32_t one = two_taps_of(axis->size, axis->count, resized_column(strip, 0)).sample[0];
    int32_t other = two_taps_of(axis->size, axis->count, resized_column(strip, SIZE_MAX)).sample[0];
    interval columns = columns_between(strip, one, other, 1);
    table->results = length_of(strip->placed);
    for (size_t i = 0; i < padded_columns(table->results); i++) {
        two_taps taps = two_taps_of(axis->size, axis->count, resized_column(strip, i));
        table->first[i] = (uint32_t)(taps.sample[0] - columns.first);
        table->weights[i] =
            (uint32_t)(two_tap_weight(taps, true, 0) | two_tap_weight(taps, true, 1) << 16);
    }
    strip->program->kernels->prepare_two_taps(table);
    return columns;
}

/* Where a row shrinks much, it is quicker to pick its pixels than to make planes of them all. That
 * reads a little past the last, so it is only for rows that have others on both sides. */
static const uint8_t *pixels_to_pick(const strip *strip, int32_t row, interval columns)
{
    const accessor *from = strip->from.part;
    const placement *across = &strip->shape.x.before, *down = &strip->shape.y.before;
    ptrdiff_t stride = from->view.channel[0].row_stride, slots = from->access.slots;
    int32_t y = placed_from(down, row);
    if (strip->across.step < 1.9 || strip->from.yuv.matrix || from->access.path != ACCESS_PACKED ||
        across->direction < 0 || placement_fills(across) || !is_placed(down, row) || y == 0 ||
        y == from->view.height - 1 || (stride > -8 && stride < 8))
        return NULL;
    return (const uint8_t *)from->access.first_slot + y * stride +
           placed_from(across, columns.first) * slots;
}

/* Each channel's results lie `room` apart. */
static void resize_row(const strip *strip, const two_tap_table *table, int32_t row,
                       interval columns, void *const read[4], int16_t *to, size_t room)
{
    const kernels *kernels = strip->program->kernels;
    const view_access *access = &strip->from.part->access;
    const uint8_t *pixels = pixels_to_pick(strip, row, columns);
    if (pixels) {
        int16_t *of_slot[4] = {0};
        for (int c = 0; c < strip->channels; c++)
            of_slot[access->slot_of[c]] = to + (size_t)c * room;
        kernels->two_taps_of_pixels(of_slot, pixels, (size_t)access->slots, table);
        return;
    }
    strip_read(strip, row, columns, read);
    for (int c = 0; c < strip->channels; c++)
        kernels->two_taps_across(to + (size_t)c * room, read[c], table);
}

/* The last two rows that were resized along x are kept, the even one and the odd one. */
void resample_by_two_taps(const strip *strip, interval rows, arena *arena)
{
    const kernels *kernels = strip->program->kernels;
    size_t room = padded_columns(MOST_STRIP_COLUMNS);
    void *read[4] = {0}, *made[4] = {0};
    take_source_row(strip, arena, read);
    strip_take_planes(strip, arena, 1, made);
    int16_t *kept = arena_take(arena, 2 * 4 * room * sizeof *kept);
    two_tap_table table;
    table.first = arena_take(arena, room * sizeof *table.first);
    table.weights = arena_take(arena, room * sizeof *table.weights);
    table.picks = arena_take(arena, 4 * room);
    if (!arena->memory)
        return;
    interval columns = fill_two_taps(strip, &table);
    int32_t held[2] = {-1, -1};
    for (int32_t y = rows.first; y < rows.end; y++) {
        two_taps taps =
            two_taps_of(strip->down.size, strip->down.count, placed_from(&strip->shape.y.after, y));
        /* A row of no weight need not be read. */
        taps.sample[1] = taps.sample[two_tap_weight(taps, false, 1) != 0];
        int16_t *pair[2];
        for (int which = 0; which < 2; which++) {
            int32_t row = taps.sample[which];
            pair[which] = kept + (size_t)(row % 2) * 4 * room;
            if (held[row % 2] != row)
                resize_row(strip, &table, held[row % 2] = row, columns, read, pair[which], room);
        }
        for (size_t c = 0; c < (size_t)strip->channels; c++)
            kernels->two_taps_down(made[c], pair[0] + c * room, pair[1] + c * room, table.results,
                                   (int16_t)two_tap_weight(taps, false, 0),
                                   (int16_t)two_tap_weight(taps, false, 1));
        strip_write(strip, y, made);
    }
}
