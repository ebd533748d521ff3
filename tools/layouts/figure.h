/* A measured time with its uncertainty, and what may be concluded from several. */
#ifndef PIXWEFT_LAYOUTS_FIGURE_H
#define PIXWEFT_LAYOUTS_FIGURE_H

#include <stdbool.h>

#define NO_WINNER (-1)

typedef struct figure {
    double seconds; /* The median of the turns. */
    double spread;  /* More turns could still multiply or divide that by 1 + spread. */
} figure;

/* Reorders the times. */
figure figure_of(double *seconds, int turns);

/* Whether the first leads by a tenth, and by more than both spreads. */
bool is_clearly_faster(figure first, figure second);

/* The one that is clearly faster than every other, or NO_WINNER. */
int winner_among(const figure *figures, int count);

/* Such as "73 µs". */
typedef struct short_text {
    char text[32];
} short_text;

short_text format_time(double seconds);

/* Such as "256 KiB". */
short_text format_bytes(double bytes);

#endif
