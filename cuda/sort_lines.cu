/* Sorts lines that fit on chip. */
#include "cuda/line_coded.cuh"
#include "cuda/line_indexed.cuh"
#include "cuda/sort.cuh"
#include "cuda/strips.cuh"

namespace
{

template <class Sorter>
LINE_KERNEL void sort_row(const __grid_constant__ sort_views job)
{
    held_line row = {{int32_t(blockIdx.x), 0}, job.lines.width, 0, int32_t(blockIdx.x)};
    /* Alpha may wait until the pixels move. */
    for (int column = 0; column < min(3, pixel_words(Sorter::format(job))); column++)
        prefetch_word(job.source, column, row.at(0), row.length);
    Sorter::sort(job, row);
}

/* A block for the job's longest line, and the kernels to run in it. */
struct block_plan {
    int threads;
    size_t shared;
    bool fits;
    void (*row_kernel)(sort_views);
    void (*strip_kernel)(strips_job);
};

/* Wide pixels are read twice. With more threads for each line, fewer lines are in hand at a time,
 * and the second reading finds them in the cache. */
int threads_for(int32_t length, pixel_format format)
{
    constexpr int WIDE_THREADS = 192, WIDE_SHARE = 25;
    int wide = std::min(WIDE_THREADS, round_up(divide_up(length, WIDE_SHARE), WARP));
    return std::max(line_radix::threads_for(length), pixel_words(format) > 2 ? wide : 0);
}

block_plan plan_block(const card &gpu, const sort_job &job)
{
    int32_t length = longest_reach(job.lines, 1);
    if (length > line_radix::LONGEST)
        return {};
    int threads = threads_for(length, view_format(&job.source));
    size_t shared = line_radix::shared_size(length, threads);
    bool coded = sort_is_coded(job);
    return {threads, shared, shared <= gpu.shared_limit,
            coded ? sort_row<coded_sorter> : sort_row<indexed_sorter>,
            coded ? sort_strip_lines<coded_sorter> : sort_strip_lines<indexed_sorter>};
}

/* As many as run at once, and as the image has pixels for. */
int team_count(const card &gpu, const block_plan &block, const line_set &lines)
{
    int blocks = 0;
    if (allow_shape(gpu, block.strip_kernel, {1, 1, block.shared}) != cudaSuccess ||
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, block.strip_kernel, block.threads,
                                                      block.shared) != cudaSuccess)
        return 0;
    return std::min(blocks * gpu.multiprocessors / TEAM_LINES,
                    lines_minor_size(&lines) / TEAM_LINES);
}

/* A plane for each word of a pixel. */
word_view straight_rows(pixel_format format, int rows, int32_t length, arena *scratch)
{
    size_t pitch = round_up<size_t>(length, WARP) * WORD, plane = pitch * rows;
    char *planes = take<char>(scratch, plane * pixel_words(format));
    word_view view = {{}, format, WORD, WORD, uint32_t(length)};
    for (int c = 0, byte = 0; c < format.channels; c++, byte += type_size(format.type))
        view.channel[c] = {offset_address(planes, byte / WORD * plane + byte % WORD), WORD,
                           ptrdiff_t(pitch)};
    return view;
}

} // namespace

sort_way way_to_sort(const card &gpu, const sort_job &job)
{
    block_plan block = plan_block(gpu, job);
    if (job.lines.whole || !block.fits)
        return sort_way::global;
    if (lines_are_rows(&job.lines))
        return sort_way::rows;
    if (clusters_can_sort(gpu, job))
        return sort_way::clusters;
    return team_count(gpu, block, job.lines) > 0 ? sort_way::strips : sort_way::global;
}

pxw_status sort_rows(const card &gpu, const sort_job &job)
{
    block_plan block = plan_block(gpu, job);
    return launch(gpu, block.row_kernel,
                  {dim3(job.lines.height), dim3(block.threads), block.shared}, views_of(job));
}

pxw_status sort_strips(const card &gpu, const sort_job &job, arena *scratch)
{
    block_plan block = plan_block(gpu, job);
    int teams = team_count(gpu, block, job.lines);

    uint32_t *arrivals = take<uint32_t>(scratch, teams * TEAM_COUNT_WORDS);
    word_view rows = straight_rows(view_format(&job.source), teams * TEAM_LINES,
                                   longest_reach(job.lines, TEAM_LINES), scratch);
    if (!scratch->memory)
        return PXW_OK;

    sort_views views = views_of(job);
    strips_job strips = {views.source, views.destination, views, arrivals,
                         team_strip::count(job.lines)};
    strips.straight.source = strips.straight.destination = rows;
    strips.straight.apart = strips.straight.crossed = false;
    TRY(gpu.check(cudaMemsetAsync(arrivals, 0, teams * TEAM_COUNT_WORDS * WORD, gpu.work()),
                  "clearing"));
    return launch(gpu, block.strip_kernel,
                  {dim3(TEAM_LINES, teams), dim3(block.threads), block.shared, true}, strips);
}
