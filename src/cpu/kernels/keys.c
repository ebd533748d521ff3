/* Kernels that turn pixels into keys, codes and the links between the pixels of a span. */
#include "cpu/kernels/target.h"
#include "pixel/code.h"

/* Where a format has no alpha its place is taken by a sample that nothing reads. */
TEMPLATE pixel pixel_at(const records *pixels, size_t i, pixel_format format)
{
    uint32_t sample[4];
#pragma GCC unroll 4
    for (int c = 0; c < 4; c++)
        sample[c] = records_sample(pixels, i, c < format.channels ? c : 0, format.type);
    return pixel_from_samples(sample, format.channels);
}

/* Gray and RGB are read as if they had alpha, which halves the number of loops. */
static records with_alpha(const records *pixels)
{
    records padded = *pixels;
    for (int w = pixels->words; w < MAX_WORDS; w++)
        padded.word[w] = pixels->word[0];
    return padded;
}

TEMPLATE void keys_by(uint32_t *keys, records pixels, size_t count, const key_rule *asked,
                      pixel_format format, pxw_key key)
{
    key_rule rule = {
        key, format, {asked->order.descending, asked->order.nan_first}, asked->largest};
    INDEPENDENT
    for (size_t i = 0; i < count; i++)
        keys[i] = pixel_key(pixel_at(&pixels, i, format), &rule);
}

TEMPLATE void keys_of_format(uint32_t *keys, records pixels, size_t count, const key_rule *rule,
                             pixel_format format)
{
#define KEY_CASE(key)                                                                              \
    case key:                                                                                      \
        keys_by(keys, pixels, count, rule, format, key);                                           \
        break
    switch (rule->key) {
        KEY_CASE(PXW_KEY_LUMINANCE);
        KEY_CASE(PXW_KEY_LIGHTNESS);
        KEY_CASE(PXW_KEY_VALUE);
        KEY_CASE(PXW_KEY_MINIMUM);
        KEY_CASE(PXW_KEY_INTENSITY);
        KEY_CASE(PXW_KEY_SATURATION);
        KEY_CASE(PXW_KEY_HUE);
        KEY_CASE(PXW_KEY_RED);
        KEY_CASE(PXW_KEY_GREEN);
        KEY_CASE(PXW_KEY_BLUE);
        KEY_CASE(PXW_KEY_ALPHA);
    }
}

TEMPLATE void keys_of_type(uint32_t *keys, records pixels, size_t count, const key_rule *rule,
                           pxw_type type)
{
    if (rule->format.channels < 3)
        keys_of_format(keys, pixels, count, rule, (pixel_format){type, 2});
    else
        keys_of_format(keys, pixels, count, rule, (pixel_format){type, 4});
}

static void make_keys(uint32_t *keys, const records *pixels, size_t count, const key_rule *rule)
{
    FOR_TYPE(rule->format.type, keys_of_type, keys, with_alpha(pixels), count, rule);
}

TEMPLATE void levels_of_format(level *levels, records pixels, size_t count, pixel_format format)
{
    INDEPENDENT
    for (size_t i = 0; i < count; i++)
        levels[i].whole = pixel_level(pixel_at(&pixels, i, format), format).whole;
}

TEMPLATE void levels_of_type(level *levels, records pixels, size_t count, bool gray, pxw_type type)
{
    if (gray)
        levels_of_format(levels, pixels, count, (pixel_format){type, 1});
    else
        levels_of_format(levels, pixels, count, (pixel_format){type, 3});
}

static void make_levels(level *levels, const records *pixels, size_t count, pixel_format format)
{
    FOR_TYPE(format.type, levels_of_type, levels, *pixels, count, format.channels < 3);
}

TEMPLATE void verdicts_of_format(uint32_t *admitted, records mask, size_t count,
                                 pixel_format format)
{
    INDEPENDENT
    for (size_t i = 0; i < count; i++)
        admitted[i] = mask_admits(pixel_at(&mask, i, format), format);
}

TEMPLATE void verdicts_of_type(uint32_t *admitted, records mask, size_t count, int channels,
                               pxw_type type)
{
    if (channels == 1)
        verdicts_of_format(admitted, mask, count, (pixel_format){type, 1});
    else if (channels == 2)
        verdicts_of_format(admitted, mask, count, (pixel_format){type, 2});
    else if (channels == 3)
        verdicts_of_format(admitted, mask, count, (pixel_format){type, 3});
    else
        verdicts_of_format(admitted, mask, count, (pixel_format){type, 4});
}

static void make_verdicts(uint32_t *admitted, const records *mask, size_t count,
                          pixel_format format)
{
    FOR_TYPE(format.type, verdicts_of_type, admitted, *mask, count, format.channels);
}

/* A gray integer is its own code, turned round for a descending sort. */
static void recode_gray(uint32_t *to, const uint32_t *from, size_t count, const key_rule *rule)
{
    uint32_t full = rule->largest, flipped = rule->order.descending ? full : 0;
    INDEPENDENT
    for (size_t i = 0; i < count; i++)
        to[i] = (from[i] & full) ^ flipped;
}

static void encode(uint32_t *codes, const uint32_t *words, size_t count, const key_rule *rule)
{
    if (rule->key != PXW_KEY_LUMINANCE) {
        recode_gray(codes, words, count, rule);
        return;
    }
    bool descending = rule->order.descending;
    INDEPENDENT
    for (size_t i = 0; i < count; i++)
        codes[i] = code_from_pixel(words[i] & 0xFF, words[i] >> 8 & 0xFF, words[i] >> 16 & 0xFF,
                                   descending);
}

static void decode(uint32_t *words, const uint32_t *codes, size_t count, const key_rule *rule)
{
    if (rule->key != PXW_KEY_LUMINANCE) {
        recode_gray(words, codes, count, rule);
        return;
    }
    bool descending = rule->order.descending;
    INDEPENDENT
    for (size_t i = 0; i < count; i++) {
        pixel p = pixel_from_code(codes[i], descending);
        words[i] = p.red | p.green << 8 | p.blue << 16;
    }
}

TEMPLATE level level_at(const level *levels, size_t i, pxw_type type)
{
    return type_is_float(type) ? (level){.real = levels[i].real}
                               : (level){.whole = levels[i].whole};
}

/* Compilers vectorise these rules only one option at a time. */
TEMPLATE void select_pixels(uint32_t *restrict selected, const level *levels,
                            const uint32_t *admitted, const uint32_t *keys, size_t count,
                            const backend_job *job, pxw_type type)
{
    const span_rule *spans = &job->spans;
    span_rule threshold = {.threshold = true, .low = spans->low, .high = spans->high};
    uint32_t unbounded = !spans->threshold, unmasked = !spans->masked, inverted = spans->invert;
    uint32_t nans_stay = spans->keep_nan && key_is_nan(0, &job->key);
    for (size_t i = 0; i < count; i++) {
        uint32_t within = span_selects(&threshold, type, level_at(levels, i, type), true, false);
        uint32_t chosen = (within | unbounded) & (admitted[i] | unmasked);
        selected[i] = (chosen ^ inverted) & ~(nans_stay & float_key_is_nan(keys[i]));
    }
}

TEMPLATE void join_type(uint8_t *restrict joined, const level *levels, const uint32_t *admitted,
                        const uint32_t *keys, size_t count, const backend_job *job, pxw_type type)
{
    alignas(CACHE_LINE) uint32_t selected[CHUNK];
    select_pixels(selected, levels, admitted, keys, count, job, type);
    for (size_t i = 1; i < count; i++)
        joined[i] = (uint8_t)(selected[i - 1] & selected[i]);
    span_rule edges = {.edges = true, .edge = job->spans.edge};
    if (job->spans.edges)
        for (size_t i = 1; i < count; i++)
            joined[i] &= !span_cut_by_edge(&edges, type, level_at(levels, i - 1, type),
                                           level_at(levels, i, type));
}

static void join(uint8_t *joined, const level *levels, const uint32_t *admitted,
                 const uint32_t *keys, size_t count, const backend_job *job)
{
    if (type_is_float(job->source.type))
        join_type(joined, levels, admitted, keys, count, job, PXW_F32);
    else
        join_type(joined, levels, admitted, keys, count, job, PXW_U8);
}

void TARGETED(add_key_kernels)(kernels *table)
{
    table->make_keys = make_keys;
    table->make_levels = make_levels;
    table->make_verdicts = make_verdicts;
    table->encode = encode;
    table->decode = decode;
    table->join = join;
}
