"""Video's own layouts."""

from __future__ import annotations

import copy
from types import EllipsisType
from typing import Generic, TypeVar

from .options import Array

Plane = TypeVar("Plane")
Index = int | slice | EllipsisType


class Yuv(Generic[Plane]):
    """A video frame's planes of Y, U and V, which any step can read as RGB or write as its `out`.

    Each plane is an array of uint8 or uint16, of the shape (H, W), or (N, H, W) in a batch. `u` and
    `v` may have half the rows and half the columns. Leave them out for a gray frame.

    `matrix` is 601, 709 or 2020. By default it is 709 above 576 rows, and otherwise 601. `bits`
    says how many bits of each sample are used, and `low_zeros` how many unused ones lie below them.

    >>> import numpy, pixweft
    >>> frame = numpy.zeros((6, 8), numpy.uint8)
    >>> white = numpy.full((4, 8, 3), 255, numpy.uint8)
    >>> _ = pixweft.convert(white, out=pixweft.Yuv.nv12(frame), input_axes="hwc")
    >>> frame[:, 0]
    array([235, 235, 235, 235, 128, 128], dtype=uint8)
    >>> pixweft.convert(pixweft.Yuv.nv12(frame), type="f32", axes="chw").shape
    (3, 4, 8)
    """

    def __init__(
        self,
        y: Plane,
        u: Plane | None = None,
        v: Plane | None = None,
        *,
        matrix: int | None = None,
        full_range: bool = False,
        bits: int | None = None,
        low_zeros: int = 0,
    ) -> None:
        self.y, self.u, self.v = y, u, v
        usual = 709 if size_of("y", y)[0] > 576 else 601
        self.matrix = usual if matrix is None else matrix
        self.full_range = full_range
        self.bits = bits_in(y) - low_zeros if bits is None else bits
        self.low_zeros = low_zeros

    def __getitem__(self, index: Index | tuple[Index, ...]) -> Yuv[Plane]:
        """The part that these slices of `y` give, in the same memory and with the same matrix.

        Where chroma is halved, it must start at an even row and column.

        >>> import numpy, pixweft
        >>> part = pixweft.Yuv.nv12(numpy.zeros((1620, 1920), numpy.uint8))[100:324, 200:424]
        >>> part.y.shape, part.u.shape, part.matrix
        ((224, 224), (112, 112), 709)
        """
        luma: Array = self.y
        *frames, rows, columns = for_each_axis(index, len(luma.shape))
        part = copy.copy(self)
        for name in "y", "u", "v":
            if (plane := getattr(self, name)) is not None:
                sides = map(in_plane, (rows, columns), size_of("y", luma), size_of(name, plane))
                setattr(part, name, plane[(*frames, *sides)])
        return part

    @classmethod
    def nv12(
        cls,
        frame: Plane,
        *,
        matrix: int | None = None,
        full_range: bool = False,
        bits: int | None = None,
    ) -> Yuv[Plane]:
        """The rows of Y, and then half as many of U and V in turns, as decoders give them.

        Of uint16 it is P016, or with `bits=10` P010.
        """
        y, chroma = split(frame)
        unused = 0 if bits is None else bits_in(frame) - bits
        u, v = chroma[..., 0::2], chroma[..., 1::2]
        return cls(y, u, v, matrix=matrix, full_range=full_range, bits=bits, low_zeros=unused)

    @classmethod
    def i420(
        cls,
        frame: Plane,
        *,
        matrix: int | None = None,
        full_range: bool = False,
        bits: int | None = None,
    ) -> Yuv[Plane]:
        """Y, U and V one after another in contiguous rows, as OpenCV and PyAV give them."""
        y, chroma = split(frame)
        if not is_contiguous(frame):  # Reshaping would copy it.
            raise ValueError("frame must be contiguous")
        *batch, height, width = y.shape
        planes = chroma.reshape(*batch, 2, height // 2, width // 2)
        u, v = planes[..., 0, :, :], planes[..., 1, :, :]
        return cls(y, u, v, matrix=matrix, full_range=full_range, bits=bits)


def size_of(name: str, plane: Array) -> tuple[int, int]:
    if len(getattr(plane, "shape", ())) not in (2, 3):
        raise TypeError(f"{name} must be an array with 2 axes, or 3 for a batch")
    return plane.shape[-2], plane.shape[-1]


def for_each_axis(index: Index | tuple[Index, ...], axes: int) -> list[Index]:
    given = [*index] if isinstance(index, tuple) else [index]
    if ... not in given:
        given.append(...)
    gap, missing = given.index(...), axes + 1 - len(given)
    if missing < 0:
        raise IndexError(f"the index has {len(given) - 1} axes, but this Yuv has {axes}")
    return given[:gap] + [slice(None)] * missing + given[gap + 1 :]


def in_plane(pixels: Index, side: int, samples: int) -> slice:
    """Of a plane that has so many samples along that side."""
    if not isinstance(pixels, slice) or pixels.step not in (None, 1):
        raise TypeError(f"the rows and columns of a Yuv take slices with no step, not {pixels!r}")
    start, stop, _ = pixels.indices(side)
    if samples == side:
        return pixels
    if start % 2:
        raise ValueError(f"a slice of halved chroma must start at an even pixel, not at {start}")
    return slice(start // 2, (stop + 1) // 2)


def bits_in(plane: Array) -> int:
    return 8 * int(plane.itemsize)


def is_contiguous(array: Array) -> bool:
    return bool(array.flags.c_contiguous if hasattr(array, "flags") else array.is_contiguous())


def split(frame: Array) -> tuple[Array, Array]:
    rows, width = size_of("frame", frame)
    if rows % 3 or width % 2:
        raise ValueError(f"frame is {rows} by {width}, not 3/2 of an even height by an even width")
    return frame[..., : rows // 3 * 2, :], frame[..., rows // 3 * 2 :, :]
