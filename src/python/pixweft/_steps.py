"""The steps, each as one call.

An image is an array of the shape (H, W), (H, W, C) or (C, H, W), a batch of the last two, a list of
images, or a `Yuv`. The result is a new array of its library and device, or a list of such if their
sizes differ. If `out` is given, that is returned, and may be the image itself. `pixweft.options`
describes the keywords.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from . import _core

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from .options import Array, ConvertCall, MaskCall, ScaleCall, SortCall, UniqueCall


def scale(image: Array, *, out: Array = None, **options: Unpack[ScaleCall]) -> Array:
    """Multiplies each channel by a gain and adds an offset, normalises it or stretches its levels.

    >>> image = numpy.full((5, 6, 3), 51, numpy.uint8)
    >>> pixweft.scale(image, gain=(2, 1, 0.5))[0, 0]
    array([102,  51,  26], dtype=uint8)
    >>> tensor = pixweft.scale(image, mean=0.5, std=0.25, type="f16", axes="chw")
    >>> tensor.shape, tensor.dtype
    ((3, 5, 6), dtype('float16'))
    """
    return _core.run_step("scale", image, out, options)


def convert(image: Array, *, out: Array = None, **options: Unpack[ConvertCall]) -> Array:
    """Changes an image's type, channels, axes or, with `out`, its device.

    >>> blue = numpy.full((5, 6, 3), (255, 0, 0), numpy.uint8)
    >>> pixweft.convert(blue, order="bgr", channels="rgba", type="f32")[0, 0]
    array([0., 0., 1., 1.], dtype=float32)
    """
    return _core.run_step("convert", image, out, options)


def sort(image: Array, *, out: Array = None, **options: Unpack[SortCall]) -> Array:
    """Moves whole pixels into order, within the spans of each line. Equal keys keep their order.

    >>> image = numpy.array([[90, 70, 255, 30, 10]], numpy.uint8)
    >>> pixweft.sort(image)
    array([[ 10,  30,  70,  90, 255]], dtype=uint8)
    >>> pixweft.sort(image, along="rows", threshold=(0, 0.5))
    array([[ 70,  90, 255,  10,  30]], dtype=uint8)
    """
    return _core.run_step("sort", image, out, options)


def permutation(image: Array, *, out: Array = None, **options: Unpack[SortCall]) -> Array:
    """For each pixel that `sort` would give, the index y * W + x that it comes from, as int32.

    >>> image = numpy.array([[3, 1], [2, 0]], numpy.uint8)
    >>> pixweft.permutation(image, along="rows")
    array([[1, 0],
           [3, 2]], dtype=int32)
    """
    return _core.permutation(image, out, options)


def mask(image: Array, *, out: Array = None, **options: Unpack[MaskCall]) -> Array:
    """What a sort would select, as gray uint8: 255 or 0.

    >>> pixweft.mask(numpy.array([[0.1, 0.5, 0.9]], numpy.float32), threshold=(0.25, 0.75))
    array([[  0, 255,   0]], dtype=uint8)
    """
    return _core.run_step("mask", image, out, options)


def unique(image: Array, *, out: Array = None, **options: Unpack[UniqueCall]) -> Array:
    """The distinct pixels of one image as a row, in key order, without those that have a NaN.

    Of an `out` that is wider than that row, the part that was written is returned.

    >>> pixweft.unique(numpy.array([[7, 3], [3, 5]], numpy.uint8), descending=True)
    array([[7, 5, 3]], dtype=uint8)
    """
    return _core.unique(image, out, options)
