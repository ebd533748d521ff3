/* Sorts lines that fit on chip. */
#include "cuda/sort.cuh"
#include "cuda/strips.cuh"

namespace
{

/* Fewer lines would leave most of a strip's scratch empty. */
constexpr int FEWEST_LINES_ACROSS = STRIP_LINES / 2;

template <class Sorter>
__global__ void __launch_bounds__(Sorter::MOST_THREADS)
    sort_row(const __grid_constant__ sort_views job)
{
    Sorter::sort(job, {{int32_t(blockIdx.x), 0}, job.lines.width, 0, int32_t(blockIdx.x)});
}

/* A block for the job's longest line, and the kernels to run in it. */
struct block_plan {
    int threads;
    size_t shared;
    bool fits;
    void (*row_kernel)(sort_views);
    void (*strip_kernel)(strips_job);
};

int32_t longest_line(const line_set &lines)
{
    int64_t longest = lines_major_size(&lines);
    if (lines.slope != 0)
        longest =
            std::min(longest, int64_t(lines_minor_size(&lines)) * 65536 / abs(lines.slope) + 1);
    return int32_t(longest);
}

template <class Sorter>
block_plan plan_block(const card &gpu, const line_set &lines)
{
    int32_t length = longest_line(lines);
    if (length > Sorter::ITEMS * Sorter::MOST_THREADS)
        return {};
    int threads = round_up(divide_up(length, Sorter::ITEMS), WARP);
    size_t shared = Sorter::shared_size(length, threads);
    return {threads, shared, shared <= gpu.shared_limit, sort_row<Sorter>,
            sort_strip_lines<Sorter>};
}

block_plan plan_block(const card &gpu, const sort_job &job)
{
    return sort_is_coded(job) ? plan_block<coded_sorter>(gpu, job.lines)
                              : plan_block<indexed_sorter>(gpu, job.lines);
}

/* As many as run at once, and as the image has pixels for. */
int team_count(const card &gpu, const block_plan &block, const line_set &lines)
{
    int blocks = 0;
    if (allow_shared_memory(gpu, block.strip_kernel) != cudaSuccess ||
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, block.strip_kernel, block.threads,
                                                      block.shared) != cudaSuccess)
        return 0;
    return std::min(blocks * gpu.multiprocessors / STRIP_LINES,
                    1 + (lines_minor_size(&lines) - 1) / STRIP_LINES);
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
    return lines_minor_size(&job.lines) >= FEWEST_LINES_ACROSS &&
                   team_count(gpu, block, job.lines) > 0
               ? sort_way::strips
               : sort_way::global;
}

pxw_status sort_rows(const card &gpu, const sort_job &job)
{
    block_plan block = plan_block(gpu, job);
    return launch(gpu, block.row_kernel, {dim3(job.lines.height), block.threads, block.shared},
                  views_of(job));
}

pxw_status sort_strips(const card &gpu, const sort_job &job, arena *scratch)
{
    block_plan block = plan_block(gpu, job);
    int teams = team_count(gpu, block, job.lines);
    /* A cache line for each team's count. */
    uint32_t *arrivals = take<uint32_t>(scratch, teams * WARP);
    word_view rows = straight_rows(view_format(&job.source), teams * STRIP_LINES,
                                   lines_major_size(&job.lines), scratch);
    if (!scratch->memory)
        return PXW_OK;

    sort_views views = views_of(job);
    strips_job strips = {views.source, views.destination, views, arrivals,
                         1 + (lines_count(&job.lines) - 1) / STRIP_LINES};
    strips.straight.source = strips.straight.destination = rows;
    strips.straight.apart = strips.straight.crossed = false;
    TRY(gpu.check(cudaMemsetAsync(arrivals, 0, teams * WARP * WORD, gpu.work()), "clearing"));
    return launch(gpu, block.strip_kernel,
                  {dim3(STRIP_LINES, teams), block.threads, block.shared, true}, strips);
}
