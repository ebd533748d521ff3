/* The named looks. Every size is a share of the picture and every threshold a percentile, so that a
 * look suits any size, and dark pictures as well as bright ones. */
#include "options/rows.h"
#include <string.h>

#define MAX_LOOK_VALUES 8

typedef struct look_value {
    const char *option, *choice;
    double number[2];
    int32_t count;
    bool percents;
} look_value;

typedef struct look_row {
    pxw_look shown;
    look_value value[MAX_LOOK_VALUES];
} look_row;

/* clang-format off */
#define FLAG(name) {.option = (name)}
#define NAMED(name, word) {name, .choice = (word)}
#define NUMBER(name, value) {name, .number = {value}, .count = 1}
#define SHARE(name, value) {name, .number = {value}, .count = 1, .percents = true}
#define SHARES(name, first, second) {name, .number = {first, second}, .count = 2, .percents = true}

#define LOOKS(LOOK)                                                                                \
    LOOK("melt", "the lighter tones run down like wax",                                            \
         NAMED("--along", "columns"), SHARES("--threshold", 30, 96), SHARE("--grain", 0.25))       \
    LOOK("paint", "brush strokes follow the contours",                                             \
         NAMED("--along", "flow"), SHARE("--grain", 0.4))                                          \
    LOOK("rain", "fine streaks fall at a slant",                                                   \
         NUMBER("--along", 255), SHARE("--grain", 0.2), SHARE("--length", 10),                     \
         NUMBER("--jitter", 1), NUMBER("--skip", 0.5))                                             \
    LOOK("burst", "light shoots out from the centre",                                              \
         NAMED("--along", "rays"), FLAG("--descending"), SHARES("--threshold", 25, 100),           \
         SHARE("--grain", 0.6), SHARE("--length", 25), NUMBER("--jitter", 1),                      \
         NUMBER("--skip", 0.25))                                                                   \
    LOOK("vortex", "arcs whirl round the centre",                                                  \
         NAMED("--along", "circles"), SHARE("--grain", 0.3), SHARE("--length", 12),                \
         NUMBER("--jitter", 1), NUMBER("--skip", 0.25))                                            \
    LOOK("tide", "waves wash through the darker tones",                                            \
         NAMED("--along", "rows"), SHARES("--wave", 1.5, 22), SHARES("--threshold", 0, 75),        \
         SHARE("--grain", 0.3), SHARE("--length", 35), NUMBER("--jitter", 1))                      \
    LOOK("glitch", "broad bars tear sideways",                                                     \
         NAMED("--along", "rows"), SHARE("--grain", 1.5), SHARE("--length", 30),                   \
         NUMBER("--jitter", 1), NUMBER("--skip", 0.55))                                            \
    LOOK("prism", "the colours part, and each runs by itself",                                     \
         NUMBER("--along", 45), FLAG("--each-channel"), SHARES("--threshold", 10, 90),             \
         SHARE("--grain", 0.4), SHARE("--length", 16), NUMBER("--jitter", 1),                      \
         NUMBER("--skip", 0.3))                                                                    \
    LOOK("veil", "a sheer curtain hangs before the picture",                                       \
         NAMED("--along", "columns"), FLAG("--descending"), SHARE("--grain", 0.3),                 \
         SHARE("--length", 50), NUMBER("--jitter", 1), NUMBER("--mix", 0.5))                       \
    LOOK("glass", "the picture is seen through reeded glass",                                      \
         NAMED("--along", "rows"), SHARE("--length", 2.5))                                         \
    LOOK("shards", "the picture breaks into slanting scales",                                      \
         NUMBER("--along", 45), SHARE("--grain", 2), SHARE("--length", 4),                         \
         NUMBER("--jitter", 0.7))                                                                  \
    LOOK("flame", "the lighter tones flicker upwards",                                             \
         NUMBER("--along", 90), SHARES("--wave", 1, 14), FLAG("--descending"),                     \
         SHARES("--threshold", 35, 100), SHARE("--grain", 0.25), SHARE("--length", 25),            \
         NUMBER("--jitter", 1))
/* clang-format on */

#define LOOK_NAME(name, ...) name,
#define LOOK_ROW(name, summary, ...) {{name, summary}, {__VA_ARGS__}},

const char *const look_names[] = {"", LOOKS(LOOK_NAME) NULL};
static const look_row looks[] = {LOOKS(LOOK_ROW)};

const pxw_look *pxw_look_at(size_t index)
{
    return index < sizeof looks / sizeof *looks ? &looks[index].shown : NULL;
}

pxw_value pxw_look_value(const pxw_look *look, size_t index)
{
    if (!look || index >= MAX_LOOK_VALUES)
        return (pxw_value){0};
    const look_value *own = &((const look_row *)look)->value[index];
    pxw_value value = {pxw_option_named(&sort_rows.shown, own->option),
                       {own->number[0], own->number[1]},
                       own->count,
                       .percents = own->percents};
    while (own->choice && strcmp(value.option->names[value.choice], own->choice) != 0)
        value.choice++;
    return value;
}
