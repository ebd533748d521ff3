#include "tools/cli/run/remainder.h"

#include "tools/cli/report/messages.h"
#include <ctype.h>
#include <string.h>
#include <sys/stat.h>

/* Waits for the next byte that is not padding, and leaves it to be read. */
static bool standard_input_goes_on(pxw_format format)
{
    bool zeros_pad = !has_frames(format) || format == PXW_FORMAT_Y4M;
    int byte;
    do
        byte = getchar();
    while (isspace(byte) || (zeros_pad && byte == 0));
    return ungetc(byte, stdin) != EOF;
}

/* Whether the input is a stream, and has more than padding after the picture that was read. */
static bool data_follows(const pxw_io *io, const char *input)
{
    /* The library looks for itself wherever it does not leave a stream at the image's end. */
    const char *unread = pxw_input_unread(io);
    bool found = unread && strstr(unread, "after its end");
    struct stat file;
    if (is_standard_stream(input))
        return found || standard_input_goes_on(pxw_input_format(io));
    return found && stat(input, &file) == 0 && !S_ISREG(file.st_mode);
}

void warn_of_remainder(const pxw_io *io, const char *input)
{
    const char *name = name_of_input(input);
    if (is_standard_stream(input) && has_frames(pxw_input_format(io))) {
        if (standard_input_goes_on(pxw_input_format(io)))
            report_warning(name, "only the first frame was read");
    } else if (data_follows(io, input)) {
        report_warning(name, "only the first image was read, and more data follows it; send a "
                             "video to - as PPM frames, with ffmpeg's -c:v ppm");
    }
}
