/* The inner loops. Each file in this folder is compiled once for every instruction set. */
#ifndef PIXWEFT_CPU_KERNELS_KERNELS_H
#define PIXWEFT_CPU_KERNELS_KERNELS_H

#include "base/backend.h"
#include "cpu/kernels/records.h"
#include <stdalign.h>

enum {
    CACHE_LINE = 64,
    CHUNK = 1024,         /* Pixels that pass from one kernel to the next in the first cache. */
    PATTERN_LENGTH = 192, /* Samples: whole vectors, and whole pixels of any size. */
    CACHED_SORT_LIMIT = 1 << 16,
    MAX_BUNDLE_LINES = 256,
    SHORT_SPAN_LIMIT = 32,
    LARGEST_BLOCK = 256,   /* The sorting network rounds a count up to a multiple of this. */
    FILTERED_ROWS = 16,    /* That are resized along x together. */
    FILTERED_COLUMNS = 64, /* Filters work on whole multiples of this. */
    BYTE_VALUES = 256,
    SHUFFLED_BYTES = 48, /* Whole pixels of any size, in three pieces. */
    SHUFFLED_PIECE = 16,
    NO_BYTE = 0x80, /* As the pick of a shuffle, it gives 0. */
    TURNED_SIDE = 8,
    BIN_COPIES = 8,
    MAX_DIGIT_BITS = 11,
    MAX_DIGITS = 1 << MAX_DIGIT_BITS
};

/* The bytes that sorting so many records in the cache needs, aligned to a cache line. */
static inline size_t cached_sort_room(size_t count)
{
    return 2 * sizeof(uint32_t) * LARGEST_BLOCK * divide_up(count, LARGEST_BLOCK);
}

/* A scale stage spread over a run of samples, again and again. */
typedef struct scale_pattern {
    alignas(CACHE_LINE) float factor[PATTERN_LENGTH];
    float addend[PATTERN_LENGTH];
    uint32_t kept[PATTERN_LENGTH]; /* All ones where a sample keeps its bits. */
    bool keeps;                    /* Whether any does. */
    bool spaced;                   /* Every fourth sample is not to be written. */
    pxw_type from, to;
} scale_pattern;

/* How SHUFFLED_BYTES of packed pixels are made from other packed pixels, again and again. Each
 * piece is picked from two windows of the source, which are as long as it is. */
typedef struct pixel_shuffle {
    uint8_t picks[2][SHUFFLED_BYTES];
    uint8_t constant[SHUFFLED_BYTES]; /* Where both picks are NO_BYTE, and elsewhere 0. */
    ptrdiff_t window[2][SHUFFLED_BYTES / SHUFFLED_PIECE]; /* From the first source pixel. */
    ptrdiff_t from_stride;
    size_t to_size, pixels; /* The latter are made at a time. */
} pixel_shuffle;

/* For pixels of three or four bytes. Each byte is a pick from the source's pixel, or a constant. */
typedef struct pixel_turn {
    uint8_t picks[4], constant[4];
    size_t to_size, from_size;
    ptrdiff_t to_pitch, from_pitch;
} pixel_turn;

/* U and V while they are summed over the rows of their samples, in an order of the kernel's own. */
typedef struct chroma_sums {
    alignas(CACHE_LINE) float sum[2][CHUNK];
    bool opens, closes; /* Whether the present row is the first of those, and the last. */
} chroma_sums;

/* Entry i is of the bytes that lie i past a multiple of PATTERN_LENGTH in their run. */
typedef struct byte_totals {
    alignas(CACHE_LINE) uint8_t min[PATTERN_LENGTH];
    uint8_t max[PATTERN_LENGTH];
    uint64_t sum[PATTERN_LENGTH];
} byte_totals;

/* What a pass of pixel/quantile.h counts: so many `bits` of a sample's order, above `shift` others
 * and below those that were `found`. */
typedef struct search_digit {
    uint32_t found;
    int bits, shift;
} search_digit;

/* Neighbours are often alike and would wait for each other in one histogram, so a pass has
 * BIN_COPIES of them, this far apart. The bin after the last takes the samples that do not count.
 */
static inline size_t bins_pitch(int bits)
{
    return ((size_t)1 << bits) + 8;
}

/* The weights of some results along an axis, each padded with zeros to `taps` entries. For floats
 * an entry is a tap. For bytes it is a pair of neighbours, as two words: the top bits of both
 * weights, and their low eight. */
typedef struct tap_table {
    size_t results, taps;
    uint32_t *first; /* The tap, or the pair, at which each result begins. */
    void *weights;
} tap_table;

/* OpenCV's filter along x: each result's first sample, and both weights as the halves of a word. */
typedef struct two_tap_table {
    size_t results;
    uint32_t *first, *weights;
    uint8_t *picks; /* Four bytes for each result, which are the kernel's own. */
    bool close;     /* The samples of each four results lie within 16. */
} two_tap_table;

/* Samples may have any alignment. Outputs are apart from inputs unless a comment allows more.
 * With `stream`, an output that starts a cache line is written past the cache. An optional kernel
 * is NULL in an instruction set that has no fast way to do it. */
typedef struct kernels {
    /* Between pixels of two to four slots of `size` bytes and a plane for each slot. */
    void (*split)(void *const plane[], const char *packed, size_t count, int slots, int size,
                  bool stream);
    void (*merge)(char *packed, void *const plane[], size_t count, int slots, int size,
                  bool stream);
    /* May work in place. */
    void (*copy)(char *to, const char *from, size_t bytes, bool stream);
    /* Copies the first three slots of pixels with four, and does not touch the last. May work in
     * place. */
    void (*copy_spaced)(char *to, const char *from, size_t count, int size);
    /* These four are optional, and go from packed pixels to packed pixels. */
    void (*shuffle_pixels)(char *to, const char *from, size_t count, const pixel_shuffle *rule,
                           bool stream);
    /* Makes a band of `rows` from as many columns. Both sides are at least TURNED_SIDE. */
    void (*turn_pixels)(char *to, const char *from, size_t width, size_t rows,
                        const pixel_turn *rule);
    /* Between pixels of three bytes and words, whose byte c is that in slot_of[c]. */
    void (*words_of_triples)(uint32_t *words, const char *triples, size_t count,
                             const int slot_of[3]);
    void (*triples_of_words)(char *triples, const uint32_t *words, size_t count,
                             const int slot_of[3]);
    /* Before another thread may see what this one has streamed. */
    void (*finish_streams)(void);
    /* `rows` and `columns` are those of `from`. */
    void (*transpose)(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t rows,
                      size_t columns, size_t size);
    /* Makes row i of column x what row (i + rotation[x]) % rows was. Rotations are not negative,
     * and only rise or only fall, by at most one a column. Columns up to the end of a cache line
     * may change too. This and the next are for elements of one byte or four. */
    void (*rotate_columns)(void *plane, size_t pitch, size_t rows, size_t columns,
                           const int32_t *rotation, size_t size);
    void (*reverse)(void *elements, size_t count, size_t size);

    /* May work in place. */
    void (*scale)(char *to, const char *from, size_t count, const scale_pattern *pattern,
                  bool stream);
    /* For at most CHUNK samples that a pattern cannot describe. May work in place. */
    void (*shape)(char *to, pxw_type to_type, const char *from, pxw_type from_type, size_t count,
                  shaping rule);
    /* Replaces each byte by its entry, of `size` bytes, in a table. May work in place. */
    void (*look_up)(char *to, const uint8_t *from, size_t count, const void *table, int size,
                    bool stream);
    void (*count_bins)(uint32_t *bins, const char *samples, size_t count, search_digit digit,
                       pxw_type type);
    /* Adds at most CHUNK samples to a channel's totals. Returns how many lead up to the first that
     * is not finite. */
    size_t (*measure)(image_totals *totals, int channel, const char *samples, size_t count,
                      pxw_type type);
    void (*measure_bytes)(byte_totals *totals, const uint8_t *bytes, size_t count);

    /* Adds samples to the sums of their columns, which are doubles for floats and else words. */
    void (*add_to_columns)(void *sums, const char *samples, size_t count, pxw_type type);
    /* Adds each `cell` of those sums, or what is left of them, to its total. */
    void (*add_to_cells)(double *totals, const void *sums, size_t count, size_t cell,
                         pxw_type type);
    /* Stores the means of cells that have so many `pixels` each. */
    void (*store_means)(char *means, const double *totals, size_t count, double pixels,
                        pxw_type type);
    /* May work in place. */
    void (*mix)(char *to, const char *first, const char *second, size_t count, mix_weights weights,
                pxw_type type);

    void (*make_gray)(char *gray, void *const rgb[3], size_t count, pxw_type type);
    /* Multiplies a plane of colours by alpha, or divides one of floats. May work in place. */
    void (*weigh)(char *to, const char *colours, const char *alpha, size_t count, float full_scale,
                  bool divides, pxw_type type);
    /* For at most CHUNK pixels. */
    void (*decode_yuv)(void *const rgb[3], void *const yuv[3], size_t count,
                       const yuv_decoding *rule, bool half_width, pxw_type type);
    /* For at most CHUNK pixels. U and V are set by the row that closes their sums, and gray has
     * NULL for those. */
    void (*encode_yuv)(void *const yuv[3], void *const rgb[3], size_t count,
                       const yuv_encoding *rule, chroma_sums *chroma, bool half_width,
                       pxw_type type);

    /* Resizes FILTERED_ROWS rows of `width` bytes or floats along x, by way of `turned`. Floats
     * come out as rows, and bytes as pairs of rows in an order that only filter_down() knows. */
    void (*filter_across)(void *const to[], const char *rows, size_t pitch, size_t width,
                          const tap_table *table, void *turned, bool bytes);
    /* Makes one row from such rows or pairs, by a table of one result. */
    void (*filter_down)(void *to, void *const from[], size_t count, const tap_table *table,
                        bool bytes);
    /* Multiplies bytes by alpha in place, or divides them, as a resize does. */
    void (*weigh_bytes)(uint8_t *colours, const uint8_t *alpha, size_t count, bool divides);
    /* Completes a table that has its first samples and weights. */
    void (*prepare_two_taps)(two_tap_table *table);
    void (*two_taps_across)(int16_t *to, const uint8_t *row, const two_tap_table *table);
    /* The same for pixels of `slots` bytes, of which it reads eight bytes at a time. Each slot's
     * results go to its own row, or nowhere if that is NULL. */
    void (*two_taps_of_pixels)(int16_t *const to[4], const uint8_t *pixels, size_t slots,
                               const two_tap_table *table);
    void (*two_taps_down)(uint8_t *to, const int16_t *upper, const int16_t *lower, size_t count,
                          int16_t upper_weight, int16_t lower_weight);
    /* Sample i becomes sample picks[i], or with no picks sample count - 1 - i. */
    void (*pick_samples)(char *to, const char *from, const uint32_t *picks, size_t count, int size);

    /* From the words of pixels. */
    void (*make_keys)(uint32_t *keys, void *const word[], size_t count, const key_rule *rule);
    void (*make_verdicts)(uint8_t *admitted, void *const word[], size_t count, pixel_format format);
    void (*make_lightnesses)(uint16_t *lightness, void *const word[], size_t count,
                             pixel_format format);
    /* Clears `selected` where a key is out of bounds. */
    void (*keep_within)(uint8_t *selected, const uint32_t *keys, size_t count, key_bounds bounds);
    /* Adds at most CHUNK keys to the histogram of a pass of pixel/selection.h. */
    void (*count_key_bins)(uint32_t *bins, const uint32_t *keys, size_t count, uint32_t found,
                           int passes_after);
    /* Between one-word pixels and keys that hold the whole pixel. May work in place. */
    void (*encode)(uint32_t *codes, const uint32_t *words, size_t count, const key_rule *rule);
    void (*decode)(uint32_t *words, const uint32_t *codes, size_t count, const key_rule *rule);
    /* Makes the keys of gray f32, and says whether floats_of_keys() will give every bit back. */
    bool (*keys_of_floats)(uint32_t *keys, const uint32_t *floats, size_t count, key_order order);
    void (*floats_of_keys)(uint32_t *floats, const uint32_t *keys, size_t count, key_order order);
    /* Sets joined[i], for 0 < i < count <= CHUNK, to whether pixels i - 1 and i are both selected
     * with no edge between them. */
    void (*join)(uint8_t *joined, void *const word[], pixel_format format, const uint8_t *admitted,
                 uint32_t *keys, size_t count, const sort_job *job);

    key_range (*find_range)(const uint32_t *keys, size_t count);
    void (*count_digits)(uint32_t *counts, const uint32_t *keys, size_t count, digit_rule rule);
    /* Appends each record to its digit's bucket, which goes on at next[digit]. */
    void (*distribute)(const records *to, uint32_t *next, const records *from, size_t count,
                       digit_rule rule);
    /* A stable sort in place, which slows down beyond CACHED_SORT_LIMIT records. */
    void (*sort_cached)(const records *records, size_t count, void *workspace);
    /* The same for each span among at most CHUNK records, none longer than SHORT_SPAN_LIMIT. */
    void (*sort_short_spans)(const records *records, const uint8_t *joined, size_t count);
    /* Optional. Parts a set of many keys that differ, in place. It returns the lesser ones, and
     * leaves the others in the set. With this kernel, sort_cached() needs no room for bare keys. */
    key_set (*part_keys)(key_set *set);

    /* Adds to a histogram. */
    void (*count_bytes)(uint32_t histogram[BYTE_VALUES], const uint8_t *bytes, size_t count);
    /* Sorts a span of `count` samples, and perhaps some of the spans that follow it and end by
     * `most`. Returns where it stopped. `joined` is not read if `most` is `count`. */
    size_t (*sort_bytes)(uint8_t *bytes, size_t count, const uint8_t *joined, size_t most,
                         bool descending);
    /* As `join`, for any count. `admitted` is NULL without a mask. */
    void (*join_bytes)(uint8_t *joined, const uint8_t *bytes, const uint8_t *admitted, size_t count,
                       const span_rule *rule);
} kernels;

void kernels_fill_baseline(kernels *table);
void kernels_fill_avx2(kernels *table);
void kernels_fill_avx512(kernels *table);

#endif
