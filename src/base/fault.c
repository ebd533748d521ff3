#include "base/fault.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void fault_set(fault *fault, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(fault->message, sizeof fault->message, format, arguments);
    va_end(arguments);
}

pxw_status fail_with_errno(fault *fault, const char *action, int error)
{
    if (error == ENOMEM)
        return OUT_OF_MEMORY(fault);
    return FAIL(fault, PXW_ERROR_FILE, "%s%s%s", action ? action : "", action ? ": " : "",
                strerror(error ? error : EIO));
}
