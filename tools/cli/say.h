/* Messages on standard error, from any thread. */
#ifndef PIXWEFT_CLI_SAY_H
#define PIXWEFT_CLI_SAY_H

#include "tools/cli/command.h"

void say_begin(void);

/* Hides warnings. */
void say_less(void);

/* `file` may be NULL. */
void say(const char *file, const char *format, ...) __attribute__((format(printf, 2, 3)));
void warn(const char *file, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Returns FAILED. */
enum exit_status say_out_of_memory(void);

/* Passes on the handle's warnings, or its error. Returns whether `status` is PXW_OK. */
bool say_outcome(const char *file, const pxw_io *io, pxw_status status);

/* Says why, if it fails. */
bool flush_standard_output(void);

void say_plan(const char *file, const char *explanation);

/* A list of valid words, for a message. */
typedef struct choices {
    char text[512];
    size_t length;
} choices;

/* Leaves out an empty word. */
void choices_add(choices *choices, const char *word);

choices writable_formats(void);

#endif
