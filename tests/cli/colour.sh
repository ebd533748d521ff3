#!/usr/bin/env bash
# What the command does about colour spaces.
# shellcheck source=tests/cli/harness.sh
. "$(dirname "$0")/harness.sh"

# One pixel of linear light, which Radiance rounds to 0.002, 0.18 and 0.25.
make_render() {
    printf 'PF 1 1 1\n\x3a\x83\x12\x6f\x3e\x38\x51\xec\x3e\x80\0\0' >light.pfm
    pixweft convert light.pfm -o render.hdr
}

test_a_narrower_type_waits_for_the_conversion() {
    make_render
    silent pixweft convert --type u8 render.hdr -o x.ppm
    is '6 118 137' "$(tail_bytes 3 x.ppm)"
    pixweft scale --gain 0.01 --type u8 render.hdr -o x.ppm
    is '0 6 8' "$(tail_bytes 3 x.ppm)"
    mkdir out
    pixweft convert --type u8 light.pfm render.hdr --threads 1 --format ppm -o out/
    is '0 46 64 6 118 137' "$(tail_bytes 3 out/light.ppm) $(tail_bytes 3 out/render.ppm)"
}

test_values_are_left_or_converted_on_request() {
    make_render
    pixweft convert --type u8 --as-stored render.hdr -o x.ppm
    is '0 46 64' "$(tail_bytes 3 x.ppm)"
    pixweft convert --type u8 --srgb render.hdr -o x.npy
    is '6 118 137' "$(tail_bytes 3 x.npy)"
    pixweft scale --std 1 --type u8 render.hdr -o x.ppm
    is '0 46 64' "$(tail_bytes 3 x.ppm)"
}

test_info_names_the_colour_space() {
    make_render
    pixweft info render.hdr rgb.ppm ramp.pgm >out
    is 'linear sRGB,sRGB,numbers' "$(sed -n 's/.* of [a-z0-9]*, //p' out | paste -sd,)"
}

run_tests "$@"
