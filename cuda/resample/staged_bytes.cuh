/* Brings rows of bytes into shared memory for filter_bytes.cu, just as they lie in the source, and
 * makes planes of them as they are taken out. A row is one run of bytes, or one for each plane. */
#pragma once

#include "cuda/resample/finish.cuh"

/* A warp's stage is so many rows and pixels. Four lanes bring each row, and take it out again. */
constexpr int STAGE_ROWS = 8, STAGE_PIXELS = 2 * STEP_TAPS, ROW_LANES = WARP / STAGE_ROWS;

/* Bytes at any address of shared memory, `further` on by a multiple of four. */
template <int Words>
DEVICE_FUNCTION packet<Words> staged_words(uint32_t first, int further)
{
    auto *aligned = reinterpret_cast<const uint32_t *>(shared_at(first & ~3U) + further);
    packet<Words> shifted;
#pragma unroll
    for (int w = 0; w < Words; w++)
        shifted.word[w] = __funnelshift_r(aligned[w], aligned[w + 1], 8 * first);
    return shifted;
}

/* These two are the ways in which rows can lie. Each has:
 *
 *     offset()   where a pixel is in a run, and size() how many bytes of it so many pixels take
 *     start()    a run's first byte in the source
 *     unpack()   four staged pixels, so many further on than `at`, as a word for each slot
 *
 * Here `Slots` is 1 for planes. */
template <int Channels, int Slots>
struct plain_rows {
    static constexpr int CHANNELS = Channels, RUNS = Slots > 1 ? 1 : Channels;
    static constexpr bool DECODES = false;

    static constexpr __host__ __device__ int offset(int, int pixel)
    {
        return pixel * Slots;
    }

    static DEVICE_FUNCTION int size(int, int pixels)
    {
        return pixels * Slots - (Slots > Channels);
    }

    static DEVICE_FUNCTION const char *start(const resample_work &, const image_work &image,
                                             int run, int32_t x, int32_t y)
    {
        return sample_address(image.source[run], 0, y) + size_t(uint32_t(x)) * Slots;
    }

    static DEVICE_FUNCTION void unpack(const resample_work &, const image_work &,
                                       const uint32_t (&at)[RUNS], int pixels,
                                       uint32_t (&word)[Channels])
    {
#pragma unroll
        for (int s = 0; s < Channels; s++)
            word[s] = pick_bytes(staged_words<Slots>(at[s % RUNS], pixels * Slots),
                                 [=](int i) { return i * Slots + s / RUNS; });
    }
};

/* Chroma is halved along x, and lies in pairs or in two planes. */
template <bool InPairs>
struct yuv_rows {
    static constexpr int CHANNELS = 3, RUNS = InPairs ? 2 : 3;
    static constexpr bool DECODES = true;

    static constexpr __host__ __device__ int offset(int run, int pixel)
    {
        return run == 0 || InPairs ? pixel : pixel >> 1;
    }

    static DEVICE_FUNCTION int size(int run, int pixels)
    {
        return offset(run, run == 0 ? pixels : pixels + pixels % 2);
    }

    static DEVICE_FUNCTION bool v_is_first(const image_work &image)
    {
        return InPairs && image.source[2].data < image.source[1].data;
    }

    static DEVICE_FUNCTION const char *start(const resample_work &job, const image_work &image,
                                             int run, int32_t x, int32_t y)
    {
        return sample_address(image.source[run], 0, y >> (run > 0 && job.half_height)) +
               offset(run, x) - (run > 0 && v_is_first(image));
    }

    static DEVICE_FUNCTION void unpack(const resample_work &job, const image_work &image,
                                       const uint32_t (&at)[RUNS], int pixels, uint32_t (&word)[3])
    {
        auto four = [&](int run) { return staged_words<1>(at[run], offset(run, pixels)).word[0]; };
        uint32_t luma = four(0), order = !InPairs ? 0x5140 : v_is_first(image) ? 0x2301 : 0x3210;
        uint32_t chroma = __byte_perm(four(1), four(RUNS - 1), order);
        float colour[3][QUAD], addend[3];
#pragma unroll
        for (int i = 0; i < QUAD; i++) {
            yuv_addends(&job.decoding, widen_part<PXW_U8>(chroma, i & 2),
                        widen_part<PXW_U8>(chroma, i | 1), addend);
            float scaled = part_times<PXW_U8>(job.decoding.luma_factor, luma, i);
#pragma unroll
            for (int c = 0; c < 3; c++)
                colour[c][i] = scaled + addend[c];
        }
#pragma unroll
        for (int c = 0; c < 3; c++)
            word[c] = narrow_word<PXW_U8>(colour[c]);
    }
};

/* Copies begin at whole sectors of the cache, so that none is fetched by two of them. */
constexpr int SECTOR_BITS = 5, SECTOR = 1 << SECTOR_BITS;

DEVICE_FUNCTION uint32_t sector_skew(const char *address)
{
    return reinterpret_cast<uintptr_t>(address) % SECTOR;
}

/* Starts to copy the aligned chunks that hold a run of at most `Most` bytes. Unless it is `exact`,
 * it may read on to the end of the last. */
template <int Most>
DEVICE_FUNCTION void request_run(uint32_t to, const char *run, int bytes, bool exact)
{
    constexpr int STEP = ROW_LANES * CHUNK;
    uint32_t own = lane_index() % ROW_LANES * CHUNK;
    uintptr_t first = (reinterpret_cast<uintptr_t>(run) & -uintptr_t(SECTOR)) + own;
    asm("" : "+l"(first)); /* The compiler would otherwise work out each chunk's address anew. */
    const char *from = global_at(first);
    bytes += sector_skew(run) - own;
    to += own;
    int whole = exact ? bytes - (CHUNK - 1) : bytes;
#pragma unroll
    for (int at = 0; at < Most + SECTOR; at += STEP)
        if (whole > at)
            request_chunk(shared_at(to + at), from + at);
    if (exact) {
#pragma unroll 1
        for (int at = bytes & -STEP; at >= 0 && at < bytes && bytes - at < CHUNK; at++)
            shared_at(to)[at] = from[at];
    }
}

/* Hands a warp the stages of some columns of the source, from left to right and then from top to
 * bottom. The two after the one in use are on their way. */
template <class Rows>
class stages
{
    static constexpr int RUNS = Rows::RUNS, MOST = Rows::offset(0, STAGE_PIXELS), AHEAD = 2;
    /* An odd number of chunks keeps the rows in different banks. */
    static constexpr int PITCH = (MOST + SECTOR) | CHUNK, RUN_SIZE = STAGE_ROWS * PITCH,
                         SIZE = RUNS * RUN_SIZE;

    const resample_work &job;
    const image_work &image;
    const group_window columns;
    bool copies;   /* If not, as for fill and odd strides, it reads pixel by pixel. */
    bool exact;    /* The columns are near the end of a row, and so perhaps of the memory. */
    uint32_t room; /* This lane's row in the first of the stages. */
    uint32_t used = AHEAD * SIZE;      /* The stage in use. */
    int32_t pixel = 0, y, end_of_rows; /* What this lane requests next. */
    std::conditional_t < RUNS<4, uint32_t, uint64_t> skews =
        0; /* Of its runs in the last few requests. */

    /* With no fill, a window may begin before a crop, but never before the image. */
    static DEVICE_FUNCTION bool is_source(const axis_work &axis, group_window window)
    {
        return !placement_fills(&axis.map.before) ||
               (axis.has(window.first) && axis.has(window.first + window.length - 1));
    }

    DEVICE_FUNCTION void read_pixels(uint32_t to, int pixels) const
    {
#pragma unroll 1
        for (int i = lane_index() % ROW_LANES; i < pixels; i += ROW_LANES) {
            samples read = read_pixel<PXW_U8>(job, image, columns.first + pixel + i, y);
#pragma unroll
            for (int s = 0; s < Rows::CHANNELS; s++)
                shared_at(to)[s % RUNS * RUN_SIZE + Rows::offset(0, i) + s / RUNS] =
                    char(read.of[s]);
        }
    }

    DEVICE_FUNCTION void request(uint32_t stage)
    {
        int left = columns.length - pixel, pixels = min(left, STAGE_PIXELS);
        skews <<= SECTOR_BITS * RUNS;
        if (!Rows::DECODES && !copies) {
            read_pixels(room + stage, y < end_of_rows ? pixels : 0);
        } else if (uint32_t(y) < uint32_t(end_of_rows)) {
#pragma unroll
            for (int run = 0; run < RUNS; run++) {
                const char *first = Rows::start(job, image, run, columns.first + pixel, y);
                skews |= sector_skew(first) << SECTOR_BITS * run;
                request_run<MOST>(room + stage + run * RUN_SIZE, first, Rows::size(run, pixels),
                                  exact);
            }
        }
#if __CUDA_ARCH__ >= 800
        asm volatile("cp.async.commit_group;");
#endif
        y += left > STAGE_PIXELS ? 0 : STAGE_ROWS;
        pixel = left > STAGE_PIXELS ? pixel + STAGE_PIXELS : 0;
    }

  public:
    /* The last word that is taken out may lie just past the stages. */
    static constexpr int MEMORY = (AHEAD + 1) * SIZE + CHUNK;

    DEVICE_FUNCTION stages(const resample_work &job, const image_work &image, uint32_t memory,
                           group_window columns, group_window rows)
        : job(job), image(image), columns(columns), room(memory + lane_index() / ROW_LANES * PITCH),
          y(rows.first + lane_index() / ROW_LANES), end_of_rows(rows.first + rows.length)
    {
        copies = Rows::DECODES ||
                 (job.copies_rows && is_source(image.x, columns) && is_source(image.y, rows));
        exact = !image.x.has(columns.first + columns.length + 2 * CHUNK);
#pragma unroll 1
        for (int stage = 0; stage < AHEAD; stage++)
            request(stage * SIZE);
    }

    DEVICE_FUNCTION ~stages()
    {
        await_runs();
    }

    /* Waits for the next stage, and finds this lane's first quad in it. */
    DEVICE_FUNCTION void take(uint32_t (&at)[RUNS])
    {
#if __CUDA_ARCH__ >= 800
        asm volatile("cp.async.wait_group %0;" ::"n"(AHEAD - 1) : "memory");
#endif
        __syncwarp();
        uint32_t spent = used;
        used = used == AHEAD * SIZE ? 0 : used + SIZE;
#pragma unroll
        for (int run = 0; run < RUNS; run++)
            at[run] = room + used + run * RUN_SIZE +
                      Rows::offset(run, lane_index() % ROW_LANES * QUAD) +
                      uint32_t(skews >> SECTOR_BITS * ((AHEAD - 1) * RUNS + run)) % SECTOR;
        request(spent);
    }
};
