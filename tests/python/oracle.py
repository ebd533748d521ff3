"""What the tests expect, in plain NumPy."""

import numpy as np


def sorted_rows(image):
    """Of RGB integers, by luminance."""
    order = (image.astype(np.int64) @ (1063, 3576, 361)).argsort(axis=-1, kind="stable")
    return np.take_along_axis(image, order[..., None], axis=-2)


def assert_same(got, expected):
    assert (got.shape, got.dtype) == (expected.shape, expected.dtype)
    assert got.tobytes() == expected.tobytes()
