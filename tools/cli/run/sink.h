/* Where the frames of a clip go: numbered files, a stream, or ffmpeg. Each call says what is wrong
 * itself. */
#ifndef PIXWEFT_CLI_SINK_H
#define PIXWEFT_CLI_SINK_H

#include "tools/cli/run/source.h"

typedef struct sink {
    const source *source;
    output output; /* Of the first frame. */
    int threads;
    bool joins;     /* Several frames go into one TIFF or WebP. */
    bool stretches; /* Its frames are pages, which are treated as a video whose size changes. */
    int32_t width, height;    /* Of the first result. */
    pxw_io *io;               /* Whose file it is, if it is one. */
    FILE *stream;             /* NULL where each frame has a numbered file. */
    pxw_frame_writer *frames; /* Of that stream, unless ffmpeg writes it. */
    encoder encoder;
} sink;

/* Whether it takes all the frames of a video, of Y4M or of --frames. */
bool holds_frames(const output *output);

/* Gives an output that names no format that of a clip: a video file, or else frames of `format`. */
void take_input_format(output *output, const container *container, pxw_format format);

/* Decides, and touches nothing yet. `threads` are ffmpeg's. */
bool sink_choose(sink *sink, const source *source, int threads);

/* Whether --skip-existing leaves that frame out. */
bool sink_has(const sink *sink, size_t index);

/* For the worker that has the first result. Either way, sink_end() cleans up. */
bool sink_begin(sink *sink, worker *first, const frame *frame);

/* What can be done with a result in any order, and then what must be done in turn. */
bool sink_prepare(const sink *sink, worker *worker, frame *frame);
bool sink_append(sink *sink, worker *worker, const frame *frame);

/* Returns whether the output is whole and kept. */
bool sink_end(sink *sink, bool keep);

#endif
