/* Statistics. Each block leaves its totals in pinned memory, where the host adds them up, so one
 * launch is all that there is to wait for. */
#include "base/float_mode.h"
#include "cuda/jobs.cuh"
#include "cuda/sort/words.cuh"

namespace
{

constexpr int MEASURE_THREADS = 512, MEASURE_BLOCKS_EACH = 1;

struct channel_totals {
    double sum = 0;
    float min = INFINITY, max = -INFINITY;
    uint32_t nans = 0, infinities = 0, first_nonfinite = UINT32_MAX;

    __host__ __device__ void add(const channel_totals &other)
    {
        sum += other.sum;
        min = fminf(min, other.min);
        max = fmaxf(max, other.max);
        nans += other.nans;
        infinities += other.infinities;
        first_nonfinite =
            other.first_nonfinite < first_nonfinite ? other.first_nonfinite : first_nonfinite;
    }

    DEVICE_FUNCTION void add_whole_warp()
    {
        for (int distance = WARP / 2; distance > 0; distance /= 2) {
            auto from = [=](auto value) { return __shfl_xor_sync(ALL_LANES, value, distance); };
            add({from(sum), from(min), from(max), from(nans), from(infinities),
                 from(first_nonfinite)});
        }
    }
};

struct measure_job {
    word_view image;
    uint32_t count;
    channel_totals *of_block; /* One for each channel. */
};

/* Pixels past the end repeat the first of the batch, and so matter only to sums and counts. */
template <int Batch>
DEVICE_FUNCTION void include(channel_totals &totals, const pixel_batch<Batch> &pixels,
                             pxw_type type, int channel, uint32_t first, int present)
{
    uint32_t whole_sum = 0, least = UINT32_MAX, most = 0;
#pragma unroll
    for (int i = 0; i < Batch; i++) {
        uint32_t bits = pixels.sample(i, {type, 4}, channel);
        float value = sample_widen(bits, type);
        if (!type_is_float(type)) {
            whole_sum += i < present ? bits : 0;
            least = min(least, bits);
            most = max(most, bits);
        } else if (i < present && isfinite(value)) {
            totals.add({value, value, value});
        } else if (i < present) {
            totals.add({0, INFINITY, -INFINITY, isnan(value), !isnan(value), first + i * WARP});
        }
    }
    if (!type_is_float(type))
        totals.add({double(whole_sum), float(least), float(most)});
}

template <class Format>
__global__ void __launch_bounds__(MEASURE_THREADS, MEASURE_BLOCKS_EACH)
    measure(const __grid_constant__ measure_job job)
{
    const word_view &image = job.image;
    constexpr int BATCH = 24 / Format::MOST_WORDS, CHANNELS = Format::MOST_CHANNELS;
    Format format(image.format);
    int channels = format.channels;
    channel_totals own[CHANNELS];
    uint32_t first = (blockIdx.x * MEASURE_THREADS + warp_index() * WARP) * BATCH + lane_index();
#pragma unroll 1
    for (; first < job.count; first += gridDim.x * MEASURE_THREADS * BATCH) {
        int present = divide_up<uint32_t>(job.count - first, WARP);
        pixel_batch<BATCH> pixels;
        with_coordinates(image, [&](auto locate) {
            auto where = [&](int i) { return locate(first + (i < present ? i * WARP : 0), true); };
            pixels.load(image, format, where);
        });
        with_type(format.type, [&](auto type) {
#pragma unroll
            for (int c = 0; c < CHANNELS; c++)
                if (c < channels && c * type_size(type.value) < WORD * Format::MOST_WORDS)
                    include(own[c], pixels, type.value, c, first, present);
        });
    }
    channel_totals *of_warp = dynamic_shared<channel_totals>();
#pragma unroll
    for (int c = 0; c < CHANNELS; c++) {
        if (c < channels)
            own[c].add_whole_warp();
        if (lane_index() == 0)
            of_warp[4 * warp_index() + c] = own[c];
    }
    __syncthreads();
    if (int c = warp_index(); c < channels) {
        channel_totals all = lane_index() < MEASURE_THREADS / WARP ? of_warp[4 * lane_index() + c]
                                                                   : channel_totals();
        all.add_whole_warp();
        if (lane_index() == 0)
            job.of_block[blockIdx.x * channels + c] = all;
    }
}

} // namespace

pxw_status measure_pixels(const cuda_device &gpu, const backend_job &job)
{
    measure_job work = {words_of(job.source), uint32_t(view_pixels(&job.source)),
                        static_cast<channel_totals *>(gpu.results)};
    uint32_t blocks = std::min<uint32_t>({divide_up<uint32_t>(work.count, MEASURE_THREADS),
                                          uint32_t(MEASURE_BLOCKS_EACH * gpu.multiprocessors),
                                          RESULTS_SIZE / sizeof(channel_totals[4])});
    auto kernel =
        kernel_for(work.image.format, [](auto format) { return measure<decltype(format)>; });
    TRY(launch(gpu, kernel,
               {blocks, MEASURE_THREADS, sizeof(channel_totals[4][MEASURE_THREADS / WARP])}, work));
    TRY(gpu.check(cudaStreamSynchronize(gpu.work()), "measuring an image"));
    job.totals->first_nonfinite = UINT32_MAX;
    for (int c = 0; c < job.source.channels; c++) {
        channel_totals all;
        IN_DEFAULT_FLOAT_MODE(for (uint32_t block = 0; block < blocks; block++)
                                  all.add(work.of_block[block * job.source.channels + c]));
        job.totals->channel[c] = {all.sum, all.min, all.max, all.nans, all.infinities};
        job.totals->first_nonfinite = std::min(job.totals->first_nonfinite, all.first_nonfinite);
    }
    return PXW_OK;
}
