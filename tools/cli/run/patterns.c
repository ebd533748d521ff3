#include "tools/cli/run/patterns.h"

#include "tools/cli/run/paths.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *extension(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot && dot != name ? dot : name + strlen(name);
}

bool path_append(char path[PATH_MAX], const char *text, size_t length)
{
    size_t used = strlen(path);
    if (used + length >= PATH_MAX)
        return false;
    memcpy(path + used, text, length);
    path[used + length] = '\0';
    return true;
}

static bool append_folder(char path[PATH_MAX], const char *input, bool *escapes)
{
    const char *name = file_name(input);
    size_t start = strlen(path);
    if (name == input ? !path_append(path, ".", 1)
                      : !path_append(path, input, (size_t)(name - 1 - input)))
        return false;
    /* Below another folder, "link/.." could lead anywhere. */
    char *folder = path + start, normal[PATH_MAX + 1];
    if (start == 0 || !strstr(folder, ".."))
        return true;
    *escapes |= path_climbs(folder);
    path_normalise(folder, normal);
    const char *shorter = !*normal ? "." : normal + (*folder != '/');
    memcpy(folder, shorter, strlen(shorter) + 1);
    return true;
}

static const char *first_placeholder(const char *pattern)
{
    const char *name = strstr(pattern, "{}"), *folder = strstr(pattern, "{dir}");
    return !name || (folder && folder < name) ? folder : name;
}

/* The length of %d or %04d at the start of the text, or 0. */
static size_t number_placeholder(const char *text)
{
    size_t digits = text[0] == '%' && text[1] == '0' ? strspn(text + 1, "0123456789") : 0;
    return text[0] == '%' && digits <= 3 && text[1 + digits] == 'd' ? digits + 2 : 0;
}

static bool append_number(char path[PATH_MAX], const char *placeholder, size_t number)
{
    char text[128];
    int width = (int)strtol(placeholder + 1, NULL, 10);
    return path_append(path, text, (size_t)snprintf(text, sizeof text, "%0*zu", width, number));
}

bool pattern_has_name(const char *pattern)
{
    return first_placeholder(pattern);
}

bool pattern_has_number(const char *pattern)
{
    while (*pattern && !number_placeholder(pattern))
        pattern++;
    return *pattern;
}

bool pattern_expand(char path[PATH_MAX], const char *pattern, const char *input,
                    const size_t *number, bool *escapes)
{
    *path = '\0';
    *escapes = false;
    const char *name = file_name(input), *variable = first_placeholder(pattern);
    size_t fixed = 0; /* Of the path, before the folder that holds the first {} or {dir}. */
    bool fits = true;
    for (const char *at = pattern; *at && fits;) {
        if (variable && at < variable && *at == '/')
            fixed = strlen(path);
        if (strncmp(at, "{}", 2) == 0) {
            fits = path_append(path, name, (size_t)(extension(name) - name));
            at += 2;
        } else if (strncmp(at, "{dir}", 5) == 0) {
            fits = append_folder(path, input, escapes);
            at += 5;
        } else if (number && number_placeholder(at)) {
            fits = append_number(path, at, *number);
            at += number_placeholder(at);
        } else {
            fits = path_append(path, at++, 1);
        }
    }
    /* ".." can also come of a name like "...png", or of the pattern. */
    if (fits && variable && strncmp(pattern, "{dir}", 5) != 0)
        *escapes |= path_climbs(path + fixed);
    return fits;
}
