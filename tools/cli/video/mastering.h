/* What an HDR video says of the display that it was graded on, and of its own brightness. */
#ifndef PIXWEFT_CLI_MASTERING_H
#define PIXWEFT_CLI_MASTERING_H

/* In Matroska's order. Light is in cd/m². */
enum mastering_value {
    RED_X,
    RED_Y,
    GREEN_X,
    GREEN_Y,
    BLUE_X,
    BLUE_Y,
    WHITE_X,
    WHITE_Y,
    DISPLAY_PEAK,
    DISPLAY_BLACK,
    CONTENT_PEAK,
    CONTENT_MEAN,
    MASTERING_VALUES
};

typedef struct mastering {
    double value[MASTERING_VALUES]; /* 0 if it is not said. */
    const char *dynamic;            /* The name of metadata for each scene, or NULL. */
} mastering;

/* From a line of ffprobe's side data, which has one key. */
void mastering_take(mastering *mastering, const char *line);

#endif
