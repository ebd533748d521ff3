/* What a sort needs to know of a thread's pixels, for any format, key and guides.
 *
 * Each choice is made once for the whole batch, and they follow each other: the layout gives words,
 * the type gives values, and the key gives a number. So the code grows with their sum, not with
 * their product, and no loop over pixels has a choice inside it. */
#pragma once

#include "cuda/sort/sort.cuh"

template <int Count>
struct pixel_facts {
    uint32_t key[Count] = {};
    level luminance[Count] = {};    /* Of the source. */
    uint32_t admitted = UINT32_MAX; /* A bit for each pixel. */

    template <class Where>
    DEVICE_FUNCTION pixel_facts(const sort_views &job, Where where)
    {
        int keyed = job.read[job.KEY_IMAGE].format.channels > 0 ? job.KEY_IMAGE : job.SOURCE;
#pragma unroll 1
        for (int role = job.spans.masked ? job.MASK : keyed; role <= job.SOURCE;
             role = max(role + 1, keyed)) {
            const word_view &view = job.read[role];
            pixel_batch<Count> pixels;
            with_format(view.format, [&](auto format) { pixels.load(view, format, where); });
            with_type(view.format.type, [&](auto type) {
                if (view.format.channels < 3)
                    read(pixels, {type.value, 2}, view, role == job.MASK, job.key);
                else
                    read(pixels, {type.value, 4}, view, role == job.MASK, job.key);
            });
            if (role == keyed)
                make_keys(job.key, pixels);
        }
    }

  private:
    /* `format` is constant, and has an alpha whether the view has or not. If a key needs the
     * samples' values, they take the place of the words. */
    DEVICE_FUNCTION void read(pixel_batch<Count> &pixels, pixel_format format,
                              const word_view &view, bool is_mask, const key_rule &rule)
    {
#pragma unroll
        for (int i = 0; i < Count; i++)
            luminance[i] = pixel_level(pixels.at(i, format), format);
        if (is_mask) {
            uint32_t opaque = sample_narrow(float(type_full_scale(format.type)), format.type);
            admitted = 0;
#pragma unroll
            for (int i = 0; i < Count; i++) {
                pixel p = pixels.at(i, format);
                p.alpha = format_has_alpha(view.format) ? p.alpha : opaque;
                admitted |= uint32_t(mask_admits(p, format)) << i;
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
            each([&](int i) { return whole_key(uint32_t(float_from_bits(key[i])), &rule); });
        else
            each([&](int i) { return whole_key(key[i], &rule); });
    }
};
