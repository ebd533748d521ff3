#include "tools/cli/run/guides.h"

#include "tools/cli/options/chain.h"
#include "tools/cli/run/inputs.h"
#include "tools/cli/run/patterns.h"
#include "tools/cli/video/reel.h"
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void guides_inspect(command *command)
{
    for (guide *guide = command->guides; guide < command->guides + command->guide_count; guide++) {
        guide->changes = (pattern_has_name(guide->path) || pattern_has_number(guide->path)) &&
                         access(guide->path, F_OK) != 0;
        guide->is_video = !is_standard_stream(guide->path) && reel_container(guide->path);
        guide->changes |= guide->is_video;
        command->varies |= guide->changes;
    }
}

static bool numbered_path(const guide *guide, const char *input, size_t number, char path[PATH_MAX])
{
    bool escapes;
    *path = '\0';
    return guide->changes && !guide->is_video
               ? pattern_expand(path, guide->path, input, &number, &escapes)
               : path_append(path, guide->path, strlen(guide->path));
}

bool guide_path(const guide *guide, const char *input, size_t index, char path[PATH_MAX])
{
    return numbered_path(guide, input, 0, path) &&
           numbered_path(guide, input, index + (access(path, F_OK) != 0), path);
}

bool output_replaces_guide(const command *command, const output *output, const char *input)
{
    char path[PATH_MAX];
    for (size_t i = 0; i < command->guide_count; i++)
        if (numbered_path(&command->guides[i], input, output->frame, path) &&
            output_replaces(output, path))
            return true;
    return false;
}

static pxw_load_params load_params(const command *command)
{
    pxw_load_params params = command->load;
    params.channels = 0;
    params.srgb = false;
    params.layout = PXW_INTERLEAVED;
    return params;
}

/* With a handle of its own, since the worker's holds the picture's metadata. */
static bool load(guide_user user, guide *guide, const char *path)
{
    pxw_load_params params = load_params(user.command);
    pxw_io *io = pxw_io_create();
    bool loaded = io ? input_load(user.context, io, path, &params, user.warn, &guide->image)
                     : report_error(path, "out of memory");
    pxw_io_destroy(io);
    /* A later frame may well have nothing to sort. */
    bool later = guide->changes && pattern_has_number(guide->path) && user.index > 0;
    listener listener = {name_of_input(path), report_warning};
    pxw_front_end front_end = front_end_for(&listener);
    if (loaded && !later)
        pxw_warn_of_image(&front_end, &(pxw_value){guide->option, .image = &guide->image});
    return loaded;
}

bool guides_load(guide_user user, command *command)
{
    for (guide *guide = command->guides; guide < command->guides + command->guide_count; guide++)
        if (!guide->changes && !load(user, guide, guide->path))
            return false;
    return true;
}

static void unload(guide_user user, guide *guide)
{
    pxw_image_free(user.context, &guide->image);
    free(guide->loaded);
    guide->loaded = NULL;
    reel_close(guide->reel);
    guide->reel = NULL;
}

static bool renew(guide_user user, guide *guide)
{
    pxw_load_params params = load_params(user.command);
    if (guide->is_video)
        return reel_turn_to(&guide->reel, user.context, guide->path, &params, user.index,
                            &guide->image);
    char path[PATH_MAX];
    if (!guide_path(guide, user.input, user.index, path))
        return report_error(user.name, "the path for its %s is too long", guide->option->name);
    if (guide->loaded && strcmp(guide->loaded, path) == 0)
        return true;
    unload(user, guide);
    if (!load(user, guide, path))
        return false;
    guide->loaded = strdup(path); /* Without it, the file is only read again. */
    return true;
}

bool guides_load_own(guide_user user, guide **own)
{
    const command *command = user.command;
    if (!*own && command->guide_count > 0) {
        *own = malloc(command->guide_count * sizeof(guide));
        if (!*own)
            return report_error(user.name, "out of memory");
        memcpy(*own, command->guides, command->guide_count * sizeof(guide));
    }
    for (size_t i = 0; i < command->guide_count; i++)
        if ((*own)[i].changes && !renew(user, &(*own)[i]))
            return false;
    return true;
}

void guides_free_own(guide_user user, guide **own)
{
    for (size_t i = 0; *own && i < user.command->guide_count; i++)
        if ((*own)[i].changes)
            unload(user, &(*own)[i]);
    free(*own);
    *own = NULL;
}
