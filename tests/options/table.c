/* The table describes itself truly, and its rules hold for every front end. */
#include "tests/options/written.h"
#include <math.h>
#include <stdio.h>

#ifndef SOURCE_FOLDER
#define SOURCE_FOLDER "."
#endif

static pxw_context *context;
static const pxw_front_end command_line = {.command_line = true};

static void set_up(void)
{
    context = pxw_context_create();
}

static void tear_down(void)
{
    pxw_context_destroy(context);
}

TestSuite(table, .init = set_up, .fini = tear_down);

static void expect_refused(const pxw_front_end *front_end, pxw_written_step step, const char *why)
{
    cr_expect_eq(pxw_check_step(context, front_end, &step), PXW_ERROR_ARGUMENT, "%s", why);
    expect_message(pxw_error(context), why);
}

static void expect_taken(const pxw_front_end *front_end, pxw_written_step step)
{
    cr_expect_eq(pxw_check_step(context, front_end, &step), PXW_OK, "%s", pxw_error(context));
}

static void for_each_option(void (*check)(const pxw_step_info *step, const pxw_option *option))
{
    size_t count = 0;
    for (size_t s = 0; pxw_step_info_at(s); s++)
        for (size_t o = 0; pxw_option_at(pxw_step_info_at(s), o); o++, count++)
            check(pxw_step_info_at(s), pxw_option_at(pxw_step_info_at(s), o));
    cr_expect_gt(count, 0);
}

static void check_description(const pxw_step_info *step, const pxw_option *option)
{
    cr_expect_eq(pxw_option_named(pxw_step_info_named(step->name), option->name), option);
    cr_expect_eq(!option->form, option->kind == PXW_VALUE_FLAG, "%s", option->name);
    for (const char *line = option->help; line; line = strchr(line + 1, '\n'))
        cr_expect_leq(strcspn(line + (*line == '\n'), "\n"), 58, "%s", option->name);
    bool lists_names = option->names && option->kind != PXW_VALUE_KEY_RANGE;
    for (const char *const *name = option->names; lists_names && *name; name++)
        expect_message(option->help, *name);
}

Test(table, each_option_is_found_by_name_and_its_help_has_its_names)
{
    for_each_option(check_description);
    cr_expect_null(pxw_step_info_named("shuffle"));
    cr_expect_null(OPTION("mask", "--along"));
    cr_expect_null(pxw_option_at(NULL, 0));
}

static char manual[1 << 16];

/* Its entry is the first paragraph that it heads. */
static void check_entry(const pxw_step_info *step, const pxw_option *option)
{
    (void)step;
    if (option->keyword_only || !option->names || option->kind == PXW_VALUE_KEY_RANGE)
        return;
    char heading[64], entry[1024];
    (void)snprintf(heading, sizeof heading, " %s ", option->name);
    const char *start = manual;
    while ((start = strstr(start + 1, "\n.TP\n")) &&
           strncmp(strchr(start, ' '), heading, strlen(heading)) != 0)
        continue;
    cr_assert_not_null(start, "%s has no entry", option->name);
    (void)snprintf(entry, sizeof entry, "%.*s", (int)(strstr(start + 1, "\n.TP\n") - start), start);
    for (const char *const *name = option->names; *name; name++)
        expect_message(entry, *name);
}

Test(table, the_man_page_has_each_options_names)
{
    FILE *file = fopen(SOURCE_FOLDER "/tools/cli/pixweft.1", "re");
    cr_assert_not_null(file);
    size_t length = 0;
    for (int letter; length + 1 < sizeof manual && (letter = fgetc(file)) != EOF;)
        if (letter != '\\' && letter != '"')
            manual[length++] = (char)letter;
    (void)fclose(file);
    for_each_option(check_entry);
}

static void check_range(const pxw_step_info *step, const pxw_option *option)
{
    if (option->kind != PXW_VALUE_NUMBERS)
        return;
    const pxw_range *range = option->range;
    double wrong[] = {NAN, range->low - 1 - fabs(range->low), 2 * fabs(range->high) + 1};
    for (int i = 0; i < (isfinite(range->high) ? 3 : 1); i++) {
        pxw_value value = {option, {wrong[i], wrong[i]}, .count = option->count};
        expect_refused(&command_line, (pxw_written_step){step, &value, 1}, option->name);
    }
}

Test(table, a_number_outside_its_range_names_its_option)
{
    for_each_option(check_range);
}

Test(table, defaults_are_those_of_the_parameters)
{
    const pxw_step_info *sort = pxw_step_info_named("sort");
    pxw_value center = pxw_option_default(sort, OPTION("sort", "--center"));
    cr_expect(center.count == 2 && center.number[0] == 0.5 && center.number[1] == 0.5);
    cr_expect(isnan(pxw_option_default(sort, OPTION("sort", "--seam")).number[0]));
    cr_expect_null(pxw_option_default(sort, OPTION("scale", "--gain")).option);
}

Test(table, messages_name_options_as_the_front_end_does)
{
    pxw_written_step step = STEP("sort", NUMBERS("sort", "--bend-by", 3));
    expect_refused(&command_line, step, "--bend-by has no effect without --bend");
    expect_refused(NULL, step, "bend_by has no effect without bend");
    expect_refused(NULL, STEP("sort", NUMBERS("sort", "--min-length", -1)), "min_length is -1,");
}

Test(table, only_a_command_line_refuses_a_default_that_is_idle)
{
    pxw_value idle[] = {NUMBERS("sort", "--center", 0.5, 0.5), NUMBERS("sort", "--length", 0),
                        NUMBERS("sort", "--jitter", 0), NUMBERS("sort", "--seed", 7)};
    for (size_t i = 0; i < sizeof idle / sizeof *idle; i++) {
        expect_taken(NULL, STEP("sort", idle[i]));
        expect_refused(&command_line, STEP("sort", idle[i]), idle[i].option->name);
    }
}

Test(table, a_later_value_counts_but_an_earlier_one_is_checked)
{
    pxw_value center = NUMBERS("sort", "--center", 0, 0);
    pxw_value rows = CHOICE("sort", "--along", PXW_ALONG_ROWS);
    pxw_value rays = CHOICE("sort", "--along", PXW_ALONG_RAYS);
    expect_taken(NULL, STEP("sort", rows, center, rays));
    expect_refused(NULL, STEP("sort", rays, center, rows), "center has no effect");
    expect_refused(NULL, STEP("sort", NUMBERS("sort", "--skip", 2), NUMBERS("sort", "--skip", 1)),
                   "skip is 2");
    cr_expect(pxw_option_has_effect(&STEP("sort", rays), center.option));
    cr_expect_not(pxw_option_has_effect(&STEP("sort", rows), center.option));
}

Test(table, values_of_the_wrong_shape_are_refused)
{
    pxw_value hue = {OPTION("sort", "--select"), {300, 60}, 2, .choice = PXW_KEY_HUE};
    pxw_value share = NUMBERS("sort", "--skip", 1);
    share.percents = true;
    expect_refused(NULL, STEP("sort", hue, hue, hue, hue, hue), "4 times at most");
    expect_refused(NULL, STEP("sort", share), "no percentages");
    expect_refused(NULL, STEP("sort", NUMBERS("sort", "--center", 1)), "takes 2 numbers");
    expect_refused(NULL, STEP("sort", CHOICE("sort", "--key", 99)), "key is 99");
    expect_refused(NULL, STEP("sort", FLAG("sort", "--mask")), "mask has no image");
    expect_refused(NULL, STEP("mask", FLAG("sort", "--descending")), "no option of mask");
    expect_refused(NULL, PLAIN_STEP("shuffle"), "NULL");
    cr_expect_eq(pxw_check_step(NULL, NULL, &PLAIN_STEP("sort")), PXW_ERROR_ARGUMENT);
}
