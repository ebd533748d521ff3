/* Frames on standard input, and pipes that close. */
#include "tests/cli/shell.h"

Test(streams, frames_keep_their_order_and_may_change_size)
{
    shell("pixweft convert scene.png -o big.ppm\n"
          "frames=(big.ppm ramp.pgm rgb.ppm big.ppm rgb.ppm ramp.pgm)\n"
          "for f in \"${frames[@]}\"; do pixweft sort $f -o -; done >once\n"
          "cat once once once >wanted\n"
          "for _ in 1 2 3; do cat \"${frames[@]}\"; done >video\n"
          "cat video | pixweft sort --threads 4 - -o - | cmp - wanted\n"
          "pixweft sort - -o file.pnm <video; cmp file.pnm wanted\n"
          "fails 1 'holds one frame' pixweft sort - -o x.png <video\n"
          "fails 0 'first of its frames' pixweft sort video -o x.png\n");
}

Test(streams, a_frame_cut_short_fails_after_the_whole_ones)
{
    shell("{ cat rgb.ppm rgb.ppm rgb.ppm; printf 'P6 9 9 255 abc'; } >video\n"
          "fails 1 'frame 4: the file ends early' pixweft sort - -o - <video >out\n"
          "is 3 \"$(grep -ac P6 out)\"\n"
          "fails 1 'frame 4' pixweft sort - -o x.ppm <video; [[ ! -e x.ppm ]]\n");
}

Test(streams, a_frame_goes_out_before_the_next_comes_in)
{
    shell("mkfifo in out; pixweft sort - -o - <in >out &\n"
          "exec 3>in 4<out\n"
          "for _ in 1 2 3; do\n"
          "  printf 'P5 2 1 255 ba' >&3; read -rt 30 -N 13 -u 4 frame; is ab \"${frame: -2}\"\n"
          "done\n"
          "exec 3>&-; wait $!\n");
}

Test(streams, no_frame_is_lost_in_silence)
{
    shell("for format in png jpg npy bmp hdr; do\n"
          "  pixweft convert scene.png -o one.$format\n"
          "  cat one.$format{,,} | fails 0 '-c:v ppm' pixweft sort - -o x.ppm\n"
          "  { cat one.$format; printf '\\n\\0'; } | silent pixweft sort - -o x.ppm\n"
          "done\n"
          "pixweft convert rgb.ppm -o one.ppm\n"
          "for stray in x Px '\\0'; do\n"
          "  for frames in 1 3; do\n"
          "    { for _ in $(seq $frames); do cat one.ppm; done\n"
          "      printf $stray; cat one.ppm; } >video\n"
          "    fails 0 \"frame $frames: the rest\" pixweft sort - -o x.ppm <video\n"
          "    is $frames \"$(grep -ac P6 x.ppm)\"\n"
          "  done\n"
          "done\n"
          "cat one.ppm one.ppm | fails 0 'first frame' pixweft info - >/dev/null\n"
          "cat one.ppm one.ppm | fails 0 'first frame' pixweft sort --mask - rgb.ppm -o x.ppm\n"
          "cat one.jpg one.jpg | fails 0 'first image' pixweft sort /dev/stdin -o x.ppm\n");
}

Test(streams, a_later_frame_warns_too_but_once)
{
    shell("dark='Pf 1 1 1\\n\\0\\0\\0\\0' bright='Pf 1 1 1\\n\\x40\\0\\0\\0'\n"
          "printf \"$dark$bright$bright\" >video\n"
          "for words in '--format pgm' '--type u8'; do\n"
          "  pixweft convert $words - -o - <video >/dev/null 2>log; is 1 \"$(grep -c clip log)\"\n"
          "done\n");
}

Test(streams, the_run_ends_with_its_output_while_the_input_is_idle)
{
    shell("mkfifo in out; exec 3<>in; idle() { timeout 30 pixweft sort \"$@\" <in; }\n"
          "fails 1 'Broken pipe' idle - -o - > >(:)\n"
          "fails 1 'Broken pipe' idle in -o - > >(:)\n"
          "printf 'P5 2 1 255 baP5 2 1 255 ba' >&3; head -c 26 out >/dev/null &\n"
          "fails 1 'out: cannot write: Broken pipe' idle - -o out\n");
}

Test(streams, the_run_ends_with_a_failure_while_the_input_is_idle)
{
    shell("mkfifo in; exec 3<>in; before=$(ls -A); nan='Pf 1 1 1\\n\\x7f\\xc0\\0\\0'\n"
          "printf \"Pf 1 1 1\\n\\0\\0\\0\\0$nan\" >&3\n"
          "fails 1 'frame 2' timeout 30 pixweft unique --threads 4 - -o x.pfm <in\n"
          "is \"$before\" \"$(ls -A)\"\n");
}

Test(streams, the_recipe_in_the_manual_keeps_saturated_colours)
{
    shell("echo P3 8 1 9 9 0 0 0 9 0 0 0 9 9 9 0 0 9 9 9 0 9 1 7 3 7 2 1 >bars.ppm\n"
          "ffmpeg -v error -i bars.ppm -pix_fmt yuv420p -colorspace bt709 \\\n"
          "  -vf scale=256:32:flags=neighbor:out_color_matrix=bt709 clip.mp4\n"
          "eval \"$(grep '^pixweft .*clip.mp4 -o melted.mp4' \"$source/docs/video.md\")\"\n"
          "stored() {\n"
          "  ffmpeg -v error -i $1 -vf scale=8:1:flags=neighbor,format=yuv444p -f rawvideo -\n"
          "}\n"
          "read -ra wanted < <(stored clip.mp4 | tail_bytes 24)\n"
          "read -ra got < <(stored melted.mp4 | tail_bytes 24)\n"
          "for i in {0..23}; do\n"
          "  (((wanted[i] - got[i]) ** 2 <= 4)) || is \"${wanted[*]}\" \"${got[*]}\"\n"
          "done\n"
          "ffprobe -v error -show_entries stream=color_space melted.mp4 | grep -q =bt709\n");
}
