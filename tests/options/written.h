/* Steps written as a front end would write them. */
#ifndef PIXWEFT_TESTS_WRITTEN_H
#define PIXWEFT_TESTS_WRITTEN_H

#include <criterion/criterion.h>
#include <pixweft/pixweft.h>
#include <string.h>

#define COUNT_OF(type, ...) (sizeof((type[]){__VA_ARGS__}) / sizeof(type))
#define OPTION(step, name) pxw_option_named(pxw_step_info_named(step), name)
#define FLAG(step, name) ((pxw_value){.option = OPTION(step, name)})
#define CHOICE(step, name, place) ((pxw_value){OPTION(step, name), .choice = (place)})
#define NUMBERS(step, name, ...)                                                                   \
    ((pxw_value){OPTION(step, name), {__VA_ARGS__}, .count = COUNT_OF(double, __VA_ARGS__)})
#define STEP(step, ...)                                                                            \
    ((pxw_written_step){pxw_step_info_named(step), (pxw_value[]){__VA_ARGS__},                     \
                        COUNT_OF(pxw_value, __VA_ARGS__)})
#define PLAIN_STEP(step) ((pxw_written_step){.info = pxw_step_info_named(step)})

static inline void expect_message(const char *message, const char *wanted)
{
    cr_expect(strstr(message, wanted), "expected \"%s\", got \"%s\"", wanted, message);
}

#endif
