#!/usr/bin/env bash
# An output appears whole or not at all, and nothing else is lost on the way.
# shellcheck source=tests/cli/harness.sh
. "$(dirname "$0")/harness.sh"

test_a_file_size_limit_leaves_the_old_file() {
    for f in old.{png,jpg,npy,ppm,pfm,bmp,tga,hdr}; do
        echo old >"$f"; before=$(ls -A)
        (ulimit -f 1; fails 1 'File too large' pixweft sort scene.png -o "$f")
        is old "$(<"$f")"; is "$before" "$(ls -A)"
    done
}

test_a_full_disk_is_an_error() {
    for input in ramp.pgm scene.png; do
        fails 1 'No space left' pixweft sort $input -o - >/dev/full
        fails 1 'No space left' pixweft sort $input --format jpg -o /dev/full
    done
    fails 1 'No space left' pixweft info ramp.pgm >/dev/full
    fails 1 'No space left' pixweft --help >/dev/full
}

test_a_closed_pipe_is_an_error() {
    fails 1 'Broken pipe' pixweft convert --type f32 --format npy scene.png -o - > >(:)
}

test_closed_standard_streams_do_not_reach_a_file() {
    pixweft scale --gain 9 --type f32 --explain scene.png -o open.png 2>/dev/null
    pixweft scale --gain 9 --type f32 --explain scene.png -o closed.png 2>&- <&-
    cmp open.png closed.png
    # shellcheck disable=SC2317 # `fails` calls it.
    closed() { pixweft "$@" >&-; }
    fails 1 'cannot write' closed sort ramp.pgm -o -
}

test_a_signal_leaves_the_old_file_and_no_other() {
    mkfifo in; echo old >x.ppm; before=$(ls -A)
    for signal in INT TERM HUP KILL; do
        env --default-signal pixweft sort - -o x.ppm <in &
        exec 3>in; cat rgb.ppm >&3; wait_for '.pixweft-*'
        kill -$signal $!; status=0; wait $! || status=$?; exec 3>&-
        is $signal "$(kill -l $status)"; is old "$(<x.ppm)"
        [[ $signal == KILL ]] || is "$before" "$(ls -A)"
    done
}

test_nohup_is_respected() {
    mkfifo in; nohup pixweft sort - -o x.ppm <in &
    exec 3>in; cat rgb.ppm >&3; wait_for '.pixweft-*'
    kill -HUP $!; exec 3>&-; wait $!; is '10 20 30 100 100 100' "$(tail_bytes 6 x.ppm)"
}

test_writing_over_the_input_keeps_its_permissions() {
    pixweft sort scene.png -o wanted.png; cp scene.png other.png; chmod 604 scene.png
    pixweft sort scene.png -o scene.png; pixweft sort other.png --in-place
    cmp scene.png wanted.png; cmp other.png wanted.png; is 604 "$(stat -c %a scene.png)"
    umask 027; pixweft sort ramp.pgm -o new.png; is 640 "$(stat -c %a new.png)"
}

test_links_are_written_through() {
    mkdir a; ln -s real.pgm a/link.pgm; ln -s a/link.pgm link.pgm; ln -s loop.pgm loop.pgm
    pixweft sort ramp.pgm -o link.pgm; is 60 "$(tail_bytes 1 a/real.pgm)"
    pixweft sort --descending link.pgm --in-place; is 10 "$(tail_bytes 1 a/real.pgm)"
    (ulimit -f 1; fails 1 large pixweft sort scene.png -o link.pgm)
    is 10 "$(tail_bytes 1 a/real.pgm)"; [[ -L link.pgm && -L a/link.pgm ]]
    fails 1 'symbolic links' pixweft sort ramp.pgm -o loop.pgm
}

test_fifos_and_open_files_are_written_through() {
    pixweft sort scene.png -o wanted.png
    mkfifo fifo; pixweft sort <(cat scene.png) -o fifo & cmp fifo wanted.png; wait $!
    [[ -p fifo ]]; pixweft sort scene.png -o /dev/stdout | cmp - wanted.png
    echo first >log; pixweft sort scene.png -o /dev/stdout >>log
    { echo first; cat wanted.png; } | cmp - log
}

test_a_file_name_does_not_make_folders() {
    fails 1 'missing/x.png: cannot write: No such' pixweft sort ramp.pgm -o missing/x.png
    fails 1 'cannot make the folder' pixweft sort ramp.pgm -o 'rgb.ppm/a/{}.png'
}

run_tests "$@"
