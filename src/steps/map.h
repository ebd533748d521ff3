/* Steps that are a map and nothing else. Whichever step wrote its list, a map can be joined to its
 * neighbours, and this is all that the planner asks of it. */
#ifndef PIXWEFT_STEPS_MAP_H
#define PIXWEFT_STEPS_MAP_H

#include "steps/step.h"

/* Makes a map of a step that has written its `rules.map`. */
void step_become_map(step *step);

/* Makes a step a copy, between views of one shape. */
void step_make_copy(step *step, const pxw_image *source, const pxw_image *destination);

bool step_is_map(const step *step);

bool step_changes_nothing(const step *step);

/* Makes `earlier` do both, if both are maps that can be one pass. `later` is then spent. */
bool step_join(step *earlier, step *later);

/* The one plain scale that is all that a step does, or NULL. */
const scale_stage *step_as_scale(const step *step);

/* How many planes a step leaves as they are, between its planned images. */
int step_untouched_channels(const step *step);

/* The pixels of image `index` that a step's result depends on. It needs the default floating-point
 * mode. */
pxw_box step_source_box(const step *step, const pxw_image *source, int32_t index);

#endif
