#!/usr/bin/env bash
# pixweft-layouts.
# shellcheck source=tests/cli/harness.sh
. "$(dirname "$0")/harness.sh"

test_shows_every_work_with_one_choice_and_a_verdict() {
    CUDA_VISIBLE_DEVICES='' pixweft-layouts scene.png >table
    is 6 "$(grep -c '%\*' table)"
    is 3 "$(grep -c '^  sample by sample' table)"
    is 2 "$(grep -c '^  from NV12 .*%.*%.*%' table)"
    grep -q '^scale red alone .*%\*$' table
    grep -q '^  struct of arrays' table
    grep -q '^On this CPU, ' table
}

test_writes_json_and_a_chart() {
    mv scene.png 'a"<b.png'
    CUDA_VISIBLE_DEVICES='' pixweft-layouts --json --chart bars.svg 'a"<b.png' >figures
    grep -qF '"input": "a\"<b.png"' figures
    is 33 "$(grep -o '"share_of_copy": [0-9]' figures | wc -l)"
    is 6 "$(grep -c "adapter's choice" bars.svg)"
    is 3 "$(grep -c b265c9 bars.svg)"; is 2 "$(grep -c from_nv12 figures)"
    is '</svg>' "$(tail -n 1 bars.svg)"
}

test_names_what_is_wrong() {
    fails 1 missing.png pixweft-layouts missing.png
    fails 2 --chart pixweft-layouts --graph
    fails 2 'one input' pixweft-layouts rgb.ppm ramp.pgm
}

run_tests "$@"
