#include "tests/io/replacing.h"
#include <fcntl.h>
#include <openexr.h>

#define WIDTH 21
#define HEIGHT 19
#define TILE 8
#define LEFT (-3)
#define TOP 5

typedef struct exr_recipe {
    const char
        *channels; /* A letter each; lower case is a half, in a channel named in upper case. */
    exr_compression_t compression;
    bool tiled;
    const char *layers[3]; /* Prefixes, each of which gets all channels. Default: one, empty. */
} exr_recipe;

/* Exact in a half. */
static float value_at(int x, int y, char channel)
{
    return (float)(x + 32 * y + channel);
}

static void write_chunk(exr_context_t file, const exr_chunk_info_t *chunk, int left, int top)
{
    exr_encode_pipeline_t pipeline;
    cr_assert_eq(exr_encoding_initialize(file, 0, chunk, &pipeline), EXR_ERR_SUCCESS);
    for (int c = 0; c < pipeline.channel_count; c++) {
        exr_coding_channel_info_t *channel = &pipeline.channels[c];
        float *samples = lasting(sizeof(float) * WIDTH * HEIGHT);
        for (int i = 0; i < WIDTH * HEIGHT; i++)
            samples[i] =
                value_at(left + i % WIDTH, top + i / WIDTH, strchr(channel->channel_name, 0)[-1]);
        channel->encode_from_ptr = (uint8_t *)samples;
        channel->user_data_type = EXR_PIXEL_FLOAT;
        channel->user_bytes_per_element = sizeof(float);
        channel->user_pixel_stride = sizeof(float);
        channel->user_line_stride = sizeof(float) * WIDTH;
    }
    cr_assert_eq(exr_encoding_choose_default_routines(file, 0, &pipeline), EXR_ERR_SUCCESS);
    cr_assert_eq(exr_encoding_run(file, 0, &pipeline), EXR_ERR_SUCCESS);
    exr_encoding_destroy(file, &pipeline);
}

static int64_t write_at(exr_const_context_t context, void *user, const void *data, uint64_t size,
                        uint64_t offset, exr_stream_error_func_ptr_t on_error)
{
    (void)context, (void)on_error;
    bytes *file = user;
    add(file, NULL, offset + size > file->size ? offset + size - file->size : 0);
    memcpy(file->data + offset, data, size);
    return (int64_t)size;
}

static bytes make_exr(exr_recipe recipe)
{
    bytes made = {0};
    exr_context_t file;
    exr_context_initializer_t settings = EXR_DEFAULT_CONTEXT_INITIALIZER;
    settings.user_data = &made;
    settings.write_fn = write_at;
    int part;
    exr_start_write(&file, "test", EXR_WRITE_FILE_DIRECTLY, &settings);
    exr_add_part(file, NULL, recipe.tiled ? EXR_STORAGE_TILED : EXR_STORAGE_SCANLINE, &part);
    exr_initialize_required_attr_simple(file, 0, 100, 100, recipe.compression);
    exr_attr_box2i_t window = {{.x = LEFT, .y = TOP},
                               {.x = LEFT + WIDTH - 1, .y = TOP + HEIGHT - 1}};
    exr_set_data_window(file, 0, &window);
    if (recipe.tiled)
        exr_set_tile_descriptor(file, 0, TILE, TILE, EXR_TILE_ONE_LEVEL, EXR_TILE_ROUND_DOWN);
    for (size_t i = 0; i == 0 || (i < COUNT(recipe.layers) && recipe.layers[i]); i++) {
        for (const char *letter = recipe.channels; *letter; letter++) {
            char name[32];
            (void)snprintf(name, sizeof name, "%s%c", recipe.layers[i] ? recipe.layers[i] : "",
                           *letter & ~' ');
            exr_add_channel(file, 0, name, *letter & ' ' ? EXR_PIXEL_HALF : EXR_PIXEL_FLOAT,
                            EXR_PERCEPTUALLY_LINEAR, 1, 1);
        }
    }
    cr_assert_eq(exr_write_header(file), EXR_ERR_SUCCESS);
    exr_chunk_info_t chunk = {0};
    for (int y = 0; y < HEIGHT; y += chunk.height) {
        for (int x = 0; x < WIDTH; x += chunk.width) {
            cr_assert_eq(recipe.tiled
                             ? exr_write_tile_chunk_info(file, 0, x / TILE, y / TILE, 0, 0, &chunk)
                             : exr_write_scanline_chunk_info(file, 0, TOP + y, &chunk),
                         EXR_ERR_SUCCESS);
            write_chunk(file, &chunk, x, y);
        }
    }
    cr_assert_eq(exr_finish(&file), EXR_ERR_SUCCESS);
    return made;
}

static void expect_channels(exr_recipe recipe, const char *names, pxw_type type)
{
    int channels = (int)strlen(names);
    bytes file = make_exr(recipe);
    cr_expect_eq(load(file, NULL).type, type);
    pxw_image shape, got = image_of(WIDTH, HEIGHT, channels, PXW_F32, NULL),
                     wanted = in_layout(&got, PXW_INTERLEAVED);
    for (int i = 0; i < WIDTH * HEIGHT * channels; i++)
        ((float *)wanted.channel[0].data)[i] =
            value_at(i / channels % WIDTH, i / channels / WIDTH, names[i % channels]);
    cr_assert_eq(pxw_open_memory(test_io(), file.data, file.size, NULL, &shape), PXW_OK);
    cr_assert_eq(pxw_read_pixels(test_io(), &got), PXW_OK, "%s", pxw_io_error(test_io()));
    cr_expect(same_image(&got, &wanted), "%s, compression %d", recipe.channels, recipe.compression);
}

Test(exr, the_data_window_of_scan_lines_and_tiles)
{
    for (exr_compression_t compression = EXR_COMPRESSION_NONE; compression <= EXR_COMPRESSION_PXR24;
         compression++) {
        expect_channels((exr_recipe){"rgb", compression, .tiled = false}, "RGB", PXW_F16);
        expect_channels((exr_recipe){"RGBA", compression, .tiled = true}, "RGBA", PXW_F32);
    }
}

Test(exr, channels_are_found_by_name)
{
    expect_channels((exr_recipe){.channels = "ya"}, "YA", PXW_F16);
    expect_channels((exr_recipe){.channels = "Z"}, "Z", PXW_F32);
    expect_channels((exr_recipe){.channels = "a"}, "A", PXW_F16);
    expect_channels((exr_recipe){.channels = "rgbA"}, "RGBA", PXW_F32);
    expect_channels((exr_recipe){.channels = "rgbDZ"}, "RGB", PXW_F16);
    cr_expect(warned("3 of its 5"));
    cr_expect_str_eq(pxw_input_unread(test_io()), "other channels");
    refuses(make_exr((exr_recipe){.channels = "UV"}), PXW_ERROR_UNSUPPORTED, "neither");
}

Test(exr, a_renderers_layers)
{
    expect_channels(
        (exr_recipe){"rgba", .layers = {"View.Albedo.", "View.Combined.", "View.NotCombined."}},
        "RGBA", PXW_F16);
    cr_expect(warned("'View.Combined'"));
    expect_channels((exr_recipe){"RGB", .layers = {"beauty."}}, "RGB", PXW_F32);
    cr_expect(warned("'beauty'"));
    expect_channels((exr_recipe){"rgb", .layers = {"Combined.", ""}}, "RGB", PXW_F16);
    cr_expect_not(warned("Combined"));
    refuses(make_exr((exr_recipe){"rgb", .layers = {"left.", "right."}}), PXW_ERROR_UNSUPPORTED,
            "several layers");
}

Test(exr, a_display_window_goes_unread)
{
    load(make_exr((exr_recipe){.channels = "rgb"}), NULL);
    cr_expect_str_eq(pxw_input_unread(test_io()), "a display window of its own");
}

Test(exr, htj2k_is_read_or_named)
{
#if OPENEXR_VERSION_MAJOR * 100 + OPENEXR_VERSION_MINOR >= 304
    expect_channels((exr_recipe){"rgb", EXR_COMPRESSION_HTJ2K256, .tiled = false}, "RGB", PXW_F16);
    expect_channels((exr_recipe){"RGBA", EXR_COMPRESSION_HTJ2K32, .tiled = false}, "RGBA", PXW_F32);
#else
    bytes file = make_exr((exr_recipe){.channels = "rgb"});
    file.data[FIND(file, "compression\0\1\0\0\0") + 16] = 10;
    refuses(file, PXW_ERROR_UNSUPPORTED, "HTJ2K");
#endif
}

static bool warns_of_alpha(uint8_t alpha, pxw_format from, pxw_format to)
{
    pxw_image image = image_of(2, 1, 2, PXW_U8, (uint8_t[]){9, 255, 9, alpha});
    image = load(save(&image, save_as(from)), NULL);
    pxw_save_params params = save_as(to);
    params.metadata = pxw_input_metadata(test_io());
    save(&image, params);
    return warned("multiplied by alpha");
}

Test(exr, partial_transparency_to_and_from_other_formats_gets_a_warning)
{
    cr_expect(warns_of_alpha(1, PXW_FORMAT_PNG, PXW_FORMAT_EXR));
    cr_expect(warns_of_alpha(254, PXW_FORMAT_EXR, PXW_FORMAT_TGA));
    cr_expect_not(warns_of_alpha(0, PXW_FORMAT_PNG, PXW_FORMAT_EXR));
    cr_expect_not(warns_of_alpha(99, PXW_FORMAT_EXR, PXW_FORMAT_EXR));
    cr_expect_not(warns_of_alpha(99, PXW_FORMAT_PNG, PXW_FORMAT_TGA));
}

Test(exr, is_the_same_written_straight_into_a_file)
{
    pxw_image image = pattern(90, 50, 3, PXW_F16);
    pxw_save_params params = save_as(PXW_FORMAT_EXR);
    bytes once = save(&image, params), wanted = then(once, once);
    for (int appending = 0; appending < 2; appending++) {
        FILE *stream = tmpfile();
        cr_assert(stream && fcntl(fileno(stream), F_SETFL, appending ? O_APPEND : 0) == 0);
        for (int i = 0; i < 2; i++)
            cr_assert_eq(pxw_save_stream(test_io(), stream, &image, &params), PXW_OK);
        uint8_t *got = lasting(wanted.size + 1);
        cr_assert(fseek(stream, 0, SEEK_SET) == 0 &&
                  fread(got, 1, wanted.size + 1, stream) == wanted.size);
        cr_expect_arr_eq(got, wanted.data, wanted.size);
        cr_expect_eq(fclose(stream), 0);
    }
}

Test(exr, uncompressed_and_cut_short_is_not_filled_with_zeros)
{
    bytes file = make_exr((exr_recipe){.channels = "rgb"});
    file.size -= 2;
    refuses(file, PXW_ERROR_DAMAGED, "ends early");
}

Test(exr, a_chunk_with_too_few_bytes_is_damage_and_no_lack_of_memory)
{
    for (exr_compression_t compression = EXR_COMPRESSION_RLE; compression <= EXR_COMPRESSION_B44A;
         compression++) {
        bytes file = make_exr((exr_recipe){"rgb", compression, .tiled = false});
        /* The last chunk's size is the number of bytes that follow it. */
        uint32_t size = 1, stated = 0;
        while (stated != size)
            memcpy(&stated, file.data + file.size - ++size - sizeof stated, sizeof stated);
        stated /= 2;
        memcpy(file.data + file.size - size - sizeof stated, &stated, sizeof stated);
        pxw_image got;
        cr_expect_eq(try_load(file, false, NULL, PXW_INTERLEAVED, &got), PXW_ERROR_DAMAGED,
                     "compression %d", compression);
    }
}

Test(exr, the_number_of_attributes_is_limited)
{
    bytes attributes = {0}, file = make_exr((exr_recipe){.channels = "y"});
    for (int i = 0; i < 11000; i++) {
        char name[8];
        add(&attributes, name, (size_t)snprintf(name, sizeof name, "%d", i));
        ADD(&attributes, "\0int\0\4\0\0\0\0\0\0\0");
        pxw_image shape;
        if (i == 9900) {
            bytes below = inserted(file, 8, attributes);
            cr_expect_eq(pxw_open_memory(test_io(), below.data, below.size, NULL, &shape), PXW_OK);
        }
    }
    refuses(inserted(file, 8, attributes), PXW_ERROR_LIMIT, "10000 attributes");
}

/* Puts one in front of the header, and moves the offset of the only chunk. */
static bytes with_attribute(bytes attribute)
{
    pxw_image image = pattern(2, 1, 1, PXW_F32);
    bytes file = save(&image, save_as(PXW_FORMAT_EXR));
    for (uint64_t at = 8; at + 8 < file.size; at++)
        if (memcmp(file.data + at, &(uint64_t){at + 8}, 8) == 0)
            memcpy(file.data + at, &(uint64_t){at + 8 + attribute.size}, 8);
    file.data[5] |= 4; /* Names may be long. */
    return inserted(file, 8, attribute);
}

Test(exr, attributes_stay_in_place_or_else_in_a_backup)
{
    bytes kept[] = {TEXT("camera/lens/serial/number/of/the/maker\0int\0\4\0\0\0\7\0\0\0"),
                    TEXT("owner\0string\0\3\0\0\0Ann"), TEXT("comments\0string\0\2\0\0\0hi"),
                    TEXT("aperture\0float\0\4\0\0\0\0\0\x80\x40"),
                    TEXT("framesPerSecond\0rational\0\10\0\0\0\30\0\0\0\1\0\0\0")};
    for (size_t i = 0; i < COUNT(kept); i++) {
        replaced result = replace(with_attribute(kept[i]));
        cr_expect(contains(result.file, kept[i]) && !result.backed_up, "%zu", i);
    }
    replaced result =
        replace(with_attribute(TEXT("preview\0preview\0\14\0\0\0\1\0\0\0\1\0\0\0rgba")));
    cr_expect(!contains(result.file, TEXT("rgba")) && !result.backed_up);
    cr_expect(replace(with_attribute(TEXT("own\0ownType\0\2\0\0\0ab"))).backed_up);
}
