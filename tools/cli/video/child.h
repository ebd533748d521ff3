/* Runs ffmpeg and ffprobe. Files reach them as descriptors, so no name is ever an argument. */
#ifndef PIXWEFT_CLI_CHILD_H
#define PIXWEFT_CLI_CHILD_H

#include "tools/cli/report/messages.h"
#include <sys/types.h>

/* The child's numbers for the file that it reads, and for one that it writes beside its standard
 * output. */
#define CHILD_INPUT "file:/dev/fd/3"
#define CHILD_OUTPUT "4"

/* A program and its arguments, parted by spaces. No shell sees them. */
typedef struct arguments {
    char text[16384];
    size_t length;
} arguments;

void arguments_add(arguments *arguments, const char *format, ...) PRINTF_LIKE;

/* Descriptors, or 0 for none. They stay the caller's. */
typedef struct child_files {
    int standard_input, standard_output, input, output;
} child_files;

typedef struct child {
    const char *name; /* Of the file, for messages. */
    char program[16];
    const char *encoder; /* The one whose options it was given, or NULL. */
    pid_t process;       /* 0 unless it runs. */
    int log;
    struct child *next;
} child;

/* A larger pipe means fewer switches between the programs. Anything else refuses, harmlessly. */
void widen_pipe(int descriptor);

/* Gives our end as a stream, and the child's in `other`. Says what is wrong itself. */
FILE *child_pipe(const char *name, const char *mode, int *other);

/* Says what is wrong itself. */
bool child_start(child *child, const char *name, arguments *arguments, child_files files);

/* Starts one that may read `input`, and gives what it prints. Says what is wrong itself. */
FILE *child_listing(child *child, const char *name, arguments *arguments, int input);

/* Waits for it, and passes on its reason if it failed. ffmpeg can fail with status 0, so a message
 * that matches `bad_sign` counts too, unless that is NULL. Any other goes to `warn`, likewise. */
bool child_finish(child *child, const char *bad_sign, warner *warn);

/* Ends it in silence, if it runs. */
void child_kill(child *child);

/* For a program that is about to exit: ends them all, and lets no other start or finish. */
void children_abandon(void);

#endif
