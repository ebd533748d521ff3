/* What a sort needs to know of a thread's pixels, for any format, key and guides.
 *
 * Each choice is made once for the whole batch, and they follow each other: the layout gives words,
 * the type gives values, and the key gives a number. So the code grows with their sum, not with
 * their product, and no loop over pixels has a choice inside it. */
#pragma once

#include "cuda/sort/sort.cuh"

/* Takes each x for an index in reading order, unless `width` is 0. */
template <int Count>
DEVICE_FUNCTION void wrap_coordinates(uint32_t width, coordinate (&at)[Count])
{
    if (width != 0)
#pragma unroll
        for (int i = 0; i < Count; i++)
            at[i] = coordinate_of(width, at[i].x, at[i].present);
}

/* Gives `work` the format in which to read one of the job's images. That is a constant for the
 * commonest, where the luminance is all that is wanted of them. */
template <class Work>
DEVICE_FUNCTION void with_format_to_read(const sort_views &job, int role, Work work)
{
    const word_view &view = job.read[role];
    pixel_format format = view.format;
    /* A fourth byte may be a colour, and only comes with the rest if they are loaded as a word. */
    bool alpha_is_spare = role != job.MASK && (format.type != PXW_U8 || view.step == WORD);
    bool colour = format.channels == 3 || (format.channels == 4 && alpha_is_spare);
    colour = colour && (role != job.keyed || job.key.key == PXW_KEY_LUMINANCE);
    if (colour)
        with_type(format.type, [&](auto type) INLINED { work(known_format<type.value, 3>()); });
    else if (pixel_size(format) == 1 && (role != job.keyed || key_channel(&job.key) == 0))
        work(gray8());
    else if (format.type == PXW_F32 && role == job.keyed && is_gray_value(job.key))
        work(known_format<PXW_F32, 1>());
    else
        work(format);
}

template <int Count>
struct pixel_facts {
    level luminance[Count];
    uint32_t key[Count]; /* For a mask, its verdict. */

    template <class Format, class Where>
    DEVICE_FUNCTION pixel_facts(const sort_views &job, int role, Format format, Where where)
    {
        const word_view &view = job.read[role];
        bool is_mask = role == job.MASK;
        pixel_batch<Count> pixels;
        if constexpr (IS_KNOWN<Format>) {
            pixels.load(view, format, where);
            find(pixels, format, is_mask, key_rule_make(PXW_KEY_LUMINANCE, format, job.key.order));
        } else {
            pixel_size(format) == 3 ? pixels.load(view, rgb8(), where)
                                    : pixels.load(view, format, where);
            find(pixels, format, is_mask, job.key);
        }
    }

    /* Of pixels that are loaded already. */
    template <class Format>
    DEVICE_FUNCTION pixel_facts(pixel_batch<Count> pixels, Format format, bool is_mask,
                                const key_rule &rule)
    {
        find(pixels, format, is_mask, rule);
    }

  private:
    template <class Format>
    DEVICE_FUNCTION void find(pixel_batch<Count> &pixels, Format format, bool is_mask,
                              const key_rule &rule)
    {
        if constexpr (IS_KNOWN<Format>)
            read(pixels, format, format, is_mask, rule);
        else
            with_type(format.type, [&](auto type) {
                if (format.channels < 3)
                    read(pixels, {type.value, 2}, format, is_mask, rule);
                else
                    read(pixels, {type.value, 4}, format, is_mask, rule);
            });
        if (!is_mask)
            make_keys(rule, pixels);
    }

    /* `format` is constant, and may have an alpha that the `real` one lacks. If a key needs the
     * samples' values, they take the place of the words. */
    DEVICE_FUNCTION void read(pixel_batch<Count> &pixels, pixel_format format, pixel_format real,
                              bool is_mask, const key_rule &rule)
    {
#pragma unroll
        for (int i = 0; i < Count; i++)
            luminance[i] = format.type == PXW_U8 && format.channels >= 3
                               ? level{int32_t(luminance_of_word(pixels.word[0][i]))}
                               : pixel_level(pixels.at(i, format), format);
        if (is_mask) {
            uint32_t opaque = sample_of_full_scale(format.type);
#pragma unroll
            for (int i = 0; i < Count; i++) {
                pixel p = pixels.at(i, format);
                p.alpha = format_has_alpha(real) ? p.alpha : opaque;
                key[i] = mask_admits(p, format);
            }
        } else if (rule.key != PXW_KEY_LUMINANCE) {
#pragma unroll
            for (int i = 0; i < Count; i++) {
                colour c = colour_of(pixels.at(i, format), format.type);
                pixels.word[0][i] = float_bits(c.red), pixels.word[1][i] = float_bits(c.green);
                pixels.word[2][i] = float_bits(c.blue), pixels.word[3][i] = float_bits(c.alpha);
            }
        }
    }

    /* pixel_key(), with its choices outside the loops. */
    DEVICE_FUNCTION void make_keys(const key_rule &rule, const pixel_batch<Count> &values)
    {
        auto each = [&](auto key_of) {
#pragma unroll
            for (int i = 0; i < Count; i++)
                key[i] = key_of(i);
        };
        bool whole = rule.largest != UINT32_MAX;
        switch (rule.key) {
#define KEY_CASE(number, ...)                                                                      \
    case number:                                                                                   \
        each([&](int i) {                                                                          \
            return number == PXW_KEY_LUMINANCE                                                     \
                       ? luminance[i].whole                                                        \
                       : float_bits(colour_key_value(                                              \
                             colour_of(values.at(i, {PXW_F32, 4}), PXW_F32), number, false));      \
        });                                                                                        \
        break;
            PIXEL_KEYS(KEY_CASE)
#undef KEY_CASE
        }
        if (!whole)
            each([&](int i) { return float_key(float_from_bits(key[i]), rule.order); });
        else if (rule.key != PXW_KEY_LUMINANCE)
            each([&](int i) {
                return whole_key(uint32_t(float_from_bits(key[i]) * key_steps(rule.key)), &rule);
            });
        else
            each([&](int i) { return whole_key(key[i], &rule); });
    }
};

/* Calls `work(i, key)`, for few pixels at a time, since some keys take many registers. */
template <class Format, int Count, class Work>
DEVICE_FUNCTION void each_key(const pixel_batch<Count> &pixels, Format format, const key_rule &rule,
                              Work work)
{
    constexpr int FEW = 4;
#pragma unroll
    for (int first = 0; first < Count; first += FEW) {
        pixel_batch<FEW> few;
        /* Or what any key needs would be made beforehand, whichever is asked for. */
        few.each_word(format, [&](uint32_t &word, int i, int word_index) {
            word = opaque(pixels.word[word_index][first + i]);
        });
        pixel_facts<FEW> facts(few, format, false, rule);
#pragma unroll
        for (int i = 0; i < FEW; i++)
            work(first + i, facts.key[i]);
    }
}
