/* What the binding takes from the Python half of the package, and how it raises errors. */
#ifndef PIXWEFT_PYTHON_PACKAGE_H
#define PIXWEFT_PYTHON_PACKAGE_H

#include <memory>
#include <nanobind/nanobind.h>
#include <pixweft/io.h>
#include <pixweft/pixweft.h>

namespace nb = nanobind;

/* Holds an object of the library's, until its function destroys it. */
template <auto destroy>
struct Destroyer {
    template <class Object>
    void operator()(Object *object) const
    {
        destroy(object);
    }
};

template <class Object, auto destroy>
using Owned = std::unique_ptr<Object, Destroyer<destroy>>;

/* Objects of these names in the package's modules, which live as long as the process. */
struct Package {
    nb::handle kind_of, kind_named, as_bytes, error_for, warn, Yuv;
};

extern Package package;

void import_package();

/* With the formats of PyUnicode_FromFormat(). */
[[noreturn]] void wrong_value(const char *format, ...);
[[noreturn]] void wrong_type(const char *format, ...);
void warn(const char *format, ...);

/* Raises the exception for a status of the library's, and its message. */
[[noreturn]] void fail(pxw_status status, const char *message, nb::handle path = nb::none());

#endif
