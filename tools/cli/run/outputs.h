/* Where each result goes, and in which format. */
#ifndef PIXWEFT_CLI_OUTPUTS_H
#define PIXWEFT_CLI_OUTPUTS_H

#include "tools/cli/options/command.h"
#include "tools/cli/video/containers.h"
#include <limits.h>
#include <pixweft/frames.h>

typedef struct output {
    char path[PATH_MAX];
    pxw_format format; /* With neither of these, the input's. */
    const container *container;
    double fps;
    pxw_ratio aspect; /* Of the pixels of a clip that it is made from; else 0. */
    bool derived;     /* From the input's name, by a folder or a pattern. */
    bool escapes;     /* By "..", from the folder that the pattern names. */
    size_t frame;     /* Its number, where the path has one. Else 0. */
} output;

/* False if the path is too long. */
bool output_for(const command *command, const char *input, output *output);

/* The same for a frame, counted from 1, whose number takes the place of %d or %04d. */
bool output_for_frame(const command *command, const char *input, size_t frame, output *output);

/* Whether it is one TIFF or WebP file, which takes frames as its pages or as an animation. */
bool output_joins_frames(const output *output);

/* Whether the inputs are the frames of one clip. */
bool joins_inputs(const command *command);

/* Whether it is standard output, a pipe or a device, by any name. */
bool is_stream(const char *path);

/* Whether it would take the place of that input. */
bool output_replaces(const output *output, const char *input);

/* For --skip-existing: whether it exists, and is neither empty nor cut short. It warns of a
 * file that cannot be a result. */
bool output_is_there(const output *output);

/* Whether a result of that shape is within the limits of its format, which may be the input's. Says
 * what is wrong itself. */
bool output_holds(const output *output, pxw_format of_input, const pxw_image *shape);

/* Whether it is no video, or holds the codec that is asked for. Says what is wrong itself. */
bool output_takes_codec(const command *command, const output *output);

/* Refuses, before any work, outputs with no format, no name, or one outside their folder. */
enum exit_status check_outputs(const command *command);

/* For an input whose own format was to be written. Returns false. */
bool refuse_format(const char *input, const char *format);

/* Says what is wrong itself. */
bool output_make_folders(const output *output);

#endif
