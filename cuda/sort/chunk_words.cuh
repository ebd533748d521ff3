/* Where 16 neighbouring RGB u8 pixels are three aligned chunks, one lane moves them all. With a row
 * for each lane, columns come out straightened without a turn through shared memory. */
#pragma once

#include "cuda/map/tile_planes.cuh"
#include "cuda/sort/words.cuh"

inline bool lies_in_chunks(const word_view &view)
{
    auto bits = uintptr_t(view.channel[0].row_stride | view.image_stride);
    for (int c = 0; c < (view.step == 1 ? 3 : 1); c++)
        bits |= reinterpret_cast<uintptr_t>(view.channel[c].data);
    return (view.step == 1 || view.step == 3) && bits % CHUNK == 0;
}

DEVICE_FUNCTION packet<4> load_with_neighbours(const uint4 &chunk)
{
    packet<4> got;
    asm volatile("ld.global.L2::128B.v4.u32 {%0, %1, %2, %3}, [%4];"
                 : "=r"(got.word[0]), "=r"(got.word[1]), "=r"(got.word[2]), "=r"(got.word[3])
                 : "l"(&chunk));
    return got;
}

/* Four pixels fill three words: one of each plane, if `Step` is 1, or packed ones if it is 3. */
template <int Step>
DEVICE_FUNCTION uint32_t pixel_of_four(const word_view &view, const packet<3> &four, int i)
{
    uint32_t word = pick_bytes(
        four, [=](int slot) { return i * Step + min(slot, 2) * (Step == 1 ? WORD : 1); });
    return Step == 1 ? word : __byte_perm(word, 0, view.to_channels);
}

template <int Step>
struct pixel_chunks {
    packet<4> chunk[3] = {};

    static DEVICE_FUNCTION uint4 &in_view(const word_view &view, coordinate first, int number)
    {
        char *start = pieces<char, Step>::at(view, rgb8(), Step == 1 ? number : 0, first);
        return reinterpret_cast<uint4 *>(start)[Step == 1 ? 0 : number];
    }

    DEVICE_FUNCTION uint32_t &word_of(int four, int w)
    {
        int number = Step == 1 ? 4 * w + four : 3 * four + w;
        return chunk[number / 4].word[number % 4];
    }

    DEVICE_FUNCTION void load(const word_view &view, coordinate first, uint32_t (&word)[CHUNK])
    {
#pragma unroll
        for (int c = 0; c < 3; c++)
            if (first.present)
                chunk[c] = load_with_neighbours(in_view(view, first, c));
#pragma unroll
        for (int i = 0; i < CHUNK; i++) {
            packet<3> four = {word_of(i / 4, 0), word_of(i / 4, 1), word_of(i / 4, 2)};
            word[i] = pixel_of_four<Step>(view, four, i % 4);
        }
    }

    DEVICE_FUNCTION void store(const word_view &view, coordinate first,
                               const uint32_t (&word)[CHUNK])
    {
#pragma unroll
        for (int from = 0; from < CHUNK; from += 4) {
            packet<4> four;
#pragma unroll
            for (int i = 0; i < 4; i++)
                four.word[i] =
                    Step == 1 ? word[from + i] : __byte_perm(word[from + i], 0, view.to_slots);
#pragma unroll
            for (int w = 0; w < 3; w++)
                word_of(from / 4, w) = pick_bytes(four, [=](int byte) {
                    int sample = WORD * w + byte;
                    return Step == 1 ? byte * WORD + w : sample / 3 * WORD + sample % 3;
                });
        }
#pragma unroll
        for (int c = 0; c < 3; c++)
            if (const uint32_t *four = chunk[c].word; first.present)
                __stcs(&in_view(view, first, c), {four[0], four[1], four[2], four[3]});
    }
};

DEVICE_FUNCTION void load_chunks(const word_view &view, coordinate first, uint32_t (&word)[CHUNK])
{
    view.step == 1 ? pixel_chunks<1>().load(view, first, word)
                   : pixel_chunks<3>().load(view, first, word);
}

DEVICE_FUNCTION void store_chunks(const word_view &view, coordinate first,
                                  const uint32_t (&word)[CHUNK])
{
    view.step == 1 ? pixel_chunks<1>().store(view, first, word)
                   : pixel_chunks<3>().store(view, first, word);
}
