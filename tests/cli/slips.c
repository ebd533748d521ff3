/* Likely mistakes get a warning, and the result that was asked for. */
#include "tests/cli/shell.h"

Test(slips, levels_typed_as_stored_values)
{
    shell("for words in 'sort --threshold 60,200' 'sort --threshold 0,255' \\\n"
          "  'sort --threshold 128,inf' 'sort --edges 30' 'scale --std 255' \\\n"
          "  'scale --mean 123.7,116.3,103.5' 'scale --offset 20' 'scale --offset -20'; do\n"
          "  set -- $words; pixweft \"$@\" rgb.ppm scene.png --format npy -o out/ 2>log\n"
          "  is 1 \"$(grep -ce \"warning: .*$2 .*shares.* 0 to 1\" log)\"\n"
          "  silent pixweft convert --type f32 then \"$@\" rgb.ppm -o x.npy\n"
          "done\n"
          "silent pixweft scale --gain -3 --offset 2 then sort --threshold .5,inf \\\n"
          "  rgb.ppm -o x.npy\n");
}

Test(slips, a_mask_that_selects_nothing)
{
    shell("echo P2 2 1 255 0 1 >ones; echo P3 2 1 255 255 0 0 0 0 255 >colours\n"
          "printf 'P7\\nWIDTH 2\\nHEIGHT 1\\nDEPTH 2\\nMAXVAL 255\\n'\\\n"
          "'ENDHDR\\n\\xff\\0\\0\\xff' >clear\n"
          "for mask in ones colours clear; do\n"
          "  fails 0 \"$mask: --mask selects nothing\" pixweft sort --mask $mask rgb.ppm -o x.ppm\n"
          "done\n"
          "echo P2 2 1 255 0 128 >half\n"
          "silent pixweft sort --mask half --key-image ones rgb.ppm -o x.ppm\n");
}

Test(slips, convert_clips)
{
    shell("pixweft scale --gain 3 --type f32 rgb.ppm -o bright.pfm\n"
          "printf 'Pf 1 1 1\\n\\x7f\\xc0\\0\\0' >nan.pfm\n"
          "printf 'Pf 1 1 1\\n\\xff\\x80\\0\\0' >inf.pfm\n"
          "for input in bright nan inf; do\n"
          "  fails 0 clip pixweft convert --type u16 $input.pfm -o x.png\n"
          "done\n"
          "to_u8=(then convert --type u8 -o x.png)\n"
          "fails 0 clip pixweft scale --offset -.1 --type f16 then sort rgb.ppm \"${to_u8[@]}\"\n"
          "silent pixweft scale --gain .5 bright.pfm \"${to_u8[@]}\"\n"
          "silent pixweft scale --gain 2.5 --type f32 rgb.ppm \"${to_u8[@]}\"\n"
          "silent pixweft scale --type u8 bright.pfm -o x.png\n");
}

Test(slips, a_format_against_the_extension)
{
    shell("for output in x.jpg '{}.JPG'; do\n"
          "  fails 0 '--format png' pixweft sort --format png rgb.ppm -o $output\n"
          "done\n"
          "is PNG \"$(head -c 4 x.jpg | tail -c 3)\"\n"
          "for output in x.ppm x.pnm x.data x.png/; do\n"
          "  silent pixweft sort --format ppm rgb.ppm -o $output\n"
          "done\n");
}

Test(slips, a_gain_or_offset_beyond_a_float_is_refused)
{
    shell("for words in '--gain 1,-1e39,1' '--offset 1e39' '--std 1e-39' '--mean 1e39' \\\n"
          "  '--mean 1e30 --std 1,1e-30,1'; do\n"
          "  set -- $words; fails 2 \"$1\" pixweft scale \"$@\" rgb.ppm -o x.npy\n"
          "done\n"
          "silent pixweft scale --gain 3.4e38 rgb.ppm -o x.npy\n");
}
