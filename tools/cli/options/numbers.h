/* Lists of numbers, any of which may be A..B. The command never calls setlocale(), so they are C's.
 */
#ifndef PIXWEFT_CLI_NUMBERS_H
#define PIXWEFT_CLI_NUMBERS_H

#include <stdbool.h>

#define MAX_NUMBERS 128

typedef struct numbers {
    int count;    /* 0 if they were not given. */
    int percents; /* How many of them have the sign. */
    double value[MAX_NUMBERS];
} numbers;

/* What A..B stands for. */
typedef struct moment {
    enum {
        NOTHING_MOVES,
        ALL_A, /* These two are for checking, so they are not rounded. */
        ALL_B,
        BETWEEN
    } kind;
    double progress; /* From 0 at A to 1 at B. */
} moment;

typedef struct number_form {
    bool whole;  /* What lies between A and B is rounded. */
    bool rising; /* Two numbers that are in order at both ends stay so between them. */
    bool size;   /* An x may stand for the comma. */
} number_form;

/* Whether the text is a list with no NaN. */
bool numbers_read(numbers *list, const char *text, moment moment, number_form form);

#endif
