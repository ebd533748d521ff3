/* Averages square cells. A block takes a group of cells that lie side by side: as many as it has
 * threads for their columns, or one that is wider than that. A thread adds up a column, and then a
 * thread for each cell adds up the columns. */
#include "cuda/jobs.cuh"
#include "cuda/sort/words.cuh"

namespace
{

constexpr int CELL_THREADS = 256;

struct word_rows {
    const char *first;
    ptrdiff_t row_stride, image_stride;
    int offset[4]; /* Of each channel in its pixel. */
};

struct cells_work {
    word_view source, destination;
    uint32_t width, height, cell;
    uint32_t group_width, groups_across;
    bool spread;
    word_rows rows; /* Only for average_bytes(). */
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

/* Interleaved bytes in rows of whole words, as most pictures are. A thread adds up the four columns
 * of a word at once, in two pairs of 16 bits. */
constexpr int WORDS_A_THREAD = 4, GROUP_BYTES = CELL_THREADS * WORDS_A_THREAD * WORD;
constexpr int LARGEST_CELL_OF_BYTES = 64;

template <class Format>
__global__ void __launch_bounds__(CELL_THREADS)
    average_bytes(const __grid_constant__ cells_work job)
{
    const word_rows &rows = job.rows;
    uint2 *sums = dynamic_shared<uint2>();
    Format format(job.source.format);
    uint32_t row = blockIdx.x / job.groups_across, top = row * job.cell;
    uint32_t left = blockIdx.x % job.groups_across * job.group_width;
    uint32_t width = min(job.group_width, job.width - left),
             height = min(job.cell, job.height - top);
    uint32_t words = width * format.channels / WORD, even[WORDS_A_THREAD] = {},
             odd[WORDS_A_THREAD] = {};
    const char *bytes = rows.first + blockIdx.z * rows.image_stride + top * rows.row_stride +
                        size_t(left) * format.channels;
#pragma unroll 2
    for (uint32_t y = 0; y < height; y++, bytes += rows.row_stride) {
#pragma unroll
        for (int i = 0; i < WORDS_A_THREAD; i++) {
            uint32_t at = i * CELL_THREADS + threadIdx.x;
            uint32_t word = at < words ? reinterpret_cast<const uint32_t *>(bytes)[at] : 0;
            even[i] += word & 0x00FF00FF;
            odd[i] += word >> 8 & 0x00FF00FF;
        }
    }
#pragma unroll
    for (int i = 0; i < WORDS_A_THREAD; i++)
        sums[i * CELL_THREADS + threadIdx.x] = {__byte_perm(even[i], odd[i], 0x5410),
                                                __byte_perm(even[i], odd[i], 0x7632)};
    __syncthreads();
    const uint16_t *columns = dynamic_shared<uint16_t>();
    for (uint32_t first = threadIdx.x * job.cell; first < width; first += CELL_THREADS * job.cell) {
        uint32_t end = min(first + job.cell, width);
        pixel_batch<1> mean;
#pragma unroll
        for (int c = 0; c < Format::MOST_CHANNELS; c++) {
            uint32_t total = 0;
            for (uint32_t x = first; c < format.channels && x < end; x++)
                total += columns[x * format.channels + rows.offset[c]];
            if (c < format.channels)
                mean.put_sample(0, format, c, cell_mean(total, (end - first) * height, PXW_U8));
        }
        mean.store(job.destination, format, [&](int) {
            return coordinate{int32_t((left + first) / job.cell), int32_t(row), true};
        });
    }
}

bool find_word_rows(const pxw_image &image, word_rows &rows)
{
    rows = {static_cast<const char *>(image.channel[0].data), image.channel[0].row_stride,
            image.image_stride};
    for (int c = 0; c < image.channels; c++)
        rows.first = std::min(rows.first, static_cast<const char *>(image.channel[c].data));
    bool fits = image.type == PXW_U8;
    for (int c = 0; c < image.channels; c++) {
        const pxw_channel &channel = image.channel[c];
        ptrdiff_t offset = static_cast<const char *>(channel.data) - rows.first;
        fits &= offset < image.channels && channel.pixel_stride == image.channels &&
                channel.row_stride == rows.row_stride;
        rows.offset[c] = int(offset);
    }
    size_t row_size = size_t(image.width) * image.channels;
    return fits &&
           (uintptr_t(rows.first) | rows.row_stride | rows.image_stride | row_size) % WORD == 0;
}

} // namespace

pxw_status average_cells(const cuda_device &gpu, const cells_job &job)
{
    uint32_t width = job.source.width, height = job.source.height, cell = job.cell;
    return in_parts(job.source, MOST_IMAGES_A_LAUNCH, [&](int32_t first, int32_t count) {
        pxw_image source = view_images(&job.source, first, count);
        word_rows rows;
        bool by_words =
            !job.spread && cell <= LARGEST_CELL_OF_BYTES && find_word_rows(source, rows);
        uint32_t group_width = by_words
                                   ? GROUP_BYTES / (WORD * cell * source.channels) * WORD * cell
                                   : std::max(CELL_THREADS / cell, 1U) * cell;
        cells_work work = {words_of(source),
                           words_of(view_images(&job.destination, first, count)),
                           width,
                           height,
                           cell,
                           group_width,
                           divide_up(width, group_width),
                           job.spread};
        dim3 blocks(work.groups_across * divide_up(height, cell), 1, count);
        if (by_words) {
            work.rows = rows;
            auto kernel = kernel_for(work.source.format,
                                     [](auto format) { return average_bytes<decltype(format)>; });
            return launch(gpu, kernel, {blocks, CELL_THREADS, GROUP_BYTES * sizeof(uint16_t)},
                          work);
        }
        auto kernel =
            kernel_for(work.source.format, [](auto format) { return average<decltype(format)>; });
        return launch(gpu, kernel, {blocks, CELL_THREADS, sizeof(cells_memory)}, work);
    });
}
