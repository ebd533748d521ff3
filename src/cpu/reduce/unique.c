/* Sorts pixels by their samples, last word first, drops repeats, and sorts what is left by key. */
#include "cpu/sort/bundle.h"
#include "cpu/sort/radix.h"

/* A word's samples as one number that orders them, first channel first, with -0 as +0. */
static inline uint32_t word_rank(uint32_t word, pxw_type type, int samples)
{
    int bits = 8 * type_size(type);
    uint32_t sign = 1U << (bits - 1), rank = 0;
    if (bits == 8 && !type_is_float(type))
        return __builtin_bswap32(word) >> (32 - 8 * samples);
    for (int s = 0; s < samples; s++) {
        uint32_t sample = word >> s * bits & (2 * sign - 1), magnitude = sample & (sign - 1);
        uint32_t as_float = sample & sign ? sign - magnitude : sign + magnitude;
        rank |= (type_is_float(type) ? as_float : sample) << (samples - 1 - s) * bits;
    }
    return rank;
}

static int samples_in_word(pixel_format format, int w)
{
    int per_word = 4 / type_size(format.type), rest = format.channels - w * per_word;
    return rest < per_word ? rest : per_word;
}

static void move_record(const records *pixels, size_t to, size_t from)
{
    for (int w = 0; w < pixels->values; w++)
        pixels->value[w][to] = pixels->value[w][from];
}

static size_t drop_nans(const records *pixels, size_t count, const key_rule *rule)
{
    pxw_type type = rule->format.type;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        bool nan = key_is_nan(pixels->key[i], rule);
        for (int c = 0; c < rule->format.channels; c++)
            nan |= isnan(sample_widen(records_sample(pixels, i, c, type), type)) != 0;
        move_record(pixels, kept, i);
        kept += !nan;
    }
    return kept;
}

/* The keys are the ranks of the first word. */
static size_t drop_repeats(const records *pixels, size_t count, pixel_format format)
{
    size_t kept = count > 0;
    for (size_t i = 1; i < count; i++) {
        bool differs = pixels->key[i] != pixels->key[i - 1];
        for (int w = 1; w < pixels->values; w++)
            differs |=
                word_rank(pixels->value[w][i], format.type, samples_in_word(format, w)) !=
                word_rank(pixels->value[w][kept - 1], format.type, samples_in_word(format, w));
        move_record(pixels, kept, i);
        kept += differs;
    }
    return kept;
}

static void sort_by_samples(const radix_sorter *sorter, size_t count, pixel_format format)
{
    const records *pixels = &sorter->home;
    for (int w = pixels->values - 1; w >= 0; w--) {
        int samples = samples_in_word(format, w);
        for (size_t i = 0; i < count; i++)
            pixels->key[i] = word_rank(pixels->value[w][i], format.type, samples);
        radix_sort(sorter, 0, count, ALL_WORKERS);
    }
}

size_t find_unique(const machine *machine, const backend_job *job, void *scratch)
{
    const kernels *kernels = &machine->kernels;
    pixel_format format = view_format(&job->source);
    size_t count = view_pixels(&job->source);
    arena arena = {.memory = scratch};
    radix_sorter sorter = radix_take(machine, &arena, count, format_words(format), 0);
    if (!scratch)
        return arena.used;

    const records *pixels = &sorter.home;
    void *word[] = {pixels->value[0], pixels->value[1], pixels->value[2], pixels->value[3]};
    line_set whole = {.width = job->source.width, .height = job->source.height, .whole = true};
    accessor source = accessor_for_reading(kernels, &job->source, 0);
    bundle all = {&whole, 0, 1, {0, (int32_t)count}, count};
    bundle_load(&all, &source, CONTENT_WORDS, NULL, word);
    if (type_is_float(format.type)) {
        kernels->make_keys(pixels->key, word, count, &job->key);
        count = drop_nans(pixels, count, &job->key);
    }
    job->counts->dropped = (int32_t)(view_pixels(&job->source) - count);

    sort_by_samples(&sorter, count, format);
    count = drop_repeats(pixels, count, format);
    kernels->make_keys(pixels->key, word, count, &job->key);
    radix_sort(&sorter, 0, count, ALL_WORKERS);
    job->counts->kept = (int32_t)count;

    /* A single row counts as flat, so the width of `whole` does not matter. */
    accessor destination = accessor_for_writing(kernels, &job->destination, 0);
    all.extent.length = job->counts->kept;
    bundle_store(&all, &destination, CONTENT_WORDS, word);
    return arena.used;
}
