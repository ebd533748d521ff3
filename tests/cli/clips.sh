#!/usr/bin/env bash
# Y4M files and streams, and numbered frames.
# shellcheck source=tests/cli/harness.sh
. "$(dirname "$0")/harness.sh"

# Three gray frames of two pixels, and the same sorted.
make_clip() {
    head='YUV4MPEG2 W2 H1 F25:1 Cmono'
    printf '%s\nFRAME\nbaFRAME\ndcFRAME Xa\nfe' "$head" >clip.y4m
    printf '%s\nFRAME\nabFRAME\ncdFRAME\nef' "$head" >wanted
}

test_all_frames_reach_an_output_that_holds_them() {
    make_clip
    for threads in 1 4; do
        sort=(silent pixweft sort --threads "$threads")
        "${sort[@]}" clip.y4m -o x.y4m; cmp x.y4m wanted
        "${sort[@]}" clip.y4m -o - | cmp - wanted
        piped clip.y4m | "${sort[@]}" - -o - | cmp - wanted
        "${sort[@]}" <(cat clip.y4m) -o - | cmp - wanted
    done
    is 3 "$(pixweft sort clip.y4m --format pgm -o - | grep -ac P5)"
}

test_any_other_output_gets_the_first_with_a_warning() {
    make_clip
    fails 0 'first of its frames' pixweft sort clip.y4m -o x.pgm
    is '97 98' "$(tail_bytes 2 x.pgm)"
    piped clip.y4m | fails 0 'first frame' pixweft sort - -o y.pgm; cmp x.pgm y.pgm
}

test_frames_are_numbered_from_one() {
    make_clip
    mv clip.y4m '%d.y4m'; pixweft sort '%d.y4m' -o 'a%s/{}-%03d.pgm'
    is '%d-001.pgm %d-002.pgm %d-003.pgm' "$(names_in a%s)"
    is '101 102' "$(tail_bytes 2 a%s/%d-003.pgm)"
    cat rgb.ppm rgb.ppm | pixweft sort - -o 'b/%d/x.y4m'; cmp b/1/x.y4m b/2/x.y4m
    pixweft sort rgb.ppm -o 'still%d.png'; [[ -e still%d.png ]]
    cp wanted 2.y4m; fails 1 'replace the input' pixweft sort 2.y4m -o %d.y4m
    cmp 2.y4m wanted
}

test_a_damaged_one_leaves_no_file_and_does_not_stop_a_batch() {
    make_clip
    head -c -1 clip.y4m >cut.y4m; cp clip.y4m last.y4m
    fails 1 'cut.y4m, frame 3: the file ends early' pixweft sort cut.y4m -o x.y4m
    [[ ! -e x.y4m ]]
    fails 1 '1 of 4' pixweft sort --threads 2 {clip,cut,last}.y4m rgb.ppm -o out/
    is 'clip.y4m last.y4m rgb.ppm' "$(names_in out)"; cmp out/last.y4m wanted
}

test_nothing_is_lost_in_place() {
    make_clip
    { cat clip.y4m; echo more; } | tee longer.y4m >original
    cp clip.y4m before; fails 0 'encoded anew' pixweft sort --in-place clip.y4m
    cmp clip.y4m wanted; cmp clip.y4m.~1~ before
    fails 0 'the rest was not read' pixweft sort longer.y4m -o x.y4m
    fails 0 'kept as longer.y4m.~1~' pixweft sort --in-place longer.y4m
    cmp longer.y4m wanted; cmp longer.y4m.~1~ original
}

test_other_frames_need_one_size_and_take_a_rate() {
    make_clip
    cat rgb.ppm rgb.ppm | pixweft convert --fps 24 - -o x.y4m
    [[ $(head -n 1 x.y4m) == 'YUV4MPEG2 W2 H1 F24:1 '*C420jpeg* ]]
    is 2 "$(grep -ac FRAME x.y4m)"
    cat rgb.ppm ramp.pgm | fails 1 'frame 2: it gives 3x2' pixweft sort - -o y.y4m
    [[ ! -e y.y4m ]]
    fails 0 '--fps has no effect' pixweft sort --fps 24 clip.y4m -o x.y4m
    fails 0 '--fps has no effect' pixweft sort --fps 24 rgb.ppm -o x.png
    fails 2 '601, 709, 2020' pixweft sort --yuv-matrix 700 clip.y4m -o x.y4m
}

test_the_matrix_governs_both_ways_as_in_ffmpeg() {
    echo P3 2 2 255 200 30 90 200 30 90 200 30 90 200 30 90 >flat.ppm
    near() {
        read -r r g b < <(tail_bytes 3 "$1")
        (((r - 200) ** 2 + (g - 30) ** 2 + (b - 90) ** 2 < 9))
    }
    for matrix in 601 709 2020; do
        pixweft convert --yuv-matrix $matrix flat.ppm -o x.y4m
        pixweft convert --yuv-matrix $matrix x.y4m -o ours.ppm; near ours.ppm
        ffmpeg -v error -y -i x.y4m -sws_flags accurate_rnd+full_chroma_int \
            -vf scale=in_color_matrix=bt$matrix theirs.ppm; near theirs.ppm
    done
}

run_tests "$@"
