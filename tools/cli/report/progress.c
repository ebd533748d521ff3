#include "tools/cli/report/progress.h"

#include "base/clock.h"
#include "tools/cli/report/messages.h"
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define REDRAW_SECONDS 0.1
#define BAR_WIDTH 24

/* Guarded by the lock of report_stream. */
static struct {
    bool active, on_screen;
    size_t done, total;
    const char *unit;
    double start, drawn;
} progress;

void progress_clear(void)
{
    if (progress.on_screen)
        (void)fputs("\r\033[K", report_stream);
    progress.on_screen = false;
}

void progress_begin(size_t total, const char *unit)
{
    const char *terminal = getenv("TERM");
    flockfile(report_stream);
    progress.active = isatty(STDERR_FILENO) && !(terminal && !strcmp(terminal, "dumb"));
    progress.total = total;
    progress.unit = unit;
    progress.start = progress.drawn = seconds_now();
    funlockfile(report_stream);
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
    (void)fprintf(report_stream, "\r%.*s\033[K", window.ws_col ? window.ws_col - 1 : 79, line);
    (void)fflush(report_stream);
    progress.on_screen = true;
}

void progress_step(void)
{
    flockfile(report_stream);
    progress.done++;
    double time = seconds_now();
    /* A job in the background leaves the prompt alone. */
    if (progress.active && time - progress.drawn >= REDRAW_SECONDS) {
        pid_t foreground = tcgetpgrp(STDERR_FILENO);
        progress.drawn = time;
        if (foreground <= 0 || foreground == getpgrp())
            draw_bar(time - progress.start);
    }
    funlockfile(report_stream);
}

void progress_end(void)
{
    /* Not waiting lets a signal end the program even while standard error is blocked. */
    if (ftrylockfile(report_stream) != 0)
        return;
    progress_clear();
    (void)fflush(report_stream);
    progress.active = false;
    funlockfile(report_stream);
}
