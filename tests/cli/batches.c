/* Many files, and lists of them. */
#include "tests/cli/shell.h"

Test(batches, folders_and_patterns)
{
    shell("mkdir a; cp ramp.pgm a/r.1.pgm; cp scene.png a/.hidden\n"
          "pixweft sort a/r.1.pgm a/.hidden rgb.ppm -o new/deep/\n"
          "pixweft sort a/r.1.pgm a/.hidden --format JPG -o new\n"
          "pixweft sort a/r.1.pgm rgb.ppm -o 'new/{dir}/{}-s.bmp'\n"
          "is 'new/.hidden.jpg new/a/r.1-s.bmp new/deep/.hidden new/deep/r.1.pgm '\\\n"
          "'new/deep/rgb.ppm new/r.1.jpg new/rgb-s.bmp' \"$(find new -type f | LC_ALL=C sort | "
          "xargs)\"\n"
          "is '10 20 30 40 50 60' \"$(tail_bytes 6 new/deep/r.1.pgm)\"\n");
}

Test(batches, clashes_are_refused_before_any_work)
{
    shell("mkdir a; cp ramp.pgm a/; ln -s . same; before=$(ls -R)\n"
          "fails 2 'both' pixweft sort rgb.ppm ramp.pgm a/ramp.pgm -o out/\n"
          "fails 2 'both' pixweft sort ramp.pgm a/ramp.pgm --shard 0/2 -o out/\n"
          "fails 2 'a folder/' pixweft sort ramp.pgm rgb.ppm -o one.png\n"
          "fails 2 'both' pixweft sort ramp.pgm ./ramp.pgm -o 'out/{dir}/{}.png'\n"
          "fails 2 'both' pixweft sort ramp.pgm same/ramp.pgm --in-place\n"
          "for folder in . same a/../ missing/../; do\n"
          "  fails 2 '--in-place' pixweft sort ramp.pgm -o $folder\n"
          "done\n"
          "fails 2 'input a/ramp.pgm' pixweft sort --mask a/ramp.pgm ramp.pgm -o a\n"
          "is \"$before\" \"$(ls -R)\"\n");
}

Test(batches, a_bad_file_does_not_stop_the_others)
{
    shell("echo junk >bad.png; mkdir folder\n"
          "fails 1 '3 of 5 files failed' pixweft sort bad.png ramp.pgm absent folder rgb.ppm -o "
          "out/\n"
          "is 'ramp.pgm rgb.ppm' \"$(ls -A out | xargs)\"\n");
}

Test(batches, workers_and_shards_together_equal_one_run)
{
    shell("for n in {10..29}; do pixweft scale --gain 0.$n scene.png -o $n.tga; done\n"
          "run() { pixweft sort --mask scene.png --along rows *.tga \"$@\"; }\n"
          "run --threads 1 -o one/; run --threads 5 -o many/\n"
          "for k in 0 1 2; do run --shard $k/3 -o shards/; done\n"
          "diff -r one many; diff -r one shards\n"
          "run --shard 1/9 -o some/; is '11.tga 20.tga 29.tga' \"$(ls some | xargs)\"\n"
          "echo done >some/11.tga; rm some/20.tga\n"
          "run --shard 1/9 --skip-existing -o some/\n"
          "is done \"$(<some/11.tga)\"; cmp {one,some}/20.tga\n");
}

Test(batches, workers_share_plans_for_large_pictures)
{
    shell("for n in {1..8}; do\n"
          "  { echo P5 1024 1024 255; { yes $n$((n * 7919)) || :; } | head -c 1048576; } >$n.pgm\n"
          "done\n"
          "pixweft sort --threads 1 ?.pgm -o one/\n"
          "pixweft sort --threads 8 --explain ?.pgm -o many/ 2>plans\n"
          "diff -r one many; (($(grep -c ^pixweft: plans) <= 2))\n");
}

Test(batches, lists_as_people_save_them)
{
    shell(
        "cp ramp.pgm 'é 1.pgm'\n"
        "for list in 'é 1.pgm\\nrgb.ppm' '\\xef\\xbb\\xbfé 1.pgm\\r\\n\\r\\nrgb.ppm\\r\\n' \\\n"
        "  'é 1.pgm\\rrgb.ppm\\r' '\"é 1.pgm\"\\n \\n\\trgb.ppm  \\n' 'é 1.pgm\\0rgb.ppm\\0'; do\n"
        "  printf \"$list\" | pixweft sort --files-from - -o out/\n"
        "  is 'rgb.ppm é 1.pgm' \"$(LC_ALL=C ls out | paste -sd' ')\"; rm -r out\n"
        "done\n"
        "printf 'é 1.pgm\\r\\n' | iconv -f UTF-8 -t UTF-16 >powershell.txt\n"
        "pixweft sort --files-from powershell.txt -o out/; [[ -f 'out/é 1.pgm' ]]\n"
        "fails 0 'empty' pixweft sort --files-from /dev/null -o out/\n"
        "fails 1 '--files-from' pixweft sort --files-from absent -o out/\n");
}

Test(batches, odd_names_stay_text)
{
    shell("names=(then - -o '{}.pgm' ' lead' $'a\\nb' $'\\e[2J\"\\\\\\xff' \"$(printf 'x%.0s' "
          "{1..255})\")\n"
          "for name in \"${names[@]}\"; do cp ramp.pgm \"./$name\"; done\n"
          "printf '%s\\0' \"${names[@]}\" | pixweft sort --files-from - -o out/\n"
          "for name in \"${names[@]}\"; do is 60 \"$(tail_bytes 1 \"out/$name\")\"; done\n"
          "pixweft info --json -- then -o \"${names[@]:5:2}\" >json\n"
          "is '\"then\", \"-o\", \"a\\u000ab\", \"\\u001b[2J\\\"\\\\\\ufffd\",' \\\n"
          "  \"$(cut -d' ' -f2 json | paste -sd' ')\"\n"
          "pixweft info \"${names[6]}\" >table; grep -qF '\\x1B[2J\"\\\\xFF: pnm' table\n"
          "fails 1 '\\x1B]0;é\\xC2\\x9B: No such' pixweft info $'\\e]0;é\\xc2\\x9b'\n");
}

Test(batches, a_result_stays_in_its_folder)
{
    shell("mkdir -p a/b; cp ramp.pgm a/...pgm; cp ramp.pgm a/b; cd a; before=$(ls -AR ..)\n"
          "for pattern in 'out/{dir}/' './{dir}/{}-x.pgm' 'out/{}/{dir}/' 'out{dir}/'; do\n"
          "  for input in ../ramp.pgm b/../../ramp.pgm \"/..$PWD/b/ramp.pgm\"; do\n"
          "    fails 2 'would leave' pixweft sort ../a/b/ramp.pgm $input -o $pattern\n"
          "  done\n"
          "done\n"
          "fails 2 'would leave' pixweft sort ...pgm -o 'out/{}/x.pgm'\n"
          "fails 2 'would leave' pixweft sort ...pgm -o 'out/{dir}/../x.pgm'\n"
          "is \"$before\" \"$(ls -AR ..)\"\n"
          "pixweft sort ../ramp.pgm -o '{dir}/{}-x.pgm'; [[ -f ../ramp-x.pgm ]]\n"
          "mkdir out ..b; ln -s .. out/b; cp b/ramp.pgm ..b\n"
          "pixweft sort b/../..b/ramp.pgm -o '../a/out/{dir}/'; [[ -f out/..b/ramp.pgm ]]\n");
}

Test(batches, dangling_links_lead_to_clashes_too)
{
    shell("mkdir out; cp ramp.pgm a.pgm; cp ramp.pgm b.pgm\n"
          "for target in b.pgm ../out/b.pgm \"$PWD/out/b.pgm\" next; do\n"
          "  ln -sf b.pgm out/next; ln -sf \"$target\" out/a.pgm\n"
          "  fails 2 both pixweft sort a.pgm b.pgm -o out/\n"
          "done\n"
          "ln -s b out/a; fails 2 both pixweft sort a.pgm b.pgm -o 'out/{}/x.pgm'\n"
          "ln -s new/.. back; fails 2 --in-place pixweft sort a.pgm -o back/\n"
          "ln -sf a.pgm out/a.pgm; fails 1 'symbolic links' pixweft sort a.pgm b.pgm -o out/\n");
}
