/* Loops over seeded random cases inside one test, since every test pays for a process and for
 * CUDA's start-up. The environment can steer them:
 *
 *   PIXWEFT_TEST_EFFORT  percent of the usual number and size of cases
 *   PIXWEFT_TEST_SEED    draws other cases
 *   PIXWEFT_TEST_CASE    runs only the case of this number
 *   PIXWEFT_TEST_TRACE   prints each case before it runs */
#ifndef PIXWEFT_TESTS_CASES_H
#define PIXWEFT_TESTS_CASES_H

#include <criterion/criterion.h>
#include <pixweft/pixweft.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

/* Numbers `usual` cases from 0, or `least`, which must reach every path, at a low effort. */
// NOLINTBEGIN(bugprone-macro-parentheses)
#define FOR_EACH_CASE(number, least, usual)                                                        \
    for (int number = first_case(least, usual); (number) >= 0; (number) = next_case())
// NOLINTEND(bugprone-macro-parentheses)

int first_case(int least, int usual);
int next_case(void);

/* `usual` at full effort, and never less than `least`. */
int32_t by_effort(int32_t least, int32_t usual);

/* The loop's context, set up anew for each case by the program's target. */
pxw_context *case_context(void);

/* Adds to what is printed if the case fails or crashes. */
__attribute__((format(printf, 1, 2))) void describe(const char *format, ...);

/* Ends the description; call it before the work. */
void case_begins(void);

/* Fails the test with the description and this. The loop goes on for a few more failures. */
__attribute__((format(printf, 1, 2))) void case_fails(const char *format, ...);

/* Fails the case unless `status` is PXW_OK. */
bool case_succeeds(pxw_status status);

/* Fails the test unless a call was refused with a message that holds this text. */
void expect_named(const pxw_context *context, pxw_status status, const char *naming);

/* Random numbers that depend on the test, the case and the seed alone. */
uint32_t draw_bits(void);
int32_t draw_between(int32_t least, int32_t most);
int32_t draw_size(int32_t least, int32_t most); /* Every order of magnitude is as likely. */
double draw_share(void);
bool one_in(int32_t odds);

#define DRAW_FROM(array) ((array)[draw_between(0, COUNT_OF(array) - 1)])

/* Zeroed memory; the test ends if there is none. */
void *allocate(size_t count, size_t size);

#endif
