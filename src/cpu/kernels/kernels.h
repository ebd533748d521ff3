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
 * With `stream`, an output that starts a cache line is written past the cache. */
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
    /* Before another thread may see what this one has streamed. */
    void (*finish_streams)(void);
    /* These three are for elements of one byte or four. `rows` and `columns` are those of `from`.
     */
    void (*transpose)(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t rows,
                      size_t columns, size_t size);
    /* Makes row i of column x what row (i + rotation[x]) % rows was. Rotations are not negative,
     * and only rise or only fall, by at most one a column. Columns up to the end of a cache line
     * may change too. */
    void (*rotate_columns)(void *plane, size_t pitch, size_t rows, size_t columns,
                           const int32_t *rotation, size_t size);
    void (*reverse)(void *elements, size_t count, size_t size);

    /* May work in place. */
    void (*scale)(char *to, const char *from, size_t count, const scale_pattern *pattern,
                  bool stream);
    /* For at most CHUNK samples that a pattern cannot describe. May work in place. */
    void (*shape)(char *to, pxw_type to_type, const char *from, pxw_type from_type, size_t count,
                  shaping rule);
    /* Adds samples to the histogram of a pass of pixel/quantile.h. */
    void (*count_bins)(uint32_t *bins, const char *samples, size_t count, uint32_t found, int pass,
                       pxw_type type);
    /* Adds at most CHUNK samples to a channel's totals. Returns how many lead up to the first that
     * is not finite. */
    size_t (*measure)(image_totals *totals, int channel, const char *samples, size_t count,
                      pxw_type type);

    /* Adds samples to the sums of their columns, which are doubles for floats and else words. */
    void (*add_to_columns)(void *sums, const char *samples, size_t count, pxw_type type);
    /* Adds each `cell` of those sums, or what is left of them, to its total. */
    void (*add_to_cells)(double *totals, const void *sums, size_t count, size_t cell,
                         pxw_type type);
    /* Stores the means of cells that have so many `pixels` each. */
    void (*store_means)(char *means, const double *totals, size_t count, double pixels,
                        pxw_type type);
    /* Blends `second` into `first`. */
    void (*mix)(char *first, const char *second, size_t count, mix_weights weights, pxw_type type);

    void (*make_gray)(char *gray, void *const rgb[3], size_t count, pxw_type type);
    /* Multiplies a plane of colours by alpha, or divides one of floats. May work in place. */
    void (*weigh)(char *to, const char *colours, const char *alpha, size_t count, float full_scale,
                  bool divides, pxw_type type);
    /* For at most CHUNK pixels. */
    void (*decode_yuv)(void *const rgb[3], void *const yuv[3], size_t count,
                       const yuv_decoding *rule, bool half_width, pxw_type type);
    /* Adds a row of colours to the sums of Y, U or V. Chroma takes pixels in twos, or each twice.
     */
    void (*add_to_sums)(float *sums, void *const rgb[3], size_t count, const yuv_encoding *rule,
                        int which, bool half_width, pxw_type type);
    void (*store_sums)(char *samples, const float *sums, size_t count, const yuv_encoding *rule,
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
