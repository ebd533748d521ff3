#!/usr/bin/env bash
# --skip-existing, after a power cut has spoilt some outputs.
# shellcheck source=tests/cli/harness.sh
. "$(dirname "$0")/harness.sh"

# Makes an output again at each of several lengths, and leaves it alone when it is whole.
resumes() {
    local name=$1 size length
    pixweft convert "${@:2}" -o "$name"
    size=$(stat -c %s "$name")
    touch -d 2001-01-01 "$name"
    pixweft convert "${@:2}" --skip-existing -o "$name"
    is "$name of 2001" "$name of $(date -r "$name" +%Y)"
    for length in 0 100 $((size * 2 / 3)) $((size - 4)); do
        truncate -s "$length" "$name"
        pixweft convert "${@:2}" --skip-existing -o "$name"
        is "$name of $size" "$name of $(stat -c %s "$name")"
    done
    truncate -s 0 "$name"
    truncate -s "$size" "$name"
    pixweft convert "${@:2}" --skip-existing -o "$name"
    pixweft info --quiet "$name" >/dev/null
}

test_every_kind_of_picture() {
    local extension
    for extension in jpg $(writable png npy ppm pam pfm bmp tga hdr exr tiff webp); do
        resumes "x.$extension" scene.png
    done
    resumes planes.npy scene.png --axes chw
    resumes x.y4m scene.png --frames 2
}

test_every_kind_of_video() {
    local extension
    needs ffmpeg
    for extension in mp4 mkv gif; do
        resumes "x.$extension" scene.png --frames 2
    done
}

test_numbered_frames() {
    pixweft scale --gain 0..1 --frames 3 scene.png -o f/%d.png
    cp -r f wanted
    truncate -s 2 f/1.png
    truncate -s -1 f/3.png
    pixweft scale --gain 0..1 --frames 3 scene.png --skip-existing -o f/%d.png
    diff -r wanted f
}

test_a_whole_file_with_more_behind_it_is_left_alone() {
    pixweft convert scene.png -o x.jpg
    echo more | tee -a x.jpg >notes.png
    pixweft convert scene.png --skip-existing -o x.jpg
    pixweft convert scene.png --skip-existing -o notes.png
    is 'more more' "$(tail -qc 5 x.jpg notes.png | xargs)"
}

run_tests "$@"
