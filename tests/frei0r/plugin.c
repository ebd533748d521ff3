/* The plug-in, called as a host would. `hosts` holds its frames against the command's. */
#include "frei0r/controls.h"
#include <criterion/criterion.h>
#include <frei0r.h>
#include <math.h>
#include <pixweft/plan.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#ifndef SOURCE_FOLDER
#define SOURCE_FOLDER "."
#endif

enum {
    WIDTH = 64,
    HEIGHT = 40,
    PIXELS = WIDTH * HEIGHT
};

static int plans_made, updates;
static bool runs_fail;

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names.
__typeof__(pxw_plan_create) __real_pxw_plan_create, __wrap_pxw_plan_create;
__typeof__(pxw_plan_update) __real_pxw_plan_update, __wrap_pxw_plan_update;
__typeof__(pxw_plan_run) __real_pxw_plan_run, __wrap_pxw_plan_run;

pxw_status __wrap_pxw_plan_create(pxw_context *context, const pxw_image *source,
                                  const pxw_image *destination, const pxw_plan_params *params,
                                  pxw_plan **plan)
{
    plans_made++;
    return __real_pxw_plan_create(context, source, destination, params, plan);
}

pxw_status __wrap_pxw_plan_update(pxw_plan *plan, const pxw_step *steps, size_t step_count)
{
    updates++;
    return __real_pxw_plan_update(plan, steps, step_count);
}

pxw_status __wrap_pxw_plan_run(pxw_plan *plan, const pxw_image *source,
                               const pxw_image *destination)
{
    pxw_status status = __real_pxw_plan_run(plan, source, destination);
    return runs_fail ? PXW_ERROR_CUDA : status;
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

static f0r_instance_t filter;
static uint32_t frame[PIXELS], result[PIXELS];

static void set_up(void)
{
    for (uint32_t i = 0; i < PIXELS; i++)
        frame[i] = i * i * 2654435761U;
    filter = f0r_construct(WIDTH, HEIGHT);
}

static void tear_down(void)
{
    f0r_destruct(filter);
}

TestSuite(plugin, .init = set_up, .fini = tear_down);

static void set_number(int index, double value)
{
    f0r_set_param_value(filter, &value, index);
}

static void set_text(int index, const char *text)
{
    f0r_set_param_value(filter, &text, index);
}

static bool passes_through(void)
{
    memset(result, 0, sizeof result);
    f0r_update(filter, 0, frame, result);
    return memcmp(frame, result, sizeof frame) == 0;
}

Test(plugin, keeps_its_plan_between_frames)
{
    for (int i = 0; i < 6; i++) {
        set_text(LINE, "Circles");
        set_number(AMOUNT, i < 3 ? 1 : 0.5);
        cr_expect_not(passes_through());
    }
    cr_expect_eq(plans_made, 1);
    cr_expect_eq(updates, 1);
}

Test(plugin, passes_a_frame_through_on_a_failure_and_recovers)
{
    const double wrong[] = {0.9, NAN};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
        set_number(LOW, wrong[i]);
        cr_expect(passes_through() && passes_through());
        set_number(LOW, -0.1);
        cr_expect_not(passes_through());
    }
    const char *const names[] = {"zigzag", "", NULL};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        set_text(i == 1 ? KEY : LINE, names[i]);
        cr_expect(passes_through());
        set_text(LINE, "rows");
        set_text(KEY, "hue");
        cr_expect_not(passes_through());
    }
    runs_fail = true;
    cr_expect(passes_through());
    runs_fail = false;
    cr_expect_not(passes_through());
}

Test(plugin, has_a_grain_that_grows_with_the_frame)
{
    double values[CONTROL_COUNT];
    for (int i = 0; i < CONTROL_COUNT; i++)
        values[i] = controls[i].initial;
    pxw_context *context = pxw_context_create();
    for (int32_t times = 1; times <= 3; times++) {
        pxw_image shape = {
            .width = 640 * times, .height = 360 * times, .channels = 4, .type = PXW_U8};
        pxw_sort_params sort;
        cr_assert_eq(controls_to_sort(context, values, &shape, &sort), PXW_OK);
        cr_expect_eq(sort.grain, 2 * times);
    }
    pxw_context_destroy(context);
}

Test(plugin, takes_a_look_by_its_name)
{
    set_number(LOW, 0.9);
    set_text(LOOK, "glass");
    cr_expect_not(passes_through());
    set_number(MIX, 0);
    cr_expect(passes_through());
    set_number(MIX, 1);
    set_number(LOW, 0.25);
    set_text(LOOK, "taste");
    cr_expect(passes_through());
    set_text(LOOK, "none");
    cr_expect_not(passes_through());
}

Test(plugin, works_in_place)
{
    cr_assert_not(passes_through());
    f0r_update(filter, 0, frame, frame);
    cr_expect_arr_eq(frame, result, sizeof frame);
}

/* Counts wrong frames. The angle does nothing to columns, but has the plan updated. */
static void *render_many(void *wrong)
{
    uint32_t mine[PIXELS];
    for (int i = 0; i < 300; i++) {
        set_number(ANGLE, i / 300.0);
        f0r_update(filter, 0, frame, mine);
        *(int *)wrong += memcmp(mine, result, sizeof mine) != 0;
    }
    return NULL;
}

Test(plugin, serves_several_threads_at_once)
{
    pthread_t threads[4];
    int wrong[4] = {0};
    cr_assert_not(passes_through());
    for (int i = 0; i < 4; i++)
        cr_assert_eq(pthread_create(&threads[i], NULL, render_many, &wrong[i]), 0);
    for (int i = 0; i < 4; i++) {
        pthread_join(threads[i], NULL);
        cr_expect_eq(wrong[i], 0);
    }
}

static const char *contents_of(const char *path)
{
    static char text[1 << 14];
    FILE *file = fopen(path, "r");
    cr_assert_not_null(file);
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    (void)fclose(file);
    return text;
}

/* Whether a line has the control's name, and after it `prefix` and its default. */
static void expect_default(const char *panel, int index, const char *prefix)
{
    const char *text = NULL;
    double number = 0;
    char name[40], value[40];
    f0r_param_info_t info;
    f0r_get_param_info(&info, index);
    f0r_get_param_value(filter, info.type == F0R_PARAM_STRING ? (void *)&text : &number, index);
    (void)snprintf(name, sizeof name, "%s\"%s\"",
                   strchr(panel, '<') == panel ? "name=" : "name: ", info.name);
    (void)(text ? snprintf(value, sizeof value, "\"%s\"", text)
                : snprintf(value, sizeof value, "%s%g", prefix, number));
    const char *line = strstr(panel, name), *found = line ? strstr(line, value) : NULL;
    cr_expect(found && found < strchr(line, '\n') && !strchr(".0123456789", found[strlen(value)]),
              "%s with %s is missing", name, value);
}

Test(plugin, the_editors_panels_have_each_control_and_its_default)
{
    for (int i = 0; i < CONTROL_COUNT; i++) {
        expect_default(contents_of(SOURCE_FOLDER "/src/frei0r/kdenlive/frei0r_pixweft_sort.xml"), i,
                       "default=\"");
        expect_default(contents_of(SOURCE_FOLDER "/src/frei0r/shotcut/ui.qml"), i, "initial: ");
    }
}

/* `before` and `after` stand around the list on the control's line, and `gap` between its names. */
static void expect_choices(const char *panel, const control *control, const char *before,
                           const char *gap, const char *after)
{
    char name[32], list[512];
    (void)snprintf(name, sizeof name, "\"%s\"", control->name);
    const char *start = strstr(strstr(panel, name), before) + strlen(before);
    int length = (int)(strstr(start, after) - start), count = 0, expected = 0;
    (void)snprintf(list, sizeof list, "%.*s", length, start);
    unsigned seen = 0;
    for (char *rest, *word = strtok_r(list, gap, &rest); word; word = strtok_r(NULL, gap, &rest)) {
        cr_assert_geq(control_choice(control, word), 0, "%s is no %s", word, control->name);
        seen |= 1U << control_choice(control, word);
        count++;
    }
    while (control_name(control, expected))
        expected++;
    cr_expect(count == expected && seen + 1 == 1U << expected, "a %s is missing", control->name);
}

Test(plugin, the_editors_panels_have_the_librarys_names)
{
    for (const control *control = controls; control < controls + CONTROL_COUNT; control++) {
        if (!control->option)
            continue;
        expect_choices(contents_of(SOURCE_FOLDER "/src/frei0r/kdenlive/frei0r_pixweft_sort.xml"),
                       control, "paramlist=\"", ";", "\"");
        expect_choices(contents_of(SOURCE_FOLDER "/src/frei0r/shotcut/ui.qml"), control, "all: [",
                       "\", ", "]");
    }
}
