#!/usr/bin/env bash
# Each step and option reaches the library, and gives the right pixels.
# shellcheck source=tests/cli/harness.sh
. "$(dirname "$0")/harness.sh"

test_scale_spreads_its_lists() {
    px() { pixweft scale "$@" -o - | tail_bytes "$n"; }; n=6
    is '200 200 200 20 40 60' "$(px --gain 2 rgb.ppm)"
    is '200 100 50 20 20 15' "$(px --gain ' 2, 1 ,.5,9' rgb.ppm)"
    is '0 0 0 0 0 0' "$(px --offset=-1 rgb.ppm)"
    is '98 98 98 0 0 0' "$(px --mean 0.2 --std 0.5 --type U8 rgb.ppm)"
    n=4; is '5 10 15 255' "$(px --gain .5 --channels rgba --format pam rgb.ppm)"
    fails 1 'rgb.ppm: --gain has 2 values' pixweft scale --gain 1,2 rgb.ppm -o x.png
    fails 1 '--channels rgb' pixweft scale --std 1,2,3 ramp.pgm -o x.png
}

test_normalising_gives_float_planes() {
    pixweft scale --mean 0.5 rgb.ppm --axes chw -o x.npy
    grep -aqF "'<f4', 'fortran_order': False, 'shape': (3, 1, 2)" x.npy
}

test_sort_takes_each_option() {
    px() { pixweft sort "$@" ramp.pgm -o - | tail_bytes 6; }
    echo P1 3 2 0 0 1 1 0 0 >mask.pbm; echo P2 3 2 9 5 4 3 2 1 0 >key.pgm
    is '10 20 30 40 50 60' "$(px)"
    is '50 30 10 60 40 20' "$(px --along ROWS --descending)"
    is '50 30 10 60 40 20' "$(px --along -180)"
    is '50 10 20 60 40 30' "$(px --along columns)"
    is '10 30 50 60 20 40' "$(px --threshold 0,0.2)"
    is '50 10 30 60 20 40' "$(px --threshold 0.18,inf --invert)"
    is '10 50 30 60 20 40' "$(px --mask mask.pbm)"
    is '20 40 60 30 10 50' "$(px --key-image key.pgm)"
    is '50 10 30 20 40 60' "$(px --edges 0.1)"
    is '10 50 30 60 20 40' "$(px --length 2)"
    is '50 10 30 60 40 20' "$(px --skip 1 --seed 4294967295)"
    is '100 100 100 10 20 30' "$(pixweft sort --key saturation rgb.ppm -o - | tail_bytes 6)"
    echo P1 1 2 0 1 >tall.pbm
    fails 1 '320x180, but that of --mask is 1x2' pixweft sort --mask tall.pbm scene.png -o x.png
    fails 1 '--key alpha' pixweft unique --key alpha rgb.ppm -o x.png
}

test_a_chain_equals_its_steps_in_every_layout() {
    pixweft scale --gain 1.2,1,.8 --type u16 scene.png -o - |
        pixweft sort --along 30 --length 40 --jitter 1 - -o - |
        pixweft convert --type u8 - -o steps.png
    for layout in interleaved padded planar; do
        fails 0 "reads $layout" pixweft scale --gain 1.2,1,.8 scene.png --type u16 \
            'then' sort --along 30 --length 40 --jitter 1 --layout $layout --threads 3 \
            'then' convert --type u8 --explain -ochain.png
        cmp steps.png chain.png
    done
}

test_unique_counts_what_it_drops() {
    pixweft scale --gain 6 'then' unique --descending ramp.pgm -o row.pgm
    is '5 1' "$(sed -n 2p row.pgm)"; is '255 240 180 120 60' "$(tail_bytes 5 row.pgm)"
    printf 'Pf 2 1 1\n\x7f\xc0\0\0\0\0\0\0' >some.pfm
    printf 'Pf 1 1 1\n\x7f\xc0\0\0' >all.pfm
    fails 0 'warning: some.pfm: unique dropped 1 pixel' pixweft unique some.pfm -o x.npy
    fails 1 'leaves nothing' pixweft unique all.pfm -o y.npy
}

test_info_gives_json_and_a_table() {
    printf 'Pf 2 1 1\n\x7f\xc0\0\0\x7f\x80\0\0' >odd.pfm
    wanted='{"file": "ramp.pgm", "format": "pnm", "width": 3, "height": 2, "channels": 1, '
    wanted+='"type": "u8", "colour": "numbers", "alpha": "none", '
    wanted+='"min": [10], "max": [60], "mean": [35], "nan": [0], '
    wanted+='"inf": [0], "first_nonfinite": null}'
    is "$wanted" "$(pixweft info --json ramp.pgm)"
    pixweft info --json odd.pfm |
        grep -qF '[null], "nan": [1], "inf": [1], "first_nonfinite": [0, 0]}'
    fails 1 'absent: No such file' pixweft info absent rgb.ppm >table
    grep -Eq 'green +20 +100 +60$' table
}

test_limits_name_their_option() {
    fails 1 '3x2 is more than the 5 pixels that --max-pixels' \
        pixweft info --max-pixels 5 ramp.pgm
    pixweft convert rgb.ppm -o small.npy
    fails 1 'say which with --input-axes' pixweft info small.npy
    fails 1 '--device cuda' pixweft sort --device cuda:999 ramp.pgm -o x.png
}

run_tests "$@"
