#include "tools/layouts/figure.h"

#include "tools/timing/timing.h"
#include <math.h>
#include <stdio.h>

/* Where the pages happen to lie moves a time by some percent for a whole run, which no number of
 * turns can show. */
#define CLEAR_LEAD 1.1

/* Each turn falls below the true median as a tossed coin falls heads. So about 19 times in 20, that
 * median is within the square root of their number of places from the middle, whatever the noise.
 */
figure figure_of(double *seconds, int turns)
{
    double median = median_of(seconds, turns);
    int outside = (int)fmax(turns / 2.0 - sqrt(turns), 0);
    double factor = fmax(median / seconds[outside], seconds[turns - 1 - outside] / median);
    return (figure){median, factor - 1};
}

bool is_clearly_faster(figure first, figure second)
{
    return CLEAR_LEAD * first.seconds < second.seconds &&
           first.seconds * (1 + first.spread) < second.seconds / (1 + second.spread);
}

int winner_among(const figure *figures, int count)
{
    for (int one = 0; one < count; one++) {
        int beaten = 0;
        for (int other = 0; other < count; other++)
            beaten += is_clearly_faster(figures[one], figures[other]);
        if (beaten == count - 1)
            return one;
    }
    return NO_WINNER;
}

short_text format_time(double seconds)
{
    static const char *const units[] = {"ms", "µs", "ns", "ps"};
    int unit = 0;
    double number = seconds * 1e3;
    for (; number < 1 && unit < 3; unit++)
        number *= 1e3;
    short_text time;
    (void)snprintf(time.text, sizeof time.text, "%.*f %s", number < 10 ? 2 : number < 100, number,
                   units[unit]);
    return time;
}

short_text format_bytes(double bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB"};
    int unit = 0;
    for (; bytes >= 1024 && unit < 2; unit++)
        bytes /= 1024;
    short_text size;
    (void)snprintf(size.text, sizeof size.text, "%.*g %s", bytes < 100 ? 3 : 4, bytes, units[unit]);
    return size;
}
