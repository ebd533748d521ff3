/* The arithmetic of `scale`. */
#ifndef PIXWEFT_PIXEL_SCALE_H
#define PIXWEFT_PIXEL_SCALE_H

#include "pixel/srgb.h"

/* One scale: x * factor + addend, stored as `type`. A zero addend is held as -0, the one value
 * whose addition changes nothing, so that no kernel has to test for it. */
typedef struct scale_stage {
    float factor[4], addend[4];
    pxw_type type;
    float fill;
    bool fills, decodes, encodes;
    bool in_shares[4]; /* The channel is decoded or encoded, and so is scaled in shares. */
    bool kept[4];      /* The channel would not change, so it keeps its bits, a NaN's too. */
} scale_stage;

PIXEL_FUNCTION float scale_value(float value, float factor, float addend)
{
    return value * factor + addend;
}

/* Whether a channel needs more than scale_value(). */
PIXEL_FUNCTION bool stage_shapes(const scale_stage *stage, int c)
{
    return stage->fills || stage->in_shares[c];
}

/* Sets a channel's factor and addend, for samples of type `from`. The rest must be set already. */
PIXEL_FUNCTION void stage_set_gain(scale_stage *stage, int c, pxw_type from, double gain,
                                   double offset)
{
    double in = stage->in_shares[c] ? 1 : type_full_scale(from);
    double out = stage->in_shares[c] ? 1 : type_full_scale(stage->type);
    float addend = (float)(offset * out);
    stage->factor[c] = (float)(gain * out / in);
    stage->addend[c] = addend == 0 ? -0.0F : addend;
    stage->kept[c] =
        stage->factor[c] == 1 && addend == 0 && stage->type == from && !stage_shapes(stage, c);
}

/* All that a stage does to one channel. */
typedef struct shaping {
    float to_shares, factor, addend, from_shares, fill;
    bool decodes, encodes, fills;
} shaping;

PIXEL_FUNCTION shaping stage_shaping(const scale_stage *stage, int c, pxw_type from)
{
    bool in_shares = stage->in_shares[c];
    shaping made = {in_shares ? 1 / (float)type_full_scale(from) : 1,
                    stage->factor[c],
                    stage->addend[c],
                    in_shares ? (float)type_full_scale(stage->type) : 1,
                    stage->fill,
                    in_shares && stage->decodes,
                    in_shares && stage->encodes,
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
