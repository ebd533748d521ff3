#include "kind.h"

#include <algorithm>

constexpr size_t MOST_ALLOCATORS = 32;

nb::tuple Layout::shape() const
{
    nb::list all;
    for (size_t axis = 0; axis < axes; axis++)
        all.append(sizes[axis]);
    return nb::tuple(all);
}

Kind::Kind(nb::object described)
    : described(described), lend(described.attr("lend")), stream(described.attr("stream")),
      is_capturing(described.attr("is_capturing")), from_bool(described.attr("from_bool")),
      manages_gpu(nb::cast<bool>(described.attr("manages_gpu"))), address(described.attr("address"))
{
}

nb::object Kind::allocator(const Layout &layout) const
{
    for (const auto &[known, allocator] : allocators)
        if (known.sizes == layout.sizes && known.axes == layout.axes &&
            known.element == layout.element && known.gpu == layout.gpu)
            return allocator;
    nb::object made =
        described.attr("allocator")(layout.shape(), layout.element->dtype, layout.gpu);
    allocators.emplace_front(layout, made);
    /* Out of the list before it is freed, which may let another thread in. */
    decltype(allocators) oldest;
    if (allocators.size() > MOST_ALLOCATORS)
        oldest.splice(oldest.end(), allocators, --allocators.end());
    return made;
}

std::pair<nb::object, void *> Kind::allocate(const Layout &layout) const
{
    nb::object array = allocator(layout)();
    if (!address.is_none())
        return {array, reinterpret_cast<void *>(nb::cast<uintptr_t>(address(array)))};
    Py_buffer buffer;
    if (PyObject_GetBuffer(array.ptr(), &buffer, PyBUF_SIMPLE) != 0)
        throw nb::python_error();
    void *memory = buffer.buf;
    PyBuffer_Release(&buffer);
    return {array, memory};
}

static const Kind &kind_from(nb::object described)
{
    static std::list<Kind> &kinds = *new std::list<Kind>;
    for (const Kind &kind : kinds)
        if (kind.described.is(described))
            return kind;
    return kinds.emplace_back(described);
}

const Kind &kind_of(nb::handle array)
{
    struct Known {
        PyObject *type;
        const Kind *kind;
    };
    static std::array<Known, 8> latest;
    nb::handle type = array.type();
    for (const Known &known : latest)
        if (known.type == type.ptr())
            return *known.kind;
    const Kind &kind = kind_from(package.kind_of(type));
    nb::object oldest = nb::steal(latest.back().type);
    std::rotate(latest.begin(), latest.end() - 1, latest.end());
    latest.front() = {type.inc_ref().ptr(), &kind};
    return kind;
}

const Kind &kind_named(nb::handle library, bool on_gpu)
{
    return kind_from(package.kind_named(library, on_gpu));
}

const Kind &numpy_kind()
{
    return kind_named(nb::none(), false);
}
