#include "api/check.h"
#include <fenv.h>

static void report(const image_totals *totals, const pxw_image *image, pxw_statistics *statistics)
{
    *statistics = (pxw_statistics){.first_nonfinite_x = -1, .first_nonfinite_y = -1};
    for (int c = 0; c < image->channels; c++) {
        pxw_channel_statistics *channel = &statistics->channel[c];
        channel->nans = totals->channel[c].nans;
        channel->infinities = totals->channel[c].infinities;
        int64_t finite = (int64_t)view_pixels(image) - channel->nans - channel->infinities;
        /* Adding zero turns -0 into 0. */
        channel->min = finite ? totals->channel[c].min + 0.0 : NAN;
        channel->max = finite ? totals->channel[c].max + 0.0 : NAN;
        channel->mean = finite ? totals->channel[c].sum / (double)finite + 0.0 : NAN;
    }
    if (totals->first_nonfinite != UINT32_MAX) {
        statistics->first_nonfinite_x = (int32_t)totals->first_nonfinite % image->width;
        statistics->first_nonfinite_y = (int32_t)totals->first_nonfinite / image->width;
    }
}

pxw_status pxw_measure(pxw_context *context, const pxw_image *image, pxw_statistics *statistics)
{
    if (!context)
        return PXW_ERROR_ARGUMENT;
    if (!statistics)
        return REFUSE(&context->devices.fault, "statistics is NULL");
    int resident_gpu = -1;
    TRY(check_view(context, "image", image, &resident_gpu));
    TRY(check_device(context, resident_gpu));
    if (view_count(image) != 1)
        return REFUSE(&context->devices.fault, "image must have a count of 1, not be a batch");
    backend *backend;
    image_totals totals;
    TRY(devices_backend(&context->devices, image->memory, image->gpu, &backend));
    TRY(backend->measure(backend, image, &totals));

    /* The caller may have set denormals to be read as zero. */
    fenv_t callers;
    (void)fegetenv(&callers);
    (void)fesetenv(FE_DFL_ENV);
    report(&totals, image, statistics);
    (void)fesetenv(&callers);
    return PXW_OK;
}
