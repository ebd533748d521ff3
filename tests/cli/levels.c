/* Percentiles, the sRGB curve, NaN filling and bf16. */
#include "tests/cli/shell.h"

/* A NaN, and one half. */
#define FAULTY "printf 'Pf 2 1 1\\n\\x7f\\xc0\\0\\0\\x3f\\0\\0\\0' >faulty.pfm\n"

Test(levels, stretch_between_two_percentiles)
{
    shell("pixweft scale --levels '20%, 80%' ramp.pgm -o x.pgm\n"
          "is '255 0 85 255 170 0' \"$(tail_bytes 6 x.pgm)\"\n");
}

Test(levels, quantiles_are_samples_that_occur)
{
    shell("pixweft info --json --quantiles 0,50%,100 rgb.ppm >out\n"
          "grep -qF '\"quantiles\": [[10, 10, 100], [20, 20, 100], [30, 30, 100]]' out\n"
          "pixweft info --quantiles 50 ramp.pgm >out\n"
          "is '50% 30' \"$(awk 'NR > 1 { print $NF }' out | xargs)\"\n"
          "printf 'Pf 1 1 1\\n\\x7f\\xc0\\0\\0' | pixweft info --json --quantiles 5 - >out\n"
          "grep -qF '\"quantiles\": [null]' out\n");
}

Test(levels, a_filled_nan_takes_no_gain_and_is_not_clipped)
{
    shell(FAULTY "pixweft scale --gain 2 --fill-nan 0.2 --type u8 faulty.pfm -o x.pgm\n"
                 "is '51 255' \"$(tail_bytes 2 x.pgm)\"\n"
                 "silent pixweft convert --fill-nan 0 --type u8 faulty.pfm -o x.pgm\n"
                 "fails 0 clip pixweft convert --fill-nan 2 --type u8 faulty.pfm -o x.pgm\n");
}

Test(levels, the_curves_work_on_light)
{
    shell("pixweft scale --linear --gain 2 rgb.ppm -o x.ppm\n"
          "is '138 138 138' \"$(tail_bytes 6 x.ppm | cut -d' ' -f1-3)\"\n"
          "pixweft convert --from-srgb rgb.ppm -o light.npy; grep -qa f4 light.npy\n"
          "pixweft convert --to-srgb --type u8 --input-axes hwc light.npy -o x.ppm\n"
          "is '100 100 100 10 20 30' \"$(tail_bytes 6 x.ppm)\"\n");
}

Test(levels, one_curve_alone_drops_the_profile)
{
    shell(
        "pixweft convert rgb.ppm -o plain.jpg\n"
        "printf '\\xFF\\xD8\\xFF\\xE2\\0\\x94ICC_PROFILE\\0\\1\\1\\0\\0\\0\\x84%12sRGB %112s' \\\n"
        "  '' wide >tagged.jpg; tail -c +3 plain.jpg >>tagged.jpg\n"
        "profiles() { pixweft scale \"$@\" --type u8 tagged.jpg -o - | grep -ac wide || :; }\n"
        "is '1 0 0' \"$(profiles --linear) $(profiles --from-srgb) $(profiles --to-srgb)\"\n");
}

Test(levels, files_take_bf16_as_f32)
{
    shell("echo P2 1 1 255 85 >third.pgm\n"
          "silent pixweft convert --type bf16 third.pgm -o x.npy\n"
          "grep -qa \"'<f4'\" x.npy; is '0 0 171 62' \"$(tail_bytes 4 x.npy)\"\n");
}

Test(levels, wrong_words_name_their_option)
{
    shell("for words in 'scale --levels 1,99' 'scale --levels 5%,5%' 'scale --levels 1%,101%' \\\n"
          "  'scale --levels 1%' 'scale --levels 1%,9% --std 2' 'convert --levels 1%,9%' \\\n"
          "  'scale --levels 1%,9% --to-srgb' 'convert --linear' 'convert --fill-nan 1e39'; do\n"
          "  set -- $words; fails 2 \"$2\" pixweft \"$@\" ramp.pgm -o x.png\n"
          "done\n"
          "fails 2 --quantiles pixweft info --quantiles 50,-1 ramp.pgm\n");
}
