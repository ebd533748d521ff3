#include "cpu/sort/spans.h"

void spans_cut_by_length(const span_rule *rule, int32_t line, line_extent extent, uint8_t *joined)
{
    size_t first = (size_t)extent.first, end = first + (size_t)extent.length;
    for (size_t period = first / rule->length; period * rule->length < end; period++) {
        size_t cut = period * rule->length +
                     (rule->jitter ? span_cut_offset(rule, line, (uint32_t)period) : 0);
        /* Full jitter stays below the length, so a cut is in its own period. */
        if (cut > first && cut < end)
            joined[cut - first] = 0;
    }
}

static void cut_at_gaps(const line_set *lines, int32_t line, line_extent extent, uint8_t *joined)
{
    size_t first = line_start(lines, line) + (size_t)extent.first;
    size_t end = first + (size_t)extent.length;
    for (size_t word = first / 32; word * 32 < end; word++) {
        for (uint32_t bits = lines->gaps[word]; bits != 0; bits &= bits - 1) {
            size_t cut = word * 32 + (size_t)__builtin_ctz(bits);
            if (cut > first && cut < end)
                joined[cut - first] = 0;
        }
    }
}

void spans_join(const pixel_sort *sort, uint8_t *joined, const loaded_pixels *part, uint32_t *keys,
                size_t count)
{
    if (sort->content == CONTENT_BYTES) {
        sort->kernels->join_bytes(joined, part->plane[0], part->admitted, count, &sort->job->spans);
        return;
    }
    const pxw_image *levels = &sort->job->level_image;
    pixel_format format = levels->channels > 0 ? view_format(levels) : sort->format;
    /* Each chunk starts with the last pixel of the one before. */
    for (size_t done = 0; done + 1 < count; done += CHUNK - 1) {
        loaded_pixels some = pixels_from(sort, part, 0, done);
        sort->kernels->join(joined + done, levels->channels > 0 ? some.levels : some.plane, format,
                            some.admitted ? some.admitted : keys, keys + done,
                            smaller(CHUNK, count - done), sort->job);
    }
}

void spans_find(const pixel_sort *sort, const marked_line *line, span piece,
                const loaded_pixels *part, uint32_t *keys)
{
    line_extent extent = {line->extent.first + (int32_t)piece.first,
                          (int32_t)(piece.end - piece.first)};
    spans_join(sort, line->joined + piece.first, part, keys, (size_t)extent.length);
    if (sort->job->spans.length != 0)
        spans_cut_by_length(&sort->job->spans, line->number, extent, line->joined + piece.first);
    if (sort->job->spans.gapped)
        cut_at_gaps(&sort->job->lines, line->number, extent, line->joined + piece.first);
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

/* Sorts a span, and perhaps short ones after it that end by `limit`. Returns where it stopped. */
static size_t sort_from(const pixel_sort *sort, const marked_line *line, span next, size_t limit,
                        int worker)
{
    size_t count = next.end - next.first;
    const uint8_t *joined = line->joined + next.first;
    if (sort->content == CONTENT_BYTES)
        return next.first + sort->kernels->sort_bytes(line->bytes + next.first, count, joined,
                                                      limit - next.first,
                                                      sort->job->key.order.descending);
    size_t end = count > SHORT_SPAN_LIMIT / 2
                     ? next.end
                     : short_spans_end(line->joined, next.end, smaller(next.first + CHUNK, limit));
    records several = records_from(&line->sorter.home, next.first);
    if (end == next.end)
        radix_sort(&line->sorter, next.first, count, worker);
    else
        sort->kernels->sort_short_spans(&several, joined, end - next.first);
    return end;
}

span spans_sort(const pixel_sort *sort, const marked_line *line, span within, size_t longest,
                int worker)
{
    const span_rule *rule = &sort->job->spans;
    const uint8_t *joined = line->joined;
    size_t count = (size_t)line->extent.length;
    /* Spans that cross either end of `within` are not sorted along with others. */
    const uint8_t *start = memchr(joined + within.first, 0, within.end - within.first);
    if (!start)
        return (span){0};
    within.first = (size_t)(start - joined);
    size_t limit =
        within.end == count
            ? count
            : (size_t)((uint8_t *)memrchr(start, 0, within.end + 1 - within.first) - joined);
    bool skipping = rule->skip_below != 0, one_by_one = skipping || spans_are_trimmed(rule);
    for (span next; (next = next_span(joined, within, count)).first < count;) {
        span part = {next.first,
                     next.first + span_sorted_part(rule, (uint32_t)(next.end - next.first))};
        within.first = next.end;
        if (part.end < part.first + 2 ||
            (skipping &&
             span_is_skipped(rule, line->number, line->extent.first + (int32_t)next.first)))
            continue;
        if (part.end - part.first > longest)
            return part;
        size_t end =
            sort_from(sort, line, part, one_by_one ? part.end : larger(limit, part.end), worker);
        within.first = larger(end, next.end);
    }
    return (span){0};
}
