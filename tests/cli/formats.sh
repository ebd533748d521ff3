#!/usr/bin/env bash
# The formats that a build may lack.
# shellcheck source=tests/cli/harness.sh
. "$(dirname "$0")/harness.sh"

test_tiff_goes_through_files_and_pipes_alike() {
    if ! built_with LIBTIFF; then
        fails 2 'has no tiff' pixweft convert scene.png -o a.tif
        return
    fi
    silent pixweft convert scene.png -o a.tif
    piped a.tif | pixweft convert - -o - | cmp - a.tif
    cat a.tif a.tif >b.tif
    fails 0 'b.tif.~1~' pixweft convert b.tif --in-place
    cmp a.tif b.tif
    fails 1 'No space' pixweft convert a.tif -o /dev/full
}

test_quality_makes_webp_lossy() {
    if ! built_with LIBWEBP; then
        fails 2 'has no webp' pixweft convert rgb.ppm -o a.webp
        return
    fi
    silent pixweft convert rgb.ppm -o exact.webp
    silent pixweft convert rgb.ppm --quality 90 -o lossy.webp
    is 'VP8L VP8 ' "$(head -c 16 exact.webp | tail -c 4) $(head -c 16 lossy.webp | tail -c 4)"
}

test_one_that_is_only_read_needs_another_for_its_result() {
    built_with GIFLIB || exit "$SKIPPED"
    printf 'GIF89a\1\0\1\0\200\0\0abcdef,\0\0\0\0\1\0\1\0\0\2\2D\1\0;' >a.gif
    fails 1 --format pixweft sort a.gif --in-place
    fails 1 --format pixweft sort a.gif -o out/
    silent pixweft sort a.gif --format ppm -o out/
    is abc "$(tail -c 3 out/a.ppm)"
}

test_the_av1_decoder_is_not_heard() {
    built_with LIBDAV1D || exit "$SKIPPED"
    needs heif-enc
    pixweft convert rgb.ppm -o rgb.png
    heif-enc --avif rgb.png -o a.avif
    silent pixweft info a.avif
    # The first byte of the coded data becomes a kind of unit that AV1 lacks.
    at=$(grep -abo mdat a.avif | cut -d: -f1)
    printf R | dd of=a.avif bs=1 seek=$((at + 4)) conv=notrunc
    pixweft info a.avif 2>said || :
    is '' "$(grep -v '^pixweft: ' said)"
}

run_tests "$@"
