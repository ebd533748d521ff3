#include "io/report.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void report_set(report *report, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(report->message, sizeof report->message, format, arguments);
    va_end(arguments);
}

pxw_status report_errno(report *report, const char *action, int error)
{
    if (error == ENOMEM)
        return OUT_OF_MEMORY(report);
    char words[MESSAGE_SIZE];
    return FAIL(report, PXW_ERROR_FILE, "%s%s%s", action ? action : "", action ? ": " : "",
                strerror_r(error ? error : EIO, words, sizeof words));
}

pxw_status report_call(report *report, const pxw_context *context, pxw_status status)
{
    return status == PXW_OK ? PXW_OK : FAIL(report, status, "%s", pxw_error(context));
}
