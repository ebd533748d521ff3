#!/usr/bin/env bash
# What chooses a video's codec, and what the result keeps of its input.
# shellcheck source=tests/cli/harness.sh
. "$(dirname "$0")/harness.sh"

# made FILE OPTION...
made() {
    needs ffmpeg
    ffmpeg -v error -f lavfi -i testsrc=s=64x64:r=10:d=0.3 -pix_fmt yuv420p "${@:2}" "$1"
}

# probe ENTRIES FILE
probe() { ffprobe -v error -of default=nw=1:nk=1 -show_entries "stream=$1" "${@:2}" | xargs; }

test_the_option_wins_and_must_fit() {
    made in.mov -c:v prores_ks -pix_fmt yuv422p10le
    silent pixweft sort in.mov -o x.mov; is 'prores HQ' "$(probe codec_name,profile x.mov)"
    silent pixweft sort in.mov --video-codec hevc -o x.mov; is hvc1 "$(probe codec_tag_string x.mov)"
    fails 2 'ffv1 does not fit mp4' pixweft sort in.mov --video-codec ffv1 -o x.mp4
    fails 1 'vp9 does not fit mov' pixweft sort in.mov --video-codec vp9 -o out/
}

test_ffv1_loses_nothing() {
    needs ffmpeg
    echo P3 3 1 65535 1 2 3 40000 5 6 7 8 65535 >deep.ppm
    for name in rgb.ppm deep.ppm; do
        silent pixweft convert $name --video-codec ffv1 -o x.mkv
        pixweft convert x.mkv -o - | cmp - <(pixweft convert $name -o -)
    done
}

test_hdr_keeps_its_mastering_data_or_is_tone_mapped() {
    made in.mp4 -vf setparams=colorspace=bt2020nc:color_primaries=bt2020:color_trc=smpte2084 \
        -c:v libx265 -pix_fmt yuv420p10le -x265-params \
        'log-level=none:max-cll=900,300:master-display=G(1,2)B(3,4)R(5,6)WP(7,8)L(9000000,50)'
    said() { ffprobe -v error -show_frames "$1" | grep -E '^(red|green|blue|white|m[ai][xn])_' | sort -u; }
    silent pixweft sort in.mp4 -o x.mp4
    is 'hevc yuv420p10le smpte2084' "$(probe codec_name,pix_fmt,color_transfer x.mp4)"
    [[ $(said x.mp4) == *max_content=900* ]]; is "$(said in.mp4)" "$(said x.mp4)"
    silent pixweft sort in.mp4 --video-codec h264 -o x.mp4
    is 'yuv420p bt709 bt709' "$(probe pix_fmt,color_space,color_transfer x.mp4)"
    pixweft convert in.mp4 -o %d.png; pixweft convert 1.png --srgb -o plain.png
    fails 1 'not the HDR of the first' pixweft convert 1.png plain.png -o y.mp4
}

# hdr_gray FILE X265_PARAMS: flat PQ of about 400 cd/m².
hdr_gray() {
    made "$1" -c:v libx265 -pix_fmt yuv420p10le -x265-params "log-level=none:lossless=1:$2" -vf \
        format=yuv420p10le,lutyuv=636:512:512,setparams=colorspace=bt2020nc:color_primaries=bt2020:color_trc=smpte2084
}

test_tones_are_mapped_from_the_stated_peak() {
    local display='master-display=G(1,2)B(3,4)R(5,6)WP(7,8)L(40000000,50)'
    hdr_gray usual.mp4 ''; hdr_gray display.mp4 "$display"; hdr_gray content.mp4 "$display:max-cll=400,300"
    for name in usual display content; do
        silent pixweft convert $name.mp4 --type u8 -o $name%d.ppm
        pixweft convert $name.mp4 -o $name%d.png
        pixweft convert ${name}1.png --type u8 -o still.ppm; cmp still.ppm ${name}1.ppm
    done
    is '250 232 255' "$(tail_bytes 1 usual1.ppm) $(tail_bytes 1 display1.ppm) $(tail_bytes 1 content1.ppm)"
}

test_metadata_for_each_scene_is_dropped_with_a_warning() {
    hdr_gray plain.hevc bframes=0
    # An SEI message of HDR10+, with one window and no curve.
    { printf '\0\0\0\1\x4E\1\4\x16\xB5\0\x3C\0\1\4\1\x40%s\x80' "$(printf '\1%.0s' {1..14})"
        cat plain.hevc; } >plus.hevc
    ffmpeg -v error -i plus.hevc -c copy plus.mp4
    fails 0 'HDR10+ metadata is dropped' pixweft convert plus.mp4 -o x.mp4
    # The box of the pixel aspect becomes Dolby's record, in a clip that is not tagged as HDR.
    made in.mp4; LC_ALL=C sed s/pasp/dvcC/ in.mp4 >dolby.mp4
    for name in x.mp4 %d.png; do
        fails 0 'Dolby Vision metadata is dropped' pixweft convert dolby.mp4 -o $name
    done
}

test_ten_bits_have_white_where_it_belongs() {
    needs ffmpeg
    echo P3 1 1 65535 65535 65535 65535 >rgb16.ppm; echo P2 1 1 65535 65535 >gray16.pgm
    for name in rgb16.ppm gray16.pgm; do
        silent pixweft resize --size 33x17 $name --video-codec prores -o x.mov
        is 940 "$(ffmpeg -v error -i x.mov -f rawvideo - | od -An -tu2 -w2 -N1122 | grep -v '\*' | xargs)"
    done
}

test_white_stays_white_beside_alpha() {
    needs ffmpeg
    local depth
    for depth in 2 4; do
        {
            printf 'P7\nWIDTH 1\nHEIGHT 1\nDEPTH %d\nMAXVAL 65535\nENDHDR\n' $depth
            head -c $((2 * depth - 2)) /dev/zero | tr '\0' '\377'
            printf '\200\0'
        } >white.pam
        silent pixweft resize --size 16x16 white.pam -o x.mov
        is 940 "$(ffmpeg -v error -i x.mov -pix_fmt yuva444p10le -f rawvideo - |
            od -An -tu2 -w2 -N512 | grep -v '\*' | xargs)"
        is '255 255 255 128' "$(pixweft convert x.mov --type u8 --format pam -o - | tail_bytes 4)"
    done
}

test_deep_yuv_of_any_layout_is_read_to_full_scale() {
    needs ffmpeg
    local case pixels range white gray
    for case in 'yuva444p10le tv 940 512' 'yuva422p10le pc 1023 512' 'yuv420p10le tv 940 512' \
        'yuv444p16le tv 60160 32768'; do
        read -r pixels range white gray <<<"$case"
        ffmpeg -y -v error -f lavfi -i "nullsrc=s=17x16:d=0.04,format=$pixels" -c:v ffv1 \
            -vf "geq=lum=$white:cb=$gray:cr=$gray:a=1023:i=n,setparams=range=$range" in.mkv
        is "$case: 255 255 255 255 255 255" \
            "$case: $(pixweft convert in.mkv --format pam -o - | tail_bytes 6)"
    done
}

test_an_odd_side_repeats_its_last_pixels() {
    needs ffmpeg
    echo P3 3 3 1 0 0 0 0 0 0 1 1 1  0 0 0 0 0 0 0 0 0  1 1 1 0 0 0 1 1 1 >odd.ppm
    fails 0 'padded to 4x4' pixweft convert --quality 100 odd.ppm -o x.mp4
    is '0 0 1 1 0 0 0 0 1 0 1 1 1 0 1 1' "$(ffmpeg -v error -i x.mp4 -pix_fmt gray -f rawvideo - |
        od -An -v -tu1 -w1 | awk '{ print int($1 / 128) }' | xargs)"
}

test_times_that_go_back_lose_no_frame() {
    made in.mkv -c:v mjpeg -bsf:v 'setts=pts=if(eq(N\,1)\,300\,PTS):dts=DTS'
    silent pixweft convert in.mkv -o x.mp4; is 3 "$(probe nb_frames x.mp4)"
}

test_a_program_stream_is_read_but_not_written() {
    made in.mpg -r 25 -frames:v 5
    silent pixweft convert in.mpg -o x.mp4; is '64 5' "$(probe width,nb_frames x.mp4)"
    fails 1 'mpg is not written' pixweft convert in.mpg -o out/
    silent pixweft convert in.mpg --format mkv -o out/; is in.mkv "$(names_in out)"
}

test_alpha_stays_where_the_codec_holds_it() {
    needs ffmpeg
    { printf 'P7\nWIDTH 16\nHEIGHT 16\nDEPTH 2\nMAXVAL 255\nENDHDR\n'; head -c 512 /dev/zero; } >clear.pam
    for name in x.webm x.mov; do
        silent pixweft convert clear.pam -o $name
        is 0 "$(pixweft convert $name --type u8 --format pam -o - | tail_bytes 1)"
    done
    fails 0 'laid on white' pixweft convert clear.pam -o x.mp4
    made opaque.mov -c:v prores_ks -pix_fmt yuva444p10le
    is '255 255' "$(pixweft convert opaque.mov --format pam -o - | tail_bytes 2)"
    silent pixweft convert --channels rgba scene.png -o x.mov; is h264 "$(probe codec_name x.mov)"
}

test_a_size_that_changes_is_stretched_to_the_first() {
    made a.ts -c:v libx264; made b.ts -c:v libx264 -s 32x32 -output_ts_offset 1
    ffmpeg -v error -i 'concat:a.ts|b.ts' -c copy both.ts
    pixweft convert both.ts -o x.mp4
    is '64 64 6' "$(probe width,height,nb_frames x.mp4)"
}

test_a_quarter_turn_inverts_the_pixel_aspect() {
    made in.mp4 -vf setsar=4/3
    for name in x.mp4 x.y4m; do
        silent pixweft rotate --by 90 in.mp4 -o $name; is 3:4 "$(probe sample_aspect_ratio $name)"
        silent pixweft rotate --by 180 in.mp4 -o $name; is 4:3 "$(probe sample_aspect_ratio $name)"
    done
    silent pixweft rotate --by 90 in.mp4 -o %d.mov; is 3:4 "$(probe sample_aspect_ratio 2.mov)"
    silent pixweft convert in.mp4 -o %d.png
    is '112 72 89 115 0 0 0 3 0 0 0 4' "$(grep -aoPm1 '(?s)pHYs.{8}' 1.png | head -c 12 | tail_bytes 12)"
}

test_interlacing_and_subtitles_stay_or_get_a_warning() {
    printf '1\n00:00:00,000 --> 00:00:00,100\nHello\n' >words.srt
    made fields.mkv -vf setparams=field_mode=tff -flags +ildct
    ffmpeg -v error -i fields.mkv -i words.srt -c copy in.mkv
    silent pixweft sort in.mkv -o x.mp4
    [[ $(probe codec_name,field_order x.mp4) == 'h264 t'?' mov_text' ]]
    fails 0 interlaced pixweft sort in.mkv -o x.webm; is 'vp9 webvtt' "$(probe codec_name x.webm)"
    for extension in gif $(writable webp); do
        fails 0 interlaced pixweft sort in.mkv -o "x.$extension"
        holds "$top/log" "subtitles (subrip) are left out, since $extension"
    done
}

test_the_order_of_fields_is_that_of_the_frames() {
    made h264.mp4 -vf setparams=field_mode=bff -flags +ildct
    made dv.avi -vf scale=720:576,setparams=field_mode=bff -r 25 -frames:v 2 -c:v dvvideo
    for name in h264.mp4 dv.avi; do
        silent pixweft convert $name -o x.mp4
        ffprobe -v error -show_frames x.mp4 >frames
        lacks frames interlaced_frame=0 top_field_first=1; holds frames interlaced_frame=1
    done
}

test_a_video_is_a_mask_frame_for_frame() {
    needs ffmpeg
    echo P2 3 1 255 30 20 10 >row.pgm
    echo P2 3 1 1 1 1 0 P2 3 1 1 0 1 1 | pixweft convert - --video-codec ffv1 -o matte.mkv
    for threads in 1 3; do
        silent pixweft sort --threads $threads --mask matte.mkv --frames 4 row.pgm -o %d.pgm
        is '20 30 10,30 10 20,30 10 20' "$(tail_bytes 3 1.pgm),$(tail_bytes 3 2.pgm),$(tail_bytes 3 4.pgm)"
    done
    truncate -s -20 matte.mkv
    fails 1 'matte.mkv: the file ends early' pixweft sort --mask matte.mkv row.pgm -o x.pgm
}

run_tests "$@"
