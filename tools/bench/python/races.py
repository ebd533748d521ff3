#!/usr/bin/env python3
"""Times the package beside the Python libraries that are here, and checks every result.

A time is the median of whole calls, each with its result's allocation and the wait for the GPU.
"""

import argparse
import functools
import importlib
import importlib.util
import statistics
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from libraries import NUMPY, Library, on_gpu

import pixweft
from pixweft.options import Array, Line

Call = Callable[[Array], Array]
Peers = Iterator[tuple[str, Call]]

MEAN, STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
GAIN, OFFSET = np.divide(1 / 255, STD).astype(np.float32), -np.divide(MEAN, STD).astype(np.float32)
WEIGHTS = np.array([1063, 3576, 361], np.int32)


def device_of(image: Array) -> str:
    return "cpu" if isinstance(image, np.ndarray) else "cuda"


def normalise(batch: Array) -> Array:
    return pixweft.scale(batch, mean=MEAN, std=STD, type="f16", axes="chw", device=device_of(batch))


def sort(image: Array, along: Line) -> Array:
    return pixweft.sort(image, along=along, device=device_of(image))


def normalise_on_cpu() -> Peers:
    tables = (np.arange(256, dtype=np.float32) * GAIN[:, None] + OFFSET[:, None]).astype(np.float16)

    def by_planes(fill: Callable[[Array, int, Array], object]) -> Call:
        def call(batch: Array) -> Array:
            result = np.empty((len(batch), 3, *batch.shape[1:3]), np.float16)
            for image, planes in zip(batch, result, strict=True):
                for c in range(3):
                    fill(image, c, planes[c])
            return result

        return call

    yield "NumPy", lambda batch: (batch * GAIN + OFFSET).transpose(0, 3, 1, 2).astype("f2", "C")
    yield (
        "NumPy, by tables",
        by_planes(lambda a, c, to: tables[c].take(a[..., c], None, to, "clip")),
    )
    if importlib.util.find_spec("cv2"):
        cv2, words = importlib.import_module("cv2"), tables.view(np.uint16)
        yield (
            "OpenCV, by tables",
            by_planes(lambda a, c, to: cv2.LUT(cv2.extractChannel(a, c), words[c], to.view("u2"))),
        )


def normalise_in_pytorch() -> Peers:
    torch = importlib.import_module("torch")
    gain, offset = (torch.tensor(values, device="cuda")[:, None, None] for values in (GAIN, OFFSET))

    def eager(batch: Array) -> Array:
        result = torch.addcmul(offset, batch.permute(0, 3, 1, 2), gain)
        return result.to(torch.float16, memory_format=torch.contiguous_format)

    yield "PyTorch", eager
    yield "torch.compile", torch.compile(eager, dynamic=False)
    if importlib.util.find_spec("torchvision"):
        v2 = importlib.import_module("torchvision.transforms.v2.functional")

        def transforms(batch: Array) -> Array:
            floats = v2.to_dtype(batch.permute(0, 3, 1, 2), torch.float32, scale=True)
            result = v2.normalize(floats, list(MEAN), list(STD), inplace=True)
            return result.to(torch.float16, memory_format=torch.contiguous_format)

        yield "torchvision", transforms


def normalise_in_cupy() -> Peers:
    cupy = importlib.import_module("cupy")
    gain, offset = (cupy.asarray(values)[:, None, None] for values in (GAIN, OFFSET))
    kernel = cupy.ElementwiseKernel("uint8 x, float32 a, float32 b", "float16 y", "y = x * a + b")
    yield "CuPy, one kernel", lambda batch: kernel(batch.transpose(0, 3, 1, 2), gain, offset)


def argsort_and_gather(library: Library, along: str) -> Call:
    red, green, blue = (library.put(WEIGHTS[c : c + 1]) for c in range(3))
    row_starts = library.put(np.arange(2160)[:, None] * 3840)
    is_torch = library.name == "PyTorch"
    # CuPy's is stable as it is.
    stably = {"stable": True} if is_torch else {"kind": "stable"} if library is NUMPY else {}

    def call(image: Array) -> Array:
        keys = image[..., 0] * red + image[..., 1] * green + image[..., 2] * blue
        lines = keys.ravel() if along == "image" else keys
        order = lines.argsort(**stably)
        order = (order if along == "image" else order + row_starts).ravel()
        pixels = image.reshape(-1, 3)
        moved = (
            pixels.gather(0, order[:, None].expand(-1, 3)) if is_torch else pixels.take(order, 0)
        )
        return moved.reshape(image.shape)

    return call


def race(title: str, library: Library, image: Array, ours: Call, peers: Peers, target: int) -> None:
    image = np.ascontiguousarray(image)
    expected = ours(image)
    # They take turns, so that none is served from a GPU's cache.
    copies = [library.put(image) for _ in range(1 if library is NUMPY else 4)]
    print(f"{title}, on arrays of {library.name}'s")
    our_time = 0.0
    for name, call in ("pixweft", ours), *peers:
        got = library.get(call(copies[0]))
        assert got.flags.c_contiguous and (got.shape, got.dtype) == (
            expected.shape,
            expected.dtype,
        ), name
        # A peer may round in other places.
        inexact = got.dtype == np.float16 and call is not ours
        assert np.array_equal(got, expected) or (inexact and abs(got - expected).max() < 0.002), (
            name
        )
        times = []
        for turn in range(5 if library is NUMPY else 41):
            library.wait()
            start = time.perf_counter()
            call(copies[turn % len(copies)])
            library.wait()
            times.append(time.perf_counter() - start)
        seconds = statistics.median(times)
        our_time = our_time or seconds
        ratio = seconds / our_time
        verdict = f"{ratio:7.1f} times  target {target}{'  MISSED' * (ratio < target)}"
        print(f"  {name:20}{seconds * 1e6:10.0f} µs{verdict * (call is not ours)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    scene = Path(__file__).resolve().parents[3] / "images/scene.png"
    parser.add_argument("photo", nargs="?", default=scene, help="it is tiled to each size")
    parser.add_argument("--device", choices=["cpu", "cuda"], help="default: both")
    arguments = parser.parse_args()
    photo = pixweft.load(arguments.photo, channels="rgb")
    large = np.tile(photo, (4320 // len(photo) + 1, 7680 // photo.shape[1] + 1, 1))[:4320, :7680]
    crops = (
        large[:3584, :3584].reshape(16, 224, 16, 224, 3).swapaxes(1, 2).reshape(256, 224, 224, 3)
    )
    normalisers = {
        "NumPy": normalise_on_cpu,
        "PyTorch": normalise_in_pytorch,
        "CuPy": normalise_in_cupy,
    }
    libraries = [NUMPY] * (arguments.device != "cuda")
    libraries += on_gpu() if arguments.device != "cpu" else []
    for library in libraries:
        for title, batch in ("256 of 224x224", crops), ("7680x4320", large[None]):
            race(f"normalise {title}", library, batch, normalise, normalisers[library.name](), 1)
        lines: tuple[Line, ...] = "image", "rows"
        for along in lines:
            peers = iter([("argsort and gather", argsort_and_gather(library, along))])
            ours = functools.partial(sort, along=along)
            race(
                f"sort {along} of 3840x2160",
                library,
                large[:2160, :3840],
                ours,
                peers,
                10 if library is NUMPY else 4,
            )


if __name__ == "__main__":
    main()
