/* The warnings of one load or save. */
#ifndef PIXWEFT_IO_WARNINGS_H
#define PIXWEFT_IO_WARNINGS_H

#include <limits.h>
#include <stddef.h>

#define MAX_WARNINGS 8

typedef struct warnings {
    char text[MAX_WARNINGS][256 + PATH_MAX]; /* One may name a backup. */
    size_t count;
} warnings;

/* Records a warning, unless it is there already or the list is full. */
void warnings_add(warnings *list, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
