"""From files to batches."""

from __future__ import annotations

import collections
import functools
import itertools
import operator
import weakref
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING

from ._files import PATHS, load_all
from ._plans import Plan

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator

    from typing_extensions import Unpack

    from ._files import File
    from .options import Array, Loading

    Planner = Plan | Callable[[list[tuple[int, int]]], Plan]

BATCHES_AHEAD = 2


class Batches:
    """No generator, since one of those would end with the first bad file."""

    def __init__(
        self,
        groups: Iterator[list[File]],
        load: Callable[[list[File]], list[Array]],
        finish: Callable[[list[Array]], Array],
    ) -> None:
        self._groups, self._load, self._finish = groups, load, finish
        self._ahead: collections.deque[Future[list[Array]]] = collections.deque()
        # One batch at a time is enough, since each is read on all cores.
        self._reader = ThreadPoolExecutor(1, "pixweft")
        self._stop = weakref.finalize(self, self._reader.shutdown, wait=False, cancel_futures=True)

    def __iter__(self) -> Batches:
        return self

    def __next__(self) -> Array:
        for group in itertools.islice(self._groups, BATCHES_AHEAD + 1 - len(self._ahead)):
            self._ahead.append(self._reader.submit(self._load, group))
        if not self._ahead:
            self._stop()
            raise StopIteration
        return self._finish(self._ahead.popleft().result())


def run_plan(plan: Planner, channels_first: bool, images: list[Array]) -> Array:
    if isinstance(plan, Plan):
        return plan(images)
    sides = (image.shape[-2:] if channels_first else image.shape[:2] for image in images)
    made = plan([(width, height) for height, width in sides])
    if not isinstance(made, Plan):
        raise TypeError(f"plan must give a Plan, not a {type(made).__name__}")
    return made(images)


def batches(
    paths: Iterable[File],
    plan: Planner,
    *,
    size: int,
    threads: int | None = None,
    **options: Unpack[Loading],
) -> Iterator[Array]:
    """Reads files as load_all() does, `size` at a time, and gives what the plan makes of each lot.

    The batches keep their order, and the last may be short. The next two are read meanwhile, but
    not with codec="cuda". `plan` may be a function of a batch's list of (width, height) that gives
    its plan, as for random crops. A bad file raises its error in place of its batch, and the
    iterator can go on with the next.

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
    load = functools.partial(load_all, threads=threads, **options)
    load([])  # A wrong keyword is told now, and not with every batch.
    rest = iter(paths)
    groups: Iterator[list[File]] = iter(lambda: [*itertools.islice(rest, size)], [])
    finish = functools.partial(run_plan, plan, options.get("axes") == "chw")
    # A GPU's arrays must be made on the stream that uses them, which is the calling thread's.
    if options.get("codec") == "cuda":
        return map(finish, map(load, groups))
    return Batches(groups, load, finish)
