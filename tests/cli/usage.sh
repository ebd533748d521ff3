#!/usr/bin/env bash
# Wrong command lines, and the help.
# shellcheck source=tests/cli/harness.sh
. "$(dirname "$0")/harness.sh"

test_a_wrong_word_gets_the_valid_ones() {
    no() { fails 2 "$1" pixweft "${@:2}" ramp.pgm -o x.png; }
    no 'scale, convert, sort, mask, resize, crop, pad, flip, rotate, unique, info' shuffle
    no 'sort takes --look, --along, --center' sort --alnog rows
    no '--quality' sort --qualty 5
    no '--gain is an option of scale, not of sort' sort --gain 2
    no 'image, rows, columns, rays, circles, spiral, flow, or an angle' sort --along sideways
    no 'luminance, lightness' sort --key ''
    no 'gray, rgb, rgba' convert --channels grey
    no 'cuda:N' convert --device cuda:-1
    no 'png, jpeg' convert --format heic
    no 'takes no value' sort --descending=no
    fails 2 '--along needs a value' pixweft sort ramp.pgm -o x.png --along
    fails 2 "'then' needs a step" pixweft sort ramp.pgm -o x.png 'then'
    fails 2 'png, jpeg' pixweft sort ramp.pgm -o x.avi
    [[ ! -e x.png ]]
}

test_a_wrong_number_names_its_option() {
    for words in 'scale --gain nan' 'scale --gain 1,' 'scale --gain 1,2,3,4,5' \
        'scale --offset inf' 'scale --std 1,0' 'sort --along inf' 'sort --length 1.5' \
        'sort --length 0' 'sort --skip 0,5' 'sort --edges -1' 'sort --threshold .8,.2' \
        'sort --threshold 1' 'sort --shard 2/2' 'sort --shard 1' 'sort --quality 101' \
        'sort --threads -1' 'sort --max-pixels 0' 'sort --seed 4294967296'; do
        read -ra options <<<"$words"
        fails 2 "${options[1]}" pixweft "${options[@]}" ramp.pgm -o x.png
    done
}

test_options_that_need_or_exclude_each_other() {
    for words in 'sort --jitter 1' 'sort --invert' 'sort --seed 1' 'sort --in-place' \
        'sort --key hue --key-image x' 'sort --each-channel --key hue' \
        'scale --mean 0 --gain 1' 'sort --output y.png' 'unique then sort'; do
        read -ra options <<<"$words"
        fails 2 "${options[1]/then/last}" pixweft "${options[@]}" ramp.pgm -o x.png
    done
    fails 2 'no input' pixweft sort -o x.png
    fails 2 'no output' pixweft sort ramp.pgm
    fails 2 'only once' pixweft sort --mask - - -o x.png
    fails 2 'no name' pixweft sort - -o out/
    fails 0 'no effect on png' pixweft sort --quality 5 ramp.pgm -o x.png
}

test_help_fits_a_screen_and_starts_with_examples_that_work() {
    pixweft convert scene.png -o photo.jpg; echo photo.jpg >list.txt
    cp photo.jpg cat.jpg; cp photo.jpg in.jpg; cp scene.png face.png
    pixweft convert photo.jpg -o render.hdr
    for words in --help {scale,convert,sort,mask,resize,crop,pad,flip,rotate,unique,info}' -h' \
        'help '{looks,curves,spans,options,batches,video,colour}; do
        read -ra options <<<"$words"
        pixweft "${options[@]}" >page
        (($(wc -l <page) < 24 && $(wc -L <page) <= 80))
        [[ $(head -n 1 page) == '  pixweft '* ]]
        eval "$(sed -e '/^$/,$d' -e 's/--device cuda//' page)" >/dev/null
    done
    pixweft --help | grep -q pixweft-layouts
    fails 2 Usage pixweft
}

test_version_names_back_ends_formats_and_gpu() {
    is 'pixweft back formats: GPU:' "$(pixweft --version | cut -d' ' -f1 | xargs)"
}

test_the_manuals_have_the_steps_and_options_of_the_table() {
    names() { grep -oe '--[a-z][a-z-]*' | sort -u; }
    sed 's/\\//g' <"$source/tools/cli/pixweft.1" >manual
    steps=$(pixweft --help | sed -n 's/^  \([a-z]*\)  .*/\1/p')
    is "$steps" "$(sed -n 's/^.SS //p' manual)"
    for page in $steps looks curves spans options batches video colour; do pixweft help "$page"; done |
        grep -o '^  --[a-z-]*' |
        names >table
    names <manual | diff table -
    is '' "$(cat "$source"/docs/*.md | names | comm -23 table -)"
}

test_bash_completes_steps_options_and_values() {
    . "$source/tools/cli/completion/pixweft"
    tab() {
        COMP_WORDS=(pixweft "$@") COMP_CWORD=$# COMPREPLY=()
        _pixweft pixweft; echo "${COMPREPLY[*]}"
    }
    is 'scale sort' "$(tab s)"
    is '--std --strip-metadata --skip-existing --shard --srgb' "$(tab scale --s)"
    is '--each-channel --edges --explain --ease' "$(tab scale x 'then' sort --e)"
    is 'luminance lightness' "$(tab sort --key = l)"
    is '--fps 601 709 2020' "$(tab sort --fp) $(tab info --yuv-matrix '')"
    is 'rows rays' "$(tab sort --along r)"
    is 'hue: spans' "$(tab mask --select h) $(tab help sp)"
    is 'jpg cpu cuda' "$(tab sort --format j) $(tab info --device c)"
    is 'scale convert sort mask resize crop pad flip rotate unique' "$(tab sort 'then' '')"
    is '--key --key-image' "$(tab sort --descending --key)"
    is '' "$(tab sort --mask '')$(tab sort ram)"
}

test_the_gpus_codec_says_why_it_cannot_run() {
    fails 2 '--codec cuda cannot be used with --device cpu' \
        pixweft sort --codec cuda --device cpu ramp.pgm -o x.jpg
    fails 2 'cpu, cuda' pixweft sort --codec auto ramp.pgm -o x.jpg
    export CUDA_VISIBLE_DEVICES=
    fails 1 '--codec cuda: ' pixweft sort --codec cuda ramp.pgm -o x.jpg
    [[ ! -e x.jpg ]]
    silent pixweft sort --codec cpu ramp.pgm -o x.jpg
}

run_tests "$@"
