/* What grain, protection, softness and mixing add to a threshold sort. */
#include "tools/bench/cpu/looks.h"

#include "tools/bench/common/looks.h"
#include <err.h>
#include <stdlib.h>

void race_looks(bench *bench)
{
    pxw_image mask = {.width = bench->picture.width,
                      .height = bench->picture.height,
                      .channels = 1,
                      .type = PXW_U8};
    if (pxw_image_allocate(bench->one_thread, &mask, PXW_INTERLEAVED) != PXW_OK)
        errx(EXIT_FAILURE, "%s", pxw_error(bench->one_thread));
    draw_feathered_disc(&mask);
    report_table(&bench->report, "Looks, one thread");
    look_race race;
    for (size_t i = 0; look_race_at(i, &mask, &race); i++)
        race_task(bench,
                  &(task){race.name, .step = SORT, .sort = &race.sort, .target = race.target,
                          .aim = race.aim},
                  &(task){race.plain_name, .step = SORT, .sort = &race.plain});
    pxw_image_free(bench->one_thread, &mask);
}
