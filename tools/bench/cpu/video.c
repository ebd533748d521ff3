/* A decoded frame to a tensor, beside libyuv and then OpenCV's normalising. */
#include "tools/bench/cpu/video.h"

#include <err.h>
#include <math.h>
#include <stdlib.h>
#ifdef HAVE_LIBYUV
#include <libyuv/convert_argb.h>
#endif

typedef struct frames {
    pxw_image nv12, rgb, tensor;
    pxw_scale_params normalised;
} frames;

static void need(const pxw_context *context, pxw_status status)
{
    if (status != PXW_OK)
        errx(EXIT_FAILURE, "%s", pxw_error(context));
}

static void in_one_pass(const bench *bench, const frames *its)
{
    need(bench->one_thread,
         pxw_scale(bench->one_thread, &its->nv12, &its->tensor, &its->normalised));
}

#if defined(HAVE_LIBYUV) && defined(HAVE_OPENCV)
static void by_peers(const bench *bench, const frames *its)
{
    (void)bench;
    const pxw_channel *plane = its->nv12.channel;
    NV12ToRAW(plane[0].data, (int)plane[0].row_stride, plane[1].data, (int)plane[1].row_stride,
              its->rgb.channel[0].data, 3 * its->rgb.width, its->rgb.width, its->rgb.height);
    for (const peer *peer = opencv_peers; peer->name; peer++)
        if (peer->does == WORK_NORMALISE)
            peer->run(&its->rgb, &its->tensor, &its->normalised);
}
#endif

static double fastest(const bench *bench, void (*run)(const struct bench *, const frames *),
                      const frames *its)
{
    double least = INFINITY;
    for (int round = 0; round <= bench->rounds; round++) {
        struct timespec start, end;
        clock_gettime(bench->clock, &start);
        run(bench, its);
        clock_gettime(bench->clock, &end);
        least = fmin(least, (double)(end.tv_sec - start.tv_sec) +
                                1e-9 * (double)(end.tv_nsec - start.tv_nsec));
    }
    return least;
}

void race_video(bench *bench)
{
    report_row row = {"NV12 to normalised f32 planes", .measure = REPORT_TIME, .target = 2.0 / 3};
    if (!is_wanted(bench, row.work))
        return;
    pxw_context *plain = bench->baseline;
    pxw_image bytes = bench->picture, expected = bench->picture;
    frames its = {.rgb = bench->picture};
    expected.type = PXW_F32;
    its.tensor = expected;
    pxw_image *owned[] = {&bytes, &its.rgb, &its.tensor, &expected};
    for (int i = 0; i < 4; i++)
        need(plain, pxw_image_allocate(plain, owned[i], i < 2 ? PXW_INTERLEAVED : PXW_PLANAR));
    its.nv12 = pxw_view_yuv((void *[2]){bytes.channel[0].data}, NULL, bytes.width, bytes.height,
                            PXW_NV12, 0, PXW_BT601, PXW_HOST);
    pxw_scale_params_init(&its.normalised, sizeof its.normalised);
    for (int c = 0; c < 3; c++)
        its.normalised.gain[c] = 4, its.normalised.offset[c] = -2;
    need(plain, pxw_convert(plain, &bench->picture, &its.nv12));
    need(plain, pxw_scale(plain, &its.nv12, &expected, &its.normalised));

    report_table(&bench->report, "Video, one thread");
    row.amount = fastest(bench, in_one_pass, &its);
    row.wrong = largest_difference(&its.tensor, &expected) != 0;
#if defined(HAVE_LIBYUV) && defined(HAVE_OPENCV)
    row.peer[0] = (report_peer){"libyuv and OpenCV", fastest(bench, by_peers, &its), false};
    /* libyuv's weights have only six bits. */
    row.wrong |= largest_difference(&its.tensor, &expected) > 4 * 4.0 / 255;
#endif
    report_add(&bench->report, &row);
    for (int i = 0; i < 4; i++)
        pxw_image_free(plain, owned[i]);
}
