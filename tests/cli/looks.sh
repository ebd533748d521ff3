#!/usr/bin/env bash
# Named looks, sizes in percent and masks of any size, as the command reads them.
# shellcheck source=tests/cli/harness.sh
. "$(dirname "$0")/harness.sh"

sorted() {
    pixweft sort "$@" scene.png --format ppm -o - | cksum
}

test_each_look_is_the_options_that_are_listed() {
    pixweft looks >list
    while IFS=$'\t' read -r name words; do
        read -ra options <<<"$words"
        sorted --look "$name" >>sums
        is "$(sorted "${options[@]}")" "$(tail -n 1 sums)"
        holds "$source/docs/sorting.md" "look-$name.jpg"
    done <list
    is "$(wc -l <list)" "$(sort -u sums | wc -l)"
    fails 2 '--look NAME' pixweft looks melt
    fails 2 'melt, paint' pixweft sort --look taste scene.png -o out.png
}

test_options_beside_a_look_win_wherever_they_stand() {
    is "$(sorted --along rows --length 9)" "$(sorted --length 9 --look glass)"
    is "$(sorted --along rows --length 9)" "$(sorted --look glass --length 9)"
    fails 2 '--seed has no effect' pixweft sort --look glass --seed 1 scene.png -o out.png
    [[ $(sorted --look rain) != "$(sorted --look rain --seed 1)" ]]
}

test_a_size_in_percent_moves_smoothly() {
    pixweft sort --along rows --length 2%..3% --frames 3 scene.png -o '%d.ppm'
    is "$(sorted --along rows --length 8)" "$(cksum <2.ppm)"
    fails 2 --wave pixweft sort --along rows --wave 2%,30 scene.png -o out.png
    fails 2 --mix pixweft sort --mix 50% scene.png -o out.png
}

test_a_mask_of_the_same_proportions_is_resized() {
    pixweft resize --by 2 --filter bilinear "$source/images/halo.png" -o full.png
    is "$(sorted --protect full.png --soft)" "$(sorted --protect "$source/images/halo.png" --soft)"
    fails 1 'that of --protect is 180x180' \
        pixweft sort --protect "$source/images/porthole.png" scene.png -o x.png
}

test_linked_levels_keep_hues() {
    echo P3 2 1 255 51 102 51 0 0 0 >green.ppm
    is '128 255 128 0 0 0' "$(pixweft scale --levels 0%,100% --linked green.ppm -o - | tail_bytes 6)"
}

run_tests "$@"
