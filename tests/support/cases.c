#include "tests/support/cases.h"

#include "tests/support/target.h"
#include <math.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_FAILURES = 4
};

/* Each test has a process to itself. */
static struct {
    int number, end, failures;
    uint64_t random;
    pxw_context *context;
    char description[8192];
    size_t described;
    struct sigaction earlier_action[NSIG];
} loop;

static long setting(const char *name, long usual)
{
    const char *text = getenv(name);
    return text && *text ? strtol(text, NULL, 10) : usual;
}

int32_t by_effort(int32_t least, int32_t usual)
{
    long scaled = usual * setting("PIXWEFT_TEST_EFFORT", 100) / 100;
    return scaled > least ? (int32_t)scaled : least;
}

static void print_case_and_die(int number)
{
    if (write(STDERR_FILENO, loop.description, loop.described) >= 0)
        sigaction(number, &loop.earlier_action[number], NULL);
    if (number == SIGTERM)
        (void)raise(number);
}

static void watch_for_crashes(void)
{
    static const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTERM};
    struct sigaction action = {.sa_handler = print_case_and_die, .sa_flags = (int)SA_RESETHAND};
    for (int i = 0; i < COUNT_OF(signals); i++)
        sigaction(signals[i], &action, &loop.earlier_action[signals[i]]);
}

int first_case(int least, int usual)
{
    int only = (int)setting("PIXWEFT_TEST_CASE", -1);
    loop.number = only >= 0 ? only - 1 : -1;
    loop.end = only >= 0 ? only + 1 : by_effort(least, usual);
    if (!loop.context)
        watch_for_crashes();
    loop.context = pxw_context_create();
    cr_assert_not_null(loop.context);
    return next_case();
}

int next_case(void)
{
    loop.described = 0;
    if (++loop.number == loop.end || loop.failures >= MAX_FAILURES) {
        pxw_context_destroy(loop.context);
        return -1;
    }
    long seed = setting("PIXWEFT_TEST_SEED", 0);
    loop.random = (uint64_t)seed;
    for (const char *letter = criterion_current_test->name; *letter; letter++)
        loop.random = loop.random * 131 + (uint8_t)*letter;
    loop.random = (uint64_t)draw_bits() << 32 | (uint32_t)loop.number;
    describe("PIXWEFT_TEST_SEED=%ld PIXWEFT_TEST_EFFORT=%d PIXWEFT_TEST_CASE=%d --filter %s/%s\n",
             seed, by_effort(0, 100), loop.number, criterion_current_suite->name,
             criterion_current_test->name);
    target_prepare(loop.context);
    return loop.number;
}

pxw_context *case_context(void)
{
    return loop.context;
}

void describe(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *end = loop.description + loop.described;
    (void)vsnprintf(end, sizeof loop.description - loop.described, format, arguments);
    va_end(arguments);
    loop.described += strlen(end);
}

void case_begins(void)
{
    if (getenv("PIXWEFT_TEST_TRACE"))
        (void)fputs(loop.description, stderr);
}

void case_fails(const char *format, ...)
{
    char fault[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(fault, sizeof fault, format, arguments);
    va_end(arguments);
    loop.failures++;
    /* In one piece, so that tests which fail side by side stay apart. */
    (void)fprintf(stderr, "\n%sFAILED: %s\n", loop.description, fault);
    cr_expect_fail("case %d", loop.number);
}

bool case_succeeds(pxw_status status)
{
    if (status != PXW_OK)
        case_fails("status %d: %s", status, pxw_error(loop.context));
    /* A kernel's fault spoils CUDA for the rest of the process. */
    cr_assert_neq(status, PXW_ERROR_CUDA);
    return status == PXW_OK;
}

/* SplitMix64. */
uint32_t draw_bits(void)
{
    uint64_t z = loop.random += 0x9E3779B97F4A7C15;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
    z = (z ^ z >> 27) * 0x94D049BB133111EB;
    return (uint32_t)(z >> 32);
}

double draw_share(void)
{
    return draw_bits() * 0x1p-32;
}

int32_t draw_between(int32_t least, int32_t most)
{
    return least + (int32_t)(draw_share() * ((double)most - least + 1));
}

int32_t draw_size(int32_t least, int32_t most)
{
    return (int32_t)(least * pow((most + 1.0) / least, draw_share()));
}

bool one_in(int32_t odds)
{
    return draw_between(1, odds) == 1;
}

void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size);
    if (!memory)
        abort();
    return memory;
}

void expect_named(const pxw_context *context, pxw_status status, const char *naming)
{
    cr_expect(status == PXW_ERROR_ARGUMENT && strstr(pxw_error(context), naming),
              "status %d and \"%s\", where \"%s\" was expected", status, pxw_error(context),
              naming);
}
