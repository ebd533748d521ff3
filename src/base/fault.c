#include "base/fault.h"

#include <stdarg.h>
#include <stdio.h>

pxw_status fail(fault *fault, pxw_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(fault->message, sizeof fault->message, format, arguments);
    va_end(arguments);
    return status;
}
