"""Image files."""

from __future__ import annotations

import os
from typing import IO, TYPE_CHECKING, Any

from . import _core

if TYPE_CHECKING:
    from numpy.typing import NDArray
    from typing_extensions import Unpack

    from .options import Array, Loading, Saving

PATHS = str, bytes, os.PathLike


def load(
    path: str | bytes | os.PathLike[Any] | IO[bytes], **options: Unpack[Loading]
) -> NDArray[Any]:
    """Reads an image, upright and in its own type: (H, W, C), or (H, W) if it is gray.

    `path` may also be an open binary file. The content decides the format. A file that is damaged,
    of another format or past a limit is a ValueError.

    >>> import io
    >>> pixweft.load(io.BytesIO(b"P3 1 1 255  10 20 30"), channels="bgr")
    array([[[30, 20, 10]]], dtype=uint8)
    """
    if isinstance(path, PATHS):
        return _core.load(os.fspath(path), b"", options)
    content = path.read() if hasattr(path, "read") else None
    if not isinstance(content, bytes):
        raise TypeError(f"path must be a path or a binary file, not {path!r}")
    return _core.load(None, content, options)


def save(
    path: str | bytes | os.PathLike[Any] | IO[bytes], image: Array, **options: Unpack[Saving]
) -> None:
    """Writes an image from any device. The file appears whole or not at all.

    `path` may also be an open binary file, with `format`. A type or an alpha that the format cannot
    hold is converted, with a warning if something is lost.

    >>> import io
    >>> file = io.BytesIO()
    >>> pixweft.save(file, numpy.array([[65, 66]], numpy.uint8), format="pgm")
    >>> file.getvalue()
    b'P5\\n2 1\\n255\\nAB'
    """
    if isinstance(path, PATHS):
        _core.save(os.fspath(path), image, options)
    elif hasattr(path, "write"):
        path.write(_core.save(None, image, options))
    else:
        raise TypeError(f"path must be a path or a binary file, not a {type(path).__name__}")
