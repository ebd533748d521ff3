#include "tools/cli/options/options.h"

#include "base/video.h"
#include <string.h>

#define NAMES(...)                                                                                 \
    .names = (const char *const[])                                                                 \
    {                                                                                              \
        __VA_ARGS__, NULL                                                                          \
    }
#define COMMAND(field) .offset = offsetof(command, field)

static const char *const axes_names[] = {"", "hwc", "chw", NULL};
static const char *const video_codec_names[] = {"", "h264", "hevc", "vp9", "prores", "ffv1", NULL};

const option options[] = {
    {"--json", NULL, "one JSON object a line", read_flag, INFO, COMMAND(json)},
    {"--quantiles", "LIST", "these percentiles of each channel, 0 to 100", read_quantiles, INFO,
     COMMAND(quantiles)},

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
    {"--as-stored", NULL, "never convert colours to suit the output's format", read_flag, WRITING,
     COMMAND(save.as_stored), .topic = "colour"},
    {"--srgb", NULL, "convert pictures to sRGB on loading", read_flag, READING, COMMAND(load.srgb),
     .topic = "colour"},
    {"--input-axes", "ORDER", "of .npy input, where its shape does not tell", read_name, READING,
     COMMAND(load.input_axes), .names = axes_names},
    {"--channels", "NAME", "load as gray, rgb or rgba", read_name, READING, COMMAND(load.channels),
     NAMES("", "gray", "", "rgb", "rgba")},
    {"--alpha", "KIND", "of the input: straight, premultiplied, or none for a band", read_name,
     READING, COMMAND(alpha), NAMES("straight", "premultiplied", "none"), .topic = "colour"},
    {"--draft", NULL, "read a JPEG smaller and faster, for a first step resize", read_flag, WRITING,
     COMMAND(draft)},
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
    {"--video-codec", "NAME", "h264, hevc, vp9, prores or ffv1", read_name, WRITING,
     COMMAND(video_codec), .names = video_codec_names, .topic = "video"},
    {"--loop", "N", "a GIF or WebP plays N times, or for ever with 0", read_int32, WRITING,
     COMMAND(plays), .high = UINT16_MAX, .topic = "video"},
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

const char *command_video_codec(const command *command)
{
    return command->video_codec ? video_codec_names[command->video_codec] : NULL;
}

int32_t command_plays(const command *command, int32_t own)
{
    return first_given(command->given, "--loop") ? command->plays : own;
}

const pxw_step_info info_step = {
    "info", "describe files",
    .help = "  pixweft info photo.jpg\n"
            "  pixweft info --json *.jpg\n\n"
            "Gives each file's size and type, each channel's range, and where an image\n"
            "is not finite."};

const pxw_step_info *step_info_at(size_t index)
{
    const pxw_step_info *step = pxw_step_info_at(index);
    return !step && pxw_step_info_at(index - 1) ? &info_step : step;
}

unsigned groups_of(const pxw_step_info *step)
{
    return step == &info_step ? READING | INFO : GENERAL;
}

const pxw_option *step_option_at(const pxw_step_info *step, size_t index)
{
    const pxw_option *option = NULL;
    for (size_t i = 0; step != &info_step && (option = pxw_option_at(step, i)); i++)
        if (!option->keyword_only && index-- == 0)
            break;
    return option;
}
