"""A wrong argument is named, and nothing is written."""

import numpy as np
import pytest
from numpy.lib.stride_tricks import as_strided

import pixweft
from pixweft import Plan, Sort, Yuv, convert, scale, sort, sort_arrays, unique


def blank(*shape, dtype=np.uint8):
    return np.zeros(shape, dtype)


IMAGE, BATCH, KEYS = blank(8, 9, 3), blank(3, 8, 9, 3), blank(5, dtype=np.int32)

REFUSALS = {
    "keyword argument 'treshold'": lambda: sort(IMAGE, treshold=(0, 1)),
    "keyword argument 'gain'": lambda: convert(IMAGE, gain=2),
    "keyword argument 'along'": lambda: Plan(pixweft.Mask(along="rows")),
    "key is 'taste', which is none of luminance, ": lambda: sort(IMAGE, key="taste"),
    "key is 'red.x00": lambda: sort(IMAGE, key="red\0ish"),
    "key alpha needs an alpha channel": lambda: sort(IMAGE, key="alpha"),
    "descending must be True or False": lambda: sort(IMAGE, descending="no"),
    "threshold takes 2 values": lambda: sort(IMAGE, threshold=0.5),
    "threshold takes numbers": lambda: sort(IMAGE, threshold=("0", "1")),
    "threshold: low": lambda: sort(IMAGE, threshold=(1, 0)),
    "along must be finite": lambda: sort(IMAGE, along=np.nan),
    "seed is -1": lambda: sort(IMAGE, seed=-1),
    "seed is 4294967296": lambda: sort(IMAGE, seed=2**32),
    "length takes whole numbers": lambda: sort(IMAGE, length=2.5),
    "wave's period": lambda: sort(IMAGE, along="rows", wave=(3, 1)),
    "each range of select takes 3": lambda: sort(IMAGE, select=("hue", 0, 60)),
    "select takes at most 4": lambda: sort(IMAGE, select=[("hue", 0, 60)] * 5),
    "gain has 2 values": lambda: scale(IMAGE, gain=(1, 2)),
    "gain takes at least 1": lambda: scale(IMAGE, gain=[]),
    "std cannot be zero": lambda: scale(IMAGE, std=0),
    "mean cannot be used with gain": lambda: scale(IMAGE, mean=0.5, gain=2),
    "fill_nan must be finite": lambda: scale(IMAGE, fill_nan=np.inf),
    "type is <class 'numpy.float64'>": lambda: scale(IMAGE, type=np.float64),
    "device is 'cuda:x'": lambda: sort(IMAGE, device="cuda:x"),
    "threads is -1": lambda: sort(IMAGE, threads=-1),
    "image must be an array.*NoneType": lambda: sort(None),
    "image must be an array.*list": lambda: sort([[1, 2], [3, 4]]),
    "image holds float64": lambda: sort(IMAGE.astype(float)),
    "image holds bool": lambda: sort(IMAGE > 0),
    "image holds >u2, whose byte order": lambda: sort(IMAGE.astype(">u2")),
    "image holds Python objects": lambda: sort(IMAGE.astype(object)),
    r"image has the shape \(5,\)": lambda: sort(blank(5)),
    "image is empty": lambda: sort(BATCH[:0]),
    "image is an empty list": lambda: sort([]),
    r"axis past 2\^31": lambda: sort(np.broadcast_to(blank(1), (1, 2**32 + 5))),
    r"more than 2\^31 - 1 pixels": lambda: sort(np.broadcast_to(blank(1), (2**20, 2**20))),
    "input_axes": lambda: sort(blank(3, 9, 3)),
    "a batch of gray images": lambda: sort(blank(5, 8, 9)),
    "differs from the first": lambda: sort([IMAGE, IMAGE[..., :1]]),
    "mask is a list of 1": lambda: sort([IMAGE, IMAGE[1:]], mask=[IMAGE]),
    "permutation has room for 2": lambda: sort(BATCH, permutation=blank(2, 8, 9, dtype="i4")),
    "percentiles is also given": lambda: sort(IMAGE, threshold=("1%", "9%"), percentiles=(2, 8)),
    "all its numbers or for none": lambda: sort(IMAGE, threshold=(0, "50%")),
    "list of 5000 images": lambda: sort([IMAGE] * 5000),
    "not batches": lambda: sort([BATCH]),
    "order has 4 channels": lambda: sort(IMAGE, order="bgra"),
    "image is 9x8, but that of mask is 9x6": lambda: sort(IMAGE, mask=blank(6, 9)),
    "mask has the shape.*channel axis": lambda: sort(BATCH, mask=blank(3, 8, 9)),
    "out is read-only": lambda: sort(IMAGE, out=np.frombuffer(bytes(216), "u1").reshape(8, 9, 3)),
    "out has the size": lambda: sort(IMAGE, out=blank(9, 8, 3)),
    "out has 4 channels": lambda: scale(IMAGE, out=blank(8, 9, 4)),
    "out has the type f32": lambda: scale(IMAGE, type="u8", out=IMAGE.astype("f4")),
    "out: row_stride 0": lambda: sort(IMAGE, out=as_strided(blank(27), (8, 9, 3), (0, 3, 1))),
    "image and out overlap": lambda: sort(IMAGE[1:], out=IMAGE[:-1]),
    "out holds int64": lambda: pixweft.permutation(IMAGE, out=blank(8, 9, dtype=int)),
    r"out has the shape \(8, 8\)": lambda: pixweft.permutation(IMAGE, out=blank(8, 8, dtype="i4")),
    "out must be contiguous": lambda: pixweft.permutation(IMAGE, out=blank(9, 8, dtype="i4").T),
    "out must be one row": lambda: unique(IMAGE, out=IMAGE.copy()),
    "unique takes one image": lambda: unique(BATCH[:1]),
    "every pixel has a NaN": lambda: unique(np.full((2, 2), np.nan, "f4")),
    "do not fit y's": lambda: convert(Yuv(blank(8, 8), blank(3, 4), blank(3, 4))),
    "both u and v": lambda: convert(Yuv(blank(8, 8), blank(4, 4))),
    "different types": lambda: convert(Yuv(blank(8, 8, dtype="u2"), blank(4, 4), blank(4, 4))),
    "matrix is 0": lambda: convert(Yuv(blank(8, 8), matrix=0)),
    "frame is 8 by 8": lambda: Yuv.nv12(blank(8, 8)),
    "frame must be contiguous": lambda: Yuv.i420(blank(12, 10)[:, :8]),
    "keys holds uint8": lambda: sort_arrays(blank(5)),
    "keys must be contiguous": lambda: sort_arrays(KEYS[::2]),
    "companions has the shape": lambda: sort_arrays(KEYS, blank(4)),
    r"keys and companions\[0\] overlap": lambda: sort_arrays(KEYS, KEYS),
    "steps must be": lambda: Plan([Sort()]),
}


@pytest.mark.parametrize("message", REFUSALS)
def test_refused(message):
    with pytest.raises((TypeError, ValueError), match=message):
        REFUSALS[message]()


def test_a_gpu_that_is_not_there():
    with pytest.raises(RuntimeError, match="GPU"):
        sort(IMAGE, device="cuda:999")
    assert not sort(IMAGE).any()
