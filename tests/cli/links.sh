#!/usr/bin/env bash
# Inputs and outputs that are one file under two names.
# shellcheck source=tests/cli/harness.sh
. "$(dirname "$0")/harness.sh"

test_one_file_is_not_replaced_twice() {
    cp rgb.ppm before
    ln -s rgb.ppm near.ppm
    ln -s "$PWD/near.ppm" far.ppm
    ln rgb.ppm hard.ppm
    for name in near.ppm far.ppm hard.ppm; do
        fails 2 'would be written here' pixweft scale --gain 0.5 rgb.ppm "$name" --in-place
    done
    cmp before rgb.ppm
    pixweft scale --gain 0.5 near.ppm --in-place
    is '50 50 50 5 10 15' "$(tail_bytes 6 rgb.ppm)"
}

test_two_outputs_do_not_meet() {
    mkdir out
    ln -s ramp.pgm out/rgb.ppm
    fails 2 'would be written here' pixweft convert ramp.pgm rgb.ppm -o out/
    echo older >out/ramp.pgm
    fails 2 'would be written here' pixweft convert ramp.pgm rgb.ppm -o out/
    is older "$(<out/ramp.pgm)"
}

test_an_output_does_not_lead_to_another_input() {
    mkdir out
    ln -s ../ramp.pgm out/rgb.ppm
    fails 2 'would replace the input ramp.pgm' pixweft convert ramp.pgm rgb.ppm -o out/
}

test_numbered_frames_do_not_meet() {
    ln -s 2.pgm 1.pgm
    fails 2 'would both be written here' pixweft scale --gain 0..1 --frames 2 ramp.pgm -o %d.pgm
    [[ ! -e 2.pgm ]]
}

run_tests "$@"
