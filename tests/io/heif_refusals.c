/* HEIC and AVIF files that are damaged, too large, or of kinds that are not read. */
#include "tests/io/heif_makers.h"
#include <stdio.h>
#include <unistd.h>

Test(heif, limits_and_cuts)
{
    bytes file = HEIF_OF(UNRELATED, make_picture((picture_recipe){.av1 = true, .lossy = true}));
    pxw_load_params params = load_defaults();
    params.max_pixels = PICTURE_WIDTH * PICTURE_HEIGHT - 1;
    pxw_image shape;
    cr_expect_eq(pxw_open_memory(test_io(), file.data, file.size, &params, &shape),
                 PXW_ERROR_LIMIT);
    while (--file.size >= 12)
        cr_assert_eq(try_load(file, file.size % 2, NULL, PXW_INTERLEAVED, &shape),
                     PXW_ERROR_DAMAGED, "cut to %zu bytes", file.size);
}

Test(heif, zeros_may_follow_a_file_but_not_stand_for_its_end)
{
    for (int av1 = 0; av1 < 2; av1++) {
        bytes file = HEIF_OF(UNRELATED, make_picture((picture_recipe){.av1 = av1})), longer = file;
        add(&longer, NULL, 500);
        load(longer, NULL);
        memset(file.data + file.size - 8, 0, 8);
        refuses(file, PXW_ERROR_DAMAGED, "padded with zeros");
    }
}

/* The decoder itself passes over many of these, and leaves a part of the picture unset. */
Test(heif, a_changed_bit_shows_no_other_file_and_prints_nothing)
{
    bytes damaged = HEIF_OF(UNRELATED, make_picture((picture_recipe){.lossy = true})), earlier[2];
    for (int i = 0; i < 2; i++)
        earlier[i] =
            HEIF_OF(UNRELATED, make_picture((picture_recipe){.lossy = true, .seed = i + 1}));
    FILE *printed = tmpfile();
    int errors = dup(STDERR_FILENO);
    cr_assert(printed && dup2(fileno(printed), STDERR_FILENO) >= 0);
    size_t start = FIND(damaged, "hvcC"), data = FIND(damaged, "mdat"), refused = 0;
    for (size_t bit = 8 * start; bit < 8 * damaged.size; bit += bit < 8 * data ? 1 : 37) {
        pxw_image got[2];
        pxw_status status[2];
        damaged.data[bit / 8] ^= (uint8_t)(1 << bit % 8);
        pxw_load_params params = load_defaults();
        params.max_pixels = 100000;
        for (int i = 0; i < 2; i++) {
            cr_assert_eq(try_load(earlier[i], false, NULL, PXW_INTERLEAVED, &got[i]), PXW_OK);
            status[i] = try_load(damaged, false, &params, PXW_INTERLEAVED, &got[i]);
        }
        cr_assert(status[0] == status[1] && (status[0] != PXW_OK || same_image(&got[0], &got[1])),
                  "bit %zu", bit);
        refused += bit > 8 * data && status[0] == PXW_ERROR_DAMAGED;
        damaged.data[bit / 8] ^= (uint8_t)(1 << bit % 8);
    }
    cr_expect_gt(refused, 0);
    dup2(errors, STDERR_FILENO);
    cr_expect_eq(lseek(fileno(printed), 0, SEEK_END), 0);
    (void)fclose(printed);
}

Test(heif, what_cannot_be_decoded_is_named)
{
    item picture = make_picture((picture_recipe){.av1 = true});
    refuses(HEIF_OF(UNRELATED, with(picture, matrix_property(16, true))), PXW_ERROR_UNSUPPORTED,
            "YCgCo-Re");
    refuses(HEIF_OF(UNRELATED, with(picture, matrix_property(999, true))), PXW_ERROR_UNSUPPORTED,
            "matrix is number 999");
    picture.type = "vvc1";
    refuses(HEIF_OF(UNRELATED, picture), PXW_ERROR_UNSUPPORTED, "HEIF with VVC");
    refuses(make_box("ftyp", TEXT("avci\0\0\0\0mif1")), PXW_ERROR_UNSUPPORTED, "HEIF with H.264");
    refuses(then(make_box("ftyp", TEXT("mif3\0\0\0\0")), make_box("mini", TEXT("picture"))),
            PXW_ERROR_UNSUPPORTED, "minimal header");
    refuses(then(make_box("ftyp", TEXT("avis\0\0\0\0")), make_box("moov", TEXT("frames"))),
            PXW_ERROR_UNSUPPORTED, "sequence with no still image");
}

Test(heif, parts_must_fill_the_image)
{
    item picture = make_picture((picture_recipe){0}), larger = picture;
    larger.properties = then(size_property(PICTURE_WIDTH + 2, PICTURE_HEIGHT), picture.properties);
    refuses(HEIF_OF(UNRELATED, larger), PXW_ERROR_DAMAGED, "not of the size");
    bytes pair = reference("dimg", 1, "23");
    refuses(HEIF_OF(pair, make_grid(2, 1, 2 * PICTURE_WIDTH + 1, 9), picture, picture),
            PXW_ERROR_DAMAGED, "do not cover");
    refuses(HEIF_OF(pair, make_grid(2, 1, 150, 9), picture, larger), PXW_ERROR_DAMAGED, "differ");
    refuses(HEIF_OF(pair, make_grid(2, 1, 150, 9), picture), PXW_ERROR_DAMAGED, "missing");
    refuses(HEIF_OF(reference("dimg", 1, "1"), make_grid(1, 1, 9, 9)), PXW_ERROR_DAMAGED, "itself");
    refuses(HEIF_OF(reference("auxl", 2, "1"), picture, as_alpha(larger)), PXW_ERROR_UNSUPPORTED,
            "alpha is not of the image's size");
}
