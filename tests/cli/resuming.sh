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
    silent pixweft convert "${@:2}" --skip-existing -o "$name"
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
    for extension in mp4 mov mkv webm gif; do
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
    echo more >>x.jpg
    silent pixweft convert scene.png --skip-existing -o x.jpg
    is more "$(tail -c 5 x.jpg)"
}

test_a_file_of_another_kind_is_named_and_left_alone() {
    local name
    mkdir out
    echo notes | tee notes.png notes.mp4 out/scene.png >2.png
    pixweft convert scene.png -o x.jpg
    cp x.jpg jpeg.png
    for name in notes.png notes.mp4 jpeg.png; do
        fails 0 "$name: it is no result" pixweft convert scene.png --skip-existing -o $name
    done
    fails 0 'out/scene.png: it is no result' pixweft convert scene.png --skip-existing -o out/
    fails 0 '2.png: it is no result' pixweft convert scene.png --frames 3 --skip-existing -o %d.png
    is 'notes notes notes notes' "$(cat notes.* out/scene.png 2.png | xargs)"
    cmp x.jpg jpeg.png
}

run_tests "$@"
