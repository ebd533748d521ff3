# What the scripts in this folder share. Each defines functions named test_*, and ends in run_tests.
# Run one from the build folder:
#
#   ../tests/cli/replacing.sh [test_NAME...]
#
# A test stops at the first command that fails. It starts in a folder of its own, which holds
# ramp.pgm, rgb.ppm and scene.png. $source is the top of the source, and $top is for scratch.
# shellcheck shell=bash

# A shell cannot undo it if its caller has had a signal ignored.
[[ -v SIGNALS_ARE_RESET ]] || SIGNALS_ARE_RESET=1 exec env --default-signal bash "$0" "$@"

source=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
[[ -x pixweft ]] || { echo "run this in the build folder" >&2 && exit 99; }
build=$PWD
PATH=$build:$PATH
readonly SKIPPED=77

# is WANTED GOT
is() {
    [[ $1 == "$2" ]] || { echo "wanted '$1', got '$2'" >&2 && false; }
}

# fails STATUS WORDS COMMAND...: it ends with that status, and has those words in its messages.
fails() {
    local status=0
    "${@:3}" 2>"$top/log" || status=$?
    [[ $status == "$1" && $(<"$top/log") == *"$2"* ]] ||
        { echo "${*:3}: wanted $1 and '$2', got $status and: $(<"$top/log")" >&2 && false; }
}

# silent COMMAND...
silent() {
    "$@" 2>"$top/log" || { cat "$top/log" >&2 && false; }
    is '' "$(<"$top/log")"
}

# holds FILE TEXT..., and lacks FILE TEXT...
holds() {
    local text
    for text in "${@:2}"; do
        grep -aqF -- "$text" "$1" || { echo "$1 lacks '$text'" >&2 && false; }
    done
}

lacks() {
    local text
    for text in "${@:2}"; do
        is "0 of '$text' in $1" "$(grep -acF -- "$text" "$1" || :) of '$text' in $1"
    done
}

# tail_bytes COUNT [FILE]: the last bytes, as numbers.
tail_bytes() {
    tail -c "$1" "${2:--}" | od -An -v -tu1 | xargs
}

# names_in FOLDER: all of them on one line, in the order of their bytes.
names_in() {
    find "$1" -mindepth 1 -maxdepth 1 -printf '%f\n' | LC_ALL=C sort | paste -sd' '
}

# piped FILE: for a reader that must not be able to seek.
piped() {
    cat "$1"
}

# wait_for GLOB: until a file matches.
wait_for() {
    for _ in {1..3000}; do
        ! compgen -G "$1" >/dev/null || return 0
        sleep 0.01
    done
    false
}

# built_with LIBRARY: as config.h names it.
built_with() {
    grep -q "^#define HAVE_$1 " "$build/config.h"
}

# The extensions among these that this build writes.
writable() {
    local formats extension
    formats=$(pixweft --version | sed -n 's/^formats:\(.*\);.*/\1,/p')
    for extension in "$@"; do
        [[ $formats != *" $extension,"* ]] || echo "$extension"
    done
}

# needs PROGRAM...: skips the test without them.
needs() {
    hash "$@" || exit "$SKIPPED"
}

run_test() {
    set -eEuo pipefail
    shopt -s inherit_errexit
    trap 'echo "${BASH_SOURCE[0]}:$LINENO: failed: $BASH_COMMAND" >&2' ERR
    top=$(mktemp -d)
    trap 'rm -rf "$top"' EXIT
    mkdir "$top/here"
    cd "$top/here" || exit
    echo P2 3 2 255 50 10 30 60 40 20 >ramp.pgm
    echo P3 2 1 255 100 100 100 10 20 30 >rgb.ppm
    cat "$source/images/small.png" >scene.png
    "$1"
}

# A script passes only if all its tests do. With a skip and no failure, it counts as skipped.
run_tests() {
    local names=("$@") name result=0
    ((${#names[@]} > 0)) || mapfile -t names < <(compgen -A function test_)
    for name in "${names[@]}"; do
        # Not as a condition, where a failing command would not end the test.
        (run_test "$name") </dev/null
        case $? in
        0) echo "PASS: $name" ;;
        "$SKIPPED") echo "SKIP: $name" && result=$((result ? result : SKIPPED)) ;;
        *) echo "FAIL: $name" && result=1 ;;
        esac
    done
    return "$result"
}
