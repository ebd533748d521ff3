#include "tools/bench/cpu/race.h"

#include <err.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define TURN_SECONDS 0.025

static const peer *const peer_lists[] = {
#ifdef HAVE_OPENCV
    opencv_peers,
#endif
#ifdef HAVE_LIBYUV
    libyuv_peers,
#endif
#ifdef HAVE_HIGHWAY
    highway_peers,
#endif
    NULL};

/* A task made ready to run. */
typedef struct course {
    const task *task;
    pxw_image source, result, expected;
    pxw_scale_params scale;
    pxw_sort_params sort;
} course;

/* pixweft if it has a plan, else a peer, else memcpy. */
typedef struct runner {
    const char *name;
    const course *course;
    pxw_context *context;
    pxw_plan *plan;
    const peer *peer;
    double seconds;
} runner;

static void must(pxw_context *context, pxw_status status)
{
    if (status != PXW_OK)
        errx(EXIT_FAILURE, "%s", pxw_error(context));
}

static size_t size_of(const pxw_image *image)
{
    return 3 * (size_t)image->width * (size_t)image->height * pxw_type_size(image->type);
}

static pxw_image new_image(const bench *bench, pxw_type type, pxw_layout layout)
{
    pxw_image image = {.width = bench->picture.width,
                       .height = bench->picture.height,
                       .channels = 3,
                       .type = type};
    must(bench->one_thread, pxw_image_allocate(bench->one_thread, &image, layout));
    return image;
}

static void fill(const bench *bench, content content, const pxw_image *source)
{
    pxw_context *context = bench->one_thread;
    pxw_image bytes = new_image(bench, PXW_U8, PXW_INTERLEAVED);
    must(context, content == CONTENT_SORTED ? pxw_sort(context, &bench->picture, &bytes, NULL)
                                            : pxw_convert(context, &bench->picture, &bytes));
    uint8_t *samples = bytes.channel[0].data;
    size_t count = size_of(&bytes);
    if (content == CONTENT_FLAT)
        memset(samples, 128, count);
    for (uint64_t i = 0, state = 1; content == CONTENT_NOISE && i < count; i++) {
        state = state * 6364136223846793005U + 1;
        samples[i] = (uint8_t)(state >> 56);
    }
    must(context, pxw_convert(context, &bytes, source));
    pxw_image_free(context, &bytes);
}

static void set_params(course *course)
{
    static const double gain[] = {1.2, 0.9, 0.8};
    static const double mean[] = {0.485, 0.456, 0.406}, std[] = {0.229, 0.224, 0.225};
    const task *task = course->task;
    pxw_scale_params_init(&course->scale, sizeof course->scale);
    for (int c = 0; c < 3 && task->step != CONVERT; c++) {
        course->scale.gain[c] = task->step == SCALE ? gain[c] : 1 / std[c];
        course->scale.offset[c] = task->step == SCALE ? 0 : -mean[c] / std[c];
    }
    pxw_sort_params_init(&course->sort, sizeof course->sort);
    course->sort.along = task->along;
    course->sort.degrees = task->degrees;
    course->sort.key = task->key;
    if (task->threshold) {
        course->sort.threshold = true;
        course->sort.low = 0.25;
        course->sort.high = 0.8;
    }
}

static pxw_plan *plan_for(const course *course, pxw_context *context)
{
    pxw_step step = course->task->step == SORT ? (pxw_step){PXW_STEP_SORT, &course->sort}
                                               : (pxw_step){PXW_STEP_SCALE, &course->scale};
    pxw_plan_params params;
    pxw_plan_params_init(&params, sizeof params);
    params.steps = &step;
    params.step_count = 1;
    pxw_plan *plan;
    must(context, pxw_plan_create(context, &course->source, &course->result, &params, &plan));
    return plan;
}

static course course_make(const bench *bench, const task *task)
{
    pxw_type type = task->type ? task->type : PXW_U8;
    course course = {.task = task, .source = new_image(bench, type, task->layout)};
    type = task->result_type ? task->result_type : type;
    pxw_layout layout = task->result_layout ? task->result_layout : task->layout;
    course.result = new_image(bench, type, layout);
    course.expected = new_image(bench, type, layout);
    fill(bench, task->content, &course.source);
    set_params(&course);
    if (task->work != WORK_OTHER) {
        work_plainly(task->work, &course.source, &course.expected, &course.scale);
        return course;
    }
    pxw_plan *plan = plan_for(&course, bench->baseline);
    must(bench->baseline, pxw_plan_run(plan, &course.source, &course.expected));
    pxw_plan_destroy(plan);
    return course;
}

static void course_free(const bench *bench, course *course)
{
    pxw_image_free(bench->one_thread, &course->source);
    pxw_image_free(bench->one_thread, &course->result);
    pxw_image_free(bench->one_thread, &course->expected);
}

static runner our_runner(const char *name, const course *course, pxw_context *context)
{
    return (runner){name, course, context, .plan = plan_for(course, context)};
}

static void run(const runner *runner)
{
    const course *course = runner->course;
    if (runner->plan)
        must(runner->context, pxw_plan_run(runner->plan, &course->source, &course->result));
    else if (runner->peer)
        runner->peer->run(&course->source, &course->result, &course->scale);
    else /* As many bytes read and written in all. No result is smaller than its source. */
        memcpy(course->result.channel[0].data, course->expected.channel[0].data,
               (size_of(&course->source) + size_of(&course->result)) / 2);
}

static void check(const runner *runner)
{
    const pxw_image *result = &runner->course->result, *expected = &runner->course->expected;
    memset(result->channel[0].data, 0xFF, size_of(result));
    run(runner);
    if (runner->plan
            ? memcmp(result->channel[0].data, expected->channel[0].data, size_of(result)) != 0
            : runner->peer && largest_difference(result, expected) > runner->peer->tolerance)
        errx(EXIT_FAILURE, "%s: wrong result from %s", runner->course->task->name, runner->name);
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

/* A turn is long enough for the cache to forget the runner before. */
static void take_turn(runner *runner)
{
    double start = now(), end = start + TURN_SECONDS;
    do {
        run(runner);
        double finish = now();
        runner->seconds = fmin(runner->seconds, finish - start);
        start = finish;
    } while (start < end);
}

static void race(bench *bench, runner *runners, int count, report_measure measure)
{
    for (int i = 0; i < count; i++) {
        check(&runners[i]);
        runners[i].seconds = INFINITY;
    }
    for (int turn = 0; turn < bench->rounds * count; turn++)
        take_turn(&runners[turn % count]);
    const task *task = runners[0].course->task;
    report_row row = {task->name, runners[0].seconds, .measure = measure, task->target, task->aim};
    for (int i = 1; i < count; i++)
        row.peer[i - 1] = (report_peer){runners[i].name, runners[i].seconds,
                                        !runners[i].plan && !runners[i].peer};
    report_add(&bench->report, &row);
    for (int i = 0; i < count; i++)
        pxw_plan_destroy(runners[i].plan);
}

void race_peers(bench *bench, const task *task)
{
    course course = course_make(bench, task);
    runner runners[1 + REPORT_MAX_PEERS] = {our_runner("pixweft", &course, bench->one_thread)};
    int count = 1;
    for (const peer *const *list = peer_lists; *list; list++)
        for (const peer *peer = *list; peer->name; peer++)
            if (peer->does == task->work)
                runners[count++] = (runner){peer->name, &course, .peer = peer};
    if (task->step != SORT)
        runners[count++] = (runner){.name = "memcpy", .course = &course};
    race(bench, runners, count, REPORT_SPEED_UP);
    course_free(bench, &course);
}

void race_task(bench *bench, const task *ours, const task *yardstick)
{
    course first = course_make(bench, ours), second = course_make(bench, yardstick);
    runner runners[] = {our_runner("pixweft", &first, bench->one_thread),
                        our_runner(yardstick->name, &second, bench->one_thread)};
    race(bench, runners, 2, REPORT_TIME);
    course_free(bench, &first);
    course_free(bench, &second);
}

void race_threads(bench *bench, const task *task)
{
    course course = course_make(bench, task);
    runner runners[] = {our_runner("pixweft", &course, bench->all_threads),
                        our_runner("one thread", &course, bench->one_thread)};
    race(bench, runners, 2, REPORT_SPEED_UP);
    course_free(bench, &course);
}
