#include "tools/bench/common/looks.h"

#include <math.h>
#include <stdio.h>

static const struct {
    const char *name;
    int32_t grain;
    bool percentiles, protects, soft, mixes;
} options[] = {
    {"grain 2", .grain = 2},
    {"grain 10", .grain = 10},
    {"grain 10 with percentiles", .grain = 10, .percentiles = true},
    {"protect", .grain = 1, .protects = true},
    {"protect, soft", .grain = 1, .protects = true, .soft = true},
    {"mix", .grain = 1, .mixes = true},
};

#define OPTION_COUNT (sizeof options / sizeof *options)

void draw_feathered_disc(const pxw_image *mask)
{
    uint8_t *next = mask->channel[0].data;
    for (int32_t y = 0; y < mask->height; y++) {
        for (int32_t x = 0; x < mask->width; x++) {
            double away = hypot(x - mask->width / 2.0, y - mask->height / 2.0) / mask->height;
            *next++ = (uint8_t)(255 * fmin(fmax((0.5 - away) / 0.4, 0), 1));
        }
    }
}

bool look_race_at(size_t index, const pxw_image *mask, look_race *race)
{
    pxw_sort_params *plain = &race->plain, *sort = &race->sort;
    pxw_sort_params_init(plain, sizeof *plain);
    plain->along = index / OPTION_COUNT == 1 ? PXW_ALONG_COLUMNS : PXW_ALONG_ROWS;
    if (index >= 2 * OPTION_COUNT) {
        bool flows = index > 2 * OPTION_COUNT;
        *race = (look_race){"", "rows", *plain, *plain, 0, 0};
        sort->along = flows ? PXW_ALONG_FLOW : PXW_ALONG_RAYS;
        (void)snprintf(race->name, sizeof race->name, "%s", flows ? "flow" : "rays");
        return index < 2 * OPTION_COUNT + 2;
    }
    size_t n = index % OPTION_COUNT;
    if (options[n].percentiles) {
        plain->percentiles = true;
        plain->low_percent = 25, plain->high_percent = 80;
    } else {
        plain->threshold = true;
        plain->low = 0.25, plain->high = 0.8;
    }
    *race = (look_race){"", "without", *plain, *plain, 1.5, 1.2};
    (void)snprintf(race->name, sizeof race->name, "%s, %s",
                   plain->along == PXW_ALONG_ROWS ? "rows" : "columns", options[n].name);
    sort->grain = options[n].grain;
    sort->protect = options[n].protects ? mask : NULL;
    sort->soft = options[n].soft;
    sort->mix = options[n].mixes ? 0.7 : 1;
    return true;
}
