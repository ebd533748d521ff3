/* Y4M files and streams, and numbered frames. */
#include "tests/cli/shell.h"

/* Three gray frames of two pixels, and the same sorted. */
#define CLIP                                                                                       \
    "head='YUV4MPEG2 W2 H1 F25:1 Cmono'\n"                                                         \
    "printf \"$head\\nFRAME\\nbaFRAME\\ndcFRAME Xa\\nfe\" >clip.y4m\n"                             \
    "printf \"$head\\nFRAME\\nabFRAME\\ncdFRAME\\nef\" >wanted\n"

Test(clips, all_frames_reach_an_output_that_holds_them)
{
    shell(CLIP "for threads in 1 4; do\n"
               "  sort=(silent pixweft sort --threads $threads)\n"
               "  \"${sort[@]}\" clip.y4m -o x.y4m; cmp x.y4m wanted\n"
               "  \"${sort[@]}\" clip.y4m -o - | cmp - wanted\n"
               "  cat clip.y4m | \"${sort[@]}\" - -o - | cmp - wanted\n"
               "  \"${sort[@]}\" <(cat clip.y4m) -o - | cmp - wanted\n"
               "done\n"
               "is 3 \"$(pixweft sort clip.y4m --format pgm -o - | grep -ac P5)\"\n");
}

Test(clips, any_other_output_gets_the_first_with_a_warning)
{
    shell(CLIP "fails 0 'first of its frames' pixweft sort clip.y4m -o x.pgm\n"
               "is '97 98' \"$(tail_bytes 2 x.pgm)\"\n"
               "cat clip.y4m | fails 0 'first frame' pixweft sort - -o y.pgm; cmp x.pgm y.pgm\n");
}

Test(clips, frames_are_numbered_from_one)
{
    shell(CLIP "mv clip.y4m '%d.y4m'; pixweft sort '%d.y4m' -o 'a%s/{}-%03d.pgm'\n"
               "is '%d-001.pgm %d-002.pgm %d-003.pgm' \"$(ls a%s | xargs)\"\n"
               "is '101 102' \"$(tail_bytes 2 a%s/%d-003.pgm)\"\n"
               "cat rgb.ppm rgb.ppm | pixweft sort - -o 'b/%d/x.y4m'; cmp b/1/x.y4m b/2/x.y4m\n"
               "pixweft sort rgb.ppm -o 'still%d.png'; [[ -e still%d.png ]]\n"
               "cp wanted 2.y4m; fails 1 'replace the input' pixweft sort 2.y4m -o %d.y4m\n"
               "cmp 2.y4m wanted\n");
}

Test(clips, a_damaged_one_leaves_no_file_and_does_not_stop_a_batch)
{
    shell(CLIP
          "head -c -1 clip.y4m >cut.y4m; cp clip.y4m last.y4m\n"
          "fails 1 'cut.y4m, frame 3: the file ends early' pixweft sort cut.y4m -o x.y4m\n"
          "[[ ! -e x.y4m ]]\n"
          "fails 1 '1 of 4' pixweft sort --threads 2 {clip,cut,last}.y4m rgb.ppm -o out/\n"
          "is 'clip.y4m last.y4m rgb.ppm' \"$(ls -A out | xargs)\"; cmp out/last.y4m wanted\n");
}

Test(clips, nothing_is_lost_in_place)
{
    shell(CLIP "{ cat clip.y4m; echo more; } | tee longer.y4m >original\n"
               "cp clip.y4m before; fails 0 'encoded anew' pixweft sort --in-place clip.y4m\n"
               "cmp clip.y4m wanted; cmp clip.y4m.~1~ before\n"
               "fails 0 'the rest was not read' pixweft sort longer.y4m -o x.y4m\n"
               "fails 0 'kept as longer.y4m.~1~' pixweft sort --in-place longer.y4m\n"
               "cmp longer.y4m wanted; cmp longer.y4m.~1~ original\n");
}

Test(clips, other_frames_need_one_size_and_take_a_rate)
{
    shell(CLIP "cat rgb.ppm rgb.ppm | pixweft convert --fps 24 - -o x.y4m\n"
               "[[ $(head -n 1 x.y4m) == 'YUV4MPEG2 W2 H1 F24:1 '*C420jpeg* ]]\n"
               "is 2 \"$(grep -ac FRAME x.y4m)\"\n"
               "cat rgb.ppm ramp.pgm | fails 1 'frame 2: it gives 3x2' pixweft sort - -o y.y4m\n"
               "[[ ! -e y.y4m ]]\n"
               "fails 0 '--fps has no effect' pixweft sort --fps 24 clip.y4m -o x.y4m\n"
               "fails 0 '--fps has no effect' pixweft sort --fps 24 rgb.ppm -o x.png\n"
               "fails 2 '601, 709, 2020' pixweft sort --yuv-matrix 700 clip.y4m -o x.y4m\n");
}

Test(clips, the_matrix_governs_both_ways_as_in_ffmpeg)
{
    shell("echo P3 2 2 255 200 30 90 200 30 90 200 30 90 200 30 90 >flat.ppm\n"
          "near() {\n"
          "  read -r r g b < <(tail_bytes 3 $1)\n"
          "  (((r - 200) ** 2 + (g - 30) ** 2 + (b - 90) ** 2 < 9))\n"
          "}\n"
          "for matrix in 601 709 2020; do\n"
          "  pixweft convert --yuv-matrix $matrix flat.ppm -o x.y4m\n"
          "  pixweft convert --yuv-matrix $matrix x.y4m -o ours.ppm; near ours.ppm\n"
          "  ffmpeg -v error -y -i x.y4m -sws_flags accurate_rnd+full_chroma_int \\\n"
          "    -vf scale=in_color_matrix=bt$matrix theirs.ppm; near theirs.ppm\n"
          "done\n");
}
