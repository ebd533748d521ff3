/* Decodes a video's first frame with FFmpeg, and turns it into a detector's input in one pass: a
 * letterbox of 640 x 640 pixels, as three planes of floats from 0 to 1, on standard output.
 *
 *     ffmpeg_tensor clip.mp4 > tensor.f32 */
#include <err.h>
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/pixdesc.h>
#include <pixweft/pixweft.h>

static int check(int result, const char *path)
{
    if (result < 0)
        errx(EXIT_FAILURE, "%s: %s", path, av_err2str(result));
    return result;
}

static AVFrame *first_frame(const char *path)
{
    AVFormatContext *file = NULL;
    const AVCodec *codec;
    check(avformat_open_input(&file, path, NULL, NULL), path);
    check(avformat_find_stream_info(file, NULL), path);
    int video = check(av_find_best_stream(file, AVMEDIA_TYPE_VIDEO, -1, -1, &codec, 0), path);
    AVCodecContext *decoder = avcodec_alloc_context3(codec);
    AVPacket *packet = av_packet_alloc();
    AVFrame *frame = av_frame_alloc();
    if (!decoder || !packet || !frame)
        errx(EXIT_FAILURE, "out of memory");
    check(avcodec_parameters_to_context(decoder, file->streams[video]->codecpar), path);
    check(avcodec_open2(decoder, codec, NULL), path);
    int result;
    while ((result = avcodec_receive_frame(decoder, frame)) == AVERROR(EAGAIN)) {
        bool ended = av_read_frame(file, packet) < 0;
        if (ended || packet->stream_index == video)
            check(avcodec_send_packet(decoder, ended ? NULL : packet), path);
        av_packet_unref(packet);
    }
    check(result, path);
    av_packet_free(&packet);
    avcodec_free_context(&decoder);
    avformat_close_input(&file);
    return frame;
}

static pxw_yuv_layout layout_of(enum AVPixelFormat format)
{
    switch (format) {
    case AV_PIX_FMT_NV12:
        return PXW_NV12;
    case AV_PIX_FMT_P010:
        return PXW_P010;
    case AV_PIX_FMT_YUV420P:
    case AV_PIX_FMT_YUVJ420P:
    case AV_PIX_FMT_YUV420P10:
        return PXW_I420;
    case AV_PIX_FMT_YUYV422:
    case AV_PIX_FMT_UYVY422:
    case AV_PIX_FMT_YUV422P:
    case AV_PIX_FMT_YUVJ422P:
    case AV_PIX_FMT_YUV422P10:
        return PXW_I422;
    case AV_PIX_FMT_YUV444P:
    case AV_PIX_FMT_YUVJ444P:
    case AV_PIX_FMT_YUV444P10:
        return PXW_I444;
    default:
        errx(EXIT_FAILURE, "this example does not take %s", av_get_pix_fmt_name(format));
    }
}

static pxw_matrix matrix_of(const AVFrame *frame)
{
    switch (frame->colorspace) {
    case AVCOL_SPC_BT470BG:
    case AVCOL_SPC_SMPTE170M:
        return PXW_BT601;
    case AVCOL_SPC_BT709:
        return PXW_BT709;
    case AVCOL_SPC_BT2020_NCL:
        return PXW_BT2020;
    default: /* As players guess. */
        return frame->height > 576 ? PXW_BT709 : PXW_BT601;
    }
}

static pxw_image view_of(const AVFrame *frame)
{
    pxw_yuv_layout layout = layout_of(frame->format);
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(frame->format);
    int depth = format->comp[0].depth;
    pxw_image view =
        pxw_view_yuv((void *[]){frame->data[0], frame->data[1], frame->data[2]},
                     (ptrdiff_t[]){frame->linesize[0], frame->linesize[1], frame->linesize[2]},
                     frame->width, frame->height, layout,
                     depth > 8 && layout != PXW_P010 ? depth : 0, matrix_of(frame), PXW_HOST);
    /* A webcam's Y, U and V take turns in one plane. */
    for (int c = 0; c < 3 && !(format->flags & AV_PIX_FMT_FLAG_PLANAR); c++)
        view.channel[c] = (pxw_channel){frame->data[0] + format->comp[c].offset,
                                        format->comp[c].step, frame->linesize[0]};
    view.yuv.full_range = frame->color_range == AVCOL_RANGE_JPEG;
    return view;
}

int main(int argc, char *argv[])
{
    const pxw_size square = {640, 640};
    if (argc != 2)
        errx(EXIT_FAILURE, "usage: ffmpeg_tensor VIDEO > TENSOR");
    AVFrame *frame = first_frame(argv[1]);
    pxw_image source = view_of(frame);

    pxw_resize_params fit;
    pxw_resize_params_init(&fit, sizeof fit);
    fit.fit = square;
    fit.filter = PXW_FILTER_OPENCV;
    pxw_crop_params border;
    pxw_crop_params_init(&border, sizeof border);
    border.to = square;
    border.fill[0] = border.fill[1] = border.fill[2] = 114.0 / 255;
    /* A scale with no parameters gives the destination's type. */
    pxw_step steps[] = {{PXW_STEP_RESIZE, &fit}, {PXW_STEP_PAD, &border}, {PXW_STEP_SCALE, NULL}};
    pxw_plan_params params;
    pxw_plan_params_init(&params, sizeof params);
    params.steps = steps;
    params.step_count = sizeof steps / sizeof *steps;

    pxw_image tensor = {
        .width = square.width, .height = square.height, .channels = 3, .type = PXW_F32};
    pxw_context *context = pxw_context_create();
    pxw_plan *plan = NULL;
    if (pxw_image_allocate(context, &tensor, PXW_PLANAR) != PXW_OK ||
        pxw_plan_create(context, &source, &tensor, &params, &plan) != PXW_OK ||
        pxw_plan_run(plan, &source, &tensor) != PXW_OK)
        errx(EXIT_FAILURE, "%s", pxw_error(context));

    if (fwrite(tensor.channel[0].data, (size_t)tensor.image_stride, 1, stdout) != 1 ||
        fflush(stdout) != 0)
        err(EXIT_FAILURE, "standard output");
    pxw_plan_destroy(plan);
    pxw_image_free(context, &tensor);
    pxw_context_destroy(context);
    av_frame_free(&frame);
    return EXIT_SUCCESS;
}
