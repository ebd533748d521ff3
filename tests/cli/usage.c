/* Wrong command lines, and the help. */
#include "tests/cli/shell.h"

Test(usage, a_wrong_word_gets_the_valid_ones)
{
    shell("no() { fails 2 \"$1\" pixweft \"${@:2}\" ramp.pgm -o x.png; }\n"
          "no 'scale, convert, sort, mask, resize, crop, pad, flip, rotate, unique, info' shuffle\n"
          "no 'sort takes --along, --center' sort --alnog rows\n"
          "no '--quality' sort --qualty 5\n"
          "no '--gain is an option of scale, not of sort' sort --gain 2\n"
          "no 'image, rows, columns, rays, circles, spiral, or an angle' sort --along sideways\n"
          "no 'luminance, lightness' sort --key ''\n"
          "no 'gray, rgb, rgba' convert --channels grey\n"
          "no 'cuda:N' convert --device cuda:-1\n"
          "no 'png, jpeg' convert --format heic\n"
          "no 'takes no value' sort --descending=no\n"
          "fails 2 '--along needs a value' pixweft sort ramp.pgm -o x.png --along\n"
          "fails 2 \"'then' needs a step\" pixweft sort ramp.pgm -o x.png then\n"
          "fails 2 'png, jpeg' pixweft sort ramp.pgm -o x.avi\n"
          "[[ ! -e x.png ]]\n");
}

Test(usage, a_wrong_number_names_its_option)
{
    shell("for words in 'scale --gain nan' 'scale --gain 1,' 'scale --gain 1,2,3,4,5' \\\n"
          "  'scale --offset inf' 'scale --std 1,0' 'sort --along inf' 'sort --length 1.5' \\\n"
          "  'sort --length 0' 'sort --skip 0,5' 'sort --edges -1' 'sort --threshold .8,.2' \\\n"
          "  'sort --threshold 1' 'sort --shard 2/2' 'sort --shard 1' 'sort --quality 101' \\\n"
          "  'sort --threads -1' 'sort --max-pixels 0' 'sort --seed 4294967296'; do\n"
          "  set -- $words; fails 2 \"$2\" pixweft \"$@\" ramp.pgm -o x.png\n"
          "done\n");
}

Test(usage, options_that_need_or_exclude_each_other)
{
    shell("for words in 'sort --jitter 1' 'sort --invert' 'sort --seed 1' 'sort --in-place' \\\n"
          "  'sort --key hue --key-image x' 'sort --each-channel --key hue' \\\n"
          "  'scale --mean 0 --gain 1' 'sort --output y.png' 'unique then sort'; do\n"
          "  set -- $words; fails 2 \"${2/then/last}\" pixweft \"$@\" ramp.pgm -o x.png\n"
          "done\n"
          "fails 2 'no input' pixweft sort -o x.png\n"
          "fails 2 'no output' pixweft sort ramp.pgm\n"
          "fails 2 'only once' pixweft sort --mask - - -o x.png\n"
          "fails 2 'no name' pixweft sort - -o out/\n"
          "fails 0 'no effect on png' pixweft sort --quality 5 ramp.pgm -o x.png\n");
}

Test(usage, help_fits_a_screen_and_starts_with_examples_that_work)
{
    shell("pixweft convert scene.png -o photo.jpg; echo photo.jpg >list.txt\n"
          "cp photo.jpg cat.jpg; cp photo.jpg in.jpg\n"
          "pixweft convert photo.jpg -o render.hdr\n"
          "for words in --help {scale,convert,sort,mask,resize,crop,pad,flip,rotate,unique,info}' "
          "-h' \\\n"
          "  'help '{curves,spans,options,batches,video,colour}; do\n"
          "  pixweft $words >page\n"
          "  (($(wc -l <page) < 24 && $(wc -L <page) <= 80))\n"
          "  [[ $(head -n 1 page) == '  pixweft '* ]]\n"
          "  eval \"$(sed -e '/^$/,$d' -e 's/--device cuda//' page)\" >/dev/null\n"
          "done\n"
          "pixweft --help | grep -q pixweft-layouts\n"
          "fails 2 Usage pixweft\n");
}

Test(usage, version_names_back_ends_formats_and_gpu)
{
    shell("is 'pixweft back formats: GPU:' \"$(pixweft --version | cut -d' ' -f1 | xargs)\"\n");
}

Test(usage, the_manuals_have_the_steps_and_options_of_the_table)
{
    shell("names() { grep -oe '--[a-z][a-z-]*' | sort -u; }\n"
          "tr -d '\\\\' <\"$source/tools/cli/pixweft.1\" >man\n"
          "steps=$(pixweft --help | sed -n 's/^  \\([a-z]*\\)  .*/\\1/p')\n"
          "is \"$steps\" \"$(sed -n 's/^.SS //p' man)\"\n"
          "for page in $steps curves spans options batches video colour; do pixweft help $page; "
          "done |\n"
          "  grep -o '^ "
          " --[a-z-]*' |\n"
          "  names >table\n"
          "names <man | diff table -\n"
          "is '' \"$(cat \"$source\"/docs/*.md | names | comm -23 table -)\"\n");
}

Test(usage, bash_completes_steps_options_and_values)
{
    shell(
        ". \"$source/tools/cli/completion/pixweft\"\n"
        "tab() {\n"
        "  COMP_WORDS=(pixweft \"$@\") COMP_CWORD=$# COMPREPLY=()\n"
        "  _pixweft pixweft; echo \"${COMPREPLY[*]}\"\n"
        "}\n"
        "is 'scale sort' \"$(tab s)\"\n"
        "is '--std --strip-metadata --skip-existing --shard --srgb' \"$(tab scale --s)\"\n"
        "is '--each-channel --edges --explain --ease' \"$(tab scale x then sort --e)\"\n"
        "is 'luminance lightness' \"$(tab sort --key = l)\"\n"
        "is '--fps 601 709 2020' \"$(tab sort --fp) $(tab info --yuv-matrix '')\"\n"
        "is 'rows rays' \"$(tab sort --along r)\"\n"
        "is 'hue: spans' \"$(tab mask --select h) $(tab help sp)\"\n"
        "is 'jpg cpu cuda' \"$(tab sort --format j) $(tab info --device c)\"\n"
        "is 'scale convert sort mask resize crop pad flip rotate unique' \"$(tab sort then '')\"\n"
        "is '--key --key-image' \"$(tab sort --descending --key)\"\n"
        "is '' \"$(tab sort --mask '')$(tab sort ram)\"\n");
}

Test(usage, the_gpus_codec_says_why_it_cannot_run)
{
    shell("fails 2 '--codec cuda cannot be used with --device cpu' \\\n"
          "    pixweft sort --codec cuda --device cpu ramp.pgm -o x.jpg\n"
          "fails 2 'cpu, cuda' pixweft sort --codec auto ramp.pgm -o x.jpg\n"
          "export CUDA_VISIBLE_DEVICES=\n"
          "fails 1 '--codec cuda: ' pixweft sort --codec cuda ramp.pgm -o x.jpg\n"
          "[[ ! -e x.jpg ]]\n"
          "silent pixweft sort --codec cpu ramp.pgm -o x.jpg\n");
}
