#!/usr/bin/env bash
# What the command adds to resize, crop, pad, flip and rotate: drafts, alpha, clips and metadata.
# shellcheck source=tests/cli/harness.sh
. "$(dirname "$0")/harness.sh"

size_of() {
    pixweft info "$1" | grep -oE '[0-9]+x[0-9]+'
}

differ() {
    ! cmp -s "$1" "$2"
}

test_a_draft_keeps_the_size_that_the_whole_would_give() {
    # Both are 126x41 at an eighth.
    pixweft resize --size 1001x321 scene.png -o a.jpg
    pixweft resize --size 1008x321 scene.png -o b.jpg
    for words in '--cover 20' '--by 0.06' '--fit 50 --no-enlarge' \
        '--cover 20 then crop --size 9'; do
        read -ra options <<<"$words"
        pixweft resize "${options[@]}" a.jpg b.jpg --format ppm -o whole/
        pixweft resize "${options[@]}" a.jpg b.jpg --format ppm -o draft/ --draft --threads 1
        for name in a b; do
            is "$(size_of "whole/$name.ppm")" "$(size_of "draft/$name.ppm")"
            differ "whole/$name.ppm" "draft/$name.ppm"
            pixweft resize "${options[@]}" - --format ppm -o - --draft <"$name.jpg" |
                cmp - "draft/$name.ppm"
        done
    done
}

test_a_crop_of_a_jpeg_is_that_of_its_whole_picture() {
    pixweft resize --size 300x200 scene.png -o a.jpg --quality 80
    cp a.jpg b.jpg
    pixweft convert a.jpg b.jpg --format png -o whole/
    for words in 'crop --size 31 --at 17,9' 'crop --size 40 --at 10..200,150..0' \
        'resize --cover 64 then crop --size 20'; do
        read -ra options <<<"$words"
        pixweft "${options[@]}" a.jpg b.jpg --format ppm -o part/ --threads 1
        pixweft "${options[@]}" whole --format ppm -o wanted/
        diff -r part wanted
    done
}

test_no_warning_comes_of_pixels_that_a_crop_left_undecoded() {
    pixweft scale --gain 0.2 scene.png -o dark.jpg
    MALLOC_PERTURB_=1 silent pixweft scale --gain 2 --type f32 "then" convert --type u8 \
        "then" crop --size 4 dark.jpg -o out.png
}

test_a_draft_needs_a_jpeg_and_a_first_resize_that_shrinks_enough() {
    pixweft resize --size 400 scene.png -o a.jpg
    for words in 'resize --size 101 a.jpg' 'resize --size 9 scene.png' \
        'flip then resize --size 9 a.jpg' 'resize --size 9..300 --frames 2 a.jpg'; do
        read -ra options <<<"$words"
        cmp <(pixweft "${options[@]}" --format ppm -o -) \
            <(pixweft "${options[@]}" --format ppm -o - --draft)
    done
}

test_the_frames_of_a_still_share_its_draft() {
    pixweft resize --size 1001x321 scene.png -o a.jpg
    pixweft resize --by 0.06 --draft a.jpg -o one.ppm
    pixweft resize --by 0.06 'then' scale --gain 0..1 --frames 4 --draft a.jpg -o %d.ppm
    cmp one.ppm 4.ppm
}

test_a_size_has_three_spellings() {
    for size in 30x20 30X20 30,20; do
        pixweft resize --size "$size" scene.png -o out.ppm
        is 30x20 "$(size_of out.ppm)"
    done
    fails 2 --size pixweft resize --size 0X10 scene.png -o x.ppm
}

test_alpha_weighs_the_colours_only_if_it_is_straight() {
    printf 'P7\nWIDTH 2\nHEIGHT 1\nDEPTH 2\nMAXVAL 255\nENDHDR\n\0\0\310\377' >two.pam
    shrink() { pixweft resize --size 1 --filter box two.pam --format npy -o - "$@" | tail_bytes 2; }
    is '199 128' "$(shrink)"
    is '199 128' "$(shrink --alpha straight)"
    is '100 128' "$(shrink --alpha premultiplied)"
    is '100 128' "$(shrink --alpha none)"
    is '100 128' "$(shrink --alpha none --frames 3)"
    fails 2 'straight, premultiplied, none' pixweft flip --alpha some two.pam -o x.pam
}

test_clips_take_the_size_of_their_results() {
    needs ffmpeg ffprobe
    pixweft resize --size 64x48 'then' scale --gain 0.5..1 --frames 3 scene.png -o in.mp4
    for output in out.mp4 out.gif out.y4m; do
        silent pixweft rotate --by 90 'then' resize --by 0.5 in.mp4 -o "$output"
        is 24,32,3 "$(ffprobe -v error -count_frames -of csv=p=0 \
            -show_entries stream=width,height,nb_read_frames "$output")"
    done
    pixweft crop --size 10..20 out.gif -o %d.png
    is '10x10 15x15 20x20' "$(for n in 1 2 3; do size_of "$n.png"; done | xargs)"
    fails 1 'all frames of this video are 10x10' pixweft crop --size 10..20 out.y4m -o x.y4m
    [[ ! -e x.y4m ]]
}

test_georeferencing_goes_with_any_step_of_geometry() {
    [[ $(writable tiff) ]] || exit "$SKIPPED"
    # One gray pixel, and a GeoAsciiParamsTag.
    local tag
    {
        printf 'II*\0\10\0\0\0\7\0'
        for tag in '\0\1\3\0\1\0\0\0\1' '\1\1\3\0\1\0\0\0\1' '\2\1\3\0\1\0\0\0\10' \
            '\6\1\3\0\1\0\0\0\1' '\21\1\4\0\1\0\0\0\152' '\27\1\4\0\1\0\0\0\1' \
            '\261\207\2\0\10\0\0\0\142'; do
            # shellcheck disable=SC2059 # The tag is escapes.
            printf "$tag\0\0\0"
        done
        printf '\0\0\0\0WGS 84|\0x'
    } >map.tif
    pixweft scale --gain 1 --keep-metadata map.tif -o out.tif
    holds out.tif 'WGS 84'
    for words in flip 'rotate --by 180' 'crop --size 1 --at 1,1'; do
        read -ra options <<<"$words"
        pixweft "${options[@]}" --keep-metadata map.tif -o out.tif -q
        lacks out.tif 'WGS 84'
    done
}

run_tests "$@"
