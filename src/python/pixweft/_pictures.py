"""Arrays that say what their values mean. This needs NumPy, so it is imported at the first load."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, SupportsIndex

import numpy

from . import _core
from ._colour import Colour

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping, Sequence

    from ._originals import Original
    from .options import Array

NUMBERS = Colour("none")

# NumPy's functions of each sample whose results stay in their operands' colour space.
EDITS = {"add", "subtract", "multiply", "divide", "floor_divide", "positive", "negative"}
EDITS |= {"absolute", "fabs", "clip", "minimum", "maximum", "fmin", "fmax"}
EDITS |= {"rint", "floor", "ceil", "trunc"}
EDITS |= {"invert", "bitwise_and", "bitwise_or", "left_shift", "right_shift"}
POWERS = {"power", "float_power", "square", "sqrt", "cbrt"}
# These only arrange samples, but give plain arrays if left to themselves.
ARRANGEMENTS = {"where", "copy", "pad", "concatenate", "stack", "hstack", "vstack", "dstack"}


def as_edit(method: Callable[..., Array]) -> Callable[..., Array]:
    def edit(self: Picture, *args: object, **options: object) -> Array:
        result = method(self, *args, **options)
        return edited(result, [self]) if options.get("subok", True) else result

    return edit


class Picture(numpy.ndarray[Any, Any]):
    """What `load` gives: an array with its file's colour space and kind of alpha.

    Steps, slices, arithmetic and `astype` keep both, and `save` heeds them. Comparisons and
    reductions are numbers, and mixtures of colour spaces have none. All remember their files, so
    that `save` knows when it replaces one.
    """

    colour: Colour | None = None
    alpha = "straight"
    _originals: frozenset[Original] = frozenset()
    _moved = False  # Its pixels may lie elsewhere than the files' georeferencing says.

    def __array_finalize__(self, source: Array) -> None:
        if not isinstance(source, Picture):
            return
        self._originals, self._moved = source._originals, True
        # Indices, such as argsort's, come this way too.
        if self.dtype == source.dtype or (holds_samples(self) and self.dtype != numpy.intp):
            self.colour, self.alpha = source.colour, source.alpha
        else:
            self.colour = NUMBERS

    def __array_wrap__(
        self, array: Array, context: tuple[Any, ...] | None = None, scalar: bool = False, /
    ) -> Array:
        if array.ndim == 0:
            return array[()]
        if context:
            function, operands, _ = context
            return computed(array, function.__name__, operands[: function.nin])
        if array is self:
            return self
        # A reduction may still be an image, such as a gray one, to be saved over its file.
        numbers = numpy.asarray(array)
        return (
            descend(described(numbers, NUMBERS, "straight"), [self], True)
            if array.ndim > 1
            else numbers
        )

    def __array_function__(
        self,
        function: Callable[..., Any],
        types: Iterable[type],
        args: Iterable[Any],
        kwargs: Mapping[str, Any],
    ) -> Array:
        result = super().__array_function__(function, types, args, kwargs)
        if function.__name__ not in ARRANGEMENTS or kwargs.get("out") is not None:
            return result
        first, *rest = *args, *kwargs.values()
        if function is numpy.where:
            return edited(result, [first, *rest])
        return edited(result, first if isinstance(first, list | tuple) else [first], moves=True)

    def __getitem__(self, key: Array, /) -> Array:
        part = super().__getitem__(key)
        if isinstance(part, Picture) and self.colour and picks_alpha(self, key):
            part.colour = NUMBERS
        return part

    astype = as_edit(numpy.ndarray.astype)
    copy = as_edit(numpy.ndarray.copy)
    round = as_edit(numpy.ndarray.round)
    squeeze = as_edit(numpy.ndarray.squeeze)

    def __reduce_ex__(self, protocol: SupportsIndex, /) -> tuple[Any, ...]:
        files = {"_originals": self._originals, "_moved": self._moved}
        return described, (numpy.asarray(self), self.colour, self.alpha), files

    def __setstate__(self, files: Array, /) -> None:
        vars(self).update(files)

    def __repr__(self) -> str:
        return repr(numpy.asarray(self))


def holds_samples(array: Picture) -> bool:
    return array.dtype.kind not in "bcOSU"


def picks_alpha(picture: Picture, key: object) -> bool:
    """Whether an index takes nothing but the last of two or four channels."""
    if picture.ndim < 3 or picture.shape[-1] not in (2, 4) or not isinstance(key, tuple):
        return False
    axes = [one for one in key if one is not None]
    if len(axes) != picture.ndim and not any(one is ... for one in axes):
        return False
    channels = range(picture.shape[-1])
    return isinstance(axes[-1], int | slice) and channels[axes[-1]] in (channels[-1], channels[-1:])


def descend(result: Picture, sources: Sequence[object], moves: bool) -> Picture:
    """Gives a result the files of its sources."""
    pictures = [one for one in sources if isinstance(one, Picture)]
    sets = [one._originals for one in pictures]
    result._originals = sets[0] if len(sets) == 1 else frozenset().union(*sets)
    result._moved = moves or any(one._moved for one in pictures)
    return result


def edited(result: Array, operands: Sequence[object], moves: bool = False) -> Array:
    """Gives NumPy's result the description on which the pictures among its operands agree."""
    pictures = [one for one in operands if isinstance(one, Picture)]
    if not (isinstance(result, Picture) or (pictures and type(result) is numpy.ndarray)):
        return result
    # Numbers, and what is broadcast over a picture, only weigh it.
    deciding = [one for one in pictures if one.colour != NUMBERS] or pictures
    deciding = [one for one in deciding if one.shape == result.shape] or deciding
    colours, alphas = {one.colour for one in deciding}, {one.alpha for one in deciding}
    picture = result if isinstance(result, Picture) else result.view(Picture)
    picture.colour = colours.pop() if len(colours) == 1 else None
    picture.alpha = alphas.pop() if len(alphas) == 1 else "straight"
    if not holds_samples(picture):
        picture.colour, picture.alpha = NUMBERS, "straight"
    return descend(picture, pictures, moves)


def keeps_meaning(colour: Colour, function: str, operands: Sequence[Any]) -> bool:
    """A power of linear light encodes it by hand, and one of 2.2 to 2.4 decodes other values."""
    if function not in POWERS:
        return function in EDITS
    exponent = operands[-1]
    decodes = numpy.ndim(exponent) == 0 and 2.15 < exponent < 2.45
    return colour.transfer != "linear" and not decodes


def computed(result: Array, function: str, operands: Sequence[Any]) -> Array:
    """Describes the result of a function of each sample."""
    picture = edited(result, operands)
    if not isinstance(picture, Picture) or picture.colour in (None, NUMBERS):
        return picture
    if not keeps_meaning(picture.colour, function, operands):
        picture.colour, picture.alpha = None, "straight"
    elif function == "divide" and description_of(operands[1]) == (NUMBERS, "premultiplied"):
        picture.alpha = "straight"  # It has been divided by its alpha.
    return picture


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


def inherit(
    result: Array, source: Array, alpha: str, recoloured: bool, moves: bool, is_out: bool
) -> Array:
    """Gives a step's result the description of its source. An `out` stays the object that it is."""
    if isinstance(result, list | tuple):
        sources = source if isinstance(source, list | tuple) else [source] * len(result)
        pairs = zip(result, sources, strict=True)
        each = [inherit(one, its, alpha, recoloured, moves, is_out) for one, its in pairs]
        return result if is_out else each
    colour = description_of(source)[0]
    colour = Colour("none") if colour and recoloured else colour
    sources = source if isinstance(source, list | tuple) else [source]
    has_files = any(getattr(one, "_originals", None) for one in sources)
    if (colour or has_files) and not is_out and isinstance(result, numpy.ndarray):
        result = result.view(Picture)
    if isinstance(result, Picture):
        result.colour, result.alpha = colour, alpha
        descend(result, sources, moves)
    return result


_core.use_pictures(Picture)
