/* Sorts columns and slanted lines of RGB or RGBA u8, by luminance or by a sample, with no scratch,
 * on GPUs whose blocks can form a cluster and reach each other's shared memory.
 *
 * A cluster takes a bundle of 16 neighbouring lines, and each line has a block as its owner
 * (a small block owns two):
 *
 *     image            hand out            sort          take back         image
 *     | tile 0 |    every warp reads    each block     every warp fetches  | tile 0 |
 *     | tile 1 | -> tiles, and sends -> sorts its   -> a tile's codes   -> | tile 1 |
 *     | ...    |    codes to owners     own line       from the owners     | ...    |
 *
 * A barrier of the whole cluster stands at each arrow. It is fast because global memory sees each
 * pixel once each way, in runs along the rows (bundle.cuh, or chunk_words.cuh for aligned columns),
 * and the transposition happens on chip.
 */
#include "cuda/sort/block_codes.cuh"
#include "cuda/sort/bundle.cuh"
#include "cuda/sort/chunk_words.cuh"
#include "cuda/sort/sort.cuh"

/* Luminance codes, or codes of a sample that go through the same passes: the key's sample in the
 * second byte, then an empty byte, and the other two samples at the ends. */
struct rgb_codes {
    using format = rgb8;

    template <int Count>
    static DEVICE_FUNCTION void encode(const sort_views &job, uint32_t (&word)[Count])
    {
        if (job.code.kind == CODE_OF_LUMINANCE)
            return luminance_codes::encode(job, word);
        int channel = key_channel(&job.key);
        uint32_t bytes = channel == 0 ? 0x2401 : channel == 1 ? 0x2410 : 0x1420;
#pragma unroll
        for (uint32_t &one : word)
            one = __byte_perm(one ^ flip(job), 0, bytes);
    }

    template <int Count>
    static DEVICE_FUNCTION void decode(const sort_views &job, uint32_t (&word)[Count])
    {
        if (job.code.kind == CODE_OF_LUMINANCE)
            return luminance_codes::decode(job, word);
        int channel = key_channel(&job.key);
        uint32_t bytes = channel == 0 ? 0x4301 : channel == 1 ? 0x4310 : 0x4130;
#pragma unroll
        for (uint32_t &one : word)
            one = __byte_perm(one ^ flip(job), 0, bytes);
    }

    static DEVICE_FUNCTION void order(const sort_views &job, block_radix &sorter, int length)
    {
        luminance_codes::order(job, sorter, length, job.code.kind != CODE_OF_LUMINANCE);
    }

    static DEVICE_FUNCTION uint32_t flip(const sort_views &job)
    {
        return job.key.order.descending ? UINT32_MAX : 0;
    }
};

namespace
{

constexpr int CLUSTER_LINES = 16, FIRST_ARCHITECTURE = 90;
using cluster_bundle = bundle<CLUSTER_LINES>;

struct cluster_job {
    sort_views views;
    bool loads_chunks, stores_chunks;
    int pitch;       /* Words from one of a block's lines to the next. */
    int first, last; /* A launch takes as many bundles from the first on as from the last back. */
};

#if __CUDA_ARCH__ >= 900

DEVICE_FUNCTION int own_line()
{
    return (blockIdx.x * blockDim.y + threadIdx.y) % CLUSTER_LINES;
}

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

/* Moves a bundle between the image and the blocks, which have `Each` lines along y. */
template <class Codes, bool Steep, int Each>
struct bundle_mover {
    using tile = bundle_tile<Steep, CLUSTER_LINES>;
    const cluster_job &job;
    cluster_bundle bundle;

    static DEVICE_FUNCTION uint32_t *first_line()
    {
        return dynamic_shared<uint32_t>() + Each * block_radix::COUNTERS * blockDim.x;
    }

    /* Shares out the tiles among all warps of the cluster. */
    template <class Work>
    DEVICE_FUNCTION void each_tile(Work work) const
    {
#pragma unroll 1
        for (int start = (warp_index() * CLUSTER_LINES + own_line()) * WARP;
             start < bundle.all.length; start += blockDim.x * CLUSTER_LINES)
            work(tile(job.views.lines, bundle, start));
    }

    /* Each way has a loop of its own, or it would pay for the other's registers. */
    template <bool InChunks>
    DEVICE_FUNCTION void hand_out() const
    {
        each_tile([&](tile tile) {
            uint32_t word[CLUSTER_LINES];
            if (InChunks) {
                load_chunks(job.views.source(), row_of(tile), word);
            } else {
                tile.template load<CLUSTER_LINES>(job.views.source(), typename Codes::format());
#pragma unroll
                for (int line = 0; line < CLUSTER_LINES; line++)
                    word[line] = tile.of_line(line);
            }
            Codes::encode(job.views, word);
#pragma unroll
            for (int line = 0; line < CLUSTER_LINES; line++)
                held(line, tile.position) = word[line];
        });
    }

    template <bool InChunks>
    DEVICE_FUNCTION void take_back() const
    {
        each_tile([&](tile tile) {
            uint32_t word[CLUSTER_LINES];
#pragma unroll
            for (int line = 0; line < CLUSTER_LINES; line++)
                word[line] = held(line, tile.position);
            Codes::decode(job.views, word);
            if (InChunks) {
                store_chunks(job.views.destination, row_of(tile), word);
            } else {
#pragma unroll
                for (int line = 0; line < CLUSTER_LINES; line++)
                    tile.of_line(line) = word[line];
                tile.template store<CLUSTER_LINES>(job.views.destination, typename Codes::format());
            }
        });
    }

    DEVICE_FUNCTION uint32_t &held(int line, int position) const
    {
        uint32_t *here = first_line() + line % Each * job.pitch + position;
        return *static_cast<uint32_t *>(__cluster_map_shared_rank(here, line / Each));
    }

    DEVICE_FUNCTION bool has_all_columns() const
    {
        return Steep && std::is_same_v<Codes, rgb_codes> &&
               job.views.lines.width - bundle.first_line >= CLUSTER_LINES;
    }

    DEVICE_FUNCTION coordinate row_of(const tile &tile) const
    {
        const line_set &lines = job.views.lines;
        return {bundle.first_line, lines_mirror(&lines, tile.position),
                tile.position < lines.height};
    }
};

#endif

/* A kernel for columns that all lie in chunks has no other way, whose registers would spill. */
template <class Codes, bool Steep, int Each, bool OnlyChunks = false>
LINE_KERNEL void sort_cluster_lines([[maybe_unused]] const __grid_constant__ cluster_job job)
{
#if __CUDA_ARCH__ >= 900
    /* No block's memory may be touched before it has started, or after it has left. */
    arrive_relaxed();
    cudaTriggerProgrammaticLaunchCompletion();
    int number = blockIdx.x / (CLUSTER_LINES / Each), launched = gridDim.x / (CLUSTER_LINES / Each);
    number += number < launched / 2 ? job.first : job.last + 1 - launched;
    bundle_mover<Codes, Steep, Each> mover = {job, {job.views.lines, number, own_line()}};
    line_extent own = mover.bundle.own;
    __cluster_barrier_wait();

    if (OnlyChunks || (job.loads_chunks && mover.has_all_columns()))
        mover.template hand_out<true>();
    else
        mover.template hand_out<false>();
    uint32_t y = Each > 1 ? uniform(threadIdx.y) : 0;
    block_radix sorter(
        own.length, dynamic_shared<uint32_t>() + y * block_radix::COUNTERS * blockDim.x,
        mover.first_line() + uniform(y * job.pitch + own.first - mover.bundle.all.first));
    /* A warp clears just the counters that were its own tile. */
    __syncwarp();
    sorter.clear_counters();
    __cluster_barrier_arrive();
    __cluster_barrier_wait();

    Codes::order(job.views, sorter, own.length);
    arrive_with_shared_memory();
    __cluster_barrier_wait();

    if (OnlyChunks || (job.stores_chunks && mover.has_all_columns()))
        mover.template take_back<true>();
    else
        mover.template take_back<false>();
    arrive_relaxed();
    __cluster_barrier_wait();
    /* What follows on the stream waits for this launch alone, so it must outlast the one before. */
    if (blockIdx.x == gridDim.x - 1 && blockIdx.z == gridDim.z - 1)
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

/* For bundles of at most `reach` positions. */
cluster_plan plan_clusters(const sort_job &job, int bundles, int threads, int32_t reach,
                           bool only_chunks = false)
{
    using rgb = rgb_codes;
    using rgba = rgba_codes;
    void (*const kernels[][2])(cluster_job) = {
        {sort_cluster_lines<rgb, false, 1>, sort_cluster_lines<rgb, false, 2>},
        {sort_cluster_lines<rgb, true, 1>, sort_cluster_lines<rgb, true, 2>},
        {sort_cluster_lines<rgb, true, 1, true>, sort_cluster_lines<rgb, true, 2, true>},
        {sort_cluster_lines<rgba, false, 1>, sort_cluster_lines<rgba, false, 2>},
        {sort_cluster_lines<rgba, true, 1>, sort_cluster_lines<rgba, true, 2>}};
    int each = threads <= SMALL_BLOCK ? 2 : 1;
    /* A thread's share may run on past the last position, and so may a tile. */
    int pitch = reach + block_radix::MOST_ITEMS;
    launch_shape shape = {dim3(bundles * (CLUSTER_LINES / each)), dim3(threads, each),
                          size_t(WORD) * each * (block_radix::COUNTERS * threads + pitch)};
    shape.cluster = CLUSTER_LINES / each;
    int kind = job.lines.steep + (job.source.channels == 4 ? 3 : only_chunks);
    return {kernels[kind][each - 1], shape, pitch};
}

/* How many bundles have at most `reach` positions, in each of the two corners of slanted lines. */
int bundles_within(const line_set &lines, int32_t reach)
{
    int64_t lines_in_corner = int64_t(reach - 1) * abs(lines.slope) / 65536;
    return int(
        std::min<int64_t>(lines_in_corner / CLUSTER_LINES, cluster_bundle::count(lines) / 2));
}

} // namespace

/* Only questions that have an answer on every GPU are asked, so any error is a real one. */
pxw_status fits_in_clusters(const cuda_device &gpu, const sort_job &job, bool *fits)
{
    const char *doing = "asking about clusters";
    int threads = block_radix::threads_for(longest_reach(job.lines, 1)), largest = 0, at_once = 0;
    cluster_plan plan = plan_clusters(job, 1, threads, longest_reach(job.lines, CLUSTER_LINES));
    launch_config config(gpu, plan.shape);
    cudaFuncAttributes built = {};
    if (gpu.has_clusters && plan.shape.shared <= gpu.shared_limit)
        TRY(gpu.check(cudaFuncGetAttributes(&built, plan.kernel), doing));
    if (built.ptxVersion >= FIRST_ARCHITECTURE) {
        TRY(gpu.check(allow_shape(gpu, plan.kernel, plan.shape), doing));
        TRY(gpu.check(cudaOccupancyMaxPotentialClusterSize(&largest, plan.kernel, &config), doing));
    }
    if (unsigned(largest) >= plan.shape.cluster)
        TRY(gpu.check(cudaOccupancyMaxActiveClusters(&at_once, plan.kernel, &config), doing));
    *fits = at_once > 0;
    return PXW_OK;
}

/* Shorter bundles get smaller blocks, of which more run at once. So there is a launch for each size
 * of block, from the middle outwards, and each starts while the one before is ending.
 * Columns are all alike, and take one launch. */
pxw_status sort_in_clusters(const cuda_device &gpu, const sort_job &job, job_scratch &scratch)
{
    if (scratch.is_measuring())
        return PXW_OK;
    const line_set &lines = job.lines;
    sort_views views = views_of(job);
    bool columns = job.source.channels == 3 && lines.steep && lines.slope == 0;
    cluster_job launched = {views, columns && lies_in_chunks(views.source()),
                            columns && lies_in_chunks(views.destination)};
    bool only_chunks =
        launched.loads_chunks && launched.stores_chunks && lines.width % CLUSTER_LINES == 0;
    int count = cluster_bundle::count(lines), done = 0;
    int32_t reach = longest_reach(lines, CLUSTER_LINES);
    for (int threads = block_radix::threads_for(longest_reach(lines, 1)); done < count;
         threads -= WARP) {
        int32_t shorter = (threads - WARP) * block_radix::MOST_ITEMS;
        int in_each_corner = threads > SMALL_BLOCK ? bundles_within(lines, shorter) : 0;
        cluster_plan plan =
            plan_clusters(job, count - 2 * in_each_corner - done, threads, reach, only_chunks);
        plan.shape.blocks.z = scratch.images;
        plan.shape.early = done > 0;
        launched.pitch = plan.pitch;
        launched.first = in_each_corner;
        launched.last = count - 1 - in_each_corner;
        if (plan.shape.blocks.x > 0)
            TRY(launch(gpu, plan.kernel, plan.shape, launched));
        done = count - 2 * in_each_corner;
        reach = shorter;
    }
    return PXW_OK;
}
