/* The steps of a command line, fitted to one shape of image as libpixweft takes them. */
#ifndef PIXWEFT_CLI_CHAIN_H
#define PIXWEFT_CLI_CHAIN_H

#include "tools/cli/options/motion.h"

typedef struct chain {
    const char *file; /* For messages. */
    pxw_image result; /* The shape that the steps so far give. */
    step *moved;      /* The command's, with this frame's values and guides. */
    pxw_step *steps;
    pxw_scale_params *scales;
    bool *may_clip;           /* For each of `steps`: it converts floats to integers. */
    bool recolours;           /* The input's profile does not hold, as after a curve. */
    pxw_plan_params params;   /* All steps but `unique`, */
    pxw_unique_params unique; /* whose size is 0 if there is none. */
} chain;

/* Each says what is wrong with the file itself. */
typedef bool step_adder(chain *chain, const step *step);
step_adder add_scale, add_convert, add_sort, add_mask, add_unique;

typedef struct step_kind {
    const char *name, *summary;
    step_adder *add;  /* NULL for a step that stands alone and makes no image. */
    unsigned groups;  /* Of options. */
    bool last;        /* No step can follow it. */
    const char *help; /* Examples, an empty line, and what it does. */
} step_kind;

/* `guides` stand for the command's. Either way, chain_free() cleans up. */
bool chain_make(chain *chain, const command *command, const guide *guides, place place,
                const pxw_image *shape, const char *file);
void chain_free(chain *chain);

#endif
