#include "io/description.h"

#include "io/metadata.h"
#include <stdlib.h>

#define IMAGE_COUNT "\nimages="

static bool is_imagejs(const char *text)
{
    return STARTS_WITH(text, strlen(text), "ImageJ=");
}

long description_claimed_pages(const char *text)
{
    const char *count = text && is_imagejs(text) ? strstr(text, IMAGE_COUNT) : NULL;
    return count ? strtol(count + strlen(IMAGE_COUNT), NULL, 10) : 0;
}

/* The rest of ImageJ's description, such as the unit of the resolution, still holds. */
static void drop_imagej_counts(char *text)
{
    static const char *const counts[] = {IMAGE_COUNT,
                                         "\nslices=", "\nframes=", "\nchannels=", "\nhyperstack="};
    char *kept = text;
    const char *line = text;
    for (size_t length; *line; line += length) {
        bool is_count = false;
        for (size_t i = 0; i < sizeof counts / sizeof *counts; i++)
            is_count |= strncmp(line, counts[i], strlen(counts[i])) == 0;
        length = 1 + strcspn(line + 1, "\n");
        if (!is_count)
            kept = (char *)memmove(kept, line, length) + length;
    }
    memset(kept, 0, (size_t)(line - kept));
}

bool description_drop_layout(char *text, bool same_layout)
{
    if (!text)
        return false;
    size_t length = strlen(text);
    if (is_imagejs(text))
        drop_imagej_counts(text);
    /* As tifffile and OME-TIFF write it. */
    bool untrue =
        !same_layout && (STARTS_WITH(text, length, "{\"shape\":") || strstr(text, "<OME"));
    if (untrue)
        memset(text, 0, length);
    return untrue;
}
