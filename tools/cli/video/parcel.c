#include "tools/cli/video/parcel.h"

#include <stdlib.h>
#include <string.h>

const planar_pixels *planar_pixels_named(const char *name)
{
    static const planar_pixels all[] = {{"yuv420p", "I420", PXW_I420, 8},
                                        {"yuv420p10le", "Y3\x0B\x0A", PXW_I420, 10},
                                        {"yuv422p10le", "Y3\x0A\x0A", PXW_I422, 10}};
    for (size_t i = 0; i < sizeof all / sizeof *all; i++)
        if (strcmp(all[i].name, name) == 0)
            return &all[i];
    return NULL;
}

static bool save(parcel *parcel, const pxw_image *image, const packing *how)
{
    if (!parcel->stream)
        parcel->stream = open_memstream(&parcel->saved, &parcel->saved_size);
    if (!parcel->stream || fseek(parcel->stream, 0, SEEK_SET) != 0)
        return report_error(how->name, "out of memory");
    pxw_status status = pxw_save_stream(how->io, parcel->stream, image, &how->params);
    if (status != PXW_OK)
        return report_io(how->name, how->io, status, how->warn);
    /* Each ends in a reason that names the format, which is not the one that was asked for. */
    for (size_t i = 0; pxw_io_warning(how->io, i); i++)
        how->warn(how->name, "%.*s", (int)strcspn(pxw_io_warning(how->io, i), ","),
                  pxw_io_warning(how->io, i));
    parcel->bytes = parcel->saved;
    parcel->size = parcel->saved_size;
    return true;
}

static bool allocate_rgb(parcel *parcel, const pxw_image *shape, pxw_type type, const packing *how)
{
    if (type == parcel->rgb.type)
        return true;
    pxw_image_free(how->context, &parcel->rgb);
    parcel->rgb =
        (pxw_image){.width = shape->width, .height = shape->height, .channels = 3, .type = type};
    return pxw_image_allocate(how->context, &parcel->rgb, PXW_INTERLEAVED) == PXW_OK ||
           report_error(how->name, "%s", pxw_error(how->context));
}

static bool read_back(parcel *parcel, const packing *how)
{
    pxw_image shape;
    pxw_io *io = parcel->io = parcel->io ? parcel->io : pxw_io_create();
    if (!io)
        return report_error(how->name, "out of memory");
    return report_io(how->name, io, pxw_open_memory(io, parcel->bytes, parcel->size, NULL, &shape),
                     how->warn) &&
           allocate_rgb(parcel, &shape, shape.type, how) &&
           report_io(how->name, io, pxw_read_pixels(io, &parcel->rgb), how->warn);
}

static bool convert_colours(parcel *parcel, const pxw_image *image, const packing *how)
{
    return allocate_rgb(parcel, image, how->planar->bits > 8 ? PXW_U16 : PXW_U8, how) &&
           report_io(how->name, how->io,
                     pxw_convert_to_srgb(how->io, image, how->params.colour, &parcel->rgb),
                     how->warn);
}

/* Chroma needs no padding, since its size is rounded up. */
static bool make_planes(parcel *parcel, const pxw_image *rgb, const packing *how)
{
    const planar_pixels *planar = how->planar;
    size_t sample = planar->bits > 8 ? 2 : 1, rows = (size_t)how->height;
    size_t row = (size_t)how->width * sample, chroma_row = ((size_t)how->width + 1) / 2 * sample;
    parcel->size =
        row * rows + 2 * chroma_row * (planar->layout == PXW_I420 ? (rows + 1) / 2 : rows);
    uint8_t *luma = parcel->planes = parcel->planes ? parcel->planes : malloc(parcel->size);
    if (!luma)
        return report_error(how->name, "out of memory");
    parcel->bytes = luma;
    pxw_image yuv = pxw_view_yuv((void *[3]){luma}, NULL, how->width, how->height, planar->layout,
                                 sample > 1 ? planar->bits : 0, how->params.yuv_matrix, PXW_HOST);
    yuv = pxw_view_crop(&yuv, 0, 0, rgb->width, rgb->height);
    if (pxw_convert(how->context, rgb, &yuv) != PXW_OK)
        return report_error(how->name, "%s", pxw_error(how->context));
    for (size_t y = 1; rgb->width < how->width && y <= (size_t)rgb->height; y++)
        memcpy(luma + y * row - sample, luma + y * row - 2 * sample, sample);
    if (rgb->height < how->height)
        memcpy(luma + (rows - 1) * row, luma + (rows - 2) * row, row);
    return true;
}

/* Any other may be clipped or laid on white, which saving does and warns of. */
static bool is_plain_rgb(const pxw_image *image)
{
    return image->channels == 3 && (image->type == PXW_U8 || image->type == PXW_U16) &&
           image->memory != PXW_CUDA;
}

bool parcel_pack(parcel *parcel, const pxw_image *image, const packing *how)
{
    if (!how->planar)
        return save(parcel, image, how);
    if (is_plain_rgb(image) && !pxw_save_converts(image, &how->params))
        return make_planes(parcel, image, how);
    bool made = is_plain_rgb(image) ? convert_colours(parcel, image, how)
                                    : save(parcel, image, how) && read_back(parcel, how);
    return made && make_planes(parcel, &parcel->rgb, how);
}

void parcel_free(parcel *parcel, pxw_context *context)
{
    pxw_io_destroy(parcel->io);
    if (parcel->stream)
        (void)fclose(parcel->stream);
    free(parcel->saved);
    pxw_image_free(context, &parcel->rgb);
    free(parcel->planes);
    *parcel = (struct parcel){0};
}
