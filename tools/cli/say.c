#include "tools/cli/say.h"

#include "tools/cli/progress.h"
#include "tools/cli/text.h"
#include <errno.h>
#include <stdarg.h>
#include <string.h>

static bool quiet;

/* The libraries name their parameters; a user knows them as options. */
static const struct {
    const char *parameter, *option;
} options[] = {{"max_pixels", "--max-pixels"}, {"input_axes", "--input-axes"}};

void say_begin(void)
{
    /* Whole lines, so that jobs which share a log do not cut into each other's. */
    static char buffer[BUFSIZ];
    (void)setvbuf(stderr, buffer, _IOLBF, sizeof buffer);
}

void say_less(void)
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

void say(const char *file, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    put_message("", file, format, arguments);
    va_end(arguments);
}

void warn(const char *file, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!quiet)
        put_message("warning: ", file, format, arguments);
    va_end(arguments);
}

enum exit_status say_out_of_memory(void)
{
    say(NULL, "out of memory");
    return FAILED;
}

bool say_outcome(const char *file, const pxw_io *io, pxw_status status)
{
    if (status == PXW_OK) {
        for (size_t i = 0; pxw_io_warning(io, i); i++)
            warn(file, "%s", pxw_io_warning(io, i));
        return true;
    }
    const char *error = pxw_io_error(io);
    for (size_t i = 0; i < sizeof options / sizeof *options; i++) {
        const char *at = strstr(error, options[i].parameter);
        if (at) {
            say(file, "%.*s%s%s", (int)(at - error), error, options[i].option,
                at + strlen(options[i].parameter));
            return false;
        }
    }
    say(file, "%s", error);
    return false;
}

bool flush_standard_output(void)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return true;
    say("standard output", "cannot write: %s", strerror(errno));
    return false;
}

void say_plan(const char *file, const char *explanation)
{
    flockfile(stderr);
    put_start("", file);
    (void)fputs(explanation, stderr);
    funlockfile(stderr);
}

void choices_add(choices *choices, const char *word)
{
    if (*word && choices->length < sizeof choices->text)
        choices->length += (size_t)snprintf(choices->text + choices->length,
                                            sizeof choices->text - choices->length, "%s%s",
                                            choices->length ? ", " : "", word);
}

choices writable_formats(void)
{
    choices names = {0};
    for (pxw_format format = PXW_FORMAT_PNG; pxw_format_name(format); format++)
        choices_add(&names, pxw_format_writable(format) ? pxw_format_name(format) : "");
    return names;
}
