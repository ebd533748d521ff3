#include "tools/bench/cpu/sweep.h"

#include "tools/bench/common/sweep.h"

#define MOST_TIMES_PLAIN_ROWS 2.5
#define MOST_TIMES_FOR_A_CURVE 3
#define COUNTING_SHARE (1 / 3.0)

static const task rgb_rows = {"RGB u8 rows", .step = SORT, .along = PXW_ALONG_ROWS};

/* The plain rows of other formats stand beside RGB's, and so does whatever one count can sort. */
static void race_cell(bench *bench, const sweep_cell *cell, task ours, const task *plain_rows)
{
    pxw_along along = cell->params.along;
    bool bytes = ours.source->type == PXW_U8;
    bool counted = bytes && (along == PXW_ALONG_ROWS || along == PXW_ALONG_IMAGE) &&
                   (cell->params.each_channel || (cell->plain && ours.source->channels == 1));
    ours.name = cell->name;
    ours.sort = &cell->params;
    if (cell->yardstick_name) {
        task yardstick = *plain_rows;
        yardstick.name = cell->yardstick_name;
        yardstick.sort = &cell->yardstick;
        if (bytes && cell->curved && ours.source->channels == 3)
            ours.target = MOST_TIMES_FOR_A_CURVE, ours.aim = 2;
        race_task(bench, &ours, &yardstick);
        return;
    }
    ours.target = counted                            ? COUNTING_SHARE
                  : bytes && ours.source->count <= 1 ? MOST_TIMES_PLAIN_ROWS
                                                     : 0;
    race_task(bench, &ours,
              counted || (cell->plain && along == PXW_ALONG_ROWS) ? &rgb_rows : plain_rows);
}

void race_sweep(bench *bench)
{
    report_table(&bench->report, "The sweep, one thread");
    pxw_context *context = bench->one_thread;
    pxw_image mask = sweep_mask(context, &bench->picture);
    for (const sweep_format *format = sweep_formats; format < sweep_formats + SWEEP_FORMATS;
         format++) {
        pxw_image source = sweep_source(context, &bench->picture, format);
        task plain_rows = {"plain rows", .source = &source, .layout = format->layout, .step = SORT,
                           .along = PXW_ALONG_ROWS};
        sweep_cell cells[SWEEP_MOST_CELLS];
        for (int i = 0, count = sweep_cells(format, cells); i < count; i++) {
            cells[i].params.mask = cells[i].masked ? &mask : NULL;
            cells[i].params.bend = cells[i].bent ? &mask : NULL;
            sweep_match_percentiles(context, &source, &cells[i]);
            race_cell(bench, &cells[i], plain_rows, &plain_rows);
        }
        pxw_image_free(context, &source);
    }
    pxw_image_free(context, &mask);
}
