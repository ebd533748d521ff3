#include "io/formats/netpbm/tokenizer.h"

#include <stdlib.h>
#include <string.h>

/* That byte stands at `column` of a comment, whose # is at 0. */
static pxw_status keep_comment(tokenizer *tokens, size_t column, uint8_t byte)
{
    reader *reader = tokens->reader;
    blob *comment = &reader->metadata.comment;
    if (tokens->in_pixels) {
        reader->metadata.left_out = "a comment among its pixels";
        return PXW_OK;
    }
    bool is_kept = column == 0 ? comment->size > 0 : column > 1 || byte != ' ';
    return blob_append(comment, column == 0 ? (const uint8_t *)"\n" : &byte, is_kept,
                       reader->fault);
}

/* A comment counts as the line end that closes it. */
static pxw_status next_byte(tokenizer *tokens, int *byte)
{
    bool in_comment = false;
    size_t column = 0;
    do {
        if (tokens->budget-- <= 0)
            return reader_refuse_header(tokens->reader, MAX_TEXT_HEADER);
        *byte = input_byte(&tokens->reader->input);
        tokens->crlf |= tokens->last == '\r' && *byte == '\n';
        tokens->last = *byte;
        in_comment = (in_comment || *byte == '#') && *byte != '\n' && *byte != '\r' && *byte != EOF;
        if (in_comment)
            TRY(keep_comment(tokens, column++, (uint8_t)*byte));
    } while (in_comment);
    return PXW_OK;
}

pxw_status tokenizer_begin(tokenizer *tokens, reader *reader, int *kind)
{
    uint8_t signature[2];
    *tokens = (struct tokenizer){.reader = reader, .budget = MAX_TEXT_HEADER};
    input_stop_buffering(&reader->input);
    TRY(input_need(&reader->input, signature, sizeof signature, reader->fault));
    *kind = signature[1];
    return PXW_OK;
}

pxw_status tokenizer_character(tokenizer *tokens, int *character)
{
    do
        TRY(next_byte(tokens, character));
    while (is_space(*character));
    return *character == EOF ? input_ended(&tokens->reader->input, tokens->reader->fault) : PXW_OK;
}

pxw_status tokenizer_next(tokenizer *tokens, char token[TOKEN_SIZE])
{
    size_t length = 0;
    TRY(tokenizer_character(tokens, &tokens->ending));
    while (tokens->ending != EOF && !is_space(tokens->ending)) {
        if (length == TOKEN_SIZE - 1 || tokens->ending == 0)
            return DAMAGED(tokens->reader, "damaged Netpbm: there is binary data in place of text");
        token[length++] = (char)tokens->ending;
        TRY(next_byte(tokens, &tokens->ending));
    }
    token[length] = '\0';
    return PXW_OK;
}

pxw_status tokenizer_number(tokenizer *tokens, const char *name, int64_t *number)
{
    char token[TOKEN_SIZE];
    TRY(tokenizer_next(tokens, token));
    if (token[strspn(token, "0123456789")])
        return DAMAGED(tokens->reader, "damaged Netpbm: %s is '%s', not a whole number", name,
                       token);
    *number = strtoll(token, NULL, 10);
    return PXW_OK;
}

pxw_status tokenizer_skip_line(tokenizer *tokens)
{
    while (tokens->ending != '\n' && tokens->ending != EOF)
        TRY(next_byte(tokens, &tokens->ending));
    return PXW_OK;
}

pxw_status tokenizer_end(tokenizer *tokens, int64_t size)
{
    input *input = &tokens->reader->input;
    if (tokens->crlf && tokens->ending == '\r' && input_byte(input) != '\n')
        return DAMAGED(tokens->reader, "damaged Netpbm: its header mixes line endings");
    return input_has(input, size) ? PXW_OK : input_ended(input, tokens->reader->fault);
}
