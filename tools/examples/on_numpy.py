"""Normalises and sorts NumPy arrays where they lie, and checks the results against NumPy's."""

from contextlib import closing

import numpy as np
import pixweft_ctypes as pixweft
from numpy.typing import NDArray

MEAN, STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


def view(array: NDArray[np.generic]) -> pixweft.Image:
    return pixweft.view(array.ctypes.data, array.shape, array.strides, array.dtype.name)


def main() -> None:
    frame = np.random.default_rng(0).integers(0, 256, (360, 640, 3), dtype=np.uint8)
    with closing(pixweft.Context()) as context:
        tensor = np.empty((3, 360, 640), np.float32)
        context.normalise(view(frame), view(tensor.transpose(1, 2, 0)), MEAN, STD)
        # pixweft multiplies and adds once each, so the last digit can differ.
        expected = (frame / 255 - MEAN) / STD
        np.testing.assert_allclose(tensor, expected.transpose(2, 0, 1), rtol=0, atol=5e-7)

        # Any slice is a view: this one is cropped, upside down and BGR.
        part = frame[300:20:-1, 7:501, ::-1]
        luminance = part.astype(np.int32) @ (1063, 3576, 361)
        order = luminance.argsort(axis=1, kind="stable")
        in_order = np.take_along_axis(part, order[..., None], axis=1)
        context.sort_rows(view(part), view(part))
        np.testing.assert_array_equal(part, in_order)
    print("pixweft agrees with NumPy")


if __name__ == "__main__":
    main()
