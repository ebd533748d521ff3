/* The end of both kernels for bytes. Each lane has a quad: four neighbours in a row, as a word for
 * each of the source's slots. Four neighbouring lanes have 16 neighbours. */
#pragma once

#include "cuda/resample/pixels.cuh"

struct quad {
    int32_t x, y;
    int pixels; /* Those that are in the image, if any. */
    uint32_t word[4];
};

DEVICE_FUNCTION uint32_t byte_in(uint32_t word, int number)
{
    return __byte_perm(word, 0, 0x4440 + number);
}

/* Calls `weigh(colour, alpha)` on each byte of the slots that are not `alpha_slot`. */
template <int Slots, class Weigh>
DEVICE_FUNCTION void weigh_bytes(uint32_t (&word)[Slots], int alpha_slot, Weigh weigh)
{
    uint32_t alpha = chosen(word, alpha_slot);
#pragma unroll
    for (int s = 0; s < Slots; s++) {
        uint32_t weighed = 0;
#pragma unroll
        for (int i = 0; i < 4 && s != alpha_slot; i++)
            weighed += weigh(byte_in(word[s], i), byte_in(alpha, i)) << 8 * i;
        word[s] = s != alpha_slot ? weighed : alpha;
    }
}

template <int Size>
DEVICE_FUNCTION void store_quad_packet(char *to, const uint32_t *words)
{
    packet<Size> whole;
#pragma unroll
    for (int w = 0; w < Size; w++)
        whole.word[w] = words[w];
    *reinterpret_cast<packet<Size> *>(to) = whole;
}

/* A lane's own three words would each fill a third of the sectors that they touch. So three of each
 * four lanes store 16 bytes, with what they lack from the next. */
DEVICE_FUNCTION void store_rgb_bytes(char *to, const packet<3> &own, bool wanted)
{
    uint32_t next[3];
#pragma unroll
    for (int w = 0; w < 3; w++)
        next[w] = __shfl_down_sync(ALL_LANES, own.word[w], 1);
    int lane = lane_index() % 4;
    /* These are selections, written so that they do not become branches. */
    const uint32_t all[] = {own.word[0], own.word[1], own.word[2], next[0], next[1], next[2]};
    uint32_t second = lane & 1 ? 0x7654 : 0x3210, third = lane & 2 ? 0x7654 : 0x3210;
    auto word = [&](int w) {
        return __byte_perm(__byte_perm(all[w], all[w + 1], second), all[w + 2], third);
    };
    uint4 chunk = {word(0), word(1), word(2), word(3)};
    if (wanted && lane < 3)
        *reinterpret_cast<uint4 *>(to + 4 * lane) = chunk;
}

template <int Size, int Slots>
DEVICE_FUNCTION packet<Slots * Size> packed_from(const uint32_t (&plane)[4][4])
{
    packet<Slots * Size> apart, packed;
#pragma unroll
    for (int w = 0; w < Slots * Size; w++)
        apart.word[w] = plane[w / Size][w % Size];
#pragma unroll
    for (int w = 0; w < Slots * Size; w++)
        packed.word[w] = pick_bytes(apart, [=](int byte) {
            int sample = (4 * w + byte) / Size;
            return sample % Slots * 4 * Size + sample / Slots * Size + byte % Size;
        });
    return packed;
}

/* Gives false, with nothing stored, for a quad that is cut short, or is wide and not aligned. */
template <int Size, int Slots>
DEVICE_FUNCTION bool store_packed(char *to, const uint32_t (&plane)[4][4], const quad &quad)
{
    packet<Slots *Size> packed = packed_from<Size, Slots>(plane);
    constexpr int UNIT = Slots == 4 ? 4 : Size;
    uint32_t skew = reinterpret_cast<uintptr_t>(to) % (4 * UNIT);
    if (quad.pixels < 4 || (skew != 0 && UNIT > 1))
        return false;
    if (skew == 0) {
#pragma unroll
        for (int w = 0; w < Slots * Size; w += UNIT)
            store_quad_packet<UNIT>(to + 4 * w, packed.word + w);
        return true;
    }
    /* Rows of RGB bytes begin anywhere. Two whole words lie between a quad's first and last bytes.
     */
    uint32_t head = 4 - skew;
#pragma unroll
    for (int w = 0; w < 2; w++)
        reinterpret_cast<uint32_t *>(to + head)[w] =
            __funnelshift_r(packed.word[w], packed.word[w + 1], 8 * head);
#pragma unroll
    for (int byte = 0; byte < 4; byte++)
        to[byte < head ? byte : byte + 8] =
            char((byte < head ? packed.word[0] : packed.word[2]) >> 8 * byte);
    return true;
}

template <int Size>
DEVICE_FUNCTION void store_quad(const resample_work &job, const image_work &image, const quad &quad,
                                const uint32_t (&plane)[4][4])
{
    const view_form &form = job.destination;
    if (form.path == ACCESS_PACKED && form.slots > 2) {
        char *to = sample_address(image.destination[0], quad.x, quad.y);
        if (form.slots == 3 ? store_packed<Size, 3>(to, plane, quad)
                            : store_packed<Size, 4>(to, plane, quad))
            return;
    }
#pragma unroll
    for (int s = 0; s < 4; s++) {
        if (s >= form.channels)
            break;
        char *to = sample_address(image.destination[s], quad.x, quad.y);
        if (form.path == ACCESS_PLANES && quad.pixels == 4 &&
            reinterpret_cast<uintptr_t>(to) % (4 * Size) == 0) {
            store_quad_packet<Size>(to, plane[s]);
            continue;
        }
#pragma unroll 1
        for (int i = 0; i < quad.pixels; i++, to += image.destination[s].pixel_stride)
            store_sample<Size>(to, chosen(plane[s], i * Size / 4) >> i * Size % 4 * 8);
    }
}

template <int Size>
DEVICE_FUNCTION void fill_quad(const resample_work &job, const image_work &image, const quad &quad,
                               uint32_t (&plane)[4][4])
{
    const placement &across = image.x.map.after;
    bool in_row = is_placed(&image.y.map.after, quad.y);
    if (in_row && is_placed(&across, quad.x) && is_placed(&across, quad.x + 3))
        return;
#pragma unroll
    for (int i = 0; i < 4; i++) {
        uint32_t mask = in_row && is_placed(&across, quad.x + i)
                            ? 0
                            : UINT32_MAX >> (32 - 8 * Size) << i * Size % 4 * 8;
#pragma unroll
        for (int s = 0; s < 4; s++) {
            uint32_t &word = plane[s][i * Size / 4];
            word ^= (word ^ job.finish.fill[s] << i * Size % 4 * 8) & mask;
        }
    }
}

/* Makes a plane's words from its word of bytes. */
template <pxw_type Type>
DEVICE_FUNCTION void scale_plane(const resample_work &job, int slot, uint32_t bytes,
                                 uint32_t *words)
{
    float value[4];
#pragma unroll
    for (int i = 0; i < 4; i++)
        value[i] = part_times<PXW_U8>(job.finish.factor[slot], bytes, i) + job.finish.addend[slot];
#pragma unroll
    for (int w = 0; w < SIZE_OF<Type>; w++)
        words[w] = narrow_word<Type>(value + w * 4 / SIZE_OF<Type>);
}

/* Calls `work(size, scale)`, where `scale` is as scale_plane() or leaves the bytes as they are. */
template <class Work>
DEVICE_FUNCTION void with_scaling(const resample_work &job, Work work)
{
    if (!job.finish.scales)
        return work(constant<1>(), [](int, uint32_t bytes, uint32_t *words) { *words = bytes; });
    with_type(job.to_type, [&](auto type) INLINED {
        work(constant<SIZE_OF<type.value>>(),
             [&](int slot, uint32_t bytes, uint32_t *words)
                 INLINED { scale_plane<decltype(type)::value>(job, slot, bytes, words); });
    });
}

/* For a quad of any kind, whose words are by the destination's slots if the finish is quick. */
DEVICE_FUNCTION void finish_quad(const resample_work &job, const image_work &image,
                                 const quad &quad)
{
    if (!job.finish.is_quick) {
#pragma unroll 1
        for (int i = 0; i < quad.pixels; i++)
            write_pixel(job, image, quad.x + i, quad.y,
                        {{byte_in(quad.word[0], i), byte_in(quad.word[1], i),
                          byte_in(quad.word[2], i), byte_in(quad.word[3], i)}});
        return;
    }
    with_scaling(job, [&](auto size, auto scale) INLINED {
        uint32_t plane[4][4] = {};
        FOR_EACH_CHANNEL (s)
            if (s < job.destination.channels)
                scale(s, quad.word[s], plane[s]);
        if (image.fills)
            fill_quad<size.value>(job, image, quad, plane);
        store_quad<size.value>(job, image, quad, plane);
    });
}

/* For quads that are aligned, and neither fill nor cut short. Those of so many `rows` are stored.
 */
DEVICE_FUNCTION void finish_plain_quads(const resample_work &job, const image_work &image,
                                        uint32_t x, uint32_t y, int gap, int rows,
                                        const uint32_t (&words)[2][4])
{
    if (job.destination.path == ACCESS_PACKED) {
        char *to = sample_address(image.destination[0], 0, y) + size_t(x) * 3;
#pragma unroll
        for (int r = 0; r < 2; r++, to += gap * image.destination[0].row_stride)
            store_rgb_bytes(to, packed_from<1, 3>({{words[r][0]}, {words[r][1]}, {words[r][2]}}),
                            r < rows);
        return;
    }
    with_scaling(job, [&](auto size, auto scale) INLINED {
        FOR_EACH_CHANNEL (s) {
            if (s >= job.destination.channels)
                break;
            char *to = sample_address(image.destination[s], 0, y) + size_t(x) * size.value;
            ptrdiff_t lower = gap * image.destination[s].row_stride;
#pragma unroll
            for (int r = 0; r < 2; r++) {
                uint32_t scaled[4];
                scale(s, words[r][s], scaled);
                if (r < rows)
                    store_quad_packet<size.value>(to + r * lower, scaled);
            }
        }
    });
}

/* Takes two quads, at the rows `y` and `y + gap`. All lanes of a warp call it together. */
DEVICE_FUNCTION void finish_quads(const resample_work &job, const image_work &image, int32_t x,
                                  int32_t y, int gap, uint32_t (&words)[2][4])
{
    const placement &across = image.x.map.after, &down = image.y.map.after;
    if (job.finish.picks) {
#pragma unroll
        for (auto &row : words) {
            const uint32_t read[4] = {row[0], row[1], row[2], row[3]};
            FOR_EACH_CHANNEL (s)
                row[s] = job.finish.from[s] < 0 ? UINT32_MAX : chosen(read, job.finish.from[s]);
        }
    }
    int rows = (y < down.length) + (y + gap < down.length);
    bool whole = (x | 15) < across.length;
    if (image.fills)
        whole &= is_placed(&across, x) && is_placed(&across, x + 3) && is_placed(&down, y) &&
                 is_placed(&down, y + gap);
    if (job.finish.is_plain && image.rows_are_aligned && __all_sync(ALL_LANES, whole))
        return finish_plain_quads(job, image, x, y, gap, rows, words);
#pragma unroll 1
    for (int r = 0; r < rows; r++) {
        quad own = {x, y + r * gap, min(4, across.length - x)};
        FOR_EACH_CHANNEL (s)
            own.word[s] = r > 0 ? words[1][s] : words[0][s];
        finish_quad(job, image, own);
    }
}
