#include "tools/cli/video/colours.h"

#include <string.h>

#define CODES 23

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

bool colour_of_footage(const footage *footage, pxw_colour *colour)
{
    return pxw_colour_from_code_points(code_of(footage->primaries, primaries),
                                       code_of(footage->transfer, transfers), colour);
}
