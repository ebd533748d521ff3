/* Lines of codes that are not rows, on cards whose blocks can reach each other's shared memory. A
 * cluster takes a strip and hands each line straight to the block that sorts it, so no pixel goes
 * through scratch. */
#include "cuda/chunk_words.cuh"
#include "cuda/line_coded.cuh"
#include "cuda/sort.cuh"
#include "cuda/strip_tile.cuh"

namespace
{

constexpr int CLUSTER_LINES = 16, FIRST_ARCHITECTURE = 90;
using cluster_strip = strip<CLUSTER_LINES>;

struct cluster_job {
    sort_views views;
    bool loads_chunks, stores_chunks;
    int pitch;       /* Words from one of a block's lines to the next. */
    int first, last; /* A launch takes as many strips from the first on as from the last back. */
};

#if __CUDA_ARCH__ >= 900

DEVICE_FUNCTION void arrive_relaxed()
{
    asm volatile("barrier.cluster.arrive.relaxed;" ::: "memory");
}

/* Publishes the block's own shared memory, and from CUDA 12.8 on waits for no other stores. */
DEVICE_FUNCTION void arrive_with_shared_memory()
{
#if CUDART_VERSION >= 12080
    asm volatile("fence.release.sync_restrict::shared::cta.cluster;" ::: "memory");
    arrive_relaxed();
#else
    __cluster_barrier_arrive();
#endif
}

/* Moves a strip between the image and the blocks, which have `Each` lines along y. */
template <bool Steep, int Each>
struct strip_mover {
    using tile = strip_tile<Steep, CLUSTER_LINES>;
    const cluster_job &job;
    cluster_strip strip;

    static DEVICE_FUNCTION uint32_t *first_line()
    {
        return dynamic_shared<uint32_t>() + Each * line_radix::COUNTERS * blockDim.x;
    }

    DEVICE_FUNCTION void hand_out() const
    {
        each_tile<Steep>(job.views.lines, strip, [&](tile tile) {
            uint32_t word[CLUSTER_LINES];
            if (job.loads_chunks && has_all_columns())
                load_chunks(job.views.source, row_of(tile), word);
            else
                tile.load(job.views.source, rgb8(), 0, word);
            coded_sorter::encode(job.views, word);
#pragma unroll
            for (int line = 0; line < CLUSTER_LINES; line++)
                held(line, tile.position) = word[line];
        });
    }

    DEVICE_FUNCTION void take_back() const
    {
        each_tile<Steep>(job.views.lines, strip, [&](tile tile) {
            uint32_t word[CLUSTER_LINES];
#pragma unroll
            for (int line = 0; line < CLUSTER_LINES; line++)
                word[line] = held(line, tile.position);
            coded_sorter::decode(job.views, word);
            if (job.stores_chunks && has_all_columns())
                store_chunks(job.views.destination, row_of(tile), word);
            else
                tile.store(job.views.destination, rgb8(), 0, word);
        });
    }

    DEVICE_FUNCTION uint32_t &held(int line, int position) const
    {
        uint32_t *here = first_line() + line % Each * job.pitch + position;
        return *static_cast<uint32_t *>(__cluster_map_shared_rank(here, line / Each));
    }

    DEVICE_FUNCTION bool has_all_columns() const
    {
        return Steep && job.views.lines.width - strip.first_line >= CLUSTER_LINES;
    }

    DEVICE_FUNCTION place row_of(const tile &tile) const
    {
        const line_set &lines = job.views.lines;
        return {strip.first_line, lines_mirror(&lines, tile.position),
                tile.position < lines.height};
    }
};

#endif

template <bool Steep, int Each>
LINE_KERNEL void sort_cluster_lines([[maybe_unused]] const __grid_constant__ cluster_job job)
{
#if __CUDA_ARCH__ >= 900
    /* No block's memory may be touched before it has started, or after it has left. */
    arrive_relaxed();
    cudaTriggerProgrammaticLaunchCompletion();
    int number = blockIdx.x / (CLUSTER_LINES / Each), count = gridDim.x / (CLUSTER_LINES / Each);
    number += number < count / 2 ? job.first : job.last + 1 - count;
    strip_mover<Steep, Each> mover = {job, {job.views.lines, number}};
    line_extent own = mover.strip.own;
    int y = Each > 1 ? threadIdx.y : 0;
    __cluster_barrier_wait();

    mover.hand_out();
    line_radix sorter(own.length,
                      dynamic_shared<uint32_t>() + y * line_radix::COUNTERS * blockDim.x,
                      mover.first_line() + y * job.pitch + own.first - mover.strip.all.first);
    __syncwarp();
    sorter.clear_counters();
    __cluster_barrier_arrive();
    __cluster_barrier_wait();

    coded_sorter::order(sorter, own.length);
    arrive_with_shared_memory();
    __cluster_barrier_wait();

    mover.take_back();
    arrive_relaxed();
    __cluster_barrier_wait();
    /* What follows on the stream waits for this launch alone, so it must outlast the one before. */
    if (blockIdx.x == gridDim.x - 1)
        cudaGridDependencySynchronize();
#endif
}

/* A multiprocessor holds only eight blocks of clusters, so small blocks take two lines. */
constexpr int SMALL_BLOCK = 2 * WARP;

struct cluster_plan {
    void (*kernel)(cluster_job);
    launch_shape shape;
    int pitch;
};

/* For strips of at most `reach` positions. */
cluster_plan plan_clusters(const line_set &lines, int strips, int threads, int32_t reach)
{
    void (*const kernels[2][2])(cluster_job) = {
        {sort_cluster_lines<false, 1>, sort_cluster_lines<false, 2>},
        {sort_cluster_lines<true, 1>, sort_cluster_lines<true, 2>}};
    int each = threads <= SMALL_BLOCK ? 2 : 1;
    /* A thread's share may run on past the last position, and so may a tile. */
    int pitch = reach + line_radix::MOST_ITEMS;
    launch_shape shape = {dim3(strips * (CLUSTER_LINES / each)), dim3(threads, each),
                          size_t(WORD) * each * (line_radix::COUNTERS * threads + pitch)};
    shape.cluster = CLUSTER_LINES / each;
    return {kernels[lines.steep][each - 1], shape, pitch};
}

/* How many strips have at most `reach` positions, in each of the two corners of slanted lines. */
int strips_within(const line_set &lines, int32_t reach)
{
    int64_t lines_in_corner = int64_t(reach - 1) * abs(lines.slope) / 65536;
    return int(std::min<int64_t>(lines_in_corner / CLUSTER_LINES, cluster_strip::count(lines) / 2));
}

} // namespace

bool clusters_can_sort(const card &gpu, const sort_job &job)
{
    int threads = line_radix::threads_for(longest_reach(job.lines, 1));
    cluster_plan plan =
        plan_clusters(job.lines, 1, threads, longest_reach(job.lines, CLUSTER_LINES));
    cudaFuncAttributes built;
    int largest = 0, at_once = 0;
    launch_config config(gpu, plan.shape);
    return gpu.has_clusters && sort_is_coded(job) && plan.shape.shared <= gpu.shared_limit &&
           cudaFuncGetAttributes(&built, plan.kernel) == cudaSuccess &&
           built.ptxVersion >= FIRST_ARCHITECTURE &&
           allow_shape(gpu, plan.kernel, plan.shape) == cudaSuccess &&
           cudaOccupancyMaxPotentialClusterSize(&largest, plan.kernel, &config) == cudaSuccess &&
           unsigned(largest) >= plan.shape.cluster &&
           cudaOccupancyMaxActiveClusters(&at_once, plan.kernel, &config) == cudaSuccess &&
           at_once > 0;
}

/* Shorter strips get smaller blocks, of which more run at once. So there is a launch for each size
 * of block, from the middle outwards, and each starts while the one before is ending. */
pxw_status sort_in_clusters(const card &gpu, const sort_job &job)
{
    const line_set &lines = job.lines;
    sort_views views = views_of(job);
    bool columns = lines.steep && lines.slope == 0;
    cluster_job launched = {views, columns && lies_in_chunks(views.source),
                            columns && lies_in_chunks(views.destination)};
    int count = cluster_strip::count(lines), done = 0;
    int32_t reach = longest_reach(lines, CLUSTER_LINES);
    for (int threads = line_radix::threads_for(longest_reach(lines, 1)); done < count;
         threads -= WARP) {
        int32_t shorter = (threads - WARP) * line_radix::MOST_ITEMS;
        int left = threads > SMALL_BLOCK ? strips_within(lines, shorter) : 0;
        cluster_plan plan = plan_clusters(lines, count - 2 * left - done, threads, reach);
        plan.shape.early = done > 0;
        launched.pitch = plan.pitch;
        launched.first = left;
        launched.last = count - 1 - left;
        if (plan.shape.blocks.x > 0)
            TRY(launch(gpu, plan.kernel, plan.shape, launched));
        done = count - 2 * left;
        reach = shorter;
    }
    return PXW_OK;
}
