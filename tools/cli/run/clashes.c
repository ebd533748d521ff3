#include "tools/cli/run/clashes.h"

#include "tools/cli/report/messages.h"
#include "tools/cli/run/guides.h"
#include "tools/cli/run/paths.h"
#include <stdlib.h>
#include <string.h>

/* A file, however its path is spelt: the deepest part of the path that exists, and the rest. */
typedef struct file_id {
    dev_t device;
    ino_t inode;
    char *rest; /* NULL if all of it exists. */
    const char *input;
    bool written; /* For that input, rather than being it. */
    size_t frame; /* Its number, if it is one of numbered files. */
} file_id;

typedef struct file_set {
    file_id *file;
    size_t count, room;
    bool out_of_memory;
} file_set;

static void add_file(file_set *files, file_id file)
{
    if (files->count == files->room) {
        file_id *larger = reallocarray(files->file, 2 * files->room + 1, sizeof *larger);
        files->file = larger ? larger : files->file;
        files->room = larger ? 2 * files->room + 1 : files->room;
    }
    if (files->count < files->room) {
        files->file[files->count++] = file;
    } else {
        free(file.rest);
        files->out_of_memory = true;
    }
}

static void add_output(file_set *files, const output *output, const char *input)
{
    struct stat found = {0};
    char rest[PATH_MAX + 1] = "";
    path_resolve(output->path, &found, rest);
    char *copy = *rest ? strdup(rest) : NULL;
    files->out_of_memory |= *rest && !copy;
    add_file(files, (file_id){found.st_dev, found.st_ino, copy, input, true, output->frame});
}

/* Only frames that are there already can be links. How many will be written is not known yet. */
static void add_frames(file_set *files, const command *command, const char *input)
{
    output output;
    struct stat found;
    for (size_t frame = 1; output_for_frame(command, input, frame, &output) && output.frame;
         frame++) {
        bool exists = lstat(output.path, &found) == 0;
        if (exists || frame > 1)
            add_output(files, &output, input);
        if (!exists)
            return;
    }
}

static void add_input(file_set *files, const char *path, const char *name)
{
    struct stat found;
    if (stat(path, &found) == 0)
        add_file(files, (file_id){found.st_dev, found.st_ino, NULL, name, false, 0});
}

/* Those that do not change come with the first input. */
static void add_guides(file_set *files, const command *command, size_t index)
{
    char path[PATH_MAX];
    for (const guide *guide = command->guides; guide < command->guides + command->guide_count;
         guide++)
        if ((guide->changes || index == 0) &&
            guide_path(guide, command->inputs[index], index, path))
            add_input(files, path, guide->path);
}

static int compare_files(const file_id *a, const file_id *b)
{
    if (a->device != b->device)
        return a->device < b->device ? -1 : 1;
    if (a->inode != b->inode)
        return a->inode < b->inode ? -1 : 1;
    return strcmp(a->rest ? a->rest : "", b->rest ? b->rest : "");
}

static int compare_inputs_first(const void *first, const void *second)
{
    const file_id *a = first, *b = second;
    int order = compare_files(a, b);
    return order ? order : a->written - b->written;
}

static void gather(const command *command, file_set *files)
{
    bool joined = joins_inputs(command);
    for (size_t i = 0; i < command->input_count; i++) {
        const char *input = command->inputs[i];
        output output;
        if (output_for(command, input, &output) && (!joined || i == 0)) {
            add_output(files, &output, input);
            add_frames(files, command, input);
        }
        if (output.derived || joined) {
            add_input(files, input, input);
            add_guides(files, command, i);
        }
    }
}

static enum exit_status find_clash(const command *command, const file_set *files)
{
    if (files->count > 0)
        qsort(files->file, files->count, sizeof *files->file, compare_inputs_first);
    for (size_t i = 1; i < files->count; i++) {
        const file_id *a = &files->file[i - 1], *b = &files->file[i];
        if (!b->written || compare_files(a, b) != 0)
            continue;
        output output;
        output_for_frame(command, b->input, b->frame, &output);
        if (a->written && a->frame && b->frame)
            report_error(output.path, "frames %zu and %zu would both be written here", a->frame,
                         b->frame);
        else if (a->written)
            report_error(output.path, "both %s and %s would be written here%s", a->input, b->input,
                         command->in_place ? ""
                         : output.derived  ? "; {dir} in a pattern keeps folders apart"
                                           : "; give -o a folder/ or a pattern with {}");
        else
            report_error(output.path,
                         "this result would replace the input %s; if that is meant, use "
                         "--in-place",
                         a->input);
        return MISUSED;
    }
    return DONE;
}

enum exit_status check_clashes(const command *command)
{
    file_set files = {0};
    gather(command, &files);
    enum exit_status status =
        files.out_of_memory ? report_out_of_memory() : find_clash(command, &files);
    for (size_t i = 0; i < files.count; i++)
        free(files.file[i].rest);
    free(files.file);
    return status;
}
