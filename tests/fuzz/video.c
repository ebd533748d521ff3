/* What the command itself reads of a video: the outline of its file, and ffprobe's listing. */
#include "tests/fuzz/fuzz.h"
#include "tools/cli/video/footage.h"
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* These become arguments of ffmpeg. */
static void check_word(const char *word)
{
    if (strpbrk(word, " ,;:=[]'\\"))
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    FILE *file = fdopen(memfd_create("video", 0), "r");
    if (!file || pwrite(fileno(file), data, size, 0) != (ssize_t)size)
        abort();
    for (const container *container = containers; container->name; container++)
        if (container->is_cut)
            container->is_cut(fileno(file));
    footage footage = footage_of_stills(30);
    footage.container = containers;
    if (footage_parse(&footage, file, PXW_MATRIX_NONE) &&
        (footage.rate.top < 1 || footage.rate.bottom < 1 || !footage.matrix))
        abort();
    is_padded(fileno(file), footage.codec, footage.first, footage.last);
    const char *words[] = {footage.tracks[0].language, footage.pixels, footage.matrix_name,
                           footage.primaries, footage.transfer};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        check_word(words[i]);
    (void)fclose(file);
    return 0;
}
