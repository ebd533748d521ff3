/* A folder among the inputs stands for the pictures in it. */
#include "tools/cli/options/command.h"
#include "tools/cli/report/messages.h"
#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define DIGITS "0123456789"

typedef struct path_list {
    const char **path;
    size_t count, room;
} path_list;

static bool add_path(path_list *list, const char *path)
{
    if (list->count == list->room) {
        const char **larger = reallocarray(list->path, 2 * list->room + 1, sizeof *larger);
        if (!larger)
            return false;
        list->path = larger;
        list->room = 2 * list->room + 1;
    }
    list->path[list->count++] = path;
    return true;
}

/* As file managers do: 2 before 10, and a before B. Not strverscmp(), which puts 010 before 2. */
static int compare_naturally(const struct dirent **first, const struct dirent **second)
{
    const char *a = (*first)->d_name, *b = (*second)->d_name;
    int order = 0;
    while (!order && (*a || *b)) {
        if (!isdigit((unsigned char)*a) || !isdigit((unsigned char)*b)) {
            order = tolower((unsigned char)*a++) - tolower((unsigned char)*b++);
            continue;
        }
        a += strspn(a, "0");
        b += strspn(b, "0");
        size_t digits = strspn(a, DIGITS), others = strspn(b, DIGITS);
        order = digits == others ? strncmp(a, b, digits) : (int)digits - (int)others;
        a += digits;
        b += others;
    }
    return order ? order : strcmp((*first)->d_name, (*second)->d_name);
}

/* Backups end in a tilde, ours too. */
static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.' && entry->d_name[strlen(entry->d_name) - 1] != '~';
}

/* The name is enough, so that a damaged picture is reported rather than passed over. */
static bool is_picture(const command *command, pxw_io *io, const char *path)
{
    struct stat found;
    bool exists = stat(path, &found) == 0;
    if (exists && !S_ISREG(found.st_mode))
        return false;
    const char *dot = strrchr(path, '.');
    if (dot && pxw_format_from_name(dot + 1))
        return true;
    pxw_image shape;
    pxw_status status = pxw_open(io, path, &command->load, &shape);
    return status == PXW_OK || status == PXW_ERROR_LIMIT;
}

/* The paths are the command's, in `found`. Returns an errno. */
static int add_pictures(const command *command, const char *folder, path_list *inputs,
                        path_list *found)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, is_visible, compare_naturally);
    if (count < 0)
        return errno;
    pxw_io *io = pxw_io_create();
    const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
    bool fits = io;
    for (int i = 0; i < count; free(entries[i++])) {
        char *path;
        fits = fits && asprintf(&path, "%s%s%s", folder, slash, entries[i]->d_name) >= 0;
        if (!fits)
            continue;
        bool wanted = is_picture(command, io, path), kept = wanted && add_path(found, path);
        fits = kept ? add_path(inputs, path) : !wanted;
        if (!kept)
            free(path);
    }
    free(entries);
    pxw_io_destroy(io);
    return fits ? 0 : ENOMEM;
}

enum exit_status command_open_folders(command *command)
{
    path_list inputs = {0}, found = {0};
    int error = 0;
    for (size_t i = 0; !error && i < command->input_count; i++) {
        const char *input = command->inputs[i];
        size_t before = inputs.count;
        struct stat file;
        if (!is_standard_stream(input) && stat(input, &file) == 0 && S_ISDIR(file.st_mode))
            error = add_pictures(command, input, &inputs, &found);
        /* A folder with no pictures stays, to fail as a file would. */
        if (!error && inputs.count == before && !add_path(&inputs, input))
            error = ENOMEM;
        if (error)
            report_error(input, "cannot list the inputs: %s", strerror(error));
    }
    free(command->inputs);
    command->inputs = inputs.path;
    command->input_count = inputs.count;
    command->found = found.path;
    command->found_count = found.count;
    return error ? FAILED : DONE;
}
