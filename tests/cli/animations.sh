#!/usr/bin/env bash
# GIF and WebP animations, and TIFF's pages.
# shellcheck source=tests/cli/harness.sh
. "$(dirname "$0")/harness.sh"

delays() { ffprobe -v error -of csv=p=0 -show_entries packet=duration "$@" | xargs; }

test_pages_of_any_sizes_stay_pages() {
    [[ $(writable tiff) ]] || exit "$SKIPPED"
    cat ramp.pgm rgb.ppm ramp.pgm | silent pixweft convert - -o stack.tif
    silent pixweft sort --threads 3 stack.tif -o out/
    silent pixweft convert out/stack.tif -o %d.pnm
    pixweft sort ramp.pgm -o - | cmp - 3.pnm
    pixweft sort rgb.ppm -o - | cmp - 2.pnm
    fails 0 'first of its pages' pixweft convert stack.tif -o x.png
    cp stack.tif before
    fails 0 'kept as stack.tif.~1~' pixweft sort --in-place stack.tif
    cmp before stack.tif.~1~; cmp stack.tif out/stack.tif
}

test_pages_that_form_a_loop_are_an_error() {
    [[ $(writable tiff) ]] || exit "$SKIPPED"
    pixweft convert --frames 2 ramp.pgm -o two.tif
    { head -c -4 two.tif; head -c 8 two.tif | tail -c 4; } >loop.tif
    fails 1 'form a loop' pixweft convert loop.tif -o x.tif
    [[ ! -e x.tif ]]
}

test_webp_keeps_its_frames_their_times_and_its_plays() {
    [[ $(writable webp) ]] || exit "$SKIPPED"
    silent pixweft scale --gain 0..1 --frames 3 --fps 4 --loop 3 rgb.ppm -o a.webp
    silent pixweft convert a.webp -o b.webp; cmp a.webp b.webp
    silent pixweft convert b.webp -o %d.ppm
    is '0 0 0 10 20 30' "$(tail_bytes 3 1.ppm) $(tail_bytes 3 3.ppm)"
    fails 0 'first frame' pixweft convert a.webp -o x.png
    pixweft convert - -o still.webp <rgb.ppm; lacks still.webp ANIM
    cat rgb.ppm ramp.pgm | fails 1 'frame 2: it gives 3x2' pixweft convert - -o x.webp
    needs ffmpeg
    silent pixweft convert a.webp -o a.gif
    is '25 25 25' "$(delays a.gif)"
    built_with GIFLIB || exit "$SKIPPED"
    silent pixweft convert a.gif -o c.webp
    is '3 0' "$(head -c 44 c.webp | tail_bytes 2)"
}

test_a_gif_drops_frames_that_browsers_would_slow_down() {
    needs ffmpeg
    mkdir ../aside
    TMPDIR=../aside silent pixweft scale --gain 0..1 --frames 6 --fps 100 --loop 1 rgb.ppm -o x.gif
    is '2 2 2' "$(delays -min_delay 0 x.gif)"
    lacks x.gif NETSCAPE
    is '' "$(names_in ../aside)"
    TMPDIR=missing fails 1 'aside in missing' pixweft convert rgb.ppm -o y.gif
}

test_a_held_last_frame_lasts_as_long() {
    needs ffmpeg
    built_with GIFLIB || exit "$SKIPPED"
    ffmpeg -v error -f lavfi -i testsrc=s=64x48:r=10:d=0.3 -final_delay 200 in.gif
    for name in x.mp4 x.webm x.gif; do
        silent pixweft convert in.gif -o $name
        is 2.200000 "$(ffprobe -v error -of csv=p=0 -show_entries format=duration $name)"
    done
}

test_frames_left_from_an_earlier_run_get_a_warning() {
    silent pixweft convert --frames 3 rgb.ppm -o %d.ppm
    fails 0 '3.ppm: it is left from' pixweft convert --frames 2 rgb.ppm -o %d.ppm
}

run_tests "$@"
