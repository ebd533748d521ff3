#!/usr/bin/env bash
# Percentiles, the sRGB curve, NaN filling and bf16.
# shellcheck source=tests/cli/harness.sh
. "$(dirname "$0")/harness.sh"

# A NaN, and one half.
make_faulty() {
    printf 'Pf 2 1 1\n\x7f\xc0\0\0\x3f\0\0\0' >faulty.pfm
}

test_stretch_between_two_percentiles() {
    pixweft scale --levels '20%, 80%' ramp.pgm -o x.pgm
    is '255 0 85 255 170 0' "$(tail_bytes 6 x.pgm)"
}

test_quantiles_are_samples_that_occur() {
    pixweft info --json --quantiles 0,50%,100 rgb.ppm >out
    grep -qF '"quantiles": [[10, 10, 100], [20, 20, 100], [30, 30, 100]]' out
    pixweft info --quantiles 50 ramp.pgm >out
    is '50% 30' "$(awk 'NR > 1 { print $NF }' out | xargs)"
    printf 'Pf 1 1 1\n\x7f\xc0\0\0' | pixweft info --json --quantiles 5 - >out
    grep -qF '"quantiles": [null]' out
}

test_a_filled_nan_takes_no_gain_and_is_not_clipped() {
    make_faulty
    pixweft scale --gain 2 --fill-nan 0.2 --type u8 faulty.pfm -o x.pgm
    is '51 255' "$(tail_bytes 2 x.pgm)"
    silent pixweft convert --fill-nan 0 --type u8 faulty.pfm -o x.pgm
    fails 0 clip pixweft convert --fill-nan 2 --type u8 faulty.pfm -o x.pgm
}

test_the_curves_work_on_light() {
    pixweft scale --linear --gain 2 rgb.ppm -o x.ppm
    is '138 138 138' "$(tail_bytes 6 x.ppm | cut -d' ' -f1-3)"
    pixweft convert --from-srgb rgb.ppm -o light.npy; grep -qa f4 light.npy
    pixweft convert --to-srgb --type u8 --input-axes hwc light.npy -o x.ppm
    is '100 100 100 10 20 30' "$(tail_bytes 6 x.ppm)"
}

test_one_curve_alone_drops_the_profile() {
    pixweft convert rgb.ppm -o plain.jpg
    printf '\xFF\xD8\xFF\xE2\0\x94ICC_PROFILE\0\1\1\0\0\0\x84%12sRGB %112s' \
        '' wide >tagged.jpg; tail -c +3 plain.jpg >>tagged.jpg
    profiles() { pixweft scale "$@" --type u8 tagged.jpg -o - | grep -ac wide || :; }
    is '1 0 0' "$(profiles --linear) $(profiles --from-srgb) $(profiles --to-srgb)"
}

test_files_take_bf16_as_f32() {
    echo P2 1 1 255 85 >third.pgm
    silent pixweft convert --type bf16 third.pgm -o x.npy
    grep -qa "'<f4'" x.npy; is '0 0 171 62' "$(tail_bytes 4 x.npy)"
}

test_wrong_words_name_their_option() {
    for words in 'scale --levels 1,99' 'scale --levels 5%,5%' 'scale --levels 1%,101%' \
        'scale --levels 1%' 'scale --levels 1%,9% --std 2' 'convert --levels 1%,9%' \
        'scale --levels 1%,9% --to-srgb' 'convert --linear' 'convert --fill-nan 1e39'; do
        read -ra options <<<"$words"
        fails 2 "${options[1]}" pixweft "${options[@]}" ramp.pgm -o x.png
    done
    fails 2 --quantiles pixweft info --quantiles 50,-1 ramp.pgm
}

run_tests "$@"
