"""The library's statuses and warnings, as Python's."""

import errno
import os
import re
import sys
import warnings
from types import FrameType

# By pxw_status. Any other is a ValueError.
MEMORY, NO_GPU, CUDA, FILE = 2, 3, 4, 5

# What the C API calls these arguments.
OUR_NAMES = {
    "source image": "image",
    "source": "image",
    "destination": "out",
    "nan_fill": "fill_nan",
    "PXW_DEVICE_CPU": "'cpu'",
}


class PixweftWarning(UserWarning):
    """A flaw in a file that was passed over, a value that had to change, or a likely slip."""


def error_for(status: int, said: bytes, path: object) -> Exception:
    message = said.decode(errors="replace")
    if status == FILE:
        for number in errno.errorcode:
            if message.rpartition(": ")[2] == os.strerror(number):
                return OSError(number, os.strerror(number), path)
    if path is None:
        message = re.sub(rf"\b({'|'.join(OUR_NAMES)})\b", lambda name: OUR_NAMES[name[0]], message)
    else:
        message = f"{path}: {message}"
    errors = {MEMORY: MemoryError, NO_GPU: RuntimeError, CUDA: RuntimeError, FILE: OSError}
    return errors.get(status, ValueError)(message)


def warn(message: str) -> None:
    """Blames the first line outside the package."""
    level = 1
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    warnings.warn(message, PixweftWarning, stacklevel=level)
