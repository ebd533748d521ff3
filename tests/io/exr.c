#include "tests/io/support.h"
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
            samples[i] = value_at(left + i % WIDTH, top + i / WIDTH, channel->channel_name[0]);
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
    for (const char *name = recipe.channels; *name; name++)
        exr_add_channel(file, 0, (char[2]){(char)(*name & ~' ')},
                        *name & ' ' ? EXR_PIXEL_HALF : EXR_PIXEL_FLOAT, EXR_PERCEPTUALLY_LINEAR, 1,
                        1);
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
        expect_channels((exr_recipe){"rgb", compression, false}, "RGB", PXW_F16);
        expect_channels((exr_recipe){"RGBA", compression, true}, "RGBA", PXW_F32);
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
    refuses(make_exr((exr_recipe){.channels = "UV"}), PXW_ERROR_UNSUPPORTED, "neither");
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
        bytes file = make_exr((exr_recipe){"rgb", compression, false});
        /* The last chunk's size is the number of bytes that follow it. */
        uint32_t size = 1, stated = 0;
        while (stated != size)
            memcpy(&stated, file.data + file.size - ++size - sizeof stated, sizeof stated);
        stated /= 2;
        memcpy(file.data + file.size - size - sizeof stated, &stated, sizeof stated);
        refuses(file, PXW_ERROR_DAMAGED, "damaged");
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
