/* A step's keywords as the library's parameters, as far as they do not depend on the image. */
#ifndef PIXWEFT_PYTHON_STEP_H
#define PIXWEFT_PYTHON_STEP_H

#include "keywords.h"

/* Values for the channels: one for all colours, or one each. */
struct ChannelList {
    const char *name;
    int count;
    double value[4];
};

extern const Choices KEYS;

struct Step {
    /* `name` is scale, convert, sort or mask. */
    Step(const char *name, Keywords &keywords);

    pxw_step_kind kind;

    pxw_scale_params scale;
    ChannelList gain = {}, offset = {}, mean = {}, std = {};

    pxw_sort_params sort;
    Value key_image, mask, bend, permutation;
    uint64_t serial; /* Tells it from every other step that has been read. */
};

#endif
