#!/usr/bin/env python3
"""Shows how the command's time and memory grow with the pixels, and how fast it refuses.

Needs only Python. The largest image has more than 2^32 bytes, and takes 9 GB in the temporary
folder and about 14 GB of memory. Each result's CRC must be the same for every device.
"""

import argparse
import os
import random
import struct
import subprocess
import sys
import tempfile
import time
import zlib
from pathlib import Path

PERIOD = 251  # Rows repeat after this many, so that the far end of a result can be checked.
HEADER = 128
MIB = 2**20
STEPS = {
    "scale": "scale --gain 1.2,1,0.8",
    "sort rows": "sort --along rows",
    "sort image": "sort",
}


def write_npy(name: str, width: int, height: int, floats: bool) -> int:
    """RGB u8 or RGBA f32 noise on a ramp. Returns the bytes in a row."""
    noise = random.Random(1)
    count = width * (4 if floats else 3)
    levels = [i * 224 // count + noise.randrange(32) for i in range(count)]
    row = struct.pack(f"<{count}f", *(x / 255 for x in levels)) if floats else bytes(levels)
    descr, channels = ("<f4", 4) if floats else ("|u1", 3)
    text = f"{{'descr': '{descr}', 'fortran_order': False, 'shape': {(height, width, channels)}}}"
    with Path(name).open("wb") as file:
        file.write(
            b"\x93NUMPY\1\0" + struct.pack("<H", HEADER - 10) + text.ljust(HEADER - 10).encode()
        )
        for y in range(height):
            turn = y % PERIOD * 28
            file.write(row[turn:] + row[:turn])
    return len(row)


def run(command: str, line: str) -> tuple[float, float]:
    """Returns seconds and peak MiB."""
    start = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawn(command, [command, *line.split()], os.environ), 0)
    if status:
        sys.exit(f"pixweft {line} failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def checksum(name: str) -> int:
    value = 0
    with Path(name).open("rb") as file:
        while block := file.read(MIB):
            value = zlib.crc32(block, value)
    return value


def check_last_row(name: str, row_size: int, height: int) -> None:
    with Path(name).open("rb") as file:
        last, early = (
            os.pread(file.fileno(), row_size, HEADER + y * row_size)
            for y in (height - 1, (height - 1) % PERIOD)
        )
    if last != early or len(last) != row_size:
        sys.exit("the last row of the result differs from its twin near the top")


def measure(command: str, device: str, width: int, height: int, floats: bool) -> None:
    row_size = write_npy("in.npy", width, height, floats)
    megapixels = width * height / 1e6
    jobs = [(step, "npy") for step in STEPS]
    for kind in [] if floats else ["jpg", "png"]:
        run(command, f"convert --device cpu in.npy -o in.{kind}")
        jobs.append(("sort rows", kind))
    for step, kind in jobs:
        results = []
        for _ in range(1 if floats else 3):
            Path(f"out.{kind}").unlink(missing_ok=True)
            results.append(run(command, f"{STEPS[step]} --device {device} in.{kind} -o out.{kind}"))
        seconds, peak = min(results)
        if kind == "npy" and step != "sort image":
            check_last_row("out.npy", row_size, height)
        print(
            f"| {megapixels:.0f} MP {'RGBA f32' if floats else 'RGB u8'} | {step}, {kind} "
            f"| {seconds:.2f} | {seconds / megapixels * 1e3:.1f} | {peak:.0f} "
            f"| {peak * MIB / (row_size * height):.2f} | {checksum(f'out.{kind}'):08x} |",
            flush=True,
        )


def png_chunk(name: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))


def files_past_limits() -> dict[str, bytes]:
    def png(side: int) -> bytes:
        header = struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0)
        return b"\x89PNG\r\n\x1a\n" + png_chunk(b"IHDR", header)

    def segment(marker: int, data: bytes) -> bytes:
        return struct.pack(">BBH", 0xFF, marker, len(data) + 2) + data

    # Gray, 12 megapixels, with one code: a run of 16384 blocks that have no coefficients.
    progressive = (
        b"\xff\xd8"
        + segment(0xDB, bytes([0] + [1] * 64))
        + segment(0xC2, struct.pack(">BHHB", 8, 3000, 4000, 1) + b"\1\x11\0")
        + segment(0xC4, bytes([0, 1] + [0] * 16))
        + segment(0xC4, bytes([0x10, 1] + [0] * 15 + [0xE0]))
        + segment(0xDA, b"\1\1\0\0\0\0")
        + bytes(375 * 500 // 8 + 1)
    )
    return {
        "pixels, PNG": png(100000) + png_chunk(b"IDAT", b""),
        "metadata, PNG": png(1) + png_chunk(b"teST", b"") * (3 * MIB),
        "metadata, JPEG": b"\xff\xd8" + segment(0xE2, bytes(65000)) * 600,
        "segments, JPEG": b"\xff\xd8" + segment(0xE2, b"") * MIB,
        "scans, JPEG": progressive + (segment(0xDA, b"\1\1\0\1\x3f\0") + bytes(23)) * 100000,
        "header, PPM": b"P6 #" + b"x" * 40 * MIB,
    }


def refusals(command: str) -> None:
    print("\n| Past the limit of | Refused, under `ulimit -v` of 256 MiB, in ms |\n|---|--:|")
    for name, content in files_past_limits().items():
        Path("hostile").write_bytes(content)
        script = 'ulimit -v 262144; exec "$0" sort hostile -o out.png'
        start = time.perf_counter()
        done = subprocess.run(["sh", "-c", script, command], capture_output=True, check=False)
        seconds = time.perf_counter() - start
        if done.returncode != 1 or not (b"limit" in done.stderr or b"--max-pixels" in done.stderr):
            sys.exit(f"{name}: status {done.returncode}, {done.stderr!r}")
        print(f"| {name} | {seconds * 1e3:.0f}{'' if seconds < 1 else ', **over a second**'} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", type=Path, help="an installed pixweft, not libtool's wrapper")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--no-huge", action="store_true", help="leave out the largest image")
    arguments = parser.parse_args()
    command = str(arguments.command.resolve())
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        print("| Image | Work | s | ms/MP | Peak, MiB | Peak/image | CRC |")
        print("|---|---|--:|--:|--:|--:|---|")
        measure(command, arguments.device, 4000, 3000, floats=False)
        measure(command, arguments.device, 12000, 10000, floats=False)
        if not arguments.no_huge:
            measure(command, arguments.device, 17000, 16000, floats=True)
        refusals(command)


if __name__ == "__main__":
    main()
