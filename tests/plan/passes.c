/* What the adapter makes of a chain. The views describe images that are never touched. */
#include "base/access.h"
#include "plan/cost.h"
#include "plan/staging.h"
#include <criterion/criterion.h>

enum {
    WIDTH = 640,
    HEIGHT = 480,
    PLANE = WIDTH * HEIGHT
};

static const pxw_image shape = {.width = WIDTH, .height = HEIGHT, .channels = 3, .type = PXW_U8};

/* Views with the same number are the same memory. */
static pxw_image view(int number, pxw_layout layout, pxw_type type)
{
    pxw_image typed = shape;
    typed.type = type;
    return view_dense(&typed, layout, offset_address(NULL, (ptrdiff_t)number << 28));
}

static pass scale_to(pxw_type type)
{
    return (pass){.kind = PASS_MAP, .type = type, .chain.stage_count = 1};
}

static pass scale_red(void)
{
    pass step = scale_to(PXW_U8);
    step.chain.copied[1] = step.chain.copied[2] = step.chain.copied[3] = true;
    return step;
}

static pass sort_rows(pass_kind kind, pxw_type type)
{
    pixel_format format = {type, kind == PASS_SORT ? 3 : 1};
    return (pass){.kind = kind,
                  .type = type,
                  .sort.key = key_rule_make(PXW_KEY_LUMINANCE, format, (key_order){0}),
                  .sort.lines = {.width = WIDTH, .height = HEIGHT}};
}

static schedule planned(pass *steps, int count, pxw_image source, pxw_image destination)
{
    schedule passes = {steps, count};
    passes_fuse(&passes, source.type);
    passes_place(&passes, &source, &destination, PXW_LAYOUT_AUTO);
    return passes;
}

Test(passes, two_scales_and_a_change_of_layout_are_one)
{
    pass steps[3] = {scale_to(PXW_U8), scale_to(PXW_F16)};
    schedule passes =
        planned(steps, 2, view(1, PXW_INTERLEAVED, PXW_U8), view(2, PXW_PLANAR, PXW_F16));
    cr_assert_eq(passes.count, 1);
    cr_expect_eq(steps[0].chain.stage_count, 2);
    cr_expect_eq(pass_bytes(&steps[0]), 3 * PLANE * (1 + 2));
}

Test(passes, a_sort_changes_the_layout_on_its_way)
{
    pass steps[3] = {scale_red(), sort_rows(PASS_SORT, PXW_U8)};
    steps[0].chain.copied[0] = true;
    schedule passes =
        planned(steps, 2, view(1, PXW_INTERLEAVED, PXW_U8), view(2, PXW_PLANAR, PXW_U8));
    cr_assert_eq(passes.count, 1, "a scale that changes nothing is dropped");
    cr_expect(steps[0].from == AT_SOURCE && steps[0].to == AT_DESTINATION);
}

Test(passes, a_scale_before_a_sort_needs_no_spare_image)
{
    pass steps[3] = {scale_to(PXW_U8), sort_rows(PASS_SORT, PXW_U8)};
    planned(steps, 2, view(1, PXW_INTERLEAVED, PXW_U8), view(2, PXW_PLANAR, PXW_U8));
    cr_expect(steps[0].to == AT_DESTINATION && steps[1].from == AT_DESTINATION);
}

static bool scales_bytes(const backend *self, const sort_job *job)
{
    (void)self;
    return job->source.type == PXW_U8;
}

Test(passes, a_sort_takes_over_a_scale_only_where_its_back_end_can)
{
    const backend able = {.sort_can_scale = scales_bytes}, unable = {0};
    pass steps[4] = {scale_to(PXW_U8), sort_rows(PASS_SORT, PXW_U8), scale_to(PXW_U8)};
    steps[0].chain.stage[0].factor[1] = 2;
    schedule passes =
        planned(steps, 3, view(1, PXW_INTERLEAVED, PXW_U8), view(2, PXW_PLANAR, PXW_U8));
    passes_scale_in_sorts(&passes, &unable);
    cr_assert_eq(passes.count, 3);
    passes_scale_in_sorts(&passes, &able);
    cr_assert_eq(passes.count, 2);
    cr_expect(steps[0].sort.scales && steps[0].sort.scale.factor[1] == 2);
    cr_expect(steps[0].from == AT_SOURCE && access_layout(&steps[0].input) == PXW_INTERLEAVED);
    cr_expect_eq(steps[1].kind, PASS_MAP);

    pass widening[3] = {scale_to(PXW_F16), sort_rows(PASS_SORT, PXW_F16)};
    passes = planned(widening, 2, view(1, PXW_PLANAR, PXW_U8), view(2, PXW_PLANAR, PXW_F16));
    passes_scale_in_sorts(&passes, &able);
    cr_expect_eq(passes.count, 2, "a change of type stays a pass");
}

Test(passes, channels_are_sorted_from_planes)
{
    pass steps[3] = {scale_to(PXW_U8), sort_rows(PASS_SORT_CHANNELS, PXW_U8)};
    planned(steps, 2, view(1, PXW_INTERLEAVED, PXW_U8), view(2, PXW_INTERLEAVED, PXW_U8));
    cr_expect_eq(steps[0].to, AT_SPARE);
    cr_expect_eq(access_layout(&steps[1].input), PXW_PLANAR);
}

Test(passes, a_mask_in_the_destination_lasts_until_it_is_read)
{
    pxw_image image = view(1, PXW_INTERLEAVED, PXW_U8);
    pass steps[3] = {scale_to(PXW_U8), sort_rows(PASS_SORT, PXW_U8)};
    steps[1].sort.mask = image;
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
    return cheapest_layout(&(schedule){steps, 1}, &shape);
}

Test(passes, the_preferred_layout_moves_the_fewest_bytes)
{
    cr_expect_eq(preferred_for(scale_to(PXW_U8)), PXW_INTERLEAVED);
    cr_expect_eq(preferred_for(sort_rows(PASS_SORT, PXW_U8)), PXW_INTERLEAVED);
    cr_expect_eq(preferred_for(scale_red()), PXW_PLANAR);
    cr_expect_eq(preferred_for(sort_rows(PASS_SORT_CHANNELS, PXW_U8)), PXW_PLANAR);
}

Test(passes, a_gpu_prefers_to_sort_whole_words)
{
    pxw_image on_card = shape;
    on_card.memory = PXW_CUDA;
    pass steps[2] = {sort_rows(PASS_SORT, PXW_U8)};
    cr_expect_eq(cheapest_layout(&(schedule){steps, 1}, &on_card), PXW_PADDED);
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
    pass whole = sort_rows(PASS_SORT, PXW_U8);
    whole.sort.lines.whole = true;
    workload rows = work_of(sort_rows(PASS_SORT, PXW_U8)), small_image = work_of(whole);
    cr_expect_float_eq(cpu_seconds(&rows, one) / cpu_seconds(&rows, four), 4, 1e-9);
    cr_expect_float_eq(cpu_seconds(&small_image, one) / cpu_seconds(&small_image, four), 1, 1e-9);
}

Test(passes, a_single_band_overlaps_with_nothing)
{
    const cpu_rates cpu = {INFINITY, 1, 1};
    const gpu_rates instant = {INFINITY, INFINITY, INFINITY}, slow_link = {INFINITY, INFINITY, 1e9};
    workload work = work_of(scale_to(PXW_U8));
    cr_expect_float_eq(gpu_seconds(&work, cpu, slow_link) - gpu_seconds(&work, cpu, instant),
                       2 * 3 * PLANE / 1e9, 1e-9);
}

Test(passes, a_frame_crosses_in_three_bands)
{
    const size_t frame = (size_t)3 * 1920 * 1080;
    cr_expect_eq(staging_band_size(frame), frame / 3);
    cr_expect_eq(staging_band_size(frame / 100), SMALLEST_BAND);
    cr_expect_eq(staging_band_size(frame * 100), LARGEST_BAND);
}

Test(passes, a_band_has_whole_rows_that_fit_in_a_slot)
{
    card card = {.slot_size = 1000};
    staging half_full = {.card = &card, .band_size = 500},
            full = {.card = &card, .band_size = 1000};
    cr_expect_eq(staging_band_rows(&half_full, 300), 2);
    cr_expect_eq(staging_band_rows(&full, 300), 3);
    cr_expect_eq(staging_band_rows(&half_full, 1000), 1);
}

Test(passes, go_in_bands_only_if_rows_are_independent)
{
    pass steps[2] = {scale_to(PXW_U8), sort_rows(PASS_SORT, PXW_U8)};
    schedule passes = {steps, 2};
    cr_expect(passes_keep_to_rows(&passes));
    steps[1].sort.spans.jitter = 1;
    cr_expect_not(passes_keep_to_rows(&passes));
    steps[1] = sort_rows(PASS_SORT, PXW_U8);
    steps[1].sort.lines.steep = true;
    cr_expect_not(passes_keep_to_rows(&passes));
}
