#include "tools/cli/run/paths.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* More links than the kernel follows. */
#define MAX_ROUNDS 64

bool is_regular_file(const char *path)
{
    struct stat found;
    return strcmp(path, "-") != 0 && stat(path, &found) == 0 && S_ISREG(found.st_mode);
}

static bool starts_with_parent(const char *path)
{
    return strncmp(path, "..", 2) == 0 && (path[2] == '/' || !path[2]);
}

void path_normalise(const char *path, char *normal)
{
    char *end = normal;
    *end = '\0';
    for (size_t length; *(path += strspn(path, "/")); path += length) {
        length = strcspn(path, "/");
        char *last = strrchr(normal, '/');
        if (starts_with_parent(path) && last && !starts_with_parent(last + 1))
            *(end = last) = '\0';
        else if (length != 1 || *path != '.')
            end += sprintf(end, "/%.*s", (int)length, path);
    }
}

bool path_climbs(const char *path)
{
    char normal[PATH_MAX + 1];
    path_normalise(path, normal);
    return *normal && starts_with_parent(normal + 1);
}

/* Returns the length of the part that exists: all of the path, or up to and with a slash. */
static int find_existing(const char *path, struct stat *found)
{
    char start[PATH_MAX];
    int length = snprintf(start, sizeof start, "%s", path);
    while (stat(length ? start : ".", found) != 0 && length > 0) {
        do
            length--;
        while (length > 0 && start[length - 1] != '/');
        start[length] = '\0';
    }
    return length;
}

void path_resolve(const char *path, struct stat *existing, char rest[PATH_MAX + 1])
{
    char whole[PATH_MAX], next[3 * PATH_MAX], target[PATH_MAX];
    (void)snprintf(next, sizeof next, "%s", path);
    /* In rounds, since a link or "missing/.." may lead back among folders that exist. */
    for (int round = 0; round < MAX_ROUNDS && strlen(next) < sizeof whole; round++) {
        memcpy(whole, next, strlen(next) + 1);
        int known = find_existing(whole, existing);
        path_normalise(whole + known, rest);
        size_t missing_end = (size_t)known + strcspn(whole + known, "/");
        next[missing_end] = '\0';
        /* stat() has followed the links in the part that exists. */
        int linked = whole[known] ? (int)readlink(next, target, sizeof target) : 0;
        if (linked > 0)
            (void)snprintf(next, sizeof next, "%.*s%.*s%s", *target == '/' ? 0 : known, whole,
                           linked, target, whole + missing_end);
        else
            (void)snprintf(next, sizeof next, "%.*s%s", known, whole, rest + (*rest == '/'));
        if (strcmp(next, whole) == 0)
            return;
    }
}
