#include "tools/cli/report/messages.h"

#include "tools/cli/report/progress.h"
#include "tools/cli/report/text.h"
#include "tools/cli/video/containers.h"
#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <string.h>

static bool quiet;

/* The libraries name their parameters; a user knows them as options. */
static const struct {
    const char *parameter, *option;
} options[] = {{"max_pixels", "--max-pixels"}, {"input_axes", "--input-axes"}};

void report_begin(void)
{
    /* Whole lines, so that jobs which share a log do not cut into each other's. */
    static char buffer[BUFSIZ];
    (void)setvbuf(stderr, buffer, _IOLBF, sizeof buffer);
}

void report_quietly(void)
{
    quiet = true;
}

static void put_start(const char *kind, const char *file)
{
    progress_clear();
    (void)fprintf(stderr, "pixweft: %s", kind);
    if (file) {
        put_for_terminal(stderr, file);
        (void)fputs(": ", stderr);
    }
}

__attribute__((format(printf, 3, 0))) static void put_message(const char *kind, const char *file,
                                                              const char *format, va_list arguments)
{
    char text[BUFSIZ];
    (void)vsnprintf(text, sizeof text, format, arguments);
    flockfile(stderr);
    put_start(kind, file);
    put_for_terminal(stderr, text);
    (void)fputc('\n', stderr);
    funlockfile(stderr);
}

bool report_error(const char *file, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    put_message("", file, format, arguments);
    va_end(arguments);
    return false;
}

void report_warning(const char *file, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!quiet)
        put_message("warning: ", file, format, arguments);
    va_end(arguments);
}

void report_hint(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    put_message("hint: ", NULL, format, arguments);
    va_end(arguments);
}

/* Whether this is the first time, going by a hash of the text without its digits. */
static bool is_new(const char *text)
{
    static uint64_t seen[64];
    uint64_t hash = 1;
    for (; *text; text++)
        hash = isdigit((unsigned char)*text) ? hash : hash * 131 + (unsigned char)*text;
    size_t at = 0;
    flockfile(stderr);
    while (at + 1 < sizeof seen / sizeof *seen && seen[at] && seen[at] != hash)
        at++;
    bool known = seen[at] == hash;
    seen[at] = hash;
    funlockfile(stderr);
    return !known;
}

void report_warning_once(const char *file, const char *format, ...)
{
    char text[BUFSIZ];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (is_new(text))
        report_warning(file, "%s", text);
}

enum exit_status report_out_of_memory(void)
{
    report_error(NULL, "out of memory");
    return FAILED;
}

bool report_io(const char *file, const pxw_io *io, pxw_status status, warner *warn)
{
    if (status == PXW_OK) {
        for (size_t i = 0; pxw_io_warning(io, i); i++)
            warn(file, "%s", pxw_io_warning(io, i));
        return true;
    }
    const char *error = pxw_io_error(io);
    for (size_t i = 0; i < sizeof options / sizeof *options; i++) {
        const char *at = strstr(error, options[i].parameter);
        if (at)
            return report_error(file, "%.*s%s%s", (int)(at - error), error, options[i].option,
                                at + strlen(options[i].parameter));
    }
    return report_error(file, "%s", error);
}

bool flush_standard_output(void)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return true;
    return report_error("standard output", "cannot write: %s", strerror(errno));
}

void report_plan(const char *file, const char *explanation)
{
    flockfile(stderr);
    put_start("", file);
    (void)fputs(explanation, stderr);
    funlockfile(stderr);
}

void name_list_add(name_list *names, const char *word)
{
    if (*word && names->length < sizeof names->text)
        names->length +=
            (size_t)snprintf(names->text + names->length, sizeof names->text - names->length,
                             "%s%s", names->length ? ", " : "", word);
}

name_list writable_formats(void)
{
    name_list names = {0};
    for (pxw_format format = PXW_FORMAT_PNG; pxw_format_name(format); format++)
        name_list_add(&names, pxw_format_writable(format) ? pxw_format_name(format) : "");
    for (const container *container = containers; container->name; container++)
        name_list_add(&names, container->muxer ? container->name : "");
    return names;
}

name_list read_only_formats(void)
{
    name_list names = {0};
    for (pxw_format format = PXW_FORMAT_PNG; pxw_format_name(format); format++)
        if (pxw_format_readable(format) && !pxw_format_writable(format) &&
            !container_named(pxw_format_name(format)))
            name_list_add(&names, pxw_format_name(format));
    for (const container *container = containers; container->name; container++)
        name_list_add(&names, container->muxer ? "" : container->name);
    return names;
}
