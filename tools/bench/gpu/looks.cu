/* What grain, protection, softness and mixing add to a threshold sort. */
#include "tools/bench/common/looks.h"
#include "tools/bench/gpu/bench.cuh"

namespace
{

/* The CPU makes the result to check against, and so reads the host's copy of a mask. */
double seconds_of(const char *name, pxw_sort_params sort, const pxw_image &input,
                  const pxw_image &mask_on_gpu)
{
    auto image = [&] { return make_image(input, PXW_INTERLEAVED); };
    trial trial(name, chain().then(sort), input, image, image);
    sort.protect = sort.protect ? &mask_on_gpu : nullptr;
    auto plan = chain().then(sort).plan(bench.gpu, trial.sources[0], trial.destinations[0]);
    return trial.time("pixweft", [&](const pxw_image &source, const pxw_image &destination) {
        need(pxw_plan_run(plan.get(), &source, &destination));
    });
}

} // namespace

void bench_looks()
{
    held_image input = picture(bench.sweep_width, bench.sweep_height);
    pxw_image gray = input;
    gray.channels = 1;
    held_image mask = make_image(gray, PXW_INTERLEAVED, PXW_HOST);
    held_image mask_on_gpu = make_image(gray, PXW_INTERLEAVED);
    draw_feathered_disc(&mask);
    need(pxw_convert(bench.gpu, &mask, &mask_on_gpu));
    report_table(&bench.out, "Looks, RGB u8");
    look_race race;
    for (size_t i = 0; look_race_at(i, &mask, &race); i++) {
        if (!is_wanted(race.name))
            continue;
        report_row row = {
            race.name,
            seconds_of(race.name, race.sort, input, mask_on_gpu),
            {{race.plain_name, seconds_of(race.name, race.plain, input, mask_on_gpu)}},
            REPORT_TIME,
            race.target,
            race.aim};
        report_add(&bench.out, &row);
    }
}
