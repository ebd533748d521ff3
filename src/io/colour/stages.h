/* What conversion.c prepares and stages.c runs, in that order. */
#ifndef PIXWEFT_IO_COLOUR_STAGES_H
#define PIXWEFT_IO_COLOUR_STAGES_H

#include "io/colour/conversion.h"
#include "io/colour/polyline.h"

/* Steps of light, of which each is at most a fifth of a level of 8-bit sRGB. */
#define LIGHT_STEPS 16383

typedef struct stages {
    bool looks_up; /* Integers become light at once, in place of the next three. */
    bool divides;
    bool applies_profile; /* That gives sRGB. */
    bool decodes;
    bool mixes;
    bool shows_hlg;
    bool maps_tones;
    bool encodes;
    bool multiplies;
    bool looks_up_bytes; /* Light becomes sRGB of 8 bits at once, in place of the last two. */
} stages;

struct conversion {
    stages does;
    profile *profile;
    int curves; /* 3, or 1 if all channels have the first. */
    float matrix[3][3];
    float luminance[3]; /* The weights of sRGB's primaries. */
    float knee;         /* All dimmer light has a tone gain of exactly 1. */
    uint8_t byte_of[LIGHT_STEPS + 1];
    polyline decoding[3], hlg_gain, tone_gain, encoding;
    float light_of[3][UINT16_MAX + 1];
};

#endif
