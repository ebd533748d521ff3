/* Prints names, which may hold any bytes, so that they stay text. */
#ifndef PIXWEFT_CLI_TEXT_H
#define PIXWEFT_CLI_TEXT_H

#include <stdio.h>

/* Shows control characters and bytes that are not UTF-8 as \xNN. */
void put_for_terminal(FILE *out, const char *text);

/* With its quotes. A byte that is not UTF-8 becomes U+FFFD. */
void put_json_string(FILE *out, const char *text);

#endif
