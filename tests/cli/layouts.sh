#!/usr/bin/env bash
# pixweft-layouts.
# shellcheck source=tests/cli/harness.sh
. "$(dirname "$0")/harness.sh"

export CUDA_VISIBLE_DEVICES=''

test_shows_every_work_with_one_choice_and_a_verdict() {
    pixweft-layouts --count 4096 scene.png >table
    is 7 "$(grep -c '%\*' table)"
    is 3 "$(grep -c '^  sample by sample' table)"
    is 2 "$(grep -c '^  from NV12 .*%.*%.*%' table)"
    grep -q '^scale red alone .*%\*$' table
    grep -q '^resize to half .*±.*±.*±' table
    grep -q '^  struct of arrays .*±.* 8 of 8 (100%)$' table
    grep -q '^  array of structs .*±.* 8 of 16 (50%)$' table
    is '4 8 16 32 64' "$(awk '$2 == "KiB" { print $1 }' table | xargs)"
    grep -q '^On this CPU, ' table
}

test_writes_json_and_a_chart() {
    mv scene.png 'a"<b.png'
    pixweft-layouts --json --chart bars.svg --count 1024 'a"<b.png' >figures
    holds figures '"input": "a\"<b.png"' '"record_seconds": {"array of structs": ' '"plain arrays": '
    is 36 "$(grep -o '"spread": [^,]*, "gb_per_second": [^,]*, "share_of_copy": [0-9]' figures | wc -l)"
    is 10 "$(grep -c '"winner": ' figures)"
    is 7 "$(grep -c "adapter's choice" bars.svg)"
    is 3 "$(grep -c b265c9 bars.svg)"; is 2 "$(grep -c from_nv12 figures)"
    is 3 "$(grep -c '<polyline' bars.svg)"
    lacks bars.svg nan inf
    is '</svg>' "$(tail -n 1 bars.svg)"
}

# moved BYTES SIZE TYPES FIELDS: the struct has that size, and an array of them moves so many each.
moved() {
    pixweft-layouts --json --count 64 --record "$3" --use "$4" >figures
    holds figures "\"size\": $2, " "\"bytes_moved\": {\"array of structs\": $1, "
}

test_counts_the_lines_that_hold_the_used_fields() {
    moved 24 24 f32,f32,f64,u8 0,1
    holds figures '"bytes_wanted": 8' '"struct of arrays": 8, "blocks of both": 8' '"work": []'
    moved 3 3 u8,u8,u8 1
    local wide=f64,f64,f64,f64,f64,f64,f64,f64
    moved 64 128 "$wide,$wide" 0,7
    moved 128 128 "$wide,$wide" 7,8
}

# The program checks every sum itself.
test_races_a_record_of_every_type() {
    pixweft-layouts --count 1000 --record u8,i16,f64,i8,u32,u16,i64,f32,i32,u64 --chart lines.svg >table
    holds table ' of 960 records' 'a struct of 56 bytes' '42 of 56 (75%)' 'On this CPU, the array'
    lacks table interleaved
    is 3 "$(grep -c '<polyline' lines.svg)"
}

test_names_what_is_wrong() {
    fails 1 missing.png pixweft-layouts missing.png
    fails 2 --chart pixweft-layouts --graph
    fails 2 'one input' pixweft-layouts rgb.ppm ramp.pgm
    fails 2 '--record takes a list' pixweft-layouts --record f32,float
    fails 2 '--record takes a list' pixweft-layouts --record f32,
    fails 2 '64 fields' pixweft-layouts --record "$(printf 'u8,%.0s' {1..64})u8"
    fails 2 '--use takes' pixweft-layouts --record f32,u8 --use 2
    fails 2 '--use takes' pixweft-layouts --record f32,u8 --use -1
    fails 2 twice pixweft-layouts --record f32,u8 --use 1,1
    fails 2 'needs --record' pixweft-layouts --use 0
    fails 2 'no input' pixweft-layouts --record u8 scene.png
    fails 2 '--count takes' pixweft-layouts --count 63
    fails 2 '64 to 134217728' pixweft-layouts --record f64 --count 134217729
}

run_tests "$@"
