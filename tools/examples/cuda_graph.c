/* An application with its own GPU memory and stream turns u8 frames into normalised f16 CHW
 * tensors with sorted rows, by replaying a CUDA graph. It checks each against the CPU's result. */
#include <cuda_runtime_api.h>
#include <pixweft/pixweft.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    WIDTH = 640,
    HEIGHT = 360,
    SAMPLES = WIDTH * HEIGHT * 3,
    FRAMES = 5
};

static void need(bool condition, const char *otherwise)
{
    if (condition)
        return;
    (void)fprintf(stderr, "cuda_graph: %s\n", otherwise);
    exit(EXIT_FAILURE);
}

static void need_cuda(cudaError_t error)
{
    need(error == cudaSuccess, cudaGetErrorString(error));
}

static void need_ok(const pxw_context *context, pxw_status status)
{
    need(status == PXW_OK, pxw_error(context));
}

static pxw_plan *make_plan(pxw_context *context, const pxw_image *frame, const pxw_image *tensor)
{
    static const double mean[] = {0.485, 0.456, 0.406}, std[] = {0.229, 0.224, 0.225};
    pxw_scale_params normalise;
    pxw_scale_params_init(&normalise, sizeof normalise);
    for (int c = 0; c < 3; c++) {
        normalise.gain[c] = 1 / std[c];
        normalise.offset[c] = -mean[c] / std[c];
    }
    pxw_sort_params rows;
    pxw_sort_params_init(&rows, sizeof rows);
    rows.along = PXW_ALONG_ROWS;

    pxw_plan_params params;
    pxw_plan_params_init(&params, sizeof params);
    params.steps = (pxw_step[]){{PXW_STEP_SCALE, &normalise}, {PXW_STEP_SORT, &rows}};
    params.step_count = 2;
    pxw_plan *plan;
    need_ok(context, pxw_plan_create(context, frame, tensor, &params, &plan));
    return plan;
}

static void check_on_cpu(uint8_t *pixels, const uint16_t *halves)
{
    static uint16_t expected[SAMPLES];
    pxw_image frame = pxw_view_interleaved(pixels, WIDTH, HEIGHT, 0, PXW_RGB, PXW_U8, PXW_HOST);
    pxw_image tensor = pxw_view_planar(expected, WIDTH, HEIGHT, 0, PXW_RGB, PXW_F16, PXW_HOST);
    pxw_context *context = pxw_context_create();
    need_ok(context, pxw_set_device(context, PXW_DEVICE_CPU, 0));
    pxw_plan *plan = make_plan(context, &frame, &tensor);
    need_ok(context, pxw_plan_run(plan, &frame, &tensor));
    need(memcmp(halves, expected, sizeof expected) == 0, "the GPU and the CPU differ");
    pxw_plan_destroy(plan);
    pxw_context_destroy(context);
}

static void replay_frames(cudaGraphExec_t replay, cudaStream_t stream, void *frame, void *tensor)
{
    static uint8_t pixels[SAMPLES];
    static uint16_t halves[SAMPLES];
    for (uint32_t number = 0; number < FRAMES; number++) {
        for (uint32_t i = 0; i < SAMPLES; i++)
            pixels[i] = (uint8_t)((i + number) * 2654435761U >> 24);
        need_cuda(cudaMemcpyAsync(frame, pixels, sizeof pixels, cudaMemcpyHostToDevice, stream));
        need_cuda(cudaGraphLaunch(replay, stream));
        need_cuda(cudaMemcpyAsync(halves, tensor, sizeof halves, cudaMemcpyDeviceToHost, stream));
        need_cuda(cudaStreamSynchronize(stream));
        check_on_cpu(pixels, halves);
    }
}

int main(void)
{
    void *pixels, *halves;
    cudaStream_t stream;
    need_cuda(cudaMalloc(&pixels, SAMPLES));
    need_cuda(cudaMalloc(&halves, SAMPLES * sizeof(uint16_t)));
    need_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));

    pxw_image frame = pxw_view_interleaved(pixels, WIDTH, HEIGHT, 0, PXW_RGB, PXW_U8, PXW_CUDA);
    pxw_image tensor = pxw_view_planar(halves, WIDTH, HEIGHT, 0, PXW_RGB, PXW_F16, PXW_CUDA);
    pxw_context *context = pxw_context_create();
    pxw_set_stream(context, stream);
    pxw_plan *plan = make_plan(context, &frame, &tensor);

    cudaGraph_t graph;
    cudaGraphExec_t replay;
    need_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    need_ok(context, pxw_plan_run(plan, &frame, &tensor));
    need_cuda(cudaStreamEndCapture(stream, &graph));
    need_cuda(cudaGraphInstantiate(&replay, graph, 0));
    replay_frames(replay, stream, pixels, halves);
    printf("%s%d frames have the same bits as on the CPU\n", pxw_plan_explain(plan), FRAMES);

    /* The graph uses the plan's scratch, so it goes first. */
    need_cuda(cudaGraphExecDestroy(replay));
    need_cuda(cudaGraphDestroy(graph));
    pxw_plan_destroy(plan);
    pxw_context_destroy(context);
    need_cuda(cudaStreamDestroy(stream));
    need_cuda(cudaFree(pixels));
    need_cuda(cudaFree(halves));
    return 0;
}
