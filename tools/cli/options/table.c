#include "tools/cli/options/options.h"

#include "base/video.h"
#include <math.h>
#include <string.h>

#define NAMES(...)                                                                                 \
    .names = (const char *const[])                                                                 \
    {                                                                                              \
        __VA_ARGS__, NULL                                                                          \
    }
#define STEP(field) .offset = offsetof(step, field)
#define COMMAND(field) .offset = offsetof(command, field)

#define TYPE_NAME(type, name, ...) [type] = (name),
static const char *const type_names[16] = {"", SAMPLE_TYPES(TYPE_NAME, )}; /* Then NULLs. */
static const char *const key_names[] = {"luminance", "lightness",  "value", "minimum",
                                        "intensity", "saturation", "hue",   "red",
                                        "green",     "blue",       "alpha", NULL};
static const char *const axes_names[] = {"", "hwc", "chw", NULL};

const option options[] = {
    {"--gain", "LIST", "multiply by this", read_list, GAIN, STEP(gain)},
    {"--offset", "LIST", "then add this share of full scale", read_list, GAIN, STEP(offset)},
    {"--mean", "LIST", "or subtract this share of full scale", read_list, GAIN, STEP(mean),
     .excludes = "--gain --offset"},
    {"--std", "LIST", "and divide by this; these two give f32", read_list, GAIN, STEP(std),
     .excludes = "--gain --offset"},
    {"--levels", "LO%,HI%", "or stretch these percentiles to 0 and full scale", read_levels, GAIN,
     STEP(levels), .excludes = "--gain --offset --mean --std --linear --from-srgb --to-srgb"},
    {"--linear", NULL, "work on light: --from-srgb and --to-srgb", read_flag, GAIN, STEP(linear)},
    {"--from-srgb", NULL, "decode sRGB first; alone, it gives f32", read_flag, TYPE,
     STEP(from_srgb)},
    {"--to-srgb", NULL, "encode sRGB last", read_flag, TYPE, STEP(to_srgb)},
    {"--fill-nan", "V", "make NaNs this share of full scale", read_finite, TYPE, STEP(nan_fill)},
    {"--type", "TYPE", "u8, u16, f16, bf16 or f32", read_name, TYPE, STEP(type),
     .names = type_names},
    {"--along", "LINE",
     "image (default), rows, columns, an angle in degrees,\nrays, circles or spiral", read_along,
     SORT, STEP(sort), NAMES("image", "rows", "columns", "", "rays", "circles", "spiral")},
    {"--center", "X,Y", "of rays, circles and the spiral (default 0.5,0.5)", read_center, SORT,
     STEP(sort), .low = -1, .high = 2, .lines = "rays, circles or spiral", .topic = "curves"},
    {"--seam", "TURN", "begin all circles there, 0 to 1 from the right", read_real, SORT,
     STEP(sort.seam), .high = 1, .lines = "circles", .topic = "curves"},
    {"--wave", "SIZE,PERIOD", "swing straight lines to each side, in pixels", read_wave, SORT,
     STEP(sort), .lines = "rows, columns or an angle", .topic = "curves"},
    {"--bend", "FILE", "shift straight lines or circles by its luminance,", read_guide_path, SORT,
     STEP(sort.bend), .needs = "--bend-by", .lines = "rows, columns, circles or an angle",
     .topic = "curves"},
    {"--bend-by", "N", "by up to N lines, -4096 to 4096", read_int32, SORT, STEP(sort.bend_by),
     .low = -4096, .high = 4096, .needs = "--bend", .topic = "curves"},
    {"--key", "KEY",
     "luminance (default), lightness, value, minimum,\nintensity, saturation, hue, red, green, "
     "blue, alpha",
     read_name, ORDER, STEP(sort.key), .excludes = "--key-image --each-channel",
     .names = key_names},
    {"--key-image", "FILE", "sort by another image's luminance", read_guide_path, SORT,
     STEP(sort.key_image)},
    {"--descending", NULL, "largest first", read_flag, ORDER, STEP(sort.descending)},
    {"--each-channel", NULL, "sort each colour channel by itself", read_flag, SORT,
     STEP(sort.each_channel)},
    {"--nan", "WHERE", "last (default), first, or keep in place", read_name, SORT, STEP(sort.nan),
     NAMES("last", "first", "keep")},
    {"--threshold", "LO,HI", "select such luminance: 0 to 1, or percentiles with %", read_threshold,
     SELECT, STEP(sort)},
    {"--select", "KEY:LO,HI", "select by any key: 0 to 1, or degrees of hue", read_select, SELECT,
     STEP(sort), .names = key_names, .excludes = "--each-channel", .repeats = true},
    {"--mask", "FILE", "select where that image is light", read_guide_path, SELECT,
     STEP(sort.mask)},
    {"--invert", NULL, "select what those three leave out", read_flag, SELECT, STEP(sort.invert),
     .needs = "--threshold, --select or --mask"},
    {"--edges", "T", "cut where luminance jumps by more than T", read_real, SORT, STEP(sort.edges),
     .high = INFINITY, .topic = "spans"},
    {"--length", "N", "cut every N pixels", read_int32, SORT, STEP(sort.length), .low = 1,
     .high = UINT32_MAX, .topic = "spans"},
    {"--jitter", "J", "move those cuts by up to J N, 0 to 1", read_real, SORT, STEP(sort.jitter),
     .needs = "--length", .high = 1, .topic = "spans"},
    {"--skip", "P", "leave this share of spans unsorted, 0 to 1", read_real, SORT, STEP(sort.skip),
     .high = 1, .topic = "spans"},
    {"--min-length", "N", "leave shorter spans unsorted", read_int32, SORT, STEP(sort.min_length),
     .high = UINT32_MAX, .topic = "spans"},
    {"--amount", "P", "sort only this first share of each span, 0 to 1", read_real, SORT,
     STEP(sort.amount), .high = 1, .topic = "spans"},
    {"--seed", "N", "for --jitter, --skip and where circles begin", read_int32, SORT,
     STEP(sort.seed), .high = UINT32_MAX, .topic = "spans"},
    {"--json", NULL, "one JSON object a line", read_flag, INFO, STEP(json)},
    {"--quantiles", "LIST", "these percentiles of each channel, 0 to 100", read_quantiles, INFO,
     STEP(quantiles)},

    {"--output", "PATH", "a file, -, a folder/, or a pattern with {} or {dir}", read_path, WRITING,
     COMMAND(output), .letter = 'o'},
    {"--in-place", NULL, "replace each input", read_flag, WRITING, COMMAND(in_place),
     .excludes = "--output --format --skip-existing"},
    {"--format", "NAME", "of the output, by its extension", read_format, WRITING,
     COMMAND(format_name)},
    {"--quality", "N", "of JPEG and video, to 100 (default 90); makes WebP lossy", read_int32,
     WRITING, COMMAND(save.quality), .low = 1, .high = 100},
    {"--axes", "ORDER", "of .npy output: hwc (default) or chw", read_name, WRITING,
     COMMAND(save.axes), .names = axes_names},
    {"--keep-metadata", NULL, "carry EXIF and such, with the date and any GPS position", read_flag,
     WRITING, COMMAND(save.keep_exif_and_xmp)},
    {"--strip-metadata", NULL, "drop it even from an input that is replaced", read_flag, WRITING,
     COMMAND(save.strip_metadata), .excludes = "--keep-metadata"},
    {"--no-backup", NULL, "replace an input even if part of it is lost", read_flag, WRITING,
     COMMAND(save.no_backup)},
    {"--input-axes", "ORDER", "of .npy input, where its shape does not tell", read_name, READING,
     COMMAND(load.input_axes), .names = axes_names},
    {"--channels", "NAME", "load as gray, rgb or rgba", read_name, READING, COMMAND(load.channels),
     NAMES("", "gray", "", "rgb", "rgba")},
    {"--no-orient", NULL, "ignore the EXIF orientation", read_flag, READING,
     COMMAND(load.no_orient)},
    {"--max-pixels", "N", "refuse larger files (default 500000000)", read_int64, READING,
     COMMAND(load.max_pixels), .low = 1, .high = 1e18},
    {"--frames", "N", "repeat a still N times; or move values over N frames", read_int32, WRITING,
     COMMAND(frames), .low = 1, .high = INT32_MAX, .topic = "video"},
    {"--ease", NULL, "values start and end slowly", read_flag, WRITING, COMMAND(ease),
     .topic = "video"},
    {"--bounce", NULL, "values go there and back, for a loop", read_flag, WRITING, COMMAND(bounce),
     .topic = "video"},
    {"--fps", "N", "of a clip made of stills (default 30)", read_real, WRITING, COMMAND(save.fps),
     .low = MIN_FPS, .high = MAX_FPS, .topic = "video"},
    {"--yuv-matrix", "N", "601, 709 or 2020 (default 709 above 576 rows, else 601)", read_matrix,
     READING, COMMAND(load.yuv_matrix), NAMES("601", "709", "2020"), .topic = "video"},
    {"--files-from", "LIST", "more inputs, one a line", read_path, READING, COMMAND(files_from),
     .topic = "batches"},
    {"--skip-existing", NULL, "resume a batch", read_flag, WRITING, COMMAND(skip_existing),
     .topic = "batches"},
    {"--shard", "K/N", "take inputs K, K + N, ..., counted from 0", read_shard, READING,
     COMMAND(shard), .topic = "batches"},
    {"--device", "NAME", "auto (default), cpu, cuda or cuda:N", read_device, READING,
     COMMAND(device), NAMES("auto", "cpu", "cuda")},
    {"--codec", "NAME", "cpu (default), or cuda: JPEGs by nvJPEG, on the GPU", read_name, WRITING,
     COMMAND(codec), NAMES("cpu", "cuda"), .topic = "batches"},
    {"--layout", "NAME", "auto (default), interleaved, padded or planar", read_name, READING,
     COMMAND(load.layout), NAMES("auto", "interleaved", "padded", "planar")},
    {"--threads", "N", "default 0: one for each core", read_int32, READING, COMMAND(threads),
     .high = 1024},
    {"--explain", NULL, "print the plan", read_flag, WRITING, COMMAND(explain)},
    {"--quiet", NULL, "hide warnings and progress", read_flag, READING, COMMAND(quiet),
     .letter = 'q'},
    {"--help", NULL, "for the whole, or for the step before it", read_flag, READING, COMMAND(help),
     .letter = 'h'},
    {"--version", NULL, "with back ends, formats and the GPU", read_flag, READING,
     COMMAND(version)},
    {0},
};
_Static_assert(sizeof options / sizeof *options <= MAX_OPTIONS, "raise MAX_OPTIONS");

const option *option_find(const char *name, size_t length)
{
    for (const option *option = options; option->name; option++)
        if (strlen(option->name) == length && strncmp(option->name, name, length) == 0)
            return option;
    return NULL;
}

const option *first_given(const given_options given, const char *names)
{
    for (; names && (names = strstr(names, "--")); names++)
        if (given[option_find(names, strcspn(names, ", ")) - options])
            return option_find(names, strcspn(names, ", "));
    return NULL;
}
