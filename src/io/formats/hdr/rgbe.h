/* A row of Radiance HDR: pixels of three mantissas and an exponent, plain or run-length coded. */
#ifndef PIXWEFT_IO_FORMATS_HDR_RGBE_H
#define PIXWEFT_IO_FORMATS_HDR_RGBE_H

#include "io/reader.h"
#include "io/writer.h"

#define RGBE_LONGEST_RUN 127

/* The reader's state. The first row shows the coding, so zeros cannot pass for plain rows later. */
typedef struct rgbe_state {
    bool started, has_runs;
} rgbe_state;

/* In both, `scratch` has four bytes for each pixel. */
pxw_status rgbe_read_row(reader *reader, uint8_t *scratch, uint8_t *row);
void rgbe_write_row(writer *writer, uint8_t *scratch, const uint8_t *row);

#endif
