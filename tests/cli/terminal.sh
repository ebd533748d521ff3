#!/usr/bin/env bash
# What happens on a terminal, and only there.
# shellcheck source=tests/cli/harness.sh
. "$(dirname "$0")/harness.sh"

# on_terminal COMMAND...: it must succeed. What its terminal was sent goes to the file `shown`.
on_terminal() {
    needs script
    { declare -f && declare -p top && echo 'set -eo pipefail' && printf '%q ' "$@"; } >"$top/run"
    TERM=xterm script -qec "bash $(printf %q "$top/run") </dev/null" /dev/null >shown ||
        { cat shown >&2 && false; }
}

bar_is_cleared() {
    is $'\r\033[K' "$(tail -c 4 shown)"
}

# The first input is slow, so that the bar has time to appear.
slow_batch() {
    pixweft sort --threads 1 <(sleep 1 && cat rgb.ppm) ramp.pgm -o out/ "$@"
}

slow_batch_into_a_pipe() {
    slow_batch "$@" 2>&1 | cat
}

# Its second half is slow to come.
slow_picture() {
    {
        echo P5 4096 4096 255
        head -c 8388608 /dev/zero
        sleep 1
        head -c 8388608 /dev/zero
    } | pixweft sort -o x.pgm "$@"
}

test_it_shows_progress_and_clears_it() {
    on_terminal slow_batch
    holds shown '1/2 files' '/s ' ' left'
    bar_is_cleared
}

test_it_shows_frames_and_the_time_left() {
    cp ramp.pgm 1.pgm
    cp ramp.pgm 3.pgm
    mkfifo 2.pgm
    { sleep 1 && cat ramp.pgm; } >2.pgm &
    on_terminal pixweft sort --threads 1 --frames 3 --key-image %d.pgm ramp.pgm -o x.y4m
    holds shown '2/3 frames' ' left'
}

test_it_is_the_only_place_for_progress() {
    on_terminal slow_batch --quiet
    cmp shown /dev/null
    on_terminal slow_batch_into_a_pipe
    cmp shown /dev/null
}

test_it_is_not_sent_an_image() {
    on_terminal fails 2 terminal pixweft sort scene.png -o -
    cmp shown /dev/null
}

test_it_shows_progress_within_one_very_large_picture() {
    for input in - /dev/stdin; do
        on_terminal slow_picture "$input"
        holds shown 'reading  50%  [############ '
        bar_is_cleared
    done
    on_terminal slow_picture - --quiet
    cmp shown /dev/null
}

run_tests "$@"
