/* The message that goes with a failed status. */
#ifndef PIXWEFT_IO_REPORT_H
#define PIXWEFT_IO_REPORT_H

#include <pixweft/pixweft.h>

#define MESSAGE_SIZE 256

typedef struct report {
    char message[MESSAGE_SIZE];
} report;

void report_set(report *report, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Records the message and gives `status`. */
#define FAIL(report, status, ...) (report_set(report, __VA_ARGS__), (pxw_status)(status))
#define OUT_OF_MEMORY(report) FAIL(report, PXW_ERROR_MEMORY, "out of memory")

/* Fails with the system's words for `error`, after `action` and a colon unless that is NULL. */
pxw_status report_errno(report *report, const char *action, int error);

/* Passes on the status of a call to libpixweft, with its message. */
pxw_status report_call(report *report, const pxw_context *context, pxw_status status);

/* Returns from the calling function unless `call` gives PXW_OK. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        pxw_status outcome = (call);                                                               \
        if (outcome != PXW_OK)                                                                     \
            return outcome;                                                                        \
    } while (0)

#endif
