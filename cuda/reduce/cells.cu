/* Averages square cells. A block takes a group of cells that lie side by side: as many as it has
 * threads for their columns, or one that is wider than that. A thread adds up a column, and then a
 * thread for each cell adds up the columns. */
#include "cuda/jobs.cuh"
#include "cuda/sort/words.cuh"

namespace
{

constexpr int CELL_THREADS = 256;

struct cells_work {
    word_view source, destination;
    uint32_t width, height, cell;
    uint32_t group_width, groups_across;
    bool spread;
};

struct cells_memory {
    double columns[4][CELL_THREADS];
    uint32_t means[4][CELL_THREADS / 2]; /* As the words of pixels. */
};

template <class Format>
DEVICE_FUNCTION void add_up_column(const cells_work &job, Format format, uint32_t x, uint32_t top,
                                   uint32_t bottom)
{
    constexpr int BATCH = Format::MOST_WORDS == 1 ? 8 : 4;
    uint32_t whole[Format::MOST_CHANNELS] = {};
    double real[Format::MOST_CHANNELS] = {};
#pragma unroll 1
    for (uint32_t y = top; y < bottom; y += BATCH) {
        /* Those past the bottom are loaded as zeros. */
        pixel_batch<BATCH> pixels;
        pixels.load(job.source, format, [&](int i) {
            return coordinate{int32_t(x), int32_t(y + i), y + i < bottom};
        });
#pragma unroll
        for (int c = 0; c < Format::MOST_CHANNELS; c++) {
#pragma unroll
            for (int i = 0; i < BATCH; i++) {
                if (type_is_float(format.type))
                    real[c] += sample_widen(pixels.sample(i, format, c), format.type);
                else
                    whole[c] += pixels.sample(i, format, c);
            }
        }
    }
#pragma unroll
    for (int c = 0; c < Format::MOST_CHANNELS; c++)
        dynamic_shared<cells_memory>()->columns[c][threadIdx.x] =
            type_is_float(format.type) ? real[c] : double(whole[c]);
}

template <class Format>
DEVICE_FUNCTION void spread_means(const cells_work &job, Format format, uint32_t left,
                                  uint32_t right, uint32_t top, uint32_t bottom)
{
#pragma unroll 1
    for (uint32_t x = left + threadIdx.x; x < right; x += CELL_THREADS) {
        [[maybe_unused]] pixel_batch<1> mean; /* CUDA 12.2 overlooks its use. */
#pragma unroll
        for (int w = 0; w < Format::MOST_WORDS; w++)
            mean.word[w][0] = dynamic_shared<cells_memory>()->means[w][(x - left) / job.cell];
#pragma unroll 1
        for (uint32_t y = top; y < bottom; y++)
            mean.store(job.destination, format, [&](int) {
                return coordinate{int32_t(x), int32_t(y), true};
            });
    }
}

template <class Format>
__global__ void __launch_bounds__(CELL_THREADS) average(const __grid_constant__ cells_work job)
{
    cells_memory &shared = *dynamic_shared<cells_memory>();
    Format format(job.source.format);
    uint32_t row = blockIdx.x / job.groups_across, top = row * job.cell;
    uint32_t left = blockIdx.x % job.groups_across * job.group_width;
    uint32_t right = min(left + job.group_width, job.width),
             bottom = min(top + job.cell, job.height);
    /* The columns of this thread's cell, if it has one. */
    uint32_t first = left + threadIdx.x * job.cell, end = min(first + job.cell, right);
    double total[Format::MOST_CHANNELS] = {};
#pragma unroll 1
    for (uint32_t start = left; start < right; start += CELL_THREADS) {
        if (start + threadIdx.x < right)
            add_up_column(job, format, start + threadIdx.x, top, bottom);
        __syncthreads();
        for (uint32_t x = max(first, start); x < min(end, start + CELL_THREADS); x++)
#pragma unroll
            for (int c = 0; c < Format::MOST_CHANNELS; c++)
                total[c] += shared.columns[c][x - start];
        __syncthreads();
    }
    if (first < right) {
        pixel_batch<1> mean;
#pragma unroll
        for (int c = 0; c < Format::MOST_CHANNELS; c++)
            if (c < format.channels)
                mean.put_sample(
                    0, format, c,
                    cell_mean(total[c], double((end - first) * (bottom - top)), format.type));
#pragma unroll
        for (int w = 0; w < Format::MOST_WORDS; w++)
            shared.means[w][threadIdx.x] = mean.word[w][0];
        mean.store(job.destination, format, [&](int) {
            return coordinate{int32_t(first / job.cell), int32_t(row), !job.spread};
        });
    }
    if (job.spread) {
        __syncthreads();
        spread_means(job, format, left, right, top, bottom);
    }
}

} // namespace

pxw_status average_cells(const cuda_device &gpu, const cells_job &job)
{
    uint32_t width = job.source.width, height = job.source.height, cell = job.cell;
    uint32_t group_width = std::max(CELL_THREADS / cell, 1U) * cell;
    return in_parts(job.source, MOST_IMAGES_A_LAUNCH, [&](int32_t first, int32_t count) {
        cells_work work = {words_of(view_images(&job.source, first, count)),
                           words_of(view_images(&job.destination, first, count)),
                           width,
                           height,
                           cell,
                           group_width,
                           divide_up(width, group_width),
                           job.spread};
        auto kernel =
            kernel_for(work.source.format, [](auto format) { return average<decltype(format)>; });
        dim3 blocks(work.groups_across * divide_up(height, cell), 1, count);
        return launch(gpu, kernel, {blocks, CELL_THREADS, sizeof(cells_memory)}, work);
    });
}
