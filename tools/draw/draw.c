/* Draws the sample pictures into the current folder. `make pictures` runs it in images/. */
#include "tools/draw/scene.h"
#include <math.h>
#include <pixweft/io.h>
#include <pixweft/pixweft.h>
#include <stdlib.h>

typedef struct sample {
    const char *name;
    pxw_image shape;
    void (*draw)(pxw_context *context, const pxw_image *image);
} sample;

static void *sample_at(const pxw_image *image, int c, int32_t x, int32_t y)
{
    const pxw_channel *channel = &image->channel[c];
    return (char *)channel->data + x * channel->pixel_stride + y * channel->row_stride;
}

/* In pixels. */
static double from_centre(const pxw_image *image, int32_t x, int32_t y)
{
    return hypot(x - (image->width - 1) / 2.0, y - (image->height - 1) / 2.0);
}

static uint8_t byte_of(double share)
{
    return (uint8_t)lrint(255 * fmin(fmax(share, 0), 1));
}

static void draw_plain(pxw_context *context, const pxw_image *image)
{
    (void)context;
    draw_scene(image);
}

/* A disc that fades out, with the scene's colours still under its clear corners. */
static void draw_porthole(pxw_context *context, const pxw_image *image)
{
    draw_plain(context, image);
    for (int32_t y = 0; y < image->height; y++)
        for (int32_t x = 0; x < image->width; x++)
            *(uint8_t *)sample_at(image, 3, x, y) =
                byte_of((image->height / 2.0 - from_centre(image, x, y)) / 24);
}

static void draw_rings(pxw_context *context, const pxw_image *image)
{
    (void)context;
    for (int32_t y = 0; y < image->height; y++)
        for (int32_t x = 0; x < image->width; x++)
            *(uint8_t *)sample_at(image, 0, x, y) =
                byte_of(0.5 + 0.5 * cos(from_centre(image, x, y) / 20));
}

/* A feathered disc over the scene's sun. */
static void draw_halo(pxw_context *context, const pxw_image *image)
{
    (void)context;
    for (int32_t y = 0; y < image->height; y++)
        for (int32_t x = 0; x < image->width; x++) {
            double away = hypot(x - 0.65 * image->width, y - 0.42 * image->height) / image->height;
            *(uint8_t *)sample_at(image, 0, x, y) = byte_of((0.62 - away) / 0.5);
        }
}

/* A render gone wrong: a sun of +Inf, a few -Inf, and a sprinkling of NaNs of both signs. */
static void draw_faulty(pxw_context *context, const pxw_image *image)
{
    draw_plain(context, image);
    for (int32_t y = 0; y < image->height; y++)
        for (int32_t x = 0; x < image->width; x++) {
            float *pixel = sample_at(image, 0, x, y);
            uint32_t lot = (uint32_t)(x * x * 31 + y * y * 57 + x * y + 1) * 2654435761U >> 22;
            bool sun = pixel[1] > 0.97F;
            for (int c = 0; c < 3; c++)
                pixel[c] = lot < 12   ? copysignf(NAN, lot % 2 ? 1 : -1)
                           : lot < 14 ? -INFINITY
                           : sun      ? INFINITY
                                      : pixel[c];
        }
}

#define SHAPE(w, h, c, t)                                                                          \
    {                                                                                              \
        .width = (w), .height = (h), .channels = (c), .type = (t)                                  \
    }

static const sample samples[] = {
    {"scene.png", SHAPE(960, 540, 3, PXW_U8), draw_plain},
    {"medium.png", SHAPE(512, 288, 3, PXW_U8), draw_plain},
    {"small.png", SHAPE(320, 180, 3, PXW_U8), draw_plain},
    {"rings.png", SHAPE(320, 180, 1, PXW_U8), draw_rings},
    {"halo.png", SHAPE(160, 90, 1, PXW_U8), draw_halo},
    {"porthole.png", SHAPE(180, 180, 4, PXW_U8), draw_porthole},
    {"faulty.npy", SHAPE(160, 90, 3, PXW_F32), draw_faulty},
};

int main(void)
{
    pxw_context *context = pxw_context_create();
    pxw_io *io = pxw_io_create();
    bool done = true;
    for (size_t i = 0; done && i < sizeof samples / sizeof *samples; i++) {
        pxw_image image = samples[i].shape;
        done = pxw_image_allocate(context, &image, PXW_INTERLEAVED) == PXW_OK;
        if (done)
            samples[i].draw(context, &image);
        done = done && pxw_save(io, samples[i].name, &image, NULL) == PXW_OK;
        if (!done)
            (void)fprintf(stderr, "%s: %s%s\n", samples[i].name, pxw_error(context),
                          pxw_io_error(io));
        pxw_image_free(context, &image);
    }
    pxw_io_destroy(io);
    pxw_context_destroy(context);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
