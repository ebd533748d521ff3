"""Run by a Python that has the wheel and NumPy alone: the wheel needs nothing of the system's."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

import pixweft

image = np.random.default_rng(0).integers(0, 256, (20, 30, 3), np.uint8)
with tempfile.TemporaryDirectory() as folder:
    original, result = Path(folder, "original.tiff"), Path(folder, "result.webp")
    pixweft.save(original, image)
    subprocess.run([Path(sys.prefix, "bin/pixweft"), "sort", original, "-o", result], check=True)
    np.testing.assert_array_equal(pixweft.load(result), pixweft.sort(image))

maps = Path("/proc/self/maps").read_text()
for name in "pixweft", "png", "jpeg", "tiff", "webp":
    paths = set(re.findall(rf"/.*/lib{name}[^/\n]*\.so.*", maps))
    assert {Path(path).parent.name for path in paths} == {"pixweft.libs"}, (name, paths)
print("PASS: the wheel carries its libraries and the command")
