"""The files that pictures were loaded from, so that `save` knows when it replaces one."""

from __future__ import annotations

import hashlib
import io
import os
import stat
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Mapping

    from .options import Array

    Handle = str | os.stat_result | None

# These keywords of a load decide whether the header opens, and what its metadata then says.
OPENING = "orient", "srgb", "input_axes", "max_pixels"


def handle_of(file: object) -> Handle:
    """What finds a file later, even if it has been closed by then."""
    if isinstance(file, str | bytes | os.PathLike):
        return os.fsdecode(file)
    # Other objects may unpack their file, or make one when they are asked for its number.
    raw = file.raw if isinstance(file, io.BufferedReader | io.BufferedRandom) else file
    return os.fstat(raw.fileno()) if isinstance(raw, io.FileIO) else None


def stamp_of(file: Handle) -> tuple[int, ...] | None:
    """Tells a regular file from any other, and from its own later versions."""
    try:
        found = os.stat(file) if isinstance(file, str) else file  # noqa: PTH116 - Path is slow.
    except (OSError, ValueError):
        return None
    if not found or not stat.S_ISREG(found.st_mode):
        return None
    return found.st_dev, found.st_ino, found.st_size, found.st_mtime_ns


def place_of(path: str) -> bytes:
    """Only a digest, since a pickled picture must not tell where it came from."""
    return hashlib.sha256(os.fsencode(os.path.abspath(path))).digest()  # noqa: PTH100


class Original:
    """All pictures that come of one load share it, and so follow the file as it is saved again."""

    def __init__(self, file: Handle, options: Mapping[str, object]) -> None:
        self.stamp = stamp_of(file)
        self.place = place_of(file) if self.stamp and isinstance(file, str) else None
        self.opening = {name: options[name] for name in OPENING if name in options}


def loaded_from(file: Handle, image: Array, options: Mapping[str, object]) -> Array:
    if hasattr(image, "_originals") and (original := Original(file, options)).stamp:
        image._originals = frozenset([original])
    return image


def has_moved(image: Array) -> bool:
    return getattr(image, "_moved", False)


def originals_at(path: str, image: Array) -> tuple[list[Original], list[Original]]:
    """Those of the image that are this very file, and those that had its path before it changed."""
    originals = getattr(image, "_originals", ())
    stamp = stamp_of(path) if originals else None
    if not stamp:
        return [], []
    same, place = [one for one in originals if one.stamp == stamp], place_of(path)
    return same, [one for one in originals if one.place == place and one.stamp != stamp]
