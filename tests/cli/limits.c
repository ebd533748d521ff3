/* Runs that are short of memory or threads. */
#include "tests/cli/shell.h"

static void need_a_small_address_space(void)
{
#ifdef __SANITIZE_ADDRESS__
    cr_skip_test("AddressSanitizer cannot start under ulimit -v");
#endif
}

TestSuite(limits, .init = need_a_small_address_space);

Test(limits, a_batch_takes_fewer_workers_when_memory_is_short)
{
    shell("for n in {10..25}; do\n"
          "  side=$((n % 4 ? 3000 : 100))\n"
          "  { echo P6 $side $side 255; head -c $((side * side * 3)) /dev/zero; } >$n.ppm\n"
          "done\n"
          "(ulimit -v 400000\n"
          "  silent pixweft sort --threads 16 --device cpu ??.ppm --format png -o out/)\n"
          "is 16 \"$(ls out | wc -l)\"; pixweft sort 25.ppm -o - --format png | cmp - out/25.png\n"
          "cat 1?.ppm | (ulimit -v 200000; pixweft sort --threads 16 --device cpu - -o -) >video\n"
          "cat 1?.ppm | tr ' ' '\\n' | cmp - <(tr ' ' '\\n' <video)\n");
}

Test(limits, threads_that_cannot_start_are_not_missed)
{
    shell("for n in {10..49}; do cp scene.png $n.png; done; pixweft sort scene.png -o wanted.png\n"
          "(ulimit -v 100000; silent pixweft sort --threads 1024 --device cpu ??.png -o out/)\n"
          "for n in {10..49}; do cmp out/$n.png wanted.png; done\n"
          "(ulimit -v 100000; silent pixweft sort --threads 1024 --device cpu scene.png -o x.png)\n"
          "cmp x.png wanted.png\n");
}
