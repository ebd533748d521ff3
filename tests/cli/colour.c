/* What the command does about colour spaces. */
#include "tests/cli/shell.h"

/* One pixel of linear light, which Radiance rounds to 0.002, 0.18 and 0.25. */
#define RENDER                                                                                     \
    "printf 'PF 1 1 1\\n\\x3a\\x83\\x12\\x6f\\x3e\\x38\\x51\\xec\\x3e\\x80\\0\\0' >light.pfm\n"    \
    "pixweft convert light.pfm -o render.hdr\n"

Test(colour, a_narrower_type_waits_for_the_conversion)
{
    shell(RENDER "silent pixweft convert --type u8 render.hdr -o x.ppm\n"
                 "is '6 118 137' \"$(tail_bytes 3 x.ppm)\"\n"
                 "pixweft scale --gain 0.01 --type u8 render.hdr -o x.ppm\n"
                 "is '0 6 8' \"$(tail_bytes 3 x.ppm)\"\n"
                 "mkdir out; pixweft convert --type u8 light.pfm render.hdr --threads 1 "
                 "--format ppm -o out/\n"
                 "is '0 46 64 6 118 137' \"$(tail_bytes 3 out/light.ppm) $(tail_bytes 3 "
                 "out/render.ppm)\"\n");
}

Test(colour, values_are_left_or_converted_on_request)
{
    shell(RENDER "pixweft convert --type u8 --as-stored render.hdr -o x.ppm\n"
                 "is '0 46 64' \"$(tail_bytes 3 x.ppm)\"\n"
                 "pixweft convert --type u8 --srgb render.hdr -o x.npy\n"
                 "is '6 118 137' \"$(tail_bytes 3 x.npy)\"\n"
                 "pixweft scale --std 1 --type u8 render.hdr -o x.ppm\n"
                 "is '0 46 64' \"$(tail_bytes 3 x.ppm)\"\n");
}

Test(colour, info_names_the_colour_space)
{
    shell(
        RENDER
        "pixweft info render.hdr rgb.ppm ramp.pgm >out\n"
        "is 'linear sRGB,sRGB,numbers' \"$(sed -n 's/.* of [a-z0-9]*, //p' out | paste -sd,)\"\n");
}
