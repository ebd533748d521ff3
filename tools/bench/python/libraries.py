"""The array libraries that are here, behind one face."""

import importlib.util
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np


class Library(NamedTuple):
    name: str
    put: Callable[[Any], Any]
    get: Callable[[Any], Any]
    address: Callable[[Any], int]
    wait: Callable[[], object]


NUMPY = Library("NumPy", np.array, np.asarray, lambda array: array.ctypes.data, lambda: None)


def on_gpu() -> Iterator[Library]:
    if (
        importlib.util.find_spec("torch")
        and (torch := importlib.import_module("torch")).cuda.is_available()
    ):
        yield Library(
            "PyTorch",
            lambda array: torch.tensor(array, device="cuda"),
            lambda tensor: tensor.cpu().numpy(),
            torch.Tensor.data_ptr,
            torch.cuda.synchronize,
        )
    if (
        importlib.util.find_spec("cupy")
        and (cupy := importlib.import_module("cupy")).is_available()
    ):
        wait = cupy.cuda.runtime.deviceSynchronize
        yield Library("CuPy", cupy.asarray, cupy.asnumpy, lambda array: array.data.ptr, wait)
