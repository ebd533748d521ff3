#!/usr/bin/env bash
# Many files, and lists of them.
# shellcheck source=tests/cli/harness.sh
. "$(dirname "$0")/harness.sh"

test_folders_and_patterns() {
    mkdir a; cp ramp.pgm a/r.1.pgm; cp scene.png a/.hidden
    pixweft sort a/r.1.pgm a/.hidden rgb.ppm -o new/deep/
    pixweft sort a/r.1.pgm a/.hidden --format JPG -o new
    pixweft sort a/r.1.pgm rgb.ppm -o 'new/{dir}/{}-s.bmp'
    wanted='new/.hidden.jpg new/a/r.1-s.bmp new/deep/.hidden new/deep/r.1.pgm '
    wanted+='new/deep/rgb.ppm new/r.1.jpg new/rgb-s.bmp'
    is "$wanted" "$(find new -type f | LC_ALL=C sort | xargs)"
    is '10 20 30 40 50 60' "$(tail_bytes 6 new/deep/r.1.pgm)"
}

test_clashes_are_refused_before_any_work() {
    mkdir a; cp ramp.pgm a/; ln -s . same; before=$(ls -R)
    fails 2 'both' pixweft sort rgb.ppm ramp.pgm a/ramp.pgm -o out/
    fails 2 'both' pixweft sort ramp.pgm a/ramp.pgm --shard 0/2 -o out/
    fails 2 'a folder/' pixweft sort ramp.pgm rgb.ppm -o one.png
    fails 2 'both' pixweft sort ramp.pgm ./ramp.pgm -o 'out/{dir}/{}.png'
    fails 2 'both' pixweft sort ramp.pgm same/ramp.pgm --in-place
    for folder in . same a/../ missing/../; do
        fails 2 '--in-place' pixweft sort ramp.pgm -o $folder
    done
    fails 2 'input a/ramp.pgm' pixweft sort --mask a/ramp.pgm ramp.pgm -o a
    is "$before" "$(ls -R)"
}

test_a_bad_file_does_not_stop_the_others() {
    echo junk >bad.png; mkdir folder
    fails 1 '3 of 5 files failed' pixweft sort bad.png ramp.pgm absent folder rgb.ppm -o out/
    is 'ramp.pgm rgb.ppm' "$(names_in out)"
}

test_workers_and_shards_together_equal_one_run() {
    for n in {10..29}; do pixweft scale --gain "0.$n" scene.png -o "$n.tga"; done
    run() { pixweft sort --mask scene.png --along rows ./*.tga "$@"; }
    run --threads 1 -o one/; run --threads 5 -o many/
    for k in 0 1 2; do run --shard $k/3 -o shards/; done
    diff -r one many; diff -r one shards
    run --shard 1/9 -o some/; is '11.tga 20.tga 29.tga' "$(names_in some)"
    echo 'done' >some/11.tga; rm some/20.tga
    run --shard 1/9 --skip-existing -o some/
    is 'done' "$(<some/11.tga)"; cmp {one,some}/20.tga
}

test_workers_share_plans_for_large_pictures() {
    for n in {1..8}; do
        { echo P5 1024 1024 255; { yes "$n$((n * 7919))" || :; } | head -c 1048576; } >"$n.pgm"
    done
    pixweft sort --threads 1 ./?.pgm -o one/
    pixweft sort --threads 8 --explain ./?.pgm -o many/ 2>plans
    diff -r one many; (($(grep -c ^pixweft: plans) <= 2))
}

test_lists_as_people_save_them() {
    cp ramp.pgm 'é 1.pgm'
    for list in 'é 1.pgm\nrgb.ppm' '\xef\xbb\xbfé 1.pgm\r\n\r\nrgb.ppm\r\n' \
        'é 1.pgm\rrgb.ppm\r' '"é 1.pgm"\n \n\trgb.ppm  \n' 'é 1.pgm\0rgb.ppm\0'; do
        printf %b "$list" | pixweft sort --files-from - -o out/
        is 'rgb.ppm é 1.pgm' "$(names_in out)"; rm -r out
    done
    printf 'é 1.pgm\r\n' | iconv -f UTF-8 -t UTF-16 >powershell.txt
    pixweft sort --files-from powershell.txt -o out/; [[ -f 'out/é 1.pgm' ]]
    fails 0 'empty' pixweft sort --files-from /dev/null -o out/
    fails 1 '--files-from' pixweft sort --files-from absent -o out/
}

test_odd_names_stay_text() {
    names=('then' - -o '{}.pgm' ' lead' $'a\nb' $'\e[2J"\\\xff' "$(printf 'x%.0s' {1..255})")
    for name in "${names[@]}"; do cp ramp.pgm "./$name"; done
    printf '%s\0' "${names[@]}" | pixweft sort --files-from - -o out/
    for name in "${names[@]}"; do is 60 "$(tail_bytes 1 "out/$name")"; done
    pixweft info --json -- 'then' -o "${names[@]:5:2}" >json
    is '"then", "-o", "a\u000ab", "\u001b[2J\"\\\ufffd",' \
        "$(cut -d' ' -f2 json | paste -sd' ')"
    pixweft info "${names[6]}" >table; grep -qF '\x1B[2J"\\xFF: pnm' table
    fails 1 '\x1B]0;é\xC2\x9B: No such' pixweft info $'\e]0;é\xc2\x9b'
}

test_a_result_stays_in_its_folder() {
    mkdir -p a/b; cp ramp.pgm a/...pgm; cp ramp.pgm a/b; cd a; before=$(ls -AR ..)
    for pattern in 'out/{dir}/' './{dir}/{}-x.pgm' 'out/{}/{dir}/' 'out{dir}/'; do
        for input in ../ramp.pgm b/../../ramp.pgm "/..$PWD/b/ramp.pgm"; do
            fails 2 'would leave' pixweft sort ../a/b/ramp.pgm "$input" -o $pattern
        done
    done
    fails 2 'would leave' pixweft sort ...pgm -o 'out/{}/x.pgm'
    fails 2 'would leave' pixweft sort ...pgm -o 'out/{dir}/../x.pgm'
    is "$before" "$(ls -AR ..)"
    pixweft sort ../ramp.pgm -o '{dir}/{}-x.pgm'; [[ -f ../ramp-x.pgm ]]
    mkdir out ..b; ln -s .. out/b; cp b/ramp.pgm ..b
    pixweft sort b/../..b/ramp.pgm -o '../a/out/{dir}/'; [[ -f out/..b/ramp.pgm ]]
}

test_dangling_links_lead_to_clashes_too() {
    mkdir out; cp ramp.pgm a.pgm; cp ramp.pgm b.pgm
    for target in b.pgm ../out/b.pgm "$PWD/out/b.pgm" next; do
        ln -sf b.pgm out/next; ln -sf "$target" out/a.pgm
        fails 2 both pixweft sort a.pgm b.pgm -o out/
    done
    ln -s b out/a; fails 2 both pixweft sort a.pgm b.pgm -o 'out/{}/x.pgm'
    ln -s new/.. back; fails 2 --in-place pixweft sort a.pgm -o back/
    ln -sf a.pgm out/a.pgm; fails 1 'symbolic links' pixweft sort a.pgm b.pgm -o out/
}

run_tests "$@"
