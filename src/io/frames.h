/* What a format with several frames adds to its decoder, and what lasts from frame to frame. */
#ifndef PIXWEFT_IO_FRAMES_H
#define PIXWEFT_IO_FRAMES_H

#include "io/reader.h"

typedef struct framing {
    /* Optional. The reader stands after the first frame's header, and must do so afterwards. */
    void (*describe)(reader *reader, pxw_clip *clip);
    /* After a frame's pixels. */
    pxw_sequel (*look_ahead)(FILE *stream, const void *state);
    /* Gets the state that the frame before left, and the first frame's findings. Without it, each
     * frame is a file of its own, with a signature. */
    pxw_status (*read_later_header)(reader *reader);
    /* Optional. False for a still, which is then read as it is without a frame reader. */
    bool (*has_several)(const void *state);
} framing;

struct pxw_frame_reader {
    const framing *framing; /* NULL for a still. */
    pxw_clip clip;
    FILE *own_stream; /* Or NULL. */
    /* The first frame's parameters and findings, and between frames the input and the state. */
    reader resting;
    reader *open;  /* That has a frame whose pixels are not read yet; else NULL. */
    bool in_step;  /* The input stands at the end of a frame. */
    double passed; /* Seconds before the next frame. */
};

/* Takes from a reader that is closing what the next frame will need. */
void frames_take_back(reader *reader);

/* Sets a reader up for the next frame, as far as its header. */
pxw_status frames_lend(pxw_frame_reader *frames, reader *reader);

/* Gives the frame whose header was just read its start. */
void frames_count_time(pxw_frame_reader *frames, reader *reader);

/* For look_ahead(), where a frame starts with `first` and one of `seconds`. It passes over white
 * space, and over zeros if those may pad the file. */
pxw_sequel frames_find_mark(FILE *stream, char first, const char *seconds, bool zeros_pad);

/* Of Netpbm and PFM, whose frames may be of each other's formats. */
extern const framing netpbm_framing;

#endif
