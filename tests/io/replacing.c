/* An output that takes the place of its input changes only what was asked for. */
#include "tests/io/replacing.h"

#include <stdlib.h>
#include <unistd.h>

static void write_file(const char *path, bytes content)
{
    FILE *stream = fopen(path, "wb");
    cr_assert(stream && fwrite(content.data, 1, content.size, stream) == content.size);
    cr_assert_eq(fclose(stream), 0);
}

static bytes take_file(const char *path)
{
    bytes content = {0};
    uint8_t piece[4096];
    FILE *stream = fopen(path, "rb");
    cr_assert(stream);
    for (size_t got; (got = fread(piece, 1, sizeof piece, stream));)
        add(&content, piece, got);
    cr_assert(fclose(stream) == 0 && unlink(path) == 0);
    return content;
}

static bool same_bytes(bytes a, bytes b)
{
    return a.size == b.size && contains(a, b);
}

/* `meanwhile` is written over the file after it has been read, unless it is empty. */
static replaced replace_after(bytes file, pxw_save_params params, bool reads_pixels,
                              bytes meanwhile)
{
    char path[] = P_tmpdir "/pixweft-XXXXXX";
    cr_assert_eq(close(mkstemp(path)), 0);
    write_file(path, file);
    pxw_load_params loading = load_defaults();
    pxw_image image = load(file, NULL), shape;
    pxw_io *io = test_io();
    cr_assert_eq(pxw_open(io, path, &loading, &shape), PXW_OK);
    cr_assert(!reads_pixels || pxw_read_pixels(io, &image) == PXW_OK);
    if (meanwhile.size)
        write_file(path, file = meanwhile);
    params.metadata = pxw_input_metadata(io);
    params.format = params.format ? params.format : pxw_input_format(io);
    cr_assert_eq(pxw_save(io, path, &image, &params), PXW_OK, "%s", pxw_io_error(io));
    const char *backup = pxw_backup_path(io);
    cr_expect(!backup || (warned(backup) && same_bytes(take_file(backup), file)));
    return (replaced){take_file(path), backup != NULL};
}

replaced replace_with(bytes file, pxw_save_params params)
{
    return replace_after(file, params, true, (bytes){0});
}

replaced replace(bytes file)
{
    return replace_with(file, save_as(PXW_FORMAT_AUTO));
}

static bytes jpeg_with(uint32_t marker, bytes data)
{
    pxw_image image = pattern(9, 5, 3, PXW_U8);
    return with_segment(make_jpeg(&image, BASELINE), marker, data);
}

static bytes png_with(bytes chunks)
{
    return make_png((png_recipe){2, 1, 8, RGB, .rows = TEXT("\0abcdef"), .before = chunks});
}

static bytes written(pxw_format format)
{
    pxw_image image = pattern(9, 5, 3, PXW_U8);
    return save(&image, save_as(format));
}

#define COMMENT "St\303\274ck"
#define CAPTION "\x1C\2\x78\0\6secret"
#define HDR_WITH(line) "#?RADIANCE\n" line "\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n\x80\x80\x80\x80"

Test(replacing, metadata_stays_and_is_stripped_with_no_backup)
{
    bytes tga = then(make_tga_header(3, 1, 1, 8, 0), TEXT("secretx"));
    tga.data[0] = 6;
    bytes files[] = {jpeg_with(0xFFFE, TEXT("a\0secret")),
                     jpeg_with(0xFFEC, TEXT("Ducky secret")),
                     jpeg_with(0xFFED, TEXT("Photoshop 3.0\0008BIM\4\4\0\0\0\0\0\13" CAPTION)),
                     jpeg_with(0xFFED, TEXT("Photoshop 3.0\0008BIM\7\xD0\3abc\0\0\0\6secret")),
                     png_with(png_text('t', "Title", TEXT("secret"))),
                     png_with(png_text('i', "Comment", TEXT("secret"))),
                     png_with(png_chunk("tIME", TEXT("secret!"))),
                     TEXT("P5\n# a secret\n1 1 255\nx"),
                     TEXT(HDR_WITH("VIEW=secret")),
                     TEXT(HDR_WITH("# secret")),
                     tga};
    pxw_save_params stripping = save_as(PXW_FORMAT_AUTO);
    stripping.strip_metadata = true;
    for (size_t i = 0; i < COUNT(files); i++) {
        replaced kept = replace(files[i]);
        cr_expect(contains(kept.file, TEXT("secret")) && !kept.backed_up && !warned(""), "%zu", i);
        size_t after = FIND(kept.file, "secret") + 1;
        cr_expect_not(
            contains(bytes_of(kept.file.data + after, kept.file.size - after), TEXT("secret")),
            "%zu has it twice", i);
        replaced bare = replace_with(files[i], stripping);
        cr_expect(!contains(bare.file, TEXT("secret")) && !bare.backed_up, "%zu", i);
    }
}

Test(replacing, all_that_is_not_carried_stays_in_a_backup)
{
    bytes jpeg = written(PXW_FORMAT_JPEG),
          calibrated = then(make_bmp_header(108, 1, 1, 24, 0, 0), TEXT("bgr\0"));
    calibrated.data[74] = 1;
    bytes files[] = {jpeg_with(0xFFE9, TEXT("unknown")),
                     jpeg_with(0xFFE0, TEXT("unknown")),
                     jpeg_with(0xFFE1, TEXT("unknown")),
                     jpeg_with(0xFFE2, then(TEXT("ICC_PROFILE\0\1\1"), make_profile("GRAY", 540))),
                     inserted(jpeg, jpeg.size - 2, TEXT("\xFF\xFE\0\6late")),
                     then(jpeg, TEXT("more")),
                     png_with(png_chunk("prVt", TEXT("unknown"))),
                     png_with(png_chunk("sBIT", TEXT("\5\6\5"))),
                     make_npy("|i1", "False", "(1, 1)", "\xFF", 1),
                     make_npy("|b1", "False", "(1, 1)", "\1", 1),
                     TEXT("P5 1 1 1023\n\1\1"),
                     TEXT("P7\nWIDTH 1\nHEIGHT 1\nDEPTH 1\nMAXVAL 255\nTUPLTYPE DEPTH\nENDHDR\nx"),
                     TEXT("Pf 1 1 -1.5\n\0\0\0\0"),
                     calibrated,
                     written(PXW_FORMAT_Y4M)};
    pxw_save_params stripping = save_as(PXW_FORMAT_AUTO), declining = stripping;
    stripping.strip_metadata = declining.no_backup = true;
    for (size_t i = 0; i < COUNT(files); i++) {
        cr_expect(replace(files[i]).backed_up && replace_with(files[i], stripping).backed_up, "%zu",
                  i);
        cr_expect_not(replace_with(files[i], declining).backed_up, "%zu", i);
    }
}

Test(replacing, metadata_that_cannot_stay_needs_a_backup_unless_it_is_stripped)
{
    bytes files[] = {
        jpeg_with(0xFFE1, TEXT("http://ns.adobe.com/xmp/extension/\0more")),
        png_with(then(png_chunk("eXIf", make_exif(1, true)),
                      png_text('t', "Raw profile type exif", raw_profile(make_exif(1, false))))),
        png_with(png_text('t', "Raw profile type app2", raw_profile(TEXT("unknown")))),
        TEXT("Pf\n# a comment\n1 1 -1.0\n\0\0\0\0")};
    pxw_save_params stripping = save_as(PXW_FORMAT_AUTO);
    stripping.strip_metadata = true;
    for (size_t i = 0; i < COUNT(files); i++)
        cr_expect(replace(files[i]).backed_up && !replace_with(files[i], stripping).backed_up,
                  "%zu", i);
}

Test(replacing, a_file_whose_header_alone_was_read_is_looked_through)
{
    pxw_save_params params = save_as(PXW_FORMAT_AUTO);
    bytes jpeg = written(PXW_FORMAT_JPEG), none = {0};
    cr_expect_not(replace_after(jpeg, params, false, none).backed_up);
    cr_expect(replace_after(then(jpeg, TEXT("more")), params, false, none).backed_up);
}

Test(replacing, a_file_that_has_changed_is_kept_and_gets_no_metadata)
{
    replaced result = replace_after(jpeg_with(0xFFFE, TEXT("secret")), save_as(PXW_FORMAT_AUTO),
                                    true, TEXT("newer"));
    cr_expect(result.backed_up && !contains(result.file, TEXT("secret")));
}

/* The first such segment, with its marker. */
static bytes segment_of(bytes jpeg, uint8_t marker)
{
    const uint8_t *start = jpeg.data + find(jpeg, (uint8_t[]){0xFF, marker}, 2);
    return bytes_of(start, 2 + (size_t)(start[2] << 8 | start[3]));
}

/* The picture is tall enough for several bands. */
Test(replacing, a_jpeg_keeps_its_tables_and_its_subsampling)
{
    static const baseline_recipe recipes[] = {{100, 1, 1, 0, false}, {60, 2, 2, 0, false},
                                              {95, 2, 1, 0, true},   {80, 1, 3, 0, false},
                                              {70, 2, 4, 0, false},  {30, 4, 1, 5, false}};
    pxw_image image = pattern(700, 900, 3, PXW_U8);
    for (size_t i = 0; i < COUNT(recipes); i++) {
        bytes file = make_baseline(&image, recipes[i]);
        replaced result = replace(file);
        cr_expect(!result.backed_up && contains(result.file, segment_of(file, 0xDB)) &&
                      contains(result.file, segment_of(file, 0xC0)),
                  "%zu", i);
        pxw_image before = load(file, NULL),
                  wanted = load(make_baseline(&before, recipes[i]), NULL);
        pxw_image got = load(result.file, NULL);
        cr_expect(same_image(&got, &wanted) && !warned(""), "%zu", i);
    }
    pxw_save_params params = save_as(PXW_FORMAT_AUTO);
    params.quality = recipes[1].quality;
    cr_expect(contains(replace_with(make_jpeg(&image, BASELINE), params).file,
                       segment_of(make_baseline(&image, recipes[1]), 0xDB)));
}

Test(replacing, a_jpeg_keeps_quantisers_of_16_bits)
{
    pxw_image image = pattern(9, 5, 1, PXW_U8);
    bytes file = make_jpeg(&image, BASELINE), table = TEXT("\xFF\xDB\0\x83\x10");
    for (int i = 0; i < 64; i++)
        add_big(&table, 300, 2);
    cr_expect(contains(replace(inserted(file, FIND(file, "\xFF\xC0"), table)).file, table));
}

Test(replacing, an_array_keeps_its_shape)
{
    static const char *const shapes[] = {"(30,)", "(5, 6)", "(5, 6, 1)", "(1, 5, 6)",
                                         "(1, 5, 6, 1)"};
    for (size_t i = 0; i < COUNT(shapes); i++) {
        replaced result = replace(make_npy("|u1", "False", shapes[i], NULL, 30));
        cr_expect(contains(result.file, bytes_of(shapes[i], strlen(shapes[i]))) &&
                      !result.backed_up,
                  "%s", shapes[i]);
    }
}

Test(replacing, a_png_keeps_its_background_colour)
{
    bytes chunks = then(png_chunk("PLTE", TEXT("abcdef")), png_chunk("bKGD", TEXT("\1")));
    replaced result =
        replace(make_png((png_recipe){2, 1, 8, PALETTE, .rows = TEXT("\0\0\1"), .before = chunks}));
    cr_expect(contains(result.file, png_chunk("bKGD", TEXT("\0d\0e\0f"))) && !result.backed_up);
}

Test(carrying, a_comment_and_iptc_pass_through_every_format_with_a_place_for_them)
{
    bytes file =
        with_segment(jpeg_with(0xFFFE, TEXT(COMMENT)), 0xFFED, TEXT("Photoshop 3.0\0" CAPTION));
    FOR_EACH_WRITABLE(format)
    {
        bool has_iptc =
            format == PXW_FORMAT_JPEG || format == PXW_FORMAT_PNG || format == PXW_FORMAT_TIFF;
        bool has_comment = format != PXW_FORMAT_NPY && format != PXW_FORMAT_PFM &&
                           format != PXW_FORMAT_BMP && format != PXW_FORMAT_WEBP &&
                           format != PXW_FORMAT_Y4M;
        bytes there = carried(file, format);
        cr_expect(warned("IPTC") != has_iptc && warned("comment") != has_comment, "%d", format);
        bytes back = carried(there, PXW_FORMAT_JPEG);
        cr_expect_eq(contains(back, TEXT(CAPTION)), has_iptc, "%d", format);
        cr_expect_eq(contains(back, TEXT(COMMENT)), has_comment, "%d", format);
    }
    cr_expect(contains(carried(file, PXW_FORMAT_PNG), TEXT("iTXtComment\0\0\0\0\0" COMMENT)));
}
