#include "tools/cli/video/mastering.h"

#include <stdlib.h>
#include <string.h>

#define BRIGHTEST 10000

static const char *const keys[MASTERING_VALUES] = {
    "red_x=",         "red_y=",         "green_x=",       "green_y=",
    "blue_x=",        "blue_y=",        "white_point_x=", "white_point_y=",
    "max_luminance=", "min_luminance=", "max_content=",   "max_average="};

/* A number or a fraction; 0 if it is out of range. */
static double value_in(const char *text, double most)
{
    char *end;
    double top = strtod(text, &end), bottom = *end == '/' ? strtod(end + 1, NULL) : 1;
    return bottom > 0 && top >= 0 && top / bottom <= most ? top / bottom : 0;
}

void mastering_take(mastering *mastering, const char *line)
{
    for (int i = 0; i < MASTERING_VALUES; i++)
        if (strncmp(line, keys[i], strlen(keys[i])) == 0)
            mastering->value[i] =
                value_in(line + strlen(keys[i]), i < DISPLAY_PEAK ? 1 : BRIGHTEST);
    if (strncmp(line, "side_data_type=", strlen("side_data_type=")) != 0)
        return;
    if (strstr(line, "Dolby Vision"))
        mastering->dynamic = "Dolby Vision";
    else if (strstr(line, "HDR10+"))
        mastering->dynamic = "HDR10+";
}
