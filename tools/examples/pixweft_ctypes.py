"""As much of libpixweft as the Python examples need, through ctypes."""

from __future__ import annotations

import ctypes as c
from collections.abc import Sequence

TYPES = {"uint8": 1, "uint16": 2, "float16": 3, "float32": 4}
CUDA = 2
ALONG_ROWS = 1

library = c.CDLL("libpixweft.so.1")
library.pxw_context_create.restype = c.c_void_p
library.pxw_error.restype = c.c_char_p


class Channel(c.Structure):
    _fields_ = (("data", c.c_void_p), ("pixel_stride", c.c_ssize_t), ("row_stride", c.c_ssize_t))


class Image(c.Structure):
    _fields_ = (
        ("channel", Channel * 4),
        *((name, c.c_int32) for name in ("width", "height", "channels", "type")),
        *((name, c.c_int32) for name in ("memory", "gpu", "padding", "count")),
        ("image_stride", c.c_ssize_t),
        ("reserved", c.c_uint64 * 4),
    )


class ScaleParams(c.Structure):
    # A parameter struct may stop short: the library gives the fields after it their defaults.
    _fields_ = (("size", c.c_size_t), ("gain", c.c_double * 4), ("offset", c.c_double * 4))


class SortParams(c.Structure):
    _fields_ = (
        ("size", c.c_size_t),
        *((name, c.POINTER(Image)) for name in ("key_image", "mask")),
        *((name, c.c_double) for name in ("degrees", "low", "high", "edges", "jitter", "skip")),
        *((name, c.c_uint32) for name in ("length", "seed", "key", "along", "nan")),
        *((name, c.c_bool) for name in ("descending", "threshold", "invert", "each_channel")),
    )


def view(
    address: int, shape: Sequence[int], strides: Sequence[int], dtype: str, gpu: int | None = None
) -> Image:
    """A view of any array with the axes (height, width, channels) and these strides in bytes."""
    image = Image(height=shape[0], width=shape[1], channels=shape[2], type=TYPES[dtype])
    if gpu is not None:
        image.memory, image.gpu = CUDA, gpu
    for number in range(shape[2]):
        image.channel[number] = Channel(address + number * strides[2], strides[1], strides[0])
    return image


class Context:
    """Work on GPU memory is queued on `stream`, a cudaStream_t."""

    def __init__(self, stream: int = 0) -> None:
        self._handle = c.c_void_p(library.pxw_context_create())
        library.pxw_set_stream(self._handle, c.c_void_p(stream))

    def close(self) -> None:
        library.pxw_context_destroy(self._handle)
        self._handle = c.c_void_p()

    def normalise(
        self, source: Image, destination: Image, mean: Sequence[float], std: Sequence[float]
    ) -> None:
        params = ScaleParams()
        library.pxw_scale_params_init(c.byref(params), c.c_size_t(c.sizeof(params)))
        params.gain[: len(std)] = [1 / s for s in std]
        params.offset[: len(std)] = [-m / s for m, s in zip(mean, std, strict=True)]
        self._call("pxw_scale", source, destination, params)

    def sort_rows(self, source: Image, destination: Image) -> None:
        params = SortParams()
        library.pxw_sort_params_init(c.byref(params), c.c_size_t(c.sizeof(params)))
        params.along = ALONG_ROWS
        self._call("pxw_sort", source, destination, params)

    def _call(self, function: str, *arguments: c.Structure) -> None:
        if getattr(library, function)(self._handle, *map(c.byref, arguments)) != 0:
            raise RuntimeError(library.pxw_error(self._handle).decode())
