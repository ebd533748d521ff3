/* The message that goes with a failed status. */
#ifndef PIXWEFT_BASE_FAULT_H
#define PIXWEFT_BASE_FAULT_H

#include <pixweft/common.h>

typedef struct fault {
    char message[512];
} fault;

void fault_set(fault *fault, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* These record the message and give a status. They are macros so that analysers see which. */
#define FAIL(fault, status, ...) (fault_set(fault, __VA_ARGS__), (pxw_status)(status))
#define REFUSE(fault, ...) FAIL(fault, PXW_ERROR_ARGUMENT, __VA_ARGS__)
#define OUT_OF_MEMORY(fault) FAIL(fault, PXW_ERROR_MEMORY, "out of memory")

/* Fails with the system's words for `error`, after `action` and a colon unless that is NULL. */
pxw_status fail_with_errno(fault *fault, const char *action, int error);

/* Returns from the calling function unless `call` gives PXW_OK. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        pxw_status tried_status = (call);                                                          \
        if (tried_status != PXW_OK)                                                                \
            return tried_status;                                                                   \
    } while (0)

#endif
