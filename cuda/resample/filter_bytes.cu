/* Resizes bytes on the tensor cores. A pass is the product of a band matrix of weights and the
 * image. Each weight of 22 bits is three signed bytes, so three products of integers give the exact
 * sum.
 *
 * A warp makes a square of 16 x 16 pixels by itself, with nothing in shared memory:
 *
 *     along x   weights (16 x 32 taps) times the source (32 taps x 8 rows), straight from memory
 *     along y   weights (16 x 32 rows) times those results, whose registers are in the right lanes
 *
 * Lane 4 g + t loads pixels 8 t to 8 t + 7 of row g, and ends with pixels 4 t to 4 t + 3 of the
 * rows g and g + 8. weights.cu puts the weights in the order that this takes. */
#include "cuda/resample/finish.cuh"

namespace
{

constexpr int FILTER_WARPS = 4, MOST_SHARING = 16, LANE_TAPS = 8, TILE_ROWS = 8;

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

DEVICE_FUNCTION void load_weights(uint4 (&own)[3], const step_weights &step)
{
#pragma unroll
    for (int part = 0; part < 3; part++)
        own[part] = __ldg(&step[part][lane_index()]);
}

/* Reads whole aligned words, and so up to four bytes too many. */
template <int Words>
DEVICE_FUNCTION packet<Words> load_words(const char *first)
{
    auto *aligned = reinterpret_cast<const uint32_t *>(
        global_at(reinterpret_cast<uintptr_t>(first) & ~uintptr_t(3)));
    uint32_t loaded[Words + 1];
#pragma unroll
    for (int w = 0; w <= Words; w++)
        loaded[w] = __ldg(aligned + w);
    packet<Words> shifted;
#pragma unroll
    for (int w = 0; w < Words; w++)
        shifted.word[w] =
            __funnelshift_r(loaded[w], loaded[w + 1], 8 * reinterpret_cast<uintptr_t>(first));
    return shifted;
}

/* A lane's eight pixels, as two words for each slot. */
template <int Channels>
struct eight_pixels {
    uint32_t half[2][Channels];

    template <int Slots>
    DEVICE_FUNCTION void unpack(const char *first)
    {
        packet<2 *Slots> packed = load_words<2 * Slots>(first);
#pragma unroll
        for (int h = 0; h < 2; h++)
#pragma unroll
            for (int s = 0; s < Channels; s++)
                half[h][s] = pick_bytes(packed, [=](int i) { return (4 * h + i) * Slots + s; });
    }

    DEVICE_FUNCTION void load_planes(const resample_work &job, const image_work &image, int32_t x,
                                     int32_t y)
    {
#pragma unroll
        for (int s = 0; s < Channels; s++) {
            packet<2> own = load_words<2>(sample_address(image.source[s], job.source, x, y));
            half[0][s] = own.word[0], half[1][s] = own.word[1];
        }
    }

    DEVICE_FUNCTION void decode(const resample_work &job, const image_work &image, int32_t x,
                                int32_t y)
    {
        packet<2> luma = load_words<2>(sample_address(image.source[0], job.source, x, y));
        const char *u_at =
            sample_address(image.source[1], job.source, x >> 1, y >> job.half_height);
        const char *v_at =
            sample_address(image.source[2], job.source, x >> 1, y >> job.half_height);
        uint32_t u, v;
        if (job.source.slots == 2) {
            packet<2> both = load_words<2>(u_at < v_at ? u_at : v_at);
            u = __byte_perm(both.word[0], both.word[1], u_at < v_at ? 0x6420 : 0x7531);
            v = __byte_perm(both.word[0], both.word[1], u_at < v_at ? 0x7531 : 0x6420);
        } else {
            u = load_words<1>(u_at).word[0], v = load_words<1>(v_at).word[0];
        }
#pragma unroll
        for (int h = 0; h < 2; h++) {
            float colour[3][4], addend[3];
#pragma unroll
            for (int i = 0; i < 4; i++) {
                yuv_addends(&job.decoding, widen_part<PXW_U8>(u, 2 * h + i / 2),
                            widen_part<PXW_U8>(v, 2 * h + i / 2), addend);
                float scaled = part_times<PXW_U8>(job.decoding.luma_factor, luma.word[h], i);
#pragma unroll
                for (int c = 0; c < 3; c++)
                    colour[c][i] = scaled + addend[c];
            }
#pragma unroll
            for (int c = 0; c < Channels; c++)
                half[h][c] = narrow_word<PXW_U8>(colour[c]);
        }
    }
};

/* The first `count` of them. */
template <int Channels>
__device__ __noinline__ eight_pixels<Channels>
read_one_by_one(const resample_work &job, const image_work &image, int32_t x, int32_t y, int count)
{
    uint64_t bytes[Channels] = {};
#pragma unroll 2
    for (int i = 0; i < min(count, LANE_TAPS); i++) {
        samples pixel = read_pixel<PXW_U8>(job, image, x + i, y);
#pragma unroll
        for (int s = 0; s < Channels; s++)
            bytes[s] |= uint64_t(pixel.of[s]) << 8 * i;
    }
    eight_pixels<Channels> read;
#pragma unroll
    for (int s = 0; s < Channels; s++)
        read.half[0][s] = uint32_t(bytes[s]), read.half[1][s] = uint32_t(bytes[s] >> 32);
    return read;
}

template <int Channels, bool Decodes>
struct square {
    const resample_work &job;
    const image_work &image;
    group_window columns, rows;
    const step_weights *across, *down;
    int sums[Channels][2][4];

    DEVICE_FUNCTION bool reads_words() const
    {
        return job.source.path == ACCESS_PLANES ||
               (job.source.path == ACCESS_PACKED &&
                (job.source.slots == Channels || job.source.slots == 4));
    }

    /* Eight pixels and a word can be loaded at once if they are in the row, or if another row
     * follows it in memory. Taps that are fill have to be read one by one. */
    DEVICE_FUNCTION int quick_columns(int32_t y) const
    {
        const axis_work &x = image.x;
        uint32_t before = columns.first - x.inside_first, row = y - image.y.inside_first;
        if (!reads_words() || row >= image.y.inside_count)
            return 0;
        bool inner = row > job.half_height && row + 1 + job.half_height < image.y.inside_count &&
                     x.inside_count >= 32;
        int64_t room = int64_t(x.inside_count) - int32_t(before);
        return inner && room >= columns.length
                   ? columns.length
                   : int(min(room - 2 * LANE_TAPS + 1, int64_t(columns.length)));
    }

    DEVICE_FUNCTION eight_pixels<Channels> read(int32_t y, int at, int quick_first,
                                                int quick_end) const
    {
        eight_pixels<Channels> pixels = {};
        int32_t x = columns.first + at;
        if (at < quick_first || at >= quick_end) {
            if (at < columns.length && y < rows.first + rows.length)
                pixels = read_one_by_one<Channels>(job, image, x, y, columns.length - at);
        } else if constexpr (Decodes) {
            pixels.decode(job, image, x, y);
        } else if (job.source.path == ACCESS_PLANES) {
            pixels.load_planes(job, image, x, y);
        } else if (const char *first = sample_address(image.source[0], job.source, x, y);
                   Channels > 1 && job.source.slots == Channels) {
            pixels.template unpack<Channels>(first);
        } else {
            pixels.template unpack<4>(first);
        }
        if (Channels % 2 == 0 && image.weighs_by_alpha)
            for (auto &words : pixels.half)
                weigh_bytes(words, job.slot_of[Channels - 1], [](uint32_t colour, uint32_t alpha) {
                    return byte_times_alpha(colour, alpha);
                });
        return pixels;
    }

    /* Resizes eight rows along x, and pushes this lane's two under those in `resized`. */
    DEVICE_FUNCTION void filter_across(int first_row, uint32_t (&resized)[Channels][2][2]) const
    {
        int part_sums[Channels][3][4] = {};
        int row = first_row + lane_index() / 4;
        int32_t y = rows.first + row;
        /* A window of YUV may start a pixel before the crop, but never before the image. */
        int quick_first =
            (image.x.inside_first & (Decodes && !placement_fills(&image.x.map.before) ? ~1 : ~0)) -
            columns.first;
        int quick_end = row < rows.length ? quick_columns(y) : 0;
        const step_weights *step = across;
#pragma unroll 1
        for (int start = 0; start < columns.length; start += STEP_TAPS) {
            uint4 weights[3];
            load_weights(weights, *step++);
            eight_pixels<Channels> pixels =
                read(y, start + lane_index() % 4 * LANE_TAPS, quick_first, quick_end);
#pragma unroll
            for (int s = 0; s < Channels; s++)
#pragma unroll
                for (int part = 0; part < 3; part++)
                    multiply(part_sums[s][part], weights[part], pixels.half[0][s],
                             pixels.half[1][s]);
        }
#pragma unroll
        for (int s = 0; s < Channels; s++) {
            auto rounded = [&](int i) {
                auto &part = part_sums[s];
                return int((uint32_t(part[0][i]) * 256 + part[1][i]) * 256 + part[2][i] +
                           WEIGHT_ROUNDING) >>
                       WEIGHT_BITS;
            };
#pragma unroll
            for (int h = 0; h < 2; h++) {
                uint32_t(&words)[2] = resized[s][h];
                words[1] = __funnelshift_l(words[0], words[1], 16);
                words[0] = push_bytes(words[0], rounded(2 * h + 1), rounded(2 * h));
            }
        }
    }

    DEVICE_FUNCTION void add_step_down(int number)
    {
        uint32_t resized[Channels][2][2] = {};
        int first = number * STEP_TAPS;
#pragma unroll 1
        for (int row = (min(rows.length - first, STEP_TAPS) - 1) & -TILE_ROWS; row >= 0;
             row -= TILE_ROWS)
            filter_across(first + row, resized);
        uint4 weights[3];
        load_weights(weights, down[number]);
#pragma unroll
        for (int s = 0; s < Channels; s++) {
#pragma unroll
            for (int h = 0; h < 2; h++) {
                int high[4] = {}, middle[4] = {};
                multiply(high, weights[0], resized[s][h][0], resized[s][h][1]);
                multiply(middle, weights[1], resized[s][h][0], resized[s][h][1]);
                multiply(sums[s][h], weights[2], resized[s][h][0], resized[s][h][1]);
#pragma unroll
                for (int i = 0; i < 4; i++)
                    sums[s][h][i] += (uint32_t(high[i]) * 256 + middle[i]) * 256;
            }
        }
    }

    /* Leaves the first warp with the sums of all. */
    DEVICE_FUNCTION void add_up_warps()
    {
        int *all = dynamic_shared<int>() + lane_index(), *own = &sums[0][0][0];
        __syncthreads();
#pragma unroll
        for (int i = 0; i < Channels * 8; i++)
            all[(warp_index() * Channels * 8 + i) * WARP] = own[i];
        __syncthreads();
#pragma unroll 1
        for (int warp = 1; warp < job.sharing && warp_index() == 0; warp++)
#pragma unroll
            for (int i = 0; i < Channels * 8; i++)
                own[i] += all[(warp * Channels * 8 + i) * WARP];
    }

    DEVICE_FUNCTION void finish(int32_t x, int32_t y) const
    {
        uint32_t words[2][Channels];
#pragma unroll
        for (int s = 0; s < Channels; s++) {
            auto rounded = [&](int h, int i) {
                return (sums[s][h][i] + WEIGHT_ROUNDING) >> WEIGHT_BITS;
            };
#pragma unroll
            for (int lower = 0; lower < 2; lower++)
                words[lower][s] =
                    push_bytes(push_bytes(0, rounded(1, 2 * lower + 1), rounded(1, 2 * lower)),
                               rounded(0, 2 * lower + 1), rounded(0, 2 * lower));
        }
#pragma unroll 1
        for (int lower = 0; lower < 2; lower++) {
            quad own =
                quad_at(image, x + lane_index() % 4 * 4, y + lane_index() / 4 + lower * TILE_ROWS);
            uint32_t row[Channels];
#pragma unroll
            for (int s = 0; s < Channels; s++)
                row[s] = lower ? words[1][s] : words[0][s];
            if (Channels % 2 == 0 && image.weighs_by_alpha)
                weigh_bytes(row, job.slot_of[Channels - 1], [](uint32_t colour, uint32_t alpha) {
                    return byte_over_alpha(colour, alpha);
                });
#pragma unroll
            for (int s = 0; s < Channels; s++)
                own.word[s] = row[s];
            finish_quad(job, image, own);
        }
    }
};

template <int Channels, bool Decodes>
__global__ void __launch_bounds__(MOST_SHARING *WARP, 1)
    filter_squares(const __grid_constant__ resample_work job)
{
    const image_work &image = job.own_image();
    uint32_t across = divide_up<uint32_t>(image.x.map.after.length, GROUP);
    uint32_t count = across * divide_up<uint32_t>(image.y.map.after.length, GROUP);
    bool shares = job.sharing > 1;
    uint32_t each = shares ? 1 : FILTER_WARPS;
#pragma unroll 1
    for (uint32_t number = blockIdx.x * each + (shares ? 0 : uniform(warp_index())); number < count;
         number += gridDim.x * each) {
        uint32_t y = number / across, x = number - y * across;
        square<Channels, Decodes> own = {
            job,
            image,
            reinterpret_cast<const group_window *>(image.x.heads)[x],
            reinterpret_cast<const group_window *>(image.y.heads)[y],
            reinterpret_cast<const step_weights *>(image.x.weights) + size_t(x) * image.x.depth,
            reinterpret_cast<const step_weights *>(image.y.weights) + size_t(y) * image.y.depth};
#pragma unroll 1
        for (int step = shares ? warp_index() : 0;
             step * STEP_TAPS < own.rows.length && own.columns.length > 0; step += job.sharing)
            own.add_step_down(step);
        if (shares)
            own.add_up_warps();
        if (!shares || warp_index() == 0)
            own.finish(x * GROUP, y * GROUP);
    }
}

} // namespace

pxw_status filter_bytes(const cuda_device &gpu, resample_work &job, pxw_size size, int32_t count)
{
    int channels = job.source.channels;
    uint32_t squares =
        divide_up<uint32_t>(size.width, GROUP) * divide_up<uint32_t>(size.height, GROUP);
    /* A few squares would leave the card idle while each goes through a large part of the source.
     */
    job.sharing = int(std::clamp<size_t>(
        size_t(32) * gpu.multiprocessors / squares / count, 1,
        std::min(job.steps_down, channels == 4 ? MOST_SHARING / 2 : MOST_SHARING)));
    int warps = job.sharing > 1 ? job.sharing : FILTER_WARPS;
    launch_shape shape = {
        dim3(job.sharing > 1 ? squares : divide_up<uint32_t>(squares, warps), 1, count),
        unsigned(warps * WARP), job.sharing > 1 ? sizeof(int[8][WARP]) * channels * warps : 0,
        gpu.starts_early};
    auto kernel = channels == 1   ? filter_squares<1, false>
                  : channels == 2 ? filter_squares<2, false>
                  : channels == 4 ? filter_squares<4, false>
                  : job.decodes   ? filter_squares<3, true>
                                  : filter_squares<3, false>;
    return launch(gpu, kernel, shape, job);
}
