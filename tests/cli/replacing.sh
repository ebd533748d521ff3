#!/usr/bin/env bash
# A result that takes the place of its input, and the metadata that goes along.
# shellcheck source=tests/cli/harness.sh
. "$(dirname "$0")/harness.sh"

# x.jpg, by the artist "sunrise" and with the comment "harbour".
make_photo() {
    pixweft convert rgb.ppm -o "$top/plain.jpg"
    {
        printf '\xff\xd8\xff\xe1\0\x2aExif\0\0'
        printf 'MM\0*\0\0\0\x08\0\1\1\x3b\0\2\0\0\0\x08\0\0\0\x1a\0\0\0\0sunrise\0'
        printf '\xff\xfe\0\x09harbour'
        tail -c +3 "$top/plain.jpg"
    } >x.jpg
}

backups() {
    find . -name '*~' | sort | xargs
}

test_what_was_not_read_stays_in_a_backup() {
    local words count=0
    pixweft convert rgb.ppm -o one.ppm
    cat one.ppm one.ppm >two
    ln -s x.ppm link.ppm
    for words in 'x.ppm --in-place' 'x.ppm -o ./x.ppm' 'link.ppm -o x.ppm' '- -o x.ppm'; do
        cp two x.ppm
        count=$((count + 1))
        # shellcheck disable=SC2086 # They are several words.
        fails 0 "later frames, so the original is kept as" pixweft sort $words <x.ppm
        cmp two "x.ppm.~$count~"
        is '10 20 30 100 100 100' "$(tail_bytes 6 x.ppm)"
    done
    cp two y.ppm
    fails 0 'first of its frames' pixweft sort two -o y.ppm
    is y.ppm "$(echo y.*)"
}

# shellcheck disable=SC2094 # The output takes the name only when it is whole.
test_ordinary_files_get_no_backup() {
    local extension
    for extension in jpg $(writable png npy ppm pam pfm bmp tga hdr exr tiff webp); do
        pixweft convert scene.png -o "x.$extension"
    done
    silent pixweft sort x.* --in-place
    silent pixweft sort - -o x.ppm <x.ppm
    silent pixweft sort - -o x.png <x.png
    silent pixweft sort - -o rgb.ppm <rgb.ppm
    is '' "$(backups)"
}

first_call() {
    ASAN_OPTIONS=detect_leaks=0 strace -fo trace -e trace=/sync,/rename pixweft sort "$@"
    grep -Eom 1 'sync|rename' trace | sed -n 1p
}

test_the_result_is_on_the_disk_before_it_takes_the_name() {
    needs strace
    is sync "$(first_call rgb.ppm --in-place)"
    is sync "$(first_call rgb.ppm -o rgb.ppm)"
    is rename "$(first_call rgb.ppm -o other.ppm)"
}

test_an_array_keeps_its_axes() {
    pixweft convert scene.png --axes chw -o x.npy
    pixweft sort x.npy --in-place
    pixweft sort x.npy -o x.npy
    holds x.npy "'shape': (3, "
    pixweft sort x.npy -o y.npy
    lacks y.npy "'shape': (3, "
    pixweft sort x.npy --in-place --axes hwc
    cmp x.npy y.npy
}

test_metadata_stays_in_place_and_goes_elsewhere_only_on_request() {
    make_photo
    silent pixweft sort x.jpg -o y.png
    lacks y.png sunrise harbour
    silent pixweft sort x.jpg --keep-metadata -o y.png
    holds y.png sunrise harbour
    silent pixweft sort x.jpg --in-place
    holds x.jpg sunrise harbour
    silent pixweft sort x.jpg --in-place --strip-metadata
    lacks x.jpg sunrise harbour
    is '' "$(backups)"
    fails 2 --keep-metadata pixweft sort x.jpg --in-place --strip-metadata --keep-metadata
}

test_another_format_under_the_same_name_gets_a_backup() {
    make_photo
    cp x.jpg misnamed.png
    fails 0 'another format' pixweft convert misnamed.png -o misnamed.png
    cmp x.jpg misnamed.png.~1~
    holds misnamed.png IHDR sunrise
}

test_a_backup_can_be_declined() {
    echo more >>scene.png
    silent pixweft sort scene.png --in-place --no-backup
    is '' "$(backups)"
}

test_a_jpeg_keeps_its_quality_unless_one_is_given() {
    local quality
    for quality in 100 40; do
        pixweft convert scene.png --quality "$quality" -o x.jpg
        pixweft scale --gain 0.9 x.jpg --quality "$quality" -o wanted.jpg
        pixweft scale --gain 0.9 x.jpg --in-place
        cmp wanted.jpg x.jpg
    done
    pixweft convert x.jpg -o wanted.jpg
    pixweft convert x.jpg --quality 90 --in-place
    cmp wanted.jpg x.jpg
}

test_the_resolution_goes_along_unasked() {
    pixweft convert rgb.ppm -o x.jpg
    printf '\1\1\x2c\1\x2c' | dd of=x.jpg bs=1 seek=13 conv=notrunc status=none
    pixweft sort x.jpg -o x.png
    pixweft sort - -o y.jpg <x.png
    is '1 1 44 1 44' "$(head -c 18 y.jpg | tail_bytes 5)"
}

run_tests "$@"
