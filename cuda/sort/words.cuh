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

struct rgb8 : pixel_format {
    DEVICE_FUNCTION rgb8() : pixel_format{PXW_U8, 3} {}
};

/* RGB u8 is the one format that needs code of its own to be reached quickly. */
template <class Work>
DEVICE_FUNCTION void with_format(pixel_format format, Work work)
{
    format.type == PXW_U8 &&format.channels == 3 ? work(rgb8()) : work(format);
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
    static constexpr int SIZE = sizeof(Unit), IN_WORD = WORD / SIZE;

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

    /* Calls `work(piece, i, p)` for each piece of word `column` of the pixels at `where(0)` to
     * `where(Count - 1)`. */
    template <int Count, class Where, class Work>
    static DEVICE_FUNCTION void each(const word_view &view, pixel_format format, int column,
                                     Where where, Work work)
    {
#pragma unroll
        for (int i = 0; i < Count; i++) {
            coordinate found = where(i);
#pragma unroll
            for (int p = 0; p < IN_WORD; p++) {
                int byte = column * WORD + p * SIZE;
                if (found.present && (p == 0 || byte < pixel_size(format)))
                    work(*at(view, format, byte, found), i, p);
            }
        }
    }
};

/* What a caller may know already. */
enum piece_kind {
    ANY_PIECES,
    WHOLE_WORDS,
    PARTS_OF_WORDS
};

template <piece_kind Kind, class Work>
DEVICE_FUNCTION void with_pieces(const word_view &view, pixel_format, Work work)
{
    if (Kind == WHOLE_WORDS || (Kind == ANY_PIECES && view.unit >= WORD))
        view.step == WORD ? work(pieces<uint32_t, WORD>()) : work(pieces<uint32_t>());
    else
        view.unit == 2 ? work(pieces<uint16_t>()) : work(pieces<uint8_t>());
}

template <piece_kind, class Work>
DEVICE_FUNCTION void with_pieces(const word_view &view, rgb8, Work work)
{
    view.step == WORD ? work(pieces<uint32_t, WORD>())
    : view.step == 3  ? work(pieces<uint8_t, 3>())
    : view.step == 1  ? work(pieces<uint8_t, 1>())
                      : work(pieces<uint8_t>());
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

/* All the loads are in flight at once. */
template <bool InBundle = false, piece_kind Kind = ANY_PIECES, int Count, class Format, class Where>
DEVICE_FUNCTION void load_words(const word_view &view, Format format, int column, Where where,
                                uint32_t (&word)[Count])
{
    with_pieces<Kind>(view, format, [&](auto way) {
        uint32_t loaded[Count][way.IN_WORD] = {};
        way.template each<Count>(view, format, column, where, [&](auto &piece, int i, int p) {
            if constexpr (InBundle && sizeof piece == 1)
                loaded[i][p] = load_with_neighbours(piece);
            else
                loaded[i][p] = piece;
        });
#pragma unroll
        for (int i = 0; i < Count; i++) {
            word[i] = loaded[i][0];
#pragma unroll
            for (int p = 1; p < way.IN_WORD; p++)
                word[i] += loaded[i][p] << 8 * way.SIZE * p;
            if (format.type == PXW_U8)
                word[i] = __byte_perm(word[i], 0, view.to_channels);
        }
    });
}

template <piece_kind Kind = ANY_PIECES, int Count, class Format, class Where>
DEVICE_FUNCTION void store_words(const word_view &view, Format format, int column, Where where,
                                 const uint32_t (&word)[Count])
{
    with_pieces<Kind>(view, format, [&](auto way) {
        way.template each<Count>(view, format, column, where, [&](auto &piece, int i, int p) {
            piece = (format.type == PXW_U8 ? __byte_perm(word[i], 0, view.to_slots) : word[i]) >>
                    8 * sizeof piece * p;
        });
    });
}

/* Whole pixels, as `word[column][i]`. */
template <int Count>
struct pixel_batch {
    uint32_t word[4][Count] = {};

    template <bool InBundle = false, class Format, class Where>
    DEVICE_FUNCTION void load(const word_view &view, Format format, Where where)
    {
        if (pixel_words(format) >= 3 && view.unit == sizeof(uint4)) {
#pragma unroll
            for (int i = 0; i < Count; i++) {
                coordinate at = where(i);
                uint4 all = at.present ? *pieces<uint4>::at(view, format, 0, at) : uint4{};
                word[0][i] = all.x, word[1][i] = all.y, word[2][i] = all.z, word[3][i] = all.w;
            }
            return;
        }
        each_column(view, format, [&](int column, auto kind) {
            uint32_t loaded[Count];
            load_words<InBundle, kind.value>(view, format, column, where, loaded);
            each_word(format, [&](uint32_t &own, int i, int its_column) {
                own = its_column == column ? loaded[i] : own;
            });
        });
    }

    template <class Format, class Where>
    DEVICE_FUNCTION void store(const word_view &view, Format format, Where where) const
    {
        if (pixel_words(format) >= 3 && view.unit == sizeof(uint4)) {
#pragma unroll
            for (int i = 0; i < Count; i++)
                if (coordinate at = where(i); at.present)
                    *pieces<uint4>::at(view, format, 0, at) = {word[0][i], word[1][i], word[2][i],
                                                               word[3][i]};
            return;
        }
        each_column(view, format, [&](int column, auto kind) {
            uint32_t stored[Count];
#pragma unroll
            for (int i = 0; i < Count; i++)
                stored[i] = word_at(i, column);
            store_words<kind.value>(view, format, column, where, stored);
        });
    }

    /* Whole words are all in flight at once. Those made of pieces take turns, to keep the code
     * small. */
    template <class Format, class Work>
    static DEVICE_FUNCTION void each_column(const word_view &view, Format format, Work work)
    {
        if constexpr (std::is_same_v<Format, rgb8>) {
            work(0, constant<ANY_PIECES>());
        } else if (view.unit >= WORD) {
#pragma unroll
            for (int column = 0; column < 4; column++)
                if (column < pixel_words(format))
                    work(column, constant<WHOLE_WORDS>());
        } else {
#pragma unroll 1
            for (int column = 0; column < pixel_words(format); column++)
                work(column, constant<PARTS_OF_WORDS>());
        }
    }

    DEVICE_FUNCTION uint32_t word_at(int i, int column) const
    {
        return column == 0   ? word[0][i]
               : column == 1 ? word[1][i]
               : column == 2 ? word[2][i]
                             : word[3][i];
    }

    /* Calls `work(word, i, column)`. */
    template <class Work>
    DEVICE_FUNCTION void each_word(pixel_format format, Work work)
    {
#pragma unroll
        for (int column = 0; column < 4; column++)
#pragma unroll
            for (int i = 0; i < Count; i++)
                if (column == 0 || column < pixel_words(format))
                    work(word[column][i], i, column);
    }

    DEVICE_FUNCTION uint32_t sample(int i, pixel_format format, int channel) const
    {
        int size = type_size(format.type);
        return size == 1   ? word[0][i] >> 8 * channel & 0xFF
               : size == 2 ? word[channel / 2][i] >> channel % 2 * 16 & 0xFFFF
                           : word[channel][i];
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
                                   [[maybe_unused]] int column, [[maybe_unused]] coordinate first,
                                   [[maybe_unused]] int count)
{
#if __CUDA_ARCH__ >= 900
    int size = type_size(view.format.type), byte = column * WORD + threadIdx.x * size;
    if (byte >= min((column + 1) * WORD, pixel_size(view.format)))
        return;
    ptrdiff_t stride = view.channel[byte >> size / 2].pixel_stride;
    if (stride != size && (byte > 0 || stride < 0 || stride > 4 * size))
        return;
    auto start = reinterpret_cast<uintptr_t>(pieces<char>::at(view, view.format, byte, first));
    uintptr_t begin = round_up<uintptr_t>(start, 16),
              end = (start + (count - 1) * stride) / 16 * 16;
    if (begin < end)
        asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(begin),
                     "r"(uint32_t(end - begin)));
#endif
}

/* For loads that are too rare to batch, or to have their code repeated. */
inline __device__ __noinline__ pixel pixel_at(const word_view &view, coordinate at)
{
    pixel_batch<1> batch;
    batch.load(view, view.format, [=](int) { return at; });
    return batch.at(0, view.format);
}

DEVICE_FUNCTION uint32_t code_from_word(uint32_t word, bool descending)
{
    /* code_from_pixel() in four instructions. A negative's luminance is the descending key. */
    uint32_t keyed = descending ? ~word : word;
    uint32_t key = __dp2a_lo(uint32_t(GREEN_WEIGHT << 16 | RED_WEIGHT), keyed,
                             __dp2a_hi(uint32_t(BLUE_WEIGHT), keyed, 0U));
    return __byte_perm(key, word, 0x2104);
}

DEVICE_FUNCTION uint32_t word_from_code(uint32_t code, bool descending)
{
    pixel p = pixel_from_code(code, descending);
    return p.red + (p.green << 8) + (p.blue << 16);
}
