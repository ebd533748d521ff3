/* A video with its index at the start still counts its frames after a cut, as in a download that
 * stopped. If zeros fill the rest, some decoders make pictures of them without a word. */
#ifndef PIXWEFT_CLI_PADDING_H
#define PIXWEFT_CLI_PADDING_H

#include <stdbool.h>
#include <stdint.h>

/* Some bytes of a file. */
typedef struct extent {
    int64_t at, size;
} extent;

/* `first` and `last` are the frames that lie so. */
bool is_padded(int file, const char *codec, extent first, extent last);

#endif
