/* The arithmetic of `scale`. */
#ifndef PIXWEFT_PIXEL_SCALE_H
#define PIXWEFT_PIXEL_SCALE_H

#include "pixel/sample.h"

#define MAX_SCALE_STAGES 4

/* One scale step: x * factor + addend, stored as `type`. A zero addend is held as -0, the one value
 * whose addition changes nothing, so that no kernel has to test for it. */
typedef struct scale_stage {
    float factor[4], addend[4];
    pxw_type type;
} scale_stage;

/* Scale steps fused into one pass. The last stage's type is the destination's. */
typedef struct scale_chain {
    scale_stage stage[MAX_SCALE_STAGES];
    int stage_count; /* 0 for a plain copy. */
    bool copied[4];  /* No stage changes this channel, so its bits are kept. */
} scale_chain;

PIXEL_FUNCTION float scale_value(float value, float factor, float addend)
{
    return value * factor + addend;
}

/* What the next stage would load, had this one stored its result. */
PIXEL_FUNCTION float scale_round_trip(float value, pxw_type type)
{
    return sample_widen(sample_narrow(value, type), type);
}

#endif
