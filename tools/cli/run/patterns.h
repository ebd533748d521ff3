/* Names in which {} and {dir} stand for parts of an input's, and %d or %04d for a number. */
#ifndef PIXWEFT_CLI_PATTERNS_H
#define PIXWEFT_CLI_PATTERNS_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

const char *file_name(const char *path);

/* The last dot of a file's name, or its end. A leading dot only hides it. */
const char *extension(const char *name);

/* False if the path gets too long, here and below. */
bool path_append(char path[PATH_MAX], const char *text, size_t length);

bool pattern_has_name(const char *pattern);
bool pattern_has_number(const char *pattern);

/* Without a number, %d is plain text. `escapes` tells whether ".." leads out of the folder that the
 * pattern names. */
bool pattern_expand(char path[PATH_MAX], const char *pattern, const char *input,
                    const size_t *number, bool *escapes);

#endif
