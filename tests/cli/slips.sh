#!/usr/bin/env bash
# Likely mistakes get a warning, and the result that was asked for.
# shellcheck source=tests/cli/harness.sh
. "$(dirname "$0")/harness.sh"

test_levels_typed_as_stored_values() {
    for words in 'sort --threshold 60,200' 'sort --threshold 0,255' \
        'sort --threshold 128,inf' 'sort --edges 30' 'scale --std 255' \
        'scale --mean 123.7,116.3,103.5' 'scale --offset 20' 'scale --offset -20'; do
        read -ra options <<<"$words"
        pixweft "${options[@]}" rgb.ppm scene.png --format npy -o out/ 2>log
        is 1 "$(grep -ce "warning: .*${options[1]} .*shares.* 0 to 1" log)"
        silent pixweft convert --type f32 'then' "${options[@]}" rgb.ppm -o x.npy
    done
    silent pixweft scale --gain -3 --offset 2 'then' sort --threshold .5,inf \
        rgb.ppm -o x.npy
}

test_a_mask_that_selects_nothing() {
    echo P2 2 1 255 0 1 >ones; echo P3 2 1 255 255 0 0 0 0 255 >colours
    printf 'P7\nWIDTH 2\nHEIGHT 1\nDEPTH 2\nMAXVAL 255\nENDHDR\n\xff\0\0\xff' >clear
    for mask in ones colours clear; do
        fails 0 "$mask: --mask selects nothing" pixweft sort --mask $mask rgb.ppm -o x.ppm
    done
    echo P2 2 1 255 0 128 >half
    silent pixweft sort --mask half --key-image ones rgb.ppm -o x.ppm
}

test_convert_clips() {
    pixweft scale --gain 3 --type f32 rgb.ppm -o bright.pfm
    printf 'Pf 1 1 1\n\x7f\xc0\0\0' >nan.pfm
    printf 'Pf 1 1 1\n\xff\x80\0\0' >inf.pfm
    for input in bright nan inf; do
        fails 0 clip pixweft convert --type u16 $input.pfm -o x.png
    done
    to_u8=('then' convert --type u8 -o x.png)
    fails 0 clip pixweft scale --offset -.1 --type f16 'then' sort rgb.ppm "${to_u8[@]}"
    silent pixweft scale --gain .5 bright.pfm "${to_u8[@]}"
    silent pixweft scale --gain 2.5 --type f32 rgb.ppm "${to_u8[@]}"
    silent pixweft scale --type u8 bright.pfm -o x.png
}

test_a_format_against_the_extension() {
    for output in x.jpg '{}.JPG'; do
        fails 0 '--format png' pixweft sort --format png rgb.ppm -o $output
    done
    is PNG "$(head -c 4 x.jpg | tail -c 3)"
    for output in x.ppm x.pnm x.data x.png/; do
        silent pixweft sort --format ppm rgb.ppm -o $output
    done
}

test_a_gain_or_offset_beyond_a_float_is_refused() {
    for words in '--gain 1,-1e39,1' '--offset 1e39' '--std 1e-39' '--mean 1e39' \
        '--mean 1e30 --std 1,1e-30,1'; do
        read -ra options <<<"$words"
        fails 2 "${options[0]}" pixweft scale "${options[@]}" rgb.ppm -o x.npy
    done
    silent pixweft scale --gain 3.4e38 rgb.ppm -o x.npy
}

run_tests "$@"
