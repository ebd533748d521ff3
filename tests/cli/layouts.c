/* pixweft-layouts. */
#include "tests/cli/shell.h"

Test(layouts, shows_every_work_with_one_choice_and_a_verdict)
{
    shell("CUDA_VISIBLE_DEVICES= pixweft-layouts scene.png >table\n"
          "is 6 \"$(grep -c '%\\*' table)\"\n"
          "is 3 \"$(grep -c '^  sample by sample' table)\"\n"
          "is 2 \"$(grep -c '^  from NV12 .*%.*%.*%' table)\"\n"
          "grep -q '^scale red alone .*%\\*$' table\n"
          "grep -q '^  struct of arrays' table\n"
          "grep -q '^On this CPU, ' table");
}

Test(layouts, writes_json_and_a_chart)
{
    shell("mv scene.png 'a\"<b.png'\n"
          "CUDA_VISIBLE_DEVICES= pixweft-layouts --json --chart bars.svg 'a\"<b.png' >figures\n"
          "grep -qF '\"input\": \"a\\\"<b.png\"' figures\n"
          "is 33 \"$(grep -o '\"share_of_copy\": [0-9]' figures | wc -l)\"\n"
          "is 6 \"$(grep -c \"adapter's choice\" bars.svg)\"\n"
          "is 3 \"$(grep -c b265c9 bars.svg)\"; is 2 \"$(grep -c from_nv12 figures)\"\n"
          "is '</svg>' \"$(tail -n 1 bars.svg)\"");
}

Test(layouts, names_what_is_wrong)
{
    shell("fails 1 missing.png pixweft-layouts missing.png\n"
          "fails 2 --chart pixweft-layouts --graph\n"
          "fails 2 'one input' pixweft-layouts rgb.ppm ramp.pgm");
}
