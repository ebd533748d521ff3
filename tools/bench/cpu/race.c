#include "tools/bench/cpu/race.h"

#include <err.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define TURN_SECONDS 0.025
#define CALLS_AT_A_TIME 100
#define UNWRITTEN 0xFF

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
    pxw_image from, to; /* The first two as the library sees them. */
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

bool is_wanted(const bench *bench, const char *name)
{
    return strstr(name, bench->only) != NULL;
}

static size_t size_of(const pxw_image *image)
{
    return (size_t)image->width * (size_t)image->height * (size_t)image->channels *
           (size_t)(image->count > 1 ? image->count : 1) * pxw_type_size(image->type);
}

static pxw_image new_image(const bench *bench, pxw_image shape, pxw_type type, pxw_layout layout)
{
    shape.type = type ? type : shape.type;
    must(bench->one_thread, pxw_image_allocate(bench->one_thread, &shape, layout));
    return shape;
}

static pxw_image input_of(const bench *bench, const task *task)
{
    pxw_image input = task->source ? *task->source : bench->picture;
    if (task->width)
        input = pxw_view_interleaved(input.channel[0].data, task->width,
                                     task->height ? task->height
                                                  : input.width * input.height / task->width,
                                     0, PXW_RGB, PXW_U8, PXW_HOST);
    if (task->bgra) {
        input.channels = 4;
        input.channel[3] = input.channel[1];
    }
    return input;
}

/* What the library is shown of an image. */
static pxw_image view_of(const task *task, const pxw_image *image)
{
    pxw_image view = *image;
    if (task->bgra) {
        view.channel[0] = image->channel[2];
        view.channel[2] = image->channel[0];
        view.channels = task->channels;
    }
    return view;
}

static void fill(const bench *bench, content content, const pxw_image *input,
                 const pxw_image *source)
{
    pxw_context *context = bench->one_thread;
    must(context, content == CONTENT_SORTED ? pxw_sort(context, input, source, NULL)
                                            : pxw_convert(context, input, source));
    uint8_t *bytes = source->channel[0].data;
    size_t count = size_of(source);
    if (content == CONTENT_FLAT)
        memset(bytes, 128, count);
    for (uint64_t i = 0, state = 1; content == CONTENT_NOISE && i < count; i++) {
        state = state * 6364136223846793005U + 1;
        bytes[i] = (uint8_t)(state >> 56);
    }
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
    if (task->sort)
        course->sort = *task->sort;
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
    must(context, pxw_plan_create(context, &course->from, &course->to, &params, &plan));
    return plan;
}

static course course_make(const bench *bench, const task *task)
{
    pxw_image input = input_of(bench, task);
    course course = {.task = task, .source = new_image(bench, input, task->type, task->layout)};
    pxw_layout layout = task->result_layout ? task->result_layout : task->layout;
    course.result = new_image(bench, course.source, task->result_type, layout);
    course.expected = new_image(bench, course.source, task->result_type, layout);
    course.from = view_of(task, &course.source);
    course.to = view_of(task, &course.result);
    fill(bench, task->content, &input, &course.source);
    set_params(&course);
    if (task->work != WORK_OTHER) {
        work_plainly(task->work, &course.source, &course.expected, &course.scale);
        return course;
    }
    memset(course.expected.channel[0].data, UNWRITTEN, size_of(&course.expected));
    pxw_image expected = view_of(task, &course.expected);
    pxw_plan *plan = plan_for(&course, bench->baseline);
    must(bench->baseline, pxw_plan_run(plan, &course.from, &expected));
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
        must(runner->context,
             course->task->unplanned
                 ? pxw_scale(runner->context, &course->from, &course->to, &course->scale)
                 : pxw_plan_run(runner->plan, &course->from, &course->to));
    else if (runner->peer)
        runner->peer->run(&course->source, &course->result, &course->scale);
    else /* As many bytes read and written in all. No result is smaller than its source. */
        memcpy(course->result.channel[0].data, course->expected.channel[0].data,
               (size_of(&course->source) + size_of(&course->result)) / 2);
}

static bool is_right(const runner *runner)
{
    const pxw_image *result = &runner->course->result, *expected = &runner->course->expected;
    memset(result->channel[0].data, UNWRITTEN, size_of(result));
    run(runner);
    bool wrong =
        runner->plan
            ? memcmp(result->channel[0].data, expected->channel[0].data, size_of(result)) != 0
            : runner->peer && largest_difference(result, expected) > runner->peer->tolerance;
    if (wrong)
        warnx("%s: wrong result from %s", runner->course->task->name, runner->name);
    return !wrong;
}

static double now(const bench *bench)
{
    struct timespec time;
    clock_gettime(bench->clock, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

/* A turn is long enough for the cache to forget the runner before. */
static void take_turn(const bench *bench, runner *runner)
{
    int calls = runner->course->task->unplanned ? CALLS_AT_A_TIME : 1;
    double start = now(bench), end = start + TURN_SECONDS;
    do {
        for (int call = 0; call < calls; call++)
            run(runner);
        double finish = now(bench);
        runner->seconds = fmin(runner->seconds, (finish - start) / calls);
        start = finish;
    } while (start < end);
}

static void race(bench *bench, runner *runners, int count, report_measure measure)
{
    bool wrong = false;
    for (int i = 0; i < count; i++) {
        wrong |= !is_right(&runners[i]);
        runners[i].seconds = INFINITY;
    }
    for (int turn = 0; turn < bench->rounds * count; turn++)
        take_turn(bench, &runners[turn % count]);
    const task *task = runners[0].course->task;
    report_row row = {task->name, runners[0].seconds, .measure = measure, task->target,
                      task->aim,  task->limit,        .wrong = wrong};
    for (int i = 1; i < count; i++)
        row.peer[i - 1] = (report_peer){runners[i].name, runners[i].seconds,
                                        !runners[i].plan && !runners[i].peer};
    report_add(&bench->report, &row);
    for (int i = 0; i < count; i++)
        pxw_plan_destroy(runners[i].plan);
}

void race_peers(bench *bench, const task *task)
{
    if (!is_wanted(bench, task->name))
        return;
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
    if (!is_wanted(bench, ours->name))
        return;
    course first = course_make(bench, ours), second = course_make(bench, yardstick);
    runner runners[] = {our_runner("pixweft", &first, bench->one_thread),
                        our_runner(yardstick->name, &second, bench->one_thread)};
    race(bench, runners, 2, REPORT_TIME);
    course_free(bench, &first);
    course_free(bench, &second);
}

void race_threads(bench *bench, const task *task)
{
    if (!is_wanted(bench, task->name))
        return;
    course course = course_make(bench, task);
    runner runners[] = {our_runner("pixweft", &course, bench->all_threads),
                        our_runner("one thread", &course, bench->one_thread)};
    race(bench, runners, 2, REPORT_SPEED_UP);
    course_free(bench, &course);
}
