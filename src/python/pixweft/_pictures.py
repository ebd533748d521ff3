"""Arrays that say what their values mean. This needs NumPy, so it is imported at the first load."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, SupportsIndex

import numpy

from . import _core
from ._colour import Colour

if TYPE_CHECKING:
    from .options import Array


class Picture(numpy.ndarray[Any, Any]):
    """What `load` gives: an array with its file's colour space and kind of alpha.

    Steps, slices and copies keep both, and `save` heeds them. NumPy's arithmetic and `astype` do
    not, since their values may mean anything.
    """

    colour: Colour | None = None
    alpha = "straight"

    def __array_finalize__(self, source: Array) -> None:
        if isinstance(source, Picture) and source.dtype == self.dtype:
            self.colour, self.alpha = source.colour, source.alpha

    def __array_wrap__(
        self, array: Array, context: object = None, scalar: bool = False, /
    ) -> Array:
        if array is self:
            return self
        return array[()] if array.ndim == 0 else numpy.asarray(array)

    def __reduce_ex__(self, protocol: SupportsIndex, /) -> tuple[Any, ...]:
        return described, (numpy.asarray(self), self.colour, self.alpha)

    def __repr__(self) -> str:
        return repr(numpy.asarray(self))


def described(array: Array, colour: Colour | None, alpha: str) -> Array:
    picture = array.view(Picture)
    picture.colour, picture.alpha = colour, alpha
    return picture


def loaded(array: Array, fields: tuple[Any, ...], alpha: str) -> Array:
    return described(array, Colour(*fields), alpha) if isinstance(array, numpy.ndarray) else array


def description_of(image: Array) -> tuple[Colour | None, str]:
    """A list has one only if all its images agree."""
    if isinstance(image, Picture):
        return image.colour, image.alpha
    found = {*map(description_of, image)} if isinstance(image, list | tuple) else set()
    return found.pop() if len(found) == 1 else (None, "straight")


def alpha_of(image: Array) -> str:
    kinds = (
        {*map(alpha_of, image)} if isinstance(image, list | tuple) else {description_of(image)[1]}
    )
    if len(kinds) > 1:
        raise ValueError(
            f"image is a list with the kinds of alpha {sorted(kinds)}; give one as alpha"
        )
    return kinds.pop()


def inherit(result: Array, source: Array, alpha: str, recoloured: bool, is_out: bool) -> Array:
    """Gives a step's result the description of its source. An `out` stays the object that it is."""
    if isinstance(result, list | tuple):
        sources = source if isinstance(source, list | tuple) else [source] * len(result)
        pairs = zip(result, sources, strict=True)
        each = [inherit(one, its, alpha, recoloured, is_out) for one, its in pairs]
        return result if is_out else each
    colour = description_of(source)[0]
    colour = Colour("none") if colour and recoloured else colour
    if isinstance(result, Picture):
        result.colour, result.alpha = colour, alpha
    elif colour and not is_out and isinstance(result, numpy.ndarray):
        return described(result, colour, alpha)
    return result


_core.use_pictures(Picture)
