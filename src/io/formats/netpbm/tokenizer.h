/* The tokens of a Netpbm or PFM file, between white space and comments. */
#ifndef PIXWEFT_IO_FORMATS_NETPBM_TOKENIZER_H
#define PIXWEFT_IO_FORMATS_NETPBM_TOKENIZER_H

#include "io/reader.h"

#define TOKEN_SIZE 64

typedef struct tokenizer {
    reader *reader;
    int64_t budget; /* Bytes that may still be read. */
    int ending;     /* The white space that ended the last token, or EOF. */
    int last;       /* The last byte read. */
    bool in_pixels; /* Comments are kept only from the header. */
    bool crlf;      /* Whether a line has ended in CRLF. */
} tokenizer;

/* Starts on a header, past the two bytes of its signature. `kind` receives the second. */
pxw_status tokenizer_begin(tokenizer *tokens, reader *reader, int *kind);

/* The next byte that is neither white space nor in a comment. */
pxw_status tokenizer_character(tokenizer *tokens, int *character);

/* Also takes the one white space character after the token. */
pxw_status tokenizer_next(tokenizer *tokens, char token[TOKEN_SIZE]);

/* `name` says what the number is, for a message. */
pxw_status tokenizer_number(tokenizer *tokens, const char *name, int64_t *number);

pxw_status tokenizer_skip_line(tokenizer *tokens);

/* Steps over the LF of a header whose lines end in CRLF, and checks that `size` bytes follow. */
pxw_status tokenizer_end(tokenizer *tokens, int64_t size);

#endif
