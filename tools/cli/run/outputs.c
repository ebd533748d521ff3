#include "tools/cli/run/outputs.h"

#include "tools/cli/options/options.h"
#include "tools/cli/report/messages.h"
#include "tools/cli/run/patterns.h"
#include "tools/cli/video/footage.h"
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool add_file_name(char path[PATH_MAX], const char *input, const char *format)
{
    const char *name = file_name(input);
    size_t length = strlen(path);
    if ((length == 0 || path[length - 1] != '/') && !path_append(path, "/", 1))
        return false;
    if (!*format)
        return path_append(path, name, strlen(name));
    return path_append(path, name, (size_t)(extension(name) - name)) && path_append(path, ".", 1) &&
           path_append(path, format, strlen(format));
}

static bool is_folder(const char *path)
{
    struct stat found;
    return path[strlen(path) - 1] == '/' ||
           (!is_standard_stream(path) && stat(path, &found) == 0 && S_ISDIR(found.st_mode));
}

static const char *named_format(const char *path)
{
    const char *dot = extension(file_name(path));
    return *dot && !is_folder(path) ? dot + 1 : "";
}

bool output_for_frame(const command *command, const char *input, size_t frame, output *output)
{
    const char *given = command->output;
    const char *format =
        *command->format_name || !given ? command->format_name : named_format(given);
    output->path[0] = '\0';
    output->container = container_named(format);
    output->format = output->container ? PXW_FORMAT_AUTO : pxw_format_from_name(format);
    output->fps = command->save.fps;
    output->aspect = (pxw_ratio){0};
    output->derived = given && (pattern_has_name(given) || is_folder(given));
    output->escapes = false;
    output->frame = given && pattern_has_number(given) ? frame : 0;
    if (!given)
        return path_append(output->path, input, strlen(input));
    return pattern_expand(output->path, given, input, frame ? &frame : NULL, &output->escapes) &&
           (!is_folder(given) || add_file_name(output->path, input, command->format_name));
}

bool output_for(const command *command, const char *input, output *output)
{
    return output_for_frame(command, input, 0, output);
}

bool output_joins_frames(const output *output)
{
    return (output->format == PXW_FORMAT_TIFF || output->format == PXW_FORMAT_WEBP) &&
           !output->frame && !is_stream(output->path);
}

bool joins_inputs(const command *command)
{
    output output;
    return command->place_count > 1 && command->output && output_for(command, "", &output) &&
           !output.derived &&
           (output.container || output.format == PXW_FORMAT_Y4M ||
            (output.format == PXW_FORMAT_WEBP && !pattern_has_number(command->output) &&
             output_joins_frames(&output)));
}

bool output_replaces(const output *output, const char *input)
{
    struct stat read, written;
    return (is_standard_stream(input) ? fstat(STDIN_FILENO, &read) : stat(input, &read)) == 0 &&
           S_ISREG(read.st_mode) && stat(output->path, &written) == 0 &&
           !is_standard_stream(output->path) && written.st_dev == read.st_dev &&
           written.st_ino == read.st_ino;
}

static bool is_cut_video(const container *container, const char *path)
{
    int file = container && container->is_cut ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0)
        return false;
    bool cut = container->is_cut(file);
    (void)close(file);
    return cut;
}

/* `io` holds what pxw_file_is_cut() has said of it. */
static bool is_foreign(pxw_io *io, const output *output)
{
    if (container_refused(io))
        return output->format != PXW_FORMAT_AUTO;
    if (*pxw_io_error(io))
        return true;
    pxw_load_params params;
    pxw_load_params_init(&params, sizeof params);
    params.formats = PXW_FORMATS_ALL;
    pxw_image shape;
    pxw_format wanted = output->container ? PXW_FORMAT_GIF : output->format;
    return wanted && !is_stream(output->path) &&
           pxw_open(io, output->path, &params, &shape) == PXW_OK &&
           format_family(pxw_input_format(io)) != format_family(wanted);
}

bool output_is_there(const output *output)
{
    if (access(output->path, F_OK) != 0)
        return false;
    pxw_io *io = pxw_io_create();
    bool whole = io && !pxw_file_is_cut(io, output->path) &&
                 !is_cut_video(container_refused(io), output->path);
    if (whole && is_foreign(io, output))
        report_warning(output->path, "it is no result of this format, but --skip-existing leaves "
                                     "it; remove it to have one made");
    pxw_io_destroy(io);
    return whole;
}

bool output_holds(const output *output, pxw_format of_input, const pxw_image *shape)
{
    pxw_format format = output->format ? output->format : of_input;
    int32_t most = pxw_format_max_side(format);
    if (output->container)
        return container_holds(output->container, output->path, shape->width, shape->height);
    return !most || (shape->width <= most && shape->height <= most) ||
           report_error(output->path, "%dx%d is past %s's limit of %d pixels a side", shape->width,
                        shape->height, pxw_format_name(format), most);
}

bool is_stream(const char *path)
{
    struct stat found;
    return is_standard_stream(path) || strncmp(path, "/dev/std", 8) == 0 ||
           strncmp(path, "/dev/fd/", 8) == 0 ||
           (stat(path, &found) == 0 && !S_ISREG(found.st_mode));
}

static void warn_if_idle(const command *command, const char *option, const output *output,
                         bool used)
{
    if ((output->format || output->container) && !used && first_given(command->given, option))
        report_warning(NULL, "%s has no effect on %s", option,
                       output->container ? output->container->name
                                         : pxw_format_name(output->format));
}

static void warn_if_misnamed(const command *command, const output *output)
{
    const char *name = named_format(command->output);
    const container *container = container_named(name);
    pxw_format format = pxw_format_from_name(name);
    if (container ? container != output->container
                  : format && format_family(format) != format_family(output->format))
        report_warning(command->output, "the extension says %s, but --format %s decides",
                       container ? container->name : pxw_format_name(format), command->format_name);
}

/* A stream has no extension to go by. */
static bool format_is_usable(const char *given, const output *output)
{
    if (output->format && !pxw_format_readable(output->format))
        return report_error(given, "this build of pixweft has no %s; it writes %s",
                            pxw_format_name(output->format), writable_formats().text);
    bool usable = output->container ? output->container->muxer != NULL
                  : output->format  ? pxw_format_writable(output->format)
                                    : is_folder(given) || is_stream(given);
    return usable ||
           report_error(
               given,
               "its extension is not one of %s; change it, add --format, or end a folder with /",
               writable_formats().text);
}

static bool name_is_usable(const command *command, const char *input)
{
    output output;
    if (is_standard_stream(input))
        return report_error(command->output,
                            "standard input has no name for a folder or a pattern; give -o a file");
    if (output_for(command, input, &output) && output.escapes)
        return report_error(input,
                            "its result would leave the folder that -o %s names, by way of ..; "
                            "name the input from a folder above it",
                            command->output);
    return true;
}

bool output_takes_codec(const command *command, const output *output)
{
    const container *container = output->container;
    const char *codec = command_video_codec(command);
    if (!container || !codec || (container->codecs && has_word(container->codecs, codec)))
        return true;
    return report_error(output->path, "--video-codec %s does not fit %s, which holds: %s", codec,
                        container->name, container->codecs ? container->codecs : "only its own");
}

enum exit_status check_outputs(const command *command)
{
    const char *given = command->output;
    output output;
    if (!given || !output_for(command, "", &output))
        return DONE;
    if (!format_is_usable(given, &output) || !output_takes_codec(command, &output))
        return MISUSED;
    for (size_t i = 0; output.derived && i < command->input_count; i++)
        if (!name_is_usable(command, command->inputs[i]))
            return MISUSED;
    if (is_standard_stream(given) && isatty(STDOUT_FILENO)) {
        report_error(NULL, "-o - would write an image to the terminal; pipe or redirect it");
        return MISUSED;
    }
    pxw_format format = output.format;
    warn_if_misnamed(command, &output);
    warn_if_idle(command, "--quality", &output,
                 output.container || format == PXW_FORMAT_JPEG || format == PXW_FORMAT_WEBP);
    warn_if_idle(command, "--video-codec", &output, output.container);
    warn_if_idle(command, "--loop", &output,
                 output.container == container_named("gif") || format == PXW_FORMAT_WEBP);
    warn_if_idle(command, "--axes", &output, format == PXW_FORMAT_NPY);
    warn_if_idle(command, "--fps", &output,
                 output.container || format == PXW_FORMAT_Y4M || format == PXW_FORMAT_WEBP);
    return DONE;
}

bool refuse_format(const char *input, const char *format)
{
    return report_error(input, "%s is not written; choose another format with -o or --format",
                        format);
}

bool output_make_folders(const output *output)
{
    char path[PATH_MAX];
    memcpy(path, output->path, strlen(output->path) + 1);
    bool wanted = output->derived || output->frame;
    for (char *slash = path; wanted && (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        if (access(path, F_OK) != 0 && mkdir(path, 0777) != 0 && errno != EEXIST)
            return report_error(path, "cannot make the folder: %s", strerror(errno));
    }
    return true;
}
