/* Between straight colours and those that have been multiplied by alpha. All are in stored units.
 */
#ifndef PIXWEFT_PIXEL_ALPHA_H
#define PIXWEFT_PIXEL_ALPHA_H

#include "pixel/sample.h"

/* A clear pixel has no straight colour, and so keeps the one that it has when it `divides`. */
PIXEL_FUNCTION float weigh_by_alpha(float colour, float alpha, float full_scale, bool divides)
{
    float divisor = divides && alpha > 0 ? alpha : full_scale;
    return colour * (divides ? full_scale : alpha) / divisor;
}

#endif
