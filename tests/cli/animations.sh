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

test_pages_of_other_sizes_are_stretched_to_the_first_in_a_video() {
    [[ $(writable tiff) ]] || exit "$SKIPPED"
    pixweft resize --size 40x30 scene.png -o 1.ppm
    pixweft resize --size 25x50 scene.png -o other.ppm
    pixweft resize --size 40x30 other.ppm -o 2.ppm
    cat 1.ppm other.ppm 1.ppm other.ppm | pixweft convert - -o stack.tif
    silent pixweft convert stack.tif -o got.y4m
    cat 1.ppm 2.ppm 1.ppm 2.ppm | pixweft convert - -o wanted.y4m
    cmp got.y4m wanted.y4m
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

test_pages_and_webp_appear_whole_or_not_at_all() {
    mkfifo in
    for extension in $(writable tiff webp); do
        echo old >"x.$extension"; before=$(ls -A)
        (ulimit -f 300; fails 1 'File too large' pixweft convert --frames 30 scene.png -o "x.$extension")
        env --default-signal pixweft convert - -o "x.$extension" <in &
        exec 3>in; cat rgb.ppm rgb.ppm >&3; wait_for '.*pixweft*'
        kill -INT $!; status=0; wait $! || status=$?; exec 3>&-
        is 130 $status; is old "$(<"x.$extension")"; is "$before" "$(ls -A)"
    done
}

test_an_animated_gif_has_the_colours_of_its_profile() {
    needs ffmpeg
    built_with GIFLIB && [[ $(writable tiff) ]] || exit "$SKIPPED"
    # A TIFF of light gets a linear profile, which starts 36 bytes before its signature.
    pixweft convert rgb.ppm -o light.hdr; pixweft convert light.hdr -o light.tif
    start=$(($(grep -abo acsp light.tif | cut -d: -f1) - 36))
    size=$(od -An -tu4 --endian=big -j $start -N4 light.tif)
    echo P2 2 2 255 50 50 50 50 >dim.pgm; pixweft convert --frames 2 dim.pgm -o plain.gif
    { head -c 781 plain.gif; printf '!\xFF\x0BICCRGBG1012'
        for byte in $(od -An -v -tx1 -j $start -N $((size)) light.tif); do printf '\1%b' "\x$byte"; done
        printf '\0'; tail -c +782 plain.gif; } >in.gif
    silent pixweft convert in.gif -o %d.png; holds 2.png iCCP
    silent pixweft convert in.gif --video-codec ffv1 -o x.mkv
    silent pixweft convert --srgb in.gif -o x.tif
    silent pixweft convert in.gif -o x.gif
    for name in 2.png x.mkv x.tif x.gif; do
        is 122 "$(pixweft convert --quiet $name --format ppm -o - | tail_bytes 1)"
    done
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
