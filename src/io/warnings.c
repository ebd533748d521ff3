#include "io/warnings.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void warnings_add(warnings *list, const char *format, ...)
{
    if (list->count == MAX_WARNINGS)
        return;
    char *text = list->text[list->count];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof *list->text, format, arguments);
    va_end(arguments);
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->text[i], text) == 0)
            return;
    list->count++;
}
