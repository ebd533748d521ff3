#include "tools/cli/video/codecs.h"

#include <string.h>

static const video_codec codecs[] = {
    {"h264", "libx264", "-preset veryfast", 51, 12, "yuv420p", .needs_even_sides = true,
     .tells_interlacing = true},
    {"hevc", "libx265", "-preset veryfast", 51, 12, "yuv420p", "yuv420p10le", .box_tag = "hvc1",
     .needs_even_sides = true},
    {"vp9", "libvpx-vp9", "-row-mt 1 -cpu-used 4 -b:v 0", 63, 20, "yuv420p", "yuv420p10le",
     .alpha_pixels = "yuva420p"},
    /* By the pixels, the encoder picks the profile 422 HQ or 4444. */
    {"prores", "prores_ks", "-vendor apl0", 0, 0, "yuv422p10le", "yuv422p10le", "yuva444p10le",
     "yuva444p10le", .tells_interlacing = true},
    /* With -level 3, ffmpeg 5.1 makes a picture of one row black. */
    {"ffv1", "ffv1", "", 0, 0, "bgr0", "gbrp16le", "bgra", "gbrap16le", .is_rgb = true},
};

const video_codec *video_codec_named(const char *name)
{
    for (size_t i = 0; name && i < sizeof codecs / sizeof *codecs; i++)
        if (strcmp(codecs[i].name, name) == 0)
            return &codecs[i];
    return NULL;
}
