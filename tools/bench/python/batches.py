#!/usr/bin/env python3
"""Times pixweft.batches() beside torchvision's DataLoader, on JPEGs like ImageNet's, and checks it.

The work is a random resized crop to 224x224, a flip and a normalisation to planes of f16, in
batches of 256. The files are in /dev/shm, and take up to 4.5 GB there. It needs a GPU, 16 cores
and the command on the PATH.
"""

import argparse
import importlib
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from jpegs import verdict
from PIL import Image
from races import MEAN, STD

import pixweft
from pixweft.options import Array, Loading

torch = importlib.import_module("torch")
vision = importlib.import_module("torchvision")
transforms = importlib.import_module("torchvision.transforms.v2")

FILES, DISTINCT, SIZE, SIDE = 12800, 600, 256, 224
CORES = sorted(os.sched_getaffinity(0))
FULL, HALVED = 0, 2  # Pillow's names for 4:4:4 and 4:2:0.


def make_files(folder: Path, photo: Image.Image, subsamplings: list[int]) -> list[Path]:
    """Of 500 by 300 to 420 pixels and about 100 kB, with a quarter upright, in a random order."""
    folder.mkdir()
    paths = [folder / f"{number}.jpg" for number in range(FILES)]

    def make(number: int) -> None:
        random = np.random.default_rng(number)
        width, height = (500, int(random.integers(300, 421)))[:: 1 if number % 4 else -1]
        x, y = random.integers((photo.width - width, photo.height - height)).tolist()
        kind = subsamplings[number % len(subsamplings)]
        photo.crop((x, y, x + width, y + height)).save(paths[number], quality=96, subsampling=kind)
        for path in paths[number + DISTINCT :: DISTINCT]:
            shutil.copyfile(paths[number], path)

    with ThreadPoolExecutor() as pool:
        list(pool.map(make, range(DISTINCT)))
    return [paths[number] for number in np.random.default_rng(1).permutation(FILES)]


def random_boxes(sizes: list[tuple[int, int]], random: np.random.Generator) -> Array:
    """The first of ten draws that fits, as torchvision has it, for all images at once."""
    whole = np.array(sizes)
    area = whole.prod(axis=1) * random.uniform(0.08, 1, (10, len(whole)))
    ratio = np.exp(random.uniform(np.log(3 / 4), np.log(4 / 3), area.shape))
    drawn = np.sqrt(np.stack([area * ratio, area / ratio], axis=2)).round().astype(int)
    first = (drawn <= whole).all(axis=2).argmax(axis=0)
    sides = np.minimum(drawn[first, np.arange(len(whole))], whole)
    return np.hstack([random.integers(0, whole - sides, endpoint=True), sides])


def by_pixweft(paths: list[Path], options: Loading, drawn: list[Array]) -> Iterable[Array]:
    random = np.random.default_rng(1)

    def plan(sizes: list[tuple[int, int]]) -> pixweft.Plan:
        drawn[:] = boxes, flips = random_boxes(sizes, random), random.random(len(sizes)) < 0.5
        return pixweft.Plan(
            pixweft.Crop(boxes=boxes),
            pixweft.Resize(size=SIDE, filter="bilinear"),
            pixweft.Flip(where=flips),
            pixweft.Scale(mean=MEAN, std=STD, type="f16"),
            axes="chw",
        )

    return pixweft.batches(paths, plan, size=SIZE, **options)


def check(paths: list[Path], options: Loading) -> None:
    drawn: list[Array] = []
    (batch,) = by_pixweft(paths[:SIZE], options, drawn)
    crops = []
    for path, (x, y, width, height), flip in zip(paths[:SIZE], *drawn, strict=True):
        crop = Image.open(path).crop((x, y, x + width, y + height))
        for size in (SIDE, height), (SIDE, SIDE):  # Pillow 13 might begin with the height.
            crop = crop.resize(size, Image.Resampling.BILINEAR)
        crops.append(np.array(crop)[:, :: -1 if flip else 1])
    wanted = pixweft.scale(crops, mean=MEAN, std=STD, type="f16", axes="chw")
    errors = abs(torch.as_tensor(batch).cpu().numpy().astype(np.float32) - wanted)
    if errors.mean() > (1e-3 if "codec" in options else 0):
        raise SystemExit(f"WRONG: with {options}, samples are {errors.mean()} from Pillow's")


def by_torchvision(paths: list[Path], workers: int) -> Callable[[], Iterable[Array]]:
    """Its workers stay between epochs, and leave the normalisation to the GPU, which is faster."""
    crop, flip = transforms.RandomResizedCrop(SIDE), transforms.RandomHorizontalFlip()
    normalise = transforms.Compose(
        [transforms.ToDtype(torch.float16, scale=True), transforms.Normalize(MEAN, STD)]
    )

    def load(lot: list[Path]) -> Array:
        return torch.stack([flip(crop(vision.io.decode_image(str(path)))) for path in lot])

    loader = torch.utils.data.DataLoader(
        paths, SIZE, num_workers=workers, collate_fn=load, pin_memory=True, persistent_workers=True
    )
    return lambda: (normalise(batch.cuda(non_blocking=True)) for batch in loader)


def rate_of(epoch: Callable[[], Iterable[Array]], turns: int) -> float:
    """The median of whole epochs, each from its first file on, after one that is not counted."""
    rates = []
    for _ in range(turns + 1):
        start = time.perf_counter()
        count = sum(len(batch) for batch in epoch())
        torch.cuda.synchronize()
        rates.append(count / (time.perf_counter() - start))
    return statistics.median(rates[1:])


def use_cores(count: int) -> None:
    for thread in Path("/proc/self/task").iterdir():
        os.sched_setaffinity(int(thread.name), CORES[:count])


def bench_training(paths: list[Path], turns: int) -> None:
    rows: list[tuple[int, Loading, int]] = [
        (16, {"codec": "cuda"}, 17200),
        (4, {"codec": "cuda"}, 6500),
        (16, {"device": "cuda"}, 6300),
        (16, {}, 6300),
    ]
    for cores, options, must in rows:
        use_cores(cores)
        check(paths, options)
        rate = rate_of(lambda: by_pixweft(paths, options, []), turns)  # noqa: B023
        print(f"  {cores} cores, {options or 'on the CPU'}: {rate:.0f}", verdict(rate, must))


def bench_decoding(kinds: dict[str, list[Path]], turns: int) -> None:
    rates = {}
    for name, paths in kinds.items():
        rates[name] = rate_of(lambda: [pixweft.load_all(paths, codec="cuda")], turns)  # noqa: B023
        print(f"  load_all(codec='cuda'), {name}: {rates[name]:.0f}")
    share = 100 * rates["mixed"] / rates["4:2:0"]
    print(f"  mixed, in percent of 4:2:0 alone: {share:.0f}", verdict(share, 90))


def bench_command(paths: list[Path], out: Path) -> None:
    steps = "resize --cover 256 --filter bilinear then crop --size 224 --format npy"
    for codec in "cpu", "cuda":
        start = time.perf_counter()
        words = *steps.split(), "--codec", codec, paths[0].parent, "-o", f"{out / codec}/"
        subprocess.run(["pixweft", *words], check=True)
        rate = FILES / (time.perf_counter() - start)
        print(f"  pixweft {steps} --codec {codec}, with its start: {rate:.0f}")
        shutil.rmtree(out / codec)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photo", help="of about 15 megapixels")
    parser.add_argument("--turns", type=int, default=3)
    parser.add_argument("--alone", action="store_true", help="leave out torchvision")
    arguments = parser.parse_args()
    photo = Image.open(arguments.photo).convert("RGB").reduce(3)
    with tempfile.TemporaryDirectory(dir="/dev/shm") as work:
        mixed = make_files(Path(work, "mixed"), photo, [FULL, HALVED, HALVED])
        alike = make_files(Path(work, "alike"), photo, [HALVED])
        size = np.mean([path.stat().st_size for path in mixed]) / 1e3
        print(f"{torch.cuda.get_device_name()}; {FILES} JPEGs of {size:.0f} kB; files a second")
        bench_training(mixed, arguments.turns)
        bench_decoding({"4:2:0": alike, "mixed": mixed}, arguments.turns)
        bench_command(mixed, Path(work))
        if not arguments.alone:
            print(f"  16 cores, torchvision: {rate_of(by_torchvision(mixed, 16), 1):.0f}")


if __name__ == "__main__":
    main()
