#!/usr/bin/env bash
# Video files, through ffmpeg.
# shellcheck source=tests/cli/harness.sh
. "$(dirname "$0")/harness.sh"

# `made FILE OPTION...` encodes six frames with sound, and `probe ENTRIES FILE` asks ffprobe.
made() {
    ffmpeg -v error -y -f lavfi -i testsrc=s=64x48:r=30000/1001:d=0.2 -f lavfi -i sine=d=0.2 \
        -pix_fmt yuv420p "${@:2}" "file:$1"
}

probe() { ffprobe -v error -of default=nw=1:nk=1 -show_entries "$1" "${@:2}" | xargs; }

# `instead SCRIPT [WORD]` runs that in place of the ffmpeg that writes, or of the one with that word
# among its arguments, after noting its process.
make_stand_in() {
    mkdir ../bin; real=$(command -v ffmpeg); PATH=$top/bin:$PATH
    instead() {
        printf '#!/bin/bash\n[[ $* == *%s* ]] || exec %s "$@"\n' "${2:-pipe:0}" "$real" >../bin/ffmpeg
        printf 'echo $$ >../new; mv ../new ../pid; %s\n' "$1" >>../bin/ffmpeg
        chmod +x ../bin/ffmpeg; hash -r; rm -f ../pid
    }
}

test_times_tags_and_sound_are_carried() {
    made '-i a:%d.mov' -vf 'setsar=4/3,setpts=PTS+N*N/30/TB+0.1/TB' -fps_mode passthrough \
        -colorspace bt2020nc -color_primaries bt2020 -color_trc bt2020-10 -metadata title=Home
    silent pixweft sort --along 0..90 -o x.mp4 -- '-i a:%d.mov'; mv ./-i* in.mov
    tags=stream=codec_name,sample_aspect_ratio,color_space,color_primaries,color_transfer
    is "$(probe $tags in.mov)" "$(probe $tags x.mp4)"
    times() { probe packet=pts_time -select_streams v "$1" | tr ' ' '\n' | sort -n | xargs; }
    is "$(times in.mov)" "$(times x.mp4)"
    sound() { ffmpeg -v error -i "$1" -vn -c copy -f md5 -; }; is "$(sound in.mov)" "$(sound x.mp4)"
    is '' "$(probe format_tags=title x.mp4)"
    pixweft convert --keep-metadata in.mov -o x.webm
    is 'vp9 opus Home' "$(probe stream=codec_name:format_tags=title x.webm)"
}

test_frames_are_those_of_y4m_or_deep_rgb() {
    made in.mkv -an -c:v ffv1 -pix_fmt yuv422p10le; ffmpeg -v error -i in.mkv -strict -1 in.y4m
    pixweft convert --yuv-matrix 2020 in.y4m --format ppm -o - >wanted
    silent pixweft convert --yuv-matrix 2020 in.mkv -o - | cmp - wanted
    pixweft convert in.mkv -o x.y4m; is "$(head -n 1 in.y4m)" "$(head -n 1 x.y4m)"
    ffmpeg -v error -f ppm_pipe -i wanted -c:v png rgb.mov
    pixweft convert rgb.mov -o - | cmp - wanted
    [[ $(pixweft info rgb.mov) == 'rgb.mov: mov, 64x48, 3 channels of u16'* ]]
    fails 1 --max-pixels pixweft sort --max-pixels 3071 in.mkv -o x.mp4
    fails 1 'only from a file' pixweft sort - -o x.mp4 <in.mkv
}

test_stills_make_a_clip() {
    echo P2 3 3 1 0 1 0 1 0 1 0 1 0 >odd.pgm
    fails 0 '3x3 is padded to 4x4' pixweft sort --fps 29.97 --frames 3 odd.pgm --format mp4 -o - >x.mp4
    is '4 4 bt709 30000/1001' "$(probe stream=width,height,color_space,r_frame_rate x.mp4)"
    silent pixweft convert --fps 5 odd.pgm odd.pgm -o x.gif
    is '0.200000 0.200000 3' "$(probe packet=duration_time:stream=width x.gif)"
    fails 0 '2x1 is padded to 2x2' pixweft sort rgb.ppm -o x.mp4
    for quality in 10 90; do pixweft convert --quality $quality scene.png -o $quality.mp4; done
    (($(wc -c <10.mp4) < $(wc -c <90.mp4)))
}

test_an_animated_gif_is_a_video_where_its_frames_fit() {
    built_with GIFLIB || exit "$SKIPPED"
    printf 'P7\nWIDTH 2\nHEIGHT 2\nDEPTH 2\nMAXVAL 255\nENDHDR\n\xff\xff\0\0\xff\xff\0\0' >half.pam
    pixweft scale --gain 0..1 --frames 2 half.pam -o a.gif
    silent pixweft convert a.gif -o %d.pam
    is '255 255 255 255' "$(tail_bytes 8 2.pam | cut -d' ' -f1-4)"; is 0 "$(tail_bytes 1 2.pam)"
    fails 0 'first frame' pixweft convert a.gif -o x.png
    silent pixweft convert a.gif -o 'each-%d.gif'; [[ -s each-2.gif ]]
}

test_a_batch_keeps_containers_and_in_place_loses_nothing() {
    printf '1\n00:00:00,000 --> 00:00:00,100\nHello\n' >words.srt
    made a.webm; made b.avi; ffmpeg -v error -i a.webm -i words.srt -c copy c.mkv; cp c.mkv old
    fails 1 'b.avi: avi is not written; choose' pixweft sort a.webm b.avi rgb.ppm -o out/
    is 'a.webm rgb.ppm' "$(names_in out)"
    is 'vp9 opus' "$(probe stream=codec_name out/a.webm)"
    fails 0 'encoded anew' pixweft sort --in-place a.webm c.mkv
    cmp old c.mkv.~1~; [[ -e a.webm.~1~ ]]
}

test_a_cut_between_packets_is_an_error() {
    for name in in.mp4 in.avi in.mkv; do
        made $name -movflags faststart
        last=$(probe packet=pos $name | tr ' ' '\n' | sort -n | tail -n 1)
        truncate -s "$last" $name
        fails 1 "$name: " pixweft sort $name -o x.png
    done
}

test_a_failure_of_ffmpeg_leaves_the_old_file() {
    make_stand_in
    echo old >x.mp4; before=$(ls -A)
    # shellcheck disable=SC2317 # `fails` calls it.
    run() { pixweft sort --along 0..90 --frames 30 scene.png -o x.mp4; }
    (ulimit -f 4; fails 1 'File too large' run)
    fails 1 'No space left' pixweft sort scene.png --format mkv -o /dev/full
    instead 'kill -SEGV $$'; fails 1 'ffmpeg died: Segmentation fault' run
    instead 'echo "[libx264 @ 0x1] no way" >&2; exit 1'; fails 1 'x.mp4: ffmpeg failed: no way' run
    instead 'exit 0'; fails 1 'stopped taking frames' run
    ln -s "$(command -v sed)" "$(command -v bash)" "$(command -v dirname)" ../bin; rm ../bin/ffmpeg
    fails 1 'ffmpeg is not on the PATH' env PATH="$top/bin" "$(command -v pixweft)" sort scene.png \
        -o x.mp4
    is old "$(<x.mp4)"; is "$before" "$(ls -A)"
}

test_an_ffmpeg_that_is_too_old_or_lacks_the_encoder_is_named_so() {
    made in.mp4; make_stand_in
    instead "echo \"Unrecognized option 'fps_mode'.\" >&2; exit 1" fps_mode
    for input in in.mp4 scene.png; do
        fails 1 'too old; video needs 5.1' pixweft sort $input -o x.mp4
    done
    instead "echo \"Unrecognized option 'x265-params'.\" >&2; exit 8" libx265
    fails 1 'lacks the encoder libx265' pixweft sort in.mp4 --video-codec hevc -o x.mp4
    instead "exec $real \"\${@/prores_ks/prores_gone}\""
    fails 1 prores_gone pixweft sort in.mp4 --video-codec prores -o x.mov
    printf '#!/bin/sh\necho "%s" >&2; exit 1\n' "No match for section 'stream_side_data'" >../bin/ffprobe
    chmod +x ../bin/ffprobe; fails 1 'too old' pixweft sort in.mp4 -o x.mp4
    [[ ! -e x.mp4 && ! -e x.mov ]]
}

test_neither_run_for_a_gif_leaves_anything_behind() {
    make_stand_in
    mkdir aside; export TMPDIR=$PWD/aside
    echo old >x.gif; before=$(find . | sort)
    run=(pixweft sort --along 0..90 --frames 8 scene.png -o x.gif)
    (ulimit -f 40; fails 1 'File too large' "${run[@]}")
    fails 1 'No space left' pixweft sort scene.png --format gif -o /dev/full
    for filter in palettegen paletteuse; do
        instead 'kill -SEGV $$' $filter; fails 1 'ffmpeg died' "${run[@]}"
        instead "ulimit -f 4; exec $real \"\$@\"" $filter; fails 1 'File too large' "${run[@]}"
        instead 'exec sleep 100' $filter; env --default-signal "${run[@]}" &
        wait_for ../pid; kill -INT $!; status=0; wait $! || status=$?
        is 130 $status; [[ ! -e /proc/$(<../pid) ]]
    done
    is old "$(<x.gif)"; is "$before" "$(find . | sort)"
}

test_a_mask_s_ffmpeg_ends_with_the_run() {
    made matte.mp4 -an; make_stand_in
    run=(pixweft sort --mask matte.mp4 --frames 3 rgb.ppm -o x.y4m); before=$(ls -A)
    instead 'kill -SEGV $$' split; fails 1 'matte.mp4: ffmpeg died' "${run[@]}"
    instead 'exec sleep 100' split; env --default-signal "${run[@]}" &
    wait_for ../pid; kill -INT $!; status=0; wait $! || status=$?
    is 130 $status; [[ ! -e /proc/$(<../pid) ]]; is "$before" "$(ls -A)"
}

test_no_child_outlives_a_signal_or_a_bad_frame() {
    make_stand_in
    mkfifo in; before=$(ls -A)
    for ending in 'kill -INT $!' 'kill -TERM $!' 'echo P6 9 9 0 >&3'; do
        instead 'exec sleep 100'; env --default-signal pixweft sort - -o x.mp4 <in 2>../said &
        exec 3>in; echo P2 2 2 1 0 0 0 0 >&3; wait_for ../pid
        eval "$ending"; status=0; wait $! || status=$?; exec 3>&-
        ((status > 0)); [[ ! -e /proc/$(<../pid) && $(<../said) != *ffmpeg* ]]
        is "$before" "$(ls -A)"
    done
}

run_tests "$@"
