/* Carves scratch memory into parts. An arena with no memory only adds their sizes up, so one
 * function both measures a layout and makes it. */
#ifndef PIXWEFT_BASE_ARENA_H
#define PIXWEFT_BASE_ARENA_H

#include <stddef.h>

#define SCRATCH_ALIGNMENT 256

typedef struct arena {
    char *memory;
    size_t used;
} arena;

static inline void *arena_take(arena *arena, size_t bytes)
{
    char *part = arena->memory ? arena->memory + arena->used : NULL;
    arena->used += (bytes + SCRATCH_ALIGNMENT - 1) / SCRATCH_ALIGNMENT * SCRATCH_ALIGNMENT;
    return part;
}

#endif
