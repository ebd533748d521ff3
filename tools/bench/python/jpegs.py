#!/usr/bin/env python3
"""Times batches of JPEGs on a GPU: the command beside its usual codecs, and the package beside
torchvision. It checks the results, and watches the GPU's memory.

The command is the one on the PATH, timed whole. Files are in /dev/shm, and take up to 15 GB there.
"""

import argparse
import importlib
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np
from races import GAIN, MEAN, OFFSET, STD

import pixweft
from pixweft.options import Array

torch = importlib.import_module("torch")
vision = importlib.import_module("torchvision.io")

Loader = Callable[[list[str], int], Array]

MELT = "sort", "--along", "columns", "--threshold", "0.25,0.8"
CROPS = 50
CAMERA_QUALITY = 89  # The best that has 4:2:0, as most JPEGs do.


def verdict(figure: float, must: float) -> str:
    return f"(must {must:g}){'' if figure >= must else ' MISSED'}"


def psnr(one: Array, other: Array) -> float:
    squares = np.mean(np.square(one.astype(np.float32) - other), dtype=np.float64)
    return float(10 * np.log10(255**2 / squares)) if squares else np.inf


def make_files(folder: Path, photo: Array, sizes: list[tuple[int, int]], count: int) -> list[str]:
    """Copies of crops from all over the photograph, which is tiled if it is too small."""
    folder.mkdir()
    paths = [str(folder / f"{number}.jpg") for number in range(count)]
    crops, random = max(CROPS, len(sizes)), np.random.default_rng(1)
    for number, path in enumerate(paths):
        if number >= crops:
            shutil.copyfile(paths[number % crops], path)
            continue
        width, height = sizes[number % len(sizes)]
        tiled = np.tile(photo, (-(-height // len(photo)), -(-width // photo.shape[1]), 1))
        y, x = random.integers(np.subtract(tiled.shape[:2], (height, width)), endpoint=True)
        pixweft.save(path, tiled[y : y + height, x : x + width], quality=CAMERA_QUALITY)
    return paths


class Run(NamedTuple):
    rate: float
    gpu_bytes: int
    host_bytes: int

    def __str__(self) -> str:
        return (
            f"{self.rate:.0f} a second, {self.gpu_bytes / 1e9:.1f} GB on the GPU, "
            f"{self.host_bytes / 1e9:.1f} GB on the host"
        )


def run_command(paths: list[str], codec: str, cores: int, out: Path, watch: bool = True) -> Run:
    """Watching its memory holds the command up a little."""
    shutil.rmtree(out, ignore_errors=True)
    allowed = ",".join(map(str, sorted(os.sched_getaffinity(0))[:cores]))
    command = "taskset", "-c", allowed, "pixweft", *MELT, "--codec", codec, *paths, "-o", f"{out}/"
    free = least = torch.cuda.mem_get_info()[0]
    resident, start = 0, time.perf_counter()
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        while watch and process.poll() is None:
            least = min(least, torch.cuda.mem_get_info()[0])
            pages = int(Path(f"/proc/{process.pid}/statm").read_text().split()[1])
            resident = max(resident, pages * os.sysconf("SC_PAGE_SIZE"))
            time.sleep(0.02)
        said = process.communicate()[1]
        seconds = time.perf_counter() - start
    if process.returncode or said or len([*out.iterdir()]) != len(paths):
        raise SystemExit(f"WRONG: the command said {said!r}")
    return Run(len(paths) / seconds, free - least, resident)


def check_results(paths: list[str], out: Path) -> None:
    """Each is the sort of nvJPEG's pixels, as well encoded as on the CPU; copies are alike."""
    decoding, encoding, growth = [], [], []
    for path in paths[:CROPS:10]:
        decoded = pixweft.load(path, codec="cuda").cpu().numpy()
        wanted = pixweft.sort(decoded, along="columns", threshold=(0.25, 0.8))
        pixweft.save(usual := out / "usual.jpg", wanted)
        ours = out / Path(path).name
        decoding.append(psnr(decoded, pixweft.load(path)))
        encoding.append(psnr(pixweft.load(ours), wanted) - psnr(pixweft.load(usual), wanted))
        growth.append(ours.stat().st_size / usual.stat().st_size)
    results = [out / Path(path).name for path in paths]
    firsts = [result.read_bytes() for result in results[:CROPS]]
    if min(encoding) < -0.5 or any(
        result.read_bytes() != firsts[number % CROPS] for number, result in enumerate(results)
    ):
        raise SystemExit("WRONG: the command's results")
    print(f"  decoded: at least {min(decoding):.1f} dB from libjpeg-turbo's pixels")
    print(f"  encoded: {min(encoding):+.2f} dB, in {max(growth):.3f} times the bytes")


def bench_command(photo: Array, work: Path) -> None:
    paths, out = make_files(work / "large", photo, [(3840, 2160)], 2000), work / "out"
    size = np.mean([Path(path).stat().st_size for path in paths]) / 1e6
    print(f"2000 JPEGs of 3840x2160 and {size:.1f} MB, a threshold sort of columns, to JPEG")
    print(f"  watched: {run_command(paths, 'cuda', 16, out)}")
    for cores, turns in (16, 3), (4, 1):
        usual = run_command(paths[: 25 * cores], "cpu", cores, out, False).rate
        rates = sorted(run_command(paths, "cuda", cores, out, False).rate for _ in range(turns))
        ours = rates[turns // 2]
        print(f"  {cores} cores, the usual codecs, on {25 * cores} files: {usual:.0f} a second")
        print(f"  {cores} cores, --codec cuda: {ours:.0f} of {np.round(rates)}", end="; ")
        print(
            f"{ours / usual:.1f} times",
            verdict(ours, 450) if cores == 16 else verdict(ours / usual, 5),
        )
    check_results(paths, out)


def bench_mixed(photo: Array, work: Path) -> None:
    sides = np.geomspace(200, 6000, 101).astype(int)[np.arange(101) * 37 % 101]
    paths = make_files(work / "mixed", photo, [(side, side * 2 // 3) for side in sides], 3030)
    print("The same on JPEGs of 101 sizes, from 200x133 to 6000x4000")
    for codec, count in ("cpu", 505), ("cuda", 505), ("cuda", 3030):
        print(f"  --codec {codec}, {count}: {run_command(paths[:count], codec, 16, work / 'out')}")


def by_pixweft(paths: list[str], cores: int) -> Array:
    images = pixweft.load_all(paths, codec="cuda", axes="chw", threads=cores)
    return pixweft.scale(images, mean=MEAN, std=STD, type="f16")


def by_torchvision() -> Loader:
    gain, offset = (torch.tensor(values, device="cuda")[:, None, None] for values in (GAIN, OFFSET))

    def load(paths: list[str], _cores: int) -> Array:
        images = vision.decode_jpeg([vision.read_file(path) for path in paths], device="cuda")
        return torch.addcmul(offset, torch.stack(images), gain).half()

    return load


def rate_of(load: Loader, paths: list[str], size: int, threads: int) -> float:
    batches = [paths[first : first + size] for first in range(0, len(paths), size)]
    cores = max(len(os.sched_getaffinity(0)) // threads, 1)
    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(lambda batch: len(load(batch, cores)), batches[:threads]))
        torch.cuda.synchronize()
        start = time.perf_counter()
        count = sum(pool.map(lambda batch: len(load(batch, cores)), batches))
        torch.cuda.synchronize()
    return count / (time.perf_counter() - start)


def bench_tensors(photo: Array, work: Path) -> None:
    paths = make_files(work / "small", photo[::4, ::4], [(500, 375)], 20000)
    size = np.mean([Path(path).stat().st_size for path in paths]) / 1e3
    print(f"20,000 JPEGs of 500x375 and {size:.0f} kB to normalised f16 tensors, files a second")
    loaders = {"pixweft": by_pixweft, "torchvision": by_torchvision()}
    wanted = pixweft.scale(pixweft.load_all(paths[:200]), mean=MEAN, std=STD, axes="chw")
    best = {}
    for name, load in loaders.items():
        error = np.mean(abs(load(paths[:200], 0).cpu().numpy() - wanted)) / GAIN.mean()
        if error > 1.5:
            raise SystemExit(f"WRONG: {name} is {error:.2f} levels from the usual codec")
        rates = {
            (size, threads): rate_of(load, paths, size, threads)
            for size in (250, 1000)
            for threads in (1, 2)
        }
        for (size, threads), rate in rates.items():
            print(f"  {name}, batches of {size}, {threads} at a time: {rate:.0f}")
        best[name] = max(rates.values())
    times = best["pixweft"] / best["torchvision"]
    print(f"  the best of each: {times:.2f} times {verdict(times, 1.5)}")


def main() -> None:
    tables = {"command": bench_command, "mixed": bench_mixed, "tensors": bench_tensors}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photo")
    parser.add_argument("--table", choices=tables, action="append", help="default: all")
    arguments = parser.parse_args()
    photo = pixweft.load(arguments.photo, channels="rgb")
    print(torch.cuda.get_device_name(), "with", len(os.sched_getaffinity(0)), "cores")
    for name in arguments.table or tables:
        with tempfile.TemporaryDirectory(dir="/dev/shm") as work:
            tables[name](photo, Path(work))


if __name__ == "__main__":
    main()
