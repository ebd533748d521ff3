#!/usr/bin/env bash
# Frames on standard input, and pipes that close.
# shellcheck source=tests/cli/harness.sh
. "$(dirname "$0")/harness.sh"

test_frames_keep_their_order_and_may_change_size() {
    pixweft convert scene.png -o big.ppm
    frames=(big.ppm ramp.pgm rgb.ppm big.ppm rgb.ppm ramp.pgm)
    for f in "${frames[@]}"; do pixweft sort "$f" -o -; done >once
    cat once once once >wanted
    for _ in 1 2 3; do cat "${frames[@]}"; done >video
    piped video | pixweft sort --threads 4 - -o - | cmp - wanted
    pixweft sort - -o file.pnm <video; cmp file.pnm wanted
    fails 1 'holds one frame' pixweft sort - -o x.png <video
    fails 0 'first of its frames' pixweft sort video -o x.png
}

test_a_frame_cut_short_fails_after_the_whole_ones() {
    { cat rgb.ppm rgb.ppm rgb.ppm; printf 'P6 9 9 255 abc'; } >video
    fails 1 'frame 4: the file ends early' pixweft sort - -o - <video >out
    is 3 "$(grep -ac P6 out)"
    fails 1 'frame 4' pixweft sort - -o x.ppm <video; [[ ! -e x.ppm ]]
}

test_a_frame_goes_out_before_the_next_comes_in() {
    mkfifo in out; pixweft sort - -o - <in >out &
    exec 3>in 4<out
    for _ in 1 2 3; do
        printf 'P5 2 1 255 ba' >&3; read -rt 30 -N 13 -u 4 frame; is ab "${frame: -2}"
    done
    exec 3>&-; wait $!
}

test_no_frame_is_lost_in_silence() {
    for format in png jpg npy bmp hdr; do
        pixweft convert scene.png -o one.$format
        cat one.$format{,,} | fails 0 '-c:v ppm' pixweft sort - -o x.ppm
        { cat one.$format; printf '\n\0'; } | silent pixweft sort - -o x.ppm
    done
    pixweft convert rgb.ppm -o one.ppm
    for stray in x Px '\0'; do
        for frames in 1 3; do
            { for _ in $(seq $frames); do cat one.ppm; done
                printf %b "$stray"; cat one.ppm; } >video
            fails 0 "frame $frames: the rest" pixweft sort - -o x.ppm <video
            is $frames "$(grep -ac P6 x.ppm)"
        done
    done
    cat one.ppm one.ppm | fails 0 'first frame' pixweft info - >/dev/null
    cat one.ppm one.ppm | fails 0 'first frame' pixweft sort --mask - rgb.ppm -o x.ppm
    cat one.jpg one.jpg | fails 0 'first image' pixweft sort /dev/stdin -o x.ppm
}

test_a_later_frame_warns_too_but_once() {
    dark='Pf 1 1 1\n\0\0\0\0' bright='Pf 1 1 1\n\x40\0\0\0'
    printf %b "$dark" "$bright" "$bright" >video
    for words in '--format pgm' '--type u8'; do
        read -ra options <<<"$words"
        pixweft convert "${options[@]}" - -o - <video >/dev/null 2>log; is 1 "$(grep -c clip log)"
    done
}

test_the_run_ends_with_its_output_while_the_input_is_idle() {
    mkfifo in out; exec 3<>in
    # shellcheck disable=SC2317 # `fails` calls it.
    idle() { timeout 30 pixweft sort "$@" <in; }
    fails 1 'Broken pipe' idle - -o - > >(:)
    fails 1 'Broken pipe' idle in -o - > >(:)
    printf 'P5 2 1 255 baP5 2 1 255 ba' >&3; head -c 26 out >/dev/null &
    fails 1 'out: cannot write: Broken pipe' idle - -o out
}

test_the_run_ends_with_a_failure_while_the_input_is_idle() {
    mkfifo in; exec 3<>in; before=$(ls -A); nan='Pf 1 1 1\n\x7f\xc0\0\0'
    printf 'Pf 1 1 1\n\0\0\0\0%b' "$nan" >&3
    fails 1 'frame 2' timeout 30 pixweft unique --threads 4 - -o x.pfm <in
    is "$before" "$(ls -A)"
}

test_the_recipe_in_the_manual_keeps_saturated_colours() {
    echo P3 8 1 9 9 0 0 0 9 0 0 0 9 9 9 0 0 9 9 9 0 9 1 7 3 7 2 1 >bars.ppm
    ffmpeg -v error -i bars.ppm -pix_fmt yuv420p -colorspace bt709 \
        -vf scale=256:32:flags=neighbor:out_color_matrix=bt709 clip.mp4
    eval "$(grep '^pixweft .*clip.mp4 -o melted.mp4' "$source/docs/video.md")"
    stored() {
        ffmpeg -v error -i "$1" -vf scale=8:1:flags=neighbor,format=yuv444p -f rawvideo -
    }
    read -ra wanted < <(stored clip.mp4 | tail_bytes 24)
    read -ra got < <(stored melted.mp4 | tail_bytes 24)
    for i in {0..23}; do
        (((wanted[i] - got[i]) ** 2 <= 4)) || is "${wanted[*]}" "${got[*]}"
    done
    ffprobe -v error -show_entries stream=color_space melted.mp4 | grep -q =bt709
}

run_tests "$@"
