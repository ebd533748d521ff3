"""The sort, for plain arrays."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from . import _core

if TYPE_CHECKING:
    from .options import Array


def sort_arrays(
    keys: Array,
    *companions: Array,
    descending: bool = False,
    nan: Literal["last", "first"] = "last",
    permutation: Array = None,
    threads: int = 0,
) -> None:
    """Sorts keys in place, and moves the rows of each companion with them. It is stable.

    Keys are integers or floats of 32 or 64 bits, and companions of any type and shape. All are
    contiguous and on one device. `permutation`, of int32 or uint32, receives each key's old index.

    >>> weights, edges = numpy.array([2.5, -1, 0.5]), numpy.array([[0, 1], [1, 2], [2, 3]])
    >>> pixweft.sort_arrays(weights, edges)
    >>> weights.tolist(), edges.tolist()
    ([-1.0, 0.5, 2.5], [[1, 2], [2, 3], [0, 1]])
    """
    options = {"descending": descending, "nan": nan, "permutation": permutation, "threads": threads}
    _core.sort_arrays(keys, companions, options)
