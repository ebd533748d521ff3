/* Kernels that turn pixels into keys, codes and the links between the pixels of a span. */
#include "cpu/kernels/vector.h"

#if defined(TARGET_AVX2) || defined(TARGET_AVX512)
#include "cpu/kernels/avx_samples.h"

/* integer_luminance() of words of bytes, by products of 16 bits, which compilers do not find. */
TEMPLATE vector luminances_of(vector words)
{
    integers red_and_blue = (integers)(words & 0x00FF00FF);
    integers green_and_rest = AVX(srli_epi16)((integers)words, 8);
    return (vector)AVX(madd_epi16)(red_and_blue, AVX(set1_epi32)(RED_WEIGHT | BLUE_WEIGHT << 16)) +
           (vector)AVX(madd_epi16)(green_and_rest, AVX(set1_epi32)(GREEN_WEIGHT));
}
#endif

/* Where a format has no alpha a sample that nothing reads stands in for it. */
TEMPLATE pixel pixel_at(const records *pixels, size_t i, pixel_format format)
{
    uint32_t sample[4];
#pragma GCC unroll 4
    for (int c = 0; c < 4; c++)
        sample[c] = records_sample(pixels, i, c < format.channels ? c : 0, format.type);
    return pixel_from_samples(sample, format.channels);
}

/* Gray and RGB are read as if they had alpha, which halves the number of loops. */
static records with_alpha(void *const word[], pixel_format format)
{
    records padded = {0};
    for (int w = 0; w < MAX_VALUES; w++)
        padded.value[w] = word[w < format_words(format) ? w : 0];
    return padded;
}

/* Calls a template with those channels and the type as constant last arguments. */
#define FOR_FORMAT(format, function, ...)                                                          \
    if ((format).channels < 3) {                                                                   \
        FOR_TYPE((format).type, function, __VA_ARGS__, 2)                                          \
    } else {                                                                                       \
        FOR_TYPE((format).type, function, __VA_ARGS__, 4)                                          \
    }

TEMPLATE void each_key(uint32_t *keys, records pixels, size_t count, key_rule rule)
{
    size_t done = 0;
#ifdef AVX
    bool of_bytes =
        rule.key == PXW_KEY_LUMINANCE && rule.format.type == PXW_U8 && rule.format.channels > 2;
    for (; of_bytes && !rule.order.descending && done + LANES <= count; done += LANES)
        *(loose_vector *)(keys + done) = luminances_of(*(loose_vector *)(pixels.value[0] + done));
#endif
    INDEPENDENT
    for (size_t i = done; i < count; i++)
        keys[i] = pixel_key(pixel_at(&pixels, i, rule.format), &rule);
}

TEMPLATE void keys_by(uint32_t *keys, records pixels, size_t count, const key_rule *asked,
                      pixel_format format, pxw_key key)
{
    key_rule rule = {
        key, format, {asked->order.descending, asked->order.nan_first}, asked->largest};
    /* A fraction of bytes has two forms, and only a loop that knows which becomes vectors. */
    if (format.type == PXW_U8 && traits_of_key(key).range == 0)
        asked->largest == UINT32_MAX
            ? each_key(keys, pixels, count, key_rule_make(key, format, rule.order))
            : each_key(keys, pixels, count, key_rule_for_order(rule));
    else
        each_key(keys, pixels, count, rule);
}

TEMPLATE void keys_of_format(uint32_t *keys, records pixels, size_t count, const key_rule *rule,
                             int channels, pxw_type type)
{
#define KEY_CASE(key, ...)                                                                         \
    case key:                                                                                      \
        keys_by(keys, pixels, count, rule, (pixel_format){type, channels}, key);                   \
        break;
    switch (rule->key) {
        PIXEL_KEYS(KEY_CASE)
    }
}

static void make_keys(uint32_t *keys, void *const word[], size_t count, const key_rule *rule){
    FOR_FORMAT(rule->format, keys_of_format, keys, with_alpha(word, rule->format), count, rule)}

TEMPLATE void verdicts_of_format(uint8_t *admitted, records mask, size_t count, bool has_alpha,
                                 int channels, pxw_type type)
{
    pixel_format format = {type, channels}, opaque = {type, channels - 1};
    INDEPENDENT
    for (size_t i = 0; i < count; i++)
        admitted[i] = (uint8_t)mask_admits(pixel_at(&mask, i, format), has_alpha ? format : opaque);
}

static void make_verdicts(uint8_t *admitted, void *const word[], size_t count, pixel_format format){
    FOR_FORMAT(format, verdicts_of_format, admitted, with_alpha(word, format), count,
               format_has_alpha(format))}

TEMPLATE void lightnesses_of_format(uint16_t *lightness, records mask, size_t count, bool has_alpha,
                                    int channels, pxw_type type)
{
    pixel_format format = {type, channels};
    uint32_t opaque = has_alpha ? 0 : sample_of_full_scale(type), own = -(uint32_t)has_alpha;
    INDEPENDENT
    for (size_t i = 0; i < count; i++) {
        pixel p = pixel_at(&mask, i, format);
        p.alpha = (p.alpha & own) | opaque;
        lightness[i] = (uint16_t)mask_lightness(p, format);
    }
}

static void make_lightnesses(uint16_t *lightness, void *const word[], size_t count,
                             pixel_format format)
{
    FOR_FORMAT(format, lightnesses_of_format, lightness, with_alpha(word, format), count,
               format_has_alpha(format))
}

static void keep_within(uint8_t *restrict selected, const uint32_t *keys, size_t count,
                        key_bounds bounds)
{
    size_t done = 0;
#ifdef AVX
    /* Bounds that leave out NO_KEY need one comparison, which an offset makes one of signed
     * numbers. */
    int32_t offset = (int32_t)(SIGN_BIT - bounds.low),
            most = (int32_t)((bounds.high - bounds.low) ^ SIGN_BIT);
    bool plain = bounds.low <= bounds.high && bounds.high != NO_KEY;
    for (; plain && done + sizeof(vector) <= count; done += sizeof(vector)) {
        integers outside[4];
        UNROLLED
        for (size_t i = 0; i < 4; i++) {
            integers key = (integers) * (const loose_vector *)(keys + done + i * LANES);
            outside[i] = (integers)((vector)AVX(add_epi32)(key, AVX(set1_epi32)(offset)) > most);
        }
        vector bytes = (vector)AVX(packs_epi16)(AVX(packs_epi32)(outside[0], outside[1]),
                                                AVX(packs_epi32)(outside[2], outside[3]));
        *(loose_vector *)(selected + done) &= ~SHUFFLE(bytes, bytes, UNPACKED_BYTES) & 0x01010101;
    }
#endif
    for (size_t i = done; i < count; i++)
        selected[i] &= (uint8_t)key_is_within(keys[i], bounds);
}

static void count_key_bins(uint32_t *bins, const uint32_t *keys, size_t count, uint32_t found,
                           int passes_after)
{
    uint32_t bin[CHUNK];
    for (size_t i = 0; i < count; i++)
        bin[i] = key_search_bin(found, passes_after, keys[i]);
    for (size_t i = 0; i < count; i++)
        if (bin[i] < KEY_BINS)
            bins[bin[i]]++;
}

static void encode(uint32_t *codes, const uint32_t *words, size_t count, const key_rule *rule)
{
    code_rule code = code_rule_make(rule);
    bool descending = rule->order.descending;
    INDEPENDENT
    for (size_t i = 0; i < count; i++)
        codes[i] = code.kind == CODE_OF_SAMPLE
                       ? sample_code_from_word(words[i], code)
                       : code_from_pixel(words[i] & 0xFF, words[i] >> 8 & 0xFF,
                                         words[i] >> 16 & 0xFF, descending);
}

static void decode(uint32_t *words, const uint32_t *codes, size_t count, const key_rule *rule)
{
    code_rule code = code_rule_make(rule);
    bool descending = rule->order.descending;
    INDEPENDENT
    for (size_t i = 0; i < count; i++) {
        pixel p = pixel_from_code(codes[i], descending);
        words[i] = code.kind == CODE_OF_SAMPLE ? word_from_sample_code(codes[i], code)
                                               : p.red | p.green << 8 | p.blue << 16;
    }
}

TEMPLATE level level_at(const level *levels, size_t i, pxw_type type)
{
    return type_is_float(type) ? (level){.real = levels[i].real}
                               : (level){.whole = levels[i].whole};
}

TEMPLATE void join_format(uint8_t *restrict joined, records pixels, const uint8_t *admitted,
                          size_t count, const sort_job *job, int channels, pxw_type type)
{
    alignas(CACHE_LINE) uint32_t selected[CHUNK];
    alignas(CACHE_LINE) level levels[CHUNK];
    pixel_format format = {type, channels};
    span_rule rule = job->spans;
    uint32_t unmasked = !rule.masked;
    rule.keep_nan &= key_is_nan(0, &job->key);
    for (size_t i = 0; i < count; i++) {
        level luminance = pixel_level(pixel_at(&pixels, i, format), format);
        levels[i].whole = luminance.whole;
        selected[i] = span_selects(&rule, type, luminance, admitted[i] | unmasked,
                                   float_key_is_nan(pixels.key[i]));
    }
    for (size_t i = 1; i < count; i++)
        joined[i] = (uint8_t)(selected[i - 1] & selected[i]);
    if (rule.edges)
        for (size_t i = 1; i < count; i++)
            joined[i] &= !span_cut_by_edge(&rule, type, level_at(levels, i - 1, type),
                                           level_at(levels, i, type));
}

static void join(uint8_t *joined, void *const word[], pixel_format format, const uint8_t *admitted,
                 uint32_t *keys, size_t count, const sort_job *job)
{
    records pixels = with_alpha(word, format);
    pixels.key = keys;
    FOR_FORMAT(format, join_format, joined, pixels, admitted, count, job)
}

void TARGETED(add_key_kernels)(kernels *table)
{
    table->make_keys = make_keys;
    table->make_verdicts = make_verdicts;
    table->make_lightnesses = make_lightnesses;
    table->keep_within = keep_within;
    table->count_key_bins = count_key_bins;
    table->encode = encode;
    table->decode = decode;
    table->join = join;
}
