/* The options of curves and selections reach the library, whose own tests hold the arithmetic. */
#include "tests/cli/shell.h"

Test(curves, lines_go_round_and_swing)
{
    shell("echo P2 3 3 255 9 8 7 6 5 4 3 2 1 >nine.pgm\n"
          "sorted() { pixweft sort \"$@\" nine.pgm -o - | tail_bytes 9; }\n"
          "is '4 3 2 6 5 1 7 8 9' \"$(sorted --along circles --seam 0)\"\n"
          "is '5 4 3 6 1 2 7 8 9' \"$(sorted --along spiral)\"\n"
          "echo P2 5 1 255 1 2 9 4 3 >row.pgm\n"
          "is '2 1 3 4 9' \"$(pixweft sort --along rays --center 0.4,0.5 row.pgm -o - | tail_bytes "
          "5)\"\n"
          "for words in '' '--wave 9,50' '--wave 9,51' '--bend scene.png --bend-by '{9,-9}; do\n"
          "  pixweft sort --along rows $words scene.png -o - | cksum\n"
          "done | sort -u | wc -l | grep -qx 5\n");
}

Test(curves, spans_have_a_least_length_and_an_amount)
{
    shell("is '10 50 30 40 60 20' \"$(pixweft sort --along rows --amount 0.7 ramp.pgm -o - | "
          "tail_bytes 6)\"\n"
          "is '10 30 50 60 40 20' \"$(pixweft sort --length 4 --min-length 3 ramp.pgm -o - | "
          "tail_bytes 6)\"\n");
}

Test(curves, the_mask_step_shows_what_all_options_select)
{
    shell("mask() { pixweft mask \"${@:2}\" --format pgm -o - | tail_bytes $1; }\n"
          "is '0 0 255 0 255 255' \"$(mask 6 --threshold 20%,60% ramp.pgm)\"\n"
          "is '0 0 255 0 255 0' \"$(mask 6 --threshold 20%,60% --select red:0.1,1 ramp.pgm)\"\n"
          "is '255 0' \"$(mask 2 --select HUE:300,10 rgb.ppm)\"\n"
          "is '0 255' \"$(mask 2 --select hue:300,10 --invert rgb.ppm)\"\n"
          "is '255 255' \"$(mask 2 --threshold 0%,1% --threshold 0,1 rgb.ppm)\"\n"
          "fails 1 '--select alpha needs an alpha' mask 2 --select alpha:0,1 rgb.ppm\n"
          "fails 0 '--select takes shares' mask 2 --select red:60,200 rgb.ppm\n");
}

Test(curves, an_option_needs_its_kind_of_line)
{
    shell(
        "for words in '--center 0,0' '--seam 0 --along spiral' '--wave 1,9 --along rays' \\\n"
        "  '--bend x --along rows' '--bend x --bend-by 1' '--seed 1 --along circles --seam 0' \\\n"
        "  '--wave 1.5,9 --along 5' '--center 0 --along rays' '--select hue' '--select hue:1%,2%' "
        "\\\n"
        "  '--select red:0,1 --each-channel' '--threshold 1%,101%'; do\n"
        "  fails 2 \"${words%% *}\" pixweft sort $words ramp.pgm -o x.png\n"
        "done\n"
        "silent pixweft sort --along circles --seed 1 ramp.pgm -o x.png\n");
}
