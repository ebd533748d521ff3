#include "io/colour/profile.h"

#include "io/input.h"
#include "pixel/srgb.h"
#include <errno.h>
#include <lcms2.h>
#include <stdlib.h>

#define HEADER_SIZE 132
#define COLOUR_SPACE_AT 16
#define DATE_AT 24
#define LARGEST_PROFILE ((size_t)255 * 65519) /* What JPEG's segments can hold. */

struct profile {
    cmsContext context;
    cmsHPROFILE handle;
    const cmsToneCurve *curves[3]; /* The handle owns them. */
    pxw_colour primaries;
    cmsHTRANSFORM to_srgb; /* Where there are no curves. */
};

size_t profile_stated_size(const void *bytes)
{
    return big_endian(bytes, 4);
}

int profile_channels(const void *bytes, size_t size)
{
    size_t stated = size < HEADER_SIZE ? 0 : profile_stated_size(bytes);
    if (stated < HEADER_SIZE || stated > size || stated > LARGEST_PROFILE)
        return 0;
    uint32_t space = big_endian((const uint8_t *)bytes + COLOUR_SPACE_AT, 4);
    return space == cmsSigGrayData   ? 1
           : space == cmsSigRgbData  ? 3
           : space == cmsSigCmykData ? INK_CHANNELS
                                     : 0;
}

/* A context for each profile keeps us apart from the application's use of Little CMS. */
static bool read_tags(profile *profile, const void *bytes, size_t size)
{
    profile->context = profile_channels(bytes, size) ? cmsCreateContext(NULL, NULL) : NULL;
    if (profile->context)
        profile->handle = cmsOpenProfileFromMemTHR(profile->context, bytes,
                                                   (cmsUInt32Number)profile_stated_size(bytes));
    return profile->handle != NULL;
}

static void release(profile *profile)
{
    if (profile->to_srgb)
        cmsDeleteTransform(profile->to_srgb);
    if (profile->handle)
        cmsCloseProfile(profile->handle);
    if (profile->context)
        cmsDeleteContext(profile->context);
}

static void set_chromaticity(double xy[2], double x, double y, double z)
{
    xy[0] = x / (x + y + z);
    xy[1] = y / (x + y + z);
}

/* A profile has them under D50. Under sRGB's white they are the ones that standards give. */
static bool read_primaries(profile *profile)
{
    static const cmsTagSignature tags[] = {cmsSigRedColorantTag, cmsSigGreenColorantTag,
                                           cmsSigBlueColorantTag};
    colour_matrix xyz;
    cmsCIEXYZ white = {0};
    for (int c = 0; c < 3; c++) {
        const cmsCIEXYZ *colorant = cmsReadTag(profile->handle, tags[c]);
        if (!colorant)
            return false;
        white.X += xyz.at[0][c] = colorant->X;
        white.Y += xyz.at[1][c] = colorant->Y;
        white.Z += xyz.at[2][c] = colorant->Z;
    }
    double own_white[2];
    primaries found = srgb_primaries;
    set_chromaticity(own_white, white.X, white.Y, white.Z);
    xyz = matrix_product(adaptation_between(own_white, found.xy[0]), xyz);
    for (int c = 0; c < 3; c++)
        set_chromaticity(found.xy[c + 1], xyz.at[0][c], xyz.at[1][c], xyz.at[2][c]);
    return colour_set_primaries(&profile->primaries, found);
}

static bool read_curves(profile *profile, int channels)
{
    static const cmsTagSignature tags[] = {cmsSigRedTRCTag, cmsSigGreenTRCTag, cmsSigBlueTRCTag};
    for (int c = 0; c < 3; c++) {
        profile->curves[c] =
            cmsReadTag(profile->handle, channels == 1 ? cmsSigGrayTRCTag : tags[c]);
        if (!profile->curves[c] || !(profile_decode(profile, c, 1) > profile_decode(profile, c, 0)))
            return false;
    }
    return channels == 1 || read_primaries(profile);
}

static bool make_transform(profile *profile, int channels)
{
    cmsUInt32Number format = channels == 1   ? TYPE_GRAY_16 | EXTRA_SH(3)
                             : channels == 3 ? TYPE_RGBA_16
                                             : TYPE_CMYK_16;
    /* Ink is never as black as a screen, so its black is stretched to the screen's. */
    cmsUInt32Number flags =
        cmsFLAGS_NOCACHE | (channels == INK_CHANNELS ? cmsFLAGS_BLACKPOINTCOMPENSATION : 0);
    cmsHPROFILE srgb = cmsCreate_sRGBProfileTHR(profile->context);
    if (!srgb)
        return false;
    profile->to_srgb = cmsCreateTransformTHR(profile->context, profile->handle, format, srgb,
                                             TYPE_RGB_16, INTENT_RELATIVE_COLORIMETRIC, flags);
    cmsCloseProfile(srgb);
    return profile->to_srgb != NULL;
}

static bool prepare(profile *profile, int channels)
{
    cmsHPROFILE handle = profile->handle;
    /* Tables win over curves where a profile has both. */
    bool has_tables = cmsIsTag(handle, cmsSigAToB0Tag) || cmsIsTag(handle, cmsSigAToB1Tag) ||
                      cmsIsTag(handle, cmsSigDToB1Tag);
    return has_tables || channels == INK_CHANNELS || cmsGetPCS(handle) != cmsSigXYZData
               ? make_transform(profile, channels)
               : read_curves(profile, channels);
}

pxw_status profile_open(const void *bytes, size_t size, profile **opened, warnings *warnings,
                        fault *fault)
{
    *opened = calloc(1, sizeof **opened);
    if (!*opened)
        return OUT_OF_MEMORY(fault);
    /* Little CMS has one way to fail, so only this tells a lack of memory from damage. */
    errno = 0;
    bool usable =
        read_tags(*opened, bytes, size) && prepare(*opened, profile_channels(bytes, size));
    bool lacks_memory = errno == ENOMEM;
    if (usable && !lacks_memory)
        return PXW_OK;
    profile_close(*opened);
    *opened = NULL;
    if (lacks_memory)
        return OUT_OF_MEMORY(fault);
    warnings_add(warnings, UNUSABLE_PROFILE);
    return PXW_OK;
}

void profile_close(profile *profile)
{
    if (profile)
        release(profile);
    free(profile);
}

bool profile_has_curves(const profile *profile, pxw_colour *colour)
{
    memcpy(colour->chromaticities, profile->primaries.chromaticities,
           sizeof colour->chromaticities);
    return !profile->to_srgb;
}

float profile_decode(const profile *profile, int channel, float share)
{
    return cmsEvalToneCurveFloat(profile->curves[channel], share);
}

bool profile_has_one_curve(const profile *profile)
{
    return profile->curves[0] == profile->curves[1] && profile->curves[0] == profile->curves[2];
}

bool profile_is_linear(const profile *profile)
{
    return cmsIsToneCurveLinear(profile->curves[0]) && cmsIsToneCurveLinear(profile->curves[1]) &&
           cmsIsToneCurveLinear(profile->curves[2]);
}

void profile_apply(const profile *profile, const uint16_t *from, uint16_t *to, size_t count)
{
    cmsDoTransform(profile->to_srgb, from, to, (cmsUInt32Number)count);
}

void profile_name(const pxw_colour *colour, char name[PXW_COLOUR_NAME_SIZE])
{
    profile profile = {0};
    memset(name, 0, PXW_COLOUR_NAME_SIZE);
    if (colour->profile && read_tags(&profile, colour->profile, colour->profile_size))
        cmsGetProfileInfoASCII(profile.handle, cmsInfoDescription, "en", "US", name,
                               PXW_COLOUR_NAME_SIZE);
    release(&profile);
    for (char *letter = name; *letter; letter++)
        if (*letter < ' ' || *letter > '~')
            *letter = '?';
    if (!*name)
        (void)snprintf(name, PXW_COLOUR_NAME_SIZE, "ICC profile");
}

static cmsHPROFILE assemble(cmsContext context, const pxw_colour *colour, int channels)
{
    const double srgb[] = {SRGB_POWER, 1 / SRGB_GAIN, 1 - 1 / SRGB_GAIN, 1 / SRGB_SLOPE, SRGB_KNEE};
    const int power_with_straight_part = 4;
    cmsToneCurve *curve =
        colour->transfer == PXW_TRANSFER_SRGB
            ? cmsBuildParametricToneCurve(context, power_with_straight_part, srgb)
            : cmsBuildGamma(context, colour->transfer == PXW_TRANSFER_POWER ? colour->power : 1);
    if (!curve)
        return NULL;
    primaries own = colour_primaries(colour);
    cmsCIExyY white = {own.xy[0][0], own.xy[0][1], 1};
    cmsCIExyYTRIPLE corners = {{own.xy[1][0], own.xy[1][1], 1},
                               {own.xy[2][0], own.xy[2][1], 1},
                               {own.xy[3][0], own.xy[3][1], 1}};
    cmsHPROFILE made = channels == 1
                           ? cmsCreateGrayProfileTHR(context, cmsD50_xyY(), curve)
                           : cmsCreateRGBProfileTHR(context, &white, &corners,
                                                    (cmsToneCurve *[]){curve, curve, curve});
    cmsFreeToneCurve(curve);
    return made;
}

static bool write_name(const profile *profile, const pxw_colour *colour)
{
    char name[PXW_COLOUR_NAME_SIZE];
    cmsMLU *text = cmsMLUalloc(profile->context, 1);
    bool written = text && cmsMLUsetASCII(text, "en", "US", pxw_colour_name(colour, name)) &&
                   cmsWriteTag(profile->handle, cmsSigProfileDescriptionTag, text);
    cmsMLUfree(text);
    return written;
}

pxw_status profile_make(const pxw_colour *colour, int channels, uint8_t **bytes, size_t *size,
                        fault *fault)
{
    /* The same pixels must give the same file on any day, so it is dated 1 January 2000. */
    static const uint8_t date[12] = {2000 >> 8, 2000 & 0xFF, 0, 1, 0, 1};
    const size_t room = 1024;
    cmsUInt32Number used = (cmsUInt32Number)room;
    errno = 0;
    profile profile = {.context = cmsCreateContext(NULL, NULL)};
    profile.handle = profile.context ? assemble(profile.context, colour, channels) : NULL;
    *bytes = calloc(1, room);
    bool made = *bytes && profile.handle && write_name(&profile, colour) &&
                cmsSaveProfileToMem(profile.handle, *bytes, &used);
    bool lacks_memory = errno == ENOMEM;
    release(&profile);
    if (lacks_memory)
        return OUT_OF_MEMORY(fault);
    if (!made)
        return FAIL(fault, PXW_ERROR_UNSUPPORTED, "no ICC profile can have its chromaticities");
    memcpy(*bytes + DATE_AT, date, sizeof date);
    *size = profile_stated_size(*bytes);
    return PXW_OK;
}
