/* Draws what a gate lets through. A thread takes a few pixels, one below the other, and keeps a bit
 * for each. */
#include "cuda/jobs.cuh"
#include "cuda/sort/words.cuh"

namespace
{

constexpr int GATE_THREADS = 256, GATE_ROWS = 8;

struct gate_work {
    word_view verdicts, masks[2], destination; /* The second mask protects. */
    softness soft;
    uint32_t width, height, cell, tiles_across;
    bool invert;
};

struct column {
    uint32_t x, top, height;

    DEVICE_FUNCTION coordinate operator()(int i) const
    {
        return {int32_t(x), int32_t(top + i), top + i < height};
    }
};

__device__ __noinline__ uint32_t level_at(const gate_work &job, int32_t x, int32_t y)
{
    return soft_level(&job.soft, soft_line_at(&job.soft, job.width, {x, y}));
}

/* A pixel that is not there is loaded as black, and so asks for no level. */
template <class Format>
DEVICE_FUNCTION uint32_t light_bits(const gate_work &job, const word_view &mask, Format format,
                                    column own)
{
    pixel_batch<GATE_ROWS> pixels;
    pixels.load(mask, format, own);
    uint32_t bits = 0;
    if (!job.soft.on) {
#pragma unroll
        for (int i = 0; i < GATE_ROWS; i++)
            bits |= uint32_t(mask_admits(pixels.at(i, format), format)) << i;
        return bits;
    }
#pragma unroll
    for (int i = 0; i < GATE_ROWS; i++) {
        uint32_t lightness = mask_lightness(pixels.at(i, format), format);
        uint32_t level = is_feathered(lightness) ? level_at(job, own(i).x, own(i).y) : 0;
        bits |= uint32_t(lightness > level) << i;
    }
    return bits;
}

DEVICE_FUNCTION uint32_t passed_bits(const gate_work &job, column own)
{
    coordinate at[GATE_ROWS];
    int32_t x = own.x / job.cell, y = own.top / job.cell;
    uint32_t within = own.top % job.cell, verdict[GATE_ROWS], bits = 0;
#pragma unroll
    for (int i = 0; i < GATE_ROWS; i++) {
        at[i] = {x, y, own(i).present};
        within = within + 1 < job.cell ? within + 1 : 0;
        y += within == 0;
    }
    load_words(
        job.verdicts, gray8(), 0, [&](int i) { return at[i]; }, verdict);
#pragma unroll
    for (int i = 0; i < GATE_ROWS; i++)
        bits |= (verdict[i] & 1) << i;
    return bits;
}

/* The usual masks are gray bytes, which need half the registers of others. */
template <bool Gray>
__global__ void __launch_bounds__(GATE_THREADS) draw(const __grid_constant__ gate_work job)
{
    column own = {blockIdx.x % job.tiles_across * GATE_THREADS + threadIdx.x,
                  blockIdx.x / job.tiles_across * GATE_ROWS, job.height};
    if (own.x >= job.width)
        return;
    uint32_t admitted = job.verdicts.format.channels > 0 ? passed_bits(job, own) : UINT32_MAX;
    uint32_t kept_out = 0;
#pragma unroll 1
    for (int which = 0; which < 2; which++) {
        const word_view &mask = job.masks[which];
        if (mask.format.channels == 0)
            continue;
        uint32_t light = 0;
        if constexpr (Gray)
            light = light_bits(job, mask, gray8(), own);
        else
            with_format(mask.format,
                        [&](auto format) INLINED { light = light_bits(job, mask, format, own); });
        admitted &= which == 0 ? light : UINT32_MAX;
        kept_out = which == 0 ? 0 : light;
    }
    uint32_t selected = gate_bits(admitted, job.invert, kept_out), byte[GATE_ROWS];
#pragma unroll
    for (int i = 0; i < GATE_ROWS; i++)
        byte[i] = -(selected >> i & 1);
    store_words(job.destination, gray8(), 0, own, byte);
}

/* Verdicts alone, on their way into rows of whole words. A thread takes four columns. */
struct spreading_work {
    const uint8_t *verdicts;
    char *destination;
    ptrdiff_t verdict_rows, verdict_images, rows, images; /* Their strides. */
    uint32_t width, height, cell, tiles_across;
    bool invert;
};

__global__ void __launch_bounds__(GATE_THREADS) spread(const __grid_constant__ spreading_work job)
{
    uint32_t left = (blockIdx.x % job.tiles_across * GATE_THREADS + threadIdx.x) * WORD;
    uint32_t top = blockIdx.x / job.tiles_across * GATE_ROWS, word[GATE_ROWS] = {}, cells[WORD];
    if (left >= job.width)
        return;
#pragma unroll
    for (int x = 0; x < WORD; x++)
        cells[x] = (left + x) / job.cell;
    const uint8_t *verdicts =
        job.verdicts + blockIdx.z * job.verdict_images + top / job.cell * job.verdict_rows;
    uint32_t within = top % job.cell;
#pragma unroll
    for (int i = 0; i < GATE_ROWS; i++) {
#pragma unroll
        for (int x = 0; x < WORD; x++)
            word[i] |= top + i < job.height ? uint32_t(verdicts[cells[x]]) << 8 * x : 0;
        within = within + 1 < job.cell ? within + 1 : 0;
        verdicts += within == 0 ? job.verdict_rows : 0;
    }
    char *first = job.destination + blockIdx.z * job.images + top * job.rows + left;
#pragma unroll
    for (int i = 0; i < GATE_ROWS; i++)
        if (top + i < job.height)
            *reinterpret_cast<uint32_t *>(first + i * job.rows) = gate_bits(word[i], job.invert, 0);
}

bool only_spreads_words(const gate_job &job)
{
    const pxw_image &to = job.destination;
    uintptr_t ends =
        uintptr_t(to.channel[0].data) | to.channel[0].row_stride | to.image_stride | to.width;
    return job.mask.channels + job.protect.channels == 0 &&
           job.verdicts.channel[0].pixel_stride == 1 && to.channel[0].pixel_stride == 1 &&
           ends % WORD == 0;
}

pxw_status spread_words(const cuda_device &gpu, const gate_job &job, int32_t first, int32_t count)
{
    pxw_image from = view_images(&job.verdicts, first, count),
              to = view_images(&job.destination, first, count);
    spreading_work work = {static_cast<const uint8_t *>(from.channel[0].data),
                           static_cast<char *>(to.channel[0].data),
                           from.channel[0].row_stride,
                           from.image_stride,
                           to.channel[0].row_stride,
                           to.image_stride,
                           uint32_t(to.width),
                           uint32_t(to.height),
                           uint32_t(job.cell),
                           divide_up<uint32_t>(to.width, GATE_THREADS * WORD),
                           job.invert};
    dim3 blocks(work.tiles_across * divide_up<uint32_t>(to.height, GATE_ROWS), 1, count);
    return launch(gpu, spread, {blocks, GATE_THREADS}, work);
}

} // namespace

pxw_status draw_gate(const cuda_device &gpu, const gate_job &job)
{
    uint32_t width = job.destination.width, height = job.destination.height;
    return in_parts(job.destination, MOST_IMAGES_A_LAUNCH, [&](int32_t first, int32_t count) {
        if (only_spreads_words(job))
            return spread_words(gpu, job, first, count);
        auto part = [&](const pxw_image &all) { return words_of(view_images(&all, first, count)); };
        gate_work work = {part(job.verdicts),
                          {part(job.mask), part(job.protect)},
                          part(job.destination),
                          job.soft,
                          width,
                          height,
                          uint32_t(job.cell),
                          divide_up<uint32_t>(width, GATE_THREADS),
                          job.invert};
        dim3 blocks(work.tiles_across * divide_up<uint32_t>(height, GATE_ROWS), 1, count);
        bool gray = pixel_size(work.masks[0].format) <= 1 && pixel_size(work.masks[1].format) <= 1;
        return launch(gpu, gray ? draw<true> : draw<false>, {blocks, GATE_THREADS}, work);
    });
}
