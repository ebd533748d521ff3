#!/usr/bin/env bash
# A video's tags, its backup, its damage and its limits.
# shellcheck source=tests/cli/harness.sh
. "$(dirname "$0")/harness.sh"

# make_clip FILE OPTION...
make_clip() {
    needs ffmpeg
    printf '%s\n' ';FFMETADATA1' title=my-title '[CHAPTER]' TIMEBASE=1/10 START=0 END=2 \
        title=my-chapter >"$top/chapters"
    ffmpeg -v error -y -f lavfi -i testsrc2=s=128x96:d=0.4 -f lavfi -i sine=d=0.4 \
        -i "$top/chapters" -map 0 -map 1 -map_metadata 2 -metadata:s:a handler_name=my-track \
        -metadata:s:v handler_name=my-camera -metadata:s:a language=fin "${@:2}" "$1"
}

test_nothing_personal_passes_unasked() {
    local extension
    for extension in mp4 mkv; do
        make_clip "in.$extension"
        silent pixweft sort "in.$extension" -o "out.$extension"
        lacks "out.$extension" my-
        is fin "$(ffprobe -v error -select_streams a -show_entries stream_tags=language \
            -of default=nw=1:nk=1 "out.$extension")"
        silent pixweft sort "in.$extension" --keep-metadata -o "out.$extension"
        holds "out.$extension" my-title my-chapter my-track my-camera
    done
}

test_a_phone_s_tags_pass_on_request() {
    make_clip in.mov -movflags use_metadata_tags -metadata com.apple.quicktime.model=my-phone
    pixweft sort in.mov --keep-metadata -o out.mov
    holds out.mov com.apple.quicktime.model my-phone my-title
}

test_a_video_that_is_replaced_keeps_its_tags_and_its_original() {
    make_clip in.mov -c:v prores_ks
    cp in.mov master
    fails 0 'kept as in.mov.~1~' pixweft sort in.mov --in-place
    cmp master in.mov.~1~
    holds in.mov my-title my-chapter my-track
    silent pixweft sort in.mov --in-place --strip-metadata --no-backup
    lacks in.mov my-
    [[ ! -e in.mov.~2~ ]]
}

# pad FILE BYTES: puts zeros in place of so many at its end.
pad() {
    truncate -s "-$2" "$1"
    truncate -s "+$2" "$1"
}

test_zeros_are_not_taken_for_frames() {
    local codec
    for codec in qtrle.mov mjpeg.mov mjpeg.avi; do
        make_clip "$codec" -c:v "${codec%.*}" -movflags faststart -map_chapters -1 -an
        pixweft convert "$codec" -o whole.y4m
        pad "$codec" $(($(stat -c %s "$codec") / 3))
        fails 1 'ends early' pixweft convert "$codec" -o x.y4m
    done
    make_clip in.mov -c:v mjpeg -movflags faststart -map_chapters -1 -an
    pad in.mov 200
    fails 1 'padded with zeros' pixweft convert in.mov -o x.y4m
    [[ ! -e x.y4m ]]
}

test_raw_black_frames_are_not_taken_for_padding() {
    needs ffmpeg
    ffmpeg -v error -f lavfi -i color=black:s=16x16:d=0.2,format=rgb24 -c:v rawvideo \
        -movflags faststart in.mov
    silent pixweft convert in.mov -o x.y4m
}

# The pixels are missing, so any other message would be about that.
test_a_size_past_the_format_s_is_refused_from_the_header() {
    fails 1 "past gif's limit of 65535" pixweft sort - -o x.gif < <(echo P5 65536 2 255)
    fails 1 "past mp4's limit of 16384" pixweft sort - -o x.mp4 < <(echo P5 2 16386 255)
    fails 1 "past webm's limit of 16384" pixweft sort - -o x.webm < <(echo P5 16386 2 255)
    fails 1 "past ffmpeg's limit" pixweft sort - -o x.gif < <(echo P5 20000 20000 255)
    fails 1 "past jpeg's limit of 65500" pixweft sort - -o x.jpg < <(echo P5 65501 2 255)
}

test_hdr_video_is_tone_mapped_only_where_it_cannot_be_tagged() {
    needs ffmpeg
    # PQ's 203 cd/m², which is diffuse white.
    printf 'P6 2 2 255\n%s' "$(printf '\x94%.0s' {1..12})" >white.ppm
    ffmpeg -v error -i white.ppm -c:v ffv1 -pix_fmt bgr0 \
        -vf scale=16:16,setparams=color_primaries=bt2020:color_trc=smpte2084 in.mkv
    pixweft convert in.mkv -o %d.ppm
    is 229 "$(tail -c 1 1.ppm | od -An -tu1 | xargs)"
    is 148 "$(pixweft convert in.mkv -o - | tail -c 1 | od -An -tu1 | xargs)"
    pixweft convert in.mkv -o %d.png
    pixweft convert in.mkv -o same.mkv
    pixweft convert --srgb in.mkv -o mapped.mkv
    is 'BT.2020 PQ,BT.2020 PQ,sRGB' \
        "$(pixweft info 1.png same.mkv mapped.mkv | sed -n 's/.* of u[0-9]*, //p' | paste -sd,)"
}

run_tests "$@"
