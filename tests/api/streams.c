/* What only a GPU promises: work that is queued and can be captured. */
#include "tests/support/moves.h"
#include "tests/support/target_cuda.h"
#include "tests/support/trial.h"
#include <stdatomic.h>
#include <time.h>

static cudaStream_t use_new_stream(void)
{
    cudaStream_t stream;
    need_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    pxw_set_stream(case_context(), stream);
    return stream;
}

static void drop_stream(cudaStream_t stream)
{
    need_cuda(cudaStreamSynchronize(stream));
    pxw_set_stream(case_context(), NULL);
    need_cuda(cudaStreamDestroy(stream));
}

static void expect_no_allocation(cudaGraph_t graph)
{
    cudaGraphNode_t nodes[1024];
    size_t count = sizeof nodes / sizeof(cudaGraphNode_t);
    need_cuda(cudaGraphGetNodes(graph, nodes, &count));
    for (size_t i = 0; i < count; i++) {
        enum cudaGraphNodeType type;
        need_cuda(cudaGraphNodeGetType(nodes[i], &type));
        if (type != cudaGraphNodeTypeKernel && type != cudaGraphNodeTypeMemset &&
            type != cudaGraphNodeTypeMemcpy)
            case_fails("the graph has a node of type %d", type);
    }
}

/* Takes, dirties and gives back whatever the context shares between calls. */
static void do_other_work(void)
{
    pxw_image image = {
        .width = 500, .height = 300, .channels = 3, .type = PXW_U8, .memory = PXW_CUDA};
    cr_assert(case_succeeds(pxw_image_allocate(case_context(), &image, PXW_INTERLEAVED)));
    need_cuda(cudaMemset(image.channel[0].data, 0x5A, (size_t)image.image_stride));
    need_cuda(cudaDeviceSynchronize());
    case_succeeds(pxw_sort(case_context(), &image, &image, NULL));
    case_succeeds(pxw_synchronize(case_context()));
    pxw_image_free(case_context(), &image);
}

/* CUDA itself fails a global capture during which anything allocates or waits. */
static pxw_status capture_and_replay(pxw_plan *plan, const pxw_image *source,
                                     const pxw_image *destination)
{
    cudaStream_t stream = use_new_stream();
    cudaGraph_t graph;
    cudaGraphExec_t replay;
    need_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    cr_assert(case_succeeds(pxw_plan_run(plan, source, destination)));
    need_cuda(cudaStreamEndCapture(stream, &graph));
    expect_no_allocation(graph);
    need_cuda(cudaGraphInstantiate(&replay, graph, 0));
    need_cuda(cudaGraphLaunch(replay, stream));
    do_other_work();
    /* Only the second launch's result is left to be checked. */
    for (const pxw_channel *c = destination->channel;
         c < destination->channel + destination->channels; c++)
        need_cuda(cudaMemsetAsync(c->data, 0xA5, 1, stream));
    need_cuda(cudaGraphLaunch(replay, stream));
    drop_stream(stream);
    need_cuda(cudaGraphExecDestroy(replay));
    need_cuda(cudaGraphDestroy(graph));
    return PXW_OK;
}

Test(streams, graphs_capture_a_scale_and_every_kind_of_sort)
{
    static const shape shapes[] = {{333, 77, .count = 1},
                                   {33001, 3, .count = 1},
                                   {3, 33001, .count = 1},
                                   {64, 48, .count = 3}};
    FOR_EACH_CASE (n, 32, 128) {
        trial trial =
            draw_trial(with_format(shapes[n / 4 % 4], one_in(3) ? 8 : draw_between(0, 15)));
        if (one_in(2))
            add_scale(&trial, trial.shape.type);
        trial_step *step = add_sort(&trial, (pxw_along)(n % 4));
        if (n / 16 % 2)
            use_spans(step, draw_span_options());
        if (one_in(2))
            use_any_key(step, trial.shape);
        if (one_in(2))
            add_scale(&trial, PXW_F16);
        trial.placing = PLACED_APART;
        trial.runner = capture_and_replay;
        run_trial(&trial);
    }
}

Test(streams, graphs_capture_flow_and_the_options_of_looks)
{
    FOR_EACH_CASE (n, 16, 2 * LOOK_COMBINATIONS) {
        trial trial = draw_trial(with_format(draw_shape(100000), draw_between(0, 15)));
        trial_step *step = add_sort(&trial, n % 2 ? PXW_ALONG_FLOW : PXW_ALONG_COLUMNS);
        use_spans(step, draw_span_options());
        use_looks(step, LOOK_COMBINATIONS - 1 - n / 2 % LOOK_COMBINATIONS);
        trial.placing = PLACED_APART;
        trial.runner = capture_and_replay;
        run_trial(&trial);
    }
}

Test(streams, graphs_capture_levels_and_a_change_of_channels)
{
    FOR_EACH_CASE (n, 8, 32) {
        trial trial = draw_trial(with_format(draw_shape(100000), n));
        add_scale(&trial, trial.shape.type)->scale.channels = draw_between(1, 4);
        add_convert(&trial, PXW_BF16)->scale.levels = true;
        trial.placing = PLACED_APART;
        trial.runner = capture_and_replay;
        run_trial(&trial);
    }
}

Test(streams, graphs_capture_boxes_in_images_of_any_sizes)
{
    FOR_EACH_CASE (n, 8, 32) {
        shape format = with_format(draw_shape(1), n % 2 ? n / 2 : 8);
        mixed *from = draw_pictures(format, 5, 30000), *to = allocate(1, sizeof *to);
        moves *moves = allocate(1, sizeof *moves);
        add_boxes(moves, from->count, 100);
        add_resize(moves, 100);
        add_flip(moves, from->count);
        add_rescale(moves, format);
        for (; to->count < from->count; to->count++)
            to->picture[to->count] = moved_one_by_one(moves, &from->picture[to->count], to->count);
        mixed_hold(from, PXW_CUDA, true);
        mixed_hold(to, PXW_CUDA, false);
        pxw_plan *plan = plan_of_moves(moves, &from->view, &to->view);
        if (plan && capture_and_replay(plan, &from->view, &to->view) == PXW_OK)
            mixed_check(to, to);
        pxw_plan_destroy(plan);
        mixed_free(from);
        mixed_free(to);
        free(moves);
    }
}

Test(streams, graphs_capture_a_permutation)
{
    FOR_EACH_CASE (n, 8, 32) {
        trial trial = draw_trial(draw_shape(100000));
        trial_step *step = add_sort(&trial, (pxw_along)(n % 4));
        if (n / 4 % 2)
            use_spans(step, draw_span_options());
        step->wants_permutation = true;
        trial.placing = PLACED_APART;
        trial.runner = capture_and_replay;
        run_trial(&trial);
    }
}

Test(streams, graphs_capture_curves_and_selections)
{
    FOR_EACH_CASE (n, CURVE_KINDS, 3 * CURVE_KINDS) {
        trial trial = draw_trial(draw_shape(50000));
        use_spans(add_curve(&trial, (curve)(n % CURVE_KINDS)),
                  SPAN_PERCENTILES | SPAN_SELECT | SPAN_AMOUNT);
        trial.placing = PLACED_APART;
        trial.runner = capture_and_replay;
        run_trial(&trial);
    }
}

Test(streams, graphs_capture_launches_that_overlap)
{
    FOR_EACH_CASE (n, 1, 4) {
        trial trial = draw_trial(with_format((shape){8000, 70, .count = 1}, 8));
        add_sort(&trial, PXW_ALONG_ANGLE)->sort.degrees = 0.5;
        add_scale(&trial, PXW_U8);
        trial.placing = PLACED_APART;
        trial.runner = capture_and_replay;
        run_trial(&trial);
    }
}

static atomic_bool gate_open, gate_gave_up;

static void wait_at_gate(void *unused)
{
    (void)unused;
    for (int waited = 0; !gate_open && !gate_gave_up; waited++) {
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
        gate_gave_up = waited > 10000;
    }
}

/* The first run loads the kernels, for which CUDA may wait. */
static pxw_status run_behind_a_gate(pxw_plan *plan, const pxw_image *source,
                                    const pxw_image *destination)
{
    cudaStream_t stream = use_new_stream();
    cr_assert(case_succeeds(pxw_plan_run(plan, source, destination)));
    gate_open = false;
    need_cuda(cudaLaunchHostFunc(stream, wait_at_gate, NULL));
    pxw_status status = pxw_plan_run(plan, source, destination);
    gate_open = true;
    drop_stream(stream);
    if (gate_gave_up)
        case_fails("the run waited for the stream");
    cr_assert(!gate_gave_up);
    return status;
}

Test(streams, a_run_returns_while_its_stream_is_held_up)
{
    if (by_effort(0, 100) < 100)
        cr_skip_test("a low effort is for compute-sanitizer, which makes every launch wait");
    FOR_EACH_CASE (n, 4, 16) {
        trial trial = draw_trial(draw_shape(100000));
        add_scale(&trial, PXW_F32);
        add_any_sort(&trial);
        trial.placing = PLACED_APART;
        trial.runner = run_behind_a_gate;
        run_trial(&trial);
    }
}
