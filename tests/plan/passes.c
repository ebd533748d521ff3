/* What the adapter makes of a chain. The views describe images that are never touched. */
#include "base/access.h"
#include "cpu/cpu.h"
#include "plan/cost.h"
#include "plan/staging.h"
#include "tests/plan/described.h"

enum {
    WIDTH = 640,
    HEIGHT = 480,
    PLANE = WIDTH * HEIGHT
};

static const pxw_image shape = {.width = WIDTH, .height = HEIGHT, .channels = 3, .type = PXW_U8};

static fault last_fault;
static backend *cpu;

static void open_cpu(void)
{
    cpu = cpu_open(&last_fault);
}

TestSuite(passes, .init = open_cpu);

static pxw_image view(int number, pxw_layout layout, pxw_type type)
{
    pxw_image typed = shape;
    typed.type = type;
    return numbered_view(number, &typed, layout);
}

static pass scale_by(double red, double others, pxw_type type)
{
    pxw_scale_params params = {
        .size = sizeof params, .gain = {red, others, others, 1}, .type = type};
    return described(&scale_step, &params, &shape);
}

static pass scale_to(pxw_type type)
{
    return scale_by(2, 2, type);
}

static pass scale_red(void)
{
    return scale_by(2, 1, PXW_U8);
}

static pass sort_with(pxw_sort_params params, pxw_type type)
{
    pxw_image input = view(0, PXW_INTERLEAVED, type);
    return described(&sort_step, &params, &input);
}

static pass sort_rows(pxw_type type)
{
    return sort_with(along_rows(), type);
}

static pass sort_channels(void)
{
    pxw_sort_params params = along_rows();
    params.each_channel = true;
    return sort_with(params, PXW_U8);
}

static schedule planned(pass *steps, int count, pxw_image source, pxw_image destination)
{
    schedule passes = {.pass = steps, .count = count};
    passes_fuse(&passes, &source, &destination);
    passes_locate(&passes, &source, &destination, PXW_LAYOUT_AUTO);
    cr_assert_eq(passes_prepare(&passes, cpu), PXW_OK);
    return passes;
}

Test(passes, two_scales_and_a_change_of_layout_are_one)
{
    pass steps[3] = {scale_to(PXW_U8), scale_to(PXW_F16)};
    schedule passes =
        planned(steps, 2, view(1, PXW_INTERLEAVED, PXW_U8), view(2, PXW_PLANAR, PXW_F16));
    cr_assert_eq(passes.count, 1);
    cr_expect_eq(steps[0].step.rules.map.count, 2);
    cr_expect_eq(pass_bytes(&steps[0]), 3 * PLANE * (1 + 2));
}

Test(passes, a_later_change_of_channels_joins_the_same_list)
{
    pxw_scale_params to_gray = {.size = sizeof to_gray, .gain = {2, 1, 1, 1}, .channels = 1};
    pass steps[3] = {scale_to(PXW_U8), described(&scale_step, &to_gray, &shape)};
    pxw_image gray = numbered_view(2, &steps[1].step.images.result, PXW_PLANAR);
    cr_assert_eq(planned(steps, 2, view(1, PXW_INTERLEAVED, PXW_U8), gray).count, 1);
    const map_list *list = &steps[0].step.rules.map;
    cr_assert_eq(list->count, 3);
    cr_expect(list->operation[0].kind == MAP_SCALE && list->operation[1].kind == MAP_MAKE_GRAY &&
              list->operation[2].kind == MAP_SCALE);
}

Test(passes, a_sort_changes_the_layout_on_its_way)
{
    pass steps[3] = {scale_by(1, 1, PXW_U8), sort_rows(PXW_U8)};
    schedule passes =
        planned(steps, 2, view(1, PXW_INTERLEAVED, PXW_U8), view(2, PXW_PLANAR, PXW_U8));
    cr_assert_eq(passes.count, 1, "a scale that changes nothing is dropped");
    cr_expect(steps[0].from == AT_SOURCE && steps[0].to == AT_DESTINATION);
}

Test(passes, a_scale_before_a_sort_needs_no_spare_image)
{
    pass steps[3] = {scale_to(PXW_U8), sort_rows(PXW_U8)};
    planned(steps, 2, view(1, PXW_INTERLEAVED, PXW_U8), view(2, PXW_PLANAR, PXW_U8));
    cr_expect(steps[0].to == AT_DESTINATION && steps[1].from == AT_DESTINATION);
}

static pxw_status takes_any_scale(backend *self, backend_job job, job_method *method)
{
    (void)self, (void)job;
    method->takes_scale = true;
    return PXW_OK;
}

Test(passes, a_sort_takes_over_a_scale_only_where_its_back_end_can)
{
    backend able = {.prepare = takes_any_scale};
    pass steps[4] = {scale_to(PXW_U8), sort_rows(PXW_U8), scale_to(PXW_U8)};
    schedule passes =
        planned(steps, 3, view(1, PXW_INTERLEAVED, PXW_U8), view(2, PXW_PLANAR, PXW_U8));
    cr_expect_not(steps[0].absorbed);
    cr_assert_eq(passes_prepare(&passes, &able), PXW_OK);
    cr_expect(steps[0].absorbed && !steps[1].absorbed && !steps[2].absorbed);
    cr_expect_eq(step_as_scale(&steps[0].step)->factor[1], 2);

    pass widening[3] = {scale_to(PXW_F16), sort_rows(PXW_F16)};
    passes = planned(widening, 2, view(1, PXW_PLANAR, PXW_U8), view(2, PXW_PLANAR, PXW_F16));
    cr_assert_eq(passes_prepare(&passes, &able), PXW_OK);
    cr_expect_not(widening[0].absorbed, "a change of type stays a pass");
}

Test(passes, channels_are_sorted_from_planes)
{
    pass steps[3] = {scale_to(PXW_U8), sort_channels()};
    planned(steps, 2, view(1, PXW_INTERLEAVED, PXW_U8), view(2, PXW_INTERLEAVED, PXW_U8));
    cr_expect_eq(steps[0].to, AT_SPARE);
    cr_expect_eq(access_layout(&steps[1].step.images.source), PXW_PLANAR);
}

Test(passes, a_mask_in_the_destination_lasts_until_it_is_read)
{
    pxw_image image = view(1, PXW_INTERLEAVED, PXW_U8);
    pass steps[3] = {scale_to(PXW_U8), sort_rows(PXW_U8)};
    steps[1].step.images.guide[1] = image;
    planned(steps, 2, image, image);
    cr_expect_eq(steps[0].to, AT_SPARE);
}

Test(passes, only_planes_in_place_are_left_alone)
{
    static const struct {
        pxw_layout layout;
        int destination, planes_moved;
    } cases[] = {{PXW_PLANAR, 1, 1}, {PXW_PLANAR, 2, 3}, {PXW_INTERLEAVED, 1, 3}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        pass steps[2] = {scale_red()};
        planned(steps, 1, view(1, cases[i].layout, PXW_U8),
                view(cases[i].destination, cases[i].layout, PXW_U8));
        cr_expect_eq(pass_bytes(steps), 2 * PLANE * cases[i].planes_moved, "case %zu", i);
    }
}

static pxw_layout preferred_for(pass step)
{
    pass steps[2] = {step};
    return cheapest_layout(&(schedule){.pass = steps, .count = 1}, &shape, cpu);
}

Test(passes, the_preferred_layout_moves_the_fewest_bytes)
{
    cr_expect_eq(preferred_for(scale_to(PXW_U8)), PXW_INTERLEAVED);
    cr_expect_eq(preferred_for(sort_rows(PXW_U8)), PXW_INTERLEAVED);
    cr_expect_eq(preferred_for(scale_red()), PXW_PLANAR);
    cr_expect_eq(preferred_for(sort_channels()), PXW_PLANAR);
}

Test(passes, a_gpu_prefers_to_sort_whole_words)
{
    pxw_image on_card = shape;
    on_card.memory = PXW_CUDA;
    pass steps[2] = {sort_rows(PXW_U8)};
    cr_expect_eq(cheapest_layout(&(schedule){.pass = steps, .count = 1}, &on_card, cpu),
                 PXW_PADDED);
}

static workload work_of(pass step)
{
    pass steps[2] = {step};
    schedule passes =
        planned(steps, 1, view(1, PXW_INTERLEAVED, PXW_U8), view(2, PXW_INTERLEAVED, PXW_U8));
    return workload_of(&passes);
}

Test(passes, more_threads_help_only_the_sorts_that_can_use_them)
{
    const cpu_rates one = {INFINITY, 2e8, 1}, four = {INFINITY, 8e8, 4};
    pass whole = described(&sort_step, NULL, &shape);
    workload rows = work_of(sort_rows(PXW_U8)), small_image = work_of(whole);
    cr_expect_float_eq(cpu_seconds(&rows, one) / cpu_seconds(&rows, four), 4, 1e-9);
    cr_expect_float_eq(cpu_seconds(&small_image, one) / cpu_seconds(&small_image, four), 1, 1e-9);
}

Test(passes, a_single_band_overlaps_with_nothing)
{
    const cpu_rates rates = {INFINITY, 1, 1};
    const gpu_rates instant = {INFINITY, INFINITY, INFINITY}, slow_link = {INFINITY, INFINITY, 1e9};
    workload work = work_of(scale_to(PXW_U8));
    cr_expect_float_eq(gpu_seconds(&work, rates, slow_link) - gpu_seconds(&work, rates, instant),
                       2 * 3 * PLANE / 1e9, 1e-9);
}

Test(passes, guides_and_the_images_of_a_batch_cost_transfers_and_launches)
{
    pxw_image mask = view(3, PXW_PLANAR, PXW_F32);
    pxw_sort_params params = along_rows();
    params.mask = &mask;
    workload alone = work_of(sort_rows(PXW_U8)), masked = work_of(sort_with(params, PXW_U8));
    cr_expect_eq(masked.up.pageable_bytes - alone.up.pageable_bytes, 3 * PLANE * sizeof(float));

    pxw_image batch = view(1, PXW_INTERLEAVED, PXW_U8);
    batch.count = 100;
    pass steps[2] = {sort_rows(PXW_U8)};
    schedule passes = planned(steps, 1, batch, batch);
    cr_expect_geq(workload_of(&passes).launches, 100 * alone.launches);
}

Test(passes, a_frame_crosses_in_three_bands)
{
    const size_t frame = (size_t)3 * 1920 * 1080;
    cr_expect_eq(staging_band_size(frame), frame / 3);
    cr_expect_eq(staging_band_size(frame / 100), SMALLEST_BAND);
    cr_expect_eq(staging_band_size(frame * 100), LARGEST_BAND);
}

Test(passes, a_band_has_whole_rows_that_fit_in_a_staging_buffer)
{
    staging half_full = {.band_size = LARGEST_BAND / 2}, full = {.band_size = LARGEST_BAND};
    cr_expect_eq(staging_band_rows(&half_full, LARGEST_BAND * 3 / 10), 2);
    cr_expect_eq(staging_band_rows(&full, LARGEST_BAND * 3 / 10), 3);
    cr_expect_eq(staging_band_rows(&half_full, LARGEST_BAND), 1);
}

Test(passes, go_in_bands_only_if_rows_are_independent)
{
    pass steps[2] = {scale_to(PXW_U8), sort_rows(PXW_U8)};
    schedule passes = {.pass = steps, .count = 2};
    cr_expect(passes_go_in_bands(&passes));
    pxw_sort_params jittered = along_rows(), columns = along_rows();
    jittered.length = 8;
    jittered.jitter = 1;
    steps[1] = sort_with(jittered, PXW_U8);
    cr_expect_not(passes_go_in_bands(&passes));
    columns.along = PXW_ALONG_COLUMNS;
    steps[1] = sort_with(columns, PXW_U8);
    cr_expect_not(passes_go_in_bands(&passes));
}
