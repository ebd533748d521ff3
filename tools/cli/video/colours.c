#include "tools/cli/video/colours.h"

#include <string.h>

#define CODES 23
#define PQ_CODE 16
#define HLG_CODE 18

/* By their code points in ITU-T H.273, of which 2 is "unspecified". */
static const char *const primaries[CODES] = {
    [1] = "bt709",     [2] = "",          [4] = "bt470m",  [5] = "bt470bg",
    [6] = "smpte170m", [7] = "smpte240m", [8] = "film",    [9] = "bt2020",
    [11] = "smpte431", [12] = "smpte432", [22] = "ebu3213"};
static const char *const transfers[CODES] = {[1] = "bt709",      [2] = "",
                                             [4] = "bt470m",     [5] = "bt470bg",
                                             [6] = "smpte170m",  [7] = "smpte240m",
                                             [8] = "linear",     [11] = "iec61966-2-4",
                                             [12] = "bt1361e",   [13] = "iec61966-2-1",
                                             [14] = "bt2020-10", [15] = "bt2020-12",
                                             [16] = "smpte2084", [18] = "arib-std-b67"};

static int code_of(const char *name, const char *const names[CODES])
{
    for (int code = 0; code < CODES; code++)
        if (names[code] && strcmp(names[code], name) == 0)
            return code;
    return -1;
}

static bool have_same_primaries(const pxw_colour *a, const pxw_colour *b)
{
    bool same = true;
    for (int i = 0; i < 8; i++)
        same &= fabs(a->chromaticities[i / 2][i % 2] - b->chromaticities[i / 2][i % 2]) < 1e-4;
    return same;
}

bool footage_set_hdr(footage *footage, const pxw_colour *colour)
{
    int transfer = colour->transfer == PXW_TRANSFER_PQ ? PQ_CODE : HLG_CODE;
    for (int code = 0; code < CODES; code++) {
        pxw_colour named;
        if (!primaries[code] || !pxw_colour_from_code_points(code, transfer, &named) ||
            named.transfer != colour->transfer || !have_same_primaries(&named, colour))
            continue;
        (void)snprintf(footage->primaries, sizeof(video_word), "%s", primaries[code]);
        (void)snprintf(footage->transfer, sizeof(video_word), "%s", transfers[transfer]);
        footage_set_matrix(footage, PXW_BT2020);
        return true;
    }
    return false;
}

bool colour_of_footage(const footage *footage, pxw_colour *colour)
{
    bool known = pxw_colour_from_code_points(code_of(footage->primaries, primaries),
                                             code_of(footage->transfer, transfers), colour);
    const double *stated = footage->mastering.value;
    if (colour->transfer == PXW_TRANSFER_PQ)
        colour->peak = (float)stated[stated[CONTENT_PEAK] > 0 ? CONTENT_PEAK : DISPLAY_PEAK];
    return known;
}
