/* The arithmetic of `scale`. */
#ifndef PIXWEFT_PIXEL_SCALE_H
#define PIXWEFT_PIXEL_SCALE_H

#include "pixel/srgb.h"

#define MAX_SCALE_STAGES 4

/* One scale step: x * factor + addend, stored as `type`. A zero addend is held as -0, the one value
 * whose addition changes nothing, so that no kernel has to test for it. */
typedef struct scale_stage {
    float factor[4], addend[4];
    pxw_type type;
    float fill;
    bool fills, decodes, encodes;
    bool curved[4]; /* The channel goes through the curves, and so is scaled in shares. */
} scale_stage;

/* Scale steps fused into one pass. The last stage's type is the destination's. */
typedef struct scale_chain {
    scale_stage stage[MAX_SCALE_STAGES];
    int stage_count; /* 0 for a plain copy. */
    bool copied[4];  /* No stage changes this channel, so its bits are kept. */
} scale_chain;

PIXEL_FUNCTION bool chain_copies_all(const scale_chain *chain)
{
    return chain->copied[0] && chain->copied[1] && chain->copied[2] && chain->copied[3];
}

PIXEL_FUNCTION float scale_value(float value, float factor, float addend)
{
    return value * factor + addend;
}

/* Sets a channel's factor and addend, for samples of type `from`. */
PIXEL_FUNCTION void stage_set_gain(scale_stage *stage, int c, pxw_type from, double gain,
                                   double offset)
{
    double in = stage->curved[c] ? 1 : type_full_scale(from);
    double out = stage->curved[c] ? 1 : type_full_scale(stage->type);
    float addend = (float)(offset * out);
    stage->factor[c] = (float)(gain * out / in);
    stage->addend[c] = addend == 0 ? -0.0F : addend;
}

/* Whether a channel needs more than scale_value(). */
PIXEL_FUNCTION bool stage_shapes(const scale_stage *stage, int c)
{
    return stage->fills || stage->curved[c];
}

PIXEL_FUNCTION bool stage_copies(const scale_stage *stage, int c, pxw_type from)
{
    return stage->factor[c] == 1 && stage->addend[c] == 0 && stage->type == from &&
           !stage_shapes(stage, c);
}

/* All that a stage does to one channel. */
typedef struct shaping {
    float to_shares, factor, addend, from_shares, fill;
    bool decodes, encodes, fills;
} shaping;

PIXEL_FUNCTION shaping stage_shaping(const scale_stage *stage, int c, pxw_type from)
{
    bool curved = stage->curved[c];
    shaping made = {curved ? 1 / (float)type_full_scale(from) : 1,
                    stage->factor[c],
                    stage->addend[c],
                    curved ? (float)type_full_scale(stage->type) : 1,
                    stage->fill,
                    curved && stage->decodes,
                    curved && stage->encodes,
                    stage->fills};
    return made;
}

/* Each choice is made once, outside the loops. */
PIXEL_FUNCTION void shape_values(float *result, const float *value, int count, shaping rule)
{
    for (int i = 0; i < count; i++)
        result[i] = value[i] * rule.to_shares;
    if (rule.decodes)
        for (int i = 0; i < count; i++)
            result[i] = srgb_decode(result[i]);
    for (int i = 0; i < count; i++)
        result[i] = scale_value(result[i], rule.factor, rule.addend);
    if (rule.encodes)
        for (int i = 0; i < count; i++)
            result[i] = srgb_encode(result[i]);
    for (int i = 0; i < count; i++)
        result[i] *= rule.from_shares;
    if (rule.fills)
        for (int i = 0; i < count; i++)
            result[i] = isnan(value[i]) ? rule.fill : result[i];
}

#endif
