#include "tools/cli/video/gif.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#define FEWEST_COLOURS 4
#define MOST_COLOURS 256

/* It has no name, so nothing stays behind. */
static bool open_scratch(const char *name, int *file)
{
    const char *folder = getenv("TMPDIR");
    folder = folder && *folder ? folder : "/tmp";
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/pixweft-XXXXXX", folder);
    *file = mkostemp(path, O_CLOEXEC);
    if (*file < 0)
        return report_error(name, "cannot put its frames aside in %s: %s", folder, strerror(errno));
    (void)unlink(path);
    return true;
}

bool gif_begin(encoder *encoder, arguments *arguments, child_files *files)
{
    const encoding *how = &encoder->how;
    if (!open_scratch(how->name, &encoder->spool) || !open_scratch(how->name, &encoder->palette))
        return false;
    files->standard_output = encoder->spool;
    files->output = encoder->palette;
    /* Filters that were built anew for another kind of frame would forget the colours so far. */
    arguments_add(
        arguments,
        " -reinit_filter 0 -i pipe:0 -filter_complex "
        "[0:v]scale,format=bgra,split[frames][all];[all]palettegen=max_colors=%ld[palette]"
        " -map [frames] -fps_mode passthrough -enc_time_base 1/100 -c:v huffyuv -f nut "
        "pipe:1 -map [palette] -c:v pam -f image2pipe pipe:" CHILD_OUTPUT,
        encoding_level(how, FEWEST_COLOURS, MOST_COLOURS));
    return true;
}

bool gif_start_writing(encoder *encoder)
{
    const encoding *how = &encoder->how;
    double last = encoder->end * how->container->ticks_per_second - (double)encoder->ticks;
    /* The file counts the repeats, and 0 is for ever. */
    int repeats = how->plays == 0 ? 0 : how->plays == 1 ? -1 : how->plays - 1;
    arguments arguments = {0};
    /* If the palette were a pipe, ffmpeg would pile up frames while it waits for that. */
    arguments_add(&arguments, "ffmpeg -nostdin -v error -y -f nut -i " CHILD_INPUT
                              " -f pam_pipe -i file:/dev/fd/0 -filter_complex "
                              "[0:v][1:v]paletteuse=dither=bayer:bayer_scale=5,");
    encoder_add_aspect(&arguments, how);
    arguments_add(&arguments, " -loop %d -final_delay %.0f", repeats,
                  fmin(fmax(last, SHORTEST_GIF_TICKS), UINT16_MAX));
    encoder_add_output(&arguments, encoder);
    return child_start(&encoder->child, how->name, &arguments,
                       (child_files){.standard_input = encoder->palette,
                                     .input = encoder->spool,
                                     .output = how->file});
}
