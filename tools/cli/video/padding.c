#include "tools/cli/video/padding.h"

#include "tools/cli/video/footage.h"
#include <string.h>
#include <unistd.h>

/* In these, zeros are a picture. */
#define RAW_CODECS "rawvideo r10k r210 v210 v308 v408 v410 y41p yuv4 avrp avui"
/* In these, a frame ends in a mark, unless the encoder pads all frames. */
#define MARKED_CODECS "h264 hevc av1 mjpeg"
#define SUSPECT_ZEROS 16

static bool ends_in_zeros(int file, extent part, int64_t count)
{
    static const uint8_t zeros[4096];
    uint8_t piece[sizeof zeros];
    if (count <= 0 || count > part.size || part.at < 0 || part.at > INT64_MAX - part.size)
        return false;
    for (int64_t end = part.at + part.size, size; count > 0; count -= size) {
        size = count < (int64_t)sizeof piece ? count : (int64_t)sizeof piece;
        if (pread(file, piece, (size_t)size, end - count) != size ||
            memcmp(piece, zeros, (size_t)size) != 0)
            return false;
    }
    return true;
}

bool is_padded(int file, const char *codec, extent first, extent last)
{
    if (has_word(RAW_CODECS, codec) ||
        !ends_in_zeros(file, (extent){0, lseek(file, 0, SEEK_END)}, SUSPECT_ZEROS))
        return false;
    return ends_in_zeros(file, last, last.size) ||
           (has_word(MARKED_CODECS, codec) && ends_in_zeros(file, last, SUSPECT_ZEROS) &&
            !ends_in_zeros(file, first, 1));
}
