"""Image files."""

from __future__ import annotations

import errno
import io
import os
from typing import IO, TYPE_CHECKING, Any

from . import _core
from ._originals import handle_of, has_moved, loaded_from, originals_at, stamp_of

if TYPE_CHECKING:
    from collections.abc import Iterable

    from typing_extensions import Unpack

    from .options import Array, Loading, Saving

    File = str | bytes | os.PathLike[Any] | IO[bytes]

PATHS = str, bytes, os.PathLike


def path_or_content(path: File) -> str | bytes | memoryview:
    if isinstance(path, bytes) and 0 in path:
        raise ValueError("path has a null byte; give a file's content as io.BytesIO(content)")
    if isinstance(path, PATHS):
        return os.fspath(path)
    content = path.read() if hasattr(path, "read") else None
    if not isinstance(content, bytes):
        raise TypeError(f"path must be a path or a binary file, not a {type(path).__name__}")
    return memoryview(content)


def write_whole(file: IO[bytes], content: bytes) -> None:
    """An unbuffered file may take only a part, and tells why when it is offered the rest."""
    rest: bytes | memoryview = content
    while rest:
        taken: int | None = file.write(rest)
        if taken is None and not isinstance(file, io.RawIOBase):
            return  # Many objects that stand in for files take all, and give no count.
        if not taken:
            written = len(content) - len(rest)
            message = f"the file took only {written} of {len(content)} bytes"
            raise BlockingIOError(errno.EAGAIN, message, written)
        rest = memoryview(rest)[taken:]


def load(path: File, **options: Unpack[Loading]) -> Array:
    """Reads an image, upright and in its own type: (H, W, C), or (H, W) if it is gray.

    `path` may also be an open binary file. The content decides the format. A file that is damaged,
    of another format or past a limit is a ValueError. A NumPy result has the file's `colour` and
    `alpha`, which steps keep and `save` heeds.

    >>> import io
    >>> pixweft.load(io.BytesIO(b"P3 1 1 255  10 20 30"), channels="bgr")
    array([[[30, 20, 10]]], dtype=uint8)
    """
    image = _core.load(path_or_content(path), options)
    return loaded_from(handle_of(path), image, options)


def load_all(
    paths: Iterable[File],
    *,
    threads: int | None = None,
    return_exceptions: bool = False,
    **options: Unpack[Loading],
) -> list[Array]:
    """Reads many images at once, each as load() would, on `threads` cores or all.

    A bad file raises its error, or with `return_exceptions` has that in its place in the list.

    >>> import io
    >>> files = io.BytesIO(b"P2 2 1 255  1 2"), io.BytesIO(b"P2 2 1 255  1")
    >>> pixweft.load_all(files, return_exceptions=True)
    [array([[1, 2]], dtype=uint8), ValueError('the file ends early')]
    """
    if isinstance(paths, PATHS) or hasattr(paths, "read"):
        raise TypeError("paths must be several files; load() reads one")
    files = [(path_or_content(path), handle_of(path)) for path in paths]
    inputs = [content for content, _ in files]
    images = _core.load_all(inputs, bool(return_exceptions), {**options, "threads": threads})
    return [loaded_from(file[1], image, options) for file, image in zip(files, images, strict=True)]


def save_to_path(path: str | bytes, image: Array, options: Saving) -> None:
    """The library takes care of a file that is replaced if `like` names it."""
    name, like = os.fsdecode(path), options.get("like")
    same, changed = originals_at(name, image)
    opening, loss = {}, None
    if same and like is None:
        like = path
    if (same or changed) and stamp_of(handle_of(like)) != stamp_of(name):
        loss = "metadata that gave way to `like`" if same else "changes from after it was read"
    elif same:
        opening = same[0].opening
    _core.save(path, image, {**options, "like": like}, opening, has_moved(image), loss)
    for original in *same, *changed:
        original.stamp = stamp_of(name)


def save(path: File, image: Array, **options: Unpack[Saving]) -> None:
    """Writes an image from any device. The file appears whole or not at all.

    `path` may also be an open binary file, with `format`; one that does not take it all is an
    OSError. A type or an alpha that the format cannot hold is converted, with a warning if
    something is lost. So are colours that it cannot describe.

    The file that the image was loaded from is replaced as the command does it: its metadata and
    quality stay, and so does a backup if something would be lost.

    >>> import io
    >>> file = io.BytesIO()
    >>> pixweft.save(file, numpy.array([[65, 66]], numpy.uint8), format="pgm")
    >>> file.getvalue()
    b'P5\\n2 1\\n255\\nAB'
    """
    if isinstance(path, PATHS):
        save_to_path(os.fspath(path), image, options)
    elif hasattr(path, "write"):
        write_whole(path, _core.save(None, image, options, {}, has_moved(image), None))
    else:
        raise TypeError(f"path must be a path or a binary file, not a {type(path).__name__}")
