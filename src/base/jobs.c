#include "base/jobs.h"

map_job copy_job(const pxw_image *source, const pxw_image *destination)
{
    static const map_list nothing;
    return (map_job){*source, *destination, .list = &nothing};
}

void quantiles_report(const quantiles_job *job, int32_t image, float found[][QUANTILES_AT_ONCE])
{
    size_t channels = (size_t)job->source.channels;
    for (size_t c = 0; c < channels; c++)
        for (size_t q = 0; q < job->wanted; q++)
            job->values[((size_t)image * channels + c) * job->stride + q] = found[c][q];
}

void measure_report(const measure_job *job, int32_t image, const image_totals *totals)
{
    const pxw_image *size = view_size_of(&job->source, image);
    pxw_statistics *statistics = &job->statistics[image];
    *statistics = (pxw_statistics){.first_nonfinite_x = -1, .first_nonfinite_y = -1};
    for (int c = 0; c < job->source.channels; c++) {
        pxw_channel_statistics *channel = &statistics->channel[c];
        channel->nans = totals->channel[c].nans;
        channel->infinities = totals->channel[c].infinities;
        int64_t finite = (int64_t)view_pixels(size) - channel->nans - channel->infinities;
        /* Adding zero turns -0 into 0. */
        channel->min = finite ? totals->channel[c].min + 0.0 : NAN;
        channel->max = finite ? totals->channel[c].max + 0.0 : NAN;
        channel->mean = finite ? totals->channel[c].sum / (double)finite + 0.0 : NAN;
    }
    if (totals->first_nonfinite != UINT32_MAX) {
        statistics->first_nonfinite_x = (int32_t)totals->first_nonfinite % size->width;
        statistics->first_nonfinite_y = (int32_t)totals->first_nonfinite / size->width;
    }
}
