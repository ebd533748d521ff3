#include "tests/io/support.h"

#include <stdlib.h>
#include <zlib.h>

#define LARGEST_SEED 20000

void *lasting(size_t size)
{
    static void *volatile newest; /* A chain, so that no leak checker misses a block. */
    void **block = calloc(1, size + sizeof(max_align_t));
    if (!block)
        abort();
    *block = newest;
    newest = block;
    return (char *)block + sizeof(max_align_t);
}

void add(bytes *file, const void *data, size_t size)
{
    if (file->size + size >= file->capacity) {
        file->capacity = 2 * (file->size + size) + 1;
        uint8_t *larger = lasting(file->capacity);
        file->data = file->size ? memcpy(larger, file->data, file->size) : larger;
    }
    if (data)
        memcpy(file->data + file->size, data, size);
    file->size += size;
}

void add_big(bytes *file, uint32_t value, int size)
{
    while (size-- > 0)
        add(file, &(uint8_t){(uint8_t)(value >> 8 * size)}, 1);
}

void add_little(bytes *file, uint32_t value, int size)
{
    add(file, &value, (size_t)size);
}

bytes bytes_of(const void *data, size_t size)
{
    bytes file = {0};
    add(&file, data, size);
    return file;
}

size_t find(bytes file, const void *data, size_t size)
{
    const uint8_t *at = memmem(file.data, file.size, data, size);
    cr_assert_not_null(at);
    return (size_t)(at - file.data);
}

bytes inserted(bytes file, size_t at, bytes extra)
{
    bytes result = bytes_of(file.data, at);
    add(&result, extra.data, extra.size);
    add(&result, file.data + at, file.size - at);
    return result;
}

bytes then(bytes first, bytes second)
{
    return inserted(second, 0, first);
}

bool contains(bytes file, bytes part)
{
    return memmem(file.data, file.size, part.data, part.size);
}

pxw_io *test_io(void)
{
    static pxw_io *io;
    return io = io ? io : pxw_io_create();
}

pxw_load_params load_defaults(void)
{
    pxw_load_params params;
    pxw_load_params_init(&params, sizeof params);
    params.formats = PXW_FORMATS_ALL;
    return params;
}

pxw_save_params save_as(pxw_format format)
{
    pxw_save_params params;
    pxw_save_params_init(&params, sizeof params);
    params.format = format;
    return params;
}

bool warned(const char *words)
{
    for (size_t i = 0; pxw_io_warning(test_io(), i); i++)
        if (strstr(pxw_io_warning(test_io(), i), words))
            return true;
    return false;
}

static pxw_image blank(const pxw_image *shape, pxw_layout layout)
{
    static const pxw_order orders[] = {PXW_GRAY, PXW_GRAY_ALPHA, PXW_RGB, PXW_RGBA};
    bool padded = layout == PXW_PADDED && shape->channels == 3;
    void *pixels = lasting((size_t)shape->width * (size_t)shape->height *
                           (size_t)(shape->channels + padded) * pxw_type_size(shape->type));
    return (layout == PXW_PLANAR ? pxw_view_planar : pxw_view_interleaved)(
        pixels, shape->width, shape->height, 0, padded ? PXW_RGBX : orders[shape->channels - 1],
        shape->type, PXW_HOST);
}

pxw_image image_of(int32_t width, int32_t height, int32_t channels, pxw_type type,
                   const void *samples)
{
    pxw_image shape = {.width = width, .height = height, .channels = channels, .type = type};
    pxw_image image = blank(&shape, PXW_INTERLEAVED);
    if (samples)
        memcpy(image.channel[0].data, samples, (size_t)image.image_stride);
    return image;
}

static uint8_t *sample_at(const pxw_image *image, int64_t x, int64_t y, int c)
{
    const pxw_channel *channel = &image->channel[c];
    return (uint8_t *)channel->data + x * channel->pixel_stride + y * channel->row_stride;
}

pxw_image pattern(int32_t width, int32_t height, int32_t channels, pxw_type type)
{
    pxw_image image = image_of(width, height, channels, type, NULL);
    uint32_t noise = 1;
    for (int64_t i = 0; i < (int64_t)width * height * channels; i++) {
        int64_t c = i % channels, x = i / channels % width, y = i / channels / width;
        noise = noise * 1664525 + 1013904223;
        int64_t patch = (x / 23 + y / 17) % 3;
        uint16_t level =
            (uint16_t)(patch == 1 ? 9000 * c
                                  : x * 700 + y * 300 + c * 5000 + (noise >> (patch ? 16 : 22)));
        float share = (float)level / UINT16_MAX;
        uint16_t bits = type == PXW_U8 ? level >> 8 : type == PXW_F16 ? level % 0x3C01 : level;
        memcpy(sample_at(&image, x, y, (int)c), type == PXW_F32 ? (void *)&share : (void *)&bits,
               pxw_type_size(type));
    }
    return image;
}

pxw_image in_layout(const pxw_image *image, pxw_layout layout)
{
    pxw_image copy = blank(image, layout);
    for (int64_t y = 0; y < image->height; y++)
        for (int64_t x = 0; x < image->width; x++)
            for (int c = 0; c < image->channels; c++)
                memcpy(sample_at(&copy, x, y, c), sample_at(image, x, y, c),
                       pxw_type_size(copy.type));
    return copy;
}

bool same_image(const pxw_image *a, const pxw_image *b)
{
    bool same = a->width == b->width && a->height == b->height && a->channels == b->channels &&
                a->type == b->type;
    for (int64_t y = 0; same && y < a->height; y++)
        for (int64_t x = 0; x < a->width; x++)
            for (int c = 0; c < a->channels; c++)
                same &=
                    !memcmp(sample_at(a, x, y, c), sample_at(b, x, y, c), pxw_type_size(a->type));
    return same;
}

void leave_seed(bytes file)
{
    const char *folder = getenv("PIXWEFT_FUZZ_SEEDS");
    if (!folder || file.size > LARGEST_SEED)
        return;
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/%08lx", folder, crc32_z(0, file.data, file.size));
    FILE *seed = fopen(path, "wb");
    cr_assert(seed && fwrite(file.data, 1, file.size, seed) == file.size && fclose(seed) == 0);
}

static ssize_t read_pipe(void *rest, char *buffer, size_t size)
{
    bytes *file = rest;
    size = size < file->size ? size : file->size;
    memcpy(buffer, file->data, size);
    *file = (bytes){file->data + size, file->size - size, 0};
    return (ssize_t)size;
}

pxw_status try_load(bytes file, bool as_pipe, const pxw_load_params *params, pxw_layout layout,
                    pxw_image *image)
{
    pxw_load_params defaults = load_defaults();
    params = params ? params : &defaults;
    FILE *pipe =
        as_pipe ? fopencookie(&file, "r", (cookie_io_functions_t){.read = read_pipe}) : NULL;
    pxw_status status = pipe ? pxw_open_stream(test_io(), pipe, params, image)
                             : pxw_open_memory(test_io(), file.data, file.size, params, image);
    if (status == PXW_OK) {
        *image = blank(image, layout);
        status = pxw_read_pixels(test_io(), image);
    }
    if (pipe)
        (void)fclose(pipe);
    return status;
}

pxw_image load(bytes file, const pxw_load_params *params)
{
    leave_seed(file);
    pxw_image image[3];
    for (int i = 0; i < 3; i++) {
        pxw_status status = try_load(file, i == 1, params, (pxw_layout)(PXW_PLANAR - i), &image[i]);
        cr_assert_eq(status, PXW_OK, "%s", pxw_io_error(test_io()));
        cr_assert(same_image(&image[i], &image[0]), "layouts or sources disagree");
    }
    return image[2];
}

animation load_frames(bytes file, bool as_pipe)
{
    pxw_io *io = test_io();
    pxw_load_params params = load_defaults();
    FILE *stream = fmemopen(file.data, file.size, "r");
    pxw_image shape;
    pxw_frame_reader *frames;
    cr_assert_eq(as_pipe ? pxw_open_stream(io, stream, &params, &shape)
                         : pxw_open_memory(io, file.data, file.size, &params, &shape),
                 PXW_OK);
    cr_assert_eq(pxw_frame_reader_create(io, &frames), PXW_OK);
    animation got = {.clip = *pxw_frame_reader_clip(frames)};
    while (got.status == PXW_OK && got.count < COUNT(got.image)) {
        got.image[got.count] =
            image_of(shape.width, shape.height, shape.channels, shape.type, NULL);
        got.time[got.count] = pxw_input_time(io);
        got.status = pxw_read_pixels(io, &got.image[got.count]);
        if (got.status != PXW_OK)
            break;
        got.count++;
        got.sequel = pxw_frame_reader_sequel(frames);
        if (got.sequel != PXW_SEQUEL_FRAME)
            break;
        got.status = pxw_open_frame(io, frames, &shape);
    }
    pxw_frame_reader_destroy(frames);
    (void)fclose(stream);
    return got;
}

void refuses(bytes file, pxw_status status, const char *words)
{
    leave_seed(file);
    for (int as_pipe = 0; as_pipe < 2; as_pipe++) {
        pxw_image image;
        pxw_status got = try_load(file, as_pipe, NULL, PXW_INTERLEAVED, &image);
        cr_expect(got == status && strstr(pxw_io_error(test_io()), words),
                  "wanted status %d with '%s', got %d with '%s'", status, words, got,
                  pxw_io_error(test_io()));
    }
}

bytes save(const pxw_image *image, pxw_save_params params)
{
    void *data;
    size_t size;
    cr_assert_eq(pxw_save_memory(test_io(), &data, &size, image, &params), PXW_OK, "%s",
                 pxw_io_error(test_io()));
    bytes file = bytes_of(data, size);
    free(data);
    return file;
}

bytes saved_again(bytes file, const pxw_load_params *loading, pxw_format format, bool keep)
{
    pxw_image image = load(file, loading);
    pxw_save_params params = save_as(format);
    params.metadata = pxw_input_metadata(test_io());
    params.keep_exif_and_xmp = keep;
    return save(&image, params);
}
