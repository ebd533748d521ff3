"""Resizes, scales and sorts NumPy, PyTorch and CuPy arrays where they lie, with the same bits
on every device.

>>> import numpy, pixweft
>>> pixweft.sort(numpy.array([[3, 1], [0, 2]], numpy.uint8), along="columns")
array([[0, 1],
       [3, 2]], dtype=uint8)
"""

from . import _core, options
from ._arrays import sort_arrays
from ._batches import batches
from ._colour import Colour
from ._errors import PixweftWarning
from ._files import load, load_all, save
from ._frames import Frame, frames
from ._geometry import crop, flip, pad, resize, rotate
from ._plans import Convert, Crop, Flip, Mask, Pad, Plan, Resize, Rotate, Scale, Sort, Step, release
from ._statistics import Statistics, measure, quantiles
from ._steps import convert, mask, permutation, scale, sort, unique
from ._yuv import Yuv

__version__ = _core.version
built_with_cuda = _core.built_with_cuda

__all__ = [
    "Colour",
    "Convert",
    "Crop",
    "Flip",
    "Frame",
    "Mask",
    "Pad",
    "PixweftWarning",
    "Plan",
    "Resize",
    "Rotate",
    "Scale",
    "Sort",
    "Statistics",
    "Step",
    "Yuv",
    "batches",
    "built_with_cuda",
    "convert",
    "crop",
    "flip",
    "frames",
    "load",
    "load_all",
    "mask",
    "measure",
    "options",
    "pad",
    "permutation",
    "quantiles",
    "release",
    "resize",
    "rotate",
    "save",
    "scale",
    "sort",
    "sort_arrays",
    "unique",
]
