#include "tools/cli/run/outputs.h"

#include "tools/cli/options/options.h"
#include "tools/cli/report/messages.h"
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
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

static bool expand(output *output, const char *pattern, const char *input)
{
    const char *name = file_name(input);
    bool fits = true;
    while (*pattern && fits) {
        if (strncmp(pattern, "{}", 2) == 0) {
            fits = append(output, name, (size_t)(extension(name) - name));
            pattern += 2;
        } else if (strncmp(pattern, "{dir}", 5) == 0) {
            fits = name == input ? append(output, ".", 1)
                                 : append(output, input, (size_t)(name - 1 - input));
            pattern += 5;
        } else {
            fits = append(output, pattern++, 1);
        }
    }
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

static bool is_pattern(const char *path)
{
    return strstr(path, "{}") || strstr(path, "{dir}");
}

static bool is_folder(const char *path)
{
    struct stat found;
    return path[strlen(path) - 1] == '/' ||
           (!is_standard_stream(path) && stat(path, &found) == 0 && S_ISDIR(found.st_mode));
}

bool output_for(const command *command, const char *input, output *output)
{
    const char *given = command->output;
    output->path[0] = '\0';
    output->format = command->save.format;
    output->derived = given && (is_pattern(given) || is_folder(given));
    if (!given)
        return append(output, input, strlen(input));
    if (!expand(output, given, input))
        return false;
    if (is_folder(given))
        return add_file_name(output, input, command->format_name);
    const char *dot = extension(file_name(given));
    if (!output->format && *dot)
        output->format = pxw_format_from_name(dot + 1);
    return true;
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
                         pxw_format needed)
{
    if (format && format != needed && first_given(command->given, option))
        report_warning(NULL, "%s has no effect on %s", option, pxw_format_name(format));
}

enum exit_status check_outputs(const command *command)
{
    const char *given = command->output;
    output output;
    if (!given || !output_for(command, "", &output))
        return DONE;
    if (!pxw_format_writable(output.format) &&
        (output.format || !(is_folder(given) || is_stream(given)))) {
        report_error(
            given,
            "its extension is not one of %s; change it, add --format, or end a folder with /",
            writable_formats().text);
        return MISUSED;
    }
    for (size_t i = 0; output.derived && i < command->input_count; i++) {
        if (is_standard_stream(command->inputs[i])) {
            report_error(given,
                         "standard input has no name for a folder or a pattern; give -o a file");
            return MISUSED;
        }
    }
    if (is_standard_stream(given) && isatty(STDOUT_FILENO)) {
        report_error(NULL, "-o - would write an image to the terminal; pipe or redirect it");
        return MISUSED;
    }
    warn_if_idle(command, "--quality", output.format, PXW_FORMAT_JPEG);
    warn_if_idle(command, "--axes", output.format, PXW_FORMAT_NPY);
    return DONE;
}

bool output_make_folders(const output *output)
{
    char path[PATH_MAX];
    memcpy(path, output->path, strlen(output->path) + 1);
    for (char *slash = path; output->derived && (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        if (access(path, F_OK) != 0 && mkdir(path, ACCESSPERMS) != 0 && errno != EEXIST)
            return report_error(path, "cannot make the folder: %s", strerror(errno));
    }
    return true;
}
