/* A channel is named by its layer and a letter, as in "ViewLayer.Combined.R". */
#include "io/formats/exr/channels.h"

#include <string.h>

/* The start of a channel's name, with its last dot. Empty for plain channels. */
typedef struct layer {
    const char *name;
    size_t length;
} layer;

static int find_channel(const exr_attr_chlist_t *list, layer layer, const char *letters)
{
    for (int i = 0; i < list->num_channels; i++) {
        const char *name = list->entries[i].name.str;
        if (strncmp(name, layer.name, layer.length) == 0 &&
            strcmp(name + layer.length, letters) == 0)
            return i;
    }
    return -1;
}

static bool find_rgb(const exr_attr_chlist_t *list, layer layer, int entry[3])
{
    for (int c = 0; c < 3; c++)
        entry[c] = find_channel(list, layer, (const char *[]){"R", "G", "B"}[c]);
    return entry[0] >= 0 && entry[1] >= 0 && entry[2] >= 0;
}

static bool has_last_parts(const char *name, const char *parts)
{
    size_t length = strlen(name), start = length - strlen(parts);
    return length >= strlen(parts) && strcmp(name + start, parts) == 0 &&
           (start == 0 || name[start - 1] == '.');
}

/* The first layer called Combined, which is a renderer's finished picture; else the only one. */
static pxw_status choose_layer(reader *reader, const exr_attr_chlist_t *list, layer *chosen)
{
    int count = 0, entry[3];
    for (int i = 0; i < list->num_channels; i++) {
        const char *name = list->entries[i].name.str;
        bool combined = has_last_parts(name, "Combined.R");
        layer candidate = {name, strlen(name) - 1};
        if (!has_last_parts(name, "R") || (count > 1 && !combined) ||
            !find_rgb(list, candidate, entry))
            continue;
        *chosen = candidate;
        count++;
        if (combined)
            return PXW_OK;
    }
    if (count > 1)
        return UNSUPPORTED(
            reader,
            "this OpenEXR file has several layers with R, G and B, and none is called Combined");
    return count ? PXW_OK
                 : UNSUPPORTED(
                       reader,
                       "this OpenEXR file has neither R, G and B, nor Y, nor just one channel");
}

static pxw_status choose_type(reader *reader, const exr_attr_chlist_t *list, const int entry[4])
{
    reader->stored.type = PXW_F16;
    for (int c = 0; c < reader->stored.channels; c++) {
        if (list->entries[entry[c]].pixel_type == EXR_PIXEL_UINT)
            return UNSUPPORTED(reader, "OpenEXR with integer channels is not supported");
        if (list->entries[entry[c]].pixel_type == EXR_PIXEL_FLOAT)
            reader->stored.type = PXW_F32;
    }
    for (int i = 0; i < list->num_channels; i++)
        if (list->entries[i].x_sampling != 1 || list->entries[i].y_sampling != 1)
            return UNSUPPORTED(reader, "OpenEXR with subsampled channels is not supported");
    return PXW_OK;
}

pxw_status choose_exr_channels(reader *reader, const exr_attr_chlist_t *list, int entry[4])
{
    layer layer = {"", 0};
    if (find_channel(list, layer, "RY") >= 0)
        return UNSUPPORTED(reader, "OpenEXR with luminance and chroma is not supported");
    int count = find_rgb(list, layer, entry) ? 3 : 1;
    if (count == 1)
        entry[0] = list->num_channels == 1 ? 0 : find_channel(list, layer, "Y");
    if (entry[0] < 0) {
        TRY(choose_layer(reader, list, &layer));
        warnings_add(reader->warnings, "it has no plain R, G and B; its layer '%.*s' was read",
                     (int)layer.length - 1, layer.name);
        find_rgb(list, layer, entry);
        count = 3;
    }
    entry[count] = find_channel(list, layer, "A");
    count += entry[count] >= 0 && list->num_channels > 1;
    if (count < list->num_channels) {
        warnings_add(reader->warnings, "only %d of its %d channels were read", count,
                     list->num_channels);
        reader->unread = "other channels";
    }
    if (strcmp(list->entries[entry[0]].name.str, count < 3 ? "Y" : "R") != 0)
        reader_pass_over(reader, "channels of other names");
    reader->stored.channels = count;
    return choose_type(reader, list, entry);
}
