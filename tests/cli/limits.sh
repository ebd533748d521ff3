#!/usr/bin/env bash
# Runs that are short of memory or threads.
# shellcheck source=tests/cli/harness.sh
. "$(dirname "$0")/harness.sh"

# AddressSanitizer cannot start under ulimit -v.
needs_no_sanitizer() {
    ! grep -q '^CFLAGS = .*-fsanitize=[a-z,]*address' "$build/Makefile" || exit "$SKIPPED"
}

# Limits a subshell to so many kB beside the library, whose size depends on its GPU code.
leave_room_for() {
    ulimit -v $(($1 + $(stat -Lc %s "$build/.libs/libpixweft.so") / 1024))
}

test_a_batch_takes_fewer_workers_when_memory_is_short() {
    needs_no_sanitizer
    for n in {10..25}; do
        side=$((n % 4 ? 3000 : 100))
        { echo P6 $side $side 255; head -c $((side * side * 3)) /dev/zero; } >"$n.ppm"
    done
    (leave_room_for 360000
        silent pixweft sort --threads 16 --device cpu ./??.ppm --format png -o out/)
    is 16 "$(names_in out | wc -w)"; pixweft sort 25.ppm -o - --format png | cmp - out/25.png
    cat 1?.ppm | (leave_room_for 160000; pixweft sort --threads 16 --device cpu - -o -) >video
    cat 1?.ppm | tr ' ' '\n' | cmp - <(tr ' ' '\n' <video)
}

test_threads_that_cannot_start_are_not_missed() {
    needs_no_sanitizer
    for n in {10..49}; do cp scene.png "$n.png"; done; pixweft sort scene.png -o wanted.png
    (leave_room_for 60000; silent pixweft sort --threads 1024 --device cpu ./??.png -o out/)
    for n in {10..49}; do cmp "out/$n.png" wanted.png; done
    (leave_room_for 60000; silent pixweft sort --threads 1024 --device cpu scene.png -o x.png)
    cmp x.png wanted.png
}

run_tests "$@"
