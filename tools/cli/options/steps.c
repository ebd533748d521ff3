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
    {"mask", "show which pixels a sort would select", add_mask, GENERAL | SELECT,
     .help = "  pixweft mask --threshold 20%,80% --select hue:330,40 photo.jpg -o mask.png\n\n"
             "Gives the selection as gray u8, 255 or 0: a preview, or a mask to paint on."},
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

const topic topics[] = {
    {"curves", SORT, "centres, waves and bends",
     "  pixweft sort --along rays --center 0.7,0.4 --threshold 50%,100% \\\n"
     "      photo.jpg -o burst.png\n"
     "  pixweft sort --along rows --wave 20,300 photo.jpg -o swell.png\n\n"
     "Curved lines for sort. As on straight ones, no pixel is resampled or lost."},
    {"spans", SORT, "cutting spans, and sorting only some",
     "  pixweft sort --along rows --length 80 --jitter 1 --skip 0.5 photo.jpg -o x.png\n\n"
     "How sort cuts runs of selected pixels into spans, and which it leaves alone."},
    {"options", GENERAL, "the general options: files and devices",
     "  pixweft sort --device cuda --explain photo.jpg --quality 80 -o sorted.jpg"},
    {"batches", GENERAL, "many files at once",
     "  pixweft sort --files-from list.txt --shard 0/8 --skip-existing -o out/\n\n"
     "Inputs may be files, folders or lists. In -o, {} is an input's name and {dir}\n"
     "its folder. A file that fails is reported, and the others go on."},
    {"video", GENERAL, "video, and values that move",
     "  pixweft sort --along 0..90 --frames 12 --bounce photo.jpg -o loop.mp4\n"
     "  pixweft sort --along rows --amount 0..1 loop.mp4 -o 'frames/%04d.png'\n\n"
     "Any number in a step's options may be A..B, and then moves from frame to frame.\n"
     "The frames are those of a video or a stream, several inputs, or one still\n"
     "repeated. %04d numbers them in the name of an output, a mask or another map."},
    {0},
};
