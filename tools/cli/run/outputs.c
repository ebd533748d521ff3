#include "tools/cli/run/outputs.h"

#include "tools/cli/options/options.h"
#include "tools/cli/report/messages.h"
#include "tools/cli/run/paths.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* The last dot of a file's name, or its end. A leading dot only hides it. */
static const char *extension(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot && dot != name ? dot : name + strlen(name);
}

static bool append(output *output, const char *text, size_t length)
{
    size_t used = strlen(output->path);
    if (used + length >= sizeof output->path)
        return false;
    memcpy(output->path + used, text, length);
    output->path[used + length] = '\0';
    return true;
}

static bool append_folder(output *output, const char *input)
{
    const char *name = file_name(input);
    size_t start = strlen(output->path);
    if (name == input ? !append(output, ".", 1)
                      : !append(output, input, (size_t)(name - 1 - input)))
        return false;
    /* Below another folder, "link/.." could lead anywhere. */
    char *folder = output->path + start, normal[PATH_MAX + 1];
    if (start == 0 || !strstr(folder, ".."))
        return true;
    output->escapes |= path_climbs(folder);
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

static bool append_number(output *output, const char *placeholder, size_t frame)
{
    char text[128];
    output->frame = frame;
    int width = (int)strtol(placeholder + 1, NULL, 10);
    return append(output, text, (size_t)snprintf(text, sizeof text, "%0*zu", width, frame));
}

static bool expand(output *output, const char *pattern, const char *input, size_t frame)
{
    const char *name = file_name(input), *variable = first_placeholder(pattern);
    size_t fixed = 0; /* Of the path, before the folder that holds the first {} or {dir}. */
    bool fits = true;
    for (const char *at = pattern; *at && fits;) {
        if (variable && at < variable && *at == '/')
            fixed = strlen(output->path);
        if (strncmp(at, "{}", 2) == 0) {
            fits = append(output, name, (size_t)(extension(name) - name));
            at += 2;
        } else if (strncmp(at, "{dir}", 5) == 0) {
            fits = append_folder(output, input);
            at += 5;
        } else if (frame && number_placeholder(at)) {
            fits = append_number(output, at, frame);
            at += number_placeholder(at);
        } else {
            fits = append(output, at++, 1);
        }
    }
    /* ".." can also come of a name like "...png", or of the pattern. */
    if (fits && variable && strncmp(pattern, "{dir}", 5) != 0)
        output->escapes |= path_climbs(output->path + fixed);
    return fits;
}

static bool add_file_name(output *output, const char *input, const char *format)
{
    const char *name = file_name(input);
    size_t length = strlen(output->path);
    if ((length == 0 || output->path[length - 1] != '/') && !append(output, "/", 1))
        return false;
    if (!*format)
        return append(output, name, strlen(name));
    return append(output, name, (size_t)(extension(name) - name)) && append(output, ".", 1) &&
           append(output, format, strlen(format));
}

static bool is_folder(const char *path)
{
    struct stat found;
    return path[strlen(path) - 1] == '/' ||
           (!is_standard_stream(path) && stat(path, &found) == 0 && S_ISDIR(found.st_mode));
}

static pxw_format format_of_extension(const char *path)
{
    const char *dot = extension(file_name(path));
    return *dot && !is_folder(path) ? pxw_format_from_name(dot + 1) : PXW_FORMAT_AUTO;
}

bool output_for_frame(const command *command, const char *input, size_t frame, output *output)
{
    const char *given = command->output;
    output->path[0] = '\0';
    output->format = command->save.format;
    output->derived = given && (first_placeholder(given) || is_folder(given));
    output->escapes = false;
    output->frame = 0;
    if (!given)
        return append(output, input, strlen(input));
    if (!expand(output, given, input, frame))
        return false;
    if (is_folder(given))
        return add_file_name(output, input, command->format_name);
    if (!output->format)
        output->format = format_of_extension(given);
    return true;
}

bool output_for(const command *command, const char *input, output *output)
{
    return output_for_frame(command, input, 0, output);
}

bool output_replaces(const output *output, const char *input)
{
    struct stat read, written;
    return (is_standard_stream(input) ? fstat(STDIN_FILENO, &read) : stat(input, &read)) == 0 &&
           S_ISREG(read.st_mode) && stat(output->path, &written) == 0 &&
           !is_standard_stream(output->path) && written.st_dev == read.st_dev &&
           written.st_ino == read.st_ino;
}

/* Streams have no extension to go by. */
static bool is_stream(const char *path)
{
    struct stat found;
    return is_standard_stream(path) || strncmp(path, "/dev/std", 8) == 0 ||
           strncmp(path, "/dev/fd/", 8) == 0 ||
           (stat(path, &found) == 0 && !S_ISREG(found.st_mode));
}

static void warn_if_idle(const command *command, const char *option, pxw_format format,
                         uint64_t users)
{
    if (format && !(users & PXW_FORMAT_BIT(format)) && first_given(command->given, option))
        report_warning(NULL, "%s has no effect on %s", option, pxw_format_name(format));
}

static void warn_if_misnamed(const command *command, pxw_format format)
{
    pxw_format named = format_of_extension(command->output);
    if (named && format_family(named) != format_family(format))
        report_warning(command->output, "the extension says %s, but --format %s decides",
                       pxw_format_name(named), command->format_name);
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

enum exit_status check_outputs(const command *command)
{
    const char *given = command->output;
    output output;
    if (!given || !output_for(command, "", &output))
        return DONE;
    if (output.format && !pxw_format_readable(output.format)) {
        report_error(given, "this build of pixweft has no %s; it writes %s",
                     pxw_format_name(output.format), writable_formats().text);
        return MISUSED;
    }
    if (!pxw_format_writable(output.format) &&
        (output.format || !(is_folder(given) || is_stream(given)))) {
        report_error(
            given,
            "its extension is not one of %s; change it, add --format, or end a folder with /",
            writable_formats().text);
        return MISUSED;
    }
    for (size_t i = 0; output.derived && i < command->input_count; i++)
        if (!name_is_usable(command, command->inputs[i]))
            return MISUSED;
    if (is_standard_stream(given) && isatty(STDOUT_FILENO)) {
        report_error(NULL, "-o - would write an image to the terminal; pipe or redirect it");
        return MISUSED;
    }
    warn_if_misnamed(command, output.format);
    warn_if_idle(command, "--quality", output.format,
                 PXW_FORMAT_BIT(PXW_FORMAT_JPEG) | PXW_FORMAT_BIT(PXW_FORMAT_WEBP));
    warn_if_idle(command, "--axes", output.format, PXW_FORMAT_BIT(PXW_FORMAT_NPY));
    warn_if_idle(command, "--fps", output.format, PXW_FORMAT_BIT(PXW_FORMAT_Y4M));
    return DONE;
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
