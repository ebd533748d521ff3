"""Chains of steps."""

from __future__ import annotations

import copy
import functools
from collections.abc import Mapping, MutableSequence
from typing import TYPE_CHECKING, ClassVar

from . import _core

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from .options import (
        Array,
        Conversion,
        Cropping,
        Flipping,
        Padding,
        Planning,
        Resizing,
        Scaling,
        Selection,
        Sorting,
        Turning,
    )


class Step:
    """A step of a `Plan`."""

    name: ClassVar[str]
    options: Mapping[str, object]

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(as_keywords(self.options))})"


class Scale(Step):
    """`scale`, as a step."""

    name = "scale"

    def __init__(self, **options: Unpack[Scaling]) -> None:
        self.options = options


class Convert(Step):
    """`convert`, as a step."""

    name = "convert"

    def __init__(self, **options: Unpack[Conversion]) -> None:
        self.options = options


class Sort(Step):
    """`sort`, as a step."""

    name = "sort"

    def __init__(self, **options: Unpack[Sorting]) -> None:
        self.options = options


class Mask(Step):
    """`mask`, as a step."""

    name = "mask"

    def __init__(self, **options: Unpack[Selection]) -> None:
        self.options = options


class Resize(Step):
    """`resize`, as a step."""

    name = "resize"

    def __init__(self, **options: Unpack[Resizing]) -> None:
        self.options = options


class Crop(Step):
    """`crop`, as a step."""

    name = "crop"

    def __init__(self, **options: Unpack[Cropping]) -> None:
        self.options = options


class Pad(Step):
    """`pad`, as a step."""

    name = "pad"

    def __init__(self, **options: Unpack[Padding]) -> None:
        self.options = options


class Flip(Step):
    """`flip`, as a step."""

    name = "flip"

    def __init__(self, **options: Unpack[Flipping]) -> None:
        self.options = options


class Rotate(Step):
    """`rotate`, as a step."""

    name = "rotate"

    def __init__(self, **options: Unpack[Turning]) -> None:
        self.options = options


class Plan:
    """Steps that give the bits of their calls one by one, in fewer passes over memory.

    It is prepared for a shape when it first meets it. From then on a call on GPU arrays neither
    waits nor takes memory from CUDA, so a graph can capture it; keep the plan while the graph is
    used. Masks and key images are read on every run, and a bend map when the plan is prepared.
    All other values are copied as they are given.

    >>> plan = pixweft.Plan(pixweft.Sort(along="rows"), pixweft.Scale(gain=2))
    >>> plan(numpy.array([[3, 1, 2]], numpy.uint8))
    array([[2, 4, 6]], dtype=uint8)
    """

    def __init__(self, *steps: Step, **settings: Unpack[Planning]) -> None:
        self._settings = settings
        self._plan = _core.Plan(settings)
        self.update(*steps)

    def __call__(self, image: Array, *, out: Array = None) -> Array:
        return self._plan.run(image, out)

    def update(self, *steps: Step) -> None:
        """Takes other steps, and keeps the tables of curves that have not moved.

        >>> plan = pixweft.Plan()
        >>> for amount in 0.5, 1:
        ...     plan.update(pixweft.Sort(amount=amount))
        ...     print(plan(numpy.array([[4, 3, 2, 1]], numpy.uint8)))
        [[3 4 2 1]]
        [[1 2 3 4]]
        """
        for step in steps:
            if not isinstance(step, Step):
                raise TypeError(f"steps must be such as Scale and Sort, not {step!r}")
        steps = tuple(map(as_it_is_now, steps))
        self._plan.update(steps)
        self._steps = steps

    def explain(self, image: Array, *, out: Array = None) -> str:
        """Prepares for such a call without making it, and describes its device and passes.

        >>> plan = pixweft.Plan(pixweft.Scale(gain=2), pixweft.Scale(offset=0.1))
        >>> "pass 1: scale, scale" in plan.explain(numpy.zeros((8, 8), numpy.uint8))
        True
        """
        return self._plan.explain(image, out)

    def __repr__(self) -> str:
        return f"Plan({', '.join([*map(repr, self._steps), *as_keywords(self._settings)])})"

    def __reduce__(self) -> tuple[object, ...]:
        return functools.partial(type(self), **self._settings), self._steps


def as_it_is_now(step: Step) -> Step:
    """A copy, so that a plan's repr and pickle stay true if the step's lists change."""
    kept = copy.copy(step)
    # A plan uses masks and other such arrays where they lie.
    lent = {name for name, (_, is_lent) in _core.steps[step.name].items() if is_lent}
    kept.options = {
        name: value if name in lent else frozen(value) for name, value in step.options.items()
    }
    return kept


def frozen(value: Array) -> object:
    if hasattr(type(value), "tolist"):
        return value.tolist()  # It is a copy already, and may be of hundreds of boxes.
    return tuple(map(frozen, value)) if isinstance(value, MutableSequence | tuple) else value


def as_keywords(options: Mapping[str, object]) -> list[str]:
    return [f"{name}={value!r}" for name, value in options.items()]


def release() -> None:
    """Gives back the threads and memory that calls keep for the next. A `Plan` keeps its own."""
    _core.release()
