/* What every pixweft header needs: linkage, the version and the status codes. */
#ifndef PIXWEFT_COMMON_H
#define PIXWEFT_COMMON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define PXW_API extern "C" __attribute__((visibility("default")))
#else
#define PXW_API __attribute__((visibility("default")))
#endif

typedef enum pxw_status {
    PXW_OK = 0,
    PXW_ERROR_ARGUMENT = 1,    /* A view or a parameter is wrong; the message names it. */
    PXW_ERROR_MEMORY = 2,      /* Host or GPU memory ran out. */
    PXW_ERROR_NO_GPU = 3,      /* The call needs a GPU and none is usable. */
    PXW_ERROR_CUDA = 4,        /* CUDA reported an error. */
    PXW_ERROR_FILE = 5,        /* The system could not read or write a file. */
    PXW_ERROR_DAMAGED = 6,     /* A file ends early or breaks its format's rules. */
    PXW_ERROR_UNSUPPORTED = 7, /* Valid, but not something this build or machine can do. */
    PXW_ERROR_LIMIT = 8,       /* A file is past a stated limit. */
    PXW_ERROR_CANCELLED = 9    /* A pxw_progress returned false. */
} pxw_status;

/* Is told how much of a call is done: an estimate from 0 to 1 that never falls. It runs often, on
 * the thread that made the call, so it should be quick, and must not use that call's context or
 * handle. A short call may never run it. Returning false cancels the call. */
typedef bool pxw_progress(void *user, double done);

/* The version of the library that is running, such as "2.0.0". */
PXW_API const char *pxw_version(void);

#endif
