"""Run by a Python that has the wheel and NumPy alone: the wheel needs nothing of the system's."""

import base64
import contextlib
import ctypes
import io
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

import pixweft

# Gray pictures of 64x64, of the value 100.
HEIC = """
AAAAHGZ0eXBoZWljAAAAAG1pZjFoZWljbWlhZgAAAUJtZXRhAAAAAAAAACFoZGxyAAAAAAAAAABwaWN0AAAAAAAAAAAAAAAA
AAAAAA5waXRtAAAAAAABAAAAImlsb2MAAAAAREAAAQABAAAAAAFmAAEAAAAAAAAAFgAAACNpaW5mAAAAAAABAAAAFWluZmUC
AAAAAAEAAGh2YzEAAAAAwmlwcnAAAACkaXBjbwAAAHhodmNDAQNwAAAAAAAAAAAAHvAA/P34+AAADwMgAAEAGEABDAH//wNw
AAADAJAAAAMAAAMAHroCQCEAAQArQgEBA3AAAAMAkAAAAwAAAwAeoCCBBZbqSSmubgQEDAgAAAMACAAAAwAIQCIAAQAHRAHB
crAiQAAAABRpc3BlAAAAAAAAAEAAAABAAAAAEHBpeGkAAAAAAwgICAAAABZpcG1hAAAAAAAAAAEAAQOBAoMAAAAebWRhdAAA
ABIoAa8TgObIaFP//stMeUYaOYA=
"""
AVIF = """
AAAAHGZ0eXBhdmlmAAAAAGF2aWZtaWYxbWlhZgAAAOptZXRhAAAAAAAAACFoZGxyAAAAAAAAAABwaWN0AAAAAAAAAAAAAAAA
AAAAAA5waXRtAAAAAAABAAAAImlsb2MAAAAAREAAAQABAAAAAAEOAAEAAAAAAAAAHQAAACNpaW5mAAAAAAABAAAAFWluZmUC
AAAAAAEAAGF2MDEAAAAAamlwcnAAAABLaXBjbwAAABNjb2xybmNseAACAAIABoAAAAAMYXYxQ4EADAAAAAAUaXNwZQAAAAAA
AABAAAAAQAAAABBwaXhpAAAAAAMICAgAAAAXaXBtYQAAAAAAAAABAAEEgYIDhAAAACVtZGF0EgAKCRgVf/2CBAQNCDIOGAAK
KKKEALTbeqvVfEs=
"""

for file in HEIC, AVIF:
    gray = pixweft.load(io.BytesIO(base64.b64decode(file)))
    np.testing.assert_allclose(gray, np.full((64, 64, 3), 100), atol=2)

image = np.random.default_rng(0).integers(0, 256, (20, 30, 3), np.uint8)
with tempfile.TemporaryDirectory() as folder:
    original, result = Path(folder, "original.tiff"), Path(folder, "result.webp")
    pixweft.save(original, image)
    subprocess.run([Path(sys.prefix, "bin/pixweft"), "sort", original, "-o", result], check=True)
    np.testing.assert_array_equal(pixweft.load(result), pixweft.sort(image))

maps = Path("/proc/self/maps").read_text()
for name in "pixweft", "png", "jpeg", "tiff", "webp", "de265", "dav1d":
    paths = set(re.findall(rf"/.*/(?:lib|pxw){name}[^/\n]*\.so.*", maps))
    assert {Path(path).parent.name for path in paths} == {"pixweft.libs"}, (name, paths)
# Another package that asks for a library by its usual name must not get ours.
for name in re.findall(r"/pxw(\w+\.so\.\d+)", maps):
    with contextlib.suppress(OSError):
        ctypes.CDLL(f"lib{name}", os.RTLD_NOLOAD)
        raise AssertionError(f"lib{name} is loaded")
print("PASS: the wheel carries its libraries and the command")
