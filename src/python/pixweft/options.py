"""The keywords that the package's functions take, as types.

They are the command's options, and None stands for any one's default. Levels are shares of full
scale, and channels count as red, green, blue and alpha wherever they lie in an array.
"""

from collections.abc import Sequence
from typing import Any, Literal, SupportsFloat, TypedDict

from ._colour import Colour

Array = Any
"""Anything with DLPack or the buffer protocol, or a Pillow image."""

Axes = Literal["hwc", "chw"]
Order = Literal["gray", "gray_alpha", "rgb", "rgba", "bgr", "bgra", "argb", "abgr", "gbr"]
Key = Literal[
    "luminance", "lightness", "value", "minimum", "intensity", "saturation", "hue",
    "red", "green", "blue", "alpha",
]  # fmt: skip
Type = Literal["u8", "u16", "f16", "f32", "bf16"]
Line = Literal["image", "rows", "columns", "rays", "circles", "spiral", "flow"]
Look = Literal[
    "melt", "paint", "rain", "burst", "vortex", "tide", "glitch", "prism",
    "veil", "glass", "shards", "flame",
]  # fmt: skip
Length = int | str
"""In pixels, or as a share of the image's longer side, such as "5%"."""
PerChannel = SupportsFloat | Sequence[float]
"""One value for all colours, one for each, or one for each channel with alpha last."""
Size = int | Sequence[int]
"""A width and a height, or one number for both."""


class Input(TypedDict, total=False):
    order: Order | None
    """Of the image's channels. OpenCV's is "bgr"."""
    input_axes: Axes | None
    """Needed only where both ends of the shape could be the channels."""
    alpha: Literal["straight", "premultiplied", "none"] | None
    """What a second or fourth channel is. With "none" it is one more band."""
    threads: int | None
    """For work on the CPU. The default, 0, is one for each core."""


class Output(TypedDict, total=False):
    channels: Order | None
    """Of the result. If their number changes, that happens first."""
    axes: Axes | None
    """Of the result."""


class Call(Input, Output, total=False):
    device: object
    """Where host arrays are worked on: "auto" (the faster), "cpu", "cuda" or "cuda:N"."""


class Planning(Call, total=False):
    expected_runs: int | None
    """How many runs "auto" may spread the start of CUDA over. Default 1."""
    layout: Literal["auto", "interleaved", "padded", "planar"] | None
    """Of the images between passes."""


class Conversion(TypedDict, total=False):
    type: Type | object
    """By its name, or as a dtype. By default that of any `out`."""
    fill_nan: float | None
    from_srgb: bool | None
    """Decodes colours first. Alone, it makes the default type f32."""
    to_srgb: bool | None


class Scaling(Conversion, total=False):
    gain: PerChannel | None
    offset: PerChannel | None
    mean: PerChannel | None
    """With `std`, in place of gain and offset. They make the default type f32."""
    std: PerChannel | None
    levels: Sequence[float] | None
    """Or two percentiles of each colour channel, which become 0 and full scale."""
    linked: bool | None
    """Makes `levels` one stretch for all colours, so that hues stay."""
    linear: bool | None
    """Both `from_srgb` and `to_srgb`, so that the gain works on light."""


class Selection(TypedDict, total=False):
    threshold: Sequence[float] | Sequence[str] | None
    """The least and the most luminance, or percentiles such as "20%"."""
    percentiles: Sequence[float] | None
    """The same, as percentiles of each image's own."""
    select: Sequence[tuple[Key, float, float]] | None
    """Up to four ranges of any key. Hue is in degrees, and may wrap through red."""
    mask: Array
    """Selects where it is light, or True. For a batch, it may be a list."""
    invert: bool | None
    protect: Array
    """Nothing is selected where it is light, or True."""
    grain: Length | None
    """Selections and edges read the means of square cells of this size."""


class Ordering(TypedDict, total=False):
    key: Key | None
    descending: bool | None


class Sorting(Selection, Ordering, total=False):
    look: Look | None
    """A named set of these options. Those that are given beside it win."""
    along: Line | float | None
    """A number is degrees, counter-clockwise from "right". Default "image"."""
    center: Sequence[float] | None
    """Of round lines, as shares of the width and height."""
    seam: float | None
    """Where circles begin, from 0 to 1. By default each has its own."""
    wave: Sequence[Length] | None
    """The size and the period of a swing."""
    bend: Array
    """Shifts lines by its luminance, up to `bend_by` of them."""
    bend_by: Length | None
    key_image: Array
    """Sorts by its luminance."""
    each_channel: bool | None
    nan: Literal["last", "first", "keep"] | None
    edges: float | None
    """Cuts spans where luminance jumps by more."""
    length: Length | None
    """Cuts spans every so many pixels."""
    jitter: float | None
    skip: float | None
    """The share of spans that stay as they are."""
    seed: int | None
    min_length: Length | None
    amount: float | None
    """The first share of each span that is sorted."""
    soft: bool | None
    """Frays the feathered edges of `mask` and `protect`."""
    mix: float | None
    """The result's share in a blend with the image."""
    permutation: Array
    """Also receives what `pixweft.permutation` would give."""


class Resizing(TypedDict, total=False):
    size: Size | None
    """Exactly this."""
    fit: Size | None
    """Or the largest size inside this with the picture's proportions."""
    cover: Size | None
    """Or the smallest that covers this."""
    by: float | None
    no_enlarge: bool | None
    """Leaves a picture alone if a side would grow."""
    filter: Literal["bicubic", "box", "bilinear", "lanczos", "opencv", "nearest"] | None
    """The first, which is the default, and the next three are Pillow's."""


class Padding(TypedDict, total=False):
    size: Size | None
    fill: PerChannel | None
    """What lies outside the image. Default 0."""


class Cropping(Padding, total=False):
    at: Sequence[int] | None
    """The top left corner. By default the crop is centred."""
    halves: Literal["down", "even"] | None
    """How half of an odd margin is rounded. torchvision's is "even"."""
    boxes: Array
    """Rows of x, y, width and height, on the host: one for each image, or many for one."""


class Flipping(TypedDict, total=False):
    vertical: bool | None
    where: Array
    """Whether to flip each image."""


class Turning(TypedDict, total=False):
    by: int
    """90, 180 or 270 degrees."""


class ResizeCall(Resizing, Call, total=False): ...


class CropCall(Cropping, Call, total=False): ...


class PadCall(Padding, Call, total=False): ...


class FlipCall(Flipping, Call, total=False): ...


class RotateCall(Turning, Call, total=False): ...


class ConvertCall(Conversion, Call, total=False): ...


class ScaleCall(Scaling, Call, total=False): ...


class MaskCall(Selection, Call, total=False): ...


class SortCall(Sorting, Call, total=False): ...


class UniqueCall(Ordering, Call, total=False): ...


class Decoding(Output, total=False):
    input_axes: Axes | None
    """Of a .npy file whose shape does not tell."""
    orient: bool | None
    """False leaves pixels as they are stored, whatever EXIF says."""
    srgb: bool | None
    """Converts a picture, but not numbers, to sRGB."""
    max_pixels: int | None
    """Larger files are refused from their header. Default 500,000,000."""
    formats: Sequence[str] | None
    """The only ones that may be decoded, by extension. Default: all."""
    yuv_matrix: int | None
    library: object
    """Of the result: "numpy", "torch" or "cupy". Default: NumPy, and on a GPU PyTorch."""


class Loading(Decoding, total=False):
    codec: Literal["cpu", "cuda"] | None
    """With "cuda" the result is on a GPU, where nvJPEG decodes what it can."""
    device: object
    """The result's GPU, as "cuda:1". With "cuda", or that codec, the library's current one."""


class Saving(Input, total=False):
    format: str | None
    """By its extension. Default: the path's."""
    quality: int | None
    """From 1 to 100, of JPEG (default 90). It makes WebP lossy."""
    like: Any
    """The path of a file whose resolution is carried over, and its colour space if the image has
    none. Saving to that same file replaces it as the command does. Default: the file that is
    replaced, if the image was loaded from it."""
    keep_metadata: bool | None
    """Also carries that file's EXIF and XMP."""
    strip_metadata: bool | None
    """Drops them even from a file that is replaced."""
    no_backup: bool | None
    """Replaces that file even if part of it is lost."""
    colour: Colour | None
    """What the values mean. Default: as they were loaded, or as `like` says, or else numbers."""
    as_stored: bool | None
    """Colours and alpha are not converted to suit the format."""
    axes: Axes | None
    """Of a .npy file."""
    codec: Literal["cpu", "cuda"] | None
    """With "cuda", nvJPEG encodes an image on the GPU where it lies."""
    pixel_aspect: tuple[int, int] | None
    """A pixel's width and height, for Y4M and for formats that have a resolution."""
    fps: float | None
    yuv_matrix: int | None
