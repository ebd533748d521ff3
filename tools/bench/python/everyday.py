#!/usr/bin/env python3
"""Times everyday work on one core, beside OpenCV and NumPy, and checks every result.

Contenders take turns and write to arrays that they are given. Each one's least CPU time counts.
All of them use the best instruction set that the processor has.
"""

import argparse
import functools
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np

import pixweft
from pixweft.options import Array

ONE_CORE: dict[str, Any] = {"threads": 1, "device": "cpu"}
WEIGHTS = np.array([1063, 3576, 361], np.uint32)
LEVEL = 1.05

Work = Callable[[], Array]


class Race(NamedTuple):
    title: str
    ours: Work
    theirs: Work
    most: float | None
    """The target for our time over theirs."""
    agree: Callable[[Array, Array], object] = np.array_equal


def within(steps: int) -> Callable[[Array, Array], object]:
    return lambda ours, theirs: cv2.norm(ours, theirs, cv2.NORM_INF) <= steps


def video(image: Array) -> Iterator[Race]:
    image = np.ascontiguousarray(image[: len(image) // 2 * 2, : image.shape[1] // 2 * 2])
    height, width, _ = image.shape
    frame, planar = (np.empty((height * 3 // 2, width), np.uint8) for _ in range(2))
    nv12 = pixweft.Yuv.nv12(frame, matrix=601)

    def agree(ours: pixweft.Yuv[Array], _: Array) -> bool:
        # OpenCV writes only I420, and takes chroma from one pixel of the four.
        means = cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        even = cv2.cvtColor(means.repeat(2, 0).repeat(2, 1), cv2.COLOR_RGB2YUV_I420)
        chroma = pixweft.Yuv.i420(even)
        return all(map(within(1), (ours.y, ours.u, ours.v), (planar[:height], chroma.u, chroma.v)))

    yield Race(
        "RGB to NV12",
        lambda: pixweft.convert(image, out=nv12, **ONE_CORE),
        lambda: cv2.cvtColor(image, cv2.COLOR_RGB2YUV_I420, planar),
        1.5,
        agree,
    )
    pixweft.convert(image, out=nv12, **ONE_CORE)
    ours, theirs = np.empty_like(image), np.empty_like(image)
    yield Race(
        "NV12 to RGB",
        lambda: pixweft.convert(nv12, out=ours, **ONE_CORE),
        lambda: cv2.cvtColor(frame, cv2.COLOR_YUV2RGB_NV12, theirs),
        1.5,
        within(1),
    )


def moves(image: Array) -> Iterator[Race]:
    ours, theirs = np.empty_like(image), np.empty_like(image)
    convert = functools.partial(pixweft.convert, threads=1, device="cpu")
    flip = functools.partial(cv2.flip, image, 1, theirs)
    yield Race("a mirrored view", lambda: convert(image[:, ::-1], out=ours), flip, LEVEL)
    yield Race("flip", lambda: pixweft.flip(image, out=ours, **ONE_CORE), flip, LEVEL)
    ours, theirs = (array.reshape(np.rot90(image).shape) for array in (ours, theirs))
    turn = functools.partial(cv2.rotate, image, cv2.ROTATE_90_COUNTERCLOCKWISE, theirs)
    yield Race("a turned view", lambda: convert(np.rot90(image), out=ours), turn, LEVEL)
    yield Race("rotate", lambda: pixweft.rotate(image, by=90, out=ours, **ONE_CORE), turn, LEVEL)


def colours(image: Array) -> Iterator[Race]:
    ours, theirs = np.empty_like(image), np.empty_like(image)
    table = pixweft.scale(np.arange(256, dtype=np.uint8)[None], gain=1.5, linear=True)
    yield Race(
        "a gain on light",
        lambda: pixweft.scale(image, gain=1.5, linear=True, out=ours, **ONE_CORE),
        lambda: cv2.LUT(image, table, theirs),
        0.5,
    )
    rgba = cv2.cvtColor(image, cv2.COLOR_RGB2RGBA)
    our_rgba, their_rgba = np.empty_like(rgba), np.empty_like(rgba)
    yield Race(
        "RGB to RGBA",
        lambda: pixweft.convert(image, channels="rgba", out=our_rgba, **ONE_CORE),
        lambda: cv2.cvtColor(image, cv2.COLOR_RGB2RGBA, their_rgba),
        LEVEL,
    )
    yield Race(
        "RGBA to RGB",
        lambda: pixweft.convert(rgba, channels="rgb", out=ours, **ONE_CORE),
        lambda: cv2.cvtColor(rgba, cv2.COLOR_RGBA2RGB, theirs),
        LEVEL,
    )
    # OpenCV's gray has the weights of BT.601, so ours is held to its own definition.
    luminance = image @ WEIGHTS
    our_gray, their_gray, their_mask = (np.empty(image.shape[:2], np.uint8) for _ in range(3))
    to_gray = functools.partial(cv2.cvtColor, image, cv2.COLOR_RGB2GRAY, their_gray)
    yield Race(
        "RGB to gray",
        lambda: pixweft.convert(image, channels="gray", out=our_gray, **ONE_CORE),
        to_gray,
        LEVEL,
        lambda gray, _: np.array_equal(gray, (luminance + 2500) // 5000),
    )
    low, high = np.array([51]), np.array([204])
    yield Race(
        "mask",
        lambda: pixweft.mask(image, threshold=(0.2, 0.8), out=our_gray, **ONE_CORE),
        lambda: cv2.inRange(to_gray(), low, high, their_mask),
        LEVEL,
        lambda mask, _: np.array_equal(
            mask, np.uint8(255) * ((luminance >= 5000 * low) & (luminance <= 5000 * high))
        ),
    )
    # OpenCV finds only the means.
    yield Race(
        "measure",
        lambda: pixweft.measure(image, threads=1),
        lambda: cv2.mean(image),
        LEVEL,
        lambda found, means: (
            np.allclose(found.mean, means[:3], 1e-12)
            and [*zip(found.min, found.max, strict=True)]
            == [cv2.minMaxLoc(plane)[:2] for plane in cv2.split(image)]
        ),
    )


def numpy_sort(array: Array, axis: int | None) -> Work:
    out = np.empty_like(array)

    def work() -> Array:
        np.copyto(out, array)
        (out.reshape(-1) if axis is None else out).sort()
        return out

    return work


def sort_of_pixels(title: str, image: Array, most: float | None) -> Race:
    keys, out = image @ WEIGHTS, np.empty_like(image)

    def agree(ours: Array, _: Array) -> bool:
        indexed = keys.ravel().astype(np.int64) << 32 | np.arange(keys.size)
        indexed.sort()
        stably = image.reshape(-1, 3).take(indexed & 0xFFFFFFFF, 0)
        return np.array_equal(ours.reshape(-1, 3), stably)

    # NumPy is given the keys, and moves no pixels.
    ours = functools.partial(pixweft.sort, image, out=out, **ONE_CORE)
    return Race(title, ours, numpy_sort(keys, None), most, agree)


def orders(image: Array) -> Iterator[Race]:
    random = np.random.default_rng(0)
    yield sort_of_pixels("sort the image", image, LEVEL)
    yield sort_of_pixels("sort noise", random.integers(0, 256, image.shape, np.uint8), None)
    # With noise below a byte's step, since real floats have more than 256 values.
    floats = (image + random.random(image.shape, np.float32)) / np.float32(256)
    yield Race(
        "quantiles of f32",
        lambda: pixweft.quantiles(floats, [1, 99], threads=1),
        lambda: [np.percentile(floats[..., c], [1, 99], method="lower") for c in range(3)],
        0.5,
    )
    gray = floats.reshape(len(floats), -1)
    sort = functools.partial(pixweft.sort, gray, out=np.empty_like(gray), **ONE_CORE)
    yield Race("sort those as gray", sort, numpy_sort(gray, None), 1.1)
    yield Race("sort their rows", lambda: sort(along="rows"), numpy_sort(gray, 1), 1.1)


def run(race: Race, seconds: float) -> None:
    if not race.agree(race.ours(), race.theirs()):
        raise SystemExit(f"{race.title}: the results differ")
    best, turns, end = [np.inf, np.inf], 0, time.process_time() + seconds
    while turns < 3 or time.process_time() < end:
        for which, work in enumerate((race.ours, race.theirs)):
            start = time.process_time()
            work()
            best[which] = min(best[which], time.process_time() - start)
        turns += 1
    ratio = best[0] / best[1]
    target = f"  target {race.most:.2f}{'  MISSED' * (ratio > race.most)}" if race.most else ""
    times = f"{best[0] * 1e3:9.3f} ms{ratio:6.2f} of the peer's{best[1] * 1e3:9.3f}"
    print(f"  {race.title:20}{times}{target}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    scene = Path(__file__).resolve().parents[3] / "images/scene.png"
    parser.add_argument("photos", nargs="*", default=[scene], help="each is tiled to the size")
    parser.add_argument("--size", default="3840x2160", help="default: %(default)s")
    parser.add_argument("--only", action="append", help="the rows that have this in their titles")
    parser.add_argument("--seconds", type=float, default=0.5, help="for each row; default: 0.5")
    arguments = parser.parse_args()
    width, height = map(int, arguments.size.split("x"))
    cv2.setNumThreads(1)
    print(f"OpenCV {cv2.__version__}, NumPy {np.__version__}")
    for path in arguments.photos:
        photo = pixweft.load(path, channels="rgb")
        photo = np.tile(photo, (-(-height // len(photo)), -(-width // photo.shape[1]), 1))
        image = np.ascontiguousarray(photo[:height, :width])
        print(f"{Path(path).name}, {width}x{height}")
        for races in video, moves, colours, orders:
            for race in races(image):
                if any(part in race.title for part in arguments.only or [""]):
                    run(race, arguments.seconds)


if __name__ == "__main__":
    main()
