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
#define FULL_BAR "########################"
#define BAR_WIDTH ((int)sizeof FULL_BAR - 1)

/* Guarded by the lock of stderr. */
static struct {
    bool active, on_screen;
    size_t done, total;
    const char *unit;
    double start, drawn;
} progress;

void progress_clear(void)
{
    if (progress.on_screen)
        (void)fputs("\r\033[K", stderr);
    progress.on_screen = false;
}

void progress_begin(size_t total, const char *unit)
{
    const char *terminal = getenv("TERM");
    flockfile(stderr);
    progress.active = isatty(STDERR_FILENO) && !(terminal && !strcmp(terminal, "dumb"));
    progress.done = 0;
    progress.total = total;
    progress.unit = unit;
    progress.start = progress.drawn = seconds_now();
    funlockfile(stderr);
}

static void draw(const char *line)
{
    /* A line that wraps could not be drawn over. */
    struct winsize window = {0};
    (void)ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    (void)fprintf(stderr, "\r%.*s\033[K", window.ws_col ? window.ws_col - 1 : 79, line);
    (void)fflush(stderr);
    progress.on_screen = true;
}

static void draw_count(double seconds)
{
    char line[160];
    double rate = (double)progress.done / seconds;
    /* A video's packets only promise so many frames. */
    if (progress.total >= progress.done) {
        int filled = (int)(BAR_WIDTH * progress.done / progress.total);
        long left = (long)((double)(progress.total - progress.done) / rate + 0.5);
        (void)snprintf(line, sizeof line, "%zu/%zu %s  %.1f/s  %ld:%02ld left  [%-*.*s]",
                       progress.done, progress.total, progress.unit, rate, left / 60, left % 60,
                       BAR_WIDTH, filled, FULL_BAR);
    } else {
        (void)snprintf(line, sizeof line, "%zu %s  %.1f/s", progress.done, progress.unit, rate);
    }
    draw(line);
}

static bool drawing_is_due(void)
{
    double time = seconds_now();
    if (!progress.active || time - progress.drawn < REDRAW_SECONDS)
        return false;
    progress.drawn = time;
    /* A job in the background leaves the prompt alone. */
    pid_t foreground = tcgetpgrp(STDERR_FILENO);
    return foreground <= 0 || foreground == getpgrp();
}

void progress_step(void)
{
    flockfile(stderr);
    progress.done++;
    if (progress.unit && drawing_is_due())
        draw_count(progress.drawn - progress.start);
    funlockfile(stderr);
}

bool progress_share(void *doing, double done)
{
    flockfile(stderr);
    if (drawing_is_due()) {
        char line[160];
        (void)snprintf(line, sizeof line, "%s %3d%%  [%-*.*s]", (const char *)doing,
                       (int)(100 * done), BAR_WIDTH, (int)(BAR_WIDTH * done), FULL_BAR);
        draw(line);
    }
    funlockfile(stderr);
    return true;
}

void progress_end(void)
{
    /* Not waiting lets a signal end the program even while standard error is blocked. */
    if (ftrylockfile(stderr) != 0)
        return;
    progress_clear();
    (void)fflush(stderr);
    progress.active = false;
    funlockfile(stderr);
}
