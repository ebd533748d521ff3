#!/usr/bin/env bash
# Values that move, guides that change, and folders as inputs.
# shellcheck source=tests/cli/harness.sh
. "$(dirname "$0")/harness.sh"

# A gain of N / 255 makes a frame of the one byte N.
make_white() {
    echo P2 1 1 255 255 >white.pgm
}

bytes() { for file in "$@"; do tail_bytes 1 "$file"; done | xargs; }

test_values_go_from_a_to_b_at_any_pace() {
    make_white
    moved() { rm -rf f; pixweft scale "$@" white.pgm -o f/%d.pgm; bytes f/*; }
    for threads in 1 5; do
        is '0 51 102 153 204' "$(moved --gain 0..0.8 --frames 5 --threads $threads)"
    done
    is '0 102 204 102' "$(moved --gain 0..0.8 --frames 4 --bounce)"
    is '204 172 102 32 0' "$(moved --gain '.8 .. 0' --frames 5 --ease)"
    is 2 "$(pixweft sort --frames 2 white.pgm --format pgm -o /dev/stdout | grep -ac P5)"
    is 51 "$(moved --gain 0.2..1 --frames 1)"
    is '51 51' "$(moved --gain 0..1 --gain 0.2 --frames 2)"
}

test_a_frame_is_the_still_with_its_values() {
    pixweft sort --along rays --center 0..1,0.5 --length 9..12 --jitter 1 --select red:0..0.5,1 \
        --threshold 0%..20%,90% --frames 3 scene.png -o %d.png
    pixweft sort --along rays --length 10 --jitter 1 --select red:0.25,1 --threshold 10%,90% \
        scene.png -o - | cmp - 2.png
    pixweft sort --threshold 0.1..0.7,0.3..0.7 --frames 9 ramp.pgm -o x.y4m
}

test_a_plan_serves_all_frames() {
    pixweft sort --along circles --amount 0..1 --frames 9 --threads 1 --explain scene.png \
        -o x.y4m 2>plans
    is 1 "$(grep -c ^pixweft: plans)"
}

test_inputs_are_frames_in_any_shard() {
    make_white
    for name in c b a e d; do cp white.pgm $name.pgm; done
    for k in 1 0; do pixweft scale --gain 0..0.8 {c,b,a,e,d}.pgm --shard $k/2 -o out/; done
    is '102 51 0 204 153' "$(bytes out/*)"
    pixweft scale --gain 0..1 {a,b}.pgm -o joined.y4m
    pixweft convert joined.y4m -o %d.pgm; is '0 255' "$(bytes 1.pgm 2.pgm)"
    fails 1 'ramp.pgm: it gives 3x2' pixweft sort a.pgm ramp.pgm -o x.y4m
    fails 1 'only stills' pixweft sort a.pgm joined.y4m -o x.y4m
    fails 2 'replace the input' pixweft sort a.pgm joined.y4m -o joined.y4m
}

test_a_y4m_file_knows_its_length_and_a_pipe_does_not() {
    make_white
    printf 'YUV4MPEG2 W1 H1 Cmono\nFRAME\n\xffFRAME Xa\n\xff\nFRAME\n\xff' >clip.y4m
    pixweft scale --gain 0..0.8 clip.y4m -o f/%d.pgm; is '0 102 204' "$(bytes f/*)"
    piped clip.y4m | fails 1 --frames pixweft scale --gain 0..0.8 - -o g/%d.pgm
    piped clip.y4m | pixweft scale --gain 0..0.8 --frames 2 - -o g/%d.pgm
    is '0 204 204' "$(bytes g/*)"
    fails 0 'one frame' pixweft sort --frames 2 - -o x.y4m <white.pgm
}

test_numbered_frames_resume() {
    make_white
    mkdir f; printf A >f/1.pgm; printf C >f/3.pgm
    pixweft scale --gain 0..0.6 --frames 4 --skip-existing white.pgm -o f/%d.pgm
    is '65 51 67 153' "$(bytes f/*)"
}

test_a_guide_changes_with_the_frame_or_the_input() {
    make_white
    mkdir m; cp white.pgm m/1.pgm; echo P2 1 1 1 0 >m/2.pgm
    run() { pixweft mask --mask m/%d.pgm --frames "$1" white.pgm -o "$2"; }
    silent run 2 f/%d.pgm; is '255 0' "$(bytes f/*)"
    fails 1 'm/3.pgm: No such' run 3 f/%d.pgm
    cp m/1.pgm m/0.pgm; run 3 f/%d.pgm; is '255 255 0' "$(bytes f/*)"
    fails 1 'would replace a mask' run 2 m/%d.pgm; cmp m/1.pgm white.pgm
    cp m/2.pgm m/%d.pgm; run 3 f/%d.pgm; is '0 0 0' "$(bytes f/*)"
    cp white.pgm 1.pgm; cp white.pgm 2.pgm
    fails 0 'm/2.pgm: --mask selects nothing' pixweft mask --mask 'm/{}.pgm' [12].pgm -o out/
    is '255 0' "$(bytes out/*)"
    fails 2 'would replace' pixweft mask --mask 'm/{}.pgm' [12].pgm -o m/
}

test_wrong_ends_are_refused_before_any_work() {
    for words in 'scale --std 1..-1' 'scale --gain 1..1e39' 'scale --gain 0...5' \
        'scale --gain 1..' 'scale --gain 1..2..3' 'scale --levels 1%..99%,99%' \
        'sort --length 1..2.5' 'sort --edges 0..inf' 'sort --threshold 10..20%,90%' \
        'sort --quality 1..9' 'sort --ease'; do
        read -ra options <<<"$words"
        fails 2 "${options[1]}" pixweft "${options[@]}" --frames 3 ramp.pgm -o x.y4m
    done
    fails 2 --quantiles pixweft info --quantiles 1..9 ramp.pgm
    fails 2 'several inputs' pixweft sort --frames 2 ramp.pgm rgb.ppm -o x.y4m
    fails 1 --frames pixweft sort --along 0..9 ramp.pgm -o x.y4m
    fails 1 %04d pixweft sort --frames 2 ramp.pgm -o x.pgm
    [[ ! -e x.y4m && ! -e x.pgm ]]
}

test_a_folder_gives_its_pictures_in_natural_order() {
    mkdir -p in/sub.png; mkfifo in/pipe.png; echo P1 text >in/notes.txt
    for name in B.pgm a10.pgm a2.pgm a003.pgm bare .hidden.pgm a2.pgm.~1~; do
        cp ramp.pgm in/$name
    done
    is 'in/a2.pgm in/a003.pgm in/a10.pgm in/B.pgm in/bare' \
        "$(pixweft info in | sed -n 's/: pnm.*//p' | xargs)"
    echo junk >in/bad.jpg; fails 1 '1 of 6 files' pixweft sort in/ -o out/
    fails 1 'no picture' pixweft sort in/sub.png -o out/
}

run_tests "$@"
