/* What an image's values mean, as part of libpixweft-io. docs/colour.md says what each format makes
 * of it. */
#ifndef PIXWEFT_COLOUR_H
#define PIXWEFT_COLOUR_H

#include <pixweft/image.h>

/* How a value, as a share of full scale, stands for light. */
typedef enum pxw_transfer {
    PXW_TRANSFER_NONE = 0, /* It does not. Such values are numbers, and are never converted. */
    PXW_TRANSFER_SRGB = 1,
    PXW_TRANSFER_LINEAR = 2, /* It is light, with 1 for diffuse white and room above that. */
    PXW_TRANSFER_POWER = 3,  /* Light is the value to the `power`. */
    PXW_TRANSFER_PQ = 4,     /* These two are HDR, as ITU-R BT.2100 has it. */
    PXW_TRANSFER_HLG = 5,
    PXW_TRANSFER_PROFILE = 6 /* As the `profile` says, which also has the primaries. */
} pxw_transfer;

/* A colour space. It owns nothing and travels by value. A zeroed one stands for numbers, and
 * {PXW_TRANSFER_SRGB} is sRGB. */
typedef struct pxw_colour {
    pxw_transfer transfer;
    float power; /* 0.1 to 10. */
    float peak;  /* The brightest light in a PQ picture, up to 10,000 cd/m². 0 counts as 1000. */
    double chromaticities[4][2]; /* The x and y of white, red, green and blue; zeros for sRGB's. */
    /* An ICC profile of RGB or gray. With another transfer it is optional, and says the same. */
    const void *profile;
    size_t profile_size;
} pxw_colour;

/* From the code points of ITU-T H.273, as video has them. BT.709, BT.601 and "unspecified" count as
 * sRGB. Returns false if either is not known, and then takes that one for sRGB's too. */
PXW_API bool pxw_colour_from_code_points(int primaries, int transfer, pxw_colour *colour);

#define PXW_COLOUR_NAME_SIZE 64

/* Writes a short name for people, such as "Display P3" or "numbers", and returns it. */
PXW_API const char *pxw_colour_name(const pxw_colour *colour, char name[PXW_COLOUR_NAME_SIZE]);

#endif
