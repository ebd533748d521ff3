#include "io/formats/jpeg/scan.h"

#include "base/sizes.h"
#include <string.h>

enum {
    LONGEST_CODE = 16,
    FIRST_BITS = 8,
    JOINED_BITS = 12,
    LONGEST_STRIDE = (64 - JOINED_BITS) / 3, /* In a table, for top_up(). */
    MOST_DC_BITS = 11,                       /* After a code, for samples of 8 bits. */
    MOST_AC_BITS = 10,
    SIXTEEN_ZEROS = 0xF0,
    MCU_BYTES = D_MAX_BLOCKS_IN_MCU * DCTSIZE2 * (LONGEST_CODE + MOST_DC_BITS) / 8 + 16,
    WINDOW_BYTES = 1 << 14
};

/* What one or more codes pass over: bits in the low byte, and coefficients in the high one. Those
 * are fewer than a block's, with END_OF_BLOCK added; or UNKNOWN. So strides add up as numbers. */
typedef uint16_t stride;

enum {
    COEFFICIENT = 1 << 8,
    WHOLE_BLOCK = DCTSIZE2 * COEFFICIENT,
    UNKNOWN = WHOLE_BLOCK,
    END_OF_BLOCK = 2 * WHOLE_BLOCK
};

static inline unsigned bits_of(unsigned stride)
{
    return stride % COEFFICIENT;
}

typedef struct code_table {
    const JHUFF_TBL *codes;
    bool is_dc;
    stride first[1 << FIRST_BITS]; /* By the next bits, of one code. */
} code_table;

/* By the next n bits, from 1 << n on, of all the codes that lie in those. */
typedef struct ac_table {
    code_table single;
    stride joined[2 << JOINED_BITS];
} ac_table;

static stride stride_of(const code_table *table, unsigned length, unsigned symbol)
{
    unsigned extra = table->is_dc ? symbol : symbol % 16;
    bool valid = table->is_dc
                     ? extra <= MOST_DC_BITS
                     : extra <= MOST_AC_BITS && (extra || !symbol || symbol == SIXTEEN_ZEROS);
    unsigned coefficients = table->is_dc ? COEFFICIENT
                            : symbol     ? (symbol / 16 + 1) * COEFFICIENT
                                         : END_OF_BLOCK;
    return valid ? (stride)(length + extra + coefficients) : UNKNOWN;
}

/* `first`, with each of `next` where the sum is still a stride. */
static void join(stride *restrict joined, stride first, const stride *restrict next, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        stride sum = (stride)(first + next[i]);
        joined[i] = (sum & WHOLE_BLOCK) || bits_of(sum) > LONGEST_STRIDE ? first : sum;
    }
}

/* For each value of `width` bits, joined with the `narrower` strides if there are any. libjpeg has
 * checked that the codes fit their lengths. */
static void find_strides(stride *strides, unsigned width, const code_table *table,
                         const stride *narrower)
{
    const UINT8 *symbol = table->codes->huffval;
    const stride *end = strides + (1 << width);
    for (unsigned length = 1; length <= width; length++) {
        for (unsigned i = 0; i < table->codes->bits[length]; i++) {
            stride first = stride_of(table, length, *symbol++);
            strides[0] = first = bits_of(first) <= LONGEST_STRIDE ? first : UNKNOWN;
            size_t count = (size_t)1 << (width - length), done = 1;
            if (narrower && first < WHOLE_BLOCK && bits_of(first) < width) {
                done <<= width - bits_of(first);
                join(strides, first, narrower + done, done);
            }
            for (; done < count; done *= 2)
                memcpy(strides + done, strides, done * sizeof *strides);
            strides += count;
        }
    }
    while (strides < end)
        *strides++ = UNKNOWN;
}

static void make_table(code_table *table, const JHUFF_TBL *codes, bool is_dc)
{
    table->codes = codes;
    table->is_dc = is_dc;
    find_strides(table->first, FIRST_BITS, table, NULL);
}

static void make_ac_table(ac_table *table, const JHUFF_TBL *codes)
{
    make_table(&table->single, codes, false);
    for (unsigned width = 1; width <= JOINED_BITS; width++)
        find_strides(table->joined + (1 << width), width, &table->single, table->joined);
}

static stride long_code(const code_table *table, uint64_t bits)
{
    uint64_t first = 0, passed = 0;
    for (unsigned length = 1; length <= LONGEST_CODE; length++) {
        uint64_t count = table->codes->bits[length], number = (bits >> (64 - length)) - first;
        if (number < count)
            return stride_of(table, length, table->codes->huffval[passed + number]);
        first = 2 * (first + count);
        passed += count;
    }
    return UNKNOWN;
}

typedef struct bit_reader {
    const uint8_t *next;
    uint64_t bits; /* The next are at the top. */
    /* The sum of the block's strides, but its bits count from 63 before `next`. */
    unsigned passed;
} bit_reader;

/* To 64 bits, which last for three strides and the lookup after them. */
static inline void top_up(bit_reader *reader)
{
    uint64_t more;
    memcpy(&more, reader->next, sizeof more);
    reader->bits |= __builtin_bswap64(more) >> ~reader->passed % 64;
    reader->next += bits_of(reader->passed) / 8;
    reader->passed &= ~56U;
}

static inline void pass_over(bit_reader *reader, unsigned stride)
{
    reader->bits <<= stride % 64;
    reader->passed += stride;
}

/* Each lookup comes before its top-up, which keeps that off the path from one to the next. */
static inline void pass_one_code(bit_reader *reader, const code_table *table)
{
    unsigned found = table->first[reader->bits >> (64 - FIRST_BITS)];
    top_up(reader);
    if (__builtin_expect(found != UNKNOWN, 1)) {
        pass_over(reader, found);
    } else {
        pass_over(reader, long_code(table, reader->bits));
        top_up(reader);
    }
}

static inline unsigned look_up(const bit_reader *reader, const ac_table *ac)
{
    return ac->joined[(1 << JOINED_BITS) + (reader->bits >> (64 - JOINED_BITS))];
}

static inline bool pass_if_inner(bit_reader *reader, unsigned stride)
{
    if (reader->passed + stride >= WHOLE_BLOCK)
        return false;
    pass_over(reader, stride);
    return true;
}

/* After one code. Stops before the stride that would reach the block's end, and gives it. */
static inline unsigned pass_inner_codes(bit_reader *reader, const ac_table *ac)
{
    unsigned next;
    do {
        if (!pass_if_inner(reader, next = look_up(reader, ac)))
            break;
        if (!pass_if_inner(reader, next = look_up(reader, ac)))
            break;
        next = look_up(reader, ac);
        top_up(reader);
    } while (pass_if_inner(reader, next));
    return next;
}

static inline bool pass_block(bit_reader *reader, const code_table *dc, const ac_table *ac)
{
    reader->passed = bits_of(reader->passed);
    pass_one_code(reader, dc);
    if (reader->passed >= UNKNOWN)
        return false;
    while (reader->passed < WHOLE_BLOCK) {
        unsigned last = pass_inner_codes(reader, ac);
        if (reader->passed + last - END_OF_BLOCK < WHOLE_BLOCK) {
            pass_over(reader, last);
            return true;
        }
        /* A block that is full has no code to end it, so some of these may be the next block's. */
        pass_one_code(reader, &ac->single);
    }
    return reader->passed >= END_OF_BLOCK || reader->passed < WHOLE_BLOCK + COEFFICIENT;
}

/* Some of a scan's data, without the zero that follows each byte of 0xFF in it. */
typedef struct window {
    const uint8_t *source, *source_end;
    bool at_marker;
    size_t size, bits_used;
    uint8_t bytes[WINDOW_BYTES + MCU_BYTES];
} window;

static void slide(window *window)
{
    window->size -= window->bits_used / 8;
    memmove(window->bytes, window->bytes + window->bits_used / 8, window->size);
    window->bits_used %= 8;
    while (window->size < WINDOW_BYTES && !window->at_marker) {
        const uint8_t *source = window->source;
        size_t left = (size_t)(window->source_end - source);
        size_t count = smaller(left, WINDOW_BYTES - window->size);
        const uint8_t *escape = memchr(source, 0xFF, count);
        count = escape ? (size_t)(escape - source) : count;
        bool stuffed = escape && count + 1 < left && escape[1] == 0;
        memcpy(window->bytes + window->size, source, count + stuffed);
        window->size += count + stuffed;
        window->source += count + (stuffed ? 2 : 0);
        window->at_marker = escape ? !stuffed : count == left;
    }
}

typedef struct mcu_tables {
    int blocks;
    const code_table *dc[D_MAX_BLOCKS_IN_MCU];
    const ac_table *ac[D_MAX_BLOCKS_IN_MCU];
} mcu_tables;

/* Takes at least one of `*count` MCUs, and stops where the next might leave the window. */
static bool pass_mcus(window *window, const mcu_tables *mcu, size_t *count)
{
    bit_reader reader = {.next = window->bytes, .passed = 63};
    top_up(&reader);
    pass_over(&reader, (unsigned)window->bits_used);
    size_t last_start = 8 * (window->at_marker ? window->size : window->size - MCU_BYTES), used;
    do {
        for (int b = 0; b < mcu->blocks; b++)
            if (!pass_block(&reader, mcu->dc[b], mcu->ac[b]))
                return false;
        used = 8 * (size_t)(reader.next - window->bytes) - 63 + bits_of(reader.passed);
    } while (--*count > 0 && used <= last_start);
    window->bits_used = used;
    return used <= 8 * window->size;
}

static bool pass_interval(window *window, const mcu_tables *mcu, size_t count, int marker)
{
    window->size = window->bits_used = 0;
    window->at_marker = false;
    for (slide(window); count > 0; slide(window))
        if (!pass_mcus(window, mcu, &count))
            return false;
    const uint8_t *next = window->source;
    if (divide_up(window->bits_used, 8) != window->size || window->source_end - next < 2 ||
        next[1] != marker)
        return false;
    window->source += 2;
    return true;
}

size_t jpeg_flawless_scan_size(j_decompress_ptr jpeg, const uint8_t *data, size_t size)
{
    code_table dc[2];
    ac_table ac[2];
    bool has_dc[2] = {false}, has_ac[2] = {false};
    mcu_tables mcu = {.blocks = jpeg->blocks_in_MCU};
    for (int b = 0; b < mcu.blocks; b++) {
        const jpeg_component_info *component = jpeg->cur_comp_info[jpeg->MCU_membership[b]];
        int dc_number = component->dc_tbl_no, ac_number = component->ac_tbl_no;
        if (!has_dc[dc_number])
            make_table(&dc[dc_number], jpeg->dc_huff_tbl_ptrs[dc_number], true);
        if (!has_ac[ac_number])
            make_ac_table(&ac[ac_number], jpeg->ac_huff_tbl_ptrs[ac_number]);
        has_dc[dc_number] = has_ac[ac_number] = true;
        mcu.dc[b] = &dc[dc_number];
        mcu.ac[b] = &ac[ac_number];
    }
    window window = {.source = data, .source_end = data + size};
    size_t left = (size_t)jpeg->MCUs_per_row * jpeg->MCU_rows_in_scan;
    for (int interval = 0; left > 0; interval = (interval + 1) % 8) {
        size_t count = jpeg->restart_interval ? smaller(left, jpeg->restart_interval) : left;
        left -= count;
        if (!pass_interval(&window, &mcu, count, left ? JPEG_RST0 + interval : JPEG_EOI))
            return 0;
    }
    return (size_t)(window.source - data);
}
