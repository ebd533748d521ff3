#include "cpu/strip.h"

#include "pixel/code.h"

pixel_sort pixel_sort_make(const kernels *kernels, const backend_job *job)
{
    code_kind code = job_code(job).kind;
    bool gray_integer = code == CODE_OF_SAMPLE && job->source.channels == 1;
    pixel_sort sort = {
        .kernels = kernels,
        .job = job,
        .source = port_for_reading(kernels, &job->source),
        .destination = port_for_writing(kernels, &job->destination),
        .key_image = port_for_reading(kernels, &job->key_image),
        .mask = port_for_reading(kernels, &job->mask),
        .coded = code == CODE_OF_LUMINANCE || gray_integer,
        .divided = spans_divide_lines(&job->spans),
        .pixel_words = format_words(view_format(&job->source)),
    };
    sort.record_words = sort.coded ? 0 : sort.pixel_words;
    sort.key_shift = sort.coded && !gray_integer ? CODE_KEY_SHIFT : 0;
    return sort;
}

size_t lines_breadth(const line_set *lines, size_t count)
{
    size_t major = (size_t)lines_major_size(lines);
    if (lines->slope == 0)
        return major;
    size_t rate = (size_t)(lines->slope < 0 ? -lines->slope : lines->slope);
    return smaller(major, divide_up(((size_t)lines_minor_size(lines) + count - 1) << 16, rate));
}

void strip_load(const pixel_sort *sort, const bundle *bundle, const strip *strip)
{
    bundle_load(bundle, &sort->source, CARGO_WORDS, NULL, strip->pixels.word);
    if (sort->job->key_image.channels > 0)
        bundle_load(bundle, &sort->key_image, CARGO_KEY, &sort->job->key, &strip->pixels.key);
    if (sort->job->spans.masked)
        bundle_load(bundle, &sort->mask, CARGO_VERDICT, NULL, &strip->admitted);
}

records strip_make_keys(const pixel_sort *sort, const strip *strip, size_t count)
{
    records sorted = strip->pixels;
    if (sort->coded)
        sort->kernels->encode(sorted.key, sorted.word[0], count, &sort->job->key);
    else if (sort->job->key_image.channels == 0)
        sort->kernels->make_keys(sorted.key, &strip->pixels, count, &sort->job->key);
    sorted.words = sort->record_words;
    sorted.key_shift = sort->key_shift;
    return sorted;
}

static void cut_by_length(const span_rule *rule, size_t count, int32_t line, int32_t position,
                          uint8_t *joined)
{
    size_t first = (size_t)position, end = first + count;
    for (size_t period = first / rule->length; period * rule->length < end; period++) {
        size_t cut = period * rule->length + span_cut_offset(rule, line, (uint32_t)period);
        /* Full jitter stays below the length, so a cut is in its own period. */
        if (cut > first && cut < end)
            joined[cut - first] = 0;
    }
}

void strip_join(const pixel_sort *sort, const strip *strip, size_t count, int32_t line,
                int32_t position, uint8_t *joined)
{
    const backend_job *job = sort->job;
    alignas(CACHE_LINE) level levels[CHUNK];
    /* Each chunk starts with the last pixel of the one before. */
    for (size_t first = 0; first + 1 < count; first += CHUNK - 1) {
        size_t size = smaller(CHUNK, count - first);
        records pixels = records_from(&strip->pixels, first);
        sort->kernels->make_levels(levels, &pixels, size, view_format(&job->source));
        sort->kernels->join(joined + first, levels,
                            job->spans.masked ? strip->admitted + first : pixels.key, pixels.key,
                            size, job);
    }
    if (job->spans.length != 0)
        cut_by_length(&job->spans, count, line, position, joined);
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

/* Where a crowd that has come as far as `end` should stop: before a long span or a long gap. A span
 * that is too long for a crowd cannot miss filling one of these steps. */
static size_t crowd_end(const uint8_t *joined, size_t end, size_t limit)
{
    const uint64_t all_joined = 0x0101010101010101;
    uint64_t step[2];
    _Static_assert(2 * sizeof step <= CROWD_SPAN_LIMIT, "steps are short enough");
    for (; end + sizeof step < limit; end += sizeof step) {
        memcpy(step, joined + end, sizeof step);
        if ((step[0] & step[1]) == all_joined || (step[0] | step[1]) == 0)
            break;
    }
    while (end < limit && joined[end])
        end--;
    return end;
}

void strip_sort_spans(const pixel_sort *sort, const line_marks *line, span within,
                      span_sorter *sort_span, void *owner)
{
    const span_rule *rule = &sort->job->spans;
    size_t count = (size_t)line->extent.length;
    for (span next; (next = next_span(line->joined, within, count)).first < count;
         within.first = next.end) {
        bool skipping = rule->skip_below != 0;
        if (skipping &&
            span_is_skipped(rule, line->number, line->extent.first + (int32_t)next.first))
            continue;
        size_t end =
            skipping || next.end - next.first > CROWD_SPAN_LIMIT / 2
                ? next.end
                : crowd_end(line->joined, next.end, smaller(next.first + CHUNK, within.end));
        if (end == next.end) {
            sort_span(owner, next);
            continue;
        }
        records crowd = records_from(&line->records, next.first);
        sort->kernels->sort_crowd(&crowd, line->joined + next.first, end - next.first);
        next.end = end;
    }
}
