/* What an output gets of its input, and whether an input that it replaces is kept. */
#ifndef PIXWEFT_IO_CARRY_H
#define PIXWEFT_IO_CARRY_H

#include "io/replace.h"
#include "io/writer.h"

/* Finds whether the file at `path` is the input, and settles the parameters that depend on that.
 * `path` is NULL for a stream that leads to no file of ours. */
void carry_find_input(writer *writer, const char *path);

/* Fills in the writer's metadata, for an image that is stored in this shape. */
pxw_status carry_metadata(writer *writer, const encoder *encoder, const pxw_image *stored);

/* After the writing: asks the file for what its parameters and its losses call for. */
void carry_protect(const writer *writer, replacement *file);

#endif
