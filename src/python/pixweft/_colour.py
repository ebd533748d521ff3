"""Colour spaces."""

from __future__ import annotations

from typing import Literal, NamedTuple

from . import _core

Point = tuple[float, float]


class Colour(NamedTuple):
    """What an image's values mean: the `colour` of what `load` gives, and a keyword of `save`.

    >>> pixweft.Colour("linear").name
    'linear sRGB'
    """

    transfer: Literal["none", "srgb", "linear", "power", "pq", "hlg", "profile"] = "srgb"
    """How values stand for light. With "none" they are numbers, which are never converted."""
    chromaticities: tuple[Point, Point, Point, Point] | None = None
    """The x and y of white, red, green and blue. Default: sRGB's."""
    power: float = 0
    peak: float = 0
    """The brightest light in a PQ picture, in cd/m². 0 counts as 1000."""
    profile: bytes | None = None

    @property
    def name(self) -> str:
        return _core.colour_name(self)

    def __repr__(self) -> str:
        return f"<Colour: {self.name}>"
