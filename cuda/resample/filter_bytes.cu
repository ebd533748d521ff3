/* Resizes bytes on the tensor cores. A pass is the product of a band matrix of weights and the
 * image. Each weight of 22 bits is three signed bytes, so three products of integers give the exact
 * sum.
 *
 * A warp goes down a strip by itself, and makes it in squares of 16 x 16 pixels:
 *
 *     along x   weights (16 x 32 taps) times the source (32 taps x 8 rows)
 *     along y   weights (16 x 32 rows) times those results, which each lane keeps in a ring
 *
 * Lane 4 g + t ends with pixels 4 t to 4 t + 3 of the rows g and g + 8. weights.cu puts the weights
 * in the order that this takes. */
#include "cuda/resample/staged_bytes.cuh"

namespace
{

constexpr int FILTER_WARPS = TILE_COLUMNS / GROUP, HALF = GROUP / 2;

/* The blocks that share a multiprocessor, and how many times over a launch should fill the card. */
constexpr int FILTER_BLOCKS = 5, WAVES = 3;

/* The ring holds up to this many steps along y. A taller window goes through it in parts. */
constexpr int RING_STEPS = 4, RING_ROWS = RING_STEPS * STEP_TAPS;

/* sums += weights * bytes, for 16 x 32 weights and 32 x 8 bytes. */
DEVICE_FUNCTION void multiply(int (&sums)[4], uint4 weights, uint32_t early, uint32_t late)
{
#if __CUDA_ARCH__ >= 800
    asm("mma.sync.aligned.m16n8k32.row.col.s32.s8.u8.s32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, "
        "%9}, {%0, %1, %2, %3};"
        : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3])
        : "r"(weights.x), "r"(weights.y), "r"(weights.z), "r"(weights.w), "r"(early), "r"(late));
#else
    auto quarter = [&](int at, uint32_t own, uint32_t bytes) {
        asm("mma.sync.aligned.m8n8k16.row.col.s32.s8.u8.s32 {%0, %1}, {%2}, {%3}, {%0, %1};"
            : "+r"(sums[at]), "+r"(sums[at + 1])
            : "r"(own), "r"(bytes));
    };
    quarter(0, weights.x, early), quarter(2, weights.y, early);
    quarter(0, weights.z, late), quarter(2, weights.w, late);
#endif
}

/* Multiplies one or more steps of weights by what `take(step, bytes)` gives for each: two words of
 * each channel. */
template <int Channels, class Take>
DEVICE_FUNCTION void find_sums(int (&sums)[Channels][4], const step_weights *weights, int steps,
                               Take take)
{
    int parts[3][Channels][4] = {};
    const uint4 *own = &(*weights)[0][lane_index()];
    auto add_step = [&](int step) INLINED {
        uint4 part[3];
#pragma unroll
        for (int p = 0; p < 3; p++)
            part[p] = __ldg(own + p * WARP);
        own += 3 * WARP;
        uint32_t bytes[2][Channels];
        take(step, bytes);
#pragma unroll
        for (int i = 0; i < 3 * Channels; i++)
            multiply(parts[i % 3][i / 3], part[i % 3], bytes[0][i / 3], bytes[1][i / 3]);
    };
    /* The first step stands apart, so that the sums need not be cleared. */
    add_step(0);
#pragma unroll 1
    for (int step = 1; step < steps; step++)
        add_step(step);
#pragma unroll
    for (int s = 0; s < Channels; s++)
#pragma unroll
        for (int i = 0; i < 4; i++)
            sums[s][i] =
                int((uint32_t(parts[0][s][i]) * 256 + parts[1][s][i]) * 256 + parts[2][s][i]);
}

/* Four sums as the bytes of a word. Where the card can, it rounds and clamps two at once. */
DEVICE_FUNCTION uint32_t rounded(const int (&sums)[4])
{
#if __CUDA_ARCH__ >= 900
    constexpr uint32_t BOTH = 0x10001, SHIFT = WEIGHT_BITS - 16;
    auto two = [&](int i) {
        uint32_t clamped =
            __vimin_s16x2_relu(__byte_perm(sums[i], sums[i + 1], 0x7632), (255 << SHIFT) * BOTH);
        return (clamped << (8 - SHIFT)) + 128 * BOTH;
    };
    return __byte_perm(two(0), two(2), 0x7531);
#else
    auto one = [&](int i) { return (sums[i] + WEIGHT_ROUNDING) >> WEIGHT_BITS; };
    return push_bytes(push_bytes(0, one(3), one(2)), one(1), one(0));
#endif
}

/* A warp's sums for a square, in a left and a right half. */
template <int Channels>
struct square {
    int sums[2][Channels][4];

    /* Each sum goes with a word of this lane's own among `words`. */
    template <class Work>
    DEVICE_FUNCTION void each(int *words, Work work)
    {
#pragma unroll
        for (int i = 0; i < Channels * 8; i++)
            work(sums[i / 4 % 2][i / 8][i % 4], words + i * WARP + lane_index());
    }

    /* Adds to the sums of the blocks that share a tile. The last to come gets them, and true. */
    DEVICE_FUNCTION bool add_to_others(int *tile, bool has_any)
    {
        int *shared = tile + warp_index() * Channels * 8 * WARP;
        if (has_any)
            each(shared, [](int sum, int *word) { atomicAdd(word, sum); });
        __threadfence();
        __syncwarp();
        int *arrived = tile + FILTER_WARPS * Channels * 8 * WARP + warp_index();
        if (!__any_sync(ALL_LANES, lane_index() == 0 && atomicAdd(arrived, 1) == gridDim.y - 1))
            return false;
        __threadfence();
        each(shared, [](int &sum, int *word) { sum = __ldcg(word); });
        return true;
    }

    DEVICE_FUNCTION void finish(const resample_work &job, const image_work &image, int32_t x,
                                int32_t y) const
    {
        uint32_t halves[2][Channels], words[2][4] = {};
#pragma unroll
        for (int i = 0; i < 2 * Channels; i++)
            halves[i % 2][i / 2] = rounded(sums[i % 2][i / 2]);
#pragma unroll
        for (int lower = 0; lower < 2; lower++) {
            uint32_t row[Channels];
#pragma unroll
            for (int s = 0; s < Channels; s++)
                row[s] = __byte_perm(halves[0][s], halves[1][s], lower ? 0x7632 : 0x5410);
            if (Channels % 2 == 0 && image.weighs_by_alpha)
                weigh_bytes(row, job.slot_of[Channels - 1], [](uint32_t colour, uint32_t alpha) {
                    return byte_over_alpha(colour, alpha);
                });
#pragma unroll
            for (int s = 0; s < Channels; s++)
                words[lower][s] = row[s];
        }
        finish_quads(job, image, x + lane_index() % 4 * QUAD, y + lane_index() / 4, HALF, words);
    }
};

template <class Rows>
struct strip {
    static constexpr int CHANNELS = Rows::CHANNELS;
    /* A slot of the ring has two rows of two stages in each word: for each half, channel and lane.
     */
    using slot = uint16_t[2][CHANNELS][WARP][2];
    static constexpr int PARKED = sizeof(square<CHANNELS>) * WARP;

    /* A warp's stages, and then its ring. */
    static __host__ __device__ uint32_t memory_of(const resample_work &job)
    {
        return stages<Rows>::MEMORY + job.slots * uint32_t(sizeof(slot));
    }

    const resample_work &job;
    const image_work &image;
    const step_weights *across;
    const int steps_across;
    const int32_t top;
    const uint32_t memory;
    stages<Rows> source;
    uint32_t resized = 0; /* Rows from the top. */

    DEVICE_FUNCTION strip(const resample_work &job, const image_work &image, uint32_t column,
                          group_window columns, group_window rows)
        : job(job), image(image), across(reinterpret_cast<const step_weights *>(image.x.weights) +
                                         size_t(column) * image.x.depth),
          steps_across(divide_up<uint32_t>(columns.length, STEP_TAPS)), top(rows.first),
          memory(shared_address(dynamic_shared<char>()) + uniform(warp_index()) * memory_of(job)),
          source(job, image, memory, columns, rows)
    {
    }

    DEVICE_FUNCTION slot &slot_of(uint32_t row) const
    {
        return *reinterpret_cast<slot *>(
            shared_at(memory + stages<Rows>::MEMORY +
                      (row / SLOT_ROWS & (job.slots - 1)) * uint32_t(sizeof(slot))));
    }

    DEVICE_FUNCTION void filter_across()
    {
        uint32_t at[Rows::RUNS];
        int sums[CHANNELS][4];
        find_sums(sums, across, steps_across, [&](int step, uint32_t(&bytes)[2][CHANNELS]) INLINED {
            if (step % (STAGE_PIXELS / STEP_TAPS) == 0)
                source.take(at);
#pragma unroll
            for (int late = 0; late < 2; late++) {
                Rows::unpack(job, image, at, late * STEP_TAPS / 2, bytes[late]);
                if (CHANNELS % 2 == 0 && image.weighs_by_alpha)
                    weigh_bytes(bytes[late], job.slot_of[CHANNELS - 1],
                                [](uint32_t colour, uint32_t alpha) {
                                    return byte_times_alpha(colour, alpha);
                                });
            }
#pragma unroll
            for (int run = 0; run < Rows::RUNS; run++)
                at[run] += Rows::offset(run, STEP_TAPS);
        });
#pragma unroll
        for (int s = 0; s < CHANNELS; s++) {
            uint32_t bytes = rounded(sums[s]);
#pragma unroll
            for (int half = 0; half < 2; half++)
                slot_of(resized)[half][s][lane_index()][resized / STAGE_ROWS % 2] =
                    bytes >> 16 * half;
        }
        resized += STAGE_ROWS;
    }

    /* For rows that fit the ring, counted from the top. */
    DEVICE_FUNCTION void filter_down(square<CHANNELS> &made, const step_weights *weights,
                                     uint32_t first, uint32_t count)
    {
#pragma unroll 1
        while (resized < first + count)
            filter_across();
#pragma unroll
        for (int half = 0; half < 2; half++)
            find_sums(made.sums[half], weights, divide_up<uint32_t>(count, STEP_TAPS),
                      [&](int step, uint32_t(&bytes)[2][CHANNELS]) INLINED {
#pragma unroll
                          for (int i = 0; i < 2 * CHANNELS; i++)
                              bytes[i % 2][i / 2] = *reinterpret_cast<const uint32_t *>(
                                  slot_of(first + step * STEP_TAPS +
                                          i % 2 * SLOT_ROWS)[half][i / 2][lane_index()]);
                      });
    }

    /* Between the parts of a tall window, the sums wait in shared memory. Those of an empty one may
     * be anything. */
    DEVICE_FUNCTION void make(square<CHANNELS> &made, const step_weights *weights,
                              group_window rows)
    {
        int *parked = reinterpret_cast<int *>(
            dynamic_shared<char>() + FILTER_WARPS * memory_of(job) + warp_index() * PARKED);
        int done = 0;
#pragma unroll 1
        do {
            filter_down(made, weights, rows.length > 0 ? rows.first - top + done : 0,
                        min(rows.length - done, RING_ROWS));
            if (rows.length > RING_ROWS)
                made.each(parked,
                          [=](int &sum, int *word) { *word = sum += done > 0 ? *word : 0; });
            weights += RING_STEPS;
        } while ((done += RING_ROWS) < rows.length);
    }
};

/* It then needs no register in each lane. */
DEVICE_FUNCTION group_window uniform_window(group_window window)
{
    return {int32_t(uniform(window.first)), int32_t(uniform(window.length))};
}

/* Makes some squares of a column. If blocks share them, there is one, and this takes part of its
 * rows. */
template <class Rows>
DEVICE_FUNCTION void filter_strip(const resample_work &job, const image_work &image,
                                  uint32_t column, uint32_t first_group, uint32_t groups,
                                  int *shared_sums)
{
    group_window columns =
        uniform_window(reinterpret_cast<const group_window *>(image.x.heads)[column]);
    auto *windows = reinterpret_cast<const group_window *>(image.y.heads) + first_group;
    auto *down = reinterpret_cast<const step_weights *>(image.y.weights) +
                 size_t(first_group) * image.y.depth;
    /* Each lane finds a group's rows, and leaves them where the warp can look them up. */
    __shared__ group_window rows_of[FILTER_WARPS][WARP];
    group_window its =
        lane_index() < groups && columns.length > 0 ? windows[lane_index()] : group_window{};
    if (shared_sums) {
        uint32_t each = round_up<uint32_t>(divide_up<uint32_t>(its.length, gridDim.y), STEP_TAPS);
        uint32_t skipped = min(blockIdx.y * each, its.length);
        its = {int32_t(its.first + skipped), int32_t(min(its.length - skipped, each))};
        down += uniform(its.length > 0 ? skipped : 0) / STEP_TAPS;
    }
    rows_of[warp_index()][lane_index()] = its;
    __syncwarp();
    strip<Rows> own(job, image, column, columns, span_of_warp(its.first, its.length));
    int direction = image.y.map.before.direction * image.y.map.after.direction;
#pragma unroll 1
    for (uint32_t group = direction > 0 ? 0 : groups - 1; group < groups; group += direction) {
        group_window rows = uniform_window(rows_of[warp_index()][group]);
        square<Rows::CHANNELS> made;
        own.make(made, down + size_t(group) * uint32_t(image.y.depth), rows);
        if (!shared_sums || made.add_to_others(shared_sums, rows.length > 0))
            made.finish(job, image, column * GROUP, (first_group + group) * GROUP);
    }
}

/* The grid's y counts the blocks that share each tile, and then its x has room for every tile. */
template <class Rows>
__global__ void __launch_bounds__(FILTER_WARPS *WARP, Rows::CHANNELS == 4 ? 4 : FILTER_BLOCKS)
    filter_strips(const __grid_constant__ resample_work job)
{
    const image_work &image = job.own_image();
    int *shared_sums = job.shared_sums;
    if (shared_sums)
        shared_sums += (blockIdx.z * gridDim.x + blockIdx.x) * shared_sums_of_tile(Rows::CHANNELS) /
                       sizeof(int);
#pragma unroll 1
    for (uint32_t number = blockIdx.x * FILTER_WARPS + uniform(warp_index());;
         number += gridDim.x * FILTER_WARPS) {
        /* The ring cannot keep the rows that tall windows have in common. */
        uint32_t each = image.y.depth > RING_STEPS ? 1 : job.groups_down;
        uint32_t across = divide_up<uint32_t>(image.x.map.after.length, GROUP);
        uint32_t groups = divide_up<uint32_t>(image.y.map.after.length, GROUP),
                 first = number / across * each;
        if (first >= groups)
            return;
        filter_strip<Rows>(job, image, number % across, first, min(each, groups - first),
                           shared_sums);
    }
}

template <class Rows>
pxw_status launch_strips(const cuda_device &gpu, resample_work &job, const launch_extent &extent)
{
    constexpr size_t MOST_GROUPS_DOWN = 16;
    bool tall = extent.window + int64_t(SLOT_ROWS) > RING_ROWS;
    /* What the ring does not take of shared memory is cache, which the weights need. */
    for (job.slots = 2;
         job.slots * SLOT_ROWS < std::min<int64_t>(extent.window + int64_t(SLOT_ROWS), RING_ROWS);)
        job.slots *= 2;
    size_t shared = FILTER_WARPS * (strip<Rows>::memory_of(job) + (tall ? strip<Rows>::PARKED : 0));

    /* Taller strips repeat fewer rows, and shorter ones share the card out more evenly. */
    pxw_size size = job.shared_sums ? extent.largest : extent.mean;
    size_t across = divide_up<size_t>(size.width, GROUP),
           groups = divide_up<size_t>(size.height, GROUP);
    size_t squares = across * groups * extent.count,
           at_once = size_t(FILTER_BLOCKS) * FILTER_WARPS * gpu.multiprocessors;
    size_t tallest = job.shared_sums || (tall && !extent.varies)
                         ? 1
                         : std::clamp<size_t>(squares / (WAVES * at_once), 1, MOST_GROUPS_DOWN);
    size_t down = divide_up(groups, tallest);
    job.groups_down = int(divide_up(groups, down));
    size_t splits =
        job.shared_sums ? std::clamp<size_t>(at_once / squares, 1, extent.window / STEP_TAPS) : 1;
    dim3 grid(divide_up<size_t>(across * down, FILTER_WARPS), splits, extent.count);
    return launch(gpu, filter_strips<Rows>, {grid, FILTER_WARPS * WARP, shared, gpu.starts_early},
                  job);
}

} // namespace

pxw_status filter_bytes(const cuda_device &gpu, resample_work &job, const launch_extent &extent)
{
    const view_form &form = job.source;
    bool packed = form.path == ACCESS_PACKED && !job.decodes && form.channels > 2;
    bool decodes =
        job.decodes && form.path != ACCESS_STRIDED && form.channels == 3 && !extent.reads_fill;
    job.copies_rows = packed || (form.path == ACCESS_PLANES && !job.decodes);
    resampling_function *const of_planes[] = {
        launch_strips<plain_rows<1, 1>>, launch_strips<plain_rows<2, 1>>,
        launch_strips<plain_rows<3, 1>>, launch_strips<plain_rows<4, 1>>};
    auto *way =
        decodes   ? form.slots == 2 ? launch_strips<yuv_rows<true>> : launch_strips<yuv_rows<false>>
          : !packed ? of_planes[form.channels - 1]
        : form.channels == 4 ? launch_strips<plain_rows<4, 4>>
        : form.slots == 4    ? launch_strips<plain_rows<3, 4>>
                             : launch_strips<plain_rows<3, 3>>;
    return way(gpu, job, extent);
}
