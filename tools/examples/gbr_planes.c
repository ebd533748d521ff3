/* Warms a video frame in place, in the three separate planes of FFmpeg's AV_PIX_FMT_GBRP. */
#include <pixweft/pixweft.h>
#include <stdio.h>

/* The fields of an AVFrame that matter here. */
typedef struct frame {
    uint8_t *data[3];
    int linesize[3], width, height;
} frame;

static pxw_image view_of(const frame *frame)
{
    static const int plane_of[] = {2, 0, 1}; /* Red, green and blue. */
    pxw_image view = {
        .width = frame->width, .height = frame->height, .channels = 3, .type = PXW_U8};
    for (int c = 0; c < 3; c++)
        view.channel[c] = (pxw_channel){.data = frame->data[plane_of[c]],
                                        .pixel_stride = 1,
                                        .row_stride = frame->linesize[plane_of[c]]};
    return view;
}

int main(void)
{
    uint8_t green[2][32] = {{10, 20}, {30, 40}}, blue[2][32] = {{50, 60}, {70, 80}};
    uint8_t red[2][32] = {{100, 150}, {200, 250}};
    pxw_image view =
        view_of(&(frame){{(uint8_t *)green, (uint8_t *)blue, (uint8_t *)red}, {32, 32, 32}, 2, 2});

    /* Green does not change, so its plane is not even read. */
    pxw_scale_params warm;
    pxw_scale_params_init(&warm, sizeof warm);
    warm.gain[0] = 1.2;
    warm.gain[2] = 0.8;
    pxw_context *context = pxw_context_create();
    bool done = pxw_scale(context, &view, &view, &warm) == PXW_OK;
    if (!done)
        (void)fprintf(stderr, "%s\n", pxw_error(context));
    pxw_context_destroy(context);

    for (int y = 0; done && y < 2; y++)
        printf("%d,%d,%d %d,%d,%d\n", red[y][0], green[y][0], blue[y][0], red[y][1], green[y][1],
               blue[y][1]);
    return !done;
}
