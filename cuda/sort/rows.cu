/* Sorts straight lines that fit on chip, a block to each. */
#include "cuda/sort/block_codes.cuh"
#include "cuda/sort/block_gather.cuh"
#include "cuda/sort/listed_rows.cuh"

namespace
{

DEVICE_FUNCTION straight_line<false> own_line(const sort_views &job, uint32_t number, int words)
{
    straight_line<false> line(job, number);
    /* Alpha may wait until the pixels move. */
    for (int word_index = 0; word_index < min(3, words); word_index++)
        line.prefetch(job.source(), word_index);
    return line;
}

template <class Codes, class Job>
LINE_KERNEL void sort_row_codes(const __grid_constant__ Job given)
{
    auto [job, block] = own_job(given);
    if (straight_line<false> line = own_line(job, block, 1); line.length > 0)
        sort_codes<Codes>(job, line);
}

template <class Job>
LINE_KERNEL void sort_row_ranks(const __grid_constant__ Job given)
{
    auto [job, block] = own_job(given);
    straight_line<false> line = own_line(job, block, pixel_words(job.source().format));
    if (line.length == 0)
        return;
    line.prefetch(job.read[job.MASK], 0);
    block_radix sorter(line.length);
    block_ranks ranks(job, line, sorter, spans_divide_lines(&job.spans));
    ranks.order(ranks.inspect(), UINT64_MAX);
    if (job.permutation.first) {
        uint32_t first = line.y * line.length, *indices = job.permutation.own() + first;
#pragma unroll 4
        for (int i = threadIdx.x; i < line.length; i += blockDim.x)
            __stcs(indices + i, first + (sorter.words[i] & INDEX_MASK));
    }
    block_gather(job, line, sorter, 0, line.length).move();
}

/* A line is read for its keys and again to be moved. With more threads for each line, fewer lines
 * are in hand at a time, and even wide pixels are still in the cache. */
launch_shape shape_for(const sort_job &job)
{
    constexpr int WIDE_THREADS = 192, WIDE_SHARE = 25;
    int32_t length = longest_reach(job.lines, 1);
    int threads = block_radix::threads_for(length);
    if (pixel_words(view_format(&job.source)) > 2)
        threads = std::max(threads,
                           std::min(WIDE_THREADS, round_up(divide_up(length, WIDE_SHARE), WARP)));
    return {{}, dim3(threads), block_radix::shared_size(length, threads)};
}

template <class Codes>
pxw_status sort_codes_with(const cuda_device &gpu, const sort_job &job)
{
    return launch_on_lines(gpu, sort_row_codes<Codes, sort_views>,
                           sort_row_codes<Codes, listed_sort>, shape_for(job), 1, job);
}

} // namespace

bool fits_in_block(const cuda_device &gpu, const sort_job &job)
{
    return longest_reach(job.lines, 1) <= block_radix::LONGEST &&
           shape_for(job).shared <= gpu.shared_limit;
}

pxw_status sort_codes_in_blocks(const cuda_device &gpu, const sort_job &job, job_scratch &scratch)
{
    if (scratch.is_measuring())
        return PXW_OK;
    return job_code(&job).kind == CODE_OF_LUMINANCE ? sort_codes_with<luminance_codes>(gpu, job)
                                                    : sort_codes_with<sample_codes>(gpu, job);
}

pxw_status sort_ranks_in_blocks(const cuda_device &gpu, const sort_job &job, job_scratch &scratch)
{
    return scratch.is_measuring()
               ? PXW_OK
               : launch_on_lines(gpu, sort_row_ranks<sort_views>, sort_row_ranks<listed_sort>,
                                 shape_for(job), 1, job);
}
