#include "io/formats/words.h"

#include <stdlib.h>
#include <string.h>

static bool is_space(int byte)
{
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

/* A comment counts as the line end that closes it. */
static pxw_status next_byte(words *words, int *byte)
{
    bool in_comment = false;
    do {
        if (words->budget-- <= 0)
            return reader_refuse_header(words->reader, MAX_TEXT_HEADER);
        *byte = source_byte(&words->reader->source);
        words->crlf |= words->last == '\r' && *byte == '\n';
        words->last = *byte;
        in_comment = (in_comment || *byte == '#') && *byte != '\n' && *byte != '\r' && *byte != EOF;
    } while (in_comment);
    return PXW_OK;
}

pxw_status words_begin(words *words, reader *reader, int *kind)
{
    uint8_t signature[2];
    *words = (struct words){.reader = reader, .budget = MAX_TEXT_HEADER};
    source_go_forward(&reader->source);
    TRY(source_need(&reader->source, signature, sizeof signature, reader->report));
    *kind = signature[1];
    return PXW_OK;
}

pxw_status words_letter(words *words, int *letter)
{
    do
        TRY(next_byte(words, letter));
    while (is_space(*letter));
    return *letter == EOF ? source_ended(&words->reader->source, words->reader->report) : PXW_OK;
}

pxw_status words_next(words *words, char word[WORD_SIZE])
{
    size_t length = 0;
    TRY(words_letter(words, &words->ending));
    while (words->ending != EOF && !is_space(words->ending)) {
        if (length == WORD_SIZE - 1 || words->ending == 0)
            return DAMAGED(words->reader, "damaged Netpbm: there is binary data in place of text");
        word[length++] = (char)words->ending;
        TRY(next_byte(words, &words->ending));
    }
    word[length] = '\0';
    return PXW_OK;
}

pxw_status words_number(words *words, const char *name, int64_t *number)
{
    char word[WORD_SIZE];
    TRY(words_next(words, word));
    if (word[strspn(word, "0123456789")])
        return DAMAGED(words->reader, "damaged Netpbm: %s is '%s', not a whole number", name, word);
    *number = strtoll(word, NULL, 10);
    return PXW_OK;
}

pxw_status words_skip_line(words *words)
{
    while (words->ending != '\n' && words->ending != EOF)
        TRY(next_byte(words, &words->ending));
    return PXW_OK;
}

pxw_status words_end(words *words, int64_t size)
{
    source *source = &words->reader->source;
    if (words->crlf && words->ending == '\r' && source_byte(source) != '\n')
        return DAMAGED(words->reader, "damaged Netpbm: its header mixes line endings");
    return source_has(source, size) ? PXW_OK : source_ended(source, words->reader->report);
}
