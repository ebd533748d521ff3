/* An output that appears whole or not at all: written under another name, then renamed. */
#ifndef PIXWEFT_IO_REPLACE_H
#define PIXWEFT_IO_REPLACE_H

#include "base/fault.h"
#include "io/warnings.h"
#include <limits.h>
#include <pthread.h>
#include <stdio.h>

typedef struct replacement {
    FILE *stream; /* NULL between files. */
    char target[PATH_MAX];
    bool durable, wants_backup; /* May be set until the file ends. */
    const char *loss;           /* Why it wants a backup that was not asked for; else NULL. */
    char backup[PATH_MAX];      /* Empty unless the last file left one. */
    pthread_mutex_t lock;       /* Guards the rest, for replacement_abandon(). */
    char temporary[PATH_MAX];   /* Empty unless such a file exists. */
    bool abandoned;
} replacement;

pxw_status replacement_begin(replacement *file, const char *path, fault *fault, warnings *warnings);

/* Reports nothing unless `keep` is set. Does nothing between files. */
pxw_status replacement_end(replacement *file, bool keep, fault *fault);

void replacement_abandon(replacement *file);

#endif
