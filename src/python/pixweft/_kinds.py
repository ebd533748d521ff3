"""What differs between array libraries: how an array is lent, its stream, and new arrays.

None is imported here before one of its arrays has been met, so the command starts without them.
"""

import functools
import importlib
import operator
import sys
from collections.abc import Callable

from .options import Array

Shape = tuple[int, ...]
EXIF_ORIENTATION = 0x0112


class Kind:
    """Any library that is known only by DLPack or the buffer protocol. Results are NumPy's."""

    manages_gpu = False
    address: Callable[[Array], int] | None = None
    """Of a new array's memory, unless that is lent as a buffer."""

    def __init__(self) -> None:
        self.numpy = importlib.import_module("numpy")

    def lend(self, name: str, array: Array, writes: bool) -> object:
        """Gives what the binding takes the array's memory from."""
        if hasattr(array, "__dlpack__"):
            return array
        try:
            return memoryview(array)  # It has strides even if the buffer gives none, as ctypes'.
        except TypeError:
            raise TypeError(
                f"{name} must be an array, with DLPack or the buffer protocol, "
                f"but is of the type {type(array).__name__}"
            ) from None

    def refuse_tracing(self) -> None:
        """A tracer sees a result being allocated but not filled, and would replay only that."""

    def stream(self, gpu: int) -> int:
        return 0  # DLPack's producers make an array ready for this one, unless told of another.

    def is_capturing(self, gpu: int) -> bool:
        return False

    def allocator(self, shape: Shape, dtype: str, gpu: int) -> Callable[[], Array]:
        """For contiguous arrays. The binding keeps it, so it should run no Python."""
        if gpu >= 0:
            raise TypeError("out is needed, since image is on a GPU but not PyTorch's or CuPy's")
        return functools.partial(self.numpy.empty, shape, self.dtype(dtype))

    def dtype(self, name: str) -> object:
        return self.numpy.dtype(numpy_bfloat16() if name == "bfloat16" else name)

    def from_bool(self, array: Array) -> Array:
        return array  # To be refused for its type.


class NumPy(Kind):
    lend = None  # type: ignore[assignment]  # Its arrays serve as they are, which saves a call.

    def from_bool(self, array: Array) -> Array:
        return array * self.numpy.uint8(255)


class Pillow(Kind):
    """Its images are copied, as `load` would give their files."""

    def lend(self, name: str, array: Array, writes: bool) -> object:
        if writes:
            raise TypeError(f"{name} is a Pillow image, which cannot be written")
        # Pillow opens some files of 16 bits as integers of 32.
        widened = array.mode == "I" and array.format in ("PNG", "PPM")
        if array.getexif().get(EXIF_ORIENTATION, 1) != 1:
            array = importlib.import_module("PIL.ImageOps").exif_transpose(array)
        if widened or array.mode.startswith("I;16"):
            return self.numpy.asarray(array, self.numpy.uint16)
        if array.mode in ("I", "F"):
            return self.numpy.asarray(array, self.numpy.float32)
        colours = "L" if array.mode in ("1", "L", "LA", "La") else "RGB"
        has_alpha = array.mode in ("LA", "La", "PA", "RGBA", "RGBa") or "transparency" in array.info
        mode = colours + "A" * has_alpha
        return self.numpy.asarray(array if array.mode == mode else array.convert(mode))


class PyTorch(Kind):
    manages_gpu = True

    def __init__(self) -> None:
        self.torch = torch = sys.modules["torch"]
        self.to_dlpack = torch.utils.dlpack.to_dlpack  # Far quicker than __dlpack__().
        self.address = torch.Tensor.data_ptr
        self.jit_is_tracing = torch._C._is_tracing
        self.count_modes = torch._C._len_torch_dispatch_stack
        # As Triton asks. torch.cuda.current_stream() takes as long as all the rest of a call.
        if torch.version.cuda:
            self.stream = torch._C._cuda_getCurrentRawStream  # type: ignore[method-assign]

    def lend(self, name: str, array: Array, writes: bool) -> object:
        if array.requires_grad and self.torch.is_grad_enabled():
            raise ValueError(f"{name} requires a gradient, which pixweft does not give: detach it")
        self.refuse_tracing()
        # Such a view's memory holds other values than it stands for, which DLPack cannot say.
        if array.is_neg() or array.is_conj():
            if writes:
                raise ValueError(f"{name} is a negative or conjugate view, so cannot be written")
            array = array.resolve_conj().resolve_neg()
        if writes:
            # So autograd learns that any values which it has saved from this memory are gone.
            self.torch.autograd.graph.increment_version(array)
        return self.to_dlpack(array)

    def refuse_tracing(self) -> None:
        if self.jit_is_tracing() or (self.count_modes() and fx_is_tracing()):
            raise RuntimeError(
                "torch.jit.trace and make_fx cannot record pixweft: call it outside the trace"
            )

    def is_capturing(self, gpu: int) -> bool:
        return bool(self.torch.cuda.is_current_stream_capturing())

    def synchronize(self, gpu: int) -> None:
        self.torch.cuda.synchronize(gpu)

    def current_gpu(self) -> int:
        return int(self.torch.cuda.current_device())

    def allocator(self, shape: Shape, dtype: str, gpu: int) -> Callable[[], Array]:
        device = "cpu" if gpu < 0 else f"cuda:{gpu}"
        model = self.torch.empty(0, dtype=getattr(self.torch, dtype), device=device)
        return functools.partial(model.new_empty, *shape)

    def from_bool(self, array: Array) -> Array:
        return array.to(self.torch.uint8) * 255


class CuPy(Kind):
    manages_gpu = True

    def __init__(self) -> None:
        super().__init__()
        self.cupy = sys.modules["cupy"]
        self.current_stream = self.cupy.cuda.get_current_stream
        self.address = operator.attrgetter("data.ptr")

    def lend(self, name: str, array: Array, writes: bool) -> object:
        return array.__dlpack__(stream=-1)  # No stream is made to wait.

    def stream(self, gpu: int) -> int:
        return int(self.current_stream(gpu).ptr)

    def is_capturing(self, gpu: int) -> bool:
        return bool(self.current_stream(gpu).is_capturing())

    def synchronize(self, gpu: int) -> None:
        self.cupy.cuda.Device(gpu).synchronize()

    def current_gpu(self) -> int:
        return int(self.cupy.cuda.runtime.getDevice())

    def allocator(self, shape: Shape, dtype: str, gpu: int) -> Callable[[], Array]:
        on_current_device = functools.partial(self.cupy.ndarray, shape, self.dtype(dtype))

        def on_its_device() -> Array:
            with self.cupy.cuda.Device(gpu):
                return on_current_device()

        return on_its_device if self.cupy.cuda.runtime.getDeviceCount() > 1 else on_current_device

    def from_bool(self, array: Array) -> Array:
        with array.device:
            return array * self.cupy.uint8(255)


def fx_is_tracing() -> bool:
    tracers = importlib.import_module("torch.fx.experimental.proxy_tensor")
    return tracers.get_innermost_proxy_mode() is not None


def numpy_bfloat16() -> object:
    try:
        return importlib.import_module("ml_dtypes").bfloat16
    except ImportError:
        raise TypeError("type is bf16, which NumPy has only with ml_dtypes installed") from None


@functools.cache
def the(kind: type[Kind]) -> Kind:
    return kind()


KNOWN = {
    "numpy": ("ndarray", NumPy),
    "torch": ("Tensor", PyTorch),
    "cupy": ("ndarray", CuPy),
    "PIL.Image": ("Image", Pillow),
}


def kind_named(library: object, on_gpu: bool) -> Kind:
    able = ("torch", "cupy") if on_gpu else ("numpy", "torch")
    name = able[0] if library is None else str(getattr(library, "__name__", library))
    if name not in able:
        codec = "cuda" if on_gpu else "cpu"
        raise ValueError(f"library is {name!r}, but codec={codec!r} needs one of {able}")
    importlib.import_module(name)
    kind = the(KNOWN[name][1])
    kind.refuse_tracing()
    return kind


def kind_of(array_type: type) -> Kind:
    for module, (name, kind) in KNOWN.items():
        if issubclass(array_type, getattr(sys.modules.get(module), name, ())):
            return the(kind)
    return the(Kind)


def as_bytes(name: str, array: Array, writable: bool) -> tuple[object, int]:
    """For an array that DLPack cannot describe, such as a field of packed records: a view with one
    more axis, of each element's bytes, and DLPack's code for the element. Or why there is none."""
    numpy = the(Kind).numpy
    if not isinstance(array, numpy.ndarray):
        try:
            array = numpy.asarray(memoryview(array))
        except TypeError:
            use = "writing" if writable else "reading"
            raise ValueError(f"{name} does not lend its memory for {use}") from None
    if writable and not array.flags.writeable:
        raise ValueError(f"{name} is read-only")
    if array.dtype.hasobject:
        raise TypeError(f"{name} holds Python objects")
    if array.dtype.byteorder in "<>" and not array.dtype.isnative:
        raise TypeError(f"{name} holds {array.dtype}, whose byte order is not this machine's")
    codes = {"i": 0, "u": 1, "f": 2, "b": 6}
    code = 4 if array.dtype.name == "bfloat16" else codes.get(array.dtype.kind, 3)
    return numpy.asarray(array)[..., None].view(numpy.uint8), code
