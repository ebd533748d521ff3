/* The message that goes with a failed status. */
#ifndef PIXWEFT_BASE_FAULT_H
#define PIXWEFT_BASE_FAULT_H

#include <pixweft/common.h>

typedef struct fault {
    char message[512];
} fault;

/* Records the message and returns `status`. */
pxw_status fail(fault *fault, pxw_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Returns from the calling function unless `call` gives PXW_OK. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        pxw_status tried_status = (call);                                                          \
        if (tried_status != PXW_OK)                                                                \
            return tried_status;                                                                   \
    } while (0)

#endif
