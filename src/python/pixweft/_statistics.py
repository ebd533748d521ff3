"""Figures about an image. On a GPU these wait for its stream."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from . import _core

if TYPE_CHECKING:
    import numpy
    from numpy.typing import NDArray
    from typing_extensions import Unpack

    from .options import Array, Input


class Statistics(NamedTuple):
    """For each channel, as NumPy arrays of (C,), or (N, C) for a batch: the finite samples in
    stored units, NaN if there are none, and how many others there are."""

    min: NDArray[numpy.float64]
    max: NDArray[numpy.float64]
    mean: NDArray[numpy.float64]
    nan: NDArray[numpy.int64]
    inf: NDArray[numpy.int64]
    first_nonfinite: NDArray[numpy.int64]
    """Of each image, x and y of the first such pixel in reading order; -1 if there is none."""


def measure(image: Array, **options: Unpack[Input]) -> Statistics:
    """The range and mean of each channel, and where it is not finite.

    >>> found = pixweft.measure(numpy.array([[1, numpy.nan, 2]], numpy.float32))
    >>> found.mean, found.nan, found.first_nonfinite
    (array([1.5]), array([1]), array([1, 0]))
    """
    table = _core.measure(image, options)
    low, high, mean = (table[..., field] for field in range(3))
    whole = table[..., 3:].astype("int64")
    return Statistics(low, high, mean, whole[..., 0], whole[..., 1], whole[..., 0, 2:])


def quantiles(
    image: Array, percents: Sequence[float], **options: Unpack[Input]
) -> NDArray[numpy.float64]:
    """Percentiles of each channel's finite samples, as (C, P), or (N, C, P) for a batch.

    Each is a sample that occurs, as with NumPy's method="lower". It is in stored units, and NaN
    if the channel has no finite sample.

    >>> pixweft.quantiles(numpy.array([[40, 10, 30, 20]], numpy.uint8), [0, 50, 100])
    array([[10., 20., 40.]])
    """
    return _core.quantiles(image, percents, options)
