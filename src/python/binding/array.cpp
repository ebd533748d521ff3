#include "array.h"

static bool import(nb::handle object, Access access, nb::ndarray<nb::ro> &tensor)
{
    if (access == Access::read)
        return nb::try_cast(object, tensor, false);
    nb::ndarray<> writable;
    if (nb::try_cast(object, writable, false))
        tensor = nb::ndarray<nb::ro>(writable);
    return tensor.is_valid();
}

static pxw_memory memory_of(const char *name, int device)
{
    switch (device) {
    case nb::device::cpu::value:
        return PXW_HOST;
    case nb::device::cuda_host::value:
        return PXW_PINNED;
    case nb::device::cuda::value:
    case nb::device::cuda_managed::value:
        return PXW_CUDA;
    }
    wrong_value("%s is on a device that is neither the CPU nor a CUDA GPU", name);
}

Array::Array(const char *name, nb::handle given, Access access)
    : name(name), object(nb::borrow(given)), kind(&kind_of(given))
{
    bool writes = access == Access::write;
    if (import(kind->lend.is_none() ? object : kind->lend(name, object, writes), access, tensor)) {
        axes = tensor.ndim();
        element_size = tensor.itemsize();
        code = Code(tensor.dtype().code);
    } else {
        nb::object bytes_and_code = package.as_bytes(name, object, writes);
        tensor = nb::cast<nb::ndarray<nb::ro>>(bytes_and_code[0], false);
        axes = tensor.ndim() - 1;
        element_size = tensor.shape(axes);
        code = Code(nb::cast<int>(bytes_and_code[1]));
    }
    data = static_cast<char *>(const_cast<void *>(tensor.data()));
    memory = memory_of(name, tensor.device_type());
    gpu = memory == PXW_CUDA ? tensor.device_id() : -1;
}

Array::Array(const Kind &kind, const Layout &layout)
    : name("the result"), kind(&kind), memory(layout.gpu < 0 ? PXW_HOST : PXW_CUDA),
      gpu(layout.gpu), axes(layout.axes), element_size(layout.element->size),
      code(layout.element->code)
{
    auto [array, address] = kind.allocate(layout);
    object = std::move(array);
    data = static_cast<char *>(address);
    tensor = {data, axes,    layout.sizes.data(),
              {},   nullptr, {uint8_t(code), uint8_t(8 * element_size), 1}};
}

int32_t Array::size(size_t axis) const
{
    if (tensor.shape(axis) > INT32_MAX)
        wrong_value("%s has the shape %R, with an axis past 2^31 - 1", name, shape().ptr());
    return int32_t(tensor.shape(axis));
}

ptrdiff_t Array::stride(size_t axis) const
{
    return tensor.stride(axis) * ptrdiff_t(tensor.itemsize());
}

nb::object Array::shape() const
{
    nb::list sizes;
    for (size_t axis = 0; axis < axes; axis++)
        sizes.append(tensor.shape(axis));
    return nb::tuple(sizes);
}

void Array::refuse_type(const char *wanted) const
{
    nb::object type = nb::getattr(object, "dtype", nb::str("another type"));
    wrong_type("%s holds %S, but must hold %s", name, type.ptr(), wanted);
}

void Array::require_contiguous() const
{
    size_t covered = element_size;
    for (size_t axis = axes; axis-- > 0 && tensor.size() > 0; covered *= tensor.shape(axis))
        if (tensor.shape(axis) > 1 && stride(axis) != ptrdiff_t(covered))
            wrong_value("%s must be contiguous", name);
}

uint32_t *Array::as_indices(nb::handle wanted_shape, int wanted_gpu) const
{
    if (!holds(Code::Int, 4) && !holds(Code::UInt, 4))
        refuse_type("int32 or uint32");
    if (!shape().equal(wanted_shape))
        wrong_value("%s has the shape %R, but must have %R", name, shape().ptr(),
                    wanted_shape.ptr());
    if (gpu != wanted_gpu)
        wrong_value("%s must be on the device of what is sorted", name);
    require_contiguous();
    return reinterpret_cast<uint32_t *>(data);
}

void Queue::add(const Array &array)
{
    if (array.gpu < 0 || array.kind == kind)
        return;
    auto current = nb::cast<uintptr_t>(array.kind->stream(array.gpu));
    if (!kind)
        *this = {array.kind, array.gpu, reinterpret_cast<void *>(current)};
    else if (current != reinterpret_cast<uintptr_t>(stream))
        wrong_value("%s is of another library, whose current stream is not the same", array.name);
    else if (is_managed())
        kind = array.kind;
}
