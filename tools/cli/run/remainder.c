#include "tools/cli/run/remainder.h"

#include "tools/cli/report/messages.h"
#include <ctype.h>
#include <string.h>
#include <sys/stat.h>

/* Waits for the next byte that is not padding, and leaves it to be read. */
static int peek(bool zeros_pad)
{
    int byte;
    do
        byte = getchar();
    while (isspace(byte) || (zeros_pad && byte == 0));
    return ungetc(byte, stdin);
}

bool frame_follows(const char *name)
{
    int first = peek(false);
    /* Reading the frame will report an error, or a signature that is cut short. */
    if (first == EOF)
        return ferror(stdin);
    if (first == 'P') {
        (void)getchar();
        int kind = ungetc(getchar(), stdin);
        (void)ungetc(first, stdin);
        if (kind == EOF || (kind && strchr("1234567Ff", kind)))
            return true;
    }
    report_warning(name, "the rest was not read, since what follows this frame is no frame");
    return false;
}

bool data_follows(const pxw_io *io, const char *input)
{
    /* The library looks for itself wherever it does not leave a stream at the image's end. */
    const char *unread = pxw_input_unread(io);
    bool found = unread && strstr(unread, "after its end");
    struct stat file;
    if (is_standard_stream(input))
        return found || peek(!has_frames(pxw_input_format(io))) != EOF;
    return found && stat(input, &file) == 0 && !S_ISREG(file.st_mode);
}

void warn_of_remainder(const pxw_io *io, const char *input)
{
    const char *name = name_of_input(input);
    if (is_standard_stream(input) && has_frames(pxw_input_format(io))) {
        if (frame_follows(name))
            report_warning(name, "only the first frame was read");
    } else if (data_follows(io, input)) {
        report_warning(name, "only the first image was read, and more data follows it; send a "
                             "video to - as PPM frames, with ffmpeg's -c:v ppm");
    }
}
