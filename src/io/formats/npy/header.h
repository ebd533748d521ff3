/* The header of a NumPy .npy file: a Python dictionary of three entries. */
#ifndef PIXWEFT_IO_FORMATS_NPY_HEADER_H
#define PIXWEFT_IO_FORMATS_NPY_HEADER_H

#include "io/reader.h"

#define NPY_MAX_AXES 4

typedef struct npy_header {
    char descr[16]; /* Such as "<f4". */
    bool fortran_order;
    int axes;
    int64_t shape[NPY_MAX_AXES];
} npy_header;

/* Leaves the input at the first element. */
pxw_status npy_read_header(reader *reader, npy_header *header);

#endif
