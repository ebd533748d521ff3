#include "tools/cli/options/options.h"

#include <math.h>
#include <string.h>

#define NAMES(...)                                                                                 \
    .names = (const char *const[])                                                                 \
    {                                                                                              \
        __VA_ARGS__, NULL                                                                          \
    }
#define STEP(field) .offset = offsetof(step, field)
#define COMMAND(field) .offset = offsetof(command, field)
#define WRITING (SCALE | CONVERT | SORT | UNIQUE)
#define ANY (WRITING | INFO)

const char *const type_names[] = {"", "u8", "u16", "f16", "f32", NULL};
static const char *const axes_names[] = {"", "hwc", "chw", NULL};

const option step_options[] = {
    {"--gain", "LIST", "multiply by this", SCALE, read_list, STEP(gain)},
    {"--offset", "LIST", "then add this share of full scale", SCALE, read_list, STEP(offset)},
    {"--mean", "LIST", "or subtract this share of full scale", SCALE, read_list, STEP(mean)},
    {"--std", "LIST", "and divide by this; these two give f32", SCALE, read_list, STEP(std)},
    {"--type", "TYPE", "u8, u16, f16 or f32", SCALE | CONVERT, read_name, STEP(type),
     .names = type_names},
    {"--along", "LINE", "image (default), rows, columns, or degrees", SORT, read_along, STEP(sort),
     NAMES("image", "rows", "columns")},
    {"--key", "KEY",
     "luminance (default), lightness, value, minimum,\nintensity, saturation, hue, red, green, "
     "blue, alpha",
     SORT | UNIQUE, read_name, STEP(sort.key),
     NAMES("luminance", "lightness", "value", "minimum", "intensity", "saturation", "hue", "red",
           "green", "blue", "alpha")},
    {"--key-image", "FILE", "sort by another image's luminance", SORT, read_path, STEP(key_path)},
    {"--descending", NULL, "largest first", SORT | UNIQUE, read_flag, STEP(sort.descending)},
    {"--each-channel", NULL, "sort each colour channel by itself", SORT, read_flag,
     STEP(sort.each_channel)},
    {"--nan", "WHERE", "last (default), first, or keep in place", SORT, read_name, STEP(sort.nan),
     NAMES("last", "first", "keep")},
    {"--threshold", "LO,HI", "sort only pixels of such luminance, 0 to 1", SORT, read_threshold,
     STEP(sort)},
    {"--mask", "FILE", "sort only where that image is light", SORT, read_path, STEP(mask_path)},
    {"--invert", NULL, "sort what those two leave out", SORT, read_flag, STEP(sort.invert)},
    {"--edges", "T", "cut where luminance jumps by more than T", SORT, read_real, STEP(sort.edges),
     .high = INFINITY},
    {"--length", "N", "cut every N pixels", SORT, read_int32, STEP(sort.length), .low = 1,
     .high = UINT32_MAX},
    {"--jitter", "J", "move those cuts by up to J N, 0 to 1", SORT, read_real, STEP(sort.jitter),
     .high = 1},
    {"--skip", "P", "leave this share of spans unsorted, 0 to 1", SORT, read_real, STEP(sort.skip),
     .high = 1},
    {"--seed", "N", "for --jitter and --skip", SORT, read_int32, STEP(sort.seed),
     .high = UINT32_MAX},
    {"--json", NULL, "one JSON object a line", INFO, read_flag, STEP(json)},
    {0},
};

const option general_options[] = {
    {"--output", "PATH", "(-o) a file, -, a folder/, or a pattern with {} or {dir}", WRITING,
     read_path, COMMAND(output)},
    {"--in-place", NULL, "replace each input", WRITING, read_flag, COMMAND(in_place)},
    {"--format", "NAME", "of the output, by its extension", WRITING, read_format, .offset = 0},
    {"--quality", "N", "of JPEG output, 1 to 100 (default 90)", WRITING, read_int32,
     COMMAND(save.quality), .low = 1, .high = 100},
    {"--axes", "ORDER", "of .npy output: hwc (default) or chw", WRITING, read_name,
     COMMAND(save.axes), .names = axes_names},
    {"--input-axes", "ORDER", "of .npy input, where its shape does not tell", ANY, read_name,
     COMMAND(load.input_axes), .names = axes_names},
    {"--channels", "NAME", "load as gray, rgb or rgba", ANY, read_name, COMMAND(load.channels),
     NAMES("", "gray", "", "rgb", "rgba")},
    {"--no-orient", NULL, "ignore the EXIF orientation", ANY, read_flag, COMMAND(load.no_orient)},
    {"--max-pixels", "N", "refuse larger files (default 500000000)", ANY, read_int64,
     COMMAND(load.max_pixels), .low = 1, .high = 1e18},
    {"--files-from", "LIST", "more inputs, one a line", ANY, read_path, COMMAND(files_from)},
    {"--skip-existing", NULL, "resume a batch", WRITING, read_flag, COMMAND(skip_existing)},
    {"--shard", "K/N", "take inputs K, K + N, ..., counted from 0", ANY, read_shard, .offset = 0},
    {"--device", "NAME", "auto (default), cpu, cuda or cuda:N", ANY, read_device, .offset = 0,
     NAMES("auto", "cpu", "cuda")},
    {"--layout", "NAME", "auto (default), interleaved, padded or planar", ANY, read_name,
     COMMAND(load.layout), NAMES("auto", "interleaved", "padded", "planar")},
    {"--threads", "N", "default 0: one for each core", ANY, read_int32, COMMAND(threads),
     .high = 1024},
    {"--explain", NULL, "print the plan", WRITING, read_flag, COMMAND(explain)},
    {"--quiet", NULL, "(-q) hide warnings and progress", ANY, read_flag, COMMAND(quiet)},
    {"--help", NULL, "(-h) for the whole, or for the step before it", ANY, read_flag,
     COMMAND(help)},
    {"--version", NULL, "with back ends, formats and the GPU", ANY, read_flag, COMMAND(version)},
    {0},
};

const option *option_find(const option *table, const char *name, size_t length)
{
    for (; table->name; table++)
        if (strlen(table->name) == length && strncmp(table->name, name, length) == 0)
            return table;
    return NULL;
}

bool option_is_given(const option *table, uint64_t given, const char *name)
{
    return given >> (option_find(table, name, strlen(name)) - table) & 1;
}
