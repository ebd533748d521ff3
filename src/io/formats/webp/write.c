/* Writes WebP, lossless unless asked otherwise. libwebp needs the whole picture at once. */
#include "io/formats/webp/animation.h"
#include <errno.h>
#include <webp/encode.h>
#include <webp/mux.h>

#define SEARCH_PASSES 8       /* For the quality that gives a size. */
#define SEARCH_SHORTFALL 1.05 /* libwebp ends about so much below the size that it is given. */

static pxw_status fill_with_argb(row_source *source, WebPPicture *picture)
{
    int channels = source->stored.channels;
    picture->use_argb = 1;
    if (!WebPPictureAlloc(picture))
        return OUT_OF_MEMORY(source->fault);
    for (int32_t y = 0; y < picture->height; y++) {
        const uint8_t *from;
        TRY(row_source_get(source, y, &from));
        uint32_t *to = picture->argb + (ptrdiff_t)y * picture->argb_stride;
        for (int32_t x = 0; x < picture->width; x++, from += channels)
            to[x] = (uint32_t)(channels == 4 ? from[3] : UINT8_MAX) << 24 |
                    (uint32_t)(from[0] << 16 | from[1] << 8 | from[2]);
    }
    return PXW_OK;
}

/* Lossy coding works on YUV. Rows that libwebp can read where they lie give it the same YUV as ARGB
 * words would, and spare those. */
static pxw_status fill_picture(row_source *source, bool lossy, WebPPicture *picture)
{
    const pxw_channel *rows = &source->image.channel[0];
    picture->width = source->stored.width;
    picture->height = source->stored.height;
    if (!lossy || source->band_rows || rows->row_stride > INT32_MAX / WEBP_MAX_DIMENSION ||
        rows->row_stride < (ptrdiff_t)rows_row_size(&source->stored))
        return fill_with_argb(source, picture);
    bool imported = (source->stored.channels == 4 ? WebPPictureImportRGBA : WebPPictureImportRGB)(
        picture, rows->data, (int)rows->row_stride);
    return imported ? PXW_OK : OUT_OF_MEMORY(source->fault);
}

/* As many bytes for each pixel as the file that is replaced has; 0 if the quality decides. */
static int size_to_reach(const writer *writer)
{
    if (!writer->repeats_coding)
        return 0;
    const pxw_image *before = &writer->model->shape, *now = &writer->source.stored;
    double growth = (double)now->width * now->height / before->width / before->height;
    return (int)fmin(ceil((double)writer->model->lossy_size * growth * SEARCH_SHORTFALL),
                     INT32_MAX);
}

static pxw_status compress(writer *writer, WebPPicture *picture, WebPMemoryWriter *image)
{
    WebPConfig config;
    if (!WebPConfigInit(&config) || !WebPPictureInit(picture))
        return FAIL(writer->fault, PXW_ERROR_UNSUPPORTED,
                    "this libwebp is not the one that pixweft was built for");
    config.target_size = size_to_reach(writer);
    config.pass = config.target_size ? SEARCH_PASSES : 1;
    bool lossy = writer->params.lossy || (writer->model && writer->model->lossy_size);
    if (lossy) {
        config.quality = (float)writer->params.quality;
        config.thread_level = writer->params.threads != 1;
    } else {
        config.lossless = 1;
        config.exact = 1; /* Or it would change the colours under transparent pixels. */
    }
    TRY(fill_picture(&writer->source, lossy, picture));
    picture->writer = WebPMemoryWrite;
    picture->custom_ptr = image;
    /* It gets over some failed allocations, with other bytes as the result. */
    errno = 0;
    if (WebPEncode(&config, picture) && errno != ENOMEM)
        return PXW_OK;
    if (picture->error_code == VP8_ENC_ERROR_PARTITION0_OVERFLOW ||
        picture->error_code == VP8_ENC_ERROR_PARTITION_OVERFLOW)
        return FAIL(writer->fault, PXW_ERROR_LIMIT,
                    "the image has more detail than lossy webp can hold; lower the quality");
    return OUT_OF_MEMORY(writer->fault); /* With valid settings, nothing else can fail. */
}

static bool add_chunk(WebPMux *chunks, const char *name, blob block)
{
    return block.size == 0 ||
           WebPMuxSetChunk(chunks, name, &(WebPData){block.bytes, block.size}, 0) == WEBP_MUX_OK;
}

static pxw_status put_with_metadata(writer *writer, const WebPMemoryWriter *image)
{
    const pxw_metadata *metadata = &writer->metadata;
    WebPData file = {0};
    WebPMux *chunks = WebPMuxCreate(&(WebPData){image->mem, image->size}, 0);
    bool made = chunks && add_chunk(chunks, "ICCP", metadata->profile) &&
                add_chunk(chunks, "EXIF", metadata->exif) &&
                add_chunk(chunks, "XMP ", metadata->xmp) &&
                WebPMuxAssemble(chunks, &file) == WEBP_MUX_OK;
    if (made)
        writer_put(writer, file.bytes, file.size);
    WebPDataClear(&file);
    WebPMuxDelete(chunks);
    return made ? PXW_OK : OUT_OF_MEMORY(writer->fault);
}

static pxw_status write_webp(writer *writer)
{
    WebPPicture picture = {0};
    WebPMemoryWriter image;
    WebPMemoryWriterInit(&image);
    pxw_status status = compress(writer, &picture, &image);
    WebPPictureFree(&picture);
    if (status == PXW_OK)
        status = writer->joined ? webp_append_frame(writer, (blob){image.mem, image.size})
                                : put_with_metadata(writer, &image);
    WebPMemoryWriterClear(&image);
    return status;
}

const encoder webp_encoder = {.types = HOLDS(PXW_U8),
                              .channels = {3, 4, 3, 4},
                              .one_canvas = true,
                              .colours = HOLDS_PROFILE,
                              .max_side = WEBP_MAX_DIMENSION,
                              .holds_exif_and_xmp = true,
                              .write = write_webp};
