/* Sorts pixels by their samples, last word first, drops repeats, and sorts what is left by key. */
#include "cpu/sort/bundle.h"
#include "cpu/sort/radix.h"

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
            differs |= word_rank(pixels->value[w][i], format, w) !=
                       word_rank(pixels->value[w][kept - 1], format, w);
        move_record(pixels, kept, i);
        kept += differs;
    }
    return kept;
}

static void sort_by_samples(const radix_sorter *sorter, size_t count, pixel_format format)
{
    const records *pixels = &sorter->home;
    for (int w = pixels->values - 1; w >= 0; w--) {
        for (size_t i = 0; i < count; i++)
            pixels->key[i] = word_rank(pixels->value[w][i], format, w);
        radix_sort(sorter, 0, count, ALL_WORKERS);
    }
}

size_t find_unique(const machine *machine, const unique_job *job, void *scratch)
{
    const kernels *kernels = &machine->kernels;
    pixel_format format = view_format(&job->source);
    size_t count = view_pixels(&job->source);
    arena arena = {.memory = scratch};
    radix_sorter sorter = radix_take(machine, &arena, count, format_words(format), 0);
    if (!scratch)
        return arena.used;

    const records *pixels = &sorter.home;
    pool_expect(machine->pool, RADIX_ROUNDS * (size_t)(pixels->values + 1));
    void *word[] = {pixels->value[0], pixels->value[1], pixels->value[2], pixels->value[3]};
    line_set whole = {.width = job->source.width, .height = job->source.height, .whole = true};
    accessor source = accessor_for_reading(kernels, &job->source, 0);
    bundle all = {&whole, 0, 1, {0, (int32_t)count}, .pitch = count};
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
