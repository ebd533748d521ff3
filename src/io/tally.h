/* Counts the samples that pass to or from a file, for a handle's progress. */
#ifndef PIXWEFT_IO_TALLY_H
#define PIXWEFT_IO_TALLY_H

#include "base/meter.h"
#include <pixweft/image.h>

#define SAMPLES_BETWEEN_REPORTS ((size_t)1 << 16)

typedef struct tally {
    meter meter;
    size_t count, total;
} tally;

static inline size_t samples_in_rows(const pxw_image *shape, int32_t rows)
{
    return (size_t)shape->width * (size_t)shape->channels * (size_t)rows;
}

static inline void tally_restart(tally *tally, const pxw_image *shape)
{
    meter_start_at(&tally->meter, 0);
    tally->count = 0;
    tally->total = samples_in_rows(shape, shape->height);
}

/* Fails once the callback has cancelled. A NULL tally counts nothing. */
static inline pxw_status tally_add(tally *tally, size_t samples, fault *fault)
{
    if (!tally)
        return PXW_OK;
    bool due = tally->count % SAMPLES_BETWEEN_REPORTS + samples >= SAMPLES_BETWEEN_REPORTS;
    tally->count += samples;
    if (due)
        meter_tell(&tally->meter, (double)tally->count / (double)tally->total);
    return tally->meter.cancelled ? CANCELLED(fault) : PXW_OK;
}

#endif
