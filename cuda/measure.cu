/* Statistics. A row of blocks takes each channel. */
#include "cuda/words.cuh"

namespace
{

constexpr int MEASURE_THREADS = 256, MEASURE_BLOCKS_EACH = 4;

/* All start from zero and only grow, so the two least values are kept inverted. */
struct channel_totals {
    double sum;
    uint32_t inverted_min, max; /* As keys. */
    uint32_t nans, infinities, inverted_first_nonfinite;
};

struct measure_job {
    word_view channel[4];
    uint32_t count;
    channel_totals *totals;
};

DEVICE_FUNCTION void include(channel_totals &totals, float value, uint32_t index)
{
    if (isfinite(value)) {
        totals.sum += value;
        totals.inverted_min = max(totals.inverted_min, ~float_key(value, {}));
        totals.max = max(totals.max, float_key(value, {}));
    } else {
        totals.nans += isnan(value);
        totals.infinities += !isnan(value);
        totals.inverted_first_nonfinite = max(totals.inverted_first_nonfinite, ~index);
    }
}

__global__ void __launch_bounds__(MEASURE_THREADS) measure(const __grid_constant__ measure_job job)
{
    constexpr int BATCH = 8;
    const word_view &view = job.channel[blockIdx.y];
    channel_totals own = {};
    for (uint32_t first = blockIdx.x * MEASURE_THREADS * BATCH + threadIdx.x; first < job.count;
         first += gridDim.x * MEASURE_THREADS * BATCH) {
        auto index = [&](int i) { return first + i * MEASURE_THREADS; };
        uint32_t sample[BATCH];
        load_words(
            view, view.format, 0,
            [&](int i) { return place_in_order(view, index(i), index(i) < job.count); }, sample);
#pragma unroll
        for (int i = 0; i < BATCH; i++)
            if (index(i) < job.count)
                include(own, sample_widen(sample[i], view.format.type), index(i));
    }
    own = {warp_reduce(own.sum, add()),        warp_reduce(own.inverted_min, larger()),
           warp_reduce(own.max, larger()),     warp_reduce(own.nans, add()),
           warp_reduce(own.infinities, add()), warp_reduce(own.inverted_first_nonfinite, larger())};
    if (lane_index() > 0)
        return;
    channel_totals &all = job.totals[blockIdx.y];
    atomicAdd(&all.sum, own.sum);
    atomicMax(&all.inverted_min, own.inverted_min);
    atomicMax(&all.max, own.max);
    atomicAdd(&all.nans, own.nans);
    atomicAdd(&all.infinities, own.infinities);
    atomicMax(&all.inverted_first_nonfinite, own.inverted_first_nonfinite);
}

float value_of(uint32_t key)
{
    return float_from_bits(key >= SIGN_BIT ? key - SIGN_BIT : (SIGN_BIT - key) | SIGN_BIT);
}

pxw_status gather_totals(const card &gpu, const pxw_image &image, channel_totals *on_card,
                         channel_totals (&found)[4])
{
    const char *doing = "measuring an image";
    measure_job job = {{}, uint32_t(view_pixels(&image)), on_card};
    for (int c = 0; c < image.channels; c++)
        job.channel[c] = words_of(view_channel(&image, c));
    uint32_t blocks = std::min<uint32_t>(divide_up<uint32_t>(job.count, MEASURE_THREADS),
                                         MEASURE_BLOCKS_EACH * gpu.multiprocessors);
    TRY(gpu.check(cudaMemsetAsync(on_card, 0, sizeof found, gpu.work()), doing));
    TRY(launch(gpu, measure, {dim3(blocks, image.channels), MEASURE_THREADS}, job));
    TRY(gpu.check(cudaMemcpyAsync(found, on_card, sizeof found, cudaMemcpyDeviceToHost, gpu.work()),
                  doing));
    return gpu.check(cudaStreamSynchronize(gpu.work()), doing);
}

} // namespace

pxw_status measure_on(const card &gpu, const pxw_image *image, image_totals *totals)
{
    channel_totals found[4];
    void *on_card;
    TRY(borrow_on(gpu, sizeof found, &on_card));
    pxw_status status = gather_totals(gpu, *image, static_cast<channel_totals *>(on_card), found);
    give_back_on(gpu, on_card);
    TRY(status);
    totals->first_nonfinite = UINT32_MAX;
    for (int c = 0; c < 4; c++) {
        bool any = found[c].max != 0;
        totals->channel[c] = {found[c].sum, any ? value_of(~found[c].inverted_min) : INFINITY,
                              any ? value_of(found[c].max) : -INFINITY, found[c].nans,
                              found[c].infinities};
        totals->first_nonfinite =
            std::min(totals->first_nonfinite, ~found[c].inverted_first_nonfinite);
    }
    return PXW_OK;
}
