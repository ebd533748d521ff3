/* Seeded work at the sizes that reach every path of the CPU back end, each reduced to a digest.
 * It needs no test framework, so that it also runs on an emulated processor. */
#ifndef PIXWEFT_TESTS_CPU_EXERCISES_H
#define PIXWEFT_TESTS_CPU_EXERCISES_H

#include <pixweft/pixweft.h>

typedef struct exercise {
    const char *name; /* NULL ends the list. */
    /* Exits with the message if a call fails. */
    uint64_t (*digest)(pxw_context *context, int variant);
    int variants;
} exercise;

extern const exercise exercises[];

#endif
