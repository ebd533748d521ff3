#include "cpu/sort/spans.h"

static void cut_by_length(const span_rule *rule, const marked_line *line, span piece)
{
    size_t start = (size_t)line->extent.first, first = start + piece.first, end = start + piece.end;
    for (size_t period = first / rule->length; period * rule->length < end; period++) {
        size_t cut = period * rule->length + span_cut_offset(rule, line->number, (uint32_t)period);
        /* Full jitter stays below the length, so a cut is in its own period. */
        if (cut > first && cut < end)
            line->joined[cut - start] = 0;
    }
}

void spans_find(const pixel_sort *sort, const marked_line *line, span piece,
                const loaded_pixels *part, uint32_t *keys)
{

    /* Each chunk starts with the last pixel of the one before. */
    for (size_t done = 0; piece.first + done + 1 < piece.end; done += CHUNK - 1) {
        size_t size = smaller(CHUNK, piece.end - piece.first - done);
        loaded_pixels some = pixels_from(sort, part, 0, done);
        sort->kernels->join(line->joined + piece.first + done, some.plane, sort->format,
                            some.admitted ? some.admitted : keys, keys + done, size, sort->job);
    }
    if (sort->job->spans.length != 0)
        cut_by_length(&sort->job->spans, line, piece);
}

/* The first span of two pixels or more that starts in `within`, or an empty one. */
static span next_span(const uint8_t *joined, span within, size_t count)
{
    size_t from = within.first + 1, end = smaller(within.end + 1, count);
    const uint8_t *second = from < end ? memchr(joined + from, 1, end - from) : NULL;
    if (!second)
        return (span){count, count};
    const uint8_t *after = memchr(second, 0, (size_t)(joined + count - second));
    return (span){(size_t)(second - joined) - 1, after ? (size_t)(after - joined) : count};
}

/* Where a run of short spans that has come as far as `end` should stop: before a long span or a
 * long gap. A span that is not short cannot miss filling one of these steps. */
static size_t short_spans_end(const uint8_t *joined, size_t end, size_t limit)
{
    const uint64_t all_joined = 0x0101010101010101;
    uint64_t step[2];
    _Static_assert(2 * sizeof step <= SHORT_SPAN_LIMIT, "steps are short enough");
    for (; end + sizeof step < limit; end += sizeof step) {
        memcpy(step, joined + end, sizeof step);
        if ((step[0] & step[1]) == all_joined || (step[0] | step[1]) == 0)
            break;
    }
    while (end < limit && joined[end])
        end--;
    return end;
}

span spans_sort(const pixel_sort *sort, const marked_line *line, span within, size_t longest,
                int worker)
{
    const span_rule *rule = &sort->job->spans;
    size_t count = (size_t)line->extent.length;
    bool skipping = rule->skip_below != 0;
    for (span next; (next = next_span(line->joined, within, count)).first < count;
         within.first = next.end) {
        if (skipping &&
            span_is_skipped(rule, line->number, line->extent.first + (int32_t)next.first))
            continue;
        if (next.end - next.first > longest)
            return next;
        size_t end =
            skipping || next.end - next.first > SHORT_SPAN_LIMIT / 2
                ? next.end
                : short_spans_end(line->joined, next.end, smaller(next.first + CHUNK, within.end));
        records several = records_from(&line->sorter.home, next.first);
        if (end == next.end)
            radix_sort(&line->sorter, next.first, end - next.first, worker);
        else
            sort->kernels->sort_short_spans(&several, line->joined + next.first, end - next.first);
        next.end = end;
    }
    return (span){0};
}
