/* The words of a Netpbm or PFM file, between white space and comments. */
#ifndef PIXWEFT_IO_FORMATS_WORDS_H
#define PIXWEFT_IO_FORMATS_WORDS_H

#include "io/reader.h"

#define WORD_SIZE 64

typedef struct words {
    reader *reader;
    int64_t budget; /* Bytes that may still be read. */
    int ending;     /* The white space that ended the last word, or EOF. */
    int last;       /* The last byte read. */
    bool crlf;      /* Whether a line has ended in CRLF. */
} words;

/* Starts on a header, past the two bytes of its signature. `kind` receives the second. */
pxw_status words_begin(words *words, reader *reader, int *kind);

/* The next byte that is neither white space nor in a comment. */
pxw_status words_letter(words *words, int *letter);

/* Also takes the one white space character after the word. */
pxw_status words_next(words *words, char word[WORD_SIZE]);

/* `name` says what the number is, for a message. */
pxw_status words_number(words *words, const char *name, int64_t *number);

pxw_status words_skip_line(words *words);

/* Steps over the LF of a header whose lines end in CRLF, and checks that `size` bytes follow. */
pxw_status words_end(words *words, int64_t size);

#endif
