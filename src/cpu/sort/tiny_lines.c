/* Sorts lines of a few pixels, as in an image that is only so wide. Whatever is done once a line
 * would cost more than its pixels do, so a chunk's worth of lines is laid end to end and sorted as
 * one line with cuts:
 *
 *     pixels   a a a b b b c c c
 *     joined   0 1 1 0 1 1 0 1 1
 *
 * Rows lie so already. Other lines are reached through a list of their pixels. */
#include "cpu/sort/methods.h"

typedef struct line_list {
    size_t pixels;
    line_extent extent[CHUNK];
    point point[CHUNK];
} line_list;

/* Whether a span is skipped depends on its line, which spans_sort() could not tell here. */
bool lines_are_tiny(const sort_job *job)
{
    return lines_breadth(&job->lines, 1) <= SHORT_SPAN_LIMIT / 2 && job->spans.skip_below == 0 &&
           !job->lines.listed;
}

static void list_lines(line_list *list, const bundle *bundle, line_set lines)
{
    line_extent first = line_extent_of(&lines, bundle->first_line);
    line_extent last = line_extent_of(&lines, bundle->first_line + (bundle->line_count - 1));
    bool alike = first.first == last.first && first.length == last.length;
    for (int32_t i = 0; i < bundle->line_count; i++)
        list->extent[i] = alike ? first : line_extent_of(&lines, bundle->first_line + i);
    size_t pixels = 0;
    if (lines_are_straight(&lines))
        pixels = (size_t)first.length * (size_t)bundle->line_count;
    else
        for (int32_t i = 0; i < bundle->line_count; i++)
            for (line_extent rest = list->extent[i]; rest.length > 0; rest.first++, rest.length--)
                list->point[pixels++] = line_point(&lines, bundle->first_line + i, rest.first);
    list->pixels = pixels;
}

static void cut_between_lines(const pixel_sort *sort, const bundle *bundle, const line_list *list,
                              uint8_t *joined)
{
    const span_rule *rule = &sort->job->spans;
    for (int32_t i = 0; i < bundle->line_count; joined += list->extent[i++].length) {
        joined[0] = 0;
        if (rule->length != 0)
            spans_cut_by_length(rule, bundle->first_line + i, list->extent[i], joined);
    }
}

void sort_tiny_lines(const pixel_sort *sort, bundle bundle, const loaded_pixels *loaded,
                     marked_line *all)
{
    line_list list;
    list_lines(&list, &bundle, *bundle.lines);
    bundle.points = lines_are_straight(bundle.lines) ? NULL : list.point;
    bundle.point_count = list.pixels;
    pixels_load(sort, &bundle, loaded);
    all->extent = (line_extent){0, (int32_t)list.pixels};
    for (int c = 0; c < sort->parts; c++) {
        loaded_pixels part = pixels_from(sort, loaded, c, 0);
        line_begin(sort, all, &part);
        if (sort->divided)
            spans_join(sort, all->joined, &part, all->sorter.home.key, list.pixels);
        else
            memset(all->joined, 1, list.pixels);
        cut_between_lines(sort, &bundle, &list, all->joined);
        spans_sort(sort, all, (span){0, list.pixels}, SIZE_MAX, 0);
        line_finish(sort, all, &part);
    }
    bundle_store(&bundle, &sort->destination, sort->content, loaded->plane);
}
