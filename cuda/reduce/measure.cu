/* Statistics. Each block leaves its totals in pinned memory, where the host adds them up, so one
 * launch is all that there is to wait for. */
#include "base/float_mode.h"
#include "cuda/jobs.cuh"
#include "cuda/reduce/samples.cuh"

namespace
{

constexpr int MEASURE_THREADS = 512;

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

struct measure_work {
    sample_runs image;
    channel_totals *of_block; /* One for each channel, block after block and image after image. */
};

template <pxw_type Type, int Count, class Pixel>
DEVICE_FUNCTION channel_totals totals_of(const uint32_t (&bits)[Count], Pixel pixel)
{
    using number = std::conditional_t<Type == PXW_U8 || Type == PXW_U16, uint32_t, float>;
    auto value = [&](int i) {
        return type_is_float(Type) ? number(sample_widen(bits[i], Type)) : number(bits[i]);
    };
    number least = value(0), most = least;
    std::conditional_t<std::is_integral_v<number>, uint32_t, double> sum = least;
#pragma unroll
    for (int i = 1; i < Count; i++)
        sum += value(i), least = min(least, value(i)), most = max(most, value(i));
    /* Finite floats cannot overflow a double. */
    if (!type_is_float(Type) || isfinite(double(sum)))
        return {double(sum), float(least), float(most)};
    channel_totals totals;
#pragma unroll
    for (int i = 0; i < Count; i++) {
        float one = value(i);
        totals.add(isfinite(one)
                       ? channel_totals{one, one, one}
                       : channel_totals{0, INFINITY, -INFINITY, isnan(one), !isnan(one), pixel(i)});
    }
    return totals;
}

template <pxw_type Type, class Work>
__global__ void __launch_bounds__(MEASURE_THREADS) measure(const __grid_constant__ Work job)
{
    constexpr int CHANNELS = 4;
    int channels = job.image.channels;
    channel_totals own[CHANNELS];
    each_sample<Type>(own_runs(job), [&](int channel, const auto &bits, auto pixel) INLINED {
        channel_totals found = totals_of<Type>(bits, pixel);
#pragma unroll
        for (int c = 0; c < CHANNELS; c++)
            if (c == channel)
                own[c].add(found);
    });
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
            job.of_block[(blockIdx.z * gridDim.x + blockIdx.x) * channels + c] = all;
    }
}

constexpr int MOST_BLOCKS = RESULTS_SIZE / sizeof(channel_totals[4]);

void report(const measure_job &job, int32_t image, const channel_totals *of_block, uint32_t blocks)
{
    image_totals totals = {{}, UINT32_MAX};
    for (int c = 0; c < job.source.channels; c++) {
        channel_totals all;
        for (uint32_t block = 0; block < blocks; block++)
            all.add(of_block[block * job.source.channels + c]);
        totals.channel[c] = {all.sum, all.min, all.max, all.nans, all.infinities};
        totals.first_nonfinite = std::min(totals.first_nonfinite, all.first_nonfinite);
    }
    measure_report(&job, image, &totals);
}

template <class Work>
pxw_status measure_part(const cuda_device &gpu, const measure_job &job, const Work &work,
                        int32_t first, int32_t count)
{
    uint32_t blocks = std::min<uint32_t>(
        {divide_up<uint32_t>(work.image.pieces, MEASURE_THREADS / WARP),
         uint32_t(divide_up(gpu.multiprocessors, count)), uint32_t(MOST_BLOCKS / count)});
#define KERNEL_IF(number, ...) job.source.type == number ? measure<number, Work>:
    auto kernel = SAMPLE_TYPES(KERNEL_IF, ) nullptr;
    TRY(launch(gpu, kernel,
               {dim3(blocks, 1, count), MEASURE_THREADS,
                sizeof(channel_totals[4][MEASURE_THREADS / WARP])},
               work));
    TRY(gpu.check(cudaStreamSynchronize(gpu.work()), "measuring an image"));
    IN_DEFAULT_FLOAT_MODE(for (int32_t i = 0; i < count; i++) report(
        job, first + i, work.of_block + i * blocks * job.source.channels, blocks));
    return PXW_OK;
}

} // namespace

pxw_status measure_pixels(const cuda_device &gpu, const measure_job &job)
{
    measure_work common = {{}, static_cast<channel_totals *>(gpu.results)};
    return in_parts(job.source, most_in_runs(job.source, MOST_BLOCKS),
                    [&](int32_t first, int32_t count) {
                        return with_runs(common, view_images(&job.source, first, count),
                                         job.source.channels, [&](const auto &work) {
                                             return measure_part(gpu, job, work, first, count);
                                         });
                    });
}
