#!/usr/bin/env python3
"""Times what Python adds to a call of the library, and the import. Needs a C compiler."""

import ctypes
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from libraries import NUMPY, Library, on_gpu

import pixweft

HERE = Path(__file__).resolve().parent
SIDE, TURNS, RUNS = 16, 300, 50
MEAN, STD = (0.5, 0.5, 0.5), (0.25, 0.25, 0.25)


def compile_from_c() -> Callable[..., float]:
    """Against the very library that the package has loaded."""
    loaded = re.findall(r"/.*/libpixweft(?:-[0-9a-f]+)?\.so.*", Path("/proc/self/maps").read_text())
    with tempfile.NamedTemporaryFile(suffix=".so") as built:
        source, headers = HERE / "from_c.c", HERE.parents[2] / "include"
        flags = ["-O2", "-shared", "-fPIC", f"-I{headers}", "-o", built.name]
        subprocess.run(["cc", *flags, source, loaded[0]], check=True)
        function = ctypes.CDLL(built.name).seconds_from_c
    function.argtypes = [ctypes.c_void_p] * 2 + [ctypes.c_int] * 5
    function.restype = ctypes.c_double
    return function


def seconds_of(call: Callable[[], object], library: Library) -> float:
    """On a GPU, the time to queue it."""
    best = 1.0
    for _ in range(TURNS):
        start = time.perf_counter()
        for _ in range(RUNS):
            call()
        best = min(best, (time.perf_counter() - start) / RUNS)
        library.wait()
    return best


def compare(library: Library, sorts: bool, from_c: Callable[..., float]) -> None:
    image = library.put(np.random.default_rng(0).integers(0, 256, (SIDE, SIDE, 3), np.uint8))
    out: Any
    calls: dict[str, Callable[[], Any]]
    if sorts:
        plan = pixweft.Plan(pixweft.Sort())
        calls = {
            "one-off": lambda: pixweft.sort(image),
            "one-off, out=": lambda: pixweft.sort(image, out=out),
        }
    else:
        plan = pixweft.Plan(pixweft.Scale(mean=MEAN, std=STD, type="f16"), axes="chw")
        calls = {
            "one-off": lambda: pixweft.scale(image, mean=MEAN, std=STD, type="f16", axes="chw"),
            "one-off, out=": lambda: pixweft.scale(image, mean=MEAN, std=STD, axes="chw", out=out),
        }
    calls = {"plan": lambda: plan(image), "plan, out=": lambda: plan(image, out=out)} | calls
    out, expected = (library.put(np.zeros_like(library.get(plan(image)))) for _ in range(2))
    pointers, memory = map(library.address, (image, expected)), 0 if library is NUMPY else 2
    base = from_c(*pointers, SIDE, memory, sorts, TURNS, RUNS)
    assert base > 0
    print(f"{library.name}, {'sort' if sorts else 'normalise'}: {base * 1e6:.1f} µs from C")
    for name, call in calls.items():
        np.testing.assert_array_equal(library.get(call()), library.get(expected))
        extra = (seconds_of(call, library) - base) * 1e6
        target = (3 if library is NUMPY else 8) * (1 if name.startswith("plan") else 2)
        print(f"  {name:14}{extra:+6.1f} µs  target {target:2}{'  MISSED' * (extra > target)}")


def time_import() -> None:
    script = "import time, numpy; t = time.time(); import pixweft; print(time.time() - t)"
    best = 1e3 * min(
        float(subprocess.check_output([sys.executable, "-c", script])) for _ in range(7)
    )
    print(f"import, after NumPy's: {best:.1f} ms  target 50{'  MISSED' * (best > 50)}")


def main() -> None:
    from_c = compile_from_c()
    for library in NUMPY, *on_gpu():
        for sorts in False, True:
            compare(library, sorts, from_c)
    time_import()


if __name__ == "__main__":
    main()
