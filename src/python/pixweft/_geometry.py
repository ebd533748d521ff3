"""The steps that change an image's size and direction, each as one call.

They take what the other steps take. Sizes are (width, height), or one number for both.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from . import _core

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from .options import Array, CropCall, FlipCall, PadCall, ResizeCall, RotateCall


def resize(image: Array, *, out: Array = None, **options: Unpack[ResizeCall]) -> Array:
    """Resizes, for uint8 with the pixels of Pillow or, with filter="opencv", of OpenCV.

    >>> pixweft.resize(numpy.zeros((375, 500, 3), numpy.uint8), cover=256).shape
    (256, 341, 3)
    """
    return _core.run_step("resize", image, out, options)


def crop(image: Array, *, out: Array = None, **options: Unpack[CropCall]) -> Array:
    """Cuts out a rectangle, or with `boxes` a batch of them.

    >>> image = numpy.arange(12, dtype=numpy.uint8).reshape(3, 4)
    >>> pixweft.crop(image, size=2, at=(3, 1), fill=1)
    array([[  7, 255],
           [ 11, 255]], dtype=uint8)
    """
    return _core.run_step("crop", image, out, options)


def pad(image: Array, *, out: Array = None, **options: Unpack[PadCall]) -> Array:
    """Centres an image in a border. A side that is longer than `size` stays as it is.

    >>> pixweft.pad(numpy.array([[5, 6]], numpy.uint8), size=(5, 1))
    array([[0, 5, 6, 0, 0]], dtype=uint8)
    """
    return _core.run_step("pad", image, out, options)


def flip(image: Array, *, out: Array = None, **options: Unpack[FlipCall]) -> Array:
    """Exchanges left and right, or top and bottom.

    >>> pixweft.flip(numpy.array([[1, 2, 3]], numpy.uint8))
    array([[3, 2, 1]], dtype=uint8)
    """
    return _core.run_step("flip", image, out, options)


def rotate(image: Array, *, out: Array = None, **options: Unpack[RotateCall]) -> Array:
    """Turns counter-clockwise by quarters.

    >>> pixweft.rotate(numpy.array([[1, 2]], numpy.uint8), by=90)
    array([[2],
           [1]], dtype=uint8)
    """
    return _core.run_step("rotate", image, out, options)
