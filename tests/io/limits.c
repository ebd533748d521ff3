/* Input past a limit is refused from its header, and wrong arguments are named. */
#include "tests/io/makers.h"

static bytes padded(bytes start, char filler, size_t size)
{
    add(&start, memset(lasting(size), filler, size), size);
    return start;
}

static bytes tiny_jpeg(jpeg_kind kind)
{
    pxw_image image = pattern(8, 8, 1, PXW_U8);
    return make_jpeg(&image, kind);
}

Test(limits, pixels)
{
    bytes jpeg = tiny_jpeg(BASELINE);
    memset(jpeg.data + FIND(jpeg, "\xFF\xC0") + 5, 0xEE, 4);
    bytes files[] = {
        jpeg,
        make_png((png_recipe){0x7FFFFFFF, 0x7FFFFFFF, 16, RGBA, .rows = TEXT("")}),
        make_npy("<f4", "False", "(4294967296, 4294967296)", NULL, 0),
        make_npy("<f4", "False", "(99999999999999999999999, 2)", NULL, 0),
        TEXT("P6 4294967297 1 255\n"),
        TEXT("PF 65536 65536 -1\n"),
        make_bmp_header(40, 3, INT32_MIN, 24, 0, 0),
        make_tga_header(2, 65535, 65535, 24, 0),
        TEXT("#?RADIANCE\n\n-Y 4294967297 +X 1\n"),
    };
    for (size_t i = 0; i < COUNT(files); i++)
        refuses(files[i], PXW_ERROR_LIMIT, "max_pixels");
    memset(jpeg.data + FIND(jpeg, "\xFF\xC0") + 5, 0xFF, 2);
    refuses(jpeg, PXW_ERROR_LIMIT, "65500");
}

Test(limits, max_pixels_is_inclusive_and_cannot_pass_the_largest_image)
{
    pxw_image shape;
    pxw_load_params params = load_defaults();
    params.max_pixels = 6;
    cr_expect_eq(try_load(TEXT("P1 3 2 000000"), false, &params, PXW_INTERLEAVED, &shape), PXW_OK);
    cr_expect_eq(try_load(TEXT("P1 7 1 0000000"), false, &params, PXW_INTERLEAVED, &shape),
                 PXW_ERROR_LIMIT);
    params.max_pixels = INT64_MAX;
    cr_expect_eq(try_load(TEXT("P1 65536 32768 "), false, &params, PXW_INTERLEAVED, &shape),
                 PXW_ERROR_LIMIT);
}

Test(limits, a_header_alone_is_read_past_two_gibibytes)
{
    pxw_image shape;
    bytes file = make_png((png_recipe){20000, 20000, 16, RGBA, .rows = TEXT("")});
    cr_assert_eq(pxw_open_memory(test_io(), file.data, file.size, NULL, &shape), PXW_OK);
    cr_expect(shape.width == 20000 && shape.channels == 4 && shape.type == PXW_U16 &&
              !shape.channel[0].data);
    cr_expect_eq(pxw_input_format(test_io()), PXW_FORMAT_PNG);
    /* 2^32 bytes of samples, which would be none in 32 bits. */
    file = make_npy("<f4", "False", "(16384, 16384, 4)", NULL, 0);
    cr_expect_eq(pxw_open_memory(test_io(), file.data, file.size, NULL, &shape), PXW_ERROR_DAMAGED);
}

Test(limits, of_bmp_tga_and_hdr)
{
    refuses(TEXT("#?RADIANCE\n\n-Y 20000 +X 20000\n"), PXW_ERROR_LIMIT, "2 GiB");
    refuses(make_bmp_header(40, (1 << 24) + 1, 1, 24, 0, 0), PXW_ERROR_LIMIT, "a side");
    refuses(make_tga_header(10, 20000, 20000, 24, 0), PXW_ERROR_DAMAGED, "ends early");

    /* Refused untouched, so these pixels need not exist. */
    static const struct {
        pxw_format format;
        int32_t width, height;
    } cases[] = {{PXW_FORMAT_BMP, 30000, 30000},
                 {PXW_FORMAT_HDR, 15000, 15000},
                 {PXW_FORMAT_TGA, 65536, 1},
                 {PXW_FORMAT_JPEG, 1, 65501}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        pxw_image image = pxw_view_interleaved(lasting(1), cases[i].width, cases[i].height, 0,
                                               PXW_RGB, PXW_U8, PXW_HOST);
        pxw_save_params params = save_as(cases[i].format);
        void *data;
        size_t size;
        cr_expect_eq(pxw_save_memory(test_io(), &data, &size, &image, &params), PXW_ERROR_LIMIT);
        cr_expect(!data && size == 0);
    }
}

Test(limits, text_headers)
{
    refuses(padded(TEXT("P6 #"), 'x', 1 << 20), PXW_ERROR_LIMIT, "1 MiB");
    refuses(padded(TEXT("PF"), ' ', 2 << 20), PXW_ERROR_LIMIT, "1 MiB");
    refuses(padded(TEXT("#?RADIANCE\n"), '#', 1 << 20), PXW_ERROR_LIMIT, "1 MiB");
    refuses(TEXT("\x93NUMPY\2\0\xFF\xFF\xFF\xFF"), PXW_ERROR_LIMIT, "1 MiB");
}

Test(limits, metadata)
{
    png_recipe early = {1, 1, 8, GRAY, .rows = TEXT("\0\0")}, late = early;
    early.before = late.after = png_chunk("tEXt", padded(TEXT(""), 'x', 33 << 20));
    refuses(make_png(early), PXW_ERROR_LIMIT, "32 MiB");
    refuses(make_png(late), PXW_ERROR_LIMIT, "32 MiB");
    refuses(padded(TEXT("\xFF\xD8"), 0, 33 << 20), PXW_ERROR_LIMIT, "32 MiB");

    bytes segments = {0};
    for (int i = 0; i < 4097; i++)
        ADD(&segments, "\xFF\xE2\0\2");
    refuses(inserted(tiny_jpeg(BASELINE), 2, segments), PXW_ERROR_LIMIT, "4096");
}

Test(limits, progressive_scans)
{
    bytes file = tiny_jpeg(PROGRESSIVE), scans = {0};
    size_t first = FIND(file, "\xFF\xDA");
    bytes rest = bytes_of(file.data + first, file.size - first);
    /* A first scan with no point transform may come again and again. */
    rest.data[9] = 0;
    for (int i = 0; i < 101; i++)
        add(&scans, rest.data, FIND(rest, "\xFF\xC4"));
    refuses(inserted(file, first, scans), PXW_ERROR_LIMIT, "100 scans");
}

static void expect_named(pxw_status status, const char *name)
{
    cr_expect(status == PXW_ERROR_ARGUMENT && strstr(pxw_io_error(test_io()), name), "%s: %s", name,
              pxw_io_error(test_io()));
}

Test(arguments, of_loading)
{
    pxw_io *io = test_io();
    pxw_image shape, image = pattern(2, 2, 3, PXW_U8);
    pxw_load_params params = load_defaults();
    cr_expect_eq(pxw_load(NULL, "x", NULL, &shape), PXW_ERROR_ARGUMENT);
    expect_named(pxw_load(io, NULL, NULL, &shape), "path");
    expect_named(pxw_open_stream(io, NULL, NULL, &shape), "stream");
    expect_named(pxw_open_memory(io, "P1 1 1 0", 8, NULL, NULL), "image");
    expect_named(pxw_read_pixels(io, &image), "no input");
    params.channels = 5;
    expect_named(pxw_open_memory(io, "P1 1 1 0", 8, &params, &shape), "channels");
    params.channels = 0;
    cr_assert_eq(pxw_open_memory(io, "P1 1 1 0", 8, &params, &shape), PXW_OK);
    expect_named(pxw_read_pixels(io, &image), "destination is 2x2");
    params.size = 0;
    expect_named(pxw_load(io, "x", &params, &shape), "size");
}

Test(arguments, of_saving)
{
    pxw_io *io = test_io();
    pxw_image image = pattern(2, 2, 3, PXW_U8);
    pxw_save_params params = save_as(PXW_FORMAT_JPEG);
    expect_named(pxw_save(io, "x.jxl", &image, NULL), "format");
    cr_expect_eq(pxw_save(io, "x.gif", &image, NULL), PXW_ERROR_UNSUPPORTED);
    expect_named(pxw_save(io, "x.png", NULL, NULL), "image");
    expect_named(pxw_end_file(io, true), "no file");
    params.quality = 0;
    expect_named(pxw_save(io, "x", &image, &params), "quality");
    image.channel[1].row_stride = 0;
    expect_named(pxw_save(io, "x.png", &image, NULL), "row_stride 0 of channel 1");
    image.memory = PXW_CUDA;
    expect_named(pxw_save(io, "x.png", &image, NULL), "memory");
}

Test(arguments, channels_may_share_their_samples_only_when_saved)
{
    pxw_image image = image_of(2, 1, 1, PXW_U8, "ab"), shape;
    image.channels = 3;
    image.channel[1] = image.channel[2] = image.channel[0];
    bytes file = save(&image, save_as(PXW_FORMAT_PNG));
    EXPECT_U8(load(file, NULL), 2, 1, 3, 'a', 'a', 'a', 'b', 'b', 'b');
    cr_assert_eq(pxw_open_memory(test_io(), file.data, file.size, NULL, &shape), PXW_OK);
    expect_named(pxw_read_pixels(test_io(), &image), "destination");
}

Test(arguments, a_crop_of_a_bottom_up_bitmap_is_filled_and_nothing_else)
{
    char memory[] = "................";
    pxw_image shape, view = pxw_view_interleaved(memory + 12, 1, 2, -8, PXW_BGRA, PXW_U8, PXW_HOST);
    view.channels = 3;
    cr_assert_eq(pxw_open_memory(test_io(), "P6 1 2 255 rgbRGB", 17, NULL, &shape), PXW_OK);
    cr_assert_eq(pxw_read_pixels(test_io(), &view), PXW_OK);
    cr_expect_str_eq(memory, "....BGR.....bgr.");
}
