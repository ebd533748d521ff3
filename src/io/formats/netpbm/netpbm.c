/* Reads PBM, PGM, PPM and PAM, and writes the last three. */
#include "io/formats/netpbm/tokenizer.h"
#include "io/frames.h"
#include "io/writer.h"
#include <inttypes.h>
#include <string.h>

typedef struct netpbm_state {
    tokenizer tokens;
    bool text;
    int64_t width, height, depth, maxval;
} netpbm_state;

/* The first four are written, for 1 to 4 channels. */
static const char *const tuples[] = {"GRAYSCALE", "GRAYSCALE_ALPHA", "RGB",
                                     "RGB_ALPHA", "BLACKANDWHITE",   "BLACKANDWHITE_ALPHA"};

static bool is_usual_tuple(const char *name)
{
    for (size_t i = 0; i < sizeof tuples / sizeof *tuples; i++)
        if (strcmp(name, tuples[i]) == 0)
            return true;
    return false;
}

static pxw_status read_pam_header(reader *reader, netpbm_state *state)
{
    for (;;) {
        char token[TOKEN_SIZE];
        TRY(tokenizer_next(&state->tokens, token));
        int64_t *field = strcmp(token, "WIDTH") == 0    ? &state->width
                         : strcmp(token, "HEIGHT") == 0 ? &state->height
                         : strcmp(token, "DEPTH") == 0  ? &state->depth
                         : strcmp(token, "MAXVAL") == 0 ? &state->maxval
                                                        : NULL;
        if (field) {
            TRY(tokenizer_number(&state->tokens, token, field));
        } else if (strcmp(token, "TUPLTYPE") == 0) {
            if (state->tokens.ending != '\n' && state->tokens.ending != '\r')
                TRY(tokenizer_next(&state->tokens, token));
            if (strncmp(token, "CMYK", 4) == 0)
                return UNSUPPORTED(reader, "CMYK PAM is not supported");
            if (!is_usual_tuple(token))
                reader_pass_over(reader, "a tuple type of its own");
            TRY(tokenizer_skip_line(&state->tokens));
        } else if (strcmp(token, "ENDHDR") == 0) {
            return tokenizer_skip_line(&state->tokens);
        } else {
            return DAMAGED(reader, "damaged PAM: '%s' does not belong in its header", token);
        }
    }
}

static pxw_status read_pnm_header(const reader *reader, netpbm_state *state)
{
    state->depth = reader->format == PXW_FORMAT_PPM ? 3 : 1;
    state->maxval = 1;
    TRY(tokenizer_number(&state->tokens, "the width", &state->width));
    TRY(tokenizer_number(&state->tokens, "the height", &state->height));
    return reader->format == PXW_FORMAT_PBM
               ? PXW_OK
               : tokenizer_number(&state->tokens, "the maxval", &state->maxval);
}

static pxw_status read_header(reader *reader)
{
    netpbm_state *state = reader->state;
    int kind;
    TRY(tokenizer_begin(&state->tokens, reader, &kind));
    state->text = kind <= '3';
    TRY(kind == '7' ? read_pam_header(reader, state) : read_pnm_header(reader, state));
    TRY(reader_set_size(reader, state->width, state->height));
    if (state->maxval < 1 || state->maxval > UINT16_MAX)
        return DAMAGED(reader, "damaged Netpbm: the maxval %" PRId64 " is not from 1 to 65535",
                       state->maxval);
    if (state->depth < 1 || state->depth > 4)
        return UNSUPPORTED(reader, "PAM of depth %" PRId64 " is not supported", state->depth);
    reader->stored.channels = (int32_t)state->depth;
    reader->stored.type = state->maxval > UINT8_MAX ? PXW_U16 : PXW_U8;
    if (state->maxval != UINT8_MAX && state->maxval != UINT16_MAX)
        reader_pass_over(reader, "samples of another maxval");
    state->tokens.in_pixels = true;
    int64_t row_size =
        kind == '4' ? (state->width + 7) / 8 : (int64_t)rows_row_size(&reader->stored);
    return state->text ? PXW_OK : tokenizer_end(&state->tokens, row_size * state->height);
}

/* Stores a sample of 0 to maxval at the type's full scale. */
static pxw_status store(reader *reader, uint8_t *row, size_t index, int64_t sample)
{
    int64_t maxval = ((netpbm_state *)reader->state)->maxval;
    if (sample > maxval)
        return DAMAGED(reader, "damaged Netpbm: a sample of %" PRId64 " is above the maxval",
                       sample);
    uint32_t most = (uint32_t)maxval, value = (uint32_t)sample;
    if (most > UINT8_MAX)
        ((uint16_t *)row)[index] = (uint16_t)((value * UINT16_MAX + most / 2) / most);
    else
        row[index] = (uint8_t)((value * UINT8_MAX + most / 2) / most);
    return PXW_OK;
}

static pxw_status read_text_row(reader *reader, uint8_t *row, size_t count)
{
    tokenizer *tokens = &((netpbm_state *)reader->state)->tokens;
    for (size_t i = 0; i < count; i++) {
        tokens->budget = MAX_TEXT_HEADER;
        int64_t sample;
        int character;
        if (reader->format == PXW_FORMAT_PBM) {
            TRY(tokenizer_character(tokens, &character));
            if (character != '0' && character != '1')
                return DAMAGED(reader, "damaged PBM: a pixel is neither 0 nor 1");
            sample = character == '0';
        } else {
            TRY(tokenizer_number(tokens, "a sample", &sample));
        }
        TRY(store(reader, row, i, sample));
    }
    return PXW_OK;
}

static pxw_status read_bit_row(reader *reader, uint8_t *row, size_t count)
{
    TRY(input_need(&reader->input, row, (count + 7) / 8, reader->fault));
    for (size_t i = count; i-- > 0;)
        row[i] = row[i / 8] << i % 8 & 0x80 ? 0 : UINT8_MAX;
    return PXW_OK;
}

static pxw_status read_binary_row(reader *reader, uint8_t *row, size_t count)
{
    int64_t maxval = ((netpbm_state *)reader->state)->maxval;
    size_t size = pxw_type_size(reader->stored.type);
    TRY(input_need(&reader->input, row, count * size, reader->fault));
    rows_swap_bytes(row, row, count, size);
    for (size_t i = 0; maxval != UINT8_MAX && maxval != UINT16_MAX && i < count; i++)
        TRY(store(reader, row, i, size == 1 ? row[i] : ((uint16_t *)row)[i]));
    return PXW_OK;
}

static pxw_status read_pixels(reader *reader, row_sink *sink)
{
    const netpbm_state *state = reader->state;
    size_t count = (size_t)(state->width * state->depth);
    for (int32_t y = 0; y < state->height; y++) {
        uint8_t *row;
        TRY(row_sink_get(sink, y, &row));
        TRY(state->text                        ? read_text_row(reader, row, count)
            : reader->format == PXW_FORMAT_PBM ? read_bit_row(reader, row, count)
                                               : read_binary_row(reader, row, count));
    }
    reader_note_later_frames(reader, 'P');
    return PXW_OK;
}

static pxw_sequel look_ahead(FILE *stream, const void *state)
{
    (void)state;
    return frames_find_mark(stream, 'P', "1234567Ff", false);
}

const framing netpbm_framing = {.look_ahead = look_ahead};

static pxw_status write_netpbm(writer *writer)
{
    const pxw_image *shape = &writer->source.stored;
    int maxval = (int)type_full_scale(shape->type);
    bool is_pam = writer->params.format == PXW_FORMAT_PAM;
    writer_print(writer, "P%d\n", is_pam ? 7 : shape->channels == 1 ? 5 : 6);
    writer_put_comment(writer);
    if (is_pam)
        writer_print(writer, "WIDTH %d\nHEIGHT %d\nDEPTH %d\nMAXVAL %d\nTUPLTYPE %s\nENDHDR\n",
                     shape->width, shape->height, shape->channels, maxval,
                     tuples[shape->channels - 1]);
    else
        writer_print(writer, "%d %d\n%d\n", shape->width, shape->height, maxval);
    return writer_put_rows(writer, &writer->source, BIG_ENDIAN_SAMPLES);
}

#define NETPBM .types = HOLDS(PXW_U8) | HOLDS(PXW_U16), .holds_comment = true, .write = write_netpbm

const decoder netpbm_decoder = {.state_size = sizeof(netpbm_state),
                                .read_header = read_header,
                                .read_pixels = read_pixels,
                                .framing = &netpbm_framing,
                                .streams = true,
                                .header_finds_cut = true};
const encoder pgm_encoder = {NETPBM, .channels = {1, 1, 1, 1}};
const encoder ppm_encoder = {NETPBM, .channels = {3, 3, 3, 3}};
const encoder pnm_encoder = {NETPBM, .channels = {1, 1, 3, 3}};
const encoder pam_encoder = {NETPBM, .channels = {1, 2, 3, 4}};
