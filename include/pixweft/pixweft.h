/* libpixweft: resize, scale and sort pixels in any layout, on the CPU or a CUDA GPU, with the same
 * bits.
 *
 * These rules hold for every call.
 *
 * Failure. A call that can fail returns a pxw_status and leaves a message for pxw_error(). Bad
 * arguments are found before anything is written. A NULL context or plan is such an argument.
 * The library never prints, exits or aborts.
 *
 * Parameters. A parameter struct is set up by its initialiser, as in
 * `pxw_sort_params_init(&params, sizeof params)`, and then changed by name. One of another size
 * comes from another version's header, and is refused. NULL stands for all defaults. Nothing keeps
 * a pointer to one after the call.
 *
 * Streams. When every image of a call is in PXW_CUDA memory, the work is queued on the context's
 * stream and the call returns at once; calls that return numbers or build the table of a curve
 * wait. With any image but a bend map in host memory, a call returns when the result is there. The
 * thread's CUDA context and last error are left as found.
 *
 * Overlap. Source and destination may differ in layout and memory. They may be the same pixels,
 * also with channels swapped, or disjoint parts of one buffer. Any other overlap is refused. */
#ifndef PIXWEFT_PIXWEFT_H
#define PIXWEFT_PIXWEFT_H

#include <pixweft/arrays.h>
#include <pixweft/context.h>
#include <pixweft/geometry.h>
#include <pixweft/image.h>
#include <pixweft/options.h>
#include <pixweft/plan.h>
#include <pixweft/scale.h>
#include <pixweft/sort.h>
#include <pixweft/statistics.h>

#endif
