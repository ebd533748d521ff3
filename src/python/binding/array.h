/* A Python array of any library, where it lies. */
#ifndef PIXWEFT_PYTHON_ARRAY_H
#define PIXWEFT_PYTHON_ARRAY_H

#include "kind.h"

enum class Access {
    read,
    write
};

class Array
{
  public:
    using Code = nb::dlpack::dtype_code;

    /* `name` is the argument's, for messages. */
    Array(const char *name, nb::handle object, Access access);

    /* Uninitialised, from that library's allocator. */
    Array(const Kind &kind, const Layout &layout);

    const char *name;
    nb::object object;
    const Kind *kind;
    char *data;
    pxw_memory memory;
    int gpu; /* -1 on the host. */
    size_t axes, element_size;

    int32_t size(size_t axis) const;
    ptrdiff_t stride(size_t axis) const; /* In bytes. */
    nb::object shape() const;

    bool holds(Code wanted, size_t bytes) const
    {
        return code == wanted && element_size == bytes;
    }

    [[noreturn]] void refuse_type(const char *wanted) const;
    void require_contiguous() const;

    /* As room for a permutation of that shape, on that GPU. */
    uint32_t *as_indices(nb::handle wanted_shape, int wanted_gpu) const;

  private:
    nb::ndarray<nb::ro> tensor;
    Code code;
};

/* Where a call's GPU work is queued: on the current stream of its GPU arrays' library. */
struct Queue {
    const Kind *kind = nullptr; /* None of these is set while all arrays are on the host. */
    int gpu = -1;
    void *stream = nullptr;

    void add(const Array &array);

    /* Whether its work is sure to run after the other's. The handle of the per-thread stream stands
     * for many. */
    bool follows(const Queue &other) const
    {
        constexpr uintptr_t PER_THREAD_STREAM = 2;
        return kind == other.kind && gpu == other.gpu && stream == other.stream &&
               reinterpret_cast<uintptr_t>(stream) != PER_THREAD_STREAM;
    }

    /* Whether that library lends memory, and keeps what is freed until its stream is done. */
    bool is_managed() const
    {
        return kind && kind->manages_gpu;
    }
};

#endif
