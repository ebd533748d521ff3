/* Makes an output either say what its values mean, or hold values that mean what it can say. */
#ifndef PIXWEFT_IO_COLOUR_SAVING_H
#define PIXWEFT_IO_COLOUR_SAVING_H

#include "io/writer.h"

/* Takes the kind of alpha from the view, which is then straight to the rest of the library, and
 * leaves out a band that the format has no place for. */
void colour_take_alpha(writer *writer, const encoder *encoder, pxw_image *view);

/* Then finds the writer's conversion, and what the output is to say. */
pxw_status colour_choose(writer *writer, const encoder *encoder, const pxw_image *view,
                         const pxw_image *stored);

/* Then puts that in the writer's metadata, in a form that the format has. */
pxw_status colour_tag(writer *writer, const encoder *encoder, const pxw_image *stored);

/* Then tells of values that were left as they are, though the format reads their alpha otherwise.
 */
void colour_warn_of_alpha(writer *writer, const encoder *encoder, const pxw_image *view);

#endif
