/* Loads and stores pixels as words. The format is an argument of its own, so that a kernel that
 * knows it gets code for it alone. */
#pragma once

#include "cuda/runtime/block.cuh"
#include "cuda/sort/word_view.cuh"

/* A pixel of a view, in the image that is the grid's z. Nothing is loaded or stored unless it is
 * present. */
struct coordinate {
    int32_t x, y;
    bool present;
};

/* Formats that are constants. */
template <pxw_type Type, int Channels>
struct known_format : pixel_format {
    static constexpr int MOST_CHANNELS = Channels, MOST_WORDS = Type == PXW_U8 ? 1 : Channels;
    __host__ __device__ known_format(pixel_format = {}) : pixel_format{Type, Channels} {}
};

template <class Format>
constexpr bool IS_KNOWN = false;
template <pxw_type Type, int Channels>
constexpr bool IS_KNOWN<known_format<Type, Channels>> = true;

using gray8 = known_format<PXW_U8, 1>;
using rgb8 = known_format<PXW_U8, 3>;

/* Any format of at most so many words, which is what a kernel needs registers for. */
template <int Words>
struct bounded_format : pixel_format {
    static constexpr int MOST_CHANNELS = 4, MOST_WORDS = Words;
    __host__ __device__ bounded_format(pixel_format format) : pixel_format(format) {}
};

template <int Words>
DEVICE_FUNCTION int pixel_words(bounded_format<Words> format)
{
    return min(Words, pixel_words(pixel_format(format)));
}

/* Pixels of one byte or three need code of their own to be reached quickly. */
template <class Work>
DEVICE_FUNCTION void with_format(pixel_format format, Work work)
{
    int size = pixel_size(format);
    size == 3 ? work(rgb8()) : size == 1 ? work(gray8()) : work(format);
}

/* For work that has a kernel for each kind of format, which `choose(format)` gives. */
template <class Choose>
auto kernel_for(pixel_format format, Choose choose)
{
    int size = pixel_size(format);
    return size == 1          ? choose(gray8())
           : size == 3        ? choose(rgb8())
           : size <= WORD     ? choose(bounded_format<1>(format))
           : size <= 2 * WORD ? choose(bounded_format<2>(format))
                              : choose(bounded_format<4>(format));
}

/* Of a pixel in reading order. `width` is 0 where the rows run on. */
DEVICE_FUNCTION coordinate coordinate_of(uint32_t width, uint32_t index, bool present)
{
    uint32_t y = width ? index / width : 0;
    return {int32_t(index - y * width), int32_t(y), present};
}

/* Gives `work` the same, with the choice made once for a whole batch. */
template <class Work>
DEVICE_FUNCTION void with_coordinates(const word_view &view, Work work)
{
    if (view.width == 0)
        work([](int32_t index, bool present) { return coordinate{index, 0, present}; });
    else
        work([&](uint32_t index, bool present) {
            return coordinate_of(view.width, index, present);
        });
}

/* A way to reach pieces. A `Step` that is not 0 is the view's, and turns the addresses of a batch
 * along a row into constant offsets. */
template <class Unit, int Step = 0>
struct pieces {
    static constexpr int SIZE = sizeof(Unit), IN_WORD = WORD / SIZE,
                         IN_FLIGHT = SIZE == 1 && Step == 0 ? 1 : IN_WORD;

    static DEVICE_FUNCTION Unit *at(const word_view &view, pixel_format format, int byte,
                                    coordinate at)
    {
        int size = type_size(format.type);
        const pxw_channel &channel = view.channel[byte >> size / 2];
        char *first = Step == 3 ? static_cast<char *>(view.channel[0].data) + byte
                                : static_cast<char *>(channel.data) + (byte & (size - 1));
        first += blockIdx.z * view.image_stride;
        if (Step != 0)
            return reinterpret_cast<Unit *>(
                first + (at.y * int32_t(view.channel[0].row_stride) + at.x * Step));
        return reinterpret_cast<Unit *>(first + at.y * channel.row_stride +
                                        at.x * channel.pixel_stride);
    }

    /* Calls `work(piece, i, p)` for the IN_FLIGHT pieces from `byte` on, in each of the pixels at
     * `where(0)` to `where(Count - 1)`. */
    template <int Count, class Where, class Work>
    static DEVICE_FUNCTION void each(const word_view &view, pixel_format format, int byte,
                                     Where where, Work work)
    {
#pragma unroll
        for (int i = 0; i < Count; i++) {
            coordinate found = where(i);
#pragma unroll
            for (int p = 0; p < IN_FLIGHT; p++)
                if (found.present && (p == 0 || byte + p * SIZE < pixel_size(format)))
                    work(*at(view, format, byte + p * SIZE, found), i, p);
        }
    }

    /* Calls `work(turn)`. Bytes that may lie anywhere take a turn each, which keeps that rare code
     * small; other pieces of a word are all in flight at once. */
    template <class Work>
    static DEVICE_FUNCTION void in_turns(pixel_format format, int word_index, Work work)
    {
        int turn = 0;
#pragma unroll 1
        do
            work(turn);
        while (IN_FLIGHT < IN_WORD && ++turn < min(WORD, pixel_size(format) - word_index * WORD));
    }
};

template <class Work>
DEVICE_FUNCTION void with_pieces(const word_view &view, pixel_format, Work work)
{
    view.step == WORD   ? work(pieces<uint32_t, WORD>())
    : view.unit >= WORD ? work(pieces<uint32_t>())
    : view.unit == 2    ? work(pieces<uint16_t>())
                        : work(pieces<uint8_t>());
}

template <class Work>
DEVICE_FUNCTION void with_pieces(const word_view &view, rgb8, Work work)
{
    view.step == WORD ? work(pieces<uint32_t, WORD>())
    : view.step == 3  ? work(pieces<uint8_t, 3>())
    : view.step == 1  ? work(pieces<uint8_t, 1>())
                      : work(pieces<uint8_t>());
}

template <class Work>
DEVICE_FUNCTION void with_pieces(const word_view &view, gray8, Work work)
{
    view.step == 1 ? work(pieces<uint8_t, 1>()) : work(pieces<uint8_t>());
}

/* Memory is slow to give a few bytes from each of many rows, so this load has the cache fetch what
 * the neighbouring bundles will want too. */
DEVICE_FUNCTION uint32_t load_with_neighbours(const uint8_t &byte)
{
#if __CUDA_ARCH__ >= 800
    uint32_t value;
    asm volatile("ld.global.L2::256B.u8 %0, [%1];" : "=r"(value) : "l"(&byte));
    return value;
#else
    return byte;
#endif
}

template <bool InBundle = false, int Count, class Format, class Where>
DEVICE_FUNCTION void load_words(const word_view &view, Format format, int word_index, Where where,
                                uint32_t (&word)[Count])
{
    with_pieces(view, format, [&](auto way) {
        way.in_turns(format, word_index, [&](int turn) {
            uint32_t loaded[Count][way.IN_FLIGHT] = {};
            way.template each<Count>(view, format, word_index * WORD + turn, where,
                                     [&](auto &piece, int i, int p) {
                                         if constexpr (InBundle && sizeof piece == 1)
                                             loaded[i][p] = load_with_neighbours(piece);
                                         else
                                             loaded[i][p] = piece;
                                     });
#pragma unroll
            for (int i = 0; i < Count; i++) {
                word[i] = (turn > 0 ? word[i] : 0) + (loaded[i][0] << 8 * turn);
#pragma unroll
                for (int p = 1; p < way.IN_FLIGHT; p++)
                    word[i] += loaded[i][p] << 8 * way.SIZE * p;
            }
        });
    });
#pragma unroll
    for (int i = 0; i < Count && format.type == PXW_U8 && format.channels > 1; i++)
        word[i] = __byte_perm(word[i], 0, view.to_channels);
}

template <int Count, class Format, class Where>
DEVICE_FUNCTION void store_words(const word_view &view, Format format, int word_index, Where where,
                                 const uint32_t (&word)[Count])
{
    with_pieces(view, format, [&](auto way) {
        way.in_turns(format, word_index, [&](int turn) {
            way.template each<Count>(
                view, format, word_index * WORD + turn, where, [&](auto &piece, int i, int p) {
                    uint32_t in_slots = std::is_same_v<Format, gray8>
                                            ? word[i]
                                            : __byte_perm(word[i], 0, view.to_slots);
                    piece = in_slots >> 8 * sizeof piece * (turn + p);
                });
        });
    });
}

/* Whole pixels, as `word[word_index][i]`. */
template <int Count>
struct pixel_batch {
    uint32_t word[4][Count] = {};

    template <bool InBundle = false, class Format, class Where>
    DEVICE_FUNCTION void load(const word_view &view, Format format, Where where)
    {
        if (pixel_words(format) >= 3 && view.unit == sizeof(uint4))
            return load_whole<uint4>(view, where);
        if (pixel_words(format) == 2 && view.unit == sizeof(uint2))
            return load_whole<uint2>(view, where);
#pragma unroll
        for (int word_index = 0; word_index < 4; word_index++)
            if (word_index == 0 || word_index < pixel_words(format))
                load_words<InBundle>(view, format, word_index, where, word[word_index]);
    }

    template <class Format, class Where>
    DEVICE_FUNCTION void store(const word_view &view, Format format, Where where) const
    {
        if (pixel_words(format) >= 3 && view.unit == sizeof(uint4))
            return store_whole<uint4>(view, where);
        if (pixel_words(format) == 2 && view.unit == sizeof(uint2))
            return store_whole<uint2>(view, where);
        if (pixel_words(format) == 2 && pixel_size(format) == 6 && view.unit == 2)
            return store_halves(view, where);
#pragma unroll
        for (int word_index = 0; word_index < 4; word_index++)
            if (word_index == 0 || word_index < pixel_words(format))
                store_words(view, format, word_index, where, word[word_index]);
    }

    /* Three of them, which the cache takes sooner one after another than word by word. */
    template <class Where>
    DEVICE_FUNCTION void store_halves(const word_view &view, Where where) const
    {
#pragma unroll
        for (int i = 0; i < Count; i++)
            if (coordinate at = where(i); at.present)
#pragma unroll
                for (int c = 0; c < 3; c++)
                    *pieces<uint16_t>::at(view, {PXW_U16, 3}, 2 * c, at) =
                        word[c / 2][i] >> c % 2 * 16;
    }

    /* For pixels that are one `Unit` each. */
    template <class Unit, class Where>
    DEVICE_FUNCTION void load_whole(const word_view &view, Where where)
    {
#pragma unroll
        for (int i = 0; i < Count; i++) {
            coordinate at = where(i);
            Unit all = at.present ? *pieces<Unit>::at(view, {PXW_F32, 4}, 0, at) : Unit{};
            word[0][i] = all.x, word[1][i] = all.y;
            if constexpr (sizeof all > sizeof(uint2))
                word[2][i] = all.z, word[3][i] = all.w;
        }
    }

    /* So many bytes would only push out of the cache what is still to be read. */
    template <class Unit, class Where>
    DEVICE_FUNCTION void store_whole(const word_view &view, Where where) const
    {
#pragma unroll
        for (int i = 0; i < Count; i++) {
            Unit all = {word[0][i], word[1][i]};
            if constexpr (sizeof all > sizeof(uint2))
                all.z = word[2][i], all.w = word[3][i];
            if (coordinate at = where(i); at.present)
                __stcs(pieces<Unit>::at(view, {PXW_F32, 4}, 0, at), all);
        }
    }

    DEVICE_FUNCTION uint32_t word_at(int i, int word_index) const
    {
        return word_index == 0   ? word[0][i]
               : word_index == 1 ? word[1][i]
               : word_index == 2 ? word[2][i]
                                 : word[3][i];
    }

    /* Calls `work(word, i, word_index)`. */
    template <class Format, class Work>
    DEVICE_FUNCTION void each_word(Format format, Work work)
    {
#pragma unroll
        for (int word_index = 0; word_index < 4; word_index++)
#pragma unroll
            for (int i = 0; i < Count; i++)
                if (word_index == 0 || word_index < pixel_words(format))
                    work(word[word_index][i], i, word_index);
    }

    DEVICE_FUNCTION uint32_t sample(int i, pixel_format format, int channel) const
    {
        int size = type_size(format.type);
        return size == 1   ? word[0][i] >> 8 * channel & 0xFF
               : size == 2 ? word[channel / 2][i] >> channel % 2 * 16 & 0xFFFF
                           : word[channel][i];
    }

    /* Into a pixel that has zeros there. */
    DEVICE_FUNCTION void put_sample(int i, pixel_format format, int channel, uint32_t bits)
    {
        int size = type_size(format.type);
        word[0][i] |= size == 1 ? bits << 8 * channel : 0;
        word[channel / 2][i] |= size == 2 ? bits << channel % 2 * 16 : 0;
        word[channel][i] |= size == 4 ? bits : 0;
    }

    DEVICE_FUNCTION pixel at(int i, pixel_format format) const
    {
        uint32_t samples[4] = {sample(i, format, 0), sample(i, format, 1), sample(i, format, 2),
                               sample(i, format, 3)};
        return pixel_from_samples(samples, format.channels);
    }
};

/* Asks the L2 cache for a word of some pixels along a row, on cards that have an instruction for
 * it. The ends are rounded inwards, and pixels that are not packed closely are left alone. */
DEVICE_FUNCTION void prefetch_word([[maybe_unused]] const word_view &view,
                                   [[maybe_unused]] int word_index,
                                   [[maybe_unused]] coordinate first, [[maybe_unused]] int count)
{
#if __CUDA_ARCH__ >= 900
    int size = type_size(view.format.type);
#pragma unroll 1
    for (int byte = word_index * WORD; byte < min((word_index + 1) * WORD, pixel_size(view.format));
         byte += size) {
        ptrdiff_t stride = view.channel[byte >> size / 2].pixel_stride;
        if (stride != size && (byte > 0 || stride < 0 || stride > 4 * size))
            return;
        auto start = reinterpret_cast<uintptr_t>(pieces<char>::at(view, view.format, byte, first));
        uintptr_t begin = round_up<uintptr_t>(start, 16),
                  end = (start + (count - 1) * stride) / 16 * 16;
        if (begin < end && lane_index() == 0)
            asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(begin),
                         "r"(uint32_t(end - begin)));
    }
#endif
}

/* For loads that are too rare to batch, or to have their code repeated. */
inline __device__ __noinline__ pixel pixel_at(const word_view &view, coordinate at)
{
    pixel_batch<1> batch;
    batch.load(view, view.format, [=](int) { return at; });
    return batch.at(0, view.format);
}

/* integer_luminance() of three bytes, in two instructions. */
DEVICE_FUNCTION uint32_t luminance_of_word(uint32_t word)
{
    return __dp2a_lo(uint32_t(GREEN_WEIGHT << 16 | RED_WEIGHT), word,
                     __dp2a_hi(uint32_t(BLUE_WEIGHT), word, 0U));
}

/* As code_from_pixel(). A negative's luminance is the descending key. */
DEVICE_FUNCTION uint32_t code_from_word(uint32_t word, bool descending)
{
    return __byte_perm(luminance_of_word(descending ? ~word : word), word, 0x2104);
}

DEVICE_FUNCTION uint32_t word_from_code(uint32_t code, bool descending)
{
    pixel p = pixel_from_code(code, descending);
    return p.red + (p.green << 8) + (p.blue << 16);
}

/* The order of float_key() in half its instructions, for a `direction` of 1 or -1. CUDA's
 * arithmetic turns -0 into 0 and any NaN into 0x7FFFFFFF, the last of all. A half's bits keep their
 * order in the top of a float's, as long as a NaN stays one. */
DEVICE_FUNCTION uint32_t order_of_gray(uint32_t word, pxw_type type, float direction,
                                       uint32_t nan_first)
{
    if (type != PXW_F32)
        word = type == PXW_F16 && (word & 0x7FFF) > F16_INFINITY ? F32_QUIET_NAN : word << 16;
    uint32_t bits = float_bits(__fmaf_rn(float_from_bits(word), direction, 0));
    return (bits ^ (int32_t(bits) >> 31 | SIGN_BIT)) + nan_first;
}
