/* A list that only picks channels needs no planes between packed pixels, since each byte of its
 * result is a constant or a byte of the source. */
#include "cpu/map/mapping.h"

/* Fewer pixels would not pay for their rule. Planes cost more if they have to be reversed. */
#define LEAST_PIXELS(mirrored) ((mirrored) ? 256U : 4096U)
#define CONSTANT PTRDIFF_MAX

/* For each channel of the list's result, gives the source's or PICK_FULL_SCALE. */
static bool only_picks(const map_list *list, int picked[4])
{
    for (int c = 0; c < 4; c++)
        picked[c] = c;
    for (const map_operation *op = list->operation; op < list->operation + list->count; op++) {
        if (op->kind != MAP_PICK)
            return false;
        int before[4];
        memcpy(before, picked, sizeof before);
        for (int c = 0; c < op->to.channels; c++)
            picked[c] = op->pick[c] == PICK_FULL_SCALE ? PICK_FULL_SCALE : before[op->pick[c]];
    }
    return true;
}

/* Gray counts too, as pixels of one slot. */
static bool is_packed(const accessor *image)
{
    return !image->spaced && (image->access.path == ACCESS_PACKED ||
                              (image->access.path == ACCESS_PLANES && image->view.channels == 1));
}

static size_t pixel_size(const accessor *image)
{
    return (size_t)image->view.channel[0].pixel_stride;
}

static char *first_byte(const accessor *image, int32_t x, int32_t y)
{
    return image->access.path == ACCESS_PACKED ? run_start(image, &(run){.x = x, .y = y})
                                               : view_sample(&image->view, 0, x, y);
}

/* Gives where each byte of a pixel is in the source's pixel, or sets its constant. */
static void trace_pixel(ptrdiff_t *origin, uint8_t *constant, const accessor *from,
                        const accessor *to, const int picked[4])
{
    size_t size = (size_t)to->sample_size;
    uint32_t full_scale = sample_of_full_scale(to->view.type);
    int channel_in[4] = {0}; /* Padding repeats the first, as in chunk_write(). */
    for (int c = 0; c < to->view.channels; c++)
        channel_in[to->access.slot_of[c]] = c;
    for (size_t i = 0; i < pixel_size(to); i++) {
        int c = picked[channel_in[i / size]];
        bool is_full = c == PICK_FULL_SCALE;
        origin[i] =
            is_full ? CONSTANT : (ptrdiff_t)((size_t)from->access.slot_of[c] * size + i % size);
        constant[i] = is_full ? (uint8_t)(full_scale >> 8 * (i % size)) : 0;
    }
}

/* The same for the pixels after it. */
static void trace_on(ptrdiff_t origin[SHUFFLED_BYTES], pixel_shuffle *rule)
{
    for (size_t i = rule->to_size; i < SHUFFLED_BYTES; i++) {
        ptrdiff_t before = origin[i - rule->to_size];
        origin[i] = before == CONSTANT ? CONSTANT : before + rule->from_stride;
        rule->constant[i] = rule->constant[i - rule->to_size];
    }
}

typedef struct byte_span {
    ptrdiff_t first, last;
} byte_span;

static byte_span span_of(const ptrdiff_t *origin, size_t count)
{
    byte_span span = {PTRDIFF_MAX, PTRDIFF_MIN};
    for (size_t i = 0; i < count; i++) {
        span.first = origin[i] < span.first ? origin[i] : span.first;
        span.last = origin[i] > span.last && origin[i] != CONSTANT ? origin[i] : span.last;
    }
    return span;
}

/* A piece's windows hold the first and the last byte that it takes. None reaches beyond those that
 * the whole rule takes, since those may be the ends of the view. */
static bool place_windows(pixel_shuffle *rule, const ptrdiff_t origin[SHUFFLED_BYTES])
{
    const ptrdiff_t reach = SHUFFLED_PIECE - 1;
    byte_span all = span_of(origin, SHUFFLED_BYTES);
    if (all.last - all.first < reach)
        return false;
    for (size_t piece = 0; piece < SHUFFLED_BYTES / SHUFFLED_PIECE; piece++) {
        size_t start = piece * SHUFFLED_PIECE;
        byte_span own = span_of(origin + start, SHUFFLED_PIECE);
        if (own.last - own.first > 2 * reach + 1)
            return false;
        ptrdiff_t early = own.first < all.last - reach ? own.first : all.last - reach;
        ptrdiff_t late = own.last - reach > early ? own.last - reach : early;
        rule->window[0][piece] = early;
        rule->window[1][piece] = late;
        for (size_t i = start; i < start + SHUFFLED_PIECE; i++) {
            bool is_early = origin[i] <= early + reach,
                 is_late = !is_early && origin[i] != CONSTANT;
            rule->picks[0][i] = is_early ? (uint8_t)(origin[i] - early) : NO_BYTE;
            rule->picks[1][i] = is_late ? (uint8_t)(origin[i] - late) : NO_BYTE;
        }
    }
    return true;
}

bool map_by_shuffle(const mapping *mapping, const accessor *from, bool mirrored, const accessor *to,
                    size_t first, size_t end)
{
    int picked[4];
    if (!mapping->kernels->shuffle_pixels || end - first < LEAST_PIXELS(mirrored) ||
        !is_packed(from) || !is_packed(to) || !only_picks(mapping->job->list, picked))
        return false;
    int32_t width = to->view.width;
    bool flat = !mirrored && from->access.flat && to->access.flat;
    ptrdiff_t origin[SHUFFLED_BYTES], stride = from->view.channel[0].pixel_stride;
    pixel_shuffle rule = {.from_stride = mirrored ? -stride : stride, .to_size = pixel_size(to)};
    rule.pixels = SHUFFLED_BYTES / rule.to_size;
    /* Short rows are mostly what is left over after whole rules, and plain copies have their own.
     */
    if ((!flat && width < SHUFFLED_BYTES) ||
        (!mirrored && stride == from->sample_size && to->access.path == ACCESS_PLANES))
        return false;
    trace_pixel(origin, rule.constant, from, to, picked);
    trace_on(origin, &rule);
    if (!place_windows(&rule, origin))
        return false;
    for (chunk chunk; first < end; first += chunk.size) {
        chunk_in_order(&chunk, first, end - first, width, flat);
        for (const run *run = chunk.run; run < chunk.run + chunk.run_count; run++)
            mapping->kernels->shuffle_pixels(
                first_byte(to, run->x, run->y),
                first_byte(from, mirrored ? width - 1 - run->x : run->x, run->y), run->length,
                &rule, mapping->stream);
    }
    return true;
}

static bool fills_three_or_four_bytes(const accessor *image)
{
    const view_access *access = &image->access;
    return is_packed(image) && access->readable_slots == access->slots &&
           (pixel_size(image) == 3 || pixel_size(image) == 4);
}

bool map_band_by_turning(const mapping *mapping, const accessor *from, const accessor *to,
                         size_t top, size_t rows)
{
    int picked[4];
    if (!mapping->kernels->turn_pixels || rows < TURNED_SIDE || to->view.width < TURNED_SIDE ||
        !fills_three_or_four_bytes(from) || !fills_three_or_four_bytes(to) ||
        !only_picks(mapping->job->list, picked))
        return false;
    pixel_turn rule = {.to_size = pixel_size(to),
                       .from_size = pixel_size(from),
                       .to_pitch = to->view.channel[0].row_stride,
                       .from_pitch = from->view.channel[0].row_stride};
    ptrdiff_t origin[4] = {0};
    trace_pixel(origin, rule.constant, from, to, picked);
    for (size_t i = 0; i < rule.to_size; i++)
        rule.picks[i] = origin[i] == CONSTANT ? NO_BYTE : (uint8_t)origin[i];
    mapping->kernels->turn_pixels(first_byte(to, 0, (int32_t)top),
                                  first_byte(from, (int32_t)top, 0), (size_t)to->view.width, rows,
                                  &rule);
    return true;
}
