/* Counts the samples that pass to or from a file, for a handle's progress. */
#ifndef PIXWEFT_IO_SAMPLE_COUNT_H
#define PIXWEFT_IO_SAMPLE_COUNT_H

#include "base/meter.h"
#include <pixweft/image.h>

#define SAMPLES_BETWEEN_REPORTS ((size_t)1 << 16)

typedef struct sample_count {
    meter meter;
    size_t done, total;
} sample_count;

static inline size_t samples_in_rows(const pxw_image *shape, int32_t rows)
{
    return (size_t)shape->width * (size_t)shape->channels * (size_t)rows;
}

static inline void sample_count_restart(sample_count *counted, const pxw_image *shape)
{
    meter_start_at(&counted->meter, 0);
    counted->done = 0;
    counted->total = samples_in_rows(shape, shape->height);
}

/* Fails once the callback has cancelled. NULL counts nothing. */
static inline pxw_status sample_count_add(sample_count *counted, size_t samples, fault *fault)
{
    if (!counted)
        return PXW_OK;
    bool due = counted->done % SAMPLES_BETWEEN_REPORTS + samples >= SAMPLES_BETWEEN_REPORTS;
    counted->done += samples;
    if (due)
        meter_tell(&counted->meter, (double)counted->done / (double)counted->total);
    return counted->meter.cancelled ? CANCELLED(fault) : PXW_OK;
}

#endif
