/* Lets a kernel that sorts rows on chip take a list in one launch. Each block makes itself a job in
 * shared memory, for its own image alone, and goes on as it would for a single image. */
#pragma once

#include "cuda/runtime/image_table.cuh"
#include "cuda/sort/sort.cuh"

struct listed_views : sort_views {
    static constexpr int VIEWS = SOURCE + 3;
    int8_t column[VIEWS][4]; /* Of the table, for each channel; -1 where a view is no list. */

    __host__ __device__ static word_view &numbered(sort_views &job, int number)
    {
        return number <= SOURCE       ? job.read[number]
               : number == SOURCE + 1 ? job.moved
                                      : job.destination;
    }
};

using listed_sort = with_table<listed_views>;

/* The job of a block, and its number among the blocks of its image. All its threads must ask. */
struct block_job {
    const sort_views &views;
    uint32_t block;
};

DEVICE_FUNCTION block_job own_job(const sort_views &job)
{
    return {job, blockIdx.x};
}

DEVICE_FUNCTION block_job own_job(const listed_sort &job)
{
    __shared__ uint64_t words[sizeof(sort_views) / sizeof(uint64_t)];
    static_assert(sizeof words == sizeof(sort_views) &&
                  sizeof words <= 2 * STATIC_SHARED_ALLOWANCE / 3);
    const sort_views &common = job;
    for (unsigned i = threadIdx.x; i < sizeof words / sizeof *words; i += blockDim.x)
        words[i] = reinterpret_cast<const uint64_t *>(&common)[i];
    sort_views &own = *reinterpret_cast<sort_views *>(words);
    int index = job.table.image_of(blockIdx.x);
    const table_entry &entry = job.table[index];
    __syncthreads();
    if (int number = threadIdx.x / 4, c = threadIdx.x % 4; number < job.VIEWS) {
        word_view &view = job.numbered(own, number);
        pxw_channel &channel = view.channel[c];
        if (int column = job.column[number][c]; column >= 0)
            channel = listed_channel(entry, column, channel.data);
        else
            channel.data = static_cast<char *>(channel.data) + index * view.image_stride;
    }
    if (threadIdx.x == 0)
        own.lines.width = entry.width, own.lines.height = entry.height;
    __syncthreads();
    return {own, blockIdx.x - entry.first_block};
}

/* Launches one of two forms of a kernel, whose blocks each take so many lines. */
pxw_status launch_on_lines(const cuda_device &gpu, void (*evenly_spaced)(sort_views),
                           void (*listed)(listed_sort), launch_shape shape, int lines_a_block,
                           const sort_job &job);
