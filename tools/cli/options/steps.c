/* Each page of help fits 80 columns and 24 lines. */
#include "tools/cli/options/options.h"

const step_kind step_kinds[] = {
    {"scale", "multiply and shift each channel, or normalise for a network", add_scale,
     GENERAL | GAIN | TYPE,
     .help = "  pixweft scale --gain 1.2,1,0.8 photo.jpg -o warm.jpg\n"
             "  pixweft scale --levels 1%,99% photo.jpg -o clear.jpg\n"
             "  pixweft scale --mean 0.485,0.456,0.406 --std 0.229,0.224,0.225 \\\n"
             "      photo.jpg --axes chw -o tensor.npy\n\n"
             "Scales each channel. A LIST has one value for all colours, one for each\n"
             "colour, or one for each channel with alpha last."},
    {"convert", "change the format, the sample type or the channels", add_convert, GENERAL | TYPE,
     .help = "  pixweft convert photo.jpg -o photo.png\n"
             "  pixweft convert --type f16 --channels rgb *.jpg --format npy -o tensors/\n\n"
             "Changes the format or the sample type, keeping each share of full scale."},
    {"sort", "sort pixels, in the whole image or along lines and spans", add_sort,
     GENERAL | ORDER | SELECT | SORT,
     .help = "  pixweft sort --along columns --threshold 0.25,0.8 photo.jpg -o melted.png\n"
             "  pixweft sort --along 30 --key hue --length 80 --jitter 1 photo.jpg -o rain.png\n\n"
             "Sorts each span: a run of selected pixels on one line, with no cut inside."},
    {"unique", "list the distinct pixels", add_unique, GENERAL | ORDER, .last = true,
     .help = "  pixweft unique --key hue photo.jpg -o palette.png\n\n"
             "Gives one row of the distinct pixels in key order, without NaNs."},
    {"info", "describe files", NULL, READING | INFO,
     .help = "  pixweft info photo.jpg\n"
             "  pixweft info --json *.jpg\n\n"
             "Gives each file's size and type, each channel's range, and where an image\n"
             "is not finite."},
    {0},
};
