/* What a path leads to, even before its folders exist. */
#ifndef PIXWEFT_CLI_PATHS_H
#define PIXWEFT_CLI_PATHS_H

#include <limits.h>
#include <stdbool.h>
#include <sys/stat.h>

/* Unlike a pipe, such a file can be opened again. */
bool is_regular_file(const char *path);

/* Takes out "." and "name/..", without looking at the disk. Each name that is left gets a slash
 * before it, so `normal` needs room for one more byte than `path` has. */
void path_normalise(const char *path, char *normal);

/* Whether its ".." lead above the folder where it starts. */
bool path_climbs(const char *path);

/* Gives the deepest part of the path that exists, and the rest in normal form. Links are followed
 * even where they dangle, as writing follows them. */
void path_resolve(const char *path, struct stat *existing, char rest[PATH_MAX + 1]);

#endif
