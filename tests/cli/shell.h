/* Runs the built command as a user would: from Bash, in a fresh folder that holds
 *
 *     ramp.pgm    3x2 gray: 50 10 30 / 60 40 20
 *     rgb.ppm     2x1: (100, 100, 100) and (10, 20, 30)
 *     scene.png   a picture from images/
 *
 * A script stops at its first failing command, and has these functions:
 *
 *     is WANTED GOT                   compares two strings
 *     tail_bytes N FILE               prints the last N bytes as numbers
 *     fails STATUS WORDS COMMAND...   wants that status, and WORDS on standard error
 *     silent COMMAND...               wants success, and nothing on standard error
 *     wait_for GLOB                   waits until a file matches */
#ifndef PIXWEFT_TESTS_CLI_SHELL_H
#define PIXWEFT_TESTS_CLI_SHELL_H

#include <criterion/criterion.h>

/* Fails the test, with the script's output, unless it succeeds. */
void shell(const char *script);

/* The same with standard output and error on a terminal. Returns what that was sent. */
const char *shell_on_terminal(const char *script);

#endif
