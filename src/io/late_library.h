/* A library that is loaded when it is first needed, because loading it would slow every start. */
#ifndef PIXWEFT_IO_LATE_LIBRARY_H
#define PIXWEFT_IO_LATE_LIBRARY_H

#include "base/fault.h"

/* These turn one list of functions into a struct of pointers, and into its `symbols`. */
#define LATE_POINTER(name) __typeof__(name) *name; // NOLINT(bugprone-macro-parentheses)
#define LATE_SYMBOL(name) #name,

typedef struct late_library {
    const char *soname;
    const char *const *symbols; /* Ends with NULL. */
    void *pointers;             /* Receives a function for each symbol. */
    void (*start)(void);        /* Optional; runs once, after loading. */
    bool loaded;
} late_library;

/* Any thread may call it, any number of times. The library stays until the process ends. */
pxw_status late_library_load(late_library *library, fault *fault);

#endif
