/* Visits each sample of an image, for work that needs no whole pixels. A warp takes a piece of a
 * row at a time, and each lane three chunks of it, which hold whole pixels of any size. */
#pragma once

#include "cuda/map/tile_planes.cuh"
#include "cuda/runtime/image_table.cuh"

constexpr int LANE_BYTES = 3 * CHUNK, PIECE_TURNS = 2,
              PIECE_BYTES = PIECE_TURNS * WARP * LANE_BYTES;

/* One run of packed pixels, or one for each channel. */
struct sample_runs {
    pxw_channel run[4];
    ptrdiff_t image_stride;
    pxw_type type;
    int channels, runs, slots;
    int unreadable;      /* Slots at the end of a row. */
    uint32_t channel_in; /* A hexadecimal digit for each of a row's first samples; F for none. */
    bool flat;           /* An image counts as one row. */
    uint32_t width, piece_pixels, pieces_a_row, pieces;

    /* Of the first `channels` in a batch's first image. */
    static sample_runs of(const pxw_image &batch, int channels)
    {
        view_access access = access_of_batch(&batch, 0, access_for_reading);
        pxw_image view = view_image(&batch, 0);
        sample_runs made = {{}, view.image_stride, view.type, channels, channels, 1};
        std::copy_n(view.channel, channels, made.run);
        if (access.path == ACCESS_PACKED) {
            made.run[0].data = access.first_slot;
            made.runs = 1;
            made.slots = access.slots;
            made.unreadable = access.slots - access.readable_slots;
            made.channel_in = UINT32_MAX;
            for (int c = 0; c < channels; c++)
                for (int sample = access.slot_of[c]; sample < 8; sample += access.slots)
                    made.channel_in ^= (0xFU ^ c) << 4 * sample;
        }
        made.flat = access.flat;
        made.piece_pixels = PIECE_BYTES / (made.slots * type_size(view.type));
        made.set_size(view.width, view.height);
        return made;
    }

    __host__ __device__ void set_size(uint32_t columns, uint32_t rows)
    {
        width = flat ? columns * rows : columns;
        pieces_a_row = divide_up(width, piece_pixels);
        pieces = pieces_a_row * (flat ? 1 : rows);
    }

    /* Divides by the slots, for no more samples than a piece has. */
    DEVICE_FUNCTION unsigned pixel_of(unsigned sample) const
    {
        return slots == 3 ? sample / 3 : sample >> slots / 2;
    }

    /* A digit for each of four samples from this one on. */
    DEVICE_FUNCTION uint32_t channels_from(unsigned sample) const
    {
        return channel_in >> 4 * (sample - pixel_of(sample) * slots);
    }
};

/* How many images of a batch, up to `most`, with_runs() can take. */
inline int most_in_runs(const pxw_image &batch, int most)
{
    int runs = batch.images ? sample_runs::of(batch, batch.channels).runs : 0;
    return runs > 0 ? std::min(most, table_columns::capacity(runs)) : most;
}

/* Sets the `image` of a job for a grid whose z is the image, and calls `work(job)`. The job of a
 * list has a table, and the pieces of its largest image. */
template <class Job, class Work>
pxw_status with_runs(Job job, const pxw_image &batch, int channels, Work work)
{
    job.image = sample_runs::of(batch, channels);
    if (!batch.images)
        return work(job);
    with_table<Job> listed(job);
    table_columns columns;
    for (int r = 0; r < job.image.runs; r++)
        columns.add(batch, r, listed.image.run[r].data);
    columns.fill(listed.table, batch, 0, [&](const pxw_image &size) {
        job.image.set_size(size.width, size.height);
        listed.image.pieces = std::max(listed.image.pieces, job.image.pieces);
        return table_entry{0, 0, uint32_t(size.width), uint32_t(size.height)};
    });
    return work(listed);
}

/* The runs of a block's image. All its threads must ask. */
template <class Job>
DEVICE_FUNCTION const sample_runs &own_runs(const Job &job)
{
    return job.image;
}

template <class Job>
DEVICE_FUNCTION const sample_runs &own_runs(const with_table<Job> &job)
{
    __shared__ sample_runs own;
    if (threadIdx.x == 0) {
        const table_entry &entry = job.table[blockIdx.z];
        own = job.image;
        own.set_size(entry.width, entry.height);
        for (int r = 0; r < own.runs; r++)
            own.run[r] = listed_channel(entry, r, own.run[r].data);
    }
    __syncthreads();
    return own;
}

/* Gives `work` a lane's samples from `start`, at once those that lie `Period` apart. */
template <pxw_type Type, int Period, class Work>
DEVICE_FUNCTION void each_in_chunks(const char *start, int lanes, Work work)
{
    constexpr int SIZE = SIZE_OF<Type>, SAMPLES = LANE_BYTES / SIZE;
    packet<LANE_BYTES / 4> loaded[PIECE_TURNS];
#pragma unroll
    for (int turn = 0; turn < PIECE_TURNS; turn++)
        if (int lane = turn * WARP + lane_index(); lane < lanes)
            loaded[turn] = reinterpret_cast<const packet<LANE_BYTES / 4> *>(start)[lane];
#pragma unroll
    for (int turn = 0; turn < PIECE_TURNS; turn++) {
        int lane = turn * WARP + lane_index();
        if (lane >= lanes)
            break;
#pragma unroll
        for (int first = 0; first < Period; first++) {
            uint32_t bits[SAMPLES / Period];
#pragma unroll
            for (int i = 0; i < SAMPLES / Period; i++) {
                int byte = (first + i * Period) * SIZE;
                uint32_t word = loaded[turn].word[byte / 4];
                bits[i] = SIZE == 4 ? word
                                    : __byte_perm(word, 0,
                                                  SIZE == 1 ? 0x4440 + byte % 4
                                                            : 0x4410 + byte % 4 * 0x11);
            }
            work(first, bits, lane * SAMPLES + first);
        }
    }
}

/* Calls `work(channel, bits, pixel)` with an array of samples, of which number `i` is of the pixel
 * `pixel(i)` in reading order. It goes backwards, so that a map then finds the start in the cache.
 */
template <pxw_type Type, class Work>
DEVICE_FUNCTION void each_sample(const sample_runs &image, Work work)
{
    constexpr int SIZE = SIZE_OF<Type>;
    uint32_t warps = blockDim.x / WARP, done = blockIdx.x * warps + uniform(warp_index());
#pragma unroll 1
    for (; done < image.pieces; done += gridDim.x * warps) {
        uint32_t piece = image.pieces - 1 - done, y = piece / image.pieces_a_row;
        uint32_t x = (piece - y * image.pieces_a_row) * image.piece_pixels;
        uint32_t pixels = min(image.piece_pixels, image.width - x);
        int samples = pixels * image.slots - (x + pixels == image.width ? image.unreadable : 0);
#pragma unroll 1
        for (int r = 0; r < image.runs; r++) {
            const pxw_channel &run = image.run[r];
            const char *start = static_cast<char *>(run.data) + blockIdx.z * image.image_stride +
                                y * run.row_stride + x * run.pixel_stride;
            ptrdiff_t step = image.slots > 1 ? SIZE : run.pixel_stride;
            bool in_chunks = step == SIZE && chunk_skew(start) % SIZE == 0;
            int head =
                in_chunks ? min((-chunk_skew(start) & (CHUNK - 1)) / SIZE, samples) : samples;
            int lanes = unsigned(samples - head) / (LANE_BYTES / SIZE);
            auto give = [&](uint32_t digits, const auto &bits, int first, int period) {
                if (int channel = digits & 0xF; channel != 0xF)
                    work(r + channel, bits, [&](int i) {
                        return y * image.width + x + image.pixel_of(first + i * period);
                    });
            };
            uint32_t channels = image.channels_from(head);
            auto with_period = [&](auto period) INLINED {
                each_in_chunks<Type, period.value>(
                    start + head * SIZE, lanes, [&](int slot, const auto &bits, int first) INLINED {
                        give(channels >> 4 * slot, bits, head + first, period.value);
                    });
            };
            image.slots == 3 ? with_period(constant<3>()) : with_period(constant<4>());
            int chunked = lanes * (LANE_BYTES / SIZE);
#pragma unroll 1
            for (int loose = lane_index(); loose < samples - chunked; loose += WARP) {
                int sample = loose < head ? loose : loose + chunked;
                uint32_t bits[1] = {};
                memcpy(bits, start + sample * step, SIZE);
                give(image.channels_from(sample), bits, sample, 0);
            }
        }
    }
}
