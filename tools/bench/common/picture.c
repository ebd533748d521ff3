#include "tools/bench/common/picture.h"

#include "tools/draw/scene.h"
#include <err.h>
#include <math.h>
#include <pixweft/io.h>
#include <pixweft/scale.h>
#include <stdlib.h>

static pxw_image new_picture(pxw_context *context, int32_t width, int32_t height)
{
    pxw_image picture = {.width = width, .height = height, .channels = 3, .type = PXW_U8};
    if (pxw_image_allocate(context, &picture, PXW_INTERLEAVED) != PXW_OK)
        errx(EXIT_FAILURE, "%s", pxw_error(context));
    return picture;
}

static pxw_image load_photograph(pxw_context *context, const char *path)
{
    pxw_load_params params;
    pxw_load_params_init(&params, sizeof params);
    params.channels = 3;
    pxw_io *io = pxw_io_create();
    pxw_image shape;
    if (!io || pxw_open(io, path, &params, &shape) != PXW_OK)
        errx(EXIT_FAILURE, "%s: %s", path, io ? pxw_io_error(io) : "out of memory");
    pxw_image photograph = new_picture(context, shape.width, shape.height);
    if (pxw_read_pixels(io, &photograph) != PXW_OK)
        errx(EXIT_FAILURE, "%s: %s", path, pxw_io_error(io));
    pxw_io_destroy(io);
    return photograph;
}

static uint8_t *sample_at(const pxw_image *image, int c, int32_t x, int32_t y)
{
    const pxw_channel *channel = &image->channel[c];
    return (uint8_t *)channel->data + x * channel->pixel_stride + y * channel->row_stride;
}

/* The two old pixels that a new one lies between, and how far it is from the first. */
typedef struct neighbours {
    int32_t before, after;
    float share;
} neighbours;

static neighbours neighbours_of(int32_t position, int32_t new_size, int32_t old_size)
{
    double centre = (position + 0.5) * old_size / new_size - 0.5;
    int32_t before = (int32_t)centre;
    return (neighbours){before, before + 1 < old_size ? before + 1 : before,
                        centre > 0 ? (float)(centre - before) : 0};
}

static float along_row(const pxw_image *image, int c, neighbours x, int32_t y)
{
    float left = *sample_at(image, c, x.before, y), right = *sample_at(image, c, x.after, y);
    return left + (right - left) * x.share;
}

static void enlarge(const pxw_image *from, const pxw_image *to)
{
    for (int32_t y = 0; y < to->height; y++) {
        neighbours rows = neighbours_of(y, to->height, from->height);
        for (int32_t x = 0; x < to->width; x++) {
            neighbours columns = neighbours_of(x, to->width, from->width);
            for (int c = 0; c < 3; c++) {
                float top = along_row(from, c, columns, rows.before);
                float bottom = along_row(from, c, columns, rows.after);
                *sample_at(to, c, x, y) = (uint8_t)lrintf(top + (bottom - top) * rows.share);
            }
        }
    }
}

pxw_image bench_picture(pxw_context *context, const char *photograph, int32_t width, int32_t height)
{
    pxw_image picture = new_picture(context, width, height);
    if (!photograph) {
        draw_scene(&picture);
        return picture;
    }
    pxw_image whole = load_photograph(context, photograph);
    if (whole.width >= width && whole.height >= height) {
        pxw_image middle = pxw_view_crop(&whole, (whole.width - width) / 2,
                                         (whole.height - height) / 2, width, height);
        if (pxw_convert(context, &middle, &picture) != PXW_OK)
            errx(EXIT_FAILURE, "%s", pxw_error(context));
    } else {
        enlarge(&whole, &picture);
    }
    pxw_image_free(context, &whole);
    return picture;
}
