#include "tools/cli/say.h"

#include "tools/cli/text.h"
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#define REDRAW_SECONDS 0.1
#define BAR_WIDTH 24

static bool quiet;

/* Guarded by the lock of stderr. */
static struct {
    bool active, on_screen;
    size_t done, total;
    const char *unit;
    double start, drawn;
} progress;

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

static void clear_bar(void)
{
    if (progress.on_screen)
        (void)fputs("\r\033[K", stderr);
    progress.on_screen = false;
}

static void put_start(const char *kind, const char *file)
{
    clear_bar();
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

void say_plan(const char *file, const char *explanation)
{
    flockfile(stderr);
    put_start("", file);
    (void)fputs(explanation, stderr);
    funlockfile(stderr);
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

void progress_begin(size_t total, const char *unit)
{
    const char *terminal = getenv("TERM");
    flockfile(stderr);
    progress.active = !quiet && isatty(STDERR_FILENO) && !(terminal && !strcmp(terminal, "dumb"));
    progress.total = total;
    progress.unit = unit;
    progress.start = progress.drawn = now();
    funlockfile(stderr);
}

static void draw_bar(double seconds)
{
    char line[160];
    double rate = (double)progress.done / seconds;
    if (progress.total) {
        int filled = (int)(BAR_WIDTH * progress.done / progress.total);
        long left = (long)((double)(progress.total - progress.done) / rate + 0.5);
        (void)snprintf(line, sizeof line, "%zu/%zu %s  %.1f/s  %ld:%02ld left  [%-*.*s]",
                       progress.done, progress.total, progress.unit, rate, left / 60, left % 60,
                       BAR_WIDTH, filled, "########################");
    } else {
        (void)snprintf(line, sizeof line, "%zu %s  %.1f/s", progress.done, progress.unit, rate);
    }
    /* A line that wraps could not be drawn over. */
    struct winsize window = {0};
    (void)ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    (void)fprintf(stderr, "\r%.*s\033[K", window.ws_col ? window.ws_col - 1 : 79, line);
    (void)fflush(stderr);
    progress.on_screen = true;
}

void progress_step(void)
{
    flockfile(stderr);
    progress.done++;
    double time = now();
    /* A job in the background leaves the prompt alone. */
    if (progress.active && time - progress.drawn >= REDRAW_SECONDS) {
        pid_t foreground = tcgetpgrp(STDERR_FILENO);
        progress.drawn = time;
        if (foreground <= 0 || foreground == getpgrp())
            draw_bar(time - progress.start);
    }
    funlockfile(stderr);
}

void progress_end(void)
{
    /* Not waiting lets a signal end the program even while standard error is blocked. */
    if (ftrylockfile(stderr) != 0)
        return;
    clear_bar();
    (void)fflush(stderr);
    progress.active = false;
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
