#include "package.h"

#include <cstdarg>

Package package;

void import_package()
{
    auto from = [](const char *module, const char *name) {
        return nb::getattr(nb::module_::import_(module), name).release();
    };
    package = {from("pixweft._kinds", "kind_of"),  from("pixweft._kinds", "kind_named"),
               from("pixweft._kinds", "as_bytes"), from("pixweft._errors", "error_for"),
               from("pixweft._errors", "warn"),    from("pixweft._yuv", "Yuv")};
}

void wrong_value(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    PyErr_FormatV(PyExc_ValueError, format, arguments);
    va_end(arguments);
    throw nb::python_error();
}

void wrong_type(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    PyErr_FormatV(PyExc_TypeError, format, arguments);
    va_end(arguments);
    throw nb::python_error();
}

void warn(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    nb::object message = nb::steal(PyUnicode_FromFormatV(format, arguments));
    va_end(arguments);
    if (!message)
        throw nb::python_error();
    package.warn(message);
}

void fail(pxw_status status, const char *message, nb::handle path)
{
    /* As bytes, since a message may quote a file. */
    nb::object error = package.error_for(int(status), nb::bytes(message), path);
    PyErr_SetObject(error.type().ptr(), error.ptr());
    throw nb::python_error();
}
