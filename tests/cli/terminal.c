/* What happens on a terminal, and only there. */
#include "tests/cli/shell.h"
#include <string.h>

/* The first input is slow, so that the bar has time to appear. */
#define SLOW_BATCH "TERM=xterm pixweft sort --threads 1 <(sleep 1; cat rgb.ppm) ramp.pgm -o out/"

Test(terminal, shows_progress_and_clears_it)
{
    const char *shown = shell_on_terminal(SLOW_BATCH);
    cr_expect(strstr(shown, "1/2 files") && strstr(shown, "/s ") && strstr(shown, " left"), "%s",
              shown);
    cr_expect_str_eq(strrchr(shown, '\r'), "\r\033[K");
}

Test(terminal, shows_frames_and_the_time_left)
{
    const char *shown = shell_on_terminal(
        "cp ramp.pgm 1.pgm; cp ramp.pgm 3.pgm; mkfifo 2.pgm; { sleep 1; cat ramp.pgm; } >2.pgm &\n"
        "TERM=xterm pixweft sort --threads 1 --frames 3 --key-image %d.pgm ramp.pgm -o x.y4m");
    cr_expect(strstr(shown, "2/3 frames") && strstr(shown, " left"), "%s", shown);
}

Test(terminal, is_the_only_place_for_progress)
{
    cr_expect_str_empty(shell_on_terminal(SLOW_BATCH " --quiet"));
    cr_expect_str_empty(shell_on_terminal(SLOW_BATCH " 2>&1 | cat"));
}

Test(terminal, is_not_sent_an_image)
{
    cr_expect_str_empty(shell_on_terminal("fails 2 terminal pixweft sort scene.png -o -"));
}

/* Its second half is slow to come. */
#define SLOW_PICTURE                                                                               \
    "half() { head -c 8388608 /dev/zero; }\n"                                                      \
    "{ echo P5 4096 4096 255; half; sleep 1; half; } | TERM=xterm pixweft sort -o x.pgm "

Test(terminal, shows_progress_within_one_very_large_picture)
{
    const char *scripts[] = {SLOW_PICTURE "-", SLOW_PICTURE "/dev/stdin"};
    for (int i = 0; i < 2; i++) {
        const char *shown = shell_on_terminal(scripts[i]);
        cr_expect(strstr(shown, "reading  50%  [############ "), "%s", shown);
        cr_expect_str_eq(strrchr(shown, '\r'), "\r\033[K");
    }
    cr_expect_str_empty(shell_on_terminal(SLOW_PICTURE "- --quiet"));
}
