/* A command line, understood. */
#ifndef PIXWEFT_CLI_COMMAND_H
#define PIXWEFT_CLI_COMMAND_H

#include "pixel/sample.h"
#include "tools/cli/options/numbers.h"
#include <pixweft/io.h>
#include <pixweft/pixweft.h>

enum exit_status {
    DONE = 0,
    FAILED = 1,
    MISUSED = 2
};

#define MAX_OPTIONS 64

/* The text of each general option, by its row in the table: "" for a flag, NULL if it is not given.
 */
typedef const char *given_options[MAX_OPTIONS];

/* An option of a step, which is kept as text to be read again for each frame. */
typedef struct step_setting {
    const pxw_option *option;
    const char *text;
} step_setting;

typedef struct step {
    const pxw_step_info *info;
    size_t first_setting, setting_count; /* Among the command's. */
} step;

/* A mask, a key image or a bend map. */
typedef struct guide {
    const pxw_option *option;
    const char *path;
    bool changes;    /* The path is a pattern or a video, and each worker loads its own. */
    pxw_image image; /* Else all share this. */
    char *loaded;    /* The path of a worker's own. */
    bool is_video;
    struct reel *reel; /* A worker's own, of a video. */
} guide;

typedef struct command {
    step *steps;
    size_t step_count;
    step_setting *settings;
    size_t setting_count;
    guide *guides; /* One for each setting that names an image, in their order. */
    size_t guide_count;
    const char **inputs;
    size_t input_count;
    char *list_text;    /* Holds the inputs of --files-from, */
    const char **found; /* and this those of folders. */
    size_t found_count;
    size_t *places, place_count; /* Of the inputs, before --shard and --skip-existing. */

    given_options given;
    const char *output, *files_from;
    char format_name[8]; /* As --format spells it, in lower case, since it may be an extension. */
    pxw_load_params load;
    pxw_save_params save;
    pxw_alpha alpha; /* Of the inputs, if --alpha is given. */
    pxw_device device;
    int gpu;
    enum {
        CODEC_CPU,
        CODEC_CUDA /* Pictures stay on the GPU. */
    } codec;
    int32_t threads;
    size_t shard, shards;
    uint32_t frames;
    int32_t plays;
    int video_codec; /* Its place among the option's names. */
    numbers quantiles;
    bool describes, json; /* Its step is `info`, which makes no image. */
    bool varies;          /* Values or guides differ from frame to frame. */
    bool draft, ease, bounce, in_place, skip_existing, explain, quiet, help, version;
    bool lists_looks;
    const struct topic *topic; /* Of the help. */
} command;

/* These say what is wrong themselves. */
enum exit_status command_parse(command *command, int count, char **arguments);
enum exit_status command_check(const command *command);
enum exit_status command_read_file_list(command *command);
enum exit_status command_open_folders(command *command);

/* The name that --video-codec gives, or NULL. */
const char *command_video_codec(const command *command);

/* How often an animation plays, whose input says `own`. */
int32_t command_plays(const command *command, int32_t own);

void command_free(command *command);

/* "-" is standard input or output. */
static inline bool is_standard_stream(const char *path)
{
    return path && path[0] == '-' && path[1] == '\0';
}

static inline const char *name_of_input(const char *path)
{
    return is_standard_stream(path) ? "standard input" : path;
}

/* PNM stands for all the Netpbm formats of whole numbers. */
static inline pxw_format format_family(pxw_format format)
{
    return format >= PXW_FORMAT_PBM && format <= PXW_FORMAT_PAM ? PXW_FORMAT_PNM : format;
}

#endif
