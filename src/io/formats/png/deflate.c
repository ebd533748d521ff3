/* The stream is that of RFC 1951. */
#include "io/formats/png/deflate.h"

#include "base/sizes.h"
#include "io/formats/png/huffman.h"
#include <string.h>

#define END_OF_BLOCK 256
#define LITERAL_SYMBOLS 286 /* With the end of a block and the lengths. */
#define DISTANCE_SYMBOLS 30
#define SYMBOLS (LITERAL_SYMBOLS + DISTANCE_SYMBOLS)
#define WINDOW 32768
#define LONGEST_MATCH 257
/* Further back, a match of three bytes tends to take more bits than the bytes do. */
#define NEAR 1024

typedef struct bit_writer {
    uint8_t *out;
    uint64_t bits;
    unsigned count;
} bit_writer;

/* A token is a symbol, with its extra bits in the upper half. */
static inline uint32_t bucket_token(uint32_t first_symbol, uint32_t value, uint32_t step_bits)
{
    uint32_t extra = 31 - (uint32_t)__builtin_clz(value | 1U << step_bits) - step_bits;
    return (first_symbol + (extra << step_bits) + (value >> extra)) | (value & ((1U << extra) - 1))
                                                                          << 16;
}

static inline uint32_t length_token(size_t length)
{
    return bucket_token(END_OF_BLOCK + 1, (uint32_t)length - 3, 2);
}

static inline uint32_t distance_token(uint32_t distance)
{
    return bucket_token(LITERAL_SYMBOLS, distance - 1, 1);
}

static unsigned extra_bits(unsigned symbol)
{
    unsigned bucket = symbol >= LITERAL_SYMBOLS ? (symbol - LITERAL_SYMBOLS) / 2
                      : symbol > END_OF_BLOCK   ? (symbol - END_OF_BLOCK - 1) / 4
                                                : 0;
    return bucket ? bucket - 1 : 0;
}

static inline uint64_t load(const uint8_t *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static inline size_t match_length(const uint8_t *here, const uint8_t *there, size_t most)
{
    size_t length = 0;
    uint64_t difference = 0;
    while (length < most && !(difference = load(here + length) ^ load(there + length)))
        length += 8;
    length += difference ? (size_t)__builtin_ctzll(difference) / 8 : 0;
    return smaller(length, most);
}

/* Whether one unit repeats cannot be predicted, so that choice is made without a branch. */
static inline __attribute__((always_inline)) uint32_t *parse_run(const uint8_t *bytes, size_t at,
                                                                 size_t end, uint32_t *last_seen,
                                                                 uint32_t *token, size_t unit)
{
    while (at + unit <= end) {
        uint64_t word = load(bytes + at);
        uint32_t *seen =
            &last_seen[(word << (64 - 8 * unit)) * 0x9E3779B97F4A7C15 >> (64 - DEFLATE_HASH_BITS)];
        uint32_t distance = (uint32_t)at - *seen;
        *seen = (uint32_t)at;
        bool in_window = distance - 1 < WINDOW;
        distance = in_window ? distance : 0;
        uint64_t difference = (word ^ load(bytes + at - distance)) | !in_window;
        if (difference << (unit == 3 ? 16 : 0) == 0) {
            size_t length = match_length(bytes + at, bytes + at - distance,
                                         end - at < LONGEST_MATCH ? end - at : LONGEST_MATCH);
            length -= length % unit;
            *token++ = length_token(length);
            *token++ = distance_token(distance);
            at += length;
            continue;
        }
        uint32_t repeat =
            -(uint32_t)((difference << (64 - 8 * unit) == 0) & (unit > 3 || distance <= NEAR));
        token[0] = (length_token(unit) & repeat) | (bytes[at] & ~repeat);
        token[1] = (distance_token(distance) & repeat) | (bytes[at + 1] & ~repeat);
        for (size_t i = 2; i < unit; i++)
            token[i] = bytes[at + i];
        token += unit - ((unit - 2) & repeat);
        at += unit;
    }
    while (at < end)
        *token++ = bytes[at++];
    return token;
}

static size_t parse(const deflate_input *input, size_t at, size_t end, deflate_scratch *scratch)
{
    uint32_t *token = scratch->token;
    for (size_t stop; at < end; at = stop) {
        stop = smaller(at - at % input->row_size + input->row_size, end);
        /* The filter byte, or the rest of a pixel that the last block began. */
        while (at < stop &&
               (at % input->row_size == 0 || (at % input->row_size - 1) % input->pixel_size))
            *token++ = input->bytes[at++];
        token = input->pixel_size % 3 == 0
                    ? parse_run(input->bytes, at, stop, scratch->last_seen, token, 3)
                    : parse_run(input->bytes, at, stop, scratch->last_seen, token, 4);
    }
    *token++ = END_OF_BLOCK;
    return (size_t)(token - scratch->token);
}

/* Up to 56 bits. */
static inline void put(bit_writer *writer, uint64_t bits, unsigned count)
{
    writer->bits |= bits << writer->count;
    writer->count += count;
    memcpy(writer->out, &writer->bits, sizeof writer->bits);
    writer->out += writer->count / 8;
    writer->bits >>= writer->count & ~7U;
    writer->count &= 7;
}

/* The code lengths go out in four bits each: their own code has 0 to 15, and no repeats. */
static void put_header(bit_writer *writer, const huffman_code *codes)
{
    put(writer, 2 << 1, 3); /* Not final; a dynamic code. */
    put(writer, (LITERAL_SYMBOLS - 257) | (DISTANCE_SYMBOLS - 1) << 5 | (19 - 4) << 10, 14);
    for (int i = 0; i < 19; i++)
        put(writer, i < 3 ? 0 : 4, 3);
    for (int symbol = 0; symbol < SYMBOLS; symbol++)
        put(writer, huffman_reverse(codes[symbol].length, 4), 4);
}

static bit_writer put_block(bit_writer writer, uint32_t *token, size_t count)
{
    uint32_t counts[SYMBOLS] = {0};
    for (size_t i = 0; i < count; i++)
        counts[token[i] & 0xFFFF]++;
    huffman_code codes[SYMBOLS + 1] = {0};
    huffman_make(counts, LITERAL_SYMBOLS, codes);
    huffman_make(counts + LITERAL_SYMBOLS, DISTANCE_SYMBOLS, codes + LITERAL_SYMBOLS);
    put_header(&writer, codes);
    uint8_t total[SYMBOLS + 1] = {0};
    for (unsigned symbol = 0; symbol < SYMBOLS; symbol++)
        total[symbol] = (uint8_t)(codes[symbol].length + extra_bits(symbol));
    token[count] = SYMBOLS; /* Has no bits, and makes up a pair. */
    for (size_t i = 0; i < count; i += 2) {
        uint32_t a = token[i] & 0xFFFF, b = token[i + 1] & 0xFFFF;
        uint64_t first = codes[a].bits | token[i] >> 16 << codes[a].length;
        uint64_t second = codes[b].bits | token[i + 1] >> 16 << codes[b].length;
        put(&writer, first | second << total[a], (unsigned)total[a] + total[b]);
    }
    return writer;
}

size_t deflate_bound(size_t size)
{
    return 2 * size + 256;
}

size_t deflate_pixels(const deflate_input *input, deflate_scratch *scratch, uint8_t *out)
{
    bit_writer writer = {.out = out};
    memset(scratch->last_seen, 0, sizeof scratch->last_seen);
    for (size_t at = 0, end; at < input->size; at = end) {
        end = input->size - at < DEFLATE_BLOCK ? input->size : at + DEFLATE_BLOCK;
        writer = put_block(writer, scratch->token, parse(input, at, end, scratch));
    }
    /* An empty stored block. */
    put(&writer, input->last, 3);
    put(&writer, 0, -writer.count & 7);
    put(&writer, 0xFFFF0000, 32);
    return (size_t)(writer.out - out);
}
