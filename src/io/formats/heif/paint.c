/* Makes RGB of a codec's planes, by the matrices of ITU-T H.273. A pixel takes the chroma sample
 * that covers it. */
#include "base/sizes.h"
#include "io/formats/heif/picture.h"

#define RUN 256 /* Pixels that are converted together. */

enum {
    IDENTITY = 0,
    YCGCO = 8,
    FROM_PRIMARIES = 12
};

/* Each colour is a weighted sum of the planes' samples and, last, of 1. */
typedef float weights[4];

/* Finds red's and blue's shares of luminance. */
static bool find_shares(const planes *planes, double *red, double *blue)
{
    /* Matrices and primaries that are unspecified count as BT.601, as in other readers. */
    static const double by_matrix[][2] = {
        [1] = {0.2126, 0.0722}, [2] = {0.299, 0.114}, [4] = {0.30, 0.11},    [5] = {0.299, 0.114},
        [6] = {0.299, 0.114},   [7] = {0.212, 0.087}, [9] = {0.2627, 0.0593}};
    static const double by_primaries[][2] = {
        [1] = {0.2126, 0.0722}, [2] = {0.299, 0.114},    [4] = {0.299, 0.1146},
        [5] = {0.222, 0.0713},  [6] = {0.2124, 0.0866},  [7] = {0.2124, 0.0866},
        [9] = {0.2627, 0.0593}, [11] = {0.2095, 0.0689}, [12] = {0.229, 0.0793}};
    bool derived = planes->matrix == FROM_PRIMARIES;
    unsigned row = derived ? planes->primaries : planes->matrix;
    if (row >= (derived ? sizeof by_primaries : sizeof by_matrix) / sizeof *by_matrix)
        return false;
    *red = (derived ? by_primaries : by_matrix)[row][0];
    *blue = (derived ? by_primaries : by_matrix)[row][1];
    return *red > 0;
}

static pxw_status refuse_matrix(unsigned matrix, fault *fault)
{
    static const char *const names[] = {[10] = "BT.2020 of constant luminance",
                                        [11] = "Y'D'zD'x",
                                        [12] = "derived from rare primaries",
                                        [13] = "derived, of constant luminance",
                                        [14] = "ICtCp",
                                        [15] = "IPT-C2",
                                        [16] = "YCgCo-Re",
                                        [17] = "YCgCo-Ro"};
    const char *name = matrix < sizeof names / sizeof *names ? names[matrix] : NULL;
    return FAIL(fault, PXW_ERROR_UNSUPPORTED,
                "its colour matrix is number %u (%s), which pixweft does not read", matrix,
                name ? name : "unknown");
}

/* For luminance from 0 to 1, and chroma around 0. */
static pxw_status find_matrix(const planes *planes, double matrix[3][3], fault *fault)
{
    static const double gray[3][3] = {{1}, {1}, {1}}, gbr[3][3] = {{0, 0, 1}, {1}, {0, 1}},
                        ycgco[3][3] = {{1, -1, 1}, {1, 1, 0}, {1, -1, -1}};
    double red, blue;
    if (planes->count == 1 || planes->matrix == IDENTITY || planes->matrix == YCGCO) {
        memcpy(matrix, planes->count == 1 ? gray : planes->matrix ? ycgco : gbr, sizeof gray);
        return PXW_OK;
    }
    if (!find_shares(planes, &red, &blue))
        return refuse_matrix(planes->matrix, fault);
    double cb = 2 * (1 - blue), cr = 2 * (1 - red), green = 1 - red - blue;
    double usual[3][3] = {{1, 0, cr}, {1, -cb * blue / green, -cr * red / green}, {1, cb, 0}};
    memcpy(matrix, usual, sizeof usual);
    return PXW_OK;
}

static void find_weights(const planes *planes, const double row[3], double full, weights weights)
{
    double constant = 0.5; /* It rounds. */
    for (int p = 0; p < 3; p++) {
        int bits = planes->plane[p < planes->count ? p : 0].bits, step = 1 << (bits - 8);
        bool is_chroma = p > 0 && planes->matrix != IDENTITY;
        /* YCgCo is made from RGB that is limited already. */
        int limited = is_chroma && planes->matrix != YCGCO ? 224 : 219;
        int range = planes->full_range ? (1 << bits) - 1 : limited * step;
        int zero = is_chroma ? 128 * step : planes->full_range ? 0 : 16 * step;
        weights[p] = (float)(row[p] * full / range);
        constant -= (double)weights[p] * zero;
    }
    weights[3] = (float)constant;
}

static void load_run(const planes *planes, int p, size_t x, int32_t y, size_t count, float *to)
{
    const struct plane *plane = &planes->plane[p];
    const uint8_t *row = plane->samples + (y >> (p && planes->half_height)) * plane->stride;
    int shift = p && planes->half_width;
    if (plane->bits > 8)
        for (size_t i = 0; i < count; i++)
            to[i] = ((const uint16_t *)row)[(x + i) >> shift];
    else
        for (size_t i = 0; i < count; i++)
            to[i] = row[(x + i) >> shift];
}

static void store_run(const pxw_image *view, int c, size_t x, int32_t y, size_t count,
                      const int32_t *from)
{
    ptrdiff_t stride = view->channel[c].pixel_stride;
    uint8_t *to = rows_at(view, c, y) + (ptrdiff_t)x * stride;
    if (view->type == PXW_U16)
        for (ptrdiff_t i = 0; i < (ptrdiff_t)count; i++)
            memcpy(to + i * stride, &(uint16_t){(uint16_t)from[i]}, sizeof(uint16_t));
    else
        for (ptrdiff_t i = 0; i < (ptrdiff_t)count; i++)
            to[i * stride] = (uint8_t)from[i];
}

static void paint_window(const window *window, const planes *planes, weights weights[3],
                         int32_t full)
{
    const pxw_image *view = &window->view;
    float samples[3][RUN] = {{0}};
    int32_t mixed[RUN];
    /* A view that lies across the planes has its rows in the cache only if few are in use. */
    size_t width = (size_t)view->width;
    for (size_t x = 0, count; x < width; x += count) {
        count = smaller(RUN, width - x);
        for (int32_t y = 0; y < view->height; y++) {
            for (int p = 0; p < planes->count; p++)
                load_run(planes, p, (size_t)window->x + x, window->y + y, count, samples[p]);
            for (int c = 0; c < view->channels; c++) {
                const float *by = weights[c];
                for (size_t i = 0; i < count; i++) {
                    int32_t sum = (int32_t)(by[0] * samples[0][i] + by[1] * samples[1][i] +
                                            by[2] * samples[2][i] + by[3]);
                    mixed[i] = sum < 0 ? 0 : sum > full ? full : sum;
                }
                store_run(view, c, x, y, count, mixed);
            }
        }
    }
}

static bool fits(int32_t coded, int32_t stated)
{
    return coded >= stated && coded - stated <= CODED_MARGIN;
}

pxw_status paint_planes(const coded_picture *picture, planes planes, fault *fault)
{
    const pxw_image *view = &picture->window.view;
    if (!fits(planes.size.width, picture->size.width) ||
        !fits(planes.size.height, picture->size.height))
        return FAIL(fault, PXW_ERROR_DAMAGED,
                    "its image is not of the size that its header states");
    span codes = picture->code_points;
    if (view->channels == 1)
        planes.count = 1;
    if (codes.size > 0) {
        planes.primaries = (unsigned)(take(&codes, 4) >> 16);
        planes.matrix = (unsigned)take(&codes, 2);
        planes.full_range = take(&codes, 1) >> 7;
    }
    double matrix[3][3];
    weights weights[3];
    int32_t full = view->type == PXW_U16 ? UINT16_MAX : UINT8_MAX;
    TRY(find_matrix(&planes, matrix, fault));
    for (int c = 0; c < 3; c++)
        find_weights(&planes, matrix[c], full, weights[c]);
    paint_window(&picture->window, &planes, weights, full);
    return PXW_OK;
}

void paint_plain(const pxw_image *view, const uint16_t *values)
{
    int32_t run[RUN];
    size_t width = (size_t)view->width;
    for (int c = 0; c < view->channels; c++) {
        for (int i = 0; i < RUN; i++)
            run[i] = view->type == PXW_U16 ? values[c] : values[c] >> 8;
        for (int32_t y = 0; y < view->height; y++)
            for (size_t x = 0; x < width; x += RUN)
                store_run(view, c, x, y, smaller(RUN, width - x), run);
    }
}

static void *sample_at(const pxw_image *view, int c, int32_t x, int32_t y)
{
    return rows_at(view, c, y) + x * view->channel[c].pixel_stride;
}

void paint_over(const pxw_image *view, const pxw_image *layer, bool is_premultiplied)
{
    size_t size = pxw_type_size(view->type), full = size > 1 ? UINT16_MAX : UINT8_MAX;
    for (int32_t y = 0; y < view->height; y++) {
        for (int32_t x = 0; x < view->width; x++) {
            size_t alpha = little_endian(sample_at(layer, 3, x, y), (int)size);
            for (int c = 0; c < view->channels; c++) {
                size_t above = little_endian(sample_at(layer, c, x, y), (int)size);
                size_t below = little_endian(sample_at(view, c, x, y), (int)size);
                size_t sum = above * (is_premultiplied ? full : alpha) + below * (full - alpha);
                size_t blend = smaller((sum + full / 2) / full, full);
                memcpy(sample_at(view, c, x, y), &blend, size);
            }
        }
    }
}
