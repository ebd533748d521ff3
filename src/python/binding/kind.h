/* An array library, as pixweft._kinds describes it. */
#ifndef PIXWEFT_PYTHON_KIND_H
#define PIXWEFT_PYTHON_KIND_H

#include "package.h"
#include <array>
#include <list>
#include <nanobind/ndarray.h>

struct Element {
    nb::dlpack::dtype_code code;
    size_t size;
    const char *dtype;
};

/* Of a new array. */
struct Layout {
    const Element *element;
    int gpu; /* -1 for the host. */
    size_t axes = 0;
    std::array<size_t, 4> sizes = {};

    void add_axis(size_t size)
    {
        sizes[axes++] = size;
    }

    nb::tuple shape() const;
};

/* What it is asked is kept, since each question would be a tenth of a small call. */
class Kind
{
  public:
    explicit Kind(nb::object described);

    const nb::object described, lend, stream, is_capturing, from_bool;
    const bool manages_gpu;

    /* An uninitialised, contiguous array, and its memory. */
    std::pair<nb::object, void *> allocate(const Layout &layout) const;

  private:
    const nb::object address;
    mutable std::list<std::pair<Layout, nb::object>> allocators; /* The latest first. */

    nb::object allocator(const Layout &layout) const;
};

/* These live as long as the process. */
const Kind &kind_of(nb::handle array);
const Kind &kind_named(nb::handle library, bool on_gpu);
const Kind &numpy_kind();

#endif
