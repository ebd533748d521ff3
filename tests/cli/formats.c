/* The formats that a build may lack. */
#include "tests/cli/shell.h"

Test(formats, tiff_goes_through_files_and_pipes_alike)
{
#ifdef HAVE_LIBTIFF
    shell("silent pixweft convert scene.png -o a.tif\n"
          "cat a.tif | pixweft convert - -o - | cmp - a.tif\n"
          "cat a.tif a.tif > b.tif\n"
          "fails 0 'b.tif.~1~' pixweft convert b.tif --in-place\n"
          "cmp a.tif b.tif\n"
          "fails 1 'No space' pixweft convert a.tif -o /dev/full\n");
#else
    shell("fails 2 'has no tiff' pixweft convert scene.png -o a.tif\n");
#endif
}

Test(formats, quality_makes_webp_lossy)
{
#ifdef HAVE_LIBWEBP
    shell("silent pixweft convert rgb.ppm -o exact.webp\n"
          "silent pixweft convert rgb.ppm --quality 90 -o lossy.webp\n"
          "is 'VP8L VP8 ' \"$(head -c 16 exact.webp | tail -c 4) \"\"$(head -c 16 lossy.webp | "
          "tail -c 4)\"\n");
#else
    shell("fails 2 'has no webp' pixweft convert rgb.ppm -o a.webp\n");
#endif
}

Test(formats, one_that_is_only_read_needs_another_for_its_result)
{
#ifndef HAVE_GIFLIB
    cr_skip_test("this build has no giflib");
#endif
    shell("printf 'GIF89a\\1\\0\\1\\0\\200\\0\\0abcdef,\\0\\0\\0\\0\\1\\0\\1\\0\\0\\2\\2D\\1\\0;' "
          "> a.gif\n"
          "fails 1 --format pixweft sort a.gif --in-place\n"
          "fails 1 --format pixweft sort a.gif -o out/\n"
          "silent pixweft sort a.gif --format ppm -o out/\n"
          "is abc \"$(tail -c 3 out/a.ppm)\"\n");
}

Test(formats, libheif_s_decoders_are_not_heard)
{
#ifndef HAVE_LIBHEIF
    cr_skip_test("this build has no libheif");
#endif
    /* The first byte of the coded data becomes a kind of unit that AV1 lacks. */
    shell("pixweft convert rgb.ppm -o rgb.png\n"
          "heif-enc --avif rgb.png -o a.avif\n"
          "silent pixweft info a.avif\n"
          "at=$(grep -abo mdat a.avif | cut -d: -f1)\n"
          "printf R | dd of=a.avif bs=1 seek=$((at + 4)) conv=notrunc\n"
          "pixweft info a.avif 2> said || :\n"
          "is '' \"$(grep -v '^pixweft: ' said)\"\n");
}
