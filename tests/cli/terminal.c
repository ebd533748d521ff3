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

Test(terminal, is_the_only_place_for_progress)
{
    cr_expect_str_empty(shell_on_terminal(SLOW_BATCH " --quiet"));
    cr_expect_str_empty(shell_on_terminal(SLOW_BATCH " 2>&1 | cat"));
}

Test(terminal, is_not_sent_an_image)
{
    cr_expect_str_empty(shell_on_terminal("fails 2 terminal pixweft sort scene.png -o -"));
}
