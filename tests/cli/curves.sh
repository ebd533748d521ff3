#!/usr/bin/env bash
# The options of curves and selections reach the library, whose own tests hold the arithmetic.
# shellcheck source=tests/cli/harness.sh
. "$(dirname "$0")/harness.sh"

test_lines_go_round_and_swing() {
    echo P2 3 3 255 9 8 7 6 5 4 3 2 1 >nine.pgm
    sorted() { pixweft sort "$@" nine.pgm -o - | tail_bytes 9; }
    is '4 3 2 6 5 1 7 8 9' "$(sorted --along circles --seam 0)"
    is '5 4 3 6 1 2 7 8 9' "$(sorted --along spiral)"
    is '3 4 7 6 1 8 9 2 5' "$(sorted --along rays --center 0,0)"
    for words in '' '--wave 9,50' '--wave 9,51' '--bend scene.png --bend-by '{9,-9}; do
        read -ra options <<<"$words"
        pixweft sort --along rows "${options[@]}" scene.png -o - | cksum
    done | sort -u | wc -l | grep -qx 5
}

test_spans_have_a_least_length_and_an_amount() {
    is '10 50 30 40 60 20' "$(pixweft sort --along rows --amount 0.7 ramp.pgm -o - | tail_bytes 6)"
    is '10 30 50 60 40 20' "$(pixweft sort --length 4 --min-length 3 ramp.pgm -o - | tail_bytes 6)"
}

test_the_mask_step_shows_what_all_options_select() {
    mask() { pixweft mask "${@:2}" --format pgm -o - | tail_bytes "$1"; }
    is '0 0 255 0 255 255' "$(mask 6 --threshold 20%,60% ramp.pgm)"
    is '0 0 255 0 255 0' "$(mask 6 --threshold 20%,60% --select red:0.1,1 ramp.pgm)"
    is '255 0' "$(mask 2 --select HUE:300,10 rgb.ppm)"
    is '0 255' "$(mask 2 --select hue:300,10 --invert rgb.ppm)"
    is '255 255' "$(mask 2 --threshold 0%,1% --threshold 0,1 rgb.ppm)"
    fails 1 '--select alpha needs an alpha' mask 2 --select alpha:0,1 rgb.ppm
    fails 0 '--select takes shares' mask 2 --select red:60,200 rgb.ppm
}

test_an_option_needs_its_kind_of_line() {
    for words in '--center 0,0' '--seam 0 --along spiral' '--wave 1,9 --along rays' \
        '--bend x --along rows' '--bend x --bend-by 1' '--seed 1 --along circles --seam 0' \
        '--wave 1.5,9 --along 5' '--center 0 --along rays' '--select hue' '--select hue:1%,2%' \
        '--select red:0,1 --each-channel' '--threshold 1%,101%'; do
        read -ra options <<<"$words"
        fails 2 "${words%% *}" pixweft sort "${options[@]}" ramp.pgm -o x.png
    done
    silent pixweft sort --along circles --seed 1 ramp.pgm -o x.png
}

run_tests "$@"
