/* A result that takes the place of its input, and the metadata that goes along. */
#include "tests/cli/shell.h"

Test(replacing, what_was_not_read_stays_in_a_backup)
{
    shell(
        "pixweft convert rgb.ppm -o one.ppm; cat one.ppm one.ppm >two; ln -s x.ppm link.ppm; n=0\n"
        "for words in 'x.ppm --in-place' 'x.ppm -o ./x.ppm' 'link.ppm -o x.ppm' '- -o x.ppm'; do\n"
        "  cp two x.ppm; n=$((n + 1))\n"
        "  fails 0 \"x.ppm.~$n~\" pixweft sort $words <x.ppm; cmp two x.ppm.~$n~\n"
        "  is '10 20 30 100 100 100' \"$(tail_bytes 6 x.ppm)\"\n"
        "done\n"
        "cp two y.ppm; pixweft sort two -o y.ppm 2>/dev/null; is y.ppm \"$(echo y.*)\"\n");
}

Test(replacing, ordinary_files_get_no_backup)
{
    shell("for f in x.{png,jpg,npy,ppm,pfm,bmp,tga,hdr}; do pixweft convert scene.png -o $f; done\n"
          "before=$(ls -A); silent pixweft sort x.* --in-place\n"
          "silent pixweft sort - -o x.ppm <x.ppm\n"
          "silent pixweft sort - -o rgb.ppm <rgb.ppm; is \"$before\" \"$(ls -A)\"\n");
}

Test(replacing, the_result_is_on_the_disk_before_it_takes_the_name)
{
    shell("calls() {\n"
          "  export ASAN_OPTIONS=detect_leaks=0\n"
          "  strace -fo trace -e trace=/sync,/rename pixweft sort \"$@\"\n"
          "  grep -Eo 'sync|rename' trace | head -n 1\n"
          "}\n"
          "is sync \"$(calls rgb.ppm --in-place)\"; is sync \"$(calls rgb.ppm -o rgb.ppm)\"\n"
          "is rename \"$(calls rgb.ppm -o other.ppm)\"\n");
}

Test(replacing, an_array_keeps_its_axes)
{
    shell("pixweft convert scene.png --axes chw -o x.npy\n"
          "planes() { grep -acF \"'shape': (3, \" $1; }\n"
          "pixweft sort x.npy --in-place; pixweft sort x.npy -o x.npy; is 1 \"$(planes x.npy)\"\n"
          "pixweft sort x.npy -o y.npy; is 0 \"$(planes y.npy)\"\n"
          "pixweft sort x.npy --in-place --axes hwc; cmp x.npy y.npy\n");
}

Test(replacing, exif_is_kept_on_request_and_missed_aloud)
{
    shell(
        "pixweft convert rgb.ppm -o plain.jpg\n"
        "{ printf '\\xff\\xd8\\xff\\xe1\\0\\x2aExif\\0\\0'\n"
        "  printf 'MM\\0*\\0\\0\\0\\x08\\0\\1\\1\\x3b\\0\\2\\0\\0\\0\\x08\\0\\0\\0\\x1a'\n"
        "  printf '\\0\\0\\0\\0sunrise\\0'; tail -c +3 plain.jpg; } >x.jpg\n"
        "silent pixweft sort x.jpg -o y.png; is 0 \"$(grep -ac sunrise y.png)\"\n"
        "silent pixweft sort x.jpg --keep-metadata -o y.png; is 1 \"$(grep -ac sunrise y.png)\"\n"
        "silent pixweft sort x.jpg --keep-metadata --in-place; is 1 \"$(grep -ac sunrise x.jpg)\"\n"
        "fails 0 --keep-metadata pixweft sort x.jpg --in-place\n"
        "is 0 \"$(grep -ac sunrise x.jpg)\"\n");
}

Test(replacing, the_resolution_goes_along_unasked)
{
    shell("pixweft convert rgb.ppm -o x.jpg\n"
          "printf '\\1\\1\\x2c\\1\\x2c' | dd of=x.jpg bs=1 seek=13 conv=notrunc status=none\n"
          "pixweft sort x.jpg -o x.png; pixweft sort - -o y.jpg <x.png\n"
          "is '1 1 44 1 44' \"$(head -c 18 y.jpg | tail_bytes 5)\"\n");
}
