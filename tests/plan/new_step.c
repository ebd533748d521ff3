/* A step that the library does not have, and that changes the size, goes through the planner as it
 * is. The GPU is played by the CPU back end, with copies for transfers. */
#include "plan/plan.h"
#include "plan/staging.h"
#include "tests/plan/described.h"

enum {
    WIDTH = 2000,
    HEIGHT = 3000
};

static devices machine;
static int bands;
static int32_t rows_made;

static row_range twice_the_rows(const step *step, row_range band)
{
    (void)step;
    return (row_range){2 * band.first, 2 * band.count};
}

static pxw_status read_halving(fault *fault, const void *params, step *step)
{
    (void)fault, (void)params;
    step->images.result.height /= 2;
    step->source_rows = twice_the_rows;
    return PXW_OK;
}

/* Keeps the odd rows of a gray image. */
static pxw_status relay_halving(const step *step, relay *relay, const step_images *images)
{
    (void)step;
    cr_assert_eq(images->source.height, 2 * images->result.height);
    if (!relay->preparing) {
        cr_assert_eq(relay->first_row, rows_made);
        rows_made += images->result.height;
        bands++;
    }
    pxw_image odd_rows = view_rows(&images->source, 1, images->result.height);
    odd_rows.channel[0].row_stride *= 2;
    map_job copy = copy_job(&odd_rows, &images->result);
    return relay_map(relay, &copy);
}

static const step_type halving_step = {.read = read_halving, .relay = relay_halving};

static pxw_status run_on_cpu(backend *self, backend_job job, const job_method *method,
                             void *scratch)
{
    (void)self;
    return machine.cpu->run(machine.cpu, job, method, scratch);
}

static pxw_status copy_rows(gpu_backend *self, gpu_queue queue, byte_rows to, byte_rows from,
                            size_t row_bytes, size_t rows)
{
    (void)self, (void)queue;
    for (size_t y = 0; y < rows; y++)
        memcpy((char *)to.first + y * to.pitch, (char *)from.first + y * from.pitch, row_bytes);
    return PXW_OK;
}

/* All work is done when it is queued, so there is nothing to wait for. */
#define DONE_AT_ONCE(name, ...)                                                                    \
    static pxw_status name(__VA_ARGS__)                                                            \
    {                                                                                              \
        return PXW_OK;                                                                             \
    }
#define UNREAD __attribute__((unused))
DONE_AT_ONCE(follow, UNREAD gpu_backend *self, UNREAD gpu_queue queue, UNREAD gpu_queue leader)
DONE_AT_ONCE(record, UNREAD gpu_backend *self, UNREAD gpu_queue queue, UNREAD int event)
DONE_AT_ONCE(wait_for_event, UNREAD gpu_backend *self, UNREAD int event)
DONE_AT_ONCE(wait_for_queue, UNREAD gpu_backend *self, UNREAD gpu_queue queue)

static uint8_t sample_at(size_t x, size_t y)
{
    return (uint8_t)((x + 3 * y) % 101);
}

static void run_between_two_scales(pxw_device device)
{
    pxw_image shape = {.width = WIDTH, .height = HEIGHT, .channels = 1, .type = PXW_U8};
    pxw_scale_params doubling = {.size = sizeof doubling, .gain = {2}};
    pxw_scale_params widening = {.size = sizeof widening, .gain = {1}, .type = PXW_U16};
    pass steps[4] = {described(&scale_step, &doubling, &shape),
                     described(&halving_step, NULL, &shape)};
    steps[2] = described(&scale_step, &widening, &steps[1].step.images.result);
    static uint8_t source[HEIGHT][WIDTH];
    static uint16_t result[HEIGHT / 2][WIDTH];
    for (size_t y = 0; y < HEIGHT; y++)
        for (size_t x = 0; x < WIDTH; x++)
            source[y][x] = sample_at(x, y);

    machine.wanted = device;
    plan plan = {&machine,
                 {.expected_runs = 1, .resident_gpu = -1},
                 {.pass = steps, .count = 3},
                 view_dense(&shape, PXW_PLANAR, source),
                 .destination = view_dense(&steps[2].step.images.result, PXW_PLANAR, result)};
    cr_assert_eq(plan_prepare(&plan), PXW_OK, "%s", machine.fault.message);
    cr_assert_eq(plan_run(&plan, &plan.source, &plan.destination), PXW_OK);
    size_t wrong = 0;
    for (size_t y = 0; y < HEIGHT / 2; y++)
        for (size_t x = 0; x < WIDTH; x++)
            wrong += result[y][x] != 2 * 257 * sample_at(x, 2 * y + 1);
    cr_expect_eq(wrong, 0);
    plan_release(&plan, NULL);
}

Test(new_step, runs_on_the_cpu)
{
    cr_assert(devices_open(&machine));
    run_between_two_scales(PXW_DEVICE_CPU);
    cr_expect_eq(bands, 1);
}

Test(new_step, gets_the_rows_that_each_band_takes)
{
    cr_assert(devices_open(&machine));
    static char buffers[GPU_EVENTS * LARGEST_BAND];
    static gpu_backend gpu = {.copy = copy_rows,
                              .follow = follow,
                              .record = record,
                              .wait_for_event = wait_for_event,
                              .wait_for_queue = wait_for_queue};
    gpu.base = *machine.cpu;
    gpu.base.run = run_on_cpu;
    machine.gpu_device[0] = (gpu_device){&gpu, .staging = buffers};
    run_between_two_scales(PXW_DEVICE_CUDA);
    cr_expect_eq(bands, 3);
}
