#include "io/formats/jpeg/scan.h"

#include "base/sizes.h"
#include <string.h>

enum {
    LONGEST_CODE = 16,
    LOOKUP_BITS = 11,
    LOOKUPS = 1 << LOOKUP_BITS,
    MOST_DC_BITS = 11, /* After a code, for samples of 8 bits. */
    MOST_AC_BITS = 10,
    SIXTEEN_ZEROS = 0xF0,
    MCU_BYTES = D_MAX_BLOCKS_IN_MCU * DCTSIZE2 * (LONGEST_CODE + MOST_DC_BITS) / 8 + 16,
    WINDOW_BYTES = 1 << 14
};

/* What one or more codes pass over. */
typedef struct stride {
    unsigned bits;
    unsigned coefficients; /* Fewer than a block's, with END_OF_BLOCK added; or UNKNOWN. */
} stride;

enum {
    UNKNOWN = DCTSIZE2,
    END_OF_BLOCK = 2 * DCTSIZE2
};

/* By the next bits. As planes, a lookup needs no arithmetic on its index. */
typedef struct strides {
    uint8_t bits[LOOKUPS], coefficients[LOOKUPS];
} strides;

static inline stride stride_at(const strides *strides, size_t index)
{
    return (stride){strides->bits[index], strides->coefficients[index]};
}

static void set_strides(strides *strides, size_t index, size_t count, stride stride)
{
    memset(strides->bits + index, (int)stride.bits, count);
    memset(strides->coefficients + index, (int)stride.coefficients, count);
}

typedef struct code_table {
    const JHUFF_TBL *codes;
    bool is_dc;
    strides first, all;      /* Of the first code alone, and of all that lie in those bits. */
    uint8_t length[LOOKUPS]; /* Of the first, without the bits that follow it. */
} code_table;

static stride stride_of(const code_table *table, unsigned length, unsigned symbol)
{
    unsigned extra = table->is_dc ? symbol : symbol % 16;
    bool valid = table->is_dc
                     ? extra <= MOST_DC_BITS
                     : extra <= MOST_AC_BITS && (extra || !symbol || symbol == SIXTEEN_ZEROS);
    unsigned coefficients = !valid         ? UNKNOWN
                            : table->is_dc ? 1
                            : symbol       ? symbol / 16 + 1
                                           : END_OF_BLOCK;
    return (stride){length + extra, coefficients};
}

/* libjpeg has checked that the codes fit their lengths. */
static void find_first_codes(code_table *table)
{
    const UINT8 *symbol = table->codes->huffval;
    unsigned index = 0;
    for (unsigned length = 1; length <= LOOKUP_BITS; length++) {
        for (unsigned i = 0; i < table->codes->bits[length]; i++) {
            unsigned count = LOOKUPS >> length;
            set_strides(&table->first, index, count, stride_of(table, length, *symbol++));
            memset(table->length + index, (int)length, count);
            index += count;
        }
    }
    set_strides(&table->first, index, LOOKUPS - index, (stride){0, UNKNOWN});
}

static void join_codes(code_table *table)
{
    for (unsigned index = 0; index < LOOKUPS; index++) {
        stride all = stride_at(&table->first, index);
        while (all.bits < LOOKUP_BITS && all.coefficients < UNKNOWN) {
            unsigned rest = (index << all.bits) % LOOKUPS;
            stride next = stride_at(&table->first, rest);
            if (all.bits + table->length[rest] > LOOKUP_BITS ||
                all.coefficients + next.coefficients % END_OF_BLOCK >= DCTSIZE2)
                break;
            all.bits += next.bits;
            all.coefficients += next.coefficients;
        }
        set_strides(&table->all, index, 1, all);
    }
}

static const code_table *table_for(code_table *table, const JHUFF_TBL *codes, bool is_dc)
{
    if (table->codes)
        return table;
    table->codes = codes;
    table->is_dc = is_dc;
    find_first_codes(table);
    if (!is_dc)
        join_codes(table);
    return table;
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
    return (stride){0, UNKNOWN};
}

typedef struct bit_reader {
    const uint8_t *next;
    uint64_t bits; /* The next `count` are at the top. */
    unsigned count;
} bit_reader;

/* To at least 56 bits, which last for two strides of `all` and the lookup after them. */
static inline void top_up(bit_reader *reader)
{
    uint64_t more;
    memcpy(&more, reader->next, sizeof more);
    reader->bits |= __builtin_bswap64(more) >> reader->count;
    reader->next += (63 - reader->count) / 8;
    reader->count |= 56;
}

static inline void pass_over(bit_reader *reader, unsigned bits)
{
    reader->bits <<= bits;
    reader->count -= bits;
}

static inline stride look_up(const strides *strides, const bit_reader *reader)
{
    return stride_at(strides, reader->bits >> (64 - LOOKUP_BITS));
}

static inline stride pass_one_code(bit_reader *reader, const code_table *table)
{
    stride found = look_up(&table->first, reader);
    top_up(reader);
    if (__builtin_expect(found.coefficients == UNKNOWN, 0))
        found = long_code(table, reader->bits);
    pass_over(reader, found.bits);
    return found;
}

/* Stops before the stride that would reach the block's end. Each lookup comes before its top-up,
 * which keeps that off the path from one to the next. */
static inline stride pass_inner_codes(bit_reader *reader, const code_table *ac, unsigned *reached)
{
    for (;;) {
        stride step = look_up(&ac->all, reader);
        top_up(reader);
        if (*reached + step.coefficients >= DCTSIZE2)
            return step;
        *reached += step.coefficients;
        pass_over(reader, step.bits);
        step = look_up(&ac->all, reader);
        if (*reached + step.coefficients >= DCTSIZE2)
            return step;
        *reached += step.coefficients;
        pass_over(reader, step.bits);
    }
}

static inline bool pass_block(bit_reader *reader, const code_table *dc, const code_table *ac)
{
    unsigned reached = pass_one_code(reader, dc).coefficients;
    if (reached == UNKNOWN)
        return false;
    while (reached < DCTSIZE2) {
        stride last = pass_inner_codes(reader, ac, &reached);
        if (reached + last.coefficients - END_OF_BLOCK < DCTSIZE2) {
            pass_over(reader, last.bits);
            return true;
        }
        /* A block that is full has no code to end it, so some of these may be the next block's. */
        last = pass_one_code(reader, ac);
        if (last.coefficients == END_OF_BLOCK)
            return true;
        reached += last.coefficients;
    }
    return reached == DCTSIZE2;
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
    const code_table *dc[D_MAX_BLOCKS_IN_MCU], *ac[D_MAX_BLOCKS_IN_MCU];
} mcu_tables;

/* Takes at least one of `*count` MCUs, and stops where the next might leave the window. */
static bool pass_mcus(window *window, const mcu_tables *mcu, size_t *count)
{
    bit_reader reader = {.next = window->bytes};
    top_up(&reader);
    pass_over(&reader, (unsigned)window->bits_used);
    size_t last_start = 8 * (window->at_marker ? window->size : window->size - MCU_BYTES), used;
    do {
        for (int b = 0; b < mcu->blocks; b++)
            if (!pass_block(&reader, mcu->dc[b], mcu->ac[b]))
                return false;
        used = 8 * (size_t)(reader.next - window->bytes) - reader.count;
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
    code_table dc[2] = {{0}}, ac[2] = {{0}};
    mcu_tables mcu = {.blocks = jpeg->blocks_in_MCU};
    for (int b = 0; b < mcu.blocks; b++) {
        const jpeg_component_info *component = jpeg->cur_comp_info[jpeg->MCU_membership[b]];
        int dc_number = component->dc_tbl_no, ac_number = component->ac_tbl_no;
        mcu.dc[b] = table_for(&dc[dc_number], jpeg->dc_huff_tbl_ptrs[dc_number], true);
        mcu.ac[b] = table_for(&ac[ac_number], jpeg->ac_huff_tbl_ptrs[ac_number], false);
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
