/* ICC profiles. This is all that knows Little CMS. */
#ifndef PIXWEFT_IO_COLOUR_PROFILE_H
#define PIXWEFT_IO_COLOUR_PROFILE_H

#include "io/colour/space.h"
#include "io/warnings.h"

#define INK_CHANNELS 4
#define UNUSABLE_PROFILE                                                                           \
    "the ICC profile is damaged, too large or for other pixels, so it was ignored"

/* 1 for a profile of gray, 3 of RGB and INK_CHANNELS of CMYK. 0 for any other, and for one that is
 * cut short or too large. Only the header is looked at. */
int profile_channels(const void *bytes, size_t size);

/* Whether it is one for an image of that many channels. */
static inline bool profile_fits(const void *bytes, size_t size, int32_t channels)
{
    return profile_channels(bytes, size) == (channels < 3 ? 1 : 3);
}

/* The size that such a profile states, since some cameras pad it. */
size_t profile_stated_size(const void *bytes);

/* Threads may share an open one. */
typedef struct profile profile;

/* One that cannot be used gives NULL and a warning, but is no failure. */
pxw_status profile_open(const void *bytes, size_t size, profile **opened, warnings *warnings,
                        fault *fault);
void profile_close(profile *profile);

/* Whether it is no more than primaries, which `colour` then gets, and a curve for each channel. */
bool profile_has_curves(const profile *profile, pxw_colour *colour);

/* For one with curves: the light of a share of full scale. */
float profile_decode(const profile *profile, int channel, float share);
bool profile_has_one_curve(const profile *profile);
bool profile_is_linear(const profile *profile);

/* For any other: gives sRGB. A pixel has four samples in `from`, of which the profile takes its
 * own number, and three in `to`. */
void profile_apply(const profile *profile, const uint16_t *from, uint16_t *to, size_t count);

void profile_name(const pxw_colour *colour, char name[PXW_COLOUR_NAME_SIZE]);

/* Of a colour space that is not HDR, for 1 or 3 channels. Release `*bytes` with free(). */
pxw_status profile_make(const pxw_colour *colour, int channels, uint8_t **bytes, size_t *size,
                        fault *fault);

#endif
