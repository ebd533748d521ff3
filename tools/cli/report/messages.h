/* Messages on standard error, from any thread. */
#ifndef PIXWEFT_CLI_MESSAGES_H
#define PIXWEFT_CLI_MESSAGES_H

#include "tools/cli/options/command.h"

#define PRINTF_LIKE __attribute__((format(printf, 2, 3)))

void report_begin(void);

/* Hides warnings. */
void report_quietly(void);

/* `file` may be NULL. An error returns false, for its caller to return. */
bool report_error(const char *file, const char *format, ...) PRINTF_LIKE;
void report_warning(const char *file, const char *format, ...) PRINTF_LIKE;
void report_hint(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Leaves out one that was given before, with any file and any numbers. */
void report_warning_once(const char *file, const char *format, ...) PRINTF_LIKE;

/* Either of those two. */
typedef void warner(const char *file, const char *format, ...) PRINTF_LIKE;

/* Returns FAILED. */
enum exit_status report_out_of_memory(void);

/* Passes on the handle's warnings, or its error. Returns whether `status` is PXW_OK. */
bool report_io(const char *file, const pxw_io *io, pxw_status status, warner *warn);

/* Says why, if it fails. */
bool flush_standard_output(void);

void report_plan(const char *file, const char *explanation);

/* A list of valid arguments, for a message. */
typedef struct name_list {
    char text[512];
    size_t length;
} name_list;

/* Leaves out an empty word. */
void name_list_add(name_list *names, const char *word);

name_list writable_formats(void);
name_list read_only_formats(void);

#endif
