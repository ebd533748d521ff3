/* The pictures of AVIF, through dav1d. */
#include "io/formats/heif/picture.h"
#include "io/late_library.h"
#include <dav1d/dav1d.h>
#include <errno.h>
#include <limits.h>
#include <math.h>

#define CONFIGURATION_SIZE 4 /* Any more of it is AV1's own data. */

/* A picture of fewer pixels is done before threads have started. */
#define WORTH_THREADS (512 * 512)

// clang-format off
#define FUNCTIONS(X) \
    X(dav1d_close) X(dav1d_data_create) X(dav1d_data_unref) X(dav1d_default_settings) \
    X(dav1d_get_picture) X(dav1d_open) X(dav1d_parse_sequence_header) X(dav1d_picture_unref) \
    X(dav1d_send_data)
// clang-format on

static struct {
    FUNCTIONS(LATE_POINTER)
} av1;

static planes planes_of(const Dav1dPicture *picture)
{
    const Dav1dPictureParameters *shape = &picture->p;
    planes planes = {.size = {shape->w, shape->h},
                     .count = shape->layout == DAV1D_PIXEL_LAYOUT_I400 ? 1 : 3,
                     .half_width = shape->layout != DAV1D_PIXEL_LAYOUT_I444,
                     .half_height = shape->layout == DAV1D_PIXEL_LAYOUT_I420,
                     .primaries = picture->seq_hdr->pri,
                     .matrix = picture->seq_hdr->mtrx,
                     .full_range = picture->seq_hdr->color_range};
    for (int p = 0; p < planes.count; p++)
        planes.plane[p] = (struct plane){picture->data[p], picture->stride[p > 0], shape->bpc};
    return planes;
}

static int open_decoder(const coded_picture *coded, Dav1dContext **decoder)
{
    double width = coded->size.width, height = coded->size.height;
    Dav1dSettings settings;
    av1.dav1d_default_settings(&settings);
    settings.n_threads = coded->is_alone && width * height >= WORTH_THREADS ? 0 : 1;
    settings.max_frame_delay = 1;
    settings.all_layers = 0;
    settings.frame_size_limit =
        (unsigned)fmin((width + CODED_MARGIN) * (height + CODED_MARGIN), UINT_MAX);
    settings.logger.callback = NULL;
    return av1.dav1d_open(decoder, &settings);
}

static int get_picture(const coded_picture *coded, Dav1dContext *decoder, Dav1dPicture *picture)
{
    span header = coded->configuration;
    take_span(&header, CONFIGURATION_SIZE);
    Dav1dData data = {0};
    uint8_t *bytes = av1.dav1d_data_create(&data, header.size + coded->data.size);
    if (!bytes)
        return DAV1D_ERR(ENOMEM);
    if (header.size > 0)
        memcpy(bytes, header.at, header.size);
    memcpy(bytes + header.size, coded->data.at, coded->data.size);
    int error = av1.dav1d_send_data(decoder, &data);
    av1.dav1d_data_unref(&data);
    if (error == 0)
        error = av1.dav1d_get_picture(decoder, picture);
    /* A picture that may have more layers comes out only when it is asked for again. */
    return error == DAV1D_ERR(EAGAIN) ? av1.dav1d_get_picture(decoder, picture) : error;
}

static pxw_status load(fault *fault)
{
    static const char *const symbols[] = {FUNCTIONS(LATE_SYMBOL) NULL};
    static late_library library = {.soname = LIBDAV1D_SONAME, .symbols = symbols, .pointers = &av1};
    return late_library_load(&library, fault);
}

static pxw_status measure(coded_picture *coded, fault *fault)
{
    TRY(load(fault));
    Dav1dSequenceHeader header;
    int error = coded->data.size == 0
                    ? DAV1D_ERR(EINVAL)
                    : av1.dav1d_parse_sequence_header(&header, coded->data.at, coded->data.size);
    coded->size = error ? (extent){0} : (extent){header.max_width, header.max_height};
    return error == DAV1D_ERR(ENOMEM) ? OUT_OF_MEMORY(fault) : PXW_OK;
}

static pxw_status decode(const coded_picture *coded, fault *fault)
{
    TRY(load(fault));
    Dav1dContext *decoder = NULL;
    Dav1dPicture picture = {0};
    if (open_decoder(coded, &decoder) != 0)
        return OUT_OF_MEMORY(fault);
    errno = 0; /* dav1d 1.0 calls some data invalid for which it found no memory. */
    int error = get_picture(coded, decoder, &picture);
    pxw_status status = error == 0 ? paint_planes(coded, planes_of(&picture), fault)
                        : error == DAV1D_ERR(ENOMEM) || errno == ENOMEM
                            ? OUT_OF_MEMORY(fault)
                            : FAIL(fault, PXW_ERROR_DAMAGED, "its AV1 data is damaged");
    av1.dav1d_picture_unref(&picture);
    av1.dav1d_close(&decoder);
    return status;
}

static bool is_deep(span configuration)
{
    return take(&configuration, 3) & 0x40;
}

const heif_codec heif_av1 = {"av1C", is_deep, measure, decode};
