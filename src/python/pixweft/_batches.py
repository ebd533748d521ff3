"""From files to batches. The library's threads do the work; this puts its stages in order."""

from __future__ import annotations

import atexit
import collections
import functools
import itertools
import operator
import threading
import weakref
from typing import TYPE_CHECKING

from . import _core
from ._files import PATHS, path_or_content
from ._originals import handle_of, loaded_from
from ._plans import Plan, Resize

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator

    from typing_extensions import Unpack

    from ._files import File
    from ._originals import Handle
    from .options import Array, Loading

    Planner = Plan | Callable[[list[tuple[int, int]]], Plan]
    Stage = Callable[[], Array]

# So many are being decoded while the caller has one, and one more has its headers read.
BATCHES_AHEAD = 2


def start(
    batch: _core.Batch, files: list[Handle], planner: Planner, draft: bool, loading: Loading
) -> Stage:
    """Plans a batch and begins to decode it. The result waits for its pixels, and runs the plan."""

    def images() -> list[Array]:
        return [loaded_from(*pair, loading) for pair in zip(files, batch.images(), strict=True)]

    sizes = batch.sizes()
    plan = planner if isinstance(planner, Plan) else planner(sizes)
    if not isinstance(plan, Plan):
        raise TypeError(f"plan must give a Plan, not a {type(plan).__name__}")
    if not (draft and plan._steps and isinstance(first := plan._steps[0], Resize)):
        batch.start(plan._plan)
        return lambda: batch.run(images())
    # A draft's proportions are rounded, so each is resized to the size that its whole would get.
    sizes = batch.draft(Plan(first)._plan)
    batch.start(Plan(*plan._steps[1:], **plan._settings)._plan)
    options = {"filter": first.options.get("filter"), "input_axes": loading.get("axes") or "hwc"}
    options |= {name: plan._settings.get(name) for name in ("alpha", "order", "threads")}

    def resized(image: Array, size: tuple[int, int]) -> Array:
        return _core.run_step("resize", image, None, {**options, "size": size})

    return lambda: batch.run([*map(resized, images(), sizes)])


def failing(error: Exception) -> Stage:
    """An error waits for its batch's turn."""

    def fail() -> Array:
        if isinstance(error, StopIteration):  # It would end the loop in silence.
            raise RuntimeError("plan raised StopIteration") from error
        raise error

    return fail


def attempted(stage: Stage) -> Stage:
    try:
        later: Stage = stage()
    except Exception as error:
        return failing(error)
    return later


def in_lots(
    files: Iterator[File], size: int, begin: Callable[[list[File]], Stage]
) -> Iterator[Stage]:
    try:
        while lot := [*itertools.islice(files, size)]:
            yield attempted(functools.partial(begin, lot))
    except Exception as error:
        yield failing(error)


class Batches:
    """No generator, since one of those would end with the first bad file."""

    def __init__(self, openings: Iterator[Stage]) -> None:
        self._openings = openings
        self._opened: collections.deque[Stage] = collections.deque()
        self._started: collections.deque[Stage] = collections.deque()
        self._lock = threading.Lock()
        ITERATORS.add(self)

    def __iter__(self) -> Batches:
        return self

    def __next__(self) -> Array:
        with self._lock:
            self._read_ahead()
            if not self._started:
                raise StopIteration
            return self._started.popleft()()

    def _read_ahead(self) -> None:
        for _ in range(BATCHES_AHEAD + 1 - len(self._started)):
            self._opened += itertools.islice(self._openings, 2 - len(self._opened))
            if self._opened:
                # It leaves its place only afterwards, so that Ctrl-C does not lose it.
                self._started.append(attempted(self._opened[0]))
                self._opened.popleft()


ITERATORS: weakref.WeakSet[Batches] = weakref.WeakSet()


@atexit.register
def stop_reading() -> None:
    """No thread may be in a codec while the process ends."""
    for iterator in ITERATORS:
        iterator._opened.clear()
        iterator._started.clear()


def batches(
    paths: Iterable[File],
    plan: Planner,
    *,
    size: int,
    draft: bool = False,
    threads: int | None = None,
    **options: Unpack[Loading],
) -> Iterator[Array]:
    """Reads files as load_all() does, `size` at a time, and gives what the plan makes of them.

    The batches keep their order, and the last may be short. The next two are decoded meanwhile, so
    each takes its plan two batches before its turn. `plan` may be a function of a batch's list of
    (width, height) that gives its plan, as for random crops. With `draft`, JPEGs are read smaller
    and faster for a first step Resize. Files that differ in channels are read as RGB. A bad file
    raises its error in place of its batch, and the iterator can go on with the next.

    >>> import io
    >>> files = [io.BytesIO(b"P2 3 1 255  1 2 3") for _ in range(3)]
    >>> plan = pixweft.Plan(pixweft.Crop(size=1))
    >>> [batch.ravel().tolist() for batch in pixweft.batches(files, plan, size=2)]
    [[2, 2], [2]]
    """
    if isinstance(paths, PATHS) or hasattr(paths, "read"):
        raise TypeError("paths must be several files; load() reads one")
    if not callable(plan):
        raise TypeError(f"plan must be a Plan or a function, not a {type(plan).__name__}")
    if operator.index(size) < 1:
        raise ValueError(f"size must be 1 or more, not {size}")
    if "return_exceptions" in options:
        raise TypeError("batches() takes no return_exceptions; catch the error of a batch")
    feed, rest = _core.Feed({**options, "threads": threads}), iter(paths)

    def begin(files: list[File]) -> Stage:
        batch = _core.Batch(feed, [*map(path_or_content, files)])
        return functools.partial(start, batch, [*map(handle_of, files)], plan, draft, options)

    return Batches(in_lots(rest, size, begin))
