#!/usr/bin/env python3
"""Times resizing beside the libraries that are here: on one core, and on a GPU beside PyTorch.

Contenders take turns. On the CPU each one's best time counts, and on a GPU its median. Our results
are held to Pillow's or OpenCV's bits.
"""

import argparse
import functools
import importlib
import importlib.util
import statistics
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Literal

import numpy as np
from libraries import Library, on_gpu
from PIL import Image

import pixweft
from pixweft import Crop, Flip, Plan, Resize, Scale
from pixweft.options import Array

Work = Callable[[], Array]
Size = tuple[int, int]
Filter = Literal["bilinear", "bicubic", "lanczos"]

MEAN, STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
ON_ONE_CORE: list[tuple[Size, Size, Filter]] = [
    ((500, 375), (341, 256), "bilinear"),
    ((1920, 1080), (640, 360), "bilinear"),
    ((3840, 2160), (384, 384), "bicubic"),
    ((3840, 2160), (1920, 1080), "lanczos"),
    ((1920, 1080), (3840, 2160), "bicubic"),
    ((64, 64), (48, 48), "bicubic"),
    ((1333, 800), (777, 467), "bicubic"),
]
ON_A_GPU: list[tuple[int, Size, Size, Filter]] = [
    (1, (640, 480), (224, 224), "bicubic"),
    (256, (640, 480), (224, 224), "bicubic"),
    (32, (1920, 1080), (640, 360), "bilinear"),
    (8, (3840, 2160), (384, 384), "bicubic"),
]


def is_here(name: str) -> bool:
    return importlib.util.find_spec(name) is not None


def times_of(works: list[Work], turns: int, wait: Callable[[], object]) -> list[list[float]]:
    times: list[list[float]] = [[] for _ in works]
    for _ in range(turns):
        for work, own in zip(works, times, strict=True):
            wait()
            start = time.perf_counter()
            work()
            wait()
            own.append(time.perf_counter() - start)
    return times


def race(title: str, ours: Work, peers: dict[str, Work], most: float = 0) -> None:
    """`most` is the target for our time over that of the first peer."""
    best = [min(own) for own in times_of([ours, *peers.values()], 15, lambda: None)]
    line = f"{title:44}{best[0] * 1e3:8.3f} ms"
    for name, seconds in zip(peers, best[1:], strict=True):
        line += f"  {best[0] / seconds:5.2f} of {name}'s {seconds * 1e3:.3f}"
    print(line + f"  MISSED {most:.2f}" * (bool(peers) and best[0] > most * best[1]), flush=True)


def smooth_peers(image: Array, size: Size, name: Filter) -> Iterator[tuple[str, Work]]:
    if is_here("cykooz_resizer"):
        fir = importlib.import_module("cykooz_resizer")
        kind = {"bicubic": "catmull_rom", "lanczos": "lanczos3"}.get(name, name)
        way = fir.ResizeOptions(resize_alg=fir.ResizeAlg.convolution(fir.FilterType[kind]))
        source = fir.ImageData(*image.shape[1::-1], fir.PixelType.U8x3, image.tobytes())
        result = fir.ImageData(*size, fir.PixelType.U8x3)
        yield "fast_image_resize", functools.partial(fir.Resizer().resize, source, result, way)


def race_resize(image: Array, size: Size, name: Filter) -> None:
    title = f"{image.shape[1]}x{image.shape[0]} to {size[0]}x{size[1]}"
    out = np.empty((size[1], size[0], 3), np.uint8)
    resize = functools.partial(pixweft.resize, image, size=size, out=out, threads=1, device="cpu")
    ours = functools.partial(resize, filter=name)
    pillows = Image.fromarray(image).resize(size, Image.Resampling[name.upper()])
    assert np.array_equal(ours(), np.asarray(pillows))
    race(f"{title}, {name}", ours, dict(smooth_peers(image, size, name)), 1.5)
    if is_here("cv2"):
        cv2 = importlib.import_module("cv2")
        cv2.setNumThreads(1)
        ours = functools.partial(resize, filter="opencv")
        assert np.array_equal(ours(), cv2.resize(image, size))
        race(f"{title}, opencv", ours, {"OpenCV": lambda: cv2.resize(image, size, out)}, 1.2)


def race_classifier(image: Array) -> None:
    torch = importlib.import_module("torch")
    v2 = importlib.import_module("torchvision.transforms.v2")
    torch.set_num_threads(1)
    steps = v2.Resize(256), v2.CenterCrop(224), v2.ToDtype(torch.float32, True)
    theirs = v2.Compose([*steps, v2.Normalize(MEAN, STD, inplace=True)])
    tensor = torch.from_numpy(image).permute(2, 0, 1)
    cut = Resize(cover=256, filter="bilinear"), Crop(size=224, halves="even")
    plan = Plan(*cut, Scale(mean=MEAN, std=STD), axes="chw", threads=1, device="cpu")
    assert abs(plan(image) - theirs(tensor).numpy()).max() < 0.04
    race(
        "500x375 to a normalised crop",
        lambda: plan(image),
        {"torchvision": lambda: theirs(tensor)},
        1 / 1.5,
    )


def race_on_gpu(library: Library, batch: Array, size: Size, name: Filter) -> None:
    torch = importlib.import_module("torch")
    plan = Plan(Resize(size=size, filter=name), Scale(mean=MEAN, std=STD, type="f16"), axes="chw")
    there, mean, std = (library.put(np.asarray(values)) for values in (batch, MEAN, STD))
    gain, offset = ((values / std).half()[:, None, None] for values in (1 / 255, -mean))

    def theirs() -> Array:
        planes = there.permute(0, 3, 1, 2).half()
        resized = torch.nn.functional.interpolate(planes, size[::-1], mode=name, antialias=True)
        return torch.addcmul(offset, resized, gain).contiguous()

    assert np.array_equal(library.get(plan(there)), plan(batch))
    ours, peer = map(statistics.median, times_of([lambda: plan(there), theirs], 21, library.wait))
    print(
        f"{len(batch)} of {batch.shape[2]}x{batch.shape[1]} to {size[0]}x{size[1]}, {name}: "
        f"{ours * 1e6:.0f} µs, PyTorch {peer * 1e6:.0f}"
    )


def time_training_call(library: Library, photo: Array) -> None:
    random = np.random.default_rng(0)
    images = [library.put(photo[: random.integers(300, 420), :500].copy()) for _ in range(256)]
    plan, seconds = Plan(axes="chw"), []
    for _ in range(41):
        boxes = np.hstack([random.integers(0, 60, (256, 2)), random.integers(100, 240, (256, 2))])
        coins = random.random(256) < 0.5
        library.wait()
        start = time.perf_counter()
        cut = Crop(boxes=boxes), Resize(size=224, filter="bilinear"), Flip(where=coins)
        plan.update(*cut, Scale(mean=MEAN, std=STD, type="f16"))
        plan(images)
        seconds.append(time.perf_counter() - start)
    taken = statistics.median(seconds) * 1e6
    print(
        f"256 of {library.name}'s, of mixed sizes, with new boxes and flips: "
        f"{taken:.0f} µs on the host{'  MISSED 1000' * (taken > 1000)}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    scene = Path(__file__).resolve().parents[3] / "images/scene.png"
    parser.add_argument("photo", nargs="?", default=scene, help="it is tiled to each size")
    parser.add_argument("--device", choices=["cpu", "cuda"], help="default: both")
    arguments = parser.parse_args()
    photo = pixweft.load(arguments.photo, channels="rgb")
    photo = np.tile(photo, (2160 // len(photo) + 1, 3840 // photo.shape[1] + 1, 1))

    def corner(size: Size) -> Array:
        return np.ascontiguousarray(photo[: size[1], : size[0]])

    if arguments.device != "cuda":
        for source, size, name in ON_ONE_CORE:
            race_resize(corner(source), size, name)
        if is_here("torchvision"):
            race_classifier(corner((500, 375)))
    for library in on_gpu() if arguments.device != "cpu" else []:
        for count, source, size, name in ON_A_GPU if library.name == "PyTorch" else []:
            race_on_gpu(library, np.stack([corner(source)] * count), size, name)
        time_training_call(library, photo)


if __name__ == "__main__":
    main()
