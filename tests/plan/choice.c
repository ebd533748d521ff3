/* The choice of a device, on machines that are only described. */
#include "plan/plan.h"
#include "tests/plan/described.h"

static pxw_status prepare_anything(backend *self, backend_job job, job_method *method)
{
    (void)self, (void)job;
    *method = (job_method){.cost = 1, .threads = 1000, .launches = 2};
    return PXW_OK;
}

static const cpu_rates laptop = {.bytes = 2e10, .pixels = 3e8, .threads = 4};
static backend described_cpu = {.prepare = prepare_anything};
static gpu_backend described_gpu = {
    .base.prepare = prepare_anything, .memory_rate = 1e12, .cycle_rate = 1e11};
static devices machine;
static int starts;

/* The linker sends the library's calls here. */
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
pxw_status __wrap_gpu_open(fault *fault, int index, void *const *stream, gpu_backend **gpu);
pxw_status __wrap_gpu_open(fault *fault, int index, void *const *stream, gpu_backend **gpu)
{
    (void)stream;
    starts++;
    *gpu = index == 0 ? &described_gpu : NULL;
    return *gpu ? PXW_OK : FAIL(fault, PXW_ERROR_NO_GPU, "no such card");
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

static void describe_machine(void)
{
    machine.cpu = &described_cpu;
    machine.cpu_rates = laptop;
    machine.gpu_device[0].link_rate = 2.5e10;
}

TestSuite(choice, .init = describe_machine);

/* For a frame that is copied, or has its rows sorted up to three times. */
static choice choose(int sorts, int64_t runs, int resident_gpu)
{
    pxw_image shape = {.width = 3840, .height = 2160, .channels = 3, .type = PXW_U8};
    pxw_image frame = numbered_view(1, &shape, PXW_INTERLEAVED),
              result = numbered_view(2, &shape, PXW_INTERLEAVED);
    pxw_sort_params rows = along_rows();
    pass steps[4];
    schedule passes = {.pass = steps};
    while (passes.count < sorts)
        steps[passes.count++] = described(&sort_step, &rows, &frame);
    passes_fuse(&passes, &frame, &result);
    passes_locate(&passes, &frame, &result, PXW_LAYOUT_AUTO);
    choice chosen;
    gpu_device *device;
    if (resident_gpu >= 0)
        cr_assert_eq(devices_gpu(&machine, "frame", resident_gpu, &device), PXW_OK);
    cr_assert_eq(choose_device(&machine, machine.wanted, &passes, runs, resident_gpu, &chosen),
                 PXW_OK);
    return chosen;
}

Test(choice, one_picture_does_not_wait_for_cuda)
{
    cr_expect_null(choose(0, 1, -1).device);
    cr_expect_null(choose(3, 1, -1).device);
    cr_expect_eq(starts, 0);
}

Test(choice, a_long_batch_moves_only_if_its_work_is_heavy)
{
    cr_expect_null(choose(0, 10000, -1).device);
    cr_expect_eq(starts, 0);
    cr_expect_not_null(choose(1, 10000, -1).device);
    cr_expect_not_null(choose(1, 1, -1).device, "the start-up has been paid for");
    cr_expect_eq(starts, 1);
}

Test(choice, data_on_a_card_stays_there)
{
    choice chosen = choose(0, 1, 0);
    cr_expect_eq(chosen.device, &machine.gpu_device[0]);
    cr_expect_not(choice_fall_back(&machine, &chosen, PXW_ERROR_MEMORY));
}

Test(choice, follows_the_machine)
{
    cr_assert_not_null(choose(1, 10000, -1).device);
    machine.cpu_rates.pixels = 100 * laptop.pixels;
    cr_expect_null(choose(1, 10000, -1).device);
    machine.cpu_rates = laptop;
    machine.gpu_device[0].link_rate = 2.5e8;
    cr_expect_null(choose(1, 10000, -1).device);
}

Test(choice, a_missing_gpu_is_asked_for_once_and_is_no_error)
{
    machine.wanted_gpu = 1;
    cr_expect_str_eq(choose(1, 10000, -1).reason, "no such card");
    cr_expect_null(choose(1, 10000, -1).device);
    cr_expect_eq(starts, 1);
    cr_expect_str_empty(machine.fault.message);
}

Test(choice, only_auto_falls_back_and_only_for_memory)
{
    choice chosen = choose(1, 10000, -1);
    cr_expect_not(choice_fall_back(&machine, &chosen, PXW_ERROR_CUDA));
    cr_expect(choice_fall_back(&machine, &chosen, PXW_ERROR_MEMORY));
    cr_expect_null(chosen.device);

    machine.wanted = PXW_DEVICE_CUDA;
    chosen = choose(0, 1, -1);
    cr_expect_not(choice_fall_back(&machine, &chosen, PXW_ERROR_MEMORY));
    cr_expect_not_null(chosen.device);
}

static bool reaches_everything(gpu_backend *gpu, const void *pinned)
{
    (void)gpu;
    (void)pinned;
    return true;
}

static bool kernel_crosses_link(int32_t side, pxw_layout layout, double duplex_share)
{
    gpu_backend gpu = {.reaches = reaches_everything};
    gpu_device device = {.gpu = &gpu, .link_rate = 5e10, .duplex_rate = 5e10 * duplex_share};
    pass scale;
    plan plan = {.schedule = {.pass = &scale, .count = 1}, .choice.device = &device};
    pxw_image shape = {
        .width = side, .height = side, .channels = 3, .type = PXW_U8, .memory = PXW_PINNED};
    pxw_image image = view_dense(&shape, layout, NULL);
    step_make_copy(&scale.step, &image, &image);
    return plan_works_over_link(&plan, &image, &image);
}

Test(choice, copy_engines_take_long_pinned_runs_if_they_work_well_together)
{
    cr_expect_not(kernel_crosses_link(4000, PXW_INTERLEAVED, 0.9));
    cr_expect(kernel_crosses_link(4000, PXW_INTERLEAVED, 0.6));
    cr_expect(kernel_crosses_link(1000, PXW_INTERLEAVED, 0.9));
    cr_expect(kernel_crosses_link(4000, PXW_PLANAR, 0.9));
}
