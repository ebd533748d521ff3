/* Chooses how to sort a job's lines, and says what that costs. */
#include "cpu/sort/methods.h"

#include <limits.h>

typedef enum method_number {
    COPY,
    SHORT_LINES,
    LONG_BYTES,
    LONG_LINES
} method_number;

/* A thread takes whole lines if they fit in its cache, or if that keeps more threads busy than one
 * line does. So it does with columns, which are slow to reach one by one. */
static method_number choose(const machine *machine, const sort_job *job)
{
    const line_set *lines = &job->lines;
    size_t longest = lines_breadth(lines, 1);
    if (longest <= CACHED_SORT_LIMIT)
        return longest == 1 ? COPY : SHORT_LINES;
    if (lines->listed)
        return SHORT_LINES;
    int apart = short_line_workers(machine, job), together = long_line_workers(machine, job);
    if (apart > together || (apart == together && lines->steep && lines->width > 1))
        return SHORT_LINES;
    return sort_is_of_bytes(job) ? LONG_BYTES : LONG_LINES;
}

/* Ratios that belong to the algorithms rather than to a machine, from the benchmark's sweep. */
static double cost_of(const machine *machine, const sort_job *job, method_number number)
{
    const line_set *lines = &job->lines;
    pixel_format format = view_format(&job->source);
    int parts = job->parts;
    int words = job->each_channel ? 1 : format_words(format);
    bool divided = spans_divide_lines(&job->spans);
    double reach = lines_are_straight(lines) ? 0 : lines->steep ? 0.3 : 0.6;
    if (sort_is_of_bytes(job))
        return parts * ((divided ? 0.28 : 0.13) + reach / 3);
    code_kind code = job_code(job).kind;
    bool bare = sort_is_of_floats(job);
    double order = code == CODE_OF_SAMPLE      ? 0.8
                   : bare                      ? 0.9
                   : code == CODE_OF_LUMINANCE ? 1
                                               : 0.8 + 0.28 * words;
    if (traits_of_key(job->key.key).range == 0)
        order += type_is_float(format.type) ? 1.6 : 0.25;
    /* Past the cache, the wider the keys, the more often buckets have to be parted again. */
    bool counted = number == LONG_LINES && sort_is_counted(machine, job);
    if (lines_breadth(lines, 1) > CACHED_SORT_LIMIT && !counted)
        order *= divided || job->key.largest <= UINT16_MAX ? 1.4
                 : bare                                    ? 2
                 : type_is_float(format.type)              ? 3
                                                           : 2;
    return parts * (order + reach * (job->each_channel ? 1 : (1 + words) / 2.0));
}

static const char *description_of(const machine *machine, const sort_job *job, method_number number)
{
    static const char *const by_reach[][2] = {
        {"each line sorted in the cache", "each line counted in the cache"},
        {"bundles of lines transposed and sorted", "bundles of lines transposed and counted"},
        {"bundles of lines sheared and sorted", "bundles of lines sheared and counted"}};
    switch (number) {
    case COPY:
        return "lines of one pixel, copied";
    case LONG_BYTES:
        return "counted by all threads together";
    case LONG_LINES:
        return sort_is_counted(machine, job) ? "counted by colour, or else parted into buckets"
                                             : "parted into buckets, each sorted in the cache";
    case SHORT_LINES:
        break;
    }
    if (lines_are_tiny(job))
        return "tiny lines laid end to end and sorted together";
    return by_reach[lines_are_straight(&job->lines) ? 0
                    : job->lines.steep              ? 1
                                                    : 2][sort_is_of_bytes(job)];
}

static size_t sort_by(method_number number, const machine *machine, const sort_job *job,
                      void *scratch)
{
    switch (number) {
    case SHORT_LINES:
        return sort_short_lines(machine, job, scratch);
    case LONG_BYTES:
        return sort_long_bytes(machine, job, scratch);
    case LONG_LINES:
        return sort_long_lines(machine, job, scratch);
    case COPY:
        break;
    }
    return 0;
}

void prepare_sort(const machine *machine, const sort_job *job, job_method *method)
{
    static const struct machine boundless = {.threads = INT_MAX};
    if (view_is_ragged(&job->source))
        return;
    method_number number = choose(machine, job);
    /* Long lines are sorted image by image anyway. */
    method->takes_lists = number == COPY || number == SHORT_LINES;
    method->number = (int)number;
    method->description = description_of(machine, job, number);
    method->scratch = sort_by(number, machine, job, NULL);
    method->cost = number == COPY ? 0 : cost_of(machine, job, number);
    method->threads = (int)larger((size_t)short_line_workers(&boundless, job),
                                  (size_t)long_line_workers(&boundless, job));
}

void run_sort(const machine *machine, const sort_job *job, const job_method *method, void *scratch)
{
    if (method->number == COPY) {
        map_job copy = copy_job(&job->source, &job->destination);
        map_pixels(machine, &copy);
    }
    sort_by((method_number)method->number, machine, job, scratch);
}
