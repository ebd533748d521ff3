#include "tools/cli/run/remainder.h"

#include "tools/cli/report/messages.h"
#include <ctype.h>
#include <string.h>
#include <sys/stat.h>

/* Waits for the next byte that is not padding, and leaves it to be read. */
static int peek(FILE *stream, bool zeros_pad)
{
    int byte;
    do
        byte = getc(stream);
    while (isspace(byte) || (zeros_pad && byte == 0));
    return ungetc(byte, stream);
}

sequel what_follows(FILE *stream, pxw_format format, const char *name)
{
    bool y4m = format == PXW_FORMAT_Y4M;
    int first = peek(stream, y4m);
    /* Reading the frame will report an error, or a signature that is cut short. */
    if (first == EOF)
        return ferror(stream) ? A_FRAME : THE_END;
    if (first == (y4m ? 'F' : 'P')) {
        (void)getc(stream);
        int second = ungetc(getc(stream), stream);
        (void)ungetc(first, stream);
        if (second == EOF || (second && strchr(y4m ? "R" : "1234567Ff", second)))
            return A_FRAME;
    }
    report_warning(name, "the rest was not read, since what follows this frame is no frame");
    return NO_FRAME;
}

size_t count_y4m_frames(FILE *stream, off_t frame_size)
{
    struct stat file;
    off_t start = ftello(stream);
    if (fstat(fileno(stream), &file) != 0 || !S_ISREG(file.st_mode))
        return 0;
    size_t count = 1;
    for (; peek(stream, true) == 'F' && getc(stream) == 'F' && getc(stream) == 'R'; count++) {
        for (int byte = 0; byte != '\n' && byte != EOF;)
            byte = getc(stream);
        if (fseeko(stream, frame_size, SEEK_CUR) != 0)
            break;
    }
    return fseeko(stream, start, SEEK_SET) == 0 ? count : 0;
}

/* Whether the input is a stream, and has more than padding after the picture that was read. */
static bool data_follows(const pxw_io *io, const char *input)
{
    /* The library looks for itself wherever it does not leave a stream at the image's end. */
    const char *unread = pxw_input_unread(io);
    bool found = unread && strstr(unread, "after its end");
    struct stat file;
    if (is_standard_stream(input))
        return found || peek(stdin, !has_frames(pxw_input_format(io))) != EOF;
    return found && stat(input, &file) == 0 && !S_ISREG(file.st_mode);
}

void warn_of_remainder(const pxw_io *io, const char *input)
{
    const char *name = name_of_input(input);
    if (is_standard_stream(input) && has_frames(pxw_input_format(io))) {
        if (what_follows(stdin, pxw_input_format(io), name) == A_FRAME)
            report_warning(name, "only the first frame was read");
    } else if (data_follows(io, input)) {
        report_warning(name, "only the first image was read, and more data follows it; send a "
                             "video to - as PPM frames, with ffmpeg's -c:v ppm");
    }
}
