/* Writes one frame of a Y4M stream. */
#include "base/video.h"
#include "io/formats/y4m/header.h"
#include "io/writer.h"
#include <inttypes.h>
#include <stdlib.h>

/* The input's, which has been parsed before; or else the defaults. */
static y4m_header header_of(const pxw_save_params *params)
{
    y4m_header header;
    (void)y4m_parse(params->metadata ? params->metadata->y4m_header : "", &header, &(fault){0});
    return header;
}

/* Deep samples are kept deep, so that they are rounded once. */
static void fit(const pxw_save_params *params, pxw_image *stored)
{
    y4m_header header = header_of(params);
    bool deep = stored->type == PXW_U16;
    y4m_set_samples(&header, stored);
    stored->type = deep ? PXW_U16 : stored->type;
}

static void put_header(writer *writer, const pxw_image *shape)
{
    const char *tag = writer->metadata.y4m_header;
    ratio aspect = {writer->params.pixel_width, writer->params.pixel_height};
    if (!*tag) {
        writer_print(writer, "YUV4MPEG2 W%d H%d", shape->width, shape->height);
        ratio rate = ratio_of_rate(writer->params.fps);
        writer_print(writer, " F%" PRId64 ":%" PRId64, rate.top, rate.bottom);
        writer_print(writer, " Ip A%" PRId64 ":%" PRId64 " C420jpeg XCOLORRANGE=LIMITED",
                     aspect.top ? aspect.top : 1, aspect.top ? aspect.bottom : 1);
    }
    for (size_t length; *tag; tag += length) {
        length = 1 + strcspn(tag + 1, " ");
        if (tag[0] == ' ' && (tag[1] == 'W' || tag[1] == 'H'))
            writer_print(writer, " %c%d", tag[1], tag[1] == 'W' ? shape->width : shape->height);
        else if (tag[0] == ' ' && tag[1] == 'A' && aspect.top)
            writer_print(writer, " A%" PRId64 ":%" PRId64, aspect.top, aspect.bottom);
        else
            writer_put(writer, tag, length);
    }
    writer_print(writer, "\n");
}

static pxw_status fill_frame(row_source *source, const pxw_image *frame, uint8_t *pixels)
{
    pxw_image shape = source->stored;
    size_t row_size = rows_row_size(&shape);
    int32_t most = y4m_band_rows(&shape);
    for (int32_t top = 0; top < frame->height; top += shape.height) {
        shape.height = frame->height - top < most ? frame->height - top : most;
        for (int32_t y = 0; y < shape.height; y++) {
            const uint8_t *row;
            TRY(row_source_get(source, top + y, &row));
            memcpy(pixels + (size_t)y * row_size, row, row_size);
        }
        pxw_image band = rows_dense(pixels, &shape);
        pxw_image rows = pxw_view_crop(frame, 0, top, shape.width, shape.height);
        TRY(with_error_of(source->fault, source->context,
                          pxw_convert(source->context, &band, &rows)));
    }
    return PXW_OK;
}

static pxw_status write_y4m(writer *writer)
{
    const pxw_image *shape = &writer->source.stored;
    y4m_header header = header_of(&writer->params);
    header.width = shape->width;
    header.height = shape->height;
    size_t size = y4m_frame_size(&header);
    uint8_t *planes = malloc(size);
    uint8_t *band = malloc(rows_row_size(shape) * (size_t)y4m_band_rows(shape));
    pxw_image frame = y4m_view(&header, planes, writer->params.yuv_matrix);
    pxw_status status =
        planes && band ? fill_frame(&writer->source, &frame, band) : OUT_OF_MEMORY(writer->fault);
    if (status == PXW_OK) {
        if (!writer->continues)
            put_header(writer, shape);
        writer_print(writer, Y4M_FRAME_MARK "\n");
        writer_put(writer, planes, size);
    }
    free(band);
    free(planes);
    return status;
}

const encoder y4m_encoder = {.types = HOLDS(PXW_U8) | HOLDS(PXW_U16),
                             .channels = {3, 3, 3, 3},
                             .one_frame_size = true,
                             .fit = fit,
                             .write = write_y4m};
