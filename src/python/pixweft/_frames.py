"""Files with several frames."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from . import _core
from ._files import path_or_content
from ._originals import handle_of, loaded_from

if TYPE_CHECKING:
    from collections.abc import Generator

    from typing_extensions import Unpack

    from ._files import File
    from .options import Array, Decoding


class Frame(NamedTuple):
    """Its times are in seconds. Both are 0 where the format has none."""

    image: Array
    start: float
    duration: float


def frames(path: File, **options: Unpack[Decoding]) -> Generator[Frame, None, None]:
    """Reads each frame of a GIF, WebP, Y4M or Netpbm file, or each page of a TIFF, when it is due.

    Each image is a new array, as load() would give it, and any other picture is one frame. A
    damaged frame is a ValueError after the ones before it. An open file is first read to its end.

    >>> import io
    >>> clip = io.BytesIO(b"YUV4MPEG2 W2 H1 F4:1 Cmono\\nFRAME\\nabFRAME\\ncd")
    >>> for image, start, duration in pixweft.frames(clip):
    ...     print(image, start, duration)
    [[97 98]] 0.0 0.25
    [[ 99 100]] 0.25 0.25
    """
    reader = _core.FrameReader(path_or_content(path), options)
    file = handle_of(path)
    while True:
        image, start, duration = reader.read()
        yield Frame(loaded_from(file, image, options), start, duration)
        if not reader.advance():
            return
