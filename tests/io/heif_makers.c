#include "tests/io/heif_makers.h"

#include "io/input.h"
#include <libheif/heif.h>

static void succeeds(struct heif_error error)
{
    cr_assert_eq(error.code, heif_error_Ok, "libheif: %s", error.message);
}

/* The encoder that makes the HEIC files leaks. */
__attribute__((visibility("default"))) const char *
known_leaks(void) __asm__("__lsan_default_suppressions");

const char *known_leaks(void)
{
    return "leak:libx265.so";
}

static int bits_of(picture_recipe recipe)
{
    return recipe.bits ? recipe.bits : 8;
}

int picture_sample(picture_recipe recipe, int plane, int x, int y)
{
    int value = (x * (5 + 2 * plane) + y * (3 + 8 * plane) + recipe.seed * 50) << 6;
    return (value >> (14 - bits_of(recipe))) % (1 << bits_of(recipe));
}

static void add_plane(struct heif_image *image, picture_recipe recipe, int plane)
{
    int width = PICTURE_WIDTH >> (plane > 0), height = PICTURE_HEIGHT >> (plane > 0), stride;
    size_t size = bits_of(recipe) > 8 ? 2 : 1;
    succeeds(heif_image_add_plane(image, (enum heif_channel)plane, width, height, bits_of(recipe)));
    uint8_t *row = heif_image_get_plane(image, (enum heif_channel)plane, &stride);
    for (int y = 0; y < height; y++, row += stride)
        for (int x = 0; x < width; x++)
            memcpy(row + (size_t)x * size, &(int){picture_sample(recipe, plane, x, y)}, size);
}

static struct heif_error write_bytes(struct heif_context *context, const void *data, size_t size,
                                     void *file)
{
    (void)context;
    add(file, data, size);
    return (struct heif_error){.message = ""};
}

static bytes encode(picture_recipe recipe)
{
    bytes file = {0};
    struct heif_image *image;
    struct heif_encoder *encoder;
    succeeds(heif_init(NULL));
    succeeds(heif_image_create(PICTURE_WIDTH, PICTURE_HEIGHT,
                               recipe.gray ? heif_colorspace_monochrome : heif_colorspace_YCbCr,
                               recipe.gray ? heif_chroma_monochrome : heif_chroma_420, &image));
    for (int plane = 0; plane < (recipe.gray ? 1 : 3); plane++)
        add_plane(image, recipe, plane);
    struct heif_context *context = heif_context_alloc();
    struct heif_encoding_options *options = heif_encoding_options_alloc();
    struct heif_color_profile_nclx *codes = heif_nclx_color_profile_alloc();
    codes->matrix_coefficients = heif_matrix_coefficients_ITU_R_BT_601_6;
    codes->full_range_flag = !recipe.limited;
    options->output_nclx_profile = codes;
    succeeds(heif_image_set_nclx_color_profile(image, codes));
    succeeds(heif_context_get_encoder_for_format(
        context, recipe.av1 ? heif_compression_AV1 : heif_compression_HEVC, &encoder));
    succeeds(heif_encoder_set_lossy_quality(encoder, recipe.lossy ? 50 : 100));
    succeeds(heif_encoder_set_lossless(encoder, !recipe.lossy));
    /* The default of newer AV1 encoders rules out lossless coding. */
    succeeds(heif_encoder_set_parameter(encoder, "tune", "ssim"));
    succeeds(heif_context_encode_image(context, image, encoder, options, NULL));
    succeeds(heif_context_write(context, &(struct heif_writer){1, write_bytes}, &file));
    heif_encoder_release(encoder);
    heif_nclx_color_profile_free(codes);
    heif_encoding_options_free(options);
    heif_image_release(image);
    heif_context_free(context);
    return file;
}

static bytes body_of(bytes file, const char *type)
{
    const uint8_t *name = file.data + find(file, type, 4);
    return bytes_of(name + 4, big_endian(name - 4, 4) - 8);
}

item make_picture(picture_recipe recipe)
{
    bytes file = encode(recipe);
    const char *configuration = recipe.av1 ? "av1C" : "hvcC";
    item picture = {recipe.av1 ? "av01" : "hvc1", body_of(file, "mdat"),
                    make_box(configuration, body_of(file, configuration))};
    return with(picture, size_property(PICTURE_WIDTH, PICTURE_HEIGHT));
}

item make_grid(uint32_t columns, uint32_t rows, uint32_t width, uint32_t height)
{
    item grid = {"grid", .properties = size_property(width, height)};
    add_big(&grid.data, (rows - 1) << 8 | (columns - 1), 4);
    add_big(&grid.data, width << 16 | height, 4);
    return grid;
}

item with(item item, bytes property)
{
    item.properties = then(item.properties, property);
    return item;
}

item as_alpha(item item)
{
    return with(item,
                make_box("auxC", TEXT("\0\0\0\0urn:mpeg:mpegB:cicp:systems:auxiliary:alpha\0")));
}

bytes make_box(const char *type, bytes body)
{
    bytes box = {0};
    add_big(&box, (uint32_t)body.size + 8, 4);
    add(&box, type, 4);
    return then(box, body);
}

bytes size_property(uint32_t width, uint32_t height)
{
    bytes body = TEXT("\0\0\0\0");
    add_big(&body, width, 4);
    add_big(&body, height, 4);
    return make_box("ispe", body);
}

bytes matrix_property(uint32_t matrix, bool full_range)
{
    bytes body = TEXT("nclx\0\1\0\15"); /* The colours of sRGB. */
    add_big(&body, matrix << 8 | (full_range ? 128 : 0), 3);
    return make_box("colr", body);
}

bytes reference(const char *type, uint32_t from, const char *to)
{
    bytes body = {0};
    add_big(&body, from << 16 | (uint32_t)strlen(to), 4);
    while (*to)
        add_big(&body, (uint32_t)(*to++ - '0'), 2);
    return make_box(type, body);
}

static bytes make_entry(const item *item, uint32_t id)
{
    bytes entry = TEXT("\2\0\0\0");
    add_big(&entry, id << 16, 4);
    add(&entry, item->type, 5);
    if (strcmp(item->type, "mime") == 0)
        ADD(&entry, "application/rdf+xml\0");
    return make_box("infe", entry);
}

static bytes make_properties(const item *items, uint32_t count)
{
    bytes all = {0}, lists = TEXT("\0\0\0\0");
    add_big(&lists, count, 4);
    for (uint32_t id = 1, place = 1; id <= count; id++) {
        bytes own = items[id - 1].properties, places = {0};
        for (size_t at = 0; at < own.size; at += big_endian(own.data + at, 4))
            add_big(&places, place++, 1);
        add_big(&lists, id << 8 | (uint32_t)places.size, 3);
        lists = then(lists, places);
        all = then(all, own);
    }
    return make_box("iprp", then(make_box("ipco", all), make_box("ipma", lists)));
}

/* For data that starts at `offset`. */
static bytes make_index(const item *items, uint32_t count, bytes references, uint32_t offset)
{
    bytes entries = TEXT("\0\0\0\0"), places = TEXT("\0\0\0\0\x44\0");
    add_big(&entries, count, 2);
    add_big(&places, count, 2);
    for (uint32_t id = 1; id <= count; id++) {
        uint32_t size = (uint32_t)items[id - 1].data.size;
        entries = then(entries, make_entry(&items[id - 1], id));
        add_big(&places, id << 16, 4);
        add_big(&places, 1, 2);
        add_big(&places, offset, 4);
        add_big(&places, size, 4);
        offset += size;
    }
    bytes index = then(TEXT("\0\0\0\0"), make_box("hdlr", TEXT("\0\0\0\0\0\0\0\0pict")));
    index = then(index, make_box("pitm", TEXT("\0\0\0\0\0\1")));
    index = then(index, then(make_box("iinf", entries), make_box("iloc", places)));
    index = then(index, make_box("iref", then(TEXT("\0\0\0\0"), references)));
    return make_box("meta", then(index, make_properties(items, count)));
}

bytes make_heif(const item *items, bytes references)
{
    bytes data = {0}, brands = TEXT("heic\0\0\0\0mif1");
    uint32_t count = 0;
    for (; items[count].type; count++) {
        data = then(data, items[count].data);
        brands = strcmp(items[count].type, "av01") == 0 ? TEXT("avif\0\0\0\0mif1") : brands;
    }
    bytes file = make_box("ftyp", brands);
    size_t offset = file.size + make_index(items, count, references, 0).size + 8;
    file = then(file, make_index(items, count, references, (uint32_t)offset));
    return then(file, make_box("mdat", data));
}
