/* What is carried from an input to an output. */
#include "tests/io/makers.h"

#define XMP(orientation, thumbnails)                                                               \
    "<x:xmpmeta><rdf:Description tiff:Orientation=\"" orientation "\">" thumbnails                 \
    "</rdf:Description></x:xmpmeta>"
#define XMP_KEYWORD "XML:com.adobe.xmp"
#define THUMBNAIL "\xFF\xD8 the unedited picture"

static bytes png_with(bytes chunks)
{
    return make_png((png_recipe){2, 1, 8, RGB, .rows = TEXT("\0abcdef"), .before = chunks});
}

static bytes big_numbers(const uint32_t *numbers, size_t count)
{
    bytes made = {0};
    for (size_t i = 0; i < count; i++)
        add_big(&made, numbers[i], 4);
    return made;
}

static bytes physical_size(uint32_t x, uint32_t y, uint8_t unit)
{
    return png_chunk("pHYs", then(big_numbers((uint32_t[]){x, y}, 2), bytes_of(&unit, 1)));
}

static bytes convert(bytes file, pxw_format format)
{
    return saved_again(file, NULL, format, false);
}

static bytes as_stored(bytes file, pxw_format format)
{
    pxw_image image = load(file, NULL);
    pxw_save_params params = save_as(format);
    params.metadata = pxw_input_metadata(test_io());
    params.as_stored = true;
    return save(&image, params);
}

static bytes by_way_of(bytes png, pxw_format format)
{
    return convert(convert(png, format), PXW_FORMAT_PNG);
}

Test(metadata, colour_chunks_are_carried_and_text_is_not)
{
    static const uint32_t p3[] = {31270, 32900, 68000, 32000, 26500, 69000, 15000, 6000};
    bytes chunks[] = {png_chunk("cHRM", big_numbers(p3, 8)),
                      png_chunk("gAMA", TEXT("\0\1\x86\xA0")), png_chunk("sRGB", TEXT("\0")),
                      png_chunk("cICP", TEXT("\x09\x10\0\1"))};
    for (size_t i = 0; i < COUNT(chunks); i++) {
        bytes file = convert(png_with(then(chunks[i], png_text('t', "Comment", TEXT("private")))),
                             PXW_FORMAT_PNG);
        for (size_t other = 0; other < COUNT(chunks); other++)
            cr_expect_eq(contains(file, chunks[other]), other == i);
        cr_expect_not(contains(file, TEXT("private")));
    }
    if (pxw_format_writable(PXW_FORMAT_EXR)) {
        bytes exr = as_stored(png_with(chunks[0]), PXW_FORMAT_EXR);
        cr_expect(contains(
            exr,
            bytes_of((float[]){0.68F, 0.32F, 0.265F, 0.69F, 0.15F, 0.06F, 0.3127F, 0.329F}, 32)));
        cr_expect(contains(as_stored(convert(exr, PXW_FORMAT_EXR), PXW_FORMAT_PNG), chunks[0]));
    }
}

Test(metadata, a_profile_of_the_callers_replaces_the_inputs_colours)
{
    pxw_image image = load(png_with(png_chunk("cICP", TEXT("\x09\x10\0\1"))), NULL);
    bytes profile = make_profile("RGB ", 540);
    pxw_save_params params = save_as(PXW_FORMAT_PNG);
    params.metadata = pxw_input_metadata(test_io());
    params.profile = profile.data;
    params.profile_size = profile.size;
    bytes file = save(&image, params);
    cr_expect_not(contains(file, TEXT("cICP")));
    cr_expect(contains(convert(file, PXW_FORMAT_JPEG), profile));
}

Test(metadata, resolution_passes_between_formats)
{
    bytes inches = physical_size(11811, 5906, 1), centimetres = physical_size(11800, 100, 1),
          shape = physical_size(10000, 20000, 0);
    cr_expect(
        contains(convert(png_with(inches), PXW_FORMAT_JPEG), TEXT("JFIF\0\1\1\1\1\x2C\0\x96")));
    cr_expect(contains(by_way_of(png_with(inches), PXW_FORMAT_JPEG), inches));
    cr_expect(contains(by_way_of(png_with(inches), PXW_FORMAT_BMP), inches));
    cr_expect(contains(by_way_of(png_with(centimetres), PXW_FORMAT_JPEG), centimetres));
    cr_expect(contains(by_way_of(png_with(shape), PXW_FORMAT_JPEG), shape));
    if (pxw_format_writable(PXW_FORMAT_EXR))
        cr_expect(contains(by_way_of(png_with(shape), PXW_FORMAT_EXR), shape));
    cr_expect_not(contains(by_way_of(png_with(TEXT("")), PXW_FORMAT_JPEG), TEXT("pHYs")));
}

/* On its side at 300 by 150 dpi, with a thumbnail that a date follows. */
static bytes camera_exif(bool big_endian)
{
    /* Tag, type, count and value. A tag of 0 starts a directory, and 1 links to the next. */
    static const uint32_t entries[][4] = {{0, 4},
                                          {0x112, 3, 1, 6},
                                          {0x11A, 5, 1, 92},
                                          {0x11B, 5, 1, 100},
                                          {0x132, 2, 11, 108 + sizeof THUMBNAIL - 1},
                                          {1, 62},
                                          {0, 2},
                                          {0x201, 4, 1, 108},
                                          {0x202, 4, 1, sizeof THUMBNAIL - 1},
                                          {1, 0}};
    void (*put)(bytes *, uint32_t, int) = big_endian ? add_big : add_little;
    bytes exif = big_endian ? TEXT("MM\0*\0\0\0\x08") : TEXT("II*\0\x08\0\0\0");
    for (size_t i = 0; i < COUNT(entries); i++) {
        const uint32_t *entry = entries[i];
        if (entry[0] < 2) {
            put(&exif, entry[1], entry[0] ? 4 : 2);
            continue;
        }
        put(&exif, entry[0], 2);
        put(&exif, entry[1], 2);
        put(&exif, entry[2], 4);
        put(&exif, big_endian && entry[1] == 3 ? entry[3] << 16 : entry[3], 4);
    }
    for (int i = 0; i < 4; i++)
        put(&exif, (uint32_t[]){300, 1, 300, 2}[i], 4);
    return then(exif, TEXT(THUMBNAIL "2020:01:02\0"));
}

static bytes photograph(pxw_format format, bool big_endian)
{
    bytes xmp = TEXT(XMP("6", "<xmp:Thumbnails>unedited</xmp:Thumbnails>"));
    if (format == PXW_FORMAT_PNG)
        return png_with(then(png_text(big_endian ? 'i' : 'I', XMP_KEYWORD, xmp),
                             png_chunk("eXIf", camera_exif(big_endian))));
    pxw_image image = pattern(2, 1, 3, PXW_U8);
    bytes file = with_segment(make_jpeg(&image, BASELINE), 0xFFE1,
                              then(TEXT("http://ns.adobe.com/xap/1.0/\0"), xmp));
    return with_segment(file, 0xFFE1, then(TEXT("Exif\0\0"), camera_exif(big_endian)));
}

Test(metadata, exif_and_xmp_are_carried_on_request_upright_and_without_thumbnails)
{
    for (int i = 0; i < 8; i++) {
        bytes input = photograph(i & 1 ? PXW_FORMAT_PNG : PXW_FORMAT_JPEG, i & 2);
        pxw_format format = i & 4 ? PXW_FORMAT_PNG : PXW_FORMAT_JPEG;
        bytes dropped = convert(input, format), kept = saved_again(input, NULL, format, true);
        cr_expect(pxw_input_has_exif_or_xmp(test_io()) && !warned(""));
        cr_expect(!contains(dropped, TEXT("2020")) && !contains(dropped, TEXT("xmpmeta")));
        cr_expect(contains(kept, TEXT("2020:01:02")) &&
                  contains(kept, TEXT("tiff:Orientation=\"1\"")));
        cr_expect_not(contains(kept, TEXT("unedited")), "case %d", i);
        cr_expect(load(kept, NULL).height == 2 && !warned(""), "turned twice in case %d", i);
        cr_expect(contains(convert(dropped, PXW_FORMAT_PNG), physical_size(5906, 11811, 1)));
        cr_expect_not(pxw_input_has_exif_or_xmp(test_io()));

        pxw_load_params as_stored = load_defaults();
        as_stored.no_orient = true;
        kept = saved_again(input, &as_stored, format, true);
        cr_expect(load(kept, NULL).height == 2 && contains(kept, TEXT("tiff:Orientation=\"6\"")));
    }
}

Test(metadata, exif_cut_anywhere_does_no_harm)
{
    for (bytes exif = camera_exif(true); exif.size-- > 0;) {
        bytes kept = saved_again(png_with(png_chunk("eXIf", exif)), NULL, PXW_FORMAT_PNG, true);
        cr_expect_eq(load(kept, NULL).height, exif.size >= 22 ? 2 : 1);
        cr_expect_not(contains(kept, TEXT("unedited")));
    }
}

Test(metadata, that_was_asked_for_and_cannot_be_held_gets_a_warning)
{
    saved_again(photograph(PXW_FORMAT_JPEG, true), NULL, PXW_FORMAT_PPM, true);
    cr_expect(warned("could not be carried: EXIF or XMP"));
    bytes large = make_exif(1, true);
    add(&large, NULL, 70000);
    saved_again(png_with(png_chunk("eXIf", large)), NULL, PXW_FORMAT_JPEG, true);
    cr_expect(warned("64 KiB"));
    saved_again(with_segment(photograph(PXW_FORMAT_JPEG, true), 0xFFE1,
                             TEXT("http://ns.adobe.com/xmp/extension/\0more")),
                NULL, PXW_FORMAT_JPEG, true);
    cr_expect(warned("XMP past"));
}

Test(metadata, the_axes_of_an_array)
{
    load(make_npy("|u1", "False", "(3, 5, 6)", NULL, 90), NULL);
    cr_expect_eq(pxw_input_axes(test_io()), PXW_AXES_CHW);
    load(make_npy("|u1", "True", "(5, 6, 3)", NULL, 90), NULL);
    cr_expect_eq(pxw_input_axes(test_io()), PXW_AXES_HWC);
    load(make_npy("|u1", "False", "(5, 6)", NULL, 30), NULL);
    cr_expect_eq(pxw_input_axes(test_io()), PXW_AXES_AUTO);
}
